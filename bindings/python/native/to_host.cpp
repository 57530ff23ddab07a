#include <algorithm>

#include "copy_timer.h"
#include "dates.h"
#include "isolation/graph.h"
#include "support.h"

namespace cloche::python {

namespace {

using Kind = Value::Kind;

nb::object copy_big_int(auto number) {
  nb::bytes bytes(number.magnitude.data(), number.magnitude.size_bytes());
  nb::object magnitude = class_of(PyLong_Type).attr("from_bytes")(bytes, "little");
  return number.negative ? -magnitude : magnitude;
}

// Null for a value that is worth remembering.
nb::object copy_scalar(const auto& value, Kind kind) {
  if (kind == Kind::Int) {
    std::optional<int64_t> number = value.as_int();
    return number ? checked(PyLong_FromLongLong(*number)) : nb::object();
  }
  if (kind == Kind::Float) return checked(PyFloat_FromDouble(value.as_float()));
  if (kind == Kind::Bool) return nb::bool_(value.as_bool());
  return kind == Kind::None ? nb::none() : nb::object();
}

nb::object opaque(const auto& value, std::string_view repr = {}) {
  nb::object type = to_str(value.type());
  return support().opaque(type, repr.empty() ? nb::str("<{} object>").format(type) : to_str(repr));
}

// A script can spoil an object's text by setting its private attributes, and Fraction would work
// out any power of ten that it was given.
nb::object parse(nb::handle type, const auto& value, std::string_view text) {
  if (type.is(support().fraction) && text.find_first_not_of("-0123456789/") != text.npos) {
    return opaque(value, text);
  }
  nb::object made = nb::steal(PyObject_CallOneArg(type.ptr(), to_str(text).ptr()));
  PyErr_Clear();
  return made ? made : opaque(value, text);
}

// A snapshot may name a time zone that this machine lacks, and a worker may send any numbers.
nb::object copy_date(const auto& value, Kind kind) {
  try {
    return date_to_host(value, kind);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    return opaque(value);
  }
}

template <class Value>
class ToHost {
 public:
  ToHost(const Handles& handles, CopyTimer* timer, size_t max_size)
      : handles_(handles), max_size_(max_size), timer_(timer) {
    if (timer != nullptr) timer->begin_copy();
  }

  // Roughly how many characters the copies so far would take to print.
  size_t size() const { return size_; }
  bool has_met_handle() const { return has_met_handle_; }

  nb::object run(Value root) {
    Copy done = enter(root);
    while (!stack_.empty()) {
      if (size_ > max_size_) throw std::bad_alloc();
      Frame& frame = stack_.back();
      charge(1);
      if (done.object) attach(frame, std::move(done));
      if (Value child = frame.key ? frame.at.mapped() : *frame.at) {
        done = enter(child);
      } else {
        done = leave(frame);
        stack_.pop_back();
      }
    }
    return std::move(done.object);
  }

 private:
  // CPython hashes nested tuples by unchecked recursion.
  static constexpr uint32_t kDeepestKey = 500;
  // Nor can hashing or comparing one key be stopped, and sharing makes it exponential in the depth.
  static constexpr uint32_t kHeaviestKey = 1 << 22;
  static constexpr size_t kWorkPerCheck = 256;

  struct Copy {
    nb::object object;
    uint32_t depth = 0;   // of tuples in tuples; past kDeepestKey for one that is not yet filled
    uint32_t weight = 1;  // the items that hashing or comparing it visits, to kHeaviestKey
  };
  struct Frame {
    Value source;
    Kind kind;
    nb::object target;
    typename Value::Iterator at;
    Py_ssize_t filled = 0;
    uint32_t depth = 0;
    uint32_t weight = 1;
    nb::object key = {};
  };

  void charge(size_t work) {
    work_ += work;
    if (work_ < kWorkPerCheck) return;
    work_ = 0;
    if (timer_ != nullptr) timer_->check();
  }

  // Gives no object for a container, which goes on the stack.
  Copy enter(Value value) {
    Kind kind = value.kind();
    size_ += 8;
    if (nb::object scalar = copy_scalar(value, kind)) return {std::move(scalar)};
    if (Copy* known = copies_.find(value.identity())) return *known;
    size_t size_before = size_;
    if (nb::object leaf = copy_leaf(value, kind)) {
      Copy copy{std::move(leaf), 0, capped(1 + (size_ - size_before) / 64)};
      copies_.set(value.identity(), copy);
      return copy;
    }
    nb::object target = make_container(value, kind);
    // A frozenset can be filled only while nothing else refers to it.
    Copy for_cycles{kind == Kind::FrozenSet ? opaque(value) : target};
    if (kind == Kind::Tuple) for_cycles.depth = kDeepestKey + 1;
    copies_.set(value.identity(), std::move(for_cycles));
    stack_.push_back({value, kind, std::move(target), value.begin()});
    return {};
  }

