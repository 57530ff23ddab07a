#include "builtins/modules/datetime/values.h"

namespace cloche::dates {
namespace {

Status check_c_int(Vm& vm, int64_t number) {
  if (number >= INT32_MIN && number <= INT32_MAX) return {};
  return vm.raise(Exc::OverflowError, "signed integer is {}",
                  number > 0 ? "greater than maximum" : "less than minimum");
}

Status check_range(Vm& vm, const char* what, int64_t number, int64_t lowest, int64_t highest) {
  if (number >= lowest && number <= highest) return {};
  TRY(check_c_int(vm, number));
  return vm.raise(Exc::ValueError, "{} must be in {}..{}, not {}", what, lowest, highest, number);
}

}  // namespace

Result<TimeDelta*> TimeDelta::make(Vm& vm, int64_t days, int64_t seconds, int64_t microseconds) {
  seconds += floor_divide(microseconds, kSecond);
  days += floor_divide(seconds, kSecondsPerDay);
  TRY(require_int32(vm, days));
  if (days < -kMaxDays || days > kMaxDays) {
    return vm.raise(Exc::OverflowError, "days={}; must have magnitude <= {}", days, kMaxDays);
  }
  TimeDelta* made = TRY(vm.make<TimeDelta>());
  made->days = static_cast<int32_t>(days);
  made->seconds = static_cast<int32_t>(floor_modulo(seconds, kSecondsPerDay));
  made->microseconds = static_cast<int32_t>(floor_modulo(microseconds, kSecond));
  return made;
}

Result<CivilDate> checked_date(Vm& vm, int64_t year, int64_t month, int64_t day) {
  TRY(check_range(vm, "year", year, kMinYear, kMaxYear));
  TRY(check_range(vm, "month", month, 1, 12));
  if (int length = days_in_month(year, month); day < 1 || day > length) {
    TRY(check_c_int(vm, day));
    return vm.raise(Exc::ValueError, "day {} must be in range 1..{} for month {} in year {}", day,
                    length, month, year);
  }
  return CivilDate{static_cast<int32_t>(year), static_cast<uint8_t>(month),
                   static_cast<uint8_t>(day)};
}

Result<CivilDate> checked_ordinal(Vm& vm, int64_t ordinal) {
  CivilDate date = CivilDate::from_ordinal(ordinal);
  return checked_date(vm, date.year, date.month, date.day);
}

Result<CivilDate> checked_iso_date(Vm& vm, int64_t year, int64_t week, int64_t weekday) {
  TRY(check_range(vm, "year", year, kMinYear, kMaxYear));
  int64_t start = iso_year_start(year);
  if (week < 1 || week > (iso_year_start(year + 1) - start) / 7) {
    return vm.raise(Exc::ValueError, "Invalid week: {}", week);
  }
  if (weekday < 1 || weekday > 7) {
    return vm.raise(Exc::ValueError, "Invalid weekday: {} (range is [1, 7])", weekday);
  }
  return checked_ordinal(vm, start + (week - 1) * 7 + weekday - 1);
}

Result<ClockTime> checked_clock(Vm& vm, int64_t hour, int64_t minute, int64_t second,
                                int64_t microsecond, int64_t fold) {
  TRY(check_range(vm, "hour", hour, 0, 23));
  TRY(check_range(vm, "minute", minute, 0, 59));
  TRY(check_range(vm, "second", second, 0, 59));
  TRY(check_range(vm, "microsecond", microsecond, 0, kSecond - 1));
  if (fold != 0 && fold != 1) {
    return vm.raise(Exc::ValueError, "fold must be either 0 or 1, not {}", fold);
  }
  return ClockTime{static_cast<uint8_t>(hour), static_cast<uint8_t>(minute),
                   static_cast<uint8_t>(second), fold == 1, static_cast<uint32_t>(microsecond)};
}

}  // namespace cloche::dates
