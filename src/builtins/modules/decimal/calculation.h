// The operations of the General Decimal Arithmetic specification that are done natively.
#pragma once

#include "builtins/modules/decimal/context.h"

namespace cloche::decimals {

// One operation under one context. It gathers conditions, which deliver() then signals.
class Calculation {
 public:
  struct Division {
    Number quotient;
    Number remainder;
  };

  Calculation(Vm& vm, Settings& settings)
      : rounding(settings.rounding), vm_(vm), settings_(settings) {}

  Result<Value> deliver(const Number& result) {
    if (conditions != 0) TRY(signal_conditions(vm_, settings_, std::exchange(conditions, 0)));
    return Decimal::make(vm_, result);
  }
  Result<Value> deliver(const Division& result);

  // Makes an exact result fit the precision and the range of exponents.
  Result<Number> fit(Number number);
  // The result of an operation of which at least one operand is a NaN.
  Result<Number> propagate_nan(const Number& left, const Number& right = {});
  Number invalid(Condition condition = kInvalidOperation);

  Result<Number> plus(const Number& operand);
  Result<Number> minus(const Number& operand);
  Result<Number> absolute(const Number& operand);
  Result<Number> normalize(const Number& operand);
  Result<Number> to_integral(Number operand);
  Result<Number> to_integral_exact(Number operand);

  Result<Number> add(const Number& left, const Number& right);
  Result<Number> subtract(const Number& left, const Number& right);
  Result<Number> multiply(const Number& left, const Number& right);
  Result<Number> multiply_add(const Number& left, const Number& right, const Number& addend);
  Result<Number> divide(const Number& left, const Number& right);
  Result<Number> divide_whole(const Number& left, const Number& right);
  Result<Number> remainder(const Number& left, const Number& right);
  Result<Number> remainder_near(const Number& left, const Number& right);
  Result<Division> divide_with_remainder(const Number& left, const Number& right);
  Result<Number> quantize(Number number, const Number& model);
  Result<Number> compare(const Number& left, const Number& right);

  Rounding rounding;
  unsigned conditions = 0;

 private:
  Result<Number> fit_finite(Number number);
  Result<Number> overflow(bool negative);
  Result<Number> exact_product(const Number& left, const Number& right);
  Result<Number> unusual_remainder(const Number& left, const Number& right);
  Result<Division> exact_division(const Number& left, const Number& right);
  Result<Number> unusual_quotient(const Number& left, const Number& right);

  Vm& vm_;
  Settings& settings_;
};

template <auto kOperation, class... Operands>
Result<Value> calculate(Vm& vm, Settings& settings, const Operands&... operands) {
  Calculation calculation(vm, settings);
  return calculation.deliver(TRY((calculation.*kOperation)(operands...)));
}

}  // namespace cloche::decimals
