// The compiler accepts the same source as CPython's. Neither runs it.
// Seeds: statements
#include "comparison.h"

void cloche::fuzz::test(std::string_view input) {
  static Comparison comparison("compiling.py");
  comparison.require_same("check(" + bytes_literal(input) + ")");
}
