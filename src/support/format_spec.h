// Python's format mini-language, and the padding and digit grouping that it asks for.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/vec.h"

namespace cloche {

// [[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]
// A character that was not given is 0.
struct FormatSpec {
  static constexpr int64_t kNoPrecision = -1;

  char32_t fill = ' ';
  char align = '>';  // one of "<>^="
  char sign = 0;     // one of "+- "
  bool no_negative_zero = false;
  bool alternate = false;
  char grouping = 0;  // ',' or '_'
  char fraction_grouping = 0;
  int64_t width = 0;
  int64_t precision = kNoPrecision;
  char32_t type = 0;
};

// What is being formatted, which decides the defaults.
struct FormatSubject {
  std::string_view type_name;
  char default_align;
  char default_type;
};

// Fills in `spec` from UTF-8 `text`. Gives false when it is malformed, with the message of the
// ValueError in `error`. Whether the subject supports the type is left to the caller.
Result<bool> parse_format_spec(std::string_view text, FormatSubject subject, FormatSpec& spec,
                               Text& error);
// Appends "Unknown format code 'q' for object of type 'int'".
Status describe_unknown_format_code(Text& error, char32_t type, std::string_view type_name);

// Appends `body`, which has `length` code points, padded to the width.
Status append_padded(Text& out, std::string_view body, size_t length, const FormatSpec& spec);

// A number as ASCII text, in the parts between which fill and separators go.
struct NumberParts {
  bool negative = false;
  std::string_view prefix;  // "0x"
  std::string_view digits;  // the whole part, which is empty for "inf" and "nan"
  std::string_view rest;    // ".50e+07"

  // Splits decimal text such as "-12.50e+07".
  static NumberParts split(std::string_view text);
};

// Appends the number with its sign, separators and padding.
Status append_number(Text& out, NumberParts number, const FormatSpec& spec);

}  // namespace cloche
