// Signed arithmetic on ints of either size, over the magnitudes of support/natural.h.
#include <cmath>

#include "builtins/types/numbers.h"
#include "support/number_theory.h"

namespace cloche {

IntView::IntView(Value number) {
  if (const BigInt* big = number.as<BigInt>()) {
    negative = big->negative;
    limbs = big->limbs();
    return;
  }
  int64_t small = number.as_small_int();
  negative = small < 0;
  auto magnitude = static_cast<uint64_t>(negative ? -small : small);
  own_[0] = static_cast<natural::Limb>(magnitude);
  own_[1] = static_cast<natural::Limb>(magnitude >> natural::kLimbBits);
  limbs = {own_, own_[1] != 0 ? 2U : own_[0] != 0 ? 1U : 0U};
}

namespace integer {
namespace {

using natural::Limb;
using Limbs = natural::Buffer;

constexpr size_t kLimbsPerCharge = 1024;

bool both_small(Value left, Value right) { return (left.bits() & right.bits() & 1) != 0; }

Failure raise_division_by_zero(Vm& vm) {
  return vm.raise(Exc::ZeroDivisionError, "division by zero");
}

Result<Value> add_signed(Vm& vm, const IntView& left, bool right_negative, natural::View right) {
  Limbs sum(vm.meter());
  bool negative = left.negative;
  if (negative == right_negative) {
    TRY(natural::add(sum, left.limbs, right));
  } else if (natural::compare(left.limbs, right) >= 0) {
    TRY(natural::subtract(sum, left.limbs, right));
  } else {
    TRY(natural::subtract(sum, right, left.limbs));
    negative = right_negative;
  }
  return make_int(vm, negative, sum.span());
}

// Turns a magnitude into two's complement, or back, one limb at a time from the lowest.
class Complement {
 public:
  explicit Complement(bool negative) : mask_(negative ? UINT32_MAX : 0), carry_(mask_ & 1) {}

  Limb next(Limb limb) {
    limb = (limb ^ mask_) + carry_;
    if (limb != 0) carry_ = 0;
    return limb;
  }
  Limb next(natural::View limbs, size_t at) { return next(at < limbs.size() ? limbs[at] : 0); }

 private:
  Limb mask_;
  Limb carry_;
};

template <class Combine>
Result<Value> bitwise(Vm& vm, Value left, Value right, Combine combine) {
  if (both_small(left, right)) {
    return Value::small_int(combine(left.as_small_int(), right.as_small_int()));
  }
  IntView first(left), second(right);
  bool negative = combine(int64_t{first.negative}, int64_t{second.negative}) != 0;
  size_t size = (first.limbs.size() > second.limbs.size() ? first : second).limbs.size() + 1;
  Limbs result(vm.meter());
  Limb* limbs = TRY(result.extend(size));
  Complement from_first(first.negative), from_second(second.negative), to_result(negative);
  for (size_t at = 0; at < size; ++at) {
    if ((size - at) % kLimbsPerCharge == 0) TRY(vm.charge(kLimbsPerCharge / 2));
    limbs[at] = to_result.next(
        combine(from_first.next(first.limbs, at), from_second.next(second.limbs, at)));
  }
  vm.meter().spend(size % kLimbsPerCharge / 2);
  return make_int(vm, negative, result.span());
}

// The count of a shift, or UINT64_MAX for one beyond any int's length.
Result<uint64_t> shift_count(Vm& vm, Value count) {
  if (is_negative(count)) return vm.raise(Exc::ValueError, "negative shift count");
  return count.is_small_int() ? static_cast<uint64_t>(count.as_small_int()) : UINT64_MAX;
}

bool small_power(int64_t base, int64_t exponent, int64_t& result) {
  for (result = 1; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0 && __builtin_mul_overflow(result, base, &result)) return false;
    if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return false;
  }
  return true;
}

uint64_t small_power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
  auto product = [modulus](uint64_t left, uint64_t right) {
    if (modulus <= UINT32_MAX) return left * right % modulus;
    return static_cast<uint64_t>(static_cast<unsigned __int128>(left) * right % modulus);
  };
  uint64_t result = 1 % modulus;
  for (; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = product(result, base);
    base = product(base, base);
  }
  return result;
}

size_t byte_position(size_t significance, size_t size, ByteOrder order) {
  return order == ByteOrder::Little ? significance : size - 1 - significance;
}

}  // namespace