  static uint32_t capped(size_t weight) {
    return static_cast<uint32_t>(std::min<size_t>(weight, kHeaviestKey));
  }

  Copy leave(Frame& frame) {
    Copy copy{std::move(frame.target)};
    if (frame.kind == Kind::Tuple) copy.depth = frame.depth + 1;
    if (frame.kind == Kind::Tuple || frame.kind == Kind::FrozenSet) copy.weight = frame.weight;
    *copies_.find(frame.source.identity()) = copy;
    return copy;
  }

  nb::object copy_leaf(Value value, Kind kind) {
    auto text = [&] {
      std::string_view view = value.as_text();
      size_ += view.size();
      return view;
    };
    switch (kind) {
      case Kind::Str:
        return to_str(text());
      case Kind::Bytes:
        return nb::bytes(text().data(), value.as_text().size());
      case Kind::Int:
        size_ += value.as_big_int().magnitude.size_bytes();
        return copy_big_int(value.as_big_int());
      case Kind::Complex:
        return checked(PyComplex_FromDoubles(value.as_complex().real, value.as_complex().imag));
      case Kind::Date:
      case Kind::Time:
      case Kind::DateTime:
      case Kind::TimeDelta:
      case Kind::TimeZone:
        return copy_date(value, kind);
      case Kind::Fraction:
        return parse(support().fraction, value, text());
      case Kind::Decimal:
        return parse(support().decimal, value, text());
      case Kind::Uuid:
        return parse(support().uuid, value, text());
      case Kind::Handle: {
        has_met_handle_ = true;
        nb::object held = handles_.find(value.as_handle());
        return held ? held : opaque(value);
      }
      case Kind::Opaque:
        return opaque(value, text());
      default:
        return {};
    }
  }

  static nb::object make_container(Value value, Kind kind) {
    if (kind == Kind::Dict) return nb::dict();
    if (kind == Kind::List) return nb::list();
    if (kind == Kind::Tuple) return checked(PyTuple_New(static_cast<Py_ssize_t>(value.size())));
    return checked(kind == Kind::Set ? PySet_New(nullptr) : PyFrozenSet_New(nullptr));
  }

  // What a script could hash may have no hash here: a frozen dataclass has become a dict.
  nb::object as_key(Value source, Copy&& copy) {
    if (copy.depth > kDeepestKey || copy.weight == kHeaviestKey) return opaque(source);
    charge(copy.weight);
    if (PyObject_Hash(copy.object.ptr()) != -1) return std::move(copy.object);
    PyErr_Clear();
    return opaque(source);
  }

  void attach(Frame& frame, Copy&& child) {
    PyObject* target = frame.target.ptr();
    int status = 0;
    frame.weight = capped(frame.weight + child.weight);
    if (frame.kind == Kind::List) {
      status = PyList_Append(target, child.object.ptr());
    } else if (frame.kind == Kind::Tuple) {
      frame.depth = std::max(frame.depth, child.depth);
      PyTuple_SET_ITEM(target, frame.filled++, child.object.release().ptr());
    } else if (frame.kind != Kind::Dict) {
      status = PySet_Add(target, as_key(*frame.at, std::move(child)).ptr());
    } else if (frame.key) {
      status = PyDict_SetItem(target, std::exchange(frame.key, {}).ptr(), child.object.ptr());
    } else {
      frame.key = as_key(*frame.at, std::move(child));
      return;
    }
    if (status != 0) nb::raise_python_error();
    ++frame.at;
  }

  const Handles& handles_;
  size_t max_size_;
  CopyTimer* timer_;
  size_t work_ = 0;  // since the last check
  std::vector<Frame> stack_;
  IdentityMap<Copy> copies_;
  size_t size_ = 0;
  bool has_met_handle_ = false;
};

}  // namespace

template <class Source>
nb::object to_host(const Handles& handles, Source value, CopyTimer* timer, size_t max_size) {
  return ToHost<Source>(handles, timer, max_size).run(value);
}

template <class Source>
Arguments to_host(const Handles& handles, Source args, Source keywords, CopyTimer& timer) {
  constexpr size_t kLargeSize = 2000;
  ToHost<Source> copier(handles, &timer, SIZE_MAX);
  size_t count = args.size();
  Arguments arguments{checked(PyTuple_New(static_cast<Py_ssize_t>(count))), {}};
  for (size_t i = 0; i < count; ++i) {
    PyTuple_SET_ITEM(arguments.args.ptr(), i, copier.run(args[i]).release().ptr());
  }
  if (keywords) arguments.keywords = copier.run(keywords);
  arguments.is_large = copier.size() > kLargeSize;
  arguments.has_handle = copier.has_met_handle();
  return arguments;
}

template nb::object to_host(const Handles&, Value, CopyTimer*, size_t);
template nb::object to_host(const Handles&, View, CopyTimer*, size_t);
template Arguments to_host(const Handles&, Value, Value, CopyTimer&);
template Arguments to_host(const Handles&, View, View, CopyTimer&);

}  // namespace cloche::python
