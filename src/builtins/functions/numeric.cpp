// The builtin functions on numbers.
#include <cmath>

#include "builtins/types/number_methods.h"

namespace cloche {
namespace {

Outcome builtin_abs(Vm& vm, Value number) {
  if (number.is_small_int()) return make_int(vm, std::abs(number.as_small_int()));
  if (is_float(number)) return make_float(vm, std::fabs(float_of(number)));
  Value method = vm.type_of(number).lookup(*"__abs__"_s);
  if (!method.is_empty()) return call_special(vm, method, number);
  return vm.raise(Exc::TypeError, "bad operand type for abs(): '{}'", vm.type_of(number));
}

Outcome builtin_divmod(Vm& vm, Value left, Value right) {
  if (!is_int(left) || !is_int(right)) return binary(vm, BinaryOp::DivMod, left, right);
  auto [quotient, remainder] = TRY(integer::divide(vm, left, right));
  return Tuple::of(vm, {quotient, remainder});
}

Outcome builtin_pow(Vm& vm, Value base, Value exponent, Value modulus) {
  if (modulus.is_none()) return binary(vm, BinaryOp::Power, base, exponent);
  if (is_int(base) && is_int(exponent) && is_int(modulus)) {
    return integer::power_modulo(vm, base, exponent, modulus);
  }
  return vm.defer("_prelude.numeric.power_modulo"_library, {base, exponent, modulus});
}

Outcome builtin_round(Vm& vm, Value number, Value digits) {
  if (digits.is_none() || digits.is_small_int()) {
    std::optional<Clamped> places;
    if (!digits.is_none()) places = Clamped{digits.as_small_int()};
    if (is_float(number)) return round_float(vm, float_of(number), places);
    if (is_int(number)) return round_int(vm, number, places);
  }
  Value method = vm.type_of(number).lookup(*"__round__"_s);
  if (method.is_empty()) {
    return vm.raise(Exc::TypeError, "type {} doesn't define __round__ method", vm.type_of(number));
  }
  return digits.is_none() ? call_special(vm, method, number)
                          : call_special(vm, method, number, {digits});
}

template <char kFormatType>
Result<Str*> prefixed_digits(Vm& vm, Integer number) {
  Text text(vm.meter());
  TRY(write_formatted_int(vm, text, number.value, {.alternate = true, .type = kFormatType}));
  return ascii_str(vm, text);
}

constexpr Member kMembers[] = {
    exported(Complex::kType),
    function<builtin_abs>("abs(x, /)"),
    function<builtin_divmod>("divmod(x, y, /)"),
    function<builtin_pow>("pow(base, exp, mod=None)"),
    function<builtin_round>("round(number, ndigits=None)"),
    function<prefixed_digits<'b'>>("bin(number, /)"),
    function<prefixed_digits<'o'>>("oct(number, /)"),
    function<prefixed_digits<'x'>>("hex(number, /)"),
};

}  // namespace

extern constinit const Members kNumericFunctions = kMembers;

}  // namespace cloche
