#include <algorithm>

#include "support/ascii.h"
#include "support/codec.h"
#include "support/escape.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::codec {
namespace {

using enum Encoding::Scheme;

constexpr char32_t kReplacementCharacter = 0xFFFD;

// Each read_ function consumes at least one byte.
struct Decoder {
  const Encoding& encoding;
  std::string_view bytes;
  Handler handler;
  Text& out;
  Fault& fault;
  size_t at = 0;
  bool big_endian = encoding.order == Encoding::Order::Big;

  Status run() {
    if (encoding.order == Encoding::Order::Marked) read_mark();
    while (at < bytes.size()) {
      TRY(out.meter().charge(2));
      TRY(read());
    }
    return {};
  }

  Status read() {
    switch (encoding.scheme) {
      case Utf8:
        return read_utf8();
      case Utf16:
        return read_utf16();
      case Utf32:
        return read_utf32();
      case Escaped:
      case RawEscaped:
        return read_escaped();
      default:
        return read_single_byte();
    }
  }

  size_t left() const { return bytes.size() - at; }
  uint8_t byte(size_t offset) const { return static_cast<uint8_t>(bytes[at + offset]); }

  char32_t unit(size_t offset, size_t size) const {
    char32_t value = 0;
    for (size_t i = 0; i < size; ++i)
      value = value << 8 | byte(offset + (big_endian ? i : size - 1 - i));
    return value;
  }

  Status accept(size_t size, char32_t point) {
    at += size;
    return utf8::append(out, point);
  }

  void read_mark() {
    if (encoding.scheme == Utf8) {
      if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
      return;
    }
    size_t size = encoding.scheme == Utf16 ? 2 : 4;
    if (left() < size) return;
    big_endian = unit(0, size) == char32_t{0xFFFE} << 8 * (size - 2);
    if (unit(0, size) == 0xFEFF) at = size;
  }

  Status read_single_byte() {
    char32_t point = byte(0);
    if (point < 0x80 || encoding.scheme == Latin1) return accept(1, point);
    if (encoding.scheme == Ascii) return reject(1, "ordinal not in range(128)");
    point = encoding.upper_half[point - 0x80];
    if (point == kReplacementCharacter) return reject(1, "character maps to <undefined>");
    return accept(1, point);
  }

  Status read_utf8() {
    constexpr size_t kWindow = size_t{1} << 16;
    size_t valid = utf8::valid_prefix(bytes.substr(at, kWindow), handler == Handler::SurrogatePass
                                                                     ? utf8::Surrogates::Allowed
                                                                     : utf8::Surrogates::Refused);
    if (valid > 0) {
      TRY(out.meter().charge(valid / 4));
      at += valid;
      return out.add(bytes.substr(at - valid, valid));
    }
    uint8_t lead = byte(0);
    if (lead < 0xC2 || lead > 0xF4) return reject(1, "invalid start byte");
    // The second byte's range is what rules out overlong forms, surrogates and excess.
    uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    size_t size = 1;
    for (; size < left() && byte(size) >= low && byte(size) <= high; ++size) {
      low = 0x80;
      high = 0xBF;
    }
    return reject(size, size == left() ? "unexpected end of data" : "invalid continuation byte");
  }

  Status read_utf16() {
    if (left() < 2) return reject(left(), "truncated data");
    char32_t first = unit(0, 2);
    if (!utf8::is_surrogate(first)) return accept(2, first);
    if (first < 0xDC00 && left() >= 4 && (unit(2, 2) & 0xFC00) == 0xDC00)
      return accept(4, 0x10000 + ((first & 0x3FF) << 10 | (unit(2, 2) & 0x3FF)));
    if (handler == Handler::SurrogatePass) return accept(2, first);
    if (first >= 0xDC00) return reject(2, "illegal encoding");
    if (left() < 4) return reject(left(), "unexpected end of data");
    return reject(2, "illegal UTF-16 surrogate");
  }

  Status read_utf32() {
    if (left() < 4) return reject(left(), "truncated data");
    char32_t point = unit(0, 4);
    if (point > utf8::kMaxCodePoint) return reject(4, "code point not in range(0x110000)");
    if (utf8::is_surrogate(point) && handler != Handler::SurrogatePass)
      return reject(4, "code point in surrogate code point range(0xd800, 0xe000)");
    return accept(4, point);
  }

