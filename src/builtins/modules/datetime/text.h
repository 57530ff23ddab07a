// Dates and times to and from text, in the C locale.
#pragma once

#include "builtins/modules/datetime/zones.h"

namespace cloche::dates {

// `number` in decimal, with zeros in front up to `width` digits.
Status write_number(Text& out, int64_t number, size_t width = 1);

// --- ISO 8601 ---

Status write_iso_date(Text& out, CivilDate date);
// `timespec` is as for isoformat().
Status write_iso_clock(Vm& vm, Text& out, ClockTime clock, std::string_view timespec = "auto");
// "+01:00", with seconds and microseconds where they are not zero. Nothing for no offset.
Status write_offset(Text& out, Offset offset, std::string_view separator = ":");

// As fromisoformat() of a Date, Time or DateTime reads `text`.
template <class T>
Result<Reading> parse_iso(Vm& vm, const Str& text);

// --- strftime and strptime ---

// Like C's struct tm, whose fields need not agree with each other.
struct BrokenTime {
  CivilDate date;
  ClockTime clock;
  int weekday = 0;
  int day_of_year = 1;
  Offset offset;
  const Str* zone_name = nullptr;

  static BrokenTime of(CivilDate date, ClockTime clock) {
    return {date, clock, date.weekday(), date.day_of_year()};
  }
};

// A `subject` answers for the zone in place of `time`, and brings the directives %f and %:z.
Result<Str*> format_time(Vm& vm, std::string_view format, const BrokenTime& time,
                         const Subject* subject = nullptr);

// The second may be 60 or 61, and the date February 29, 1900.
Result<BrokenTime> parse_time(Vm& vm, const Str& text, const Str& format);

}  // namespace cloche::dates
