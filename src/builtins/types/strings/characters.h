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

// Where the run that starts at byte `at` ends: the run of characters that have one of `properties`
// or, if `wanted` is false, of those that have none.
inline Result<size_t> skip_forwards(Meter& meter, Characters text, size_t at, unsigned properties,
                                    bool wanted = true) {
  constexpr size_t kPiece = 4096;
  for (size_t start = at; at < text.bytes.size(); start = at) {
    size_t stop = text.bytes.size() - at < kPiece ? text.bytes.size() : at + kPiece;
    for (size_t after = at; at < stop && text.has_any(text.next(after), properties) == wanted;)
      at = after;
    TRY(meter.charge((at - start) / 4));
    if (at < stop) break;
  }
  return at;
}

// Where the run that ends at byte `at` starts.
Result<size_t> skip_backwards(Meter& meter, Characters text, size_t at, unsigned properties,
                              bool wanted = true);

// Whether some character is `wanted` case and no other has another: islower() and isupper().
Result<bool> is_in_case(Meter& meter, Characters text, unicode::Property wanted);
Result<bool> is_titled(Meter& meter, Characters text);

enum class Recasing : uint8_t { Lower, Upper, Fold, Swap, Capitalize, Title };
Status recase(Characters text, Recasing recasing, Text& out);

enum Sides : uint8_t { kLeft = 1, kRight = 2, kBothSides = kLeft | kRight };
Result<std::string_view> strip_spaces(Meter& meter, Characters text, Sides sides);
Result<std::string_view> strip_any_of(Meter& meter, Characters text, Characters set, Sides sides);

}  // namespace cloche
