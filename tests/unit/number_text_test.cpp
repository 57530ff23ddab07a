#include <doctest/doctest.h>

#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "support/float_text.h"
#include "support/format_spec.h"

namespace cloche {
namespace {

std::string text_of(double number, float_text::Style style) {
  Meter meter;
  Text text(meter);
  REQUIRE(float_text::append(text, number, style).ok());
  return std::string(text.view());
}

// The padded number, or the error in the spec.
std::string laid_out(std::string_view number, std::string_view spec_text) {
  Meter meter;
  Text text(meter);
  FormatSpec spec;
  if (parse_format_spec(spec_text, {"float", '>', 0}, spec, text).take()) {
    REQUIRE(append_number(text, NumberParts::split(number), spec).ok());
  }
  return std::string(text.view());
}

}  // namespace

TEST_CASE("repr is the shortest text that reads back") {
  constexpr float_text::Style kRepr{.add_dot_zero = true};
  CHECK(text_of(0.1 + 0.2, kRepr) == "0.30000000000000004");
  CHECK(text_of(-0.0, kRepr) == "-0.0");
  CHECK(text_of(1e15, kRepr) == "1000000000000000.0");
  CHECK(text_of(1e16, kRepr) == "1e+16");
  CHECK(text_of(0.0001, kRepr) == "0.0001");
  CHECK(text_of(0.00001, kRepr) == "1e-05");
  CHECK(text_of(5e-324, kRepr) == "5e-324");
}

TEST_CASE("fixed, exponent and general notation and rounding agree with printf") {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    double number =
        std::ldexp(static_cast<int>(random() % 2001) - 1000, static_cast<int>(random() % 140) - 80);
    if (round % 2 == 0) number /= 10;
    uint32_t precision = random() % 20;
    char expected[128];
    for (char type : {'e', 'G', 'f'}) {
      const char format[] = {'%', '.', '*', type, '\0'};
      std::snprintf(expected, sizeof expected, format, precision, number);
      CHECK(text_of(number, {type, precision}) == expected);
    }
    CHECK(float_text::round_to_places(number, precision) == std::stod(expected));
  }
  CHECK(float_text::round_to_places(250, -2) == 200);
  CHECK(float_text::round_to_places(950.5, -2) == 1000);
}

TEST_CASE("parsing takes Python's spellings only") {
  double number = 0;
  CHECK((float_text::parse("+1.5e3", number) && number == 1500));
  CHECK((float_text::parse("-Infinity", number) && number == -HUGE_VAL));
  CHECK((float_text::parse("1e999", number) && number == HUGE_VAL));
  for (const char* text : {"", "+", "+-1", ".", "1e", "nan(1)", "0x1", " 1"}) {
    CHECK_FALSE(float_text::parse(text, number));
  }
}

TEST_CASE("a format spec places signs, separators and fill") {
  CHECK(laid_out("1234567.5", ",") == "1,234,567.5");
  CHECK(laid_out("1234", "08,") == "0,001,234");
  CHECK(laid_out("-12", "*=6") == "-***12");
  CHECK(laid_out("12", "é^+6") == "é+12éé");
  CHECK(laid_out("1.2345678e+05", "._") == "1.234_567_8e+05");
  CHECK(laid_out("inf", "06,") == "000inf");
  CHECK(laid_out("1", ",_") == "Cannot specify both ',' and '_'.");
  CHECK(laid_out("1", ",x") == "Cannot specify ',' with 'x'.");
  CHECK(laid_out("1", ".f") == "Format specifier missing precision");
  CHECK(laid_out("1", "ff") == "Invalid format specifier 'ff' for object of type 'float'");
}

}  // namespace cloche
