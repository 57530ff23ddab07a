// Reading and writing ints and floats.
#include <bit>
#include <charconv>

#include "builtins/types/number_methods.h"
#include "support/ascii.h"
#include "support/scan.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche {
namespace {

constexpr int64_t kDefaultDigitLimit = 4300;
constexpr int64_t kLowestDigitLimit = 640;
constexpr Str* kDigitLimitKey = "int_max_str_digits"_s;
constexpr size_t kCharactersPerCharge = 1024;

constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// For a loop that handles the character at `position`.
Status charge_scan(Meter& meter, size_t position) {
  return (position + 1) % kCharactersPerCharge == 0 ? meter.charge(kCharactersPerCharge / 2)
                                                    : Status{};
}

bool exceeds_digit_limit(Vm& vm, uint64_t digits) {
  if (digits <= kLowestDigitLimit) return false;
  auto limit = static_cast<uint64_t>(int_max_str_digits(vm));
  return limit != 0 && digits > limit;
}

Failure raise_digit_limit(Vm& vm, std::string_view detail) {
  return vm.raise(Exc::ValueError,
                  "Exceeds the limit ({} digits) for integer string conversion{}; use "
                  "sys.set_int_max_str_digits() to increase the limit",
                  int_max_str_digits(vm), detail);
}

// The base that "0x", "0o" or "0b" announces, or 0.
unsigned prefixed_base(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 0;
  int letter = text[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

// The number of digits, or 0 unless `text` is digits of `base` with single underscores between.
Result<size_t> count_digits(Meter& meter, std::string_view text, unsigned base) {
  size_t count = 0;
  bool after_digit = false;
  for (size_t at = 0; at < text.size(); ++at) {
    TRY(charge_scan(meter, at));
    bool is_digit_of_base = ascii::digit_value(text[at]) < base;
    if (!is_digit_of_base && !(after_digit && text[at] == '_')) return size_t{0};
    after_digit = is_digit_of_base;
    if (after_digit) ++count;
  }
  return after_digit ? count : 0;
}

Status write_character(Vm& vm, Text& out, Value number, const FormatSpec& spec) {
  if (spec.sign != 0) {
    return vm.raise(Exc::ValueError, "Sign not allowed with integer format specifier 'c'");
  }
  if (spec.alternate) {
    return vm.raise(Exc::ValueError,
                    "Alternate form (#) not allowed with integer format specifier 'c'");
  }
  if (natural::bit_length(IntView(number).limbs) > 63) {
    return vm.raise(Exc::OverflowError, "Python int too large to convert to C long");
  }
  if (!number.is_small_int() ||
      static_cast<uint64_t>(number.as_small_int()) > utf8::kMaxCodePoint) {
    return vm.raise(Exc::OverflowError, "%c arg not in range(0x110000)");
  }
  char bytes[4];
  size_t size = utf8::encode(static_cast<char32_t>(number.as_small_int()), bytes);
  return append_padded(out, {bytes, size}, 1, spec);
}

bool needs_no_layout(const FormatSpec& spec) {
  return spec.width == 0 && spec.sign == 0 && spec.grouping == 0 && spec.fraction_grouping == 0;
}

}  // namespace

int64_t int_max_str_digits(Vm& vm) {
  Dict* settings = vm.find_overlay(vm.type(CoreType::Int));
  Value limit = settings != nullptr ? settings->get(*kDigitLimitKey) : Value();
  return limit.is_small_int() ? limit.as_small_int() : kDefaultDigitLimit;
}

Status set_int_max_str_digits(Vm& vm, int64_t limit) {
  if (limit != 0 && limit < kLowestDigitLimit) {
    return vm.raise(Exc::ValueError, "maxdigits must be >= {} or 0 for unlimited",
                    kLowestDigitLimit);
  }
  TRY(require_int32(vm, limit));
  return TRY(vm.overlay(vm.type(CoreType::Int)))->set(vm, kDigitLimitKey, Value::small_int(limit));
}

bool get_number_text(Vm& vm, Value value, std::string_view& text) {
  if (const Str* string = unwrap(value).as<Str>()) {
    text = string->view();
    return true;
  }
  if (!get_bytes(value, text)) return false;
  vm.meter().spend(text.size() / Meter::kBytesPerStep);
  // Bytes beyond ASCII are never part of a number, and must not be read as UTF-8.
  if (!utf8::is_ascii(text)) text = {};
  return true;
}

Result<std::string_view> ascii_number_text(std::string_view text, Text& scratch) {
  TRY(scratch.meter().charge(text.size() / 4));
  if (!utf8::is_ascii(text)) {
    for (size_t at = 0; at < text.size();) {
      TRY(charge_scan(scratch.meter(), scratch.size()));
      char32_t point = utf8::next(text, at);
      if (point >= 0x80) {
        int digit = unicode::decimal_value(point);
        point = digit >= 0 ? '0' + digit : unicode::is_space(point) ? ' ' : '?';
      }
      TRY(scratch.add(static_cast<char>(point)));
    }
    text = scratch.view();
  }
  text.remove_prefix(TRY(skip_while(scratch.meter(), text, 0, is_space)));
  for (; !text.empty() && is_space(text.back()); text.remove_suffix(1))
    TRY(scratch.meter().charge());
  return text;
}

Result<std::string_view> without_underscores(std::string_view text, Text& scratch) {
  if (text.find('_') == std::string_view::npos) return text;
  for (size_t at = 0; at < text.size(); ++at) {
    TRY(charge_scan(scratch.meter(), at));
    if (text[at] != '_') {
      TRY(scratch.add(text[at]));
    } else if (at == 0 || at + 1 == text.size() || !ascii::is_digit(text[at - 1]) ||
               !ascii::is_digit(text[at + 1])) {
      return std::string_view();
    }
  }
  return scratch.view();
}

Result<Value> parse_int(Vm& vm, std::string_view text, unsigned base) {
  constexpr size_t kLongestSmall = 18;
  if (base == 10 && text.size() <= kLongestSmall) {
    int64_t small = 0;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), small);
    if (error == std::errc() && end == text.data() + text.size()) return Value::small_int(small);
  }

