// The values of the datetime module, for the module itself and for whoever converts them.
//
// To read one: `unwrap(value).as<DateTime>()`. A DateTime is also a Date, so ask for it first.
#pragma once

#include <optional>

#include "builtins/modules/datetime/civil.h"
#include "vm/protocols.h"

namespace cloche::dates {

struct TimeDelta : Native {
  static const TypeSpec kType;
  static constexpr int64_t kMaxDays = 999999999;

  int32_t days;
  int32_t seconds;       // 0 to 86,399
  int32_t microseconds;  // 0 to 999,999

  // Carries what is out of range, and raises OverflowError past kMaxDays. No part may pass 2**62.
  static Result<TimeDelta*> make(Vm& vm, int64_t days, int64_t seconds, int64_t microseconds);

  void fields(auto& visit) { visit(days, seconds, microseconds); }
  bool is_sound(Vm&) const {
    return days >= -kMaxDays && days <= kMaxDays && seconds >= 0 && seconds < kSecondsPerDay &&
           microseconds >= 0 && microseconds < kSecond;
  }
};

// What a calendar and a clock show. Date, Time and DateTime each leave the rest at its default.
struct Reading {
  CivilDate date;
  ClockTime clock;
  Value zone = Value::none();  // a tzinfo, or None

  // Microseconds since the start of ordinal 0, whatever the zone.
  int64_t local() const { return date.ordinal() * kDay + clock.since_midnight(); }
};

struct Moment : Native, Reading {
  void fields(auto& visit) { visit(date, clock, zone); }
  bool is_sound(Vm&) const { return date.is_valid() && clock.is_valid(); }
};

struct DateTime;

struct Date : Moment {
  static const TypeSpec kType;

  template <class T>
  static bool is_a(const Object& object) {
    if constexpr (std::is_same_v<T, Date>) {
      if (is_a<DateTime>(object)) return true;
    }
    return Native::is_a<T>(object);
  }
};

struct DateTime : Date {
  static const TypeSpec kType;
};

struct Time : Moment {
  static const TypeSpec kType;
};

// datetime.timezone
struct FixedZone : Native {
  static const TypeSpec kType;

  int64_t offset;   // in microseconds east of UTC
  const Str* name;  // or null

  // timezone.utc where that will do. Raises ValueError for an offset of a day or more.
  static Result<Value> make(Vm& vm, int64_t offset, const Str* name = nullptr);

  void fields(auto& visit) { visit(offset, maybe(name)); }
  bool is_sound(Vm&) const { return offset > -kDay && offset < kDay; }
};

// These check their ranges, raising ValueError.
Result<CivilDate> checked_date(Vm& vm, int64_t year, int64_t month, int64_t day);
Result<CivilDate> checked_ordinal(Vm& vm, int64_t ordinal);  // whose year must fit 32 bits
Result<CivilDate> checked_iso_date(Vm& vm, int64_t year, int64_t week, int64_t weekday);
Result<ClockTime> checked_clock(Vm& vm, int64_t hour, int64_t minute, int64_t second,
                                int64_t microsecond, int64_t fold = 0);

// A Date, Time or DateTime from parts that have been checked.
template <class T>
Result<T*> make_moment(Vm& vm, const Reading& reading) {
  T* made = TRY(vm.make<T>());
  static_cast<Reading&>(*made) = reading;
  return made;
}

// Microseconds east of UTC; nothing for a naive value.
using Offset = std::optional<int64_t>;

// The key of a zoneinfo.ZoneInfo, or null.
const Str* zone_key(Value zone);

}  // namespace cloche::dates
