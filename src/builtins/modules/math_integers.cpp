// The functions of the math module that work on ints.
#include <numeric>

#include "builtins/modules/math.h"
#include "support/number_theory.h"

namespace cloche {
namespace {

using Limbs = natural::Buffer;

Result<Value> math_gcd(Vm& vm, const Tuple& integers) {
  if (Values pair = integers.items();
      pair.size() == 2 && pair[0].is_small_int() && pair[1].is_small_int()) {
    TRY(vm.charge(8));
    return make_int(vm, std::gcd(pair[0].as_small_int(), pair[1].as_small_int()));
  }
  Limbs divisor(vm.meter()), next(vm.meter());
  for (Value item : integers.items()) {
    IntView number(TRY(to_index(vm, item)));
    TRY(vm.charge(8));
    TRY(natural::greatest_common_divisor(next, divisor.span(), number.limbs));
    TRY(natural::assign(divisor, next.span()));
  }
  return make_int(vm, false, divisor.span());
}

Result<Value> math_lcm(Vm& vm, const Tuple& integers) {
  Limbs multiple(vm.meter()), divisor(vm.meter()), factor(vm.meter()), spare(vm.meter());
  TRY(natural::assign(multiple, 1));
  for (Value item : integers.items()) {
    IntView number(TRY(to_index(vm, item)));
    TRY(vm.charge(8));
    if (multiple.empty()) continue;
    TRY(natural::greatest_common_divisor(divisor, multiple.span(), number.limbs));
    TRY(natural::divide(factor, spare, number.limbs, divisor.span()));
    TRY(natural::multiply(spare, multiple.span(), factor.span()));
    TRY(natural::assign(multiple, spare.span()));
  }
  return make_int(vm, false, multiple.span());
}

Result<Value> math_isqrt(Vm& vm, Integer n) {
  IntView number(n.value);
  if (number.negative) return vm.raise(Exc::ValueError, "isqrt() argument must be nonnegative");
  Limbs root(vm.meter());
  TRY(natural::square_root(root, number.limbs));
  return make_int(vm, false, root.span());
}

// A number of factors. `refusal` starts the message for one that is too large.
Result<uint64_t> factor_count(Vm& vm, Value count, std::string_view refusal) {
  IntView view(count);
  if (natural::bit_length(view.limbs) < 64) return natural::low_bits(view.limbs);
  return vm.raise(Exc::OverflowError, "{} not exceed {}", refusal, INT64_MAX);
}

Result<Value> falling_product(Vm& vm, Value top, uint64_t count) {
  Limbs product(vm.meter());
  TRY(natural::falling_product(product, IntView(top).limbs, count));
  return make_int(vm, false, product.span());
}

Result<Value> math_factorial(Vm& vm, Integer n) {
  if (integer::is_negative(n.value)) {
    return vm.raise(Exc::ValueError, "factorial() not defined for negative values");
  }
  return falling_product(vm, n.value,
                         TRY(factor_count(vm, n.value, "factorial() argument should")));
}

// Whether `k` items can be taken from `n`.
Result<bool> can_choose(Vm& vm, Value n, Value k) {
  TRY(vm.charge_bytes(IntView(k).limbs.size_bytes()));
  if (!integer::is_negative(n) && !integer::is_negative(k)) return integer::compare(k, n) <= 0;
  return vm.raise(Exc::ValueError, "{} must be a non-negative integer",
                  integer::is_negative(n) ? "n" : "k");
}

Result<Value> math_perm(Vm& vm, Integer n, std::optional<Integer> k) {
  if (!k) return math_factorial(vm, n);
  if (!TRY(can_choose(vm, n.value, k->value))) return Value::small_int(0);
  return falling_product(vm, n.value, TRY(factor_count(vm, k->value, "k must")));
}

Result<Value> math_comb(Vm& vm, Integer n, Integer k) {
  if (!TRY(can_choose(vm, n.value, k.value))) return Value::small_int(0);
  Value left_out = TRY(integer::subtract(vm, n.value, k.value));
  Value fewer = integer::compare(left_out, k.value) < 0 ? left_out : k.value;
  uint64_t count = TRY(factor_count(vm, fewer, "min(n - k, k) must"));
  Value ordered = TRY(falling_product(vm, n.value, count));
  return integer::floor_divide(vm, ordered, TRY(falling_product(vm, fewer, count)));
}

constexpr Member kMembers[] = {
    function<math_gcd>("gcd(*integers)").or_else("_prelude.math.gcd"_library),
    function<math_lcm>("lcm(*integers)").or_else("_prelude.math.lcm"_library),
    function<math_isqrt>("isqrt(n, /)"),
    function<math_factorial>("factorial(n, /)"),
    function<math_perm>("perm(n, k=None, /)"),
    function<math_comb>("comb(n, k, /)"),
};

}  // namespace

constinit const Members kMathIntegerFunctions = kMembers;

}  // namespace cloche