int compare(Value left, Value right) {
  if (both_small(left, right)) {
    return left == right ? 0 : left.as_small_int() < right.as_small_int() ? -1 : 1;
  }
  IntView first(left), second(right);
  int order = first.negative != second.negative ? 1 : natural::compare(first.limbs, second.limbs);
  return first.negative ? -order : order;
}

Result<int> compare(Vm& vm, Value left, double right) {
  if (std::isinf(right)) return right < 0 ? 1 : -1;
  IntView number(left);
  // Rounding keeps order, so only a tie needs a closer look.
  double rounded = natural::to_double(number.limbs) * (number.negative ? -1 : 1);
  if (rounded != right) return rounded < right ? -1 : 1;
  return compare(left, TRY(from_double(vm, right)));
}

Result<Value> negate(Vm& vm, Value number) {
  if (number.is_small_int()) return make_int(vm, -number.as_small_int());
  IntView view(number);
  TRY(vm.charge_bytes(view.limbs.size_bytes()));
  return make_int(vm, !view.negative, view.limbs);
}

Result<Value> absolute(Vm& vm, Value number) {
  return is_negative(number) ? negate(vm, number) : number;
}

Result<Value> add(Vm& vm, Value left, Value right) {
  if (both_small(left, right)) return make_int(vm, left.as_small_int() + right.as_small_int());
  IntView second(right);
  return add_signed(vm, IntView(left), second.negative, second.limbs);
}

Result<Value> subtract(Vm& vm, Value left, Value right) {
  if (both_small(left, right)) return make_int(vm, left.as_small_int() - right.as_small_int());
  IntView second(right);
  return add_signed(vm, IntView(left), !second.negative, second.limbs);
}

Result<Value> multiply(Vm& vm, Value left, Value right) {
  int64_t small = 0;
  if (both_small(left, right) &&
      !__builtin_mul_overflow(left.as_small_int(), right.as_small_int(), &small)) {
    return make_int(vm, small);
  }
  IntView first(left), second(right);
  Limbs product(vm.meter());
  TRY(natural::multiply(product, first.limbs, second.limbs));
  return make_int(vm, first.negative != second.negative, product.span());
}

Result<Division> divide(Vm& vm, Value left, Value right) {
  if (is_zero(right)) return raise_division_by_zero(vm);
  bool signs_differ = is_negative(left) != is_negative(right);
  if (both_small(left, right)) {
    int64_t divisor = right.as_small_int();
    int64_t quotient = left.as_small_int() / divisor;
    int64_t remainder = left.as_small_int() % divisor;
    if (signs_differ && remainder != 0) {
      --quotient;
      remainder += divisor;
    }
    return Division{TRY(make_int(vm, quotient)), Value::small_int(remainder)};
  }
  IntView dividend(left), divisor(right);
  Limbs quotient(vm.meter()), remainder(vm.meter()), complement(vm.meter());
  TRY(natural::divide(quotient, remainder, dividend.limbs, divisor.limbs));
  natural::View rest = remainder.span();
  if (signs_differ && !rest.empty()) {
    TRY(natural::multiply_add(quotient, 1, 1));
    TRY(natural::subtract(complement, divisor.limbs, rest));
    rest = complement.span();
  }
  Value whole = TRY(make_int(vm, signs_differ, quotient.span()));
  return Division{whole, TRY(make_int(vm, divisor.negative, rest))};
}

