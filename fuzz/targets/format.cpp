// Format specs, str.format and `%` give CPython's text, or fail where it does.
// Seeds: literals text numbers decimal
#include "comparison.h"

void cloche::fuzz::test(std::string_view input) {
  static Comparison comparison("format_specs.py");
  comparison.require_same("check(" + bytes_literal(input) + ")");
}
