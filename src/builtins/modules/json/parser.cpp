// JSON text to values.
#include <algorithm>

#include "builtins/modules/json/json.h"
#include "builtins/types/numbers.h"
#include "support/ascii.h"
#include "support/float_text.h"
#include "support/scan.h"
#include "support/utf8.h"

namespace cloche::json {
namespace {

constexpr ByteTable kIsUnescaped([](unsigned byte) {
  return byte >= ' ' && byte != '"' && byte != '\\';
});
constexpr auto kIsDigit = [](char byte) { return ascii::is_digit(byte); };
constexpr auto kIsSpace = [](char byte) {
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
};
// Any integer with this many digits fits a Value.
constexpr size_t kSmallIntDigits = 18;
constexpr size_t kMostKeySlots = 4096;

// A parse that can be paused.
struct Parser : Native {
  static const TypeSpec kType;

  // The order of the tuple of hooks. Each is None or a callable.
  enum Hook : uint8_t { kObject, kPairs, kFloat, kInt, kConstant, kHookCount };

  // An array or object that is not yet closed.
  struct Level {
    uint32_t first;  // in `values`
    bool is_object;

    void fields(auto& visit) { visit(first, is_object); }
  };

  const Str* text;
  const Tuple* hooks;
  Value waiting_on;      // the hook whose result is the next value, or None
  Buffer<Value> values;  // the items of every level; an object's alternate with their keys
  Buffer<Level> levels;
  Buffer<const Str*> keys;  // a hash table of recent keys, so that repeated ones share a string
  uint32_t offset;
  bool strict;
  bool whole;  // the value is all of the text, but for white space

  void fields(auto& visit) {
    visit(text, hooks, waiting_on, values, levels, maybe(keys), offset, strict, whole);
  }
  bool is_sound(Vm&) const {
    uint32_t previous = 0;
    for (const Level& level : levels) {
      if (level.first < std::exchange(previous, level.first)) return false;
    }
    return previous <= values.size() && hooks->size == kHookCount &&
           std::has_single_bit(keys.size()) &&
           (offset > text->size || utf8::is_boundary(text->view(), offset));
  }
};

// One stretch of a Parser's work, up to a hook or the end.
class Reader {
 public:
  Reader(Vm& vm, Parser& parser)
      : vm_(vm),
        parser_(parser),
        text_(parser.text->view()),
        at_(std::min<size_t>(parser.offset, text_.size())),
        unescaped_(vm.meter()) {}

  // Gives the finished value, or the argument for the hook that the parser now waits on.
  Outcome run(Value reply) {
    Result<Value> value = read(reply);
    parser_.offset = static_cast<uint32_t>(at_);
    if (value.ok() || complaint_ == nullptr) return value;
    Value position = TRY(make_unsigned(vm_, TRY(parser_.text->index_at(vm_, at_))));
    return vm_.defer("_prelude.json.refuse"_library, {complaint_, parser_.text, position});
  }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool paused() const { return !parser_.waiting_on.is_none(); }
  Value hook(Parser::Hook which) const { return parser_.hooks->at(which); }

  Failure fail(const Str* complaint, size_t offset) {
    complaint_ = complaint;
    at_ = offset;
    return {};
  }

  // Pauses unless `callable` is None.
  Value through(Value callable, Value argument) {
    parser_.waiting_on = callable;
    return argument;
  }