  Text scratch(vm.meter());
  text = TRY(ascii_number_text(text, scratch));
  bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (unsigned announced = prefixed_base(text);
      announced != 0 && (base == 0 || base == announced)) {
    base = announced;
    text.remove_prefix(text.substr(2).starts_with('_') ? 3 : 2);
  } else if (base == 0) {
    // As in source code, only zero may start with a 0.
    if (text.starts_with('0') && TRY(count_digits(vm.meter(), text, 1)) == 0) return Value();
    base = 10;
  }
  size_t digits = TRY(count_digits(vm.meter(), text, base));
  if (digits == 0) return Value();
  if (!std::has_single_bit(base) && exceeds_digit_limit(vm, digits)) {
    return raise_digit_limit(vm, TRY(vm.format_message(": value has {} digits", {digits}))->view());
  }
  natural::Buffer magnitude(vm.meter());
  TRY(natural::parse(magnitude, text, base));
  return make_int(vm, negative, magnitude.span());
}

Result<bool> parse_float(Vm& vm, std::string_view text, double& number) {
  Text ascii(vm.meter()), plain(vm.meter());
  text = TRY(ascii_number_text(text, ascii));
  text = TRY(without_underscores(text, plain));
  return !text.empty() && TRY(float_text::parse_prefix(vm.meter(), text, number)) == text.size();
}

Status write_digits(Vm& vm, Text& out, Value number, unsigned base) {
  IntView view(number);
  if (view.limbs.size() <= 2) {
    char digits[64];
    uint64_t small = natural::low_bits(view.limbs);
    return out.add(
        {digits, std::to_chars(digits, std::end(digits), small, static_cast<int>(base)).ptr});
  }
  if (base != 10) return natural::append_digits(out, view.limbs, base);
  // Ten bits make at least three digits, so a hopeless number is refused before the work.
  if (exceeds_digit_limit(vm, natural::bit_length(view.limbs) / 10 * 3))
    return raise_digit_limit(vm, {});
  size_t start = out.size();
  TRY(natural::append_digits(out, view.limbs, base));
  return exceeds_digit_limit(vm, out.size() - start) ? raise_digit_limit(vm, {}) : Status{};
}

