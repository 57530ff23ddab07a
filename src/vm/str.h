// str and bytes.
#pragma once

#include <cstring>
#include <string_view>

#include "vm/buffer.h"

namespace cloche {

// Never 0. The same on every platform.
constexpr uint32_t hash_text(std::string_view text) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  auto load = [&](size_t at, size_t count) {
    uint64_t word = 0;
    if (__builtin_is_constant_evaluated()) {
      while (count-- > 0) word = word << 8 | static_cast<uint8_t>(text[at + count]);
    } else {
      std::memcpy(&word, text.data() + at, count);
    }
    return word;
  };
  size_t size = text.size();
  uint64_t hash = (size + 1) * kOdd;
  auto mix = [&](uint64_t word) {
    hash = (hash ^ word) * kOdd;
    hash ^= hash >> 32;
  };
  if (size >= 8) {
    for (size_t at = 0; at + 8 < size; at += 8) mix(load(at, 8));
    mix(load(size - 8, 8));
  } else if (size >= 4) {
    mix(load(0, 4) << 32 | load(size - 4, 4));
  } else if (size > 0) {
    mix(load(0, 1) << 16 | load(size / 2, 1) << 8 | load(size - 1, 1));
  }
  auto folded = static_cast<uint32_t>(hash * kOdd >> 32);
  return folded != 0 ? folded : 1;
}

// memcmp's answer to equality, without its call for the short texts that most keys are.
inline bool same_bytes(const char* left, const char* right, size_t size) {
  auto ends_match = [&](auto width) {
    constexpr size_t kWidth = sizeof width;
    return std::memcmp(left, right, kWidth) == 0 &&
           std::memcmp(left + size - kWidth, right + size - kWidth, kWidth) == 0;
  };
  if (size > 16) return std::memcmp(left, right, size) == 0;
  if (size >= 8) return ends_match(uint64_t{});
  if (size >= 4) return ends_match(uint32_t{});
  return size == 0 || (ends_match(uint8_t{}) && left[size / 2] == right[size / 2]);
}

// Immutable bytes, with no final NUL.
struct Chars : Object {
  static constexpr size_t kMaxSize = INT32_MAX;
  static constexpr uint8_t kHasLinks = 1;

  // Follows a Chars that is long and not ASCII, or whose bytes lie in another object.
  struct Links {
    Blob* owner;
    Blob* offsets;
  };

  const char* data;
  uint32_t size;    // in bytes
  uint32_t length;  // what len() gives
  mutable uint32_t known_hash;

  std::string_view view() const { return {data, size}; }
  uint32_t hash() const { return known_hash != 0 ? known_hash : known_hash = hash_text(view()); }
  bool same_text(const Chars& other) const {
    return size == other.size && (this == &other || same_bytes(data, other.data, size));
  }
  // For filling what allocate() gave.
  char* writable() { return const_cast<char*>(data); }
  // The storage that it shares with other results of concatenation, or null. Of any two that have
  // the same, one is a prefix of the other.
  const Blob* shared_storage() const { return links() != nullptr ? links()->owner : nullptr; }

  Links* links() const {
    return (flags & kHasLinks) != 0 ? reinterpret_cast<Links*>(const_cast<Chars*>(this) + 1)
                                    : nullptr;
  }
  void fields(auto& visit) {
    if (Links* more = links()) visit(more->owner, more->offsets);
  }
};

// Well-formed UTF-8, lone surrogates allowed. Strings are not interned: compare with same_text().
// Whoever makes one vouches for its encoding; allocation charges the meter for the copy.
struct Str : Chars {
  static constexpr Kind kKind = Kind::Str;

  static Result<Str*> make(Vm& vm, std::string_view text);
  // Faster where the number of code points is known.
  static Result<Str*> make(Vm& vm, std::string_view text, size_t length);
  static Result<Str*> allocate(Vm& vm, uint64_t size, uint64_t length);
  static Str* ascii(char character);
  static Result<Str*> from_code_point(Vm& vm, char32_t point);
  // Amortised O(right) when `left` is itself the result of a concatenation.
  static Result<Str*> concat(Vm& vm, const Str& left, const Str& right);

  bool is_ascii() const { return size == length; }
  // The byte offset of code point `index`, which is at most `length`. Amortised O(1).
  Result<size_t> offset_of(Vm& vm, size_t index) const;
  // The code point index of byte `offset`, which is at most `size`. Amortised O(log n).
  Result<size_t> index_at(Vm& vm, size_t offset) const;
  // The text between two byte offsets.
  Result<Str*> substring(Vm& vm, size_t start, size_t end) const;
  // The one character at `index`, which is below `length`.
  Result<Str*> character(Vm& vm, size_t index) const;
};

struct Bytes : Chars {
  static constexpr Kind kKind = Kind::Bytes;

  static Result<Bytes*> make(Vm& vm, std::string_view bytes);
  static Result<Bytes*> allocate(Vm& vm, uint64_t size);
  static Result<Bytes*> concat(Vm& vm, const Bytes& left, const Bytes& right);
};

// A Str or Bytes of the first `size` bytes of `whole`, with which it shares its storage. That must
// be a shared_storage(), and a Str must be cut between code points.
Result<Chars*> shared_prefix(Vm& vm, const Chars& whole, size_t size);
// A Str or Bytes that has a shared_storage(). The text of a Str must be well-formed.
Result<Chars*> make_shared_text(Vm& vm, Kind kind, std::string_view text);

// The 128 strings of one ASCII character.
extern Str* const kAsciiCharacters;

inline Str* Str::ascii(char character) { return kAsciiCharacters + (character & 0x7F); }

// A frozen string over ASCII text that lives for ever.
constexpr Str constant_str(std::string_view text) {
  auto size = static_cast<uint32_t>(text.size());
  uint32_t hash = hash_text(text);
  return {{{Kind::Str, Mark::Frozen, 0, 0, hash | 1U << 31}, text.data(), size, size, hash}};
}

template <size_t kSize>
struct Literal {
  constexpr Literal(const char (&text)[kSize]) {
    for (size_t i = 0; i < kSize; ++i) bytes[i] = text[i];
  }
  constexpr std::string_view view() const { return {bytes, kSize - 1}; }
  char bytes[kSize] = {};
};

template <Literal kText>
inline constinit Str kConstantStr = constant_str(kText.view());

// "name"_s is a Str* that costs nothing at run time. ASCII only.
template <Literal kText>
constexpr Str* operator""_s() {
  return &kConstantStr<kText>;
}

}  // namespace cloche
