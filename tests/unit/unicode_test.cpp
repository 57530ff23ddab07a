#include "support/unicode.h"

#include <doctest/doctest.h>

#include <string>

namespace cloche::unicode {

TEST_CASE("character properties") {
  CHECK(is_identifier_start(U'_'));
  CHECK_FALSE(is_identifier_start(U'1'));
  CHECK(is_space(0x1C));
  CHECK(is_case_ignorable(U'\''));
  CHECK(decimal_value(U'٣') == 3);
  CHECK(decimal_value(U'²') == -1);
  CHECK(digit_value(U'²') == 2);
  CHECK(numeric_value(U'½') == 0.5);
  CHECK(std::string(category(0xFFFFFFFF)) == "Cn");
  CHECK(full_case(U'ß', Case::Upper).size() == 2);
  CHECK(is_lower(to_lower(U'Ж')));
}

TEST_CASE("a name leads back to its character") {
  for (char32_t point = 0; point < 0x33000; point += 7) {
    Name name = name_of(point);
    if (name.size > 0) REQUIRE(uint32_t{lookup(name.view())} == uint32_t{point});
  }
  CHECK(std::string(name_of(U'é').view()) == "LATIN SMALL LETTER E WITH ACUTE");
  CHECK(uint32_t{lookup("line feed")} == 10);
  CHECK(uint32_t{lookup("HANGUL SYLLABLE X")} == uint32_t{kNoCharacter});
}

TEST_CASE("normalisation") {
  auto normalized = [](std::string_view text, Form form) {
    Meter meter;
    Text out(meter);
    REQUIRE(normalize(text, form, out).ok());
    return std::string(out.view());
  };
  CHECK(normalized("\u1E0B\u0323", Form::NFC) == "\u1E0D\u0307");
  CHECK(normalized("\uAC01", Form::NFD) == "\u1100\u1161\u11A8");
  CHECK(normalized("\u1100\u1161\u11A8", Form::NFC) == "\uAC01");
  CHECK(normalized("\uFB01\u212B", Form::NFKC) == "fi\u00C5");
}

}  // namespace cloche::unicode