Status write_int(Vm& vm, Text& out, Value number) {
  if (integer::is_negative(number)) TRY(out.add('-'));
  return write_digits(vm, out, number, 10);
}

Result<FormatSpec> parse_number_spec(Vm& vm, std::string_view text, std::string_view type_name,
                                     char default_type) {
  FormatSpec spec;
  Text error(vm.meter());
  if (TRY(parse_format_spec(text, {type_name, '>', default_type}, spec, error))) return spec;
  return vm.raise(Exc::ValueError, "{}", error.view());
}

Failure raise_unknown_format_code(Vm& vm, char32_t code, std::string_view type_name) {
  Text error(vm.meter());
  TRY(describe_unknown_format_code(error, code, type_name));
  return vm.raise(Exc::ValueError, "{}", error.view());
}

Status write_formatted_int(Vm& vm, Text& out, Value number, const FormatSpec& spec,
                           std::string_view type_name) {
  unsigned base = 10;
  switch (spec.type) {
    case 'd':
    case 'n':
    case 'c':
      break;
    case 'b':
      base = 2;
      break;
    case 'o':
      base = 8;
      break;
    case 'x':
    case 'X':
      base = 16;
      break;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
    case '%':
      return write_formatted_float(vm, out, TRY(to_double(vm, number)), spec);
    default:
      return raise_unknown_format_code(vm, spec.type, type_name);
  }
  if (spec.precision != FormatSpec::kNoPrecision) {
    return vm.raise(Exc::ValueError, "Precision not allowed in integer format specifier");
  }
  if (spec.no_negative_zero) {
    return vm.raise(Exc::ValueError,
                    "Negative zero coercion (z) not allowed in integer format specifier");
  }
  if (spec.type == 'c') return write_character(vm, out, number, spec);

  Text digits(vm.meter());
  TRY(write_digits(vm, digits, number, base));
  if (spec.type == 'X') {
    for (char& digit : digits) digit = ascii::to_upper(digit);
  }
  const char prefix[] = {'0', static_cast<char>(spec.type)};
  size_t prefix_size = spec.alternate && base != 10 ? 2 : 0;
  return append_number(out, {integer::is_negative(number), {prefix, prefix_size}, digits.view()},
                       spec);
}

Result<float_text::Style> float_style(Vm& vm, const FormatSpec& spec, std::string_view type_name) {
  constexpr uint32_t kDefaultPrecision = 6;
  bool has_precision = spec.precision != FormatSpec::kNoPrecision;
  float_text::Style style{
      .type = static_cast<char>(spec.type),
      .precision = has_precision ? static_cast<uint32_t>(spec.precision) : kDefaultPrecision,
      .alternate = spec.alternate,
      .add_dot_zero = spec.type == 0,
      .no_negative_zero = spec.no_negative_zero};
  switch (spec.type) {
    case 0:
      style.type = has_precision ? 'g' : 'r';
      break;
    case 'n':
      style.type = 'g';
      break;
    case '%':
      style.type = 'f';
      break;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
      break;
    default:
      return raise_unknown_format_code(vm, spec.type, type_name);
  }
  if (spec.precision > INT32_MAX) return vm.raise(Exc::ValueError, "precision too big");
  return style;
}

Status write_formatted_float(Vm& vm, Text& out, double number, const FormatSpec& spec,
                             std::string_view type_name) {
  float_text::Style style = TRY(float_style(vm, spec, type_name));
  Text scratch(vm.meter());
  Text& digits = needs_no_layout(spec) ? out : scratch;
  TRY(float_text::append(digits, spec.type == '%' ? number * 100 : number, style));
  if (spec.type == '%') TRY(digits.add('%'));
  return &digits == &out ? Status{} : append_number(out, NumberParts::split(digits.view()), spec);
}

}  // namespace cloche
