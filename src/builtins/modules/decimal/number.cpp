#include "builtins/modules/decimal/number.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cloche::decimals {
namespace {

constexpr int64_t kLargestSmallPower = 18;
constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, kLargestSmallPower + 2> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

Value small_power_of_ten(int64_t exponent) {
  return Value::small_int(static_cast<int64_t>(kPowersOfTen[static_cast<size_t>(exponent)]));
}

Result<Value> power_of_ten(Vm& vm, int64_t exponent) {
  if (exponent <= kLargestSmallPower) return small_power_of_ten(exponent);
  if (exponent <= 2 * kLargestSmallPower) {
    return integer::multiply(vm, small_power_of_ten(kLargestSmallPower),
                             small_power_of_ten(exponent - kLargestSmallPower));
  }
  return integer::power(vm, Value::small_int(10), TRY(make_int(vm, exponent)));
}

// Whether to add one to `kept`. What was dropped is not zero, and compares so with a half.
Result<bool> rounds_away(Vm& vm, const Number& kept, int against_half, Rounding rounding) {
  switch (rounding) {
    case Rounding::Up:
      return true;
    case Rounding::Down:
      return false;
    case Rounding::Ceiling:
      return !kept.negative;
    case Rounding::Floor:
      return kept.negative;
    case Rounding::HalfUp:
      return against_half >= 0;
    case Rounding::HalfDown:
      return against_half > 0;
    case Rounding::HalfEven:
      if (against_half != 0) return against_half > 0;
      return natural::low_bits(IntView(kept.coefficient).limbs) % 2 != 0;
    case Rounding::ZeroFiveUp:
      break;
  }
  return integer::is_zero(TRY(integer::modulo(vm, kept.coefficient, Value::small_int(5))));
}

int sign_of(const Number& number) { return number.is_zero() ? 0 : number.negative ? -1 : 1; }

// Neither is zero.
Result<int> order_magnitudes(Vm& vm, const Number& left, const Number& right) {
  if (left.is_infinite() || right.is_infinite()) {
    return int{left.is_infinite()} - int{right.is_infinite()};
  }
  int64_t gap = left.exponent - right.exponent;
  if (std::abs(gap) > kLargestSmallPower) {
    int64_t first = TRY(adjusted_exponent(vm, left));
    int64_t second = TRY(adjusted_exponent(vm, right));
    if (first != second) return first < second ? -1 : 1;
  }
  Value first = TRY(pad_zeros(vm, left.coefficient, gap));
  Value second = TRY(pad_zeros(vm, right.coefficient, -gap));
  if (!first.is_small_int()) TRY(vm.charge_bytes(IntView(first).limbs.size_bytes()));
  return integer::compare(first, second);
}

}  // namespace

Result<int64_t> count_digits(Vm& vm, Value coefficient) {
  if (coefficient.is_small_int()) {
    auto small = static_cast<uint64_t>(coefficient.as_small_int()) | 1;
    // 1233 / 4096 is just under log10(2).
    auto guess = static_cast<size_t>(std::bit_width(small)) * 1233 >> 12;
    return static_cast<int64_t>(guess) + (small >= kPowersOfTen[guess] ? 1 : 0);
  }
  // The logarithm decides, unless the number is close to a power of ten.
  constexpr double kMargin = 1e-4;
  natural::View limbs = coefficient.as<BigInt>()->limbs();
  size_t lower = limbs.size() - 2;
  double logarithm = std::log10(static_cast<double>(natural::low_bits(limbs.subspan(lower)))) +
                     static_cast<double>(lower) * natural::kLimbBits * std::log10(2.0);
  auto digits = static_cast<int64_t>(logarithm - kMargin) + 1;
  if (logarithm + kMargin < static_cast<double>(digits)) return digits;
  return digits + (integer::compare(coefficient, TRY(power_of_ten(vm, digits))) >= 0 ? 1 : 0);
}

