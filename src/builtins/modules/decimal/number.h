// Decimal numbers, and the exact operations on them that need no context.
#pragma once

#include "builtins/types/number_methods.h"

namespace cloche::decimals {

constexpr int64_t kMaxPrecision = 999'999'999'999'999'999;
constexpr int64_t kMaxExponent = kMaxPrecision;
constexpr int64_t kLeastExponent = -kMaxExponent - kMaxPrecision + 1;
// An exponent on its way to being rounded is clamped to this, so that sums of two fit 64 bits.
constexpr int64_t kExponentBound = 4 * kMaxExponent;

enum class Form : uint8_t { Finite, Infinite, QuietNan, SignalingNan };
enum class Rounding : uint8_t { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, ZeroFiveUp };

// coefficient * 10**exponent. The coefficient is an int that is not negative; in a NaN it is the
// payload. Only a finite number has an exponent other than 0.
struct Number {
  Value coefficient = Value::small_int(0);
  int64_t exponent = 0;
  bool negative = false;
  Form form = Form::Finite;

  static Number infinity(bool negative) { return {.negative = negative, .form = Form::Infinite}; }
  static Number zero(bool negative, int64_t exponent = 0) {
    return {.exponent = exponent, .negative = negative};
  }

  bool is_finite() const { return form == Form::Finite; }
  bool is_infinite() const { return form == Form::Infinite; }
  bool is_nan() const { return form >= Form::QuietNan; }
  bool is_quiet() const { return form == Form::QuietNan; }
  bool is_signaling() const { return form == Form::SignalingNan; }
  bool is_signed() const { return negative; }
  bool is_zero() const { return is_finite() && integer::is_zero(coefficient); }
  Number with_sign(bool is_negative) const { return {coefficient, exponent, is_negative, form}; }
};

struct Decimal : Native {
  static const TypeSpec kType;

  Number number;

  static Result<Value> make(Vm& vm, const Number& number) {
    Decimal* made = TRY(vm.make<Decimal>());
    made->number = number;
    return made;
  }

  void fields(auto& visit) {
    visit(number.coefficient, number.exponent, number.negative, number.form);
  }
  bool is_sound(Vm&) const {
    Value digits = number.coefficient;
    bool is_natural = digits.is_small_int() ? digits.as_small_int() >= 0
                                            : digits.is<BigInt>() && !digits.as<BigInt>()->negative;
    if (!number.is_finite())
      return is_natural && number.form <= Form::SignalingNan && number.exponent == 0;
    return is_natural && number.exponent >= kLeastExponent && number.exponent <= kMaxExponent;
  }
};

// --- Coefficients ---

// Zero has one digit.
Result<int64_t> count_digits(Vm& vm, Value coefficient);
// coefficient * 10**places, or the coefficient itself when `places` is negative.
Result<Value> pad_zeros(Vm& vm, Value coefficient, int64_t places);

// --- Finite numbers ---

// The exponent of the first digit.
inline Result<int64_t> adjusted_exponent(Vm& vm, const Number& number) {
  return number.exponent + TRY(count_digits(vm, number.coefficient)) - 1;
}
// Pads or rounds `number` to have that exponent. Gives whether its value changed.
Result<bool> rescale(Vm& vm, Number& number, int64_t exponent, Rounding rounding);
// Rounds `number`, if it is longer, to that many digits. Gives whether its value changed.
Result<bool> shorten(Vm& vm, Number& number, int64_t digits, Rounding rounding);
// Drops trailing zeros for as long as the exponent is below `exponent`.
Status strip_zeros(Vm& vm, Number& number, int64_t exponent);

// Negative, zero or positive. Neither is a NaN.
Result<int> order_of(Vm& vm, const Number& left, const Number& right);

// --- Conversions, all exact ---

Result<Number> from_int(Vm& vm, Value number);
Result<Number> from_double(Vm& vm, double number);
// Sets `number` from a Decimal or an int of any class. False for any other value.
inline Result<bool> get_operand(Vm& vm, Value value, Number& number) {
  if (const Decimal* decimal = unwrap(value).as<Decimal>()) {
    number = decimal->number;
    return true;
  }
  Value whole = as_int(value);
  if (whole.is_empty()) return false;
  number = TRY(from_int(vm, whole));
  return true;
}
Failure raise_unconvertible(Vm& vm, Value value);

}  // namespace cloche::decimals

// A Number parameter takes a Decimal or an int.
template <>
struct cloche::binder::Parameter<cloche::decimals::Number> {
  static Result<decimals::Number> from(const Argument& in) {
    decimals::Number number;
    if (TRY(decimals::get_operand(in.vm, in.value, number))) return number;
    return decimals::raise_unconvertible(in.vm, in.value);
  }
};
