#include "support/mersenne_twister.h"

#include <cstddef>

namespace cloche {

void MersenneTwister::seed(std::span<const uint32_t> key) {
  constexpr uint32_t kZero[] = {0};
  if (key.empty()) key = kZero;
  auto spread_previous = [&](uint32_t at) { return words[at - 1] ^ words[at - 1] >> 30; };
  words[0] = 19650218;
  for (uint32_t at = 1; at < kWords; ++at) words[at] = 1812433253 * spread_previous(at) + at;

  uint32_t at = 1;
  auto store_and_advance = [&](uint32_t word) {
    words[at] = word;
    if (++at < kWords) return;
    words[0] = word;
    at = 1;
  };
  for (size_t round = 0; round < kWords || round < key.size(); ++round) {
    auto index = static_cast<uint32_t>(round % key.size());
    store_and_advance((words[at] ^ spread_previous(at) * 1664525) + key[index] + index);
  }
  for (uint32_t round = 1; round < kWords; ++round) {
    store_and_advance((words[at] ^ spread_previous(at) * 1566083941) - at);
  }
  words[0] = 0x80000000;
  position = kWords;
}

void MersenneTwister::twist() {
  constexpr uint32_t kLag = 397;
  auto update = [&](uint32_t at, uint32_t following, uint32_t lagged) {
    uint32_t joined = (words[at] & 0x80000000) | (words[following] & 0x7FFFFFFF);
    words[at] = words[lagged] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF;
  };
  uint32_t at = 0;
  for (; at < kWords - kLag; ++at) update(at, at + 1, at + kLag);
  for (; at < kWords - 1; ++at) update(at, at + 1, at + kLag - kWords);
  update(at, 0, kLag - 1);
  position = 0;
}

}  // namespace cloche
