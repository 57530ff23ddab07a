#include "builtins/modules/datetime/civil.h"

#include <doctest/doctest.h>

namespace cloche::dates {
namespace {

TEST_CASE("ordinals count the days of a whole 400-year cycle on each side of year 1") {
  int64_t ordinal = ordinal_of(-399, 1, 1);
  int wrong = 0;
  for (int year = -399; year <= 400; ++year) {
    for (int month = 1; month <= 12; ++month) {
      for (int day = 1; day <= days_in_month(year, month); ++day, ++ordinal) {
        CivilDate date = CivilDate::from_ordinal(ordinal);
        bool agrees = date.year == year && date.month == month && date.day == day;
        if (!agrees || date.ordinal() != ordinal) ++wrong;
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(ordinal_of(1, 1, 1) == 1);
  CHECK(ordinal_of(1970, 1, 1) == kEpochOrdinal);
  CHECK(ordinal_of(kMaxYear, 12, 31) == kMaxOrdinal);
}

TEST_CASE("an ISO week leads back to its day") {
  int wrong = 0;
  for (int64_t ordinal = kEpochOrdinal; ordinal < kEpochOrdinal + 15000; ++ordinal) {
    CivilDate date = CivilDate::from_ordinal(ordinal);
    IsoWeek iso = iso_week_of(date.year, date.day_of_year(), date.weekday());
    if (iso_year_start(iso.year) + (iso.week - 1) * 7 + date.weekday() != ordinal) ++wrong;
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace cloche::dates