Result<Value> floor_divide(Vm& vm, Value left, Value right) {
  return TRY(divide(vm, left, right)).quotient;
}

Result<Value> modulo(Vm& vm, Value left, Value right) {
  if (left.is<BigInt>() && !is_negative(left) && !is_negative(right) && !is_zero(right)) {
    Limbs quotient(vm.meter()), remainder(vm.meter());
    TRY(natural::divide(quotient, remainder, IntView(left).limbs, IntView(right).limbs));
    return make_int(vm, false, remainder.span());
  }
  return TRY(divide(vm, left, right)).remainder;
}

Result<Value> true_divide(Vm& vm, Value left, Value right) {
  if (is_zero(right)) return raise_division_by_zero(vm);
  IntView dividend(left), divisor(right);
  bool both_exact =
      natural::bit_length(dividend.limbs) <= 53 && natural::bit_length(divisor.limbs) <= 53;
  double quotient = both_exact
                        ? natural::to_double(dividend.limbs) / natural::to_double(divisor.limbs)
                        : TRY(natural::ratio_to_double(vm.meter(), dividend.limbs, divisor.limbs));
  if (std::isinf(quotient)) {
    return vm.raise(Exc::OverflowError, "integer division result too large for a float");
  }
  return make_float(vm, dividend.negative != divisor.negative ? -quotient : quotient);
}

Result<Value> power(Vm& vm, Value base, Value exponent) {
  if (is_negative(exponent)) {
    double real_base = TRY(to_double(vm, base));
    return float_power(vm, real_base, TRY(to_double(vm, exponent)));
  }
  int64_t small = 0;
  if (both_small(base, exponent) &&
      small_power(base.as_small_int(), exponent.as_small_int(), small)) {
    return make_int(vm, small);
  }
  if (base == Value::small_int(2) && exponent.is_small_int()) {
    return shift_left(vm, Value::small_int(1), exponent);
  }
  IntView factor(base), count(exponent);
  uint64_t low = natural::low_bits(count.limbs);
  Limbs result(vm.meter());
  TRY(natural::power(result, factor.limbs, count.limbs.size() <= 2 ? low : UINT64_MAX));
  return make_int(vm, factor.negative && low % 2 == 1, result.span());
}

Result<Value> power_modulo(Vm& vm, Value base, Value exponent, Value modulus) {
  if (is_zero(modulus)) return vm.raise(Exc::ValueError, "pow() 3rd argument cannot be 0");
  IntView factor(TRY(modulo(vm, base, TRY(absolute(vm, modulus)))));
  IntView count(exponent), divisor(modulus);
  Limbs inverse(vm.meter()), result(vm.meter());
  if (count.negative) {
    if (!TRY(natural::inverse_modulo(inverse, factor.limbs, divisor.limbs))) {
      return vm.raise(Exc::ValueError, "base is not invertible for the given modulus");
    }
    factor.limbs = inverse.span();
  }
  if (count.limbs.size() <= 2 && divisor.limbs.size() <= 2) {
    using natural::low_bits;
    TRY(vm.charge(2 * natural::bit_length(count.limbs)));
    TRY(natural::assign(result, small_power_modulo(low_bits(factor.limbs), low_bits(count.limbs),
                                                   low_bits(divisor.limbs))));
  } else {
    TRY(natural::power_modulo(result, factor.limbs, count.limbs, divisor.limbs));
  }
  Value residue = TRY(make_int(vm, false, result.span()));
  return divisor.negative ? modulo(vm, residue, modulus) : residue;
}

Result<Value> shift_left(Vm& vm, Value number, Value count) {
  uint64_t bits = TRY(shift_count(vm, count));
  if (is_zero(number)) return number;
  if (bits == UINT64_MAX) return vm.raise(Exc::OverflowError, "too many digits in integer");
  IntView view(number);
  if (natural::bit_length(view.limbs) + bits < 63) {
    return Value::small_int(number.as_small_int() << bits);
  }
  Limbs result(vm.meter());
  TRY(natural::shift_left(result, view.limbs, bits));
  return make_int(vm, view.negative, result.span());
}

