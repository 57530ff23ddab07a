// MT19937, the generator behind Python's `random`. Plain data, so that it can be saved as bytes.
#pragma once

#include <cstdint>
#include <span>

namespace cloche {

struct MersenneTwister {
  static constexpr uint32_t kWords = 624;

  uint32_t words[kWords];
  uint32_t position;  // any value is safe

  // Seeding by array, as published in 2002. An empty key counts as one zero.
  void seed(std::span<const uint32_t> key);

  uint32_t next() {
    if (position >= kWords) [[unlikely]]
      twist();
    uint32_t word = words[position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
  }

  // The first `count` bits, up to 64, of the next word or two.
  uint64_t next_bits(unsigned count) {
    if (count == 0) return 0;
    if (count <= 32) return next() >> (32 - count);
    uint64_t low = next();
    return uint64_t{next() >> (64 - count)} << 32 | low;
  }

  // In [0, 1), with 53 random bits.
  double next_double() {
    uint64_t high = next() >> 5;
    return static_cast<double>(high << 26 | next() >> 6) * 0x1p-53;
  }

 private:
  void twist();
};

}  // namespace cloche
