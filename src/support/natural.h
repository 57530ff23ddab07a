// Arithmetic on unsigned integers of any size. Every operation is metered in pieces, through the
// Meter of the buffer that receives its result, so that any of them can be stopped.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/vec.h"

namespace cloche::natural {

using Limb = uint32_t;
constexpr unsigned kLimbBits = 32;

// Least significant limb first, with no leading zero limb: zero is the empty view.
using View = std::span<const Limb>;
// A result replaces the contents of its buffer, in which no operand may lie.
using Buffer = Vec<Limb, 8>;

// Drops leading zero limbs.
View trimmed(View limbs);
void trim(Buffer& number);

Status assign(Buffer& out, View number);
Status assign(Buffer& out, uint64_t number);
// The lowest 64 bits.
constexpr uint64_t low_bits(View number) {
  return (number.empty() ? 0 : number[0]) | (number.size() < 2 ? 0 : uint64_t{number[1]} << 32);
}
uint64_t bit_length(View number);
// Negative, zero or positive. Not metered: it runs at about memcmp's speed.
int compare(View left, View right);

Status add(Buffer& out, View left, View right);
// `left` is at least `right`.
Status subtract(Buffer& out, View left, View right);
Status multiply(Buffer& out, View left, View right);
// `divisor` is not zero.
Status divide(Buffer& quotient, Buffer& remainder, View dividend, View divisor);
Status shift_left(Buffer& out, View number, uint64_t bits);
// Gives whether a set bit was shifted out.
Result<bool> shift_right(Buffer& out, View number, uint64_t bits);

// In place: number * factor + addend.
Status multiply_add(Buffer& number, Limb factor, Limb addend);
// In place. Gives the remainder.
Result<Limb> divide_in_place(Buffer& number, Limb divisor);

Status power(Buffer& out, View base, uint64_t exponent);
// `modulus` is not zero.
Status power_modulo(Buffer& out, View base, View exponent, View modulus);
Status greatest_common_divisor(Buffer& out, View left, View right);

// `digits` holds only digits of `base`, which is 2 to 36, and underscores, which are skipped.
Status parse(Buffer& out, std::string_view digits, unsigned base);
// Appends at least one lower-case digit. `base` is 2, 8, 10 or 16.
Status append_digits(Text& out, View number, unsigned base);

// number * 2**exponent, rounded to nearest with ties to even; infinity when too large.
// `inexact` says that the true value is larger by some fraction of the last bit, for which
// `number` must have at least 54 bits.
double to_double(View number, int64_t exponent = 0, bool inexact = false);
// The correctly rounded quotient, or infinity. `divisor` is not zero.
Result<double> ratio_to_double(Meter& meter, View dividend, View divisor);
// The whole part of a finite, non-negative number.
Status from_double(Buffer& out, double number);

}  // namespace cloche::natural
