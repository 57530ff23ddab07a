// The library's native readers of text and bytes give CPython's values, or fail where it does.
// Seeds: literals numbers datetime decimal csv binascii text data_modules
#include "comparison.h"

void cloche::fuzz::test(std::string_view input) {
  static Comparison comparison("reading.py");
  comparison.require_same("check(" + bytes_literal(input) + ")");
}
