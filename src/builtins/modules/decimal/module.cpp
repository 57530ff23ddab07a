// _decimal: the native types, and the primitives for the operations that are written in Python.
#include <algorithm>

#include "builtins/modules/decimal/calculation.h"
#include "builtins/modules/decimal/text.h"

namespace cloche::decimals {
namespace {

template <int64_t kValue>
int64_t integer_constant(Vm&) {
  return kValue;
}

// A Decimal or an int, as exactly a Decimal.
Result<Value> operand(Vm& vm, Number number) { return Decimal::make(vm, number); }

// A context itself, or the current one for None.
Result<Value> context_or_current(Vm& vm, Value context) {
  TRY(settings_of(vm, context));
  return context.is_none() ? current_context(vm) : context;
}

// (is negative, coefficient, exponent)
Result<Tuple*> split(Vm& vm, Number number) {
  return Tuple::of(vm, {Value::boolean(number.negative), number.coefficient,
                        TRY(make_int(vm, number.exponent))});
}

// The undoing of split(), with no rounding.
Result<Value> join(Vm& vm, bool negative, Integer coefficient, Clamped exponent) {
  return Decimal::make(vm, {TRY(integer::absolute(vm, coefficient.value)),
                            std::clamp(exponent.value, -kExponentBound, kExponentBound), negative});
}

// `number`, made to fit the context. It signals `conditions` along with its own.
Result<Value> fit(Vm& vm, Number number, Settings& settings, int64_t conditions, Value rounding) {
  Calculation calculation(vm, settings);
  calculation.rounding = TRY(rounding_or(vm, rounding, settings.rounding));
  Number result = TRY(calculation.fit(number));
  calculation.conditions |= static_cast<unsigned>(conditions) & kAllConditions;
  constexpr unsigned kTinyAndInexact = kSubnormal | kInexact;
  if ((calculation.conditions & kTinyAndInexact) == kTinyAndInexact) {
    calculation.conditions |= kUnderflow;
  }
  return calculation.deliver(result);
}

Status signal_only(Vm& vm, Settings& settings, int64_t conditions) {
  return signal_conditions(vm, settings, static_cast<unsigned>(conditions) & kAllConditions);
}

Result<Value> invalid(Vm& vm, Settings& settings) {
  Calculation calculation(vm, settings);
  return calculation.deliver(calculation.invalid());
}

// The same number with no trailing zeros in its coefficient.
Result<Value> stripped(Vm& vm, Number number) {
  if (number.is_finite() && !number.is_zero()) TRY(strip_zeros(vm, number, kExponentBound));
  return Decimal::make(vm, number);
}

Result<int64_t> digit_count(Vm& vm, Integer number) {
  return count_digits(vm, TRY(integer::absolute(vm, number.value)));
}

Result<Str*> scientific_text(Vm& vm, Number number, bool capitals) {
  Text text(vm.meter());
  TRY(write_decimal(vm, text, number, capitals));
  return ascii_str(vm, text);
}

constexpr Member kMembers[] = {
    exported(Decimal::kType),
    exported(Context::kType),
    constant<integer_constant<kMaxPrecision>>("MAX_PREC"),
    constant<integer_constant<kMaxExponent>>("MAX_EMAX"),
    constant<integer_constant<kLeastExponent>>("MIN_ETINY"),
    constant<integer_constant<kInvalidOperation>>("INVALID_OPERATION"),
    constant<integer_constant<kDivisionByZero>>("DIVISION_BY_ZERO"),
    constant<integer_constant<kOverflow>>("OVERFLOW"),
    constant<integer_constant<kUnderflow | kSubnormal>>("UNDERFLOW"),
    constant<integer_constant<kInexact | kRounded>>("INEXACT"),
    constant<integer_constant<kClamped>>("CLAMPED"),
    function<current_context>("getcontext()"),
    function<set_current_context>("set_current(context, /)"),
    function<context_or_current>("context_or_current(context, /)"),
    function<operand>("operand(number, /)"),
    function<split>("split(number, /)"),
    function<join>("join(negative, coefficient, exponent, /)"),
    function<fit>("fit(number, context, conditions=0, rounding=None, /)"),
    function<signal_only>("signal(context, conditions, /)"),
    function<invalid>("invalid(context, /)"),
    function<stripped>("stripped(number, /)"),
    function<digit_count>("digit_count(number, /)"),
    function<scientific_text>("scientific_text(number, capitals=True, /)"),
};

}  // namespace
}  // namespace cloche::decimals

namespace cloche {

extern constinit const ModuleSpec kDecimalModule{.name = "_decimal", .members = decimals::kMembers};

}  // namespace cloche
