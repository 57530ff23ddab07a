// Natural numbers to and from digits and doubles.
#include <algorithm>
#include <bit>
#include <cmath>

#include "support/ascii.h"
#include "support/natural.h"

namespace cloche::natural {
namespace {

constexpr size_t kDigitsPerPiece = 1 << 14;
constexpr int kMantissaBits = 53;
// The weights of the smallest subnormal and of the first power of two that overflows.
constexpr int kLowestExponent = -1074;
constexpr int kOverflowExponent = 1024;

Status parse_bits(Buffer& out, std::string_view digits, unsigned bits_per_digit) {
  uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (size_t at = digits.size(); at-- > 0;) {
    if (digits[at] == '_') continue;
    pending |= uint64_t{ascii::digit_value(digits[at])} << pending_bits;
    pending_bits += bits_per_digit;
    if (pending_bits < kLimbBits) continue;
    TRY(out.meter().charge(4));
    TRY(out.push(static_cast<Limb>(pending)));
    pending >>= kLimbBits;
    pending_bits -= kLimbBits;
  }
  TRY(out.push(static_cast<Limb>(pending)));
  trim(out);
  return {};
}

// The 64 bits that start at bit `start`.
uint64_t bits_from(View number, uint64_t start) {
  View rest = number.subspan(start / kLimbBits);
  unsigned shift = start % kLimbBits;
  uint64_t bits = low_bits(rest) >> shift;
  if (shift > 0 && rest.size() > 2) bits |= uint64_t{rest[2]} << (64 - shift);
  return bits;
}

bool has_bit_below(View number, uint64_t end) {
  size_t whole = end / kLimbBits;
  return (number[whole] & ((Limb{1} << end % kLimbBits) - 1)) != 0 ||
         !trimmed(number.first(whole)).empty();
}

Status append_bits(Text& out, View number, unsigned bits_per_digit) {
  uint64_t count = (bit_length(number) + bits_per_digit - 1) / bits_per_digit;
  char* to = TRY(out.extend(TRY(out.meter().add(count, 0))));
  while (count-- > 0) {
    if (count % kDigitsPerPiece == 0) TRY(out.meter().charge(count == 0 ? 1 : kDigitsPerPiece / 2));
    *to++ = ascii::kHexDigits[bits_from(number, count * bits_per_digit) % (1U << bits_per_digit)];
  }
  return {};
}

Status append_decimal(Text& out, View number) {
  constexpr Limb kGroupBase = 1'000'000'000;
  constexpr size_t kGroupDigits = 9;
  // Horner's rule in base 10**9, whose constant divisor compiles to a multiplication.
  Buffer groups(out.meter());
  for (size_t at = number.size(); at-- > 0;) {
    TRY(out.meter().charge(groups.size() + 1));
    uint64_t carry = number[at];
    for (Limb& group : groups) {
      carry += uint64_t{group} << kLimbBits;
      group = carry % kGroupBase;
      carry /= kGroupBase;
    }
    for (; carry != 0; carry /= kGroupBase) TRY(groups.push(carry % kGroupBase));
  }
  for (size_t at = groups.size(); at-- > 0;) {
    char digits[kGroupDigits];
    Limb group = groups[at];
    for (size_t i = kGroupDigits; i-- > 0; group /= 10)
      digits[i] = static_cast<char>('0' + group % 10);
    std::string_view text(digits, kGroupDigits);
    TRY(out.add(at + 1 == groups.size() ? text.substr(text.find_first_not_of('0')) : text));
  }
  return {};
}

}  // namespace

Status parse(Buffer& out, std::string_view digits, unsigned base) {
  out.clear();
  if (std::has_single_bit(base)) return parse_bits(out, digits, std::countr_zero(base));
  Limb scale = 1;
  Limb group = 0;
  for (char digit : digits) {
    if (digit == '_') continue;
    scale *= base;
    group = group * base + ascii::digit_value(digit);
    if (scale <= UINT32_MAX / base) continue;
    TRY(out.meter().charge(4));
    TRY(multiply_add(out, std::exchange(scale, 1), std::exchange(group, 0)));
  }
  return multiply_add(out, scale, group);
}

Status append_digits(Text& out, View number, unsigned base) {
  if (number.empty()) return out.add('0');
  return base == 10 ? append_decimal(out, number)
                    : append_bits(out, number, std::countr_zero(base));
}

double to_double(View number, int64_t exponent, bool inexact) {
  if (number.empty()) return 0;
  auto length = static_cast<int64_t>(bit_length(number));
  if (length + exponent > kOverflowExponent) return HUGE_VAL;
  if (length + exponent < kLowestExponent) return 0;
  int64_t dropped = std::max<int64_t>({length - kMantissaBits, kLowestExponent - exponent, 0});
  uint64_t mantissa = low_bits(number);
  if (dropped > 0) {
    uint64_t with_half = bits_from(number, dropped - 1);
    mantissa = with_half >> 1;
    bool rounds_up = (with_half & 1) != 0 &&
                     ((mantissa & 1) != 0 || inexact || has_bit_below(number, dropped - 1));
    if (rounds_up) ++mantissa;
  }
  return std::ldexp(static_cast<double>(mantissa), static_cast<int>(exponent + dropped));
}

Result<double> ratio_to_double(Meter& meter, View dividend, View divisor) {
  if (dividend.empty()) return 0.0;
  // Scaled so that the quotient has two or three bits more than a double keeps.
  int64_t exponent = static_cast<int64_t>(bit_length(dividend)) -
                     static_cast<int64_t>(bit_length(divisor)) - (kMantissaBits + 2);
  Buffer scaled(meter), quotient(meter), remainder(meter);
  bool inexact = false;
  if (exponent < 0) {
    TRY(shift_left(scaled, dividend, -exponent));
  } else {
    inexact = TRY(shift_right(scaled, dividend, exponent));
  }
  TRY(divide(quotient, remainder, scaled.span(), divisor));
  return to_double(quotient.span(), exponent, inexact || !remainder.empty());
}

Status from_double(Buffer& out, double number) {
  if (number < 0x1p64) return assign(out, static_cast<uint64_t>(number));
  int exponent = 0;
  Buffer mantissa(out.meter());
  TRY(assign(mantissa, static_cast<uint64_t>(std::frexp(number, &exponent) * 0x1p64)));
  return shift_left(out, mantissa.span(), exponent - 64);
}

}  // namespace cloche::natural
