// The % operator of str, bytes and bytearray.
#include <charconv>

#include "builtins/types/numbers.h"
#include "builtins/types/strings/formatting.h"
#include "support/float_text.h"
#include "support/format_spec.h"

namespace cloche {
namespace {

// The first `count` characters of `text`.
Result<std::string_view> first_characters(Vm& vm, Characters text, uint64_t count) {
  size_t at = 0;
  for (; count > 0 && at < text.bytes.size(); --count) {
    TRY(vm.charge());
    text.next(at);
  }
  return text.bytes.substr(0, at);
}

class PercentFormatter {
 public:
  enum class Mode : uint8_t {
    Direct,
    Requesting,  // lists the values that the pattern reads, and writes none
    Answered,    // reads the answers to that list, in order
  };

  PercentFormatter(Vm& vm, const Subject& pattern, Value values, Mode mode)
      : vm_(vm), pattern_(pattern), values_(values), mode_(mode), out_(vm.meter()) {
    const Tuple* tuple = unwrap(values).as<Tuple>();
    unread_ = tuple != nullptr ? Values(tuple->items()) : Values(&values_, 1);
  }

  Result<Value> format() {
    TRY(run());
    return pattern_.make(vm_, out_.view());
  }

  Result<List*> list_requests() {
    requests_ = TRY(List::make(vm_));
    TRY(run());
    return requests_;
  }

 private:
  Status run() {
    // A look-up could run a builtin that changes the pattern.
    if (pattern_.is_mutable()) pattern_.bytes = TRY(Bytes::make(vm_, pattern_.bytes))->view();
    std::string_view text = pattern_.bytes;
    TRY(vm_.charge_bytes(text.size()));
    while (at_ < text.size()) {
      TRY(vm_.charge(4));
      std::string_view literal = text.substr(at_, text.find('%', at_) - at_);
      TRY(out_.add(literal));
      at_ += literal.size();
      if (accept('%')) TRY(accept('%') ? out_.add('%') : directive());
    }
    if (unread_.empty() || has_mapping()) return {};
    return vm_.raise(Exc::TypeError, "not all arguments converted during {} formatting",
                     pattern_.is_text() ? "string" : "bytes");
  }

  bool has_mapping() const {
    Value plain = unwrap(values_);
    bool is_binary = plain.is<Bytes>() || plain.is<ByteArray>();
    if (plain.is<Tuple>() || plain.is<Str>() || (is_binary && !pattern_.is_text())) return false;
    Value method = vm_.type_of(values_).slot(vm_, Slot::GetItem);
    // A deque is the one builtin that takes only integers as subscripts.
    bool is_deque = plain.is<Native>() && vm_.type_of(plain).name->view() == "deque";
    return !method.is_empty() && !(is_deque && method.is<Builtin>());
  }

  // --- Parsing ---

  char peek() const { return at_ < pattern_.bytes.size() ? pattern_.bytes[at_] : '\0'; }
  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  Status directive() {
    if (accept('(')) TRY(read_key());
    spec_ = {};
    bool zero = false;
    for (;; TRY(vm_.charge())) {
      if (accept('-')) {
        spec_.align = '<';
      } else if (accept('+')) {
        spec_.sign = '+';
      } else if (accept(' ')) {
        if (spec_.sign == 0) spec_.sign = ' ';
      } else if (accept('#')) {
        spec_.alternate = true;
      } else if (accept('0')) {
        zero = true;
      } else {
        break;
      }
    }
    int64_t width = TRY(read_size(INT64_MAX, "width"));
    if (width < 0) spec_.align = '<';
    spec_.width = width < 0 ? -width : width;
    if (accept('.')) {
      int64_t precision = TRY(read_size(INT32_MAX, pattern_.is_text() ? "precision" : "prec"));
      spec_.precision = precision < 0 ? 0 : precision;
    }
    (void)(accept('h') || accept('l') || accept('L'));
    if (at_ == pattern_.bytes.size()) return vm_.raise(Exc::ValueError, "incomplete format");
    size_t position = at_;
    spec_.type = pattern_.next(at_);
    Value value = TRY(next_value(spec_.type));
    if (spec_.type == 'c' || is_textual(spec_.type))
      return is_writing() ? write_text(value) : Status();
    if (!is_one_of("diuoxXeEfFgG", spec_.type)) return unsupported(position);
    if (!is_writing()) return {};
    if (zero && spec_.align != '<') {
      spec_.fill = '0';
      spec_.align = '=';
    }
    return is_one_of("diuoxX", spec_.type) ? write_integer(value) : write_float(value);
  }

  static bool is_one_of(std::string_view letters, char32_t type) {
    bool found = false;
    for (char letter : letters) found |= static_cast<char32_t>(letter) == type;
    return found;
  }
  bool is_textual(char32_t type) const {
    return is_one_of(pattern_.is_text() ? "sra" : "srab", type);
  }
  bool is_writing() const { return mode_ != Mode::Requesting; }

