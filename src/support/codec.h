// Conversion between the engine's UTF-8 and the text encodings, with Python's error handlers.
#pragma once

#include <string_view>

#include "support/vec.h"

namespace cloche::codec {

struct Encoding {
  enum class Scheme : uint8_t { Utf8, Utf16, Utf32, Ascii, Latin1, CodePage, Escaped, RawEscaped };
  // `Marked` writes a byte order mark, and reads one if it is there.
  enum class Order : uint8_t { Little, Big, Marked };

  std::string_view name;     // as codecs.lookup() gives it
  std::string_view aliases;  // normalised, with a space on both sides of each
  Scheme scheme;
  Order order = Order::Little;
  const char16_t* upper_half = nullptr;  // of a code page; U+FFFD marks a gap
};

// Null for an unknown name. Letter case and punctuation matter as little as in CPython.
const Encoding* find_encoding(std::string_view name);
const Encoding& default_encoding();

// An unknown handler acts as the strict one, since Python complains of it only when it is needed.
enum class Handler : uint8_t {
  Strict,
  Ignore,
  Replace,
  BackslashReplace,
  XmlCharRefReplace,
  NameReplace,
  SurrogateEscape,
  SurrogatePass,
  Unknown,
};
Handler find_handler(std::string_view name);

// The fields of a UnicodeError. Positions count code points of text, or bytes.
struct Fault {
  std::string_view encoding;
  std::string_view object;  // the input, less a UTF-8 signature
  size_t start = 0;
  size_t end = 0;
  std::string_view reason;
};

// Each appends to `out` and charges its meter. A failure is a stop, or else `fault` describes it.
Status encode(const Encoding& encoding, std::string_view text, Handler handler, Text& out,
              Fault& fault);
Status decode(const Encoding& encoding, std::string_view bytes, Handler handler, Text& out,
              Fault& fault);

}  // namespace cloche::codec
