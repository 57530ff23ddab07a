#include "builtins/modules/decimal/construction.h"

#include <algorithm>

#include "builtins/modules/decimal/calculation.h"
#include "support/ascii.h"

namespace cloche::decimals {
namespace {

constexpr size_t kLongestSmall = 18;

// A number as it was given, and the condition that reading it met, if any.
struct Reading {
  Number number;
  unsigned condition = 0;
};

constexpr Reading kMalformed{{.form = Form::QuietNan}, kConversionSyntax};

std::string_view take_digits(std::string_view& text) {
  std::string_view digits = text.substr(0, ascii::count_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

// `word` is in lower case, and the text may be in either.
bool take_word(std::string_view& text, std::string_view word) {
  if (text.size() < word.size()) return false;
  for (size_t i = 0; i < word.size(); ++i) {
    if ((text[i] | 0x20) != word[i]) return false;
  }
  text.remove_prefix(word.size());
  return true;
}

Result<Value> coefficient_of(Vm& vm, std::string_view whole, std::string_view fraction = {}) {
  if (whole.size() + fraction.size() <= kLongestSmall) {
    int64_t small = 0;
    for (char digit : whole) small = small * 10 + (digit - '0');
    for (char digit : fraction) small = small * 10 + (digit - '0');
    return Value::small_int(small);
  }
  Text digits(vm.meter());
  TRY(digits.add(whole));
  TRY(digits.add(fraction));
  natural::Buffer limbs(vm.meter());
  TRY(natural::parse(limbs, digits.view(), 10));
  return make_int(vm, false, limbs.span());
}

Result<Reading> read_special(Vm& vm, std::string_view text, bool negative) {
  if (take_word(text, "infinity") || take_word(text, "inf")) {
    return text.empty() ? Reading{Number::infinity(negative)} : kMalformed;
  }
  Form form = take_word(text, "s") ? Form::SignalingNan : Form::QuietNan;
  if (!take_word(text, "nan")) return kMalformed;
  std::string_view payload = take_digits(text);
  if (!text.empty()) return kMalformed;
  return Reading{{TRY(coefficient_of(vm, payload)), 0, negative, form}};
}

Result<Reading> read_ascii(Vm& vm, std::string_view text) {
  TRY(vm.charge(text.size() / 4));
  bool negative = ascii::take_sign(text);
  std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
    if (whole.empty() && fraction.empty()) return kMalformed;
  } else if (whole.empty()) {
    return read_special(vm, text, negative);
  }
  int64_t exponent = 0;
  if (take_word(text, "e")) {
    bool is_small = ascii::take_sign(text);
    std::string_view digits = take_digits(text);
    if (digits.empty()) return kMalformed;
    for (char digit : digits) {
      exponent = exponent > kExponentBound / 10 ? kExponentBound : exponent * 10 + (digit - '0');
    }
    if (is_small) exponent = -exponent;
  }
  if (!text.empty()) return kMalformed;
  exponent -= static_cast<int64_t>(fraction.size());
  return Reading{{TRY(coefficient_of(vm, whole, fraction)), exponent, negative}};
}

// Surrounding spaces and underscores are skipped only when `is_lenient`.
Result<Reading> read_text(Vm& vm, const Str& text, bool is_lenient) {
  Reading reading = TRY(read_ascii(vm, text.view()));
  if (reading.condition == 0) return reading;
  Text scratch(vm.meter());
  // Unlike int() and float(), Decimal() takes the four ASCII separators for spaces.
  Text spaced(vm.meter());
  for (char byte : text.view()) {
    TRY(vm.charge());
    TRY(spaced.push(byte >= '\x1C' && byte <= '\x1F' ? ' ' : byte));
  }
  std::string_view ascii = TRY(ascii_number_text(spaced.view(), scratch));
  if (!is_lenient) return ascii.size() == text.length ? read_ascii(vm, ascii) : kMalformed;
  Text plain(vm.meter());
  for (char byte : ascii) {
    TRY(vm.charge());
    if (byte != '_') TRY(plain.push(byte));
  }
  return read_ascii(vm, plain.view());
}

bool is_list_or_tuple(Value value) { return value.is<List>() || value.is<Tuple>(); }

// From (sign, digits, exponent).
Result<Number> read_parts(Vm& vm, Values parts) {
  if (parts.size() != 3)
    return vm.raise(Exc::ValueError, "argument must be a sequence of length 3");
  Value sign = as_int(parts[0]);
  if (sign != Value::small_int(0) && sign != Value::small_int(1)) {
    return vm.raise(Exc::ValueError, "sign must be an integer with the value 0 or 1");
  }
  Number number = Number::zero(sign == Value::small_int(1));
  if (const Str* code = unwrap(parts[2]).as<Str>()) {
    size_t found = code->size == 1 ? std::string_view("FnN").find(code->view()) : code->view().npos;
    if (found == std::string_view::npos) {
      return vm.raise(Exc::ValueError,
                      "string argument in the third position must be 'F', 'n' or 'N'");
    }
    number.form = static_cast<Form>(found + 1);
  } else if (Value exponent = as_int(parts[2]); !exponent.is_empty()) {
    number.exponent = std::clamp(TRY(to_int64(vm, exponent)), -kExponentBound, kExponentBound);
  } else {
    return vm.raise(Exc::ValueError, "exponent must be an integer");
  }
  constexpr std::string_view kNotDigits = "coefficient must be a tuple of digits";
  if (!is_list_or_tuple(unwrap(parts[1]))) return vm.raise(Exc::ValueError, kNotDigits);
  Text digits(vm.meter());
  for (Value item : items_of(unwrap(parts[1]))) {
    TRY(vm.charge());
    Value digit = as_int(item);
    if (!digit.is_small_int() || digit.as_small_int() < 0 || digit.as_small_int() > 9) {
      return vm.raise(Exc::ValueError, kNotDigits);
    }
    TRY(digits.add(static_cast<char>('0' + digit.as_small_int())));
  }
  if (!number.is_infinite()) number.coefficient = TRY(coefficient_of(vm, digits.view()));
  return number;
}

Result<Reading> read_value(Vm& vm, Value value, bool is_lenient) {
  Value plain = unwrap(value);
  if (const Str* text = plain.as<Str>()) return read_text(vm, *text, is_lenient);
  if (Number number; TRY(get_operand(vm, plain, number))) return Reading{number};
  if (is_float(plain)) return Reading{TRY(from_double(vm, float_of(plain))), kFloatOperation};
  if (is_list_or_tuple(plain)) return Reading{TRY(read_parts(vm, items_of(plain)))};
  return raise_unconvertible(vm, value);
}

}  // namespace

Result<Value> construct_exact(Vm& vm, Value value, Value context) {
  if (!context.is_none()) TRY(settings_of(vm, context));
  if (value.is<Decimal>()) return value;
  Reading reading = TRY(read_value(vm, value, true));
  int64_t exponent = reading.number.exponent;
  if (exponent < kLeastExponent ||
      (exponent > 0 && TRY(adjusted_exponent(vm, reading.number)) > kMaxExponent)) {
    reading = {{.form = Form::QuietNan}, kInvalidOperation};
  }
  if (reading.condition != 0) {
    TRY(signal_conditions(vm, *TRY(settings_of(vm, context)), reading.condition));
  }
  return Decimal::make(vm, reading.number);
}

Result<Value> construct_rounded(Vm& vm, Settings& settings, Value value) {
  auto [number, condition] = TRY(read_value(vm, value, false));
  TRY(signal_conditions(vm, settings, condition));
  Calculation calculation(vm, settings);
  if (number.is_nan() && !integer::is_zero(number.coefficient) &&
      TRY(count_digits(vm, number.coefficient)) > settings.precision - (settings.clamp ? 1 : 0)) {
    number = calculation.invalid(kConversionSyntax);
  }
  return calculation.deliver(TRY(calculation.fit(number)));
}

}  // namespace cloche::decimals