  Failure unsupported(size_t position) {
    char hex[8];
    char shown = spec_.type >= 31 && spec_.type <= 126 ? static_cast<char>(spec_.type) : '?';
    return vm_.raise(
        Exc::ValueError, "unsupported format character '{}' (0x{}) at index {}",
        std::string_view(&shown, 1),
        std::string_view(hex, std::to_chars(hex, hex + 8, uint32_t{spec_.type}, 16).ptr),
        TRY(pattern_.index_at(vm_, position)));
  }

  // The value under the key becomes the one value left to read.
  Status read_key() {
    if (mode_ != Mode::Answered && !has_mapping())
      return vm_.raise(Exc::TypeError, "format requires a mapping");
    size_t start = at_;
    for (size_t depth = 1; depth > 0; ++at_) {
      TRY(vm_.charge());
      if (at_ == pattern_.bytes.size()) return vm_.raise(Exc::ValueError, "incomplete format key");
      if (peek() == '(') ++depth;
      if (peek() == ')') --depth;
    }
    if (mode_ == Mode::Answered) return {};
    std::string_view name = pattern_.bytes.substr(start, at_ - 1 - start);
    key_ = pattern_.is_text() ? Value(TRY(Str::make(vm_, name))) : TRY(Bytes::make(vm_, name));
    keyed_value_ = is_writing() ? TRY(vm_.immediate(get_item(vm_, values_, key_))) : Value::none();
    unread_ = {&keyed_value_, 1};
    return {};
  }

  Result<int64_t> read_size(int64_t largest, const char* what) {
    int64_t size = 0;
    if (accept('*')) {
      Value value = unwrap(TRY(next_value('*')));
      if (!is_writing()) return size;
      if (!is_int(value) && !value.is_bool()) return vm_.raise(Exc::TypeError, "* wants int");
      size = TRY(to_int64(vm_, value));
      if (size >= -largest && size <= largest) return size;
      return vm_.raise(Exc::OverflowError, "Python int too large to convert to C int");
    }
    for (; peek() >= '0' && peek() <= '9'; ++at_) {
      TRY(vm_.charge());
      int digit = peek() - '0';
      if (size > (largest - digit) / 10) return vm_.raise(Exc::ValueError, "{} too big", what);
      size = size * 10 + digit;
    }
    return size;
  }

  Result<Value> next_value(char32_t conversion) {
    if (unread_.empty()) return vm_.raise(Exc::TypeError, "not enough arguments for format string");
    Value value = unread_.front();
    unread_ = unread_.subspan(1);
    if (!is_writing()) {
      Value letter = TRY(Str::from_code_point(vm_, conversion));
      TRY(requests_->items.push(vm_, TRY(Tuple::of(vm_, {letter, key_, value}))));
    }
    return value;
  }

  // --- Writing ---

  Status write_text(Value value) {
    if (spec_.type == 'c') spec_.precision = FormatSpec::kNoPrecision;
    if (spec_.width == 0 && spec_.precision == FormatSpec::kNoPrecision)
      return write_unpadded(out_, value);
    Text whole(vm_.meter());
    TRY(write_unpadded(whole, value));
    Characters body{whole.view(), pattern_.is_text() ? Alphabet::Unicode : Alphabet::Bytes};
    if (spec_.precision != FormatSpec::kNoPrecision)
      body.bytes = TRY(first_characters(vm_, body, spec_.precision));
    size_t length = body.is_wide() ? utf8::length(body.bytes) : body.bytes.size();
    return append_padded(out_, body.bytes, length, spec_);
  }

  Status write_unpadded(Text& out, Value value) {
    if (spec_.type == 'c') return write_character(out, value);
    bool is_plain = spec_.type == 's' || spec_.type == 'b';
    if (mode_ == Mode::Answered && (pattern_.is_text() || !is_plain))
      return write_str(vm_, out, unwrap(value));
    if (!is_plain) {
      bool keeps_unicode = spec_.type == 'r' && pattern_.is_text();
      return keeps_unicode ? write_repr(vm_, out, value) : write_ascii(vm_, out, value);
    }
    if (pattern_.is_text()) return write_str(vm_, out, value);
    if (std::string_view bytes; get_bytes(value, bytes)) {
      TRY(vm_.charge_bytes(bytes.size()));
      return out.add(bytes);
    }
    if (mode_ == Mode::Direct && value.is<Instance>()) return vm_.needs_guest();
    return vm_.raise(Exc::TypeError,
                     "%b requires a bytes-like object, or an object that implements __bytes__, "
                     "not '{}'",
                     vm_.type_of(value));
  }

