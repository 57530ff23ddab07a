#include <charconv>

#include "support/codec.h"
#include "support/escape.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::codec {
namespace {

using enum Encoding::Scheme;

constexpr char32_t kByteOrderMark = 0xFEFF;

struct Encoder {
  const Encoding& encoding;
  std::string_view text;
  Handler handler;
  Text& out;
  Fault& fault;

  Status run() {
    if (encoding.order == Encoding::Order::Marked) TRY(put(kByteOrderMark));
    for (size_t at = 0; at < text.size();) {
      TRY(out.meter().charge(2));
      size_t start = at;
      char32_t point = utf8::next(text, at);
      TRY(can_encode(point) ? put(point) : handle(point, start));
    }
    return {};
  }

  bool has_wide_units() const { return encoding.scheme == Utf16 || encoding.scheme == Utf32; }
  bool is_unicode() const { return encoding.scheme == Utf8 || has_wide_units(); }

  // The byte for `point` in a single-byte encoding, or -1.
  int byte_for(char32_t point) const {
    if (point < (encoding.scheme == Latin1 ? 0x100 : 0x80)) return static_cast<int>(point);
    if (encoding.scheme != CodePage || point == 0xFFFD) return -1;
    size_t found = std::u16string_view(encoding.upper_half, 128).find(static_cast<char16_t>(point));
    out.meter().spend(8);
    return found < 128 && point < 0x10000 ? static_cast<int>(found + 128) : -1;
  }

  bool can_encode(char32_t point) const {
    if (is_unicode()) return !utf8::is_surrogate(point) || handler == Handler::SurrogatePass;
    return encoding.scheme == Escaped || encoding.scheme == RawEscaped || byte_for(point) >= 0;
  }

  Status put_unit(char32_t unit, size_t size) {
    char* to = TRY(out.extend(size));
    bool big = encoding.order == Encoding::Order::Big;
    for (size_t i = 0; i < size; ++i) to[big ? size - 1 - i : i] = static_cast<char>(unit >> 8 * i);
    return {};
  }

  Status put(char32_t point) {
    switch (encoding.scheme) {
      case Utf8:
        return utf8::append(out, point);
      case Utf16:
        if (point < 0x10000) return put_unit(point, 2);
        TRY(put_unit(0xD800 + ((point - 0x10000) >> 10), 2));
        return put_unit(0xDC00 + (point & 0x3FF), 2);
      case Utf32:
        return put_unit(point, 4);
      case Escaped:
        if (point < ' ' || point > '~' || point == '\\') return append_escape(out, point);
        return put_unit(point, 1);
      case RawEscaped:
        return point < 0x100 ? put_unit(point, 1) : append_numeric_escape(out, point);
      default:
        return put_unit(byte_for(point), 1);
    }
  }

  Status handle(char32_t point, size_t at) {
    Text substitute(out.meter());
    switch (handler) {
      case Handler::Ignore:
        return {};
      case Handler::Replace:
        return put('?');
      case Handler::XmlCharRefReplace: {
        char digits[8];
        TRY(substitute.add("&#"));
        TRY(substitute.add({digits, std::to_chars(digits, digits + 8, uint32_t{point}).ptr}));
        TRY(substitute.add(';'));
        break;
      }
      case Handler::NameReplace:
        if (unicode::Name name = unicode::name_of(point); name.size > 0) {
          TRY(out.meter().charge(name.size));
          TRY(substitute.add("\\N{"));
          TRY(substitute.add(name.view()));
          TRY(substitute.add('}'));
          break;
        }
        [[fallthrough]];
      case Handler::BackslashReplace:
        TRY(append_numeric_escape(substitute, point));
        break;
      case Handler::SurrogateEscape:
        if (point >= 0xDC80 && point <= 0xDCFF && !has_wide_units()) return put_unit(point, 1);
        [[fallthrough]];
      default:
        return refuse(at);
    }
    for (char letter : substitute) TRY(put(letter));
    return {};
  }

  // Most encodings report the whole run of characters that they cannot encode.
  Status refuse(size_t at) {
    size_t start = utf8::length(text.substr(0, at));
    size_t end = start;
    while (at < text.size() && !can_encode(utf8::next(text, at))) {
      TRY(out.meter().charge());
      ++end;
      if (has_wide_units()) break;
    }
    fault = {encoding.scheme == Utf8 ? "utf-8" : encoding.name, text, start, end,
             "surrogates not allowed"};
    if (encoding.scheme == Ascii) fault.reason = "ordinal not in range(128)";
    if (encoding.scheme == Latin1)
      fault = {"latin-1", text, start, end, "ordinal not in range(256)"};
    if (encoding.scheme == CodePage)
      fault = {"charmap", text, start, end, "character maps to <undefined>"};
    return Failure{};
  }
};

}  // namespace

Status encode(const Encoding& encoding, std::string_view text, Handler handler, Text& out,
              Fault& fault) {
  TRY(out.meter().charge_bytes(text.size()));
  // Every surrogate starts with the byte ED.
  if (&encoding == &default_encoding() && text.find('\xED') == std::string_view::npos)
    return out.add(text);
  if ((encoding.scheme == Ascii || encoding.scheme == Latin1) && utf8::is_ascii(text))
    return out.add(text);
  return Encoder{encoding, text, handler, out, fault}.run();
}

}  // namespace cloche::codec