  bool accept(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  [[gnu::always_inline]] Status skip_space() {
    if (peek() == ' ') ++at_;
    if (peek() <= ' ') at_ = TRY(skip_while(vm_.meter(), text_, at_, kIsSpace));
    return {};
  }

  // An empty `value` means that the next one is still to be read.
  Result<Value> read(Value reply) {
    Value value = paused() ? reply : Value();
    if (!paused() && parser_.whole) TRY(skip_space());
    parser_.waiting_on = Value::none();
    do {
      TRY(vm_.charge(4));
      if (value.is_empty()) {
        value = TRY(begin_value());
      } else if (!parser_.levels.empty()) {
        value = TRY(add_item(value));
      } else {
        TRY(check_end());
        break;
      }
    } while (!paused());
    return value;
  }

  Status check_end() {
    if (!parser_.whole) return {};
    TRY(skip_space());
    return at_ == text_.size() ? Status{} : fail("Extra data"_s, at_);
  }

  // Structure. These give an empty value when they stop before an item of the innermost level.

  Result<Value> begin_value() {
    switch (peek()) {
      case '"':
        return make_string(TRY(read_string()));
      case '[':
      case '{':
        return open(text_[at_++] == '{');
      case 'n':
        return accept("null") ? Value::none() : read_constant();
      case 't':
        return accept("true") ? Value::boolean(true) : read_constant();
      case 'f':
        return accept("false") ? Value::boolean(false) : read_constant();
      default:
        return kIsDigit(peek(peek() == '-' ? 1 : 0)) ? read_number() : read_constant();
    }
  }

  Result<Value> open(bool is_object) {
    if (parser_.levels.size() == kMaxDepth) {
      return vm_.raise(Exc::RecursionError,
                       "maximum recursion depth exceeded while decoding a JSON {} from a unicode "
                       "string",
                       is_object ? "object" : "array");
    }
    TRY(parser_.levels.push(vm_, {static_cast<uint32_t>(parser_.values.size()), is_object}));
    TRY(skip_space());
    if (peek() == (is_object ? '}' : ']')) return close();
    if (is_object) TRY(read_key());
    return Value();
  }

  Result<Value> add_item(Value item) {
    TRY(parser_.values.push(vm_, item));
    bool is_object = parser_.levels.back().is_object;
    char closer = is_object ? '}' : ']';
    TRY(skip_space());
    if (peek() == closer) return close();
    if (peek() != ',') return fail("Expecting ',' delimiter"_s, at_);
    size_t comma = at_++;
    TRY(skip_space());
    if (peek() == closer) {
      return fail(is_object ? "Illegal trailing comma before end of object"_s
                            : "Illegal trailing comma before end of array"_s,
                  comma);
    }
    if (is_object) TRY(read_key());
    return Value();
  }

  Status read_key() {
    if (peek() != '"') return fail("Expecting property name enclosed in double quotes"_s, at_);
    TRY(parser_.values.push(vm_, TRY(shared_key(TRY(read_string())))));
    TRY(skip_space());
    if (peek() != ':') return fail("Expecting ':' delimiter"_s, at_);
    ++at_;
    return skip_space();
  }

  Result<const Str*> shared_key(std::string_view text) {
    constexpr size_t kProbes = 8;
    uint32_t hash = hash_text(text);
    const Str** slot = nullptr;
    for (size_t probe = 0; probe < kProbes; ++probe) {
      slot = &parser_.keys[(hash + probe) & (parser_.keys.size() - 1)];
      if (*slot == nullptr) break;
      if ((*slot)->known_hash == hash && (*slot)->view() == text) return *slot;
    }
    *slot = TRY(make_string(text));
    if (!(*slot)->frozen()) (*slot)->known_hash = hash;
    return *slot;
  }

  Result<Value> close() {
    ++at_;
    Parser::Level level = parser_.levels.pop();
    CLOCHE_CHECK(level.first <= parser_.values.size());
    Values items = parser_.values.span().subspan(level.first);
    Value made;
    if (!level.is_object) {
      made = TRY(List::make(vm_, items));
    } else if (!hook(Parser::kPairs).is_none()) {
      made = through(hook(Parser::kPairs), TRY(make_pairs(items)));
    } else {
      made = through(hook(Parser::kObject), TRY(make_dict(items)));
    }
    parser_.values.truncate(level.first);
    return made;
  }

  Result<Dict*> make_dict(Values items) {
    Dict* dict = TRY(Dict::make(vm_, items.size() / 2));
    for (size_t i = 0; i + 1 < items.size(); i += 2) {
      TRY(vm_.charge());
      const Str* name = items[i].as<Str>();
      HashedKey key =
          name != nullptr ? HashedKey{name, name->hash()} : TRY(hash_key(vm_, *dict, items[i]));
      TRY(dict->set(vm_, key, items[i + 1]));
    }
    return dict;
  }

  Result<List*> make_pairs(Values items) {
    List* pairs = TRY(List::make(vm_));
    for (size_t i = 0; i + 1 < items.size(); i += 2) {
      TRY(vm_.charge());
      TRY(pairs->items.push(vm_, TRY(Tuple::make(vm_, items.subspan(i, 2)))));
    }
    return pairs;
  }

  // Numbers

  Result<Value> read_constant() {
    for (std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (accept(word)) return make_real(word, hook(Parser::kConstant));
    }
    return fail("Expecting value"_s, at_);
  }

  Status skip_digits() {
    at_ = TRY(skip_while(vm_.meter(), text_, at_, kIsDigit));
    return {};
  }

  Result<Value> read_number() {
    size_t start = at_;
    if (peek() == '-') ++at_;
    if (text_[at_++] != '0') TRY(skip_digits());
    size_t whole_end = at_;
    if (peek() == '.' && kIsDigit(peek(1))) {
      ++at_;
      TRY(skip_digits());
    }
    if (peek() == 'e' || peek() == 'E') {
      size_t marks = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
      if (kIsDigit(peek(marks))) {
        at_ += marks;
        TRY(skip_digits());
      }
    }
    std::string_view text = text_.substr(start, at_ - start);
    return at_ == whole_end ? make_integer(text) : make_real(text, hook(Parser::kFloat));
  }

  Result<Value> make_integer(std::string_view text) {
    Value callable = hook(Parser::kInt);
    if (!callable.is_none()) return through(callable, TRY(Str::make(vm_, text)));
    if (text.size() > kSmallIntDigits) return parse_int(vm_, text);
    bool negative = text[0] == '-';
    int64_t number = 0;
    for (char digit : text.substr(negative ? 1 : 0)) number = number * 10 + (digit - '0');
    return Value::small_int(negative ? -number : number);
  }

  Result<Value> make_real(std::string_view text, Value callable) {
    if (!callable.is_none()) return through(callable, TRY(Str::make(vm_, text)));
    double number = 0;
    TRY(float_text::parse_prefix(vm_.meter(), text, number));
    return make_float(vm_, number);
  }

  // Strings

  Result<Str*> make_string(std::string_view text) {
    bool is_ascii = parser_.text->is_ascii() && text.data() != unescaped_.data();
    return is_ascii ? Str::make(vm_, text, text.size()) : Str::make(vm_, text);
  }

  // The contents of the string that starts here, good until the next one is read.
  [[gnu::always_inline]] Result<std::string_view> read_string() {
    size_t quote = at_;
    at_ = TRY(skip_while(vm_.meter(), text_, quote + 1, kIsUnescaped));
    if (peek() != '"') return read_escaped_string(quote);
    return std::string_view(text_.data() + quote + 1, at_++ - quote - 1);
  }

  Result<std::string_view> read_escaped_string(size_t quote) {
    unescaped_.clear();
    for (size_t start = quote + 1;;) {
      TRY(vm_.charge(2));
      TRY(unescaped_.add(text_.substr(start, at_ - start)));
      if (accept("\"")) return unescaped_.view();
      if (at_ + (peek() == '\\' ? 1 : 0) == text_.size()) {
        return fail("Unterminated string starting at"_s, quote);
      }
      if (peek() == '\\') {
        TRY(utf8::append(unescaped_, TRY(read_escape())));
      } else if (parser_.strict) {
        return fail("Invalid control character at"_s, at_);
      } else {
        TRY(unescaped_.add(text_[at_++]));
      }
      start = at_;
      at_ = TRY(skip_while(vm_.meter(), text_, at_, kIsUnescaped));
    }
  }

  Result<char32_t> read_escape() {
    if (peek(1) != 'u') {
      size_t index = std::string_view("\"\\/bfnrt").find(peek(1));
      if (index == std::string_view::npos) return fail("Invalid \\escape"_s, at_);
      at_ += 2;
      return static_cast<char32_t>("\"\\/\b\f\n\r\t"[index]);
    }
    char32_t high = TRY(read_code_unit());
    if (high >> 10 != 0xD800 >> 10 || peek() != '\\' || peek(1) != 'u') return high;
    size_t second = at_;
    char32_t low = TRY(read_code_unit());
    if (low >> 10 == 0xDC00 >> 10) return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    at_ = second;
    return high;
  }

  // Reads \uXXXX.
  Result<char32_t> read_code_unit() {
    char32_t unit = 0;
    for (size_t ahead = 2; ahead < 6; ++ahead) {
      int digit = ascii::hex_digit_value(peek(ahead));
      if (digit < 0) return fail("Invalid \\uXXXX escape"_s, at_ + 1);
      unit = unit << 4 | digit;
    }
    at_ += 6;
    return unit;
  }

  Vm& vm_;
  Parser& parser_;
  std::string_view text_;
  size_t at_;
  Text unescaped_;
  const Str* complaint_ = nullptr;  // about the text at `at_`
};

Result<Parser*> parser_new(Vm& vm, const Str& text, int64_t index, bool whole, bool strict,
                           const Tuple& hooks) {
  if (index < 0) return vm.raise(Exc::ValueError, "idx cannot be negative");
  if (hooks.size != Parser::kHookCount) return vm.raise(Exc::TypeError, "wrong number of hooks");
  Parser* parser = TRY(vm.make<Parser>());
  parser->text = &text;
  parser->hooks = &hooks;
  parser->waiting_on = Value::none();
  // The table is sized to the text, since most texts are short.
  size_t slots = std::min(std::bit_ceil(size_t{text.size} / 8 + 1), whole ? kMostKeySlots : 64);
  std::fill_n(TRY(parser->keys.extend(vm, slots)), slots, nullptr);
  parser->strict = strict;
  parser->whole = whole;
  parser->offset = TRY(text.offset_of(vm, std::min<int64_t>(index, text.length)));
  return parser;
}

Outcome parser_advance(Vm& vm, Parser& self, Value reply) { return Reader(vm, self).run(reply); }
Value parser_waiting_on(Vm&, const Parser& self) { return self.waiting_on; }
Result<size_t> parser_index(Vm& vm, const Parser& self) {
  return self.text->index_at(vm, std::min(self.offset, self.text->size));
}

constexpr Member kMembers[] = {
    constructor<parser_new>("Parser(text, index, whole, strict, hooks, /)"),
    method<parser_advance>("advance(self, reply, /)"),
    getter<parser_waiting_on>("waiting_on"),
    getter<parser_index>("index"),
};

constinit const TypeSpec Parser::kType{
    .name = "_json.Parser", .members = kMembers, .layout = layout_of<Parser>()};

constexpr Member kExported[] = {exported(Parser::kType)};

}  // namespace

constinit const Members kParserMembers = kExported;

}  // namespace cloche::json