Result<Value> shift_right(Vm& vm, Value number, Value count) {
  uint64_t bits = TRY(shift_count(vm, count));
  if (number.is_small_int())
    return Value::small_int(number.as_small_int() >> (bits < 63 ? bits : 63));
  IntView view(number);
  Limbs result(vm.meter());
  bool inexact = TRY(natural::shift_right(result, view.limbs, bits));
  if (view.negative && inexact) TRY(natural::multiply_add(result, 1, 1));
  return make_int(vm, view.negative, result.span());
}

Result<Value> bit_and(Vm& vm, Value left, Value right) {
  // Masking to a few bits, as hash functions do, needs only the lowest limbs.
  if (right.is_small_int() && !is_negative(right)) {
    IntView number(left);
    uint64_t low = natural::low_bits(number.limbs);
    return Value::small_int(static_cast<int64_t>(number.negative ? -low : low) &
                            right.as_small_int());
  }
  return bitwise(vm, left, right, [](auto first, auto second) { return first & second; });
}

Result<Value> bit_or(Vm& vm, Value left, Value right) {
  return bitwise(vm, left, right, [](auto first, auto second) { return first | second; });
}

Result<Value> bit_xor(Vm& vm, Value left, Value right) {
  return bitwise(vm, left, right, [](auto first, auto second) { return first ^ second; });
}

Result<Value> from_double(Vm& vm, double number) {
  if (std::fabs(number) < 0x1p62) return Value::small_int(static_cast<int64_t>(number));
  if (std::isnan(number)) return vm.raise(Exc::ValueError, "cannot convert float NaN to integer");
  if (std::isinf(number)) {
    return vm.raise(Exc::OverflowError, "cannot convert float infinity to integer");
  }
  Limbs magnitude(vm.meter());
  TRY(natural::from_double(magnitude, std::fabs(number)));
  return make_int(vm, number < 0, magnitude.span());
}

Result<Value> from_bytes(Vm& vm, std::string_view bytes, ByteOrder order, bool is_signed) {
  size_t size = bytes.size();
  auto byte_at = [&](size_t at) {
    return static_cast<uint8_t>(bytes[byte_position(at, size, order)]);
  };
  bool negative = is_signed && size > 0 && byte_at(size - 1) >= 0x80;
  Complement to_magnitude(negative);
  Limbs magnitude(vm.meter());
  for (size_t start = 0; start < size; start += sizeof(Limb)) {
    Limb limb = 0;
    for (size_t at = start + sizeof(Limb); at-- > start;) {
      limb = limb << 8 | (at < size ? byte_at(at) : negative ? 0xFF : 0);
    }
    TRY(vm.charge());
    TRY(magnitude.push(to_magnitude.next(limb)));
  }
  return make_int(vm, negative, magnitude.span());
}

Result<bool> to_bytes(Vm& vm, Value number, std::span<char> out, ByteOrder order, bool is_signed) {
  IntView view(number);
  if ((view.negative && !is_signed) || natural::bit_length(view.limbs) > 8 * uint64_t{out.size()}) {
    return false;
  }
  Complement from_magnitude(view.negative);
  Limb limb = 0;
  bool top_bit = false;
  for (size_t at = 0; at < out.size(); ++at, limb >>= 8) {
    if (at % sizeof(Limb) == 0) {
      TRY(vm.charge());
      limb = from_magnitude.next(view.limbs, at / sizeof(Limb));
    }
    out[byte_position(at, out.size(), order)] = static_cast<char>(limb);
    top_bit = (limb & 0x80) != 0;
  }
  return !is_signed || top_bit == view.negative;
}

}  // namespace integer
}  // namespace cloche