  Status read_escaped() {
    constexpr std::string_view kLetters = "\\'\"abfnrtv";
    constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
    bool raw = encoding.scheme == RawEscaped;
    if (byte(0) != '\\') return accept(1, byte(0));
    if (left() == 1) return raw ? accept(1, '\\') : reject(1, "\\ at end of string");
    char letter = bytes[at + 1];
    if (letter == 'u') return read_hex_escape(4, "truncated \\uXXXX escape");
    if (letter == 'U') return read_hex_escape(8, "truncated \\UXXXXXXXX escape");
    if (!raw) {
      if (letter == 'x') return read_hex_escape(2, "truncated \\xXX escape");
      if (letter == 'N') return read_named_escape();
      if (letter >= '0' && letter <= '7') return read_octal_escape();
      if (size_t index = kLetters.find(letter); index < kLetters.size())
        return accept(2, kMeanings[index]);
      if (letter == '\n') {
        at += 2;
        return {};
      }
    }
    TRY(accept(1, '\\'));
    return accept(1, byte(0));
  }

  Status read_hex_escape(size_t digits, std::string_view truncated) {
    char32_t point = 0;
    for (size_t size = 2; size < 2 + digits; ++size) {
      int digit = size < left() ? ascii::hex_digit_value(bytes[at + size]) : -1;
      if (digit < 0) return reject(size, truncated);
      point = point << 4 | digit;
    }
    if (point <= utf8::kMaxCodePoint) return accept(2 + digits, point);
    return reject(2 + digits, encoding.scheme == Escaped ? "illegal Unicode character"
                                                         : "\\Uxxxxxxxx out of range");
  }

  Status read_octal_escape() {
    char32_t point = 0;
    size_t size = 1;
    for (; size < 4 && size < left() && byte(size) >= '0' && byte(size) <= '7'; ++size)
      point = point << 3 | (byte(size) - '0');
    return accept(size, point);
  }

  Status read_named_escape() {
    constexpr std::string_view kMalformed = "malformed \\N character escape";
    if (left() == 2 || byte(2) != '{') return reject(2, kMalformed);
    size_t close = std::min(bytes.find('}', at), bytes.size()) - at;
    TRY(out.meter().charge(unicode::kStepsPerLookup + close / Meter::kBytesPerStep));
    if (close == left() || close == 3) return reject(close, kMalformed);
    char32_t point = unicode::lookup(bytes.substr(at + 3, close - 3));
    if (point == unicode::kNoCharacter) return reject(close + 1, "unknown Unicode character name");
    return accept(close + 1, point);
  }

  Status reject(size_t size, std::string_view reason) {
    switch (handler) {
      case Handler::Ignore:
        at += size;
        return {};
      case Handler::Replace:
        return accept(size, kReplacementCharacter);
      case Handler::BackslashReplace:
        for (; size > 0; --size, ++at) TRY(append_numeric_escape(out, byte(0)));
        return {};
      case Handler::SurrogateEscape:
        if (byte(0) < 0x80) break;
        for (; size > 0 && byte(0) >= 0x80; --size) TRY(accept(1, 0xDC00 + byte(0)));
        return {};
      default:
        break;
    }
    fault = {name_in_errors(), bytes, at, at + size, reason};
    return Failure{};
  }

  std::string_view name_in_errors() const {
    switch (encoding.scheme) {
      case Utf8:
        return "utf-8";
      case Utf16:
        return big_endian ? "utf-16-be" : "utf-16-le";
      case Utf32:
        return big_endian ? "utf-32-be" : "utf-32-le";
      case CodePage:
        return "charmap";
      case Escaped:
        return "unicodeescape";
      case RawEscaped:
        return "rawunicodeescape";
      default:
        return encoding.name;
    }
  }
};

}  // namespace

Status decode(const Encoding& encoding, std::string_view bytes, Handler handler, Text& out,
              Fault& fault) {
  TRY(out.meter().charge_bytes(bytes.size()));
  if ((encoding.scheme == Ascii || encoding.scheme == Latin1) && utf8::is_ascii(bytes))
    return out.add(bytes);
  return Decoder{encoding, bytes, handler, out, fault}.run();
}

}  // namespace cloche::codec
