#include "builtins/modules/decimal/calculation.h"

#include <algorithm>

namespace cloche::decimals {
namespace {

constexpr int64_t kMostSmallDigits = 19;
constexpr Value kOne = Value::small_int(1);

// Whether both are finite, and the second is not zero.
bool can_divide(const Number& left, const Number& right) {
  return left.is_finite() && right.is_finite() && !right.is_zero();
}

// No quotient by `divisor` that ends has more decimal places than this.
int64_t most_places(Value divisor) {
  if (!divisor.is_small_int()) {
    return static_cast<int64_t>(natural::bit_length(IntView(divisor).limbs));
  }
  int fives = 0;
  for (int64_t rest = divisor.as_small_int(); rest % 5 == 0; rest /= 5) ++fives;
  return std::max(fives, std::countr_zero(static_cast<uint64_t>(divisor.as_small_int())));
}

}  // namespace

Result<Value> Calculation::deliver(const Division& result) {
  Value quotient = TRY(deliver(result.quotient));
  return Tuple::of(vm_, {quotient, TRY(deliver(result.remainder))});
}

// --- Fitting results to the context ---

Number Calculation::invalid(Condition condition) {
  conditions |= condition;
  return {.form = Form::QuietNan};
}

Result<Number> Calculation::propagate_nan(const Number& left, const Number& right) {
  Number nan = left.form >= right.form ? left : right;
  if (nan.is_signaling()) conditions |= kInvalidOperation;
  nan.form = Form::QuietNan;
  int64_t room = settings_.precision - (settings_.clamp ? 1 : 0);
  if (TRY(count_digits(vm_, nan.coefficient)) > room) {
    nan.coefficient = TRY(integer::modulo(vm_, nan.coefficient, TRY(pad_zeros(vm_, kOne, room))));
  }
  return nan;
}

Result<Number> Calculation::overflow(bool negative) {
  conditions |= kOverflow | kInexact | kRounded;
  if (rounding != Rounding::Down && rounding != Rounding::ZeroFiveUp &&
      rounding != (negative ? Rounding::Ceiling : Rounding::Floor)) {
    return Number::infinity(negative);
  }
  Value nines = TRY(integer::subtract(vm_, TRY(pad_zeros(vm_, kOne, settings_.precision)), kOne));
  return Number{nines, settings_.top_exponent(), negative};
}

Result<Number> Calculation::fit(Number number) {
  bool surely_fits = number.coefficient.is_small_int() && settings_.precision >= kMostSmallDigits &&
                     number.exponent >= settings_.min_exponent &&
                     number.exponent <= settings_.top_exponent();
  return surely_fits || !number.is_finite() ? number : fit_finite(number);
}

Result<Number> Calculation::fit_finite(Number number) {
  int64_t tiny = settings_.tiny_exponent();
  int64_t ceiling = settings_.exponent_ceiling();
  if (number.is_zero()) {
    if (number.exponent < tiny || number.exponent > ceiling) conditions |= kClamped;
    return Number::zero(number.negative, std::clamp(number.exponent, tiny, ceiling));
  }
  int64_t adjusted = TRY(adjusted_exponent(vm_, number));
  if (adjusted > settings_.max_exponent) return overflow(number.negative);
  if (adjusted < settings_.min_exponent) {
    conditions |= kSubnormal;
    if (number.exponent < tiny) {
      conditions |= kRounded;
      if (TRY(rescale(vm_, number, tiny, rounding))) conditions |= kInexact | kUnderflow;
      if (number.is_zero()) conditions |= kClamped;
    }
  } else if (adjusted - number.exponent >= settings_.precision) {
    conditions |= kRounded;
    if (TRY(shorten(vm_, number, settings_.precision, rounding))) conditions |= kInexact;
    if (number.exponent > settings_.top_exponent()) return overflow(number.negative);
  }
  if (number.exponent > ceiling) {
    conditions |= kClamped;
    TRY(rescale(vm_, number, ceiling, rounding));
  }
  return number;
}

// --- One operand ---

Result<Number> Calculation::plus(const Number& operand) {
  if (operand.is_nan()) return propagate_nan(operand);
  return fit(operand.is_zero() && rounding != Rounding::Floor ? operand.with_sign(false) : operand);
}

Result<Number> Calculation::minus(const Number& operand) {
  return plus(operand.is_nan() ? operand : operand.with_sign(!operand.negative));
}

Result<Number> Calculation::absolute(const Number& operand) {
  return operand.negative ? minus(operand) : plus(operand);
}

Result<Number> Calculation::normalize(const Number& operand) {
  if (operand.is_nan()) return propagate_nan(operand);
  Number number = TRY(fit(operand));
  if (number.is_zero()) return Number::zero(number.negative);
  if (number.is_finite()) TRY(strip_zeros(vm_, number, settings_.exponent_ceiling()));
  return number;
}

Result<Number> Calculation::to_integral(Number operand) {
  Number whole = TRY(to_integral_exact(operand));
  conditions &= kInvalidOperation;
  return whole;
}

Result<Number> Calculation::to_integral_exact(Number operand) {
  if (operand.is_nan()) return propagate_nan(operand);
  if (operand.exponent >= 0) return operand;
  if (!operand.is_zero()) conditions |= kRounded;
  if (TRY(rescale(vm_, operand, 0, rounding))) conditions |= kInexact;
  return operand;
}

// --- Sums and products ---

Result<Number> Calculation::add(const Number& left, const Number& right) {
  if (!left.is_finite() || !right.is_finite()) {
    if (left.is_nan() || right.is_nan()) return propagate_nan(left, right);
    if (left.form == right.form && left.negative != right.negative) return invalid();
    return left.is_infinite() ? left : right;
  }
  Number high = left;
  Number low = right;
  if (high.exponent < low.exponent) std::swap(high, low);
  if (high.exponent - low.exponent > kMostSmallDigits && !high.is_zero()) {
    // All that matters of an operand far below the last digit kept is whether it is zero.
    int64_t last_kept = TRY(adjusted_exponent(vm_, high)) - settings_.precision;
    int64_t negligible = std::min(high.exponent, last_kept) - 2;
    if (TRY(adjusted_exponent(vm_, low)) < negligible) {
      low = {low.is_zero() ? low.coefficient : kOne, negligible, low.negative};
    }
  }
  Value aligned = TRY(pad_zeros(vm_, high.coefficient, high.exponent - low.exponent));
  if (high.negative == low.negative) {
    return fit({TRY(integer::add(vm_, aligned, low.coefficient)), low.exponent, low.negative});
  }
  if (!aligned.is_small_int()) TRY(vm_.charge_bytes(IntView(aligned).limbs.size_bytes()));
  int order = integer::compare(aligned, low.coefficient);
  if (order == 0) return fit(Number::zero(rounding == Rounding::Floor, low.exponent));
  if (order < 0) std::swap(aligned, low.coefficient);
  return fit({TRY(integer::subtract(vm_, aligned, low.coefficient)), low.exponent,
              order < 0 ? low.negative : high.negative});
}

Result<Number> Calculation::subtract(const Number& left, const Number& right) {
  return add(left, right.is_nan() ? right : right.with_sign(!right.negative));
}

Result<Number> Calculation::exact_product(const Number& left, const Number& right) {
  bool negative = left.negative != right.negative;
  if (!left.is_finite() || !right.is_finite()) {
    if (left.is_nan() || right.is_nan()) return propagate_nan(left, right);
    return left.is_zero() || right.is_zero() ? invalid() : Number::infinity(negative);
  }
  return Number{TRY(integer::multiply(vm_, left.coefficient, right.coefficient)),
                left.exponent + right.exponent, negative};
}

Result<Number> Calculation::multiply(const Number& left, const Number& right) {
  return fit(TRY(exact_product(left, right)));
}

Result<Number> Calculation::multiply_add(const Number& left, const Number& right,
                                         const Number& addend) {
  Number product = TRY(exact_product(left, right));
  return conditions != 0 ? product : add(product, addend);
}

// --- Quotients ---

// For operands that can_divide() refuses. The zero from an infinite divisor has exponent 0.
Result<Number> Calculation::unusual_quotient(const Number& left, const Number& right) {
  if (left.is_nan() || right.is_nan()) return propagate_nan(left, right);
  bool negative = left.negative != right.negative;
  if (right.is_infinite()) return left.is_infinite() ? invalid() : Number::zero(negative);
  if (left.is_zero()) return invalid(kDivisionUndefined);
  if (left.is_finite()) conditions |= kDivisionByZero;
  return Number::infinity(negative);
}

Result<Number> Calculation::divide(const Number& left, const Number& right) {
  if (!can_divide(left, right)) {
    Number quotient = TRY(unusual_quotient(left, right));
    if (quotient.is_zero()) {
      conditions |= kClamped;
      quotient.exponent = settings_.tiny_exponent();
    }
    return quotient;
  }
  int64_t ideal = left.exponent - right.exponent;
  bool negative = left.negative != right.negative;
  // With so many places the quotient is longer than the precision.
  int64_t enough =
      std::max<int64_t>(0, settings_.precision + 1 + TRY(count_digits(vm_, right.coefficient)) -
                               TRY(count_digits(vm_, left.coefficient)));
  // A quotient that ends is found first, without the cost of the whole precision.
  for (int64_t places = std::min(enough, most_places(right.coefficient));; places = enough) {
    Value dividend = TRY(pad_zeros(vm_, left.coefficient, places));
    auto [whole, rest] = TRY(integer::divide(vm_, dividend, right.coefficient));
    Number quotient{whole, ideal - places, negative};
    if (integer::is_zero(rest)) {
      TRY(strip_zeros(vm_, quotient, ideal));
      return fit(quotient);
    }
    if (places == enough) {
      // A last digit of 1 stands for the remainder.
      quotient.coefficient = TRY(integer::add(vm_, TRY(pad_zeros(vm_, whole, 1)), kOne));
      --quotient.exponent;
      return fit(quotient);
    }
  }
}

// For operands that can_divide() accepts. Both results are NaN if the quotient is too long.
Result<Calculation::Division> Calculation::exact_division(const Number& left, const Number& right) {
  bool negative = left.negative != right.negative;
  int64_t exponent = std::min(left.exponent, right.exponent);
  int64_t lead = TRY(adjusted_exponent(vm_, left)) - TRY(adjusted_exponent(vm_, right));
  if (left.is_zero() || lead <= settings_.precision) {
    Value dividend = TRY(pad_zeros(vm_, left.coefficient, left.exponent - exponent));
    integer::Division parts{Value::small_int(0), dividend};
    if (!left.is_zero() && lead >= 0) {
      Value divisor = TRY(pad_zeros(vm_, right.coefficient, right.exponent - exponent));
      parts = TRY(integer::divide(vm_, dividend, divisor));
    }
    if (TRY(count_digits(vm_, parts.quotient)) <= settings_.precision) {
      return Division{{parts.quotient, 0, negative}, {parts.remainder, exponent, left.negative}};
    }
  }
  Number nan = invalid(kDivisionImpossible);
  return Division{nan, nan};
}

// For operands that can_divide() refuses.
Result<Number> Calculation::unusual_remainder(const Number& left, const Number& right) {
  if (left.is_nan() || right.is_nan()) return propagate_nan(left, right);
  if (left.is_finite() && right.is_infinite()) return fit(left);
  return invalid(left.is_zero() ? kDivisionUndefined : kInvalidOperation);
}

Result<Number> Calculation::divide_whole(const Number& left, const Number& right) {
  if (!can_divide(left, right)) return unusual_quotient(left, right);
  return fit(TRY(exact_division(left, right)).quotient);
}

Result<Number> Calculation::remainder(const Number& left, const Number& right) {
  if (!can_divide(left, right)) return unusual_remainder(left, right);
  return fit(TRY(exact_division(left, right)).remainder);
}

Result<Calculation::Division> Calculation::divide_with_remainder(const Number& left,
                                                                 const Number& right) {
  if (!can_divide(left, right)) {
    return Division{TRY(unusual_quotient(left, right)), TRY(unusual_remainder(left, right))};
  }
  Division exact = TRY(exact_division(left, right));
  return Division{TRY(fit(exact.quotient)), TRY(fit(exact.remainder))};
}

Result<Number> Calculation::remainder_near(const Number& left, const Number& right) {
  if (!can_divide(left, right)) return unusual_remainder(left, right);
  auto [quotient, rest] = TRY(exact_division(left, right));
  if (rest.is_nan()) return rest;
  Number twice{TRY(integer::add(vm_, rest.coefficient, rest.coefficient)), rest.exponent};
  int against_half = TRY(order_of(vm_, twice, right.with_sign(false)));
  bool is_odd = natural::low_bits(IntView(quotient.coefficient).limbs) % 2 != 0;
  if (against_half < 0 || (against_half == 0 && !is_odd)) return fit(rest);
  Value next = TRY(integer::add(vm_, quotient.coefficient, kOne));
  if (TRY(count_digits(vm_, next)) > settings_.precision) return invalid(kDivisionImpossible);
  return add(rest, right.with_sign(!rest.negative));
}

// --- Others ---

Result<Number> Calculation::quantize(Number number, const Number& model) {
  if (!number.is_finite() || !model.is_finite()) {
    if (number.is_nan() || model.is_nan()) return propagate_nan(number, model);
    return number.form == model.form ? number : invalid();
  }
  int64_t exponent = model.exponent;
  if (exponent < settings_.tiny_exponent() || exponent > settings_.max_exponent) return invalid();
  if (number.is_zero()) return fit(Number::zero(number.negative, exponent));
  if (TRY(adjusted_exponent(vm_, number)) - exponent >= settings_.precision) return invalid();
  unsigned loss = exponent > number.exponent ? unsigned{kRounded} : 0;
  if (TRY(rescale(vm_, number, exponent, rounding))) loss |= kInexact;
  int64_t adjusted = TRY(adjusted_exponent(vm_, number));
  if (adjusted - exponent >= settings_.precision || adjusted > settings_.max_exponent) {
    return invalid();
  }
  conditions |= loss;
  return fit(number);
}

Result<Number> Calculation::compare(const Number& left, const Number& right) {
  if (left.is_nan() || right.is_nan()) return propagate_nan(left, right);
  return from_int(vm_, Value::small_int(TRY(order_of(vm_, left, right))));
}

}  // namespace cloche::decimals
