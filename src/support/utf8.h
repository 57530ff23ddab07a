// UTF-8 as the engine stores it: a lone surrogate is allowed, and takes three bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/vec.h"

namespace cloche::utf8 {

constexpr char32_t kMaxCodePoint = 0x10FFFF;

constexpr bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }
constexpr bool is_surrogate(char32_t point) { return point >= 0xD800 && point <= 0xDFFF; }

// The size of the sequence that starts with `lead`.
constexpr size_t width(char lead) {
  auto byte = static_cast<uint8_t>(lead);
  return byte < 0x80 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

// The code point at byte `at` of well-formed `text`. Moves `at` past it.
constexpr char32_t next(std::string_view text, size_t& at) {
  char32_t point = static_cast<uint8_t>(text[at++]);
  if (point < 0x80) return point;
  size_t size = width(static_cast<char>(point));
  point &= 0xFFU >> (size + 1);
  while (--size > 0 && at < text.size()) point = point << 6 | (text[at++] & 0x3F);
  return point;
}

// The code point that ends before byte `at`, which is above 0. Moves `at` to its start.
constexpr char32_t previous(std::string_view text, size_t& at) {
  do --at;
  while (at > 0 && is_continuation(text[at]));
  size_t start = at;
  return next(text, start);
}

// Writes up to four bytes and gives their number.
size_t encode(char32_t point, char* out);
Status append(Text& out, char32_t point);

bool is_ascii(std::string_view text);
// The number of code points in well-formed `text`.
size_t length(std::string_view text);

enum class Surrogates : bool { Refused, Allowed };
// The size of the longest well-formed prefix.
size_t valid_prefix(std::string_view bytes, Surrogates surrogates);
inline bool is_valid(std::string_view bytes) {
  return valid_prefix(bytes, Surrogates::Allowed) == bytes.size();
}
// Whether a code point of well-formed `text` starts at `offset`, or the text ends there.
constexpr bool is_boundary(std::string_view text, uint64_t offset) {
  return offset < text.size() ? !is_continuation(text[static_cast<size_t>(offset)])
                              : offset == text.size();
}

}  // namespace cloche::utf8
