// The methods of float.
#include <bit>
#include <charconv>
#include <cmath>

#include "builtins/library.h"
#include "builtins/types/number_methods.h"
#include "support/ascii.h"

namespace cloche {
namespace {

constexpr int kFractionBits = 52;

Outcome float_new(Vm& vm, Value source) {
  if (is_float(source)) return source;
  if (is_int(source) || source.is_bool()) return make_float(vm, TRY(to_double(vm, source)));
  if (!source.is<Str>()) {
    if (!vm.type_of(source).slot(vm, Slot::Float).is_empty()) {
      return vm.defer("_prelude.numeric.to_float"_library, {source});
    }
    if (has_index(vm, source)) return make_float(vm, TRY(to_double(vm, source)));
  }
  std::string_view text;
  if (!get_number_text(vm, source, text)) {
    return vm.raise(Exc::TypeError, "float() argument must be a string or a real number, not '{}'",
                    vm.type_of(source));
  }
  double number = 0;
  if (TRY(parse_float(vm, text, number))) return make_float(vm, number);
  return vm.raise(Exc::ValueError, "could not convert string to float: {}", unwrap(source));
}

Outcome float_from_number(Vm& vm, Value cls, double number) {
  return as_class(vm, cls, TRY(make_float(vm, number)));
}

// --- Operators ---

template <auto kOperation, bool kReflected>
Result<Value> operate(Vm& vm, SelfFloat self, Value operand) {
  double other = 0;
  if (!TRY(get_real(vm, operand, other))) return Value::not_implemented();
  return kReflected ? kOperation(vm, other, self.value) : kOperation(vm, self.value, other);
}

template <Comparison kComparison>
Result<Value> compare_with(Vm& vm, SelfFloat self, Value operand) {
  constexpr Value kUnordered = Value::boolean(kComparison == Comparison::NotEqual);
  if (Value other = unwrap(operand); is_float(other)) {
    double right = float_of(other);
    if (std::isunordered(self.value, right)) return kUnordered;
    return Value::boolean(satisfies(kComparison, self.value < right   ? -1
                                                 : self.value > right ? 1
                                                                      : 0));
  }
  Value other = as_int(operand);
  if (other.is_empty()) return Value::not_implemented();
  if (std::isnan(self.value)) return kUnordered;
  return Value::boolean(satisfies(kComparison, -TRY(integer::compare(vm, other, self.value))));
}

Status check_divisor(Vm& vm, double divisor) {
  return divisor == 0 ? vm.raise(Exc::ZeroDivisionError, "division by zero") : Status{};
}

struct Division {
  double quotient;
  double remainder;
};

// The remainder is exact and has the divisor's sign. The quotient is derived from it.
Result<Division> floored_division(Vm& vm, double dividend, double divisor) {
  TRY(check_divisor(vm, divisor));
  double remainder = std::fmod(dividend, divisor);
  double quotient = (dividend - remainder) / divisor;
  if (remainder != 0 && (remainder < 0) != (divisor < 0)) {
    remainder += divisor;
    quotient -= 1;
  }
  double whole = std::floor(quotient);
  if (quotient - whole > 0.5) whole += 1;
  return Division{quotient == 0 ? std::copysign(0, dividend / divisor) : whole,
                  std::copysign(remainder, divisor)};
}

Result<Value> add(Vm& vm, double left, double right) { return make_float(vm, left + right); }
Result<Value> subtract(Vm& vm, double left, double right) { return make_float(vm, left - right); }
Result<Value> multiply(Vm& vm, double left, double right) { return make_float(vm, left * right); }
Result<Value> true_divide(Vm& vm, double left, double right) {
  TRY(check_divisor(vm, right));
  return make_float(vm, left / right);
}
Result<Value> floor_divide(Vm& vm, double left, double right) {
  return make_float(vm, TRY(floored_division(vm, left, right)).quotient);
}
Result<Value> modulo(Vm& vm, double left, double right) {
  return make_float(vm, TRY(floored_division(vm, left, right)).remainder);
}
Result<Value> divide_with_remainder(Vm& vm, double left, double right) {
  auto [quotient, remainder] = TRY(floored_division(vm, left, right));
  Value first = TRY(make_float(vm, quotient));
  Value second = TRY(make_float(vm, remainder));
  return Tuple::of(vm, {first, second});
}

template <bool kReflected>
Result<Value> float_pow(Vm& vm, SelfFloat self, Value operand, Value modulus) {
  if (modulus.is_none()) return operate<float_power, kReflected>(vm, self, operand);
  return vm.raise(Exc::TypeError,
                  "pow() 3rd argument not allowed unless all arguments are integers");
}

double float_negate(Vm&, SelfFloat self) { return -self.value; }
double float_absolute(Vm&, SelfFloat self) { return std::fabs(self.value); }

// --- Conversions ---

double float_itself(Vm&, SelfFloat self) { return self.value; }
double float_imag(Vm&, SelfFloat) { return 0; }
bool float_bool(Vm&, SelfFloat self) { return self.value != 0; }
bool float_is_integer(Vm&, SelfFloat self) {
  return std::isfinite(self.value) && std::floor(self.value) == self.value;
}

template <double (*kRound)(double)>
Result<Value> float_to_int(Vm& vm, SelfFloat self) {
  return integer::from_double(vm, kRound(self.value));
}

Result<Value> float_round(Vm& vm, SelfFloat self, std::optional<Clamped> digits) {
  return round_float(vm, self.value, digits);
}

Result<Value> exact_float(Vm& vm, Value self) {
  if (Value number = unwrap(self); is_float(number)) return number;
  return vm.raise(Exc::TypeError, "descriptor requires a 'float' object but received a '{}'",
                  vm.type_of(self));
}

// A NaN hashes by identity, so this needs the object rather than its value.
Result<int64_t> float_hash(Vm& vm, Value self) { return hash(vm, TRY(exact_float(vm, self))); }

Result<Tuple*> float_new_arguments(Vm& vm, SelfFloat self) {
  Value number = TRY(make_float(vm, self.value));
  return Tuple::of(vm, {number});
}

Result<Tuple*> float_ratio(Vm& vm, SelfFloat self) {
  Ratio ratio = TRY(exact_ratio(vm, self.value));
  return Tuple::of(vm, {ratio.numerator, ratio.denominator});
}

Result<Str*> float_repr(Vm& vm, SelfFloat self) {
  Text text(vm.meter());
  TRY(float_text::append_repr(text, self.value));
  return ascii_str(vm, text);
}

Outcome float_format(Vm& vm, Value self, const Str& spec_text) {
  double number = float_of(TRY(exact_float(vm, self)));
  if (spec_text.size == 0) return to_str(vm, self);
  std::string_view type_name = vm.type_of(self).name->view();
  FormatSpec spec = TRY(parse_number_spec(vm, spec_text.view(), type_name));
  Text text(vm.meter());
  TRY(write_formatted_float(vm, text, number, spec, type_name));
  return Str::make(vm, text.view());
}

// --- Hexadecimal ---

Result<Str*> float_hex(Vm& vm, SelfFloat self) {
  if (!std::isfinite(self.value)) return float_repr(vm, self);
  if (self.value == 0) return std::signbit(self.value) ? "-0x0.0p+0"_s : "0x0.0p+0"_s;
  auto bits = std::bit_cast<uint64_t>(std::fabs(self.value));
  auto biased = static_cast<int>(bits >> kFractionBits);
  int exponent = (biased == 0 ? 1 : biased) - 1023;
  char fraction[kFractionBits / 4];
  for (size_t at = sizeof fraction; at-- > 0; bits >>= 4)
    fraction[at] = ascii::kHexDigits[bits % 16];
  return vm.format_message("{}0x{}.{}p{}{}", {self.value < 0 ? "-" : "", biased == 0 ? 0 : 1,
                                              std::string_view(fraction, sizeof fraction),
                                              exponent < 0 ? "" : "+", exponent});
}

Result<std::string_view> take_digits(Vm& vm, std::string_view& text, unsigned base) {
  size_t count = 0;
  for (; count < text.size() && ascii::digit_value(text[count]) < base; ++count) TRY(vm.charge());
  return std::exchange(text, text.substr(count)).substr(0, count);
}

// [sign] ["0x"] digits ["." digits] ["p" exponent], or the name of an infinity or a NaN.
Result<double> parse_hex(Vm& vm, std::string_view text) {
  constexpr int64_t kHugeExponent = int64_t{1} << 40;
  double number = 0;
  if (text.find_first_of("nN") != std::string_view::npos && float_text::parse(text, number))
    return number;
  bool negative = ascii::take_sign(text);
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  Text digits(vm.meter());
  TRY(digits.add(TRY(take_digits(vm, text, 16))));
  int64_t exponent = 0;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    std::string_view fraction = TRY(take_digits(vm, text, 16));
    TRY(digits.add(fraction));
    exponent = -4 * static_cast<int64_t>(fraction.size());
  }
  bool is_complete = !digits.empty();
  if (text.starts_with('p') || text.starts_with('P')) {
    text.remove_prefix(1);
    int sign = ascii::take_sign(text) ? -1 : 1;
    std::string_view power = TRY(take_digits(vm, text, 10));
    int64_t magnitude = kHugeExponent;
    std::from_chars(power.data(), power.data() + power.size(), magnitude);
    exponent += sign * (magnitude < kHugeExponent ? magnitude : kHugeExponent);
    is_complete &= !power.empty();
  }
  if (!is_complete || !text.empty()) {
    return vm.raise(Exc::ValueError, "invalid hexadecimal floating-point string");
  }
  natural::Buffer mantissa(vm.meter());
  TRY(natural::parse(mantissa, digits.view(), 16));
  number = natural::to_double(mantissa.span(), exponent);
  if (std::isinf(number)) {
    return vm.raise(Exc::OverflowError, "hexadecimal value too large to represent as a float");
  }
  return negative ? -number : number;
}

Outcome float_from_hex(Vm& vm, Value cls, const Str& string) {
  Text scratch(vm.meter());
  std::string_view text = string.is_ascii() ? TRY(ascii_number_text(string.view(), scratch)) : "";
  return float_from_number(vm, cls, TRY(parse_hex(vm, text)));
}

constexpr Member kMembers[] = {constructor<float_new>("float(x=0, /)"),
                               CLOCHE_OPERATOR("add", add),
                               CLOCHE_OPERATOR("sub", subtract),
                               CLOCHE_OPERATOR("mul", multiply),
                               CLOCHE_OPERATOR("truediv", true_divide),
                               CLOCHE_OPERATOR("floordiv", floor_divide),
                               CLOCHE_OPERATOR("mod", modulo),
                               CLOCHE_OPERATOR("divmod", divide_with_remainder),
                               method<float_pow<false>>("__pow__(self, value, mod=None, /)"),
                               method<float_pow<true>>("__rpow__(self, value, mod=None, /)"),
                               method<float_negate>("__neg__(self, /)"),
                               method<float_itself>("__pos__(self, /)"),
                               method<float_absolute>("__abs__(self, /)"),
                               method<float_bool>("__bool__(self, /)"),
                               method<float_itself>("__float__(self, /)"),
                               method<float_to_int<std::trunc>>("__int__(self, /)"),
                               method<float_to_int<std::trunc>>("__trunc__(self, /)"),
                               method<float_to_int<std::floor>>("__floor__(self, /)"),
                               method<float_to_int<std::ceil>>("__ceil__(self, /)"),
                               method<float_round>("__round__(self, ndigits=None, /)"),
                               method<float_hash>("__hash__(self, /)"),
                               method<float_repr>("__repr__(self, /)"),
                               method<float_format>("__format__(self, format_spec, /)"),
                               method<float_new_arguments>("__getnewargs__(self, /)"),
                               method<float_ratio>("as_integer_ratio(self, /)"),
                               method<float_itself>("conjugate(self, /)"),
                               method<float_hex>("hex(self, /)"),
                               method<float_is_integer>("is_integer(self, /)"),
                               class_method<float_from_hex>("fromhex(cls, string, /)"),
                               class_method<float_from_number>("from_number(cls, number, /)"),
                               getter<float_itself>("real"),
                               getter<float_imag>("imag"),
                               CLOCHE_COMPARISONS(CLOCHE_COMPARISON)};

}  // namespace

