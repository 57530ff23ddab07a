// `json` reads any bytes as CPython does, and writes the result back alike.
// Seeds: literals json
#include "comparison.h"

void cloche::fuzz::test(std::string_view input) {
  static Comparison comparison("json_round_trip.py");
  comparison.require_same("check(" + bytes_literal(input) + ")");
}
