// Values to JSON text.
#include <charconv>
#include <cmath>

#include "builtins/modules/json/json.h"
#include "builtins/types/containers.h"
#include "builtins/types/sorting.h"
#include "support/escape.h"
#include "support/float_text.h"
#include "support/scan.h"
#include "support/utf8.h"

namespace cloche::json {
namespace {

constexpr ByteTable kIsPlain([](unsigned byte) {
  return byte >= ' ' && byte != '"' && byte != '\\';
});
constexpr ByteTable kIsPlainAscii([](unsigned byte) {
  return byte < 0x7F && kIsPlain(static_cast<char>(byte));
});

Status write_escape(Text& out, char32_t point) {
  if (point > 0xFFFF) {
    TRY(write_escape(out, 0xD800 | (point - 0x10000) >> 10));
    return write_escape(out, 0xDC00 | (point & 0x3FF));
  }
  TRY(out.add('\\'));
  size_t index = std::u32string_view(U"\"\\\b\f\n\r\t").find(point);
  if (index != std::string_view::npos) return out.add("\"\\bfnrt"[index]);
  TRY(out.add('u'));
  return append_hex(out, point, 4);
}

Status write_string(Text& out, std::string_view text, bool ensure_ascii) {
  const ByteTable& is_plain = ensure_ascii ? kIsPlainAscii : kIsPlain;
  TRY(out.add('"'));
  for (size_t at = 0;;) {
    size_t start = at;
    at = TRY(skip_while(out.meter(), text, at, is_plain));
    TRY(out.add({text.data() + start, at - start}));
    if (at == text.size()) return out.add('"');
    TRY(out.meter().charge(2));
    TRY(write_escape(out, utf8::next(text, at)));
  }
}

// A conversion that can be paused.
struct Writer : Native {
  static const TypeSpec kType;

  // What must be done with `subject` before the writer can go on.
  enum class Need : uint8_t { Nothing, Default, Items };

  // Something that is being written.
  struct Level {
    enum class Kind : uint8_t {
      Array,     // `items` is a list or a tuple
      Object,    // a dict, or a list of pairs
      Replaced,  // what default() made of `owner` is being written in its place
    };

    Value owner;
    Value items;
    Value key;  // of the item that is being written, or empty between items
    uint32_t position;
    Kind kind;
    bool has_items;

    void fields(auto& visit) { visit(owner, items, maybe(key), position, kind, has_items); }
  };

  const Str* indent;  // null for one line
  const Str* item_separator;
  const Str* key_separator;
  bool skip_keys;
  bool ensure_ascii;
  bool check_circular;
  bool allow_nan;
  bool sort_keys;

  Need need;
  uint32_t indentation;
  Value subject;
  Buffer<Level> levels;
  Buffer<char> earlier;  // the text that was written before the last pause

  void fields(auto& visit) {
    visit(maybe(indent), item_separator, key_separator, skip_keys, ensure_ascii, check_circular,
          allow_nan, sort_keys, need, indentation, subject, levels, earlier);
  }
  bool is_sound(Vm&) const { return utf8::is_valid({earlier.data(), earlier.size()}); }
};

// One stretch of a Writer's work, up to a need or the end.
class Printer {
 public:
  using Kind = Writer::Level::Kind;
  using Need = Writer::Need;

  Printer(Vm& vm, Writer& writer) : vm_(vm), writer_(writer), out_(vm.meter()) {}

  // Gives the whole text, or None at a pause. The first `reply` is the value to write.
  Result<Value> run(Value reply) {
    TRY(resume(reply));
    while (writer_.need == Need::Nothing && !writer_.levels.empty()) TRY(step());
    bool done = writer_.need == Need::Nothing;
    if (done && writer_.earlier.empty()) return Str::make(vm_, out_.view());
    TRY(writer_.earlier.append(vm_, out_.span()));
    if (!done) return Value::none();
    return Str::make(vm_, {writer_.earlier.data(), writer_.earlier.size()});
  }

 private:
  Status resume(Value reply) {
    Need need = std::exchange(writer_.need, Need::Nothing);
    if (need == Need::Nothing || writer_.levels.empty()) return write(reply);
    if (need == Need::Items) {
      writer_.levels.back().items = reply;
      return {};
    }
    writer_.levels.back().key = Value::none();
    return write(reply);
  }

  // Writes a scalar, or opens a level.
  [[gnu::always_inline]] Status write(Value value) {
    Value plain = unwrap(value);
    if (const Str* text = plain.as<Str>()) {
      return write_string(out_, text->view(), writer_.ensure_ascii);
    }
    return is_bare(plain) ? write_bare(plain) : open(value, plain);
  }

