// `re` gives CPython's matches and errors. An input is as for the regex target.
// Seeds: literals re
#include "comparison.h"

void cloche::fuzz::test(std::string_view input) {
  static Comparison comparison("matching.py");
  comparison.require_same("check(" + bytes_literal(input) + ")");
}
