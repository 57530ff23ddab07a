// Arithmetic of the proleptic Gregorian calendar. Day 1, the first *ordinal*, is 0001-01-01.
#pragma once

#include <cstdint>
#include <string_view>

namespace cloche::dates {

constexpr int kMinYear = 1;
constexpr int kMaxYear = 9999;
constexpr int64_t kMaxOrdinal = 3652059;
constexpr int64_t kEpochOrdinal = 719163;  // 1970-01-01

constexpr int64_t kSecondsPerDay = 86400;
// Spans of time, in microseconds.
constexpr int64_t kSecond = 1000000;
constexpr int64_t kMinute = 60 * kSecond;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

constexpr std::string_view kMonthNames[] = {"January",   "February", "March",    "April",
                                            "May",       "June",     "July",     "August",
                                            "September", "October",  "November", "December"};
constexpr std::string_view kDayNames[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                          "Friday", "Saturday", "Sunday"};

// `divisor` is positive.
constexpr int64_t floor_divide(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}
constexpr int64_t floor_modulo(int64_t number, int64_t divisor) {
  return number % divisor + (number % divisor < 0 ? divisor : 0);
}

constexpr bool is_leap(int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

constexpr int days_in_month(int64_t year, int64_t month) {
  if (month == 2) return is_leap(year) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

// `month` is 1 to 12; `day` may lie outside it. Years are counted from March, which puts the leap
// day last and makes the months' lengths follow a straight line.
constexpr int64_t ordinal_of(int64_t year, int64_t month, int64_t day) {
  if (month <= 2) --year;
  int64_t leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
  return year * 365 + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day - 306;
}

// Monday is 0.
constexpr int weekday_of(int64_t ordinal) { return static_cast<int>(floor_modulo(ordinal + 6, 7)); }

struct CivilDate {
  int32_t year = 1;
  uint8_t month = 1;
  uint8_t day = 1;

  // The year must fit.
  static constexpr CivilDate from_ordinal(int64_t ordinal) {
    constexpr int64_t kDaysPerEra = 146097;
    int64_t era = floor_divide(ordinal + 305, kDaysPerEra);
    auto day = static_cast<uint32_t>(ordinal + 305 - era * kDaysPerEra);
    uint32_t year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    day -= year * 365 + year / 4 - year / 100;
    uint32_t month = (5 * day + 2) / 153;
    return {static_cast<int32_t>(era * 400 + year + (month >= 10 ? 1 : 0)),
            static_cast<uint8_t>((month + 2) % 12 + 1),
            static_cast<uint8_t>(day - (153 * month + 2) / 5 + 1)};
  }
  constexpr int64_t ordinal() const { return ordinal_of(year, month, day); }
  constexpr int weekday() const { return weekday_of(ordinal()); }
  // From 1.
  constexpr int day_of_year() const { return static_cast<int>(ordinal() - ordinal_of(year, 1, 0)); }
  constexpr bool is_valid() const {
    return year >= kMinYear && year <= kMaxYear && month >= 1 && month <= 12 && day >= 1 &&
           day <= days_in_month(year, month);
  }
  void fields(auto& visit) { visit(year, month, day); }
};

struct ClockTime {
  uint8_t hour = 0;
  uint8_t minute = 0;
  uint8_t second = 0;
  bool fold = false;  // the later of two moments that a clock shows alike
  uint32_t microsecond = 0;

  // `span` is at least 0 and less than a day.
  static constexpr ClockTime after_midnight(int64_t span) {
    auto seconds = static_cast<uint32_t>(span / kSecond);
    return {static_cast<uint8_t>(seconds / 3600), static_cast<uint8_t>(seconds / 60 % 60),
            static_cast<uint8_t>(seconds % 60), false, static_cast<uint32_t>(span % kSecond)};
  }
  constexpr int64_t since_midnight() const {
    return hour * kHour + minute * kMinute + second * kSecond + microsecond;
  }
  constexpr bool is_valid() const {
    return hour < 24 && minute < 60 && second < 60 && microsecond < kSecond;
  }
  void fields(auto& visit) { visit(hour, minute, second, fold, microsecond); }
};

// The ordinal of the Monday that starts week 1 of an ISO year: the week of January 4.
constexpr int64_t iso_year_start(int64_t year) {
  int64_t fourth = ordinal_of(year, 1, 4);
  return fourth - weekday_of(fourth);
}

struct IsoWeek {
  int64_t year;
  int64_t week;
};

// A week belongs to the year of its Thursday. `day_of_year` counts from 1, and Monday is 0.
constexpr IsoWeek iso_week_of(int64_t year, int64_t day_of_year, int64_t weekday) {
  auto length = [](int64_t of) { return is_leap(of) ? 366 : 365; };
  int64_t thursday = day_of_year - weekday + 3;
  if (thursday < 1) {
    thursday += length(--year);
  } else if (thursday > length(year)) {
    thursday -= length(year++);
  }
  return {year, (thursday + 6) / 7};
}

}  // namespace cloche::dates