Result<bool> get_real(Vm& vm, Value operand, double& number) {
  if (Value real = unwrap(operand); is_float(real)) {
    number = float_of(real);
    return true;
  }
  Value whole = as_int(operand);
  if (whole.is_empty()) return false;
  number = TRY(to_double(vm, whole));
  return true;
}

Result<Ratio> exact_ratio(Vm& vm, double number) {
  if (std::isnan(number)) return vm.raise(Exc::ValueError, "cannot convert NaN to integer ratio");
  if (std::isinf(number)) {
    return vm.raise(Exc::OverflowError, "cannot convert Infinity to integer ratio");
  }
  int exponent = 0;
  auto mantissa = static_cast<int64_t>(std::frexp(number, &exponent) * 0x1p53);
  int places =
      mantissa == 0 ? 0 : 53 - exponent - std::countr_zero(static_cast<uint64_t>(mantissa));
  if (places < 0) places = 0;
  Value numerator = TRY(integer::from_double(vm, std::ldexp(number, places)));
  Value denominator = TRY(integer::shift_left(vm, Value::small_int(1), Value::small_int(places)));
  return Ratio{numerator, denominator};
}

Result<Value> float_power(Vm& vm, double base, double exponent) {
  double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) {
    return make_float(vm, result);
  }
  if (base == 0) return vm.raise(Exc::ZeroDivisionError, "zero to a negative power");
  if (std::isnan(result)) return complex_power(vm, {base, 0}, {exponent, 0});
  constexpr int64_t kRangeError = 34;
  return vm.raise_with(Exc::OverflowError,
                       {Value::small_int(kRangeError), "Numerical result out of range"_s});
}

Result<Value> round_float(Vm& vm, double number, std::optional<Clamped> digits) {
  if (!digits) return integer::from_double(vm, std::rint(number));
  double rounded = float_text::round_to_places(number, digits->value);
  if (std::isinf(rounded) && std::isfinite(number)) {
    return vm.raise(Exc::OverflowError, "rounded value too large to represent");
  }
  return make_float(vm, rounded);
}

constinit const TypeSpec kFloatType{.name = "float",
                                    .members = kMembers,
                                    .subclassable = true,
                                    .doc = "A double-precision binary floating-point number."};

}  // namespace cloche
