#include "support/search.h"

#include <doctest/doctest.h>

#include <random>
#include <string>

namespace cloche {

TEST_CASE("search agrees with the standard library on repetitive text") {
  Meter meter;
  std::mt19937 random(1);
  auto repetitive = [&](const std::string& unit, size_t size, unsigned rarity) {
    std::string text;
    for (size_t i = 0; i < size; ++i)
      text += random() % rarity == 0 ? "abc"[random() % 3] : unit[i % unit.size()];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    std::string unit = repetitive("a", 1 + random() % 4, 2);
    std::string text = repetitive(unit, random() % 600, 60);
    std::string needle = repetitive(unit, random() % 60, 30);
    REQUIRE(find_first(meter, text, needle).take() == text.find(needle));
    REQUIRE(find_last(meter, text, needle).take() == text.rfind(needle));
  }
}

TEST_CASE("near misses cost linear work") {
  Meter meter;
  std::string text(200000, 'a');
  std::string needle = std::string(10000, 'a') + 'b' + std::string(10000, 'a');
  CHECK(find_first(meter, text, needle).take() == kNotFound);
  CHECK(find_last(meter, text, needle).take() == kNotFound);
  CHECK(meter.steps() < 4 * text.size());
}

TEST_CASE("counted matches do not overlap") {
  Meter meter;
  CHECK(count_matches(meter, "aaaaa", "aa").take() == 2);
  CHECK(count_matches(meter, "banana", "a", 2).take() == 2);
}

}  // namespace cloche
