#include "support/number_theory.h"

#include <cmath>

namespace cloche::natural {
namespace {

constexpr Limb kOne[] = {1};

// The product of top - i for each i in [from, to), as a balanced tree, which suits Karatsuba.
Status product_of_range(Buffer& out, View top, uint64_t from, uint64_t to) {
  constexpr uint64_t kFactorsPerLeaf = 24;
  Buffer left(out.meter()), right(out.meter());
  if (top.size() <= 1 && to - from <= kFactorsPerLeaf) {
    TRY(assign(out, 1));
    for (; from < to; ++from) TRY(multiply_add(out, static_cast<Limb>(top[0] - from), 0));
    return {};
  }
  if (to - from == 1) {
    TRY(assign(right, from));
    return subtract(out, top, right.span());
  }
  uint64_t middle = from + (to - from) / 2;
  TRY(product_of_range(left, top, from, middle));
  TRY(product_of_range(right, top, middle, to));
  return multiply(out, left.span(), right.span());
}

}  // namespace

Status square_root(Buffer& out, View number) {
  uint64_t length = bit_length(number);
  if (length < 64) {
    uint64_t small = low_bits(number);
    auto root = static_cast<uint64_t>(std::sqrt(static_cast<double>(small)));
    return assign(out, root * root > small ? root - 1 : root);
  }
  // The root of the leading half gives an overestimate that is right in half its bits, from which
  // Newton's method descends in a step or two.
  Buffer next(out.meter()), quotient(out.meter()), spare(out.meter());
  uint64_t shift = length / 4;
  TRY(shift_right(spare, number, 2 * shift));
  TRY(square_root(next, spare.span()));
  TRY(multiply_add(next, 1, 1));
  TRY(shift_left(out, next.span(), shift));
  while (true) {
    TRY(divide(quotient, spare, number, out.span()));
    if (compare(quotient.span(), out.span()) >= 0) return {};
    TRY(add(spare, quotient.span(), out.span()));
    TRY(shift_right(out, spare.span(), 1));
  }
}

// The extended Euclidean algorithm. Its coefficients alternate in sign, so magnitudes suffice.
Result<bool> inverse_modulo(Buffer& out, View number, View modulus) {
  Meter& meter = out.meter();
  Buffer larger(meter), smaller(meter), previous(meter), current(meter);
  Buffer quotient(meter), spare(meter);
  TRY(assign(larger, modulus));
  TRY(divide(quotient, smaller, number, modulus));
  TRY(assign(current, 1));
  bool previous_is_negative = true;
  while (!smaller.empty()) {
    TRY(divide(quotient, spare, larger.span(), smaller.span()));
    TRY(assign(larger, smaller.span()));
    TRY(assign(smaller, spare.span()));
    TRY(multiply(spare, quotient.span(), current.span()));
    TRY(add(out, spare.span(), previous.span()));
    TRY(assign(previous, current.span()));
    TRY(assign(current, out.span()));
    previous_is_negative = !previous_is_negative;
  }
  TRY(previous_is_negative && !previous.empty() ? subtract(out, modulus, previous.span())
                                                : assign(out, previous.span()));
  return compare(larger.span(), kOne) == 0;
}

Status falling_product(Buffer& out, View top, uint64_t count) {
  return count == 0 ? assign(out, 1) : product_of_range(out, top, 0, count);
}

}  // namespace cloche::natural
