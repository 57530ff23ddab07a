#include "dates.h"
#include "isolation/recipe.h"
#include "support.h"

namespace cloche::python {

namespace {

template <class Build>
Made<Build> copy_int(Build& build, nb::handle object) {
  int overflow = 0;
  int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return build.integer(number);
  nb::object magnitude = class_of(PyLong_Type).attr("__abs__")(object);
  size_t limbs = (nb::cast<size_t>(magnitude.attr("bit_length")()) + 31) / 32;
  nb::object bytes = magnitude.attr("to_bytes")(4 * limbs, "little");
  const auto* data = reinterpret_cast<const uint32_t*>(PyBytes_AS_STRING(bytes.ptr()));
  return build.integer(BigInt{overflow < 0, {data, limbs}});
}

// Nothing for an object that may be worth remembering.
template <class Build>
std::optional<Made<Build>> copy_scalar(Build& build, nb::handle object) {
  if (object.is_none()) return build.none();
  if (PyBool_Check(object.ptr())) return build.boolean(object.ptr() == Py_True);
  if (PyLong_Check(object.ptr())) return copy_int(build, object);
  if (PyFloat_Check(object.ptr())) return build.real(PyFloat_AS_DOUBLE(object.ptr()));
  return {};
}

bool is_instance(nb::handle object, nb::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr())) != 0;
}

template <class Build>
std::optional<Made<Build>> copy_as_text(Build& build, nb::handle object) {
  for (auto [type, parse] : {std::pair(support().fraction, &Build::fraction),
                             {support().decimal, &Build::decimal},
                             {support().uuid, &Build::uuid}}) {
    if (is_instance(object, type)) {
      return (build.*parse)(Utf8(type.attr("__str__")(object)));
    }
  }
  return {};
}

template <class Build>
class ToGuest {
 public:
  using Value = Made<Build>;

  ToGuest(Build& build, Handles& handles) : build_(build), handles_(handles) {}

  Value run(nb::handle root) {
    Value done = enter(root, false);
    while (!stack_.empty()) {
      // No value is either a container just entered, or a failure.
      if (failed_ || (done && !attach(stack_.back(), done))) return {};
      Frame& frame = stack_.back();
      if (nb::object child = next_child(frame)) {
        done = enter(child, frame.in_key || frame.shape == Shape::Set || frame.held);
      } else {
        done = frame.target;
        stack_.pop_back();
      }
    }
    return done;
  }

 private:
  enum class Shape : uint8_t { List, Tuple, Set, Dict };

  struct Frame {
    Shape shape;
    nb::object source;  // a dict, or else a list or tuple
    Value target;
    bool in_key = false;
    Py_ssize_t position = 0;
    nb::object held = {};  // in a dict: the value whose key is being copied
    Value key = {};
  };
  // Holding the source keeps its address from being used again.
  struct Copy {
    nb::object source;
    Value target;
  };

  Value enter(nb::handle object, bool in_key) {
    if (std::optional<Value> scalar = copy_scalar(build_, object)) return noting_failure(*scalar);
    if (Copy* known = copies_.find(address_of(object))) return known->target;
    size_t depth = stack_.size();
    // Its container and this walk hold one reference each. With no third it cannot come again.
    bool may_recur = Py_REFCNT(object.ptr()) > 2 || depth == 0;
    Value made = noting_failure(make(object, in_key));
    if (may_recur) copies_.set(address_of(object), {nb::borrow(object), made});
    return stack_.size() == depth ? made : Value();
  }

  Value noting_failure(Value value) {
    failed_ = failed_ || !value;
    return value;
  }

  Value make(nb::handle object, bool in_key) {
    PyObject* raw = object.ptr();
    auto open = [&](Shape shape, nb::object source, Value target) {
      stack_.push_back({shape, std::move(source), target, in_key});
      return target;
    };
    if (PyUnicode_Check(raw)) return build_.str(Utf8(object));
    if (PyDict_CheckExact(raw)) return open(Shape::Dict, nb::borrow(object), build_.dict());
    if (PyList_Check(raw)) return open(Shape::List, nb::borrow(object), build_.list());
    if (PyTuple_Check(raw)) {
      return open(Shape::Tuple, nb::borrow(object), build_.tuple(PyTuple_GET_SIZE(raw)));
    }
    if (PyBytes_Check(raw)) return build_.bytes(Utf8(object));
    if (PyByteArray_Check(raw)) {
      return build_.bytes({PyByteArray_AsString(raw), static_cast<size_t>(PyByteArray_Size(raw))});
    }
    if (PyComplex_Check(raw)) {
      return build_.complex({PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)});
    }
    if (PyAnySet_Check(raw)) {
      Value set = PyFrozenSet_Check(raw) ? build_.frozenset() : build_.set();
      return open(Shape::Set, checked(PySequence_List(raw)), set);
    }
    // A subclass may keep an order of its own.
    if (PyDict_Check(raw)) return open(Shape::Dict, class_of(PyDict_Type)(object), build_.dict());
    if (std::optional<Value> made = date_to_guest(build_, object)) return *made;
    if (std::optional<Value> made = copy_as_text(build_, object)) return *made;
    if (is_instance(object, support().enumeration)) {
      nb::object value = object.attr("value");
      if (std::optional<Value> scalar = copy_scalar(build_, value)) return *scalar;
      if (!value.is(object)) return make(value, in_key);
    }
    // A record cannot be a key, but a handle can.
    if (nb::object fields = in_key ? nb::none() : support().fields_of(object); !fields.is_none()) {
      return open(Shape::Dict, fields, build_.record());
    }
    return build_.handle(handles_.number_of(object), Utf8(nb::getattr(object.type(), "__name__")));
  }

  // Python code may have changed the source since the last child, so nothing is assumed of it.
  static nb::object next_child(Frame& frame) {
    PyObject* source = frame.source.ptr();
    if (frame.shape != Shape::Dict) {
      if (frame.position >= PySequence_Fast_GET_SIZE(source)) return {};
      return nb::borrow(PySequence_Fast_ITEMS(source)[frame.position++]);
    }
    if (frame.held) return std::exchange(frame.held, {});
    PyObject* key = nullptr;
    PyObject* item = nullptr;
    if (PyDict_Next(source, &frame.position, &key, &item) == 0) return {};
    frame.held = nb::borrow(item);
    return nb::borrow(key);
  }

  bool attach(Frame& frame, Value child) {
    if (frame.shape == Shape::Tuple) return build_.put(frame.target, frame.position - 1, child);
    if (frame.shape != Shape::Dict) return build_.add(frame.target, child);
    if (!frame.held) return build_.put(frame.target, frame.key, child);
    frame.key = child;
    return true;
  }

  Build& build_;
  Handles& handles_;
  std::vector<Frame> stack_;
  IdentityMap<Copy> copies_;
  bool failed_ = false;
};

}  // namespace

template <class Build>
Made<Build> to_guest(Build& build, Handles& handles, nb::handle object) {
  if (auto scalar = copy_scalar(build, object)) return *scalar;
  if (PyUnicode_Check(object.ptr())) return build.str(Utf8(object));
  return ToGuest<Build>(build, handles).run(object);
}

template Value to_guest(Builder&, Handles&, nb::handle);
template Slot to_guest(Recipe&, Handles&, nb::handle);

}  // namespace cloche::python
