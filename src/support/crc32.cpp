#include "support/crc32.h"

#include <array>

namespace cloche {
namespace {

#ifdef __wasm__
constexpr size_t kSlice = 4;  // the tables are part of the download
#else
constexpr size_t kSlice = 16;
#endif

// By how many bytes follow it in the slice: what each value of a byte adds to the remainder.
constexpr auto kRemainders = [] {
  std::array<std::array<uint32_t, 256>, kSlice> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * 0xEDB88320;
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

uint32_t crc32_of(std::string_view bytes, uint32_t earlier) {
  uint32_t crc = ~earlier;
  for (; bytes.size() >= kSlice; bytes.remove_prefix(kSlice)) {
    uint32_t next = 0;
#pragma GCC unroll 16
    for (size_t at = 0; at < kSlice; ++at) {
      uint32_t carried = at < 4 ? crc >> 8 * at : 0;
      next ^= kRemainders[kSlice - 1 - at][(static_cast<uint8_t>(bytes[at]) ^ carried) & 0xFF];
    }
    crc = next;
  }
  for (char byte : bytes)
    crc = crc >> 8 ^ kRemainders[0][(crc ^ static_cast<uint8_t>(byte)) & 0xFF];
  return ~crc;
}

}  // namespace cloche
