// Doubles to and from decimal text, correctly rounded and spelled as Python spells them.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/vec.h"

namespace cloche::float_text {

// Reads the longest prefix that is a signed decimal number, "inf", "infinity" or "nan", in any
// case, and gives its size: 0 when there is none. Spaces and underscores are not accepted.
// A number too large becomes infinity. The caller charges for the text.
size_t parse_prefix(std::string_view text, double& number);
// The same, metered.
Result<size_t> parse_prefix(Meter& meter, std::string_view text, double& number);
// The same, when the number must be the whole text.
inline bool parse(std::string_view text, double& number) {
  return !text.empty() && parse_prefix(text, number) == text.size();
}

struct Style {
  char type = 'r';  // one of "eEfFgG" as in printf, or 'r' for the shortest text that reads back
  uint32_t precision = 0;
  bool alternate = false;         // '#': keeps the point, and the trailing zeros of 'g'
  bool add_dot_zero = false;      // never looks like an integer
  bool no_negative_zero = false;  // 'z'
};

// NaN is written without a sign.
Status append(Text& out, double number, Style style);
inline Status append_repr(Text& out, double number) {
  return append(out, number, {.add_dot_zero = true});
}

// The double nearest to `number` rounded to `places` decimal places, with ties to even.
// `places` may be negative, and then the result may be infinite.
double round_to_places(double number, int64_t places);

}  // namespace cloche::float_text
