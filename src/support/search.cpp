#include "support/search.h"

#include <algorithm>
#include <cstring>

namespace cloche {
namespace {

// The most bytes that are scanned between two charges.
constexpr size_t kWindow = size_t{1} << 16;

// A view of bytes from its front or its back, so that one algorithm searches both ways.
template <bool kBackwards>
struct Oriented {
  std::string_view bytes;

  size_t size() const { return bytes.size(); }
  char operator[](size_t at) const { return bytes[kBackwards ? size() - 1 - at : at]; }
  std::string_view part(size_t at, size_t count) const {
    return {bytes.data() + (kBackwards ? size() - at - count : at), count};
  }
  // The first position in [from, to) that holds `byte`, or `to`.
  size_t scan(char byte, size_t from, size_t to) const {
    if constexpr (kBackwards) {
      while (from < to && (*this)[from] != byte) ++from;
      return from;
    } else {
      const void* found = std::memchr(bytes.data() + from, byte, to - from);
      return found != nullptr ? static_cast<const char*>(found) - bytes.data() : to;
    }
  }
};

struct Suffix {
  size_t start = 0;
  size_t period = 1;
};

// The greatest suffix of `needle`, under the usual or the inverted order of bytes.
template <class View>
Result<Suffix> greatest_suffix(Meter& meter, View needle, bool inverted) {
  Suffix best;
  for (size_t rival = 1, matched = 0; rival + matched < needle.size();) {
    TRY(meter.charge());
    char ours = needle[best.start + matched];
    char theirs = needle[rival + matched];
    if (ours == theirs) {
      if (++matched < best.period) continue;
      rival += matched;
    } else if ((theirs < ours) != inverted) {
      rival += matched + 1;
      best.period = rival - best.start;
    } else {
      best = {rival++, 1};
    }
    matched = 0;
  }
  return best;
}

// Crochemore and Perrin's two-way search from position `at`: linear time and constant space.
template <class View>
[[gnu::noinline]] Result<size_t> two_way(Meter& meter, View text, View needle, size_t at) {
  Suffix usual = TRY(greatest_suffix(meter, needle, false));
  Suffix inverted = TRY(greatest_suffix(meter, needle, true));
  auto [cut, period] = usual.start > inverted.start ? usual : inverted;
  size_t size = needle.size();
  bool periodic = needle.part(0, cut) == needle.part(period, cut);
  size_t known = 0;  // how much of the needle's front is sure to match
  while (at + size <= text.size()) {
    size_t start = std::max(cut, known);
    size_t right = start;
    while (right < size && needle[right] == text[at + right]) ++right;
    TRY(meter.charge(1 + (right - start) / 4));
    if (right < size) {
      at += right - cut + 1;
      known = 0;
      continue;
    }
    if (known >= cut || needle.part(0, cut) == text.part(at, cut)) return at;
    at += periodic ? period : std::max(cut, size - cut) + 1;
    known = periodic ? size - period : 0;
  }
  return kNotFound;
}

// Skips to each occurrence of the needle's first byte, until near misses have cost more than the
// two-way search takes to prepare.
template <class View>
Result<size_t> search(Meter& meter, View text, View needle) {
  size_t size = needle.size();
  if (size > text.size()) return kNotFound;
  if (size == 0) return size_t{0};
  size_t end = text.size() - size + 1;
  uint64_t wasted = 0;
  for (size_t at = 0; at < end;) {
    size_t stop = at + std::min(end - at, kWindow);
    size_t found = text.scan(needle[0], at, stop);
    TRY(meter.charge(1 + (found - at) / Meter::kBytesPerStep));
    at = found;
    if (found == stop) continue;
    if (text[at + size - 1] == needle[size - 1]) {
      meter.spend(size / Meter::kBytesPerStep);
      if (size <= 2 || text.part(at, size) == needle.bytes) return at;
      wasted += size;
      if (wasted / 8 > at + size) return two_way(meter, text, needle, at);
    }
    ++at;
  }
  return kNotFound;
}

// Tests eight bytes at a time.
size_t count_byte(std::string_view text, char byte) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  constexpr uint64_t kLowBits = kOnes * 0x7F;
  size_t count = 0;
  for (; text.size() >= 8; text.remove_prefix(8)) {
    uint64_t word = 0;
    std::memcpy(&word, text.data(), 8);
    word ^= kOnes * static_cast<uint8_t>(byte);
    uint64_t zeros = ~(((word & kLowBits) + kLowBits) | word) >> 7 & kOnes;
    count += zeros * kOnes >> 56;
  }
  for (char other : text) count += other == byte ? 1 : 0;
  return count;
}

}  // namespace

Result<size_t> search_forwards(Meter& meter, std::string_view text, std::string_view needle) {
  return search<Oriented<false>>(meter, {text}, {needle});
}

Result<size_t> find_last(Meter& meter, std::string_view text, std::string_view needle) {
  size_t from_end = TRY(search<Oriented<true>>(meter, {text}, {needle}));
  return from_end == kNotFound ? kNotFound : text.size() - from_end - needle.size();
}

Result<size_t> count_matches(Meter& meter, std::string_view text, std::string_view needle,
                             size_t limit) {
  size_t count = 0;
  while (count < limit && !text.empty()) {
    if (needle.size() == 1) {
      std::string_view window = text.substr(0, kWindow);
      TRY(meter.charge_bytes(window.size()));
      count += count_byte(window, needle[0]);
      text.remove_prefix(window.size());
      continue;
    }
    size_t found = TRY(find_first(meter, text, needle));
    if (found == kNotFound) break;
    text.remove_prefix(found + needle.size());
    ++count;
  }
  return std::min(count, limit);
}

}  // namespace cloche
