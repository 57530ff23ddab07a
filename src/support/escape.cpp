#include "support/escape.h"

#include "support/ascii.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche {

Status append_hex(Text& out, uint32_t number, size_t digits) {
  char* to = TRY(out.extend(digits));
  for (; digits > 0; number >>= 4) to[--digits] = ascii::kHexDigits[number & 15];
  return out.meter().charge();
}

Status append_numeric_escape(Text& out, char32_t point) {
  TRY(out.add(point < 0x100 ? "\\x" : point < 0x10000 ? "\\u" : "\\U"));
  return append_hex(out, point, point < 0x100 ? 2 : point < 0x10000 ? 4 : 8);
}

Status append_escape(Text& out, char32_t point) {
  TRY(out.meter().charge());
  switch (point) {
    case '\\':
      return out.add("\\\\");
    case '\'':
      return out.add("\\'");
    case '\n':
      return out.add("\\n");
    case '\r':
      return out.add("\\r");
    case '\t':
      return out.add("\\t");
    default:
      return append_numeric_escape(out, point);
  }
}

Status append_as_ascii(Text& out, std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    TRY(out.meter().charge());
    char32_t point = utf8::next(text, at);
    TRY(point < 0x80 ? out.add(static_cast<char>(point)) : append_numeric_escape(out, point));
  }
  return {};
}

Status append_quoted(Text& out, std::string_view content, Quoted kind) {
  constexpr size_t kAbsent = std::string_view::npos;
  constexpr size_t kPiece = 4096;
  TRY(out.meter().charge_bytes(content.size()));
  char quote = content.find('\'') != kAbsent && content.find('"') == kAbsent ? '"' : '\'';
  bool escapes_apostrophe = quote == '\'' || kind == Quoted::ByteArray;
  TRY(out.add(quote));
  size_t copied = 0;
  auto is_plain_ascii = [escapes_apostrophe](char byte) {
    return byte >= ' ' && byte <= '~' && byte != '\\' && !(byte == '\'' && escapes_apostrophe);
  };
  for (size_t at = 0; at < content.size();) {
    size_t start = at;
    size_t stop = content.size() - at < kPiece ? content.size() : at + kPiece;
    while (at < stop && is_plain_ascii(content[at])) ++at;
    TRY(out.meter().charge(1 + (at - start) / 4));
    if (at == stop) continue;
    start = at;
    char32_t point =
        kind == Quoted::Str ? utf8::next(content, at) : static_cast<uint8_t>(content[at++]);
    if (kind == Quoted::Str && point >= 0x80 && unicode::is_printable(point)) continue;
    TRY(out.add(content.substr(copied, start - copied)));
    TRY(append_escape(out, point));
    copied = at;
  }
  TRY(out.add(content.substr(copied)));
  return out.add(quote);
}

}  // namespace cloche