  // Whether a value is written without quotes or brackets.
  static bool is_bare(Value plain) {
    return is_int(plain) || plain.is_none() || plain.is_bool() || is_float(plain);
  }

  Status write_bare(Value plain) {
    if (plain.is_small_int()) {
      constexpr size_t kLongest = 20;
      char* digits = TRY(out_.extend(kLongest));
      out_.truncate(std::to_chars(digits, digits + kLongest, plain.as_small_int()).ptr -
                    out_.data());
      return {};
    }
    if (plain.is_none()) return out_.add("null");
    if (plain.is_bool()) return plain.is_true() ? out_.add("true") : out_.add("false");
    if (!is_float(plain)) return write_repr(vm_, out_, plain);
    double number = float_of(plain);
    TRY(vm_.charge(8));
    if (std::isfinite(number)) return float_text::append_repr(out_, number);
    if (!writer_.allow_nan) {
      return vm_.raise(Exc::ValueError, "Out of range float values are not JSON compliant: {}",
                       plain);
    }
    return out_.add(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
  }

  Status check_nesting(Value value) {
    if (writer_.levels.size() == kMaxDepth) {
      return vm_.raise(Exc::RecursionError,
                       "maximum recursion depth exceeded while encoding a JSON object");
    }
    if (!writer_.check_circular) return {};
    TRY(vm_.charge(writer_.levels.size() / 4));
    for (const Writer::Level& level : writer_.levels) {
      if (level.owner == value) return vm_.raise(Exc::ValueError, "Circular reference detected");
    }
    return {};
  }

  Status open(Value value, Value plain) {
    TRY(check_nesting(value));
    Kind kind = Kind::Object;
    if (plain.is<List>() || plain.is<Tuple>()) {
      kind = Kind::Array;
    } else if (!value.is<Dict>() && !has_type(vm_, value, vm_.type(CoreType::Dict))) {
      kind = Kind::Replaced;
    }
    TRY(writer_.levels.push(vm_, {.owner = value, .items = plain, .kind = kind}));
    writer_.subject = value;
    if (kind == Kind::Replaced) {
      writer_.need = Need::Default;
      return {};
    }
    if (kind == Kind::Object && (writer_.sort_keys || !value.is<Dict>())) {
      List* pairs = value.is<Dict>() ? TRY(sorted_pairs(*value.as<Dict>())) : nullptr;
      if (pairs != nullptr) {
        writer_.levels.back().items = pairs;
      } else {
        writer_.need = Need::Items;
      }
    }
    ++writer_.indentation;
    return out_.add(kind == Kind::Array ? '[' : '{');
  }

  // Null unless every key is exactly a str.
  Result<List*> sorted_pairs(const Dict& dict) {
    Vec<Value, 32> keys(vm_.meter());
    List* pairs = TRY(List::make(vm_));
    TRY(pairs->items.reserve(vm_, dict.size()));
    for (const Dict::Entry& entry : dict) {
      if (!entry.key.is<Str>()) return static_cast<List*>(nullptr);
      TRY(vm_.charge(2));
      TRY(keys.push(entry.key));
      TRY(pairs->items.push(vm_, TRY(Tuple::of(vm_, {entry.key, entry.value}))));
    }
    TRY(sort_by_keys(vm_, pairs->items.span(), keys.span(), false));
    return pairs;
  }

  Status close() {
    Writer::Level level = writer_.levels.pop();
    if (level.kind == Kind::Replaced) return {};
    --writer_.indentation;
    if (level.has_items) TRY(break_line());
    return out_.add(level.kind == Kind::Array ? ']' : '}');
  }

  [[gnu::always_inline]] Status write_layout(const Str& text, size_t times = 1) {
    constexpr size_t kLongestByLoop = 256;
    size_t size = text.size;
    size_t bytes = times == 1 ? size : TRY(vm_.meter().multiply(size, times));
    vm_.meter().spend(bytes / 2);
    char* to = TRY(out_.extend(bytes));
    if (bytes > kLongestByLoop) [[unlikely]] {
      fill_repeating({to, bytes}, text.view());
      return {};
    }
    // Nearly always a byte or two, for which a call of memcpy costs more than a loop.
    for (size_t done = 0, from = 0; done < bytes; ++done) {
      to[done] = text.data[from];
      if (++from == size) from = 0;
    }
    return {};
  }

  Status break_line() {
    if (writer_.indent == nullptr) return {};
    TRY(out_.add('\n'));
    return write_layout(*writer_.indent, writer_.indentation);
  }

  Status begin_item(Writer::Level& level) {
    if (std::exchange(level.has_items, true)) TRY(write_layout(*writer_.item_separator));
    return break_line();
  }

  // Writes the next item of the innermost level. Guest code may have changed its container.
  Status step() {
    TRY(vm_.charge(4));
    Writer::Level& level = writer_.levels.back();
    level.key = Value();
    if (level.kind == Kind::Replaced) return close();
    if (const Dict* dict = level.items.as<Dict>()) {
      if (level.position >= dict->entries().size()) return close();
      const Dict::Entry& entry = dict->entries()[level.position++];
      return entry.live() ? write_member(level, entry.key, entry.value) : Status{};
    }
    Values items =
        level.items.is<List>() || level.items.is<Tuple>() ? items_of(level.items) : Values();
    if (level.position >= items.size()) return close();
    Value item = items[level.position++];
    if (level.kind == Kind::Object) {
      const Tuple* pair = unwrap(item).as<Tuple>();
      if (pair == nullptr || pair->size != 2) {
        return vm_.raise(Exc::ValueError, "items must return 2-tuples");
      }
      return write_member(level, pair->at(0), pair->at(1));
    }
    TRY(begin_item(level));
    level.key = Value::small_int(level.position - 1);
    return write(item);
  }

  Status write_member(Writer::Level& level, Value key, Value value) {
    Value plain = unwrap(key);
    const Str* name = plain.as<Str>();
    if (name == nullptr && !is_bare(plain)) {
      if (writer_.skip_keys) return {};
      return vm_.raise(Exc::TypeError, "keys must be str, int, float, bool or None, not {}",
                       vm_.type_of(key));
    }
    TRY(begin_item(level));
    if (name != nullptr) {
      TRY(write_string(out_, name->view(), writer_.ensure_ascii));
    } else {
      TRY(out_.add('"'));
      TRY(write_bare(plain));
      TRY(out_.add('"'));
    }
    TRY(write_layout(*writer_.key_separator));
    level.key = key;
    return write(value);
  }

  Vm& vm_;
  Writer& writer_;
  Text out_;
};

Result<Writer*> writer_new(Vm& vm, const Str* indent, const Str& item_separator,
                           const Str& key_separator, bool skip_keys, bool ensure_ascii,
                           bool check_circular, bool allow_nan, bool sort_keys) {
  Writer* writer = TRY(vm.make<Writer>());
  writer->indent = indent;
  writer->item_separator = &item_separator;
  writer->key_separator = &key_separator;
  writer->skip_keys = skip_keys;
  writer->ensure_ascii = ensure_ascii;
  writer->check_circular = check_circular;
  writer->allow_nan = allow_nan;
  writer->sort_keys = sort_keys;
  writer->subject = Value::none();
  return writer;
}

Result<Value> writer_advance(Vm& vm, Writer& self, Value reply) {
  return Printer(vm, self).run(reply);
}
Value writer_subject(Vm&, const Writer& self) { return self.subject; }
bool writer_needs_items(Vm&, const Writer& self) { return self.need == Writer::Need::Items; }

// The way to the value that is being written, from the outside in: a list of (container, key)
// pairs, and of 1-tuples for objects that default() replaced.
Result<List*> writer_trail(Vm& vm, const Writer& self) {
  TRY(vm.charge(self.levels.size()));
  List* trail = TRY(List::make(vm));
  for (const Writer::Level& level : self.levels) {
    if (level.key.is_empty()) continue;
    const Value parts[] = {level.owner, level.key};
    size_t count = level.kind == Writer::Level::Kind::Replaced ? 1 : 2;
    TRY(trail->items.push(vm, TRY(Tuple::make(vm, {parts, count}))));
  }
  return trail;
}

template <bool kEnsureAscii>
Result<Str*> quote(Vm& vm, const Str& text) {
  Text out(vm.meter());
  TRY(write_string(out, text.view(), kEnsureAscii));
  return Str::make(vm, out.view());
}

constexpr Member kMembers[] = {
    constructor<writer_new>("Writer(indent, item_separator, key_separator, skipkeys, ensure_ascii, "
                            "check_circular, allow_nan, sort_keys, /)"),
    method<writer_advance>("advance(self, reply, /)"),
    method<writer_trail>("trail(self, /)"),
    getter<writer_subject>("subject"),
    getter<writer_needs_items>("needs_items"),
};

constinit const TypeSpec Writer::kType{
    .name = "_json.Writer", .members = kMembers, .layout = layout_of<Writer>()};

constexpr Member kExported[] = {
    exported(Writer::kType),
    function<quote<false>>("encode_basestring(s, /)"),
    function<quote<true>>("encode_basestring_ascii(s, /)"),
};

}  // namespace

constinit const Members kWriterMembers = kExported;

}  // namespace cloche::json
