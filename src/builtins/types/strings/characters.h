// The content of a str, bytes or bytearray, seen as characters, and the algorithms on it that need
// no heap: classification, case conversion and stripping.
#pragma once

#include <array>
#include <string_view>

#include "support/unicode.h"
#include "support/utf8.h"
#include "support/vec.h"

namespace cloche {

// Bytes have ASCII's letters and digits, and fewer spaces and line breaks than ASCII text.
enum class Alphabet : uint8_t { Bytes, Ascii, Unicode };

// The unicode::Property bits of each byte, for Alphabet::Bytes and Alphabet::Ascii.
extern const std::array<uint16_t, 256> kByteProperties[2];

struct Characters {
  std::string_view bytes;
  Alphabet alphabet;

  // Whether a character may take several bytes.
  bool is_wide() const { return alphabet == Alphabet::Unicode; }

  char32_t next(size_t& at) const {
    return is_wide() ? utf8::next(bytes, at) : static_cast<uint8_t>(bytes[at++]);
  }
  char32_t previous(size_t& at) const {
    return is_wide() ? utf8::previous(bytes, at) : static_cast<uint8_t>(bytes[--at]);
  }

  bool has_any(char32_t point, unsigned properties) const {
    if (is_wide() && point >= 0x80) return unicode::has_any(point, properties);
    return (kByteProperties[alphabet != Alphabet::Bytes][point] & properties) != 0;
  }
};

// skip_forwards() and skip_backwards() for runs that are long or leave ASCII.
Result<size_t> skip_slowly(Meter& meter, Characters text, size_t at, unsigned properties,
                           bool wanted, bool backwards);

// A run up to this long is scanned in line, and is paid for by whatever is made of it.
constexpr size_t kShortRun = 128;

// Where the run that starts at byte `at` ends: the run of characters that have one of `properties`
// or, if `wanted` is false, of those that have none.
[[gnu::always_inline]] inline Result<size_t> skip_forwards(Meter& meter, const Characters& text,
                                                           size_t at, unsigned properties,
                                                           bool wanted = true) {
  size_t stop = text.bytes.size() - at < kShortRun ? text.bytes.size() : at + kShortRun;
  for (; at < stop; ++at) {
    auto byte = static_cast<uint8_t>(text.bytes[at]);
    if (byte >= 0x80) break;
    if (text.has_any(byte, properties) != wanted) return at;
  }
  return at == text.bytes.size() ? at : skip_slowly(meter, text, at, properties, wanted, false);
}

// Where the run that ends at byte `at` starts.
[[gnu::always_inline]] inline Result<size_t> skip_backwards(Meter& meter, const Characters& text,
                                                            size_t at, unsigned properties,
                                                            bool wanted = true) {
  for (size_t stop = at < kShortRun ? 0 : at - kShortRun; at > stop; --at) {
    auto byte = static_cast<uint8_t>(text.bytes[at - 1]);
    if (byte >= 0x80) break;
    if (text.has_any(byte, properties) != wanted) return at;
  }
  return at == 0 ? at : skip_slowly(meter, text, at, properties, wanted, true);
}

// Whether some character is `wanted` case and no other has another: islower() and isupper().
Result<bool> is_in_case(Meter& meter, const Characters& text, unicode::Property wanted);
Result<bool> is_titled(Meter& meter, Characters text);

enum class Recasing : uint8_t { Lower, Upper, Fold, Swap, Capitalize, Title };
Status recase(const Characters& text, Recasing recasing, Text& out);

enum Sides : uint8_t { kLeft = 1, kRight = 2, kBothSides = kLeft | kRight };
Result<std::string_view> strip_any_of(Meter& meter, const Characters& text, const Characters& set,
                                      Sides sides);

}  // namespace cloche