  Status write_character(Text& out, Value value) {
    bool is_text = pattern_.is_text();
    const char* wanted =
        is_text ? "an int or a unicode character" : "an integer in range(256) or a single byte";
    if (StringOperand given{}; given.take(value, is_text)) {
      if (given.length == 1) return out.add(given.bytes);
      if (is_text) {
        return vm_.raise(Exc::TypeError, "%c requires {}, not a string of length {}", wanted,
                         given.length);
      }
      return vm_.raise(Exc::TypeError, "%c requires {}, not a {} object of length {}", wanted,
                       vm_.type_of(unwrap(value)), given.length);
    }
    if (!has_index(vm_, value))
      return vm_.raise(Exc::TypeError, "%c requires {}, not {}", wanted, vm_.type_of(value));
    int64_t point = TRY(to_clamped_int64(vm_, value));
    if (point < 0 || point > (is_text ? utf8::kMaxCodePoint : 255))
      return vm_.raise(Exc::OverflowError, "%c arg not in range({})", is_text ? "0x110000" : "256");
    return is_text ? utf8::append(out, static_cast<char32_t>(point))
                   : out.add(static_cast<char>(point));
  }

  Result<Value> integer_of(Value value) {
    if (Value number = as_int(value); !number.is_empty()) return number;
    bool is_decimal = is_one_of("diu", spec_.type);
    if (is_decimal && is_float(value)) return integer::from_double(vm_, float_of(value));
    if (is_decimal && mode_ == Mode::Direct && !vm_.type_of(value).lookup(*"__int__"_s).is_empty())
      return vm_.needs_guest();
    if (has_index(vm_, value)) return to_index(vm_, value);
    char letter = static_cast<char>(spec_.type);
    return vm_.raise(Exc::TypeError, "%{} format: {} is required, not {}",
                     std::string_view(&letter, 1), is_decimal ? "a real number" : "an integer",
                     vm_.type_of(value));
  }

  Status write_integer(Value value) {
    value = TRY(integer_of(value));
    unsigned base = spec_.type == 'o' ? 8 : spec_.type == 'x' || spec_.type == 'X' ? 16 : 10;
    Text digits(vm_.meter());
    TRY(write_digits(vm_, digits, value, base));
    NumberParts number{.negative = integer::is_negative(value), .digits = digits.view()};
    if (spec_.alternate && base != 10)
      number.prefix = spec_.type == 'o' ? "0o" : spec_.type == 'x' ? "0x" : "0X";

    Text adjusted(vm_.meter());
    int64_t zeros = spec_.precision - static_cast<int64_t>(digits.size());
    if (zeros > 0) TRY(adjusted.append(static_cast<size_t>(zeros), '0'));
    if (zeros > 0 || spec_.type == 'X') {
      TRY(recase({digits.view(), Alphabet::Ascii},
                 spec_.type == 'X' ? Recasing::Upper : Recasing::Lower, adjusted));
      number.digits = adjusted.view();
    }
    return append_number(out_, number, spec_);
  }

  Status write_float(Value value) {
    Result<double> number = to_double(vm_, value);
    if (!number.ok()) {
      if (pattern_.is_text() || !vm_.catch_exception(Exc::TypeError)) return Failure{};
      return vm_.raise(Exc::TypeError, "float argument required, not {}", vm_.type_of(value));
    }
    auto precision = static_cast<uint32_t>(spec_.precision < 0 ? 6 : spec_.precision);
    Text digits(vm_.meter());
    TRY(float_text::append(digits, number.take(),
                           {static_cast<char>(spec_.type), precision, spec_.alternate}));
    return append_number(out_, NumberParts::split(digits.view()), spec_);
  }

  Vm& vm_;
  Subject pattern_;
  Value values_;
  Mode mode_;
  Text out_;
  size_t at_ = 0;
  Values unread_;
  Value key_ = Value::missing();
  Value keyed_value_;
  FormatSpec spec_;
  List* requests_ = nullptr;
};

Result<Subject> pattern_of(Vm& vm, Value pattern) {
  pattern = unwrap(pattern);
  if (const Str* text = pattern.as<Str>()) return Subject::of(*text);
  if (const Bytes* bytes = pattern.as<Bytes>()) return Subject::of(*bytes, bytes->view());
  if (const auto* array = pattern.as<ByteArray>()) return Subject::of(*array, array->bytes());
  return vm.raise(Exc::TypeError, "a format must be a string, not {}", vm.type_of(pattern));
}

using Mode = PercentFormatter::Mode;

}  // namespace

Result<Value> percent_format(Vm& vm, Subject self, Value values) {
  return PercentFormatter(vm, self, values, Mode::Direct).format();
}

Result<List*> percent_requests(Vm& vm, Value pattern, Value values) {
  Subject subject = TRY(pattern_of(vm, pattern));
  return PercentFormatter(vm, subject, values, Mode::Requesting).list_requests();
}

Result<Value> percent_finish(Vm& vm, Value pattern, const Tuple& answers) {
  Subject subject = TRY(pattern_of(vm, pattern));
  return PercentFormatter(vm, subject, &answers, Mode::Answered).format();
}

}  // namespace cloche
