#include "support/utf8.h"

#include <cstring>

namespace cloche::utf8 {
namespace {

constexpr uint64_t kHighBits = 0x8080808080808080;

uint64_t word_at(std::string_view text, size_t at) {
  uint64_t word = 0;
  std::memcpy(&word, text.data() + at, sizeof word);
  return word;
}

// The index of the first byte from `at` on that is not ASCII, or the size.
size_t skip_ascii(std::string_view text, size_t at) {
  while (at + 8 <= text.size() && (word_at(text, at) & kHighBits) == 0) at += 8;
  while (at < text.size() && static_cast<uint8_t>(text[at]) < 0x80) ++at;
  return at;
}

}  // namespace

size_t encode(char32_t point, char* out) {
  if (point < 0x80) {
    out[0] = static_cast<char>(point);
    return 1;
  }
  size_t size = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i > 0; --i, point >>= 6) {
    out[i] = static_cast<char>(0x80 | (point & 0x3F));
  }
  out[0] = static_cast<char>(0xF00 >> size | point);
  return size;
}

Status append(Text& out, char32_t point) {
  char bytes[4];
  return out.add({bytes, encode(point, bytes)});
}

bool is_ascii(std::string_view text) { return skip_ascii(text, 0) == text.size(); }

size_t length(std::string_view text) {
  size_t continuations = 0;
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    uint64_t word = word_at(text, at);
    // One bit in each byte of the form 10xxxxxx, summed by the multiplication.
    continuations += ((word & ~(word << 1) & kHighBits) >> 7) * 0x0101010101010101 >> 56;
  }
  for (; at < text.size(); ++at) continuations += is_continuation(text[at]) ? 1 : 0;
  return text.size() - continuations;
}

size_t valid_prefix(std::string_view bytes, Surrogates surrogates) {
  constexpr char32_t kSmallestOfWidth[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t at = 0;
  while ((at = skip_ascii(bytes, at)) < bytes.size()) {
    auto lead = static_cast<uint8_t>(bytes[at]);
    size_t size = width(bytes[at]);
    if (lead < 0xC2 || lead > 0xF4 || size > bytes.size() - at) return at;
    for (size_t i = 1; i < size; ++i) {
      if (!is_continuation(bytes[at + i])) return at;
    }
    size_t end = at;
    char32_t point = next(bytes, end);
    if (point < kSmallestOfWidth[size] || point > kMaxCodePoint) return at;
    if (is_surrogate(point) && surrogates == Surrogates::Refused) return at;
    at = end;
  }
  return at;
}

}  // namespace cloche::utf8