Result<Value> pad_zeros(Vm& vm, Value coefficient, int64_t places) {
  if (places <= 0 || integer::is_zero(coefficient)) return coefficient;
  return integer::multiply(vm, coefficient, TRY(power_of_ten(vm, places)));
}

Result<bool> rescale(Vm& vm, Number& number, int64_t exponent, Rounding rounding) {
  int64_t dropped = exponent - std::exchange(number.exponent, exponent);
  Value& coefficient = number.coefficient;
  if (dropped <= 0 || number.is_zero()) {
    coefficient = TRY(pad_zeros(vm, coefficient, -dropped));
    return false;
  }
  int against_half = -1;
  if (dropped > kLargestSmallPower && dropped > TRY(count_digits(vm, coefficient))) {
    coefficient = Value::small_int(0);
  } else {
    Value unit = TRY(power_of_ten(vm, dropped));
    auto [kept, rest] = TRY(integer::divide(vm, coefficient, unit));
    coefficient = kept;
    if (integer::is_zero(rest)) return false;
    against_half = integer::compare(TRY(integer::add(vm, rest, rest)), unit);
  }
  if (TRY(rounds_away(vm, number, against_half, rounding))) {
    coefficient = TRY(integer::add(vm, coefficient, Value::small_int(1)));
  }
  return true;
}

Result<bool> shorten(Vm& vm, Number& number, int64_t digits, Rounding rounding) {
  bool changed = false;
  // A carry makes one digit more, which takes a second round.
  while (true) {
    int64_t excess = TRY(count_digits(vm, number.coefficient)) - digits;
    if (excess <= 0) return changed;
    changed |= TRY(rescale(vm, number, number.exponent + excess, rounding));
  }
}

Status strip_zeros(Vm& vm, Number& number, int64_t exponent) {
  if (number.is_zero()) {
    number.exponent = std::max(number.exponent, exponent);
    return {};
  }
  for (int64_t step = 1; step > 0 && number.exponent < exponent;) {
    step = std::min(step, exponent - number.exponent);
    auto [kept, rest] = TRY(integer::divide(vm, number.coefficient, TRY(power_of_ten(vm, step))));
    if (integer::is_zero(rest)) {
      number.coefficient = kept;
      number.exponent += step;
      step *= 2;
    } else {
      step /= 2;
    }
  }
  return {};
}

Result<int> order_of(Vm& vm, const Number& left, const Number& right) {
  int sign = sign_of(left);
  if (sign == 0 || sign != sign_of(right)) return std::clamp(sign - sign_of(right), -1, 1);
  return sign * std::clamp(TRY(order_magnitudes(vm, left, right)), -1, 1);
}

Result<Number> from_int(Vm& vm, Value number) {
  return Number{TRY(integer::absolute(vm, number)), 0, integer::is_negative(number)};
}

Result<Number> from_double(Vm& vm, double number) {
  constexpr int kMantissaBits = 53;
  if (std::isnan(number)) return Number{.form = Form::QuietNan};
  bool negative = std::signbit(number);
  if (std::isinf(number)) return Number::infinity(negative);
  number = std::fabs(number);
  if (number == std::floor(number))
    return Number{TRY(integer::from_double(vm, number)), 0, negative};
  int exponent = 0;
  auto mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(number, &exponent), kMantissaBits));
  int zeros = std::countr_zero(mantissa);
  exponent += zeros - kMantissaBits;
  // odd / 2**n is odd * 5**n / 10**n.
  Value odd = Value::small_int(static_cast<int64_t>(mantissa >> zeros));
  Value fives = TRY(integer::power(vm, Value::small_int(5), Value::small_int(-exponent)));
  return Number{TRY(integer::multiply(vm, odd, fives)), exponent, negative};
}

Failure raise_unconvertible(Vm& vm, Value value) {
  return vm.raise(Exc::TypeError, "conversion from {} to Decimal is not supported",
                  vm.type_of(value));
}

}  // namespace cloche::decimals
