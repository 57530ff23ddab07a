#include "support/meter.h"

#include <doctest/doctest.h>

#include "support/vec.h"

namespace cloche {

TEST_CASE("a step limit is exact, and a stop is final") {
  Meter meter;
  meter.start(20000, Meter::kUnlimited);
  int granted = 0;
  while (meter.charge().ok()) ++granted;
  CHECK(granted == 20000);
  CHECK(meter.stopped() == Stop::Steps);
  CHECK_FALSE(meter.charge(0).ok());
}

TEST_CASE("scratch space counts as memory until it is dropped") {
  Meter meter;
  meter.start(Meter::kUnlimited, 1 << 20);
  {
    Text text(meter);
    CHECK(text.append(1000, 'x').ok());
    CHECK(meter.held() >= 1000);
    CHECK_FALSE(text.extend(SIZE_MAX - 10).ok());
    CHECK(meter.stopped() == Stop::Memory);
  }
  CHECK(meter.held() == 0);
}

}  // namespace cloche
