// Backslash escapes and quoted literals. Each function charges the meter of `out`.
#pragma once

#include <string_view>

#include "support/vec.h"

namespace cloche {

// Appends the last `digits` hexadecimal digits of `number`, in lower case.
Status append_hex(Text& out, uint32_t number, size_t digits);

// Appends the shortest of \xNN, \uNNNN and \UNNNNNNNN.
Status append_numeric_escape(Text& out, char32_t point);

// Appends the escape of a character that cannot stand for itself: \\, \n, \t, \r or a number.
Status append_escape(Text& out, char32_t point);

// Appends `text` with everything beyond ASCII escaped, as ascii() does to a repr.
Status append_as_ascii(Text& out, std::string_view text);

// What stands between the quotes. A bytearray escapes apostrophes whichever quotes it gets.
enum class Quoted : uint8_t { Str, Bytes, ByteArray };

// Appends `content` as repr() quotes it, without a prefix.
Status append_quoted(Text& out, std::string_view content, Quoted kind = Quoted::Str);

}  // namespace cloche
