#include "builtins/modules/packing.h"

#include <cmath>

namespace cloche {
namespace {

constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7C00;
constexpr uint64_t kHalfNan = 0x7E00;

double from_half(uint64_t bits) {
  int exponent = static_cast<int>(bits >> 10 & 31);
  auto fraction = static_cast<double>(bits & 1023);
  double magnitude = exponent == 0    ? std::ldexp(fraction, -24)
                     : exponent != 31 ? std::ldexp(fraction + 1024, exponent - 25)
                     : fraction == 0  ? INFINITY
                                      : NAN;
  return (bits & kHalfSign) != 0 ? -magnitude : magnitude;
}

uint64_t to_half(double number) {
  uint64_t sign = std::signbit(number) ? kHalfSign : 0;
  double magnitude = std::fabs(number);
  if (std::isnan(number)) return sign | kHalfNan;
  if (magnitude >= 65520) return sign | kHalfInfinity;
  int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // The leading bit, or a carry from rounding, adds itself to the exponent.
  auto units = static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + units);
}

}  // namespace

uint64_t load_bits(const char* from, size_t size, ByteOrder order) {
  uint64_t bits = 0;
  for (size_t i = 0; i < size; ++i) {
    bits = bits << 8 | static_cast<uint8_t>(from[order == ByteOrder::Big ? i : size - 1 - i]);
  }
  return bits;
}

void store_bits(char* to, size_t size, ByteOrder order, uint64_t bits) {
  for (size_t i = 0; i < size; ++i, bits >>= 8) {
    to[order == ByteOrder::Little ? i : size - 1 - i] = static_cast<char>(bits);
  }
}

Result<Value> integer_from_bits(Vm& vm, uint64_t bits, size_t size, bool is_signed) {
  if (!is_signed) return make_unsigned(vm, bits);
  size_t unused = 64 - 8 * size;
  return make_int(vm, static_cast<int64_t>(bits << unused) >> unused);
}

bool integer_to_bits(Value number, size_t size, bool is_signed, uint64_t& bits) {
  bool negative = false;
  if (const BigInt* big = number.as<BigInt>()) {
    if (big->size != 2) return false;
    negative = big->negative;
    bits = uint64_t{big->limbs()[1]} << 32 | big->limbs()[0];
    if (negative) bits = 0 - bits;
  } else {
    negative = number.as_small_int() < 0;
    bits = static_cast<uint64_t>(number.as_small_int());
  }
  uint64_t highest = UINT64_MAX >> (64 - 8 * size + (is_signed ? 1 : 0));
  return negative ? is_signed && ~bits <= highest : bits <= highest;
}

double real_from_bits(uint64_t bits, size_t size) {
  if (size == 2) return from_half(bits);
  if (size == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

uint64_t real_to_bits(double number, size_t size) {
  if (size == 2) return to_half(number);
  if (size == 4) return std::bit_cast<uint32_t>(static_cast<float>(number));
  return std::bit_cast<uint64_t>(number);
}

}  // namespace cloche
