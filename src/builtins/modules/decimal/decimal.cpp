// The Decimal type. Its rarer methods are in the prelude.
#include <algorithm>

#include "builtins/modules/decimal/calculation.h"
#include "builtins/modules/decimal/construction.h"
#include "builtins/modules/decimal/text.h"

namespace cloche::decimals {
namespace {

// --- Arithmetic ---

template <auto kOperation, bool kReflected>
Result<Value> operate(Vm& vm, const Decimal& self, Value value) {
  Number other;
  if (!TRY(get_operand(vm, value, other))) return Value::not_implemented();
  return calculate<kOperation>(vm, *TRY(settings_of(vm)), kReflected ? other : self.number,
                               kReflected ? self.number : other);
}

template <auto kOperation>
Result<Value> unary_operator(Vm& vm, const Decimal& self) {
  return calculate<kOperation>(vm, *TRY(settings_of(vm)), self.number);
}

template <auto kOperation>
Result<Value> binary_method(Vm& vm, const Decimal& self, Number other, Settings& settings) {
  return calculate<kOperation>(vm, settings, self.number, other);
}

Result<Value> normalize(Vm& vm, const Decimal& self, Settings& settings) {
  return calculate<&Calculation::normalize>(vm, settings, self.number);
}

Result<Value> multiply_add(Vm& vm, const Decimal& self, Number other, Number third,
                           Settings& settings) {
  return calculate<&Calculation::multiply_add>(vm, settings, self.number, other, third);
}

Result<Value> quantize(Vm& vm, const Decimal& self, Number model, Value rounding,
                       Settings& settings) {
  Calculation calculation(vm, settings);
  calculation.rounding = TRY(rounding_or(vm, rounding, settings.rounding));
  return calculation.deliver(TRY(calculation.quantize(self.number, model)));
}

template <auto kOperation>
Result<Value> integral(Vm& vm, const Decimal& self, Value rounding, Settings& settings) {
  Calculation calculation(vm, settings);
  calculation.rounding = TRY(rounding_or(vm, rounding, settings.rounding));
  return calculation.deliver(TRY((calculation.*kOperation)(self.number)));
}

Result<Value> copy_abs(Vm& vm, const Decimal& self) {
  return Decimal::make(vm, self.number.with_sign(false));
}

Result<Value> copy_negate(Vm& vm, const Decimal& self) {
  return Decimal::make(vm, self.number.with_sign(!self.number.negative));
}

Result<Value> copy_sign(Vm& vm, const Decimal& self, Number other, Settings&) {
  return Decimal::make(vm, self.number.with_sign(other.negative));
}

// --- Comparison ---

template <Comparison kOp>
Outcome compare_with(Vm& vm, const Decimal& self, Value value) {
  constexpr bool kIsEquality = kOp == Comparison::Equal || kOp == Comparison::NotEqual;
  Number other;
  if (!TRY(get_operand(vm, value, other))) {
    Value plain = unwrap(value);
    const Complex* complex = plain.as<Complex>();
    if (is_float(plain) || (kIsEquality && complex != nullptr && complex->value.imag == 0)) {
      Settings& settings = *TRY(settings_of(vm));
      settings.flags |= kFloatOperation;
      if (!kIsEquality) TRY(signal_conditions(vm, settings, kFloatOperation));
      other = TRY(from_double(vm, complex != nullptr ? complex->value.real : float_of(plain)));
    } else if (plain.is<Instance>()) {
      return vm.defer("_prelude.decimals.compare_with_ratio"_library,
                      {&self, value, Value::small_int(static_cast<int64_t>(kOp))});
    } else {
      return Value::not_implemented();
    }
  }
  if (!self.number.is_nan() && !other.is_nan()) {
    return Value::boolean(satisfies(kOp, TRY(order_of(vm, self.number, other))));
  }
  if (!kIsEquality || self.number.is_signaling() || other.is_signaling()) {
    TRY(signal_conditions(vm, *TRY(settings_of(vm)), kInvalidOperation));
  }
  return Value::boolean(kOp == Comparison::NotEqual);
}

// The value modulo the prime by which all numbers hash.
Result<int64_t> decimal_hash(Vm& vm, const Decimal& self) {
  constexpr int64_t kPrime = (int64_t{1} << 61) - 1;
  constexpr auto kTenth = static_cast<int64_t>(kPrime - (kPrime - 1) / 10);
  constexpr Value kModulus = Value::small_int(kPrime);
  const Number& number = self.number;
  if (number.is_signaling()) return vm.raise(Exc::TypeError, "Cannot hash a signaling NaN value");
  if (number.is_nan()) return hash_identity(vm, &self);
  if (number.is_infinite()) return hash_float(number.negative ? -kInfinity : kInfinity);
  Value scale = TRY(integer::power_modulo(vm, Value::small_int(number.exponent < 0 ? kTenth : 10),
                                          TRY(make_int(vm, std::abs(number.exponent))), kModulus));
  Value product = TRY(integer::multiply(vm, number.coefficient, scale));
  int64_t residue = TRY(integer::modulo(vm, product, kModulus)).as_small_int();
  return hash_int(number.negative ? -residue : residue);
}

// --- Properties ---

template <auto kTest>
bool has_property(Vm&, const Decimal& self) {
  return (self.number.*kTest)();
}

bool is_nonzero(Vm&, const Decimal& self) { return !self.number.is_zero(); }
bool is_canonical(Vm&, const Decimal&) { return true; }
Value deep_copy(Vm&, Value self, Value) { return self; }

template <int64_t kValue>
Result<Value> fixed_value(Vm& vm, const Decimal&) {
  return Decimal::make(vm, {Value::small_int(kValue)});
}

Result<int64_t> adjusted(Vm& vm, const Decimal& self) {
  return self.number.is_finite() ? adjusted_exponent(vm, self.number) : int64_t{0};
}

// --- Conversions ---

template <Rounding kRounding>
Result<Value> to_int(Vm& vm, const Decimal& self) {
  Number number = self.number;
  if (number.is_nan()) return vm.raise(Exc::ValueError, "cannot convert NaN to integer");
  if (number.is_infinite()) {
    return vm.raise(Exc::OverflowError, "cannot convert Infinity to integer");
  }
  TRY(rescale(vm, number, 0, kRounding));
  return number.negative ? integer::negate(vm, number.coefficient) : number.coefficient;
}

Result<Value> round_to(Vm& vm, const Decimal& self, Value places) {
  if (places.is_missing()) return to_int<Rounding::HalfEven>(vm, self);
  if (as_int(places).is_empty()) return vm.raise(Exc::TypeError, "optional arg must be an integer");
  int64_t count = std::clamp(TRY(to_int64(vm, as_int(places))), -kExponentBound, kExponentBound);
  return quantize(vm, self, Number::zero(false, -count), Value::none(), *TRY(settings_of(vm)));
}

Result<double> to_float(Vm& vm, const Decimal& self) {
  const Number& number = self.number;
  if (number.is_signaling()) {
    return vm.raise(Exc::ValueError, "cannot convert signaling NaN to float");
  }
  if (number.is_nan()) return number.negative ? -kNotANumber : kNotANumber;
  Text text(vm.meter());
  TRY(write_decimal(vm, text, number, true));
  double nearest = 0;
  float_text::parse(text.view(), nearest);
  return nearest;
}

Result<Value> as_complex(Vm& vm, const Decimal& self) {
  return Complex::make(vm, {TRY(to_float(vm, self)), 0});
}

Outcome from_float(Vm& vm, Value cls, Value value) {
  Value plain = unwrap(value);
  if (!is_float(plain) && as_int(plain).is_empty()) {
    return vm.raise(Exc::TypeError, "argument must be int or float");
  }
  Number number =
      TRY(is_float(plain) ? from_double(vm, float_of(plain)) : from_int(vm, as_int(plain)));
  return as_class(vm, cls, TRY(Decimal::make(vm, number)));
}

Outcome from_number(Vm& vm, Value cls, Value value) {
  if (is_float(unwrap(value))) return from_float(vm, cls, value);
  Number number;
  if (!TRY(get_operand(vm, value, number))) return raise_unconvertible(vm, value);
  return as_class(vm, cls, TRY(Decimal::make(vm, number)));
}

// --- Text ---

template <Notation kNotation>
Result<Str*> to_text(Vm& vm, const Decimal& self, Settings& settings) {
  Text text(vm.meter());
  TRY(write_decimal(vm, text, self.number, settings.capitals, kNotation));
  return ascii_str(vm, text);
}

Result<Str*> decimal_str(Vm& vm, const Decimal& self) {
  return to_text<Notation::Scientific>(vm, self, *TRY(settings_of(vm)));
}

Result<Str*> decimal_repr(Vm& vm, const Decimal& self) {
  return vm.format_message("Decimal('{}')", {TRY(decimal_str(vm, self))});
}

Result<Str*> decimal_format(Vm& vm, const Decimal& self, Value spec) {
  const Str* given = unwrap(spec).as<Str>();
  if (given == nullptr) return vm.raise(Exc::TypeError, "format arg must be str");
  Text text(vm.meter());
  TRY(write_formatted(vm, text, self.number, given->view(), *TRY(settings_of(vm))));
  return Str::make(vm, text.view());
}

// A method that the function of the same name in a prelude module implements.
#define CLOCHE_IN(module, name, parameters)                     \
  in_prelude(Member::Role::Method, name "(self" parameters ")", \
             kLibraryName<"_prelude." module "." name>)
#define CLOCHE_UNARY_IN(module, name) CLOCHE_IN(module, name, ", /, context=None")
#define CLOCHE_BINARY_IN(module, name) CLOCHE_IN(module, name, ", /, other, context=None")

constexpr Member kComparisons[] = {CLOCHE_COMPARISONS(CLOCHE_COMPARISON)};
constexpr Members kComparisonMembers = kComparisons;

constexpr Member kMembers[] = {
    constructor<construct_exact>("Decimal(value='0', context=None)"),
    class_method<from_float>("from_float(cls, f, /)"),
    class_method<from_number>("from_number(cls, number, /)"),
    CLOCHE_OPERATOR("add", &Calculation::add),
    CLOCHE_OPERATOR("sub", &Calculation::subtract),
    CLOCHE_OPERATOR("mul", &Calculation::multiply),
    CLOCHE_OPERATOR("truediv", &Calculation::divide),
    CLOCHE_OPERATOR("floordiv", &Calculation::divide_whole),
    CLOCHE_OPERATOR("mod", &Calculation::remainder),
    CLOCHE_OPERATOR("divmod", &Calculation::divide_with_remainder),
    CLOCHE_IN("decimal_powers", "__pow__", ", value, mod=None, /"),
    CLOCHE_IN("decimal_powers", "__rpow__", ", value, mod=None, /"),
    method<unary_operator<&Calculation::plus>>("__pos__(self, /)"),
    method<unary_operator<&Calculation::minus>>("__neg__(self, /)"),
    method<unary_operator<&Calculation::absolute>>("__abs__(self, /)"),
    include(kComparisonMembers),
    method<decimal_hash>("__hash__(self, /)"),
    method<is_nonzero>("__bool__(self, /)"),
    method<to_int<Rounding::Down>>("__int__(self, /)"),
    method<to_int<Rounding::Down>>("__trunc__(self, /)"),
    method<to_int<Rounding::Floor>>("__floor__(self, /)"),
    method<to_int<Rounding::Ceiling>>("__ceil__(self, /)"),
    method<round_to>("__round__(self, ndigits=?, /)"),
    method<to_float>("__float__(self, /)"),
    method<as_complex>("__complex__(self, /)"),
    method<decimal_str>("__str__(self, /)"),
    method<decimal_repr>("__repr__(self, /)"),
    method<decimal_format>("__format__(self, format_spec, /)"),
    method<to_text<Notation::Engineering>>("to_eng_string(self, /, context=None)"),
    method<itself>("__copy__(self, /)"),
    method<deep_copy>("__deepcopy__(self, memo, /)"),
    CLOCHE_IN("decimals", "__reduce__", ", /"),
    getter<itself>("real"),
    getter<fixed_value<0>>("imag"),
    method<itself>("conjugate(self, /)"),
    method<itself>("canonical(self, /)"),
    method<fixed_value<10>>("radix(self, /)"),
    method<adjusted>("adjusted(self, /)"),
    method<quantize>("quantize(self, /, exp, rounding=None, context=None)"),
    method<integral<&Calculation::to_integral>>(
        "to_integral(self, /, rounding=None, context=None)"),
    method<integral<&Calculation::to_integral>>(
        "to_integral_value(self, /, rounding=None, context=None)"),
    method<integral<&Calculation::to_integral_exact>>(
        "to_integral_exact(self, /, rounding=None, context=None)"),
    method<normalize>("normalize(self, /, context=None)"),
    method<multiply_add>("fma(self, /, other, third, context=None)"),
    method<binary_method<&Calculation::compare>>("compare(self, /, other, context=None)"),
    method<binary_method<&Calculation::remainder_near>>(
        "remainder_near(self, /, other, context=None)"),
    method<copy_abs>("copy_abs(self, /)"),
    method<copy_negate>("copy_negate(self, /)"),
    method<copy_sign>("copy_sign(self, /, other, context=None)"),
    method<is_canonical>("is_canonical(self, /)"),
    method<has_property<&Number::is_finite>>("is_finite(self, /)"),
    method<has_property<&Number::is_infinite>>("is_infinite(self, /)"),
    method<has_property<&Number::is_nan>>("is_nan(self, /)"),
    method<has_property<&Number::is_quiet>>("is_qnan(self, /)"),
    method<has_property<&Number::is_signaling>>("is_snan(self, /)"),
    method<has_property<&Number::is_signed>>("is_signed(self, /)"),
    method<has_property<&Number::is_zero>>("is_zero(self, /)"),
    CLOCHE_IN("decimals", "as_tuple", ", /"),
    CLOCHE_IN("decimals", "as_integer_ratio", ", /"),
    CLOCHE_UNARY_IN("decimals", "is_normal"),
    CLOCHE_UNARY_IN("decimals", "is_subnormal"),
    CLOCHE_UNARY_IN("decimals", "number_class"),
    CLOCHE_UNARY_IN("decimals", "logb"),
    CLOCHE_UNARY_IN("decimals", "logical_invert"),
    CLOCHE_UNARY_IN("decimals", "next_minus"),
    CLOCHE_UNARY_IN("decimals", "next_plus"),
    CLOCHE_BINARY_IN("decimals", "next_toward"),
    CLOCHE_BINARY_IN("decimals", "compare_signal"),
    CLOCHE_BINARY_IN("decimals", "compare_total"),
    CLOCHE_BINARY_IN("decimals", "compare_total_mag"),
    CLOCHE_BINARY_IN("decimals", "same_quantum"),
    CLOCHE_BINARY_IN("decimals", "max"),
    CLOCHE_BINARY_IN("decimals", "max_mag"),
    CLOCHE_BINARY_IN("decimals", "min"),
    CLOCHE_BINARY_IN("decimals", "min_mag"),
    CLOCHE_BINARY_IN("decimals", "logical_and"),
    CLOCHE_BINARY_IN("decimals", "logical_or"),
    CLOCHE_BINARY_IN("decimals", "logical_xor"),
    CLOCHE_BINARY_IN("decimals", "rotate"),
    CLOCHE_BINARY_IN("decimals", "shift"),
    CLOCHE_BINARY_IN("decimals", "scaleb"),
    CLOCHE_UNARY_IN("decimal_powers", "sqrt"),
    CLOCHE_UNARY_IN("decimal_powers", "exp"),
    CLOCHE_UNARY_IN("decimal_powers", "ln"),
    CLOCHE_UNARY_IN("decimal_powers", "log10"),
};

}  // namespace

constinit const TypeSpec Decimal::kType{.name = "decimal.Decimal",
                                        .members = kMembers,
                                        .layout = layout_of<Decimal>(),
                                        .subclassable = true};

}  // namespace cloche::decimals
