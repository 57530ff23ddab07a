#include "support/natural.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "support/number_theory.h"

namespace cloche::natural {
namespace {

// Limbs of all zeros and all ones are common, since they provoke carries and corrections.
std::vector<Limb> random_number(std::mt19937& random, size_t most_limbs) {
  constexpr Limb kEdges[] = {0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  std::vector<Limb> limbs(1 + random() % most_limbs);
  for (Limb& limb : limbs) limb = random() % 2 == 0 ? kEdges[random() % 5] : Limb(random());
  if (limbs.back() == 0) limbs.back() = 1;
  return limbs;
}

std::string digits_of(View number, unsigned base) {
  Meter meter;
  Text text(meter);
  REQUIRE(append_digits(text, number, base).ok());
  return std::string(text.view());
}

}  // namespace

TEST_CASE("division undoes multiplication and addition") {
  Meter meter;
  std::mt19937 random(1);
  Buffer product(meter), sum(meter), quotient(meter), remainder(meter), difference(meter);
  for (int round = 0; round < 2000; ++round) {
    size_t most_limbs = round % 20 == 0 ? 300 : 6;
    auto left = random_number(random, most_limbs);
    auto right = random_number(random, most_limbs);
    auto extra = random_number(random, right.size());
    if (compare(extra, right) >= 0) extra.clear();
    REQUIRE(multiply(product, left, right).ok());
    REQUIRE(add(sum, product.span(), extra).ok());
    REQUIRE(divide(quotient, remainder, sum.span(), right).ok());
    REQUIRE(subtract(difference, sum.span(), extra).ok());
    CHECK(compare(quotient.span(), left) == 0);
    CHECK(compare(remainder.span(), extra) == 0);
    CHECK(compare(difference.span(), product.span()) == 0);
  }
}

TEST_CASE("digits and shifts round-trip") {
  Meter meter;
  std::mt19937 random(2);
  Buffer shifted(meter), result(meter);
  for (int round = 0; round < 200; ++round) {
    auto number = random_number(random, 12);
    for (unsigned base : {2, 8, 10, 16}) {
      REQUIRE(parse(result, digits_of(number, base), base).ok());
      CHECK(compare(result.span(), number) == 0);
    }
    REQUIRE(shift_left(shifted, number, round).ok());
    CHECK_FALSE(shift_right(result, shifted.span(), round).take());
    CHECK(compare(result.span(), number) == 0);
  }
}

TEST_CASE("the greatest common divisor agrees with Euclid's algorithm") {
  Meter meter;
  std::mt19937 random(3);
  Buffer left(meter), right(meter), found(meter), quotient(meter), rest(meter);
  for (int round = 0; round < 300; ++round) {
    auto factor = random_number(random, 3);
    REQUIRE(multiply(left, random_number(random, 8), factor).ok());
    REQUIRE(multiply(right, random_number(random, 8), factor).ok());
    REQUIRE(greatest_common_divisor(found, left.span(), right.span()).ok());
    while (!right.empty()) {
      REQUIRE(divide(quotient, rest, left.span(), right.span()).ok());
      REQUIRE(assign(left, right.span()).ok());
      REQUIRE(assign(right, rest.span()).ok());
    }
    CHECK(compare(found.span(), left.span()) == 0);
  }
}

TEST_CASE("a square root is exact on both sides of a square") {
  Meter meter;
  std::mt19937 random(4);
  const Limb one[] = {1};
  Buffer square(meter), less(meter), root(meter);
  for (int round = 0; round < 300; ++round) {
    auto number = random_number(random, 9);
    REQUIRE(multiply(square, number, number).ok());
    REQUIRE(square_root(root, square.span()).ok());
    CHECK(compare(root.span(), number) == 0);
    REQUIRE(subtract(less, square.span(), one).ok());
    REQUIRE(square_root(root, less.span()).ok());
    REQUIRE(multiply_add(root, 1, 1).ok());
    CHECK(compare(root.span(), number) == 0);
  }
}

TEST_CASE("powers") {
  Meter meter;
  Buffer result(meter);
  const Limb six[] = {6}, hundred[] = {100}, modulus[] = {1'000'000'007};
  REQUIRE(power(result, six, 30).ok());
  CHECK(digits_of(result.span(), 10) == "221073919720733357899776");
  REQUIRE(power_modulo(result, six, hundred, modulus).ok());
  CHECK(digits_of(result.span(), 10) == "876928896");
}

TEST_CASE("conversion to a double rounds ties to even") {
  Meter meter;
  const Limb tie[] = {1, 1 << 21}, odd_tie[] = {3, 1 << 21}, one[] = {1}, three[] = {3};
  CHECK(to_double(tie) == 0x1p53);
  CHECK(to_double(tie, 0, true) == 0x1p53 + 2);
  CHECK(to_double(odd_tie) == 0x1p53 + 4);
  CHECK(to_double(one, -1075) == 0);
  CHECK(to_double(three, -1076) == 0x1p-1074);
  CHECK(std::isinf(to_double(one, 1024)));
  CHECK(ratio_to_double(meter, one, three).take() == 1.0 / 3);
}

TEST_CASE("a long multiplication stops soon after its budget") {
  Meter meter;
  meter.start(100'000, Meter::kUnlimited);
  std::vector<Limb> number(100'000, 0x12345678);
  Buffer product(meter);
  CHECK_FALSE(multiply(product, number, number).ok());
  CHECK(meter.stopped() == Stop::Steps);
  CHECK(meter.steps() < 200'000);
}

}  // namespace cloche::natural
