#include "vm/number.h"

#include <cmath>

#include "vm/vm.h"

namespace cloche {
namespace {

// A number hashes as its value modulo this prime.
constexpr int kHashBits = 61;
constexpr uint64_t kModulus = (uint64_t{1} << kHashBits) - 1;

// hash * 2**shift, where `hash` is below the modulus and `shift` below its width.
uint64_t shift_hash(uint64_t hash, int shift) {
  return (hash << shift & kModulus) | hash >> (kHashBits - shift);
}

int64_t signed_hash(bool negative, uint64_t magnitude) {
  int64_t hash = negative ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
  return hash == -1 ? -2 : hash;
}

uint64_t magnitude_of(int64_t number) {
  return number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
}

Result<Value> from_magnitude(Vm& vm, bool negative, uint64_t magnitude) {
  const uint32_t limbs[] = {static_cast<uint32_t>(magnitude),
                            static_cast<uint32_t>(magnitude >> 32)};
  return make_int(vm, negative, limbs);
}

}  // namespace

Result<Value> make_int(Vm& vm, bool negative, std::span<const uint32_t> limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
  if (limbs.size() <= 2) {
    uint64_t magnitude = 0;
    for (size_t i = limbs.size(); i-- > 0;) magnitude = magnitude << 32 | limbs[i];
    if (magnitude <= uint64_t{Value::kMaxInt} + (negative ? 1 : 0)) {
      auto number = static_cast<int64_t>(magnitude);
      return Value::small_int(negative ? -number : number);
    }
  }
  if (limbs.size() > INT32_MAX) return vm.meter().stop(Stop::Memory);
  BigInt* big = TRY(vm.make<BigInt>(limbs.size_bytes()));
  big->negative = negative;
  big->size = static_cast<uint32_t>(limbs.size());
  std::memcpy(static_cast<void*>(big + 1), limbs.data(), limbs.size_bytes());
  return big;
}

Result<Value> make_unsigned(Vm& vm, uint64_t number) { return from_magnitude(vm, false, number); }

Result<Value> box_int(Vm& vm, int64_t number) {
  return from_magnitude(vm, number < 0, magnitude_of(number));
}

Result<Value> box_float(Vm& vm, double number) {
  Float* box = TRY(vm.make<Float>());
  box->value = number;
  return box;
}

int64_t hash_int(int64_t number) {
  uint64_t magnitude = magnitude_of(number);
  return signed_hash(number < 0, magnitude < kModulus ? magnitude : magnitude % kModulus);
}

int64_t hash_int(const BigInt& number) {
  uint64_t hash = 0;
  for (size_t i = number.size; i-- > 0;) {
    hash = shift_hash(hash, 32) + number.limbs()[i];
    if (hash >= kModulus) hash -= kModulus;
  }
  return signed_hash(number.negative, hash);
}

int64_t hash_float(double number) {
  constexpr uint64_t kInfinityHash = 314159;
  constexpr int kMantissaBits = 53;
  if (std::isinf(number)) return signed_hash(number < 0, kInfinityHash);
  int exponent = 0;
  double fraction = std::frexp(std::fabs(number), &exponent);
  auto mantissa = static_cast<uint64_t>(fraction * 0x1p53);
  int shift = ((exponent - kMantissaBits) % kHashBits + kHashBits) % kHashBits;
  return signed_hash(number < 0, shift_hash(mantissa, shift));
}

}  // namespace cloche
