// The datetime module, and the primitives under `time` and `zoneinfo`. Local time is UTC.
#include <cmath>

#include "builtins/modules/datetime/moments.h"
#include "builtins/modules/datetime/zone_rules.h"
#include "builtins/modules/host/exchange.h"

namespace cloche {
namespace dates {

Result<Timestamp> read_timestamp(Vm& vm, Value seconds, Rounding rounding) {
  constexpr int64_t kFarthest = int64_t{INT32_MAX - 2000} * 365 * kSecondsPerDay;
  Timestamp time{};
  if (is_float(unwrap(seconds))) {
    double whole = 0;
    double fraction = std::modf(float_of(unwrap(seconds)), &whole) * kSecond;
    if (std::isnan(whole)) return vm.raise(Exc::ValueError, "Invalid value NaN (not a number)");
    auto microseconds = static_cast<int64_t>(rounding == Rounding::Floor ? std::floor(fraction)
                                                                         : std::rint(fraction));
    time.microseconds = floor_modulo(microseconds, kSecond);
    time.seconds = std::fabs(whole) < 0x1p63
                       ? static_cast<int64_t>(whole) + floor_divide(microseconds, kSecond)
                       : INT64_MAX;
  } else {
    time.seconds = TRY(to_clamped_int64(vm, seconds));
  }
  if (time.seconds == INT64_MAX || time.seconds == INT64_MIN) {
    return vm.raise(Exc::OverflowError, "timestamp out of range for platform time_t");
  }
  if (time.seconds < -kFarthest || time.seconds > kFarthest) {
    constexpr int kOverflowErrno = 75;
    return vm.raise_with(Exc::OSError, {Value::small_int(kOverflowErrno),
                                        "Value too large for defined data type"_s});
  }
  return time;
}

Result<int64_t> current_time(Vm& vm) { return floor_divide(TRY(Exchange::of(vm))->now(), 1000); }

Result<Tuple*> time_fields(Vm& vm, const BrokenTime& time, int is_dst) {
  auto number = Value::small_int;
  return Tuple::of(vm, {number(time.date.year), number(time.date.month), number(time.date.day),
                        number(time.clock.hour), number(time.clock.minute),
                        number(time.clock.second), number(time.weekday), number(time.day_of_year),
                        number(is_dst), time.zone_name != nullptr ? time.zone_name : Value::none(),
                        time.offset ? number(*time.offset / kSecond) : Value::none()});
}

namespace {

// --- Clocks ---

template <int64_t (Exchange::*kClock)()>
Result<double> clock_seconds(Vm& vm) {
  return static_cast<double>((TRY(Exchange::of(vm))->*kClock)()) / 1e9;
}

// --- struct_time ---

Result<Tuple*> fields_at(Vm& vm, Value seconds, const Str& zone_name) {
  int64_t since_epoch = seconds.is_none()
                            ? floor_divide(TRY(current_time(vm)), kSecond)
                            : TRY(read_timestamp(vm, seconds, Rounding::Floor)).seconds;
  BrokenTime time = BrokenTime::of(
      CivilDate::from_ordinal(floor_divide(since_epoch, kSecondsPerDay) + kEpochOrdinal),
      ClockTime::after_midnight(floor_modulo(since_epoch, kSecondsPerDay) * kSecond));
  time.offset = 0;
  time.zone_name = &zone_name;
  return time_fields(vm, time, 0);
}

Result<Tuple*> parse_fields(Vm& vm, const Str& text, const Str& format) {
  BrokenTime time = TRY(parse_time(vm, text, format));
  return time_fields(vm, time, time.zone_name != nullptr ? 0 : -1);
}

// One of the nine numbers of a struct_time.
struct TimeField {
  int32_t value;
};

}  // namespace
}  // namespace dates

template <>
struct binder::Parameter<dates::TimeField> {
  static Result<dates::TimeField> from(const Argument& in) {
    int64_t number = TRY(Parameter<int64_t>::from(in));
    if (number >= INT32_MIN && number <= INT32_MAX) {
      return dates::TimeField{static_cast<int32_t>(number)};
    }
    return in.vm.raise(Exc::OverflowError, "signed integer is {}",
                       number > 0 ? "greater than maximum" : "less than minimum");
  }
};

namespace dates {
namespace {

// Fields that are out of range carry into the next.
int64_t seconds_of(Vm&, TimeField year, TimeField month, TimeField day, TimeField hour,
                   TimeField minute, TimeField second) {
  int64_t months = int64_t{month.value} - 1;
  int64_t ordinal =
      ordinal_of(year.value + floor_divide(months, 12), floor_modulo(months, 12) + 1, day.value);
  return (((ordinal - kEpochOrdinal) * 24 + hour.value) * 60 + minute.value) * 60 + second.value;
}

Result<Str*> format_fields(Vm& vm, const Str& format, TimeField year, TimeField month,
                           TimeField day, TimeField hour, TimeField minute, TimeField second,
                           TimeField weekday, TimeField day_of_year, const Str* zone_name,
                           std::optional<TimeField> offset) {
  // Zero stands for the lowest value of any field.
  auto checked = [&](const char* what, TimeField field, int lowest, int highest) -> Result<int> {
    if (field.value >= 0 && field.value <= highest) return field.value > 0 ? field.value : lowest;
    return vm.raise(Exc::ValueError, "{} out of range", what);
  };
  BrokenTime time;
  time.date.year = year.value;
  time.date.month = static_cast<uint8_t>(TRY(checked("month", month, 1, 12)));
  time.date.day = static_cast<uint8_t>(TRY(checked("day of month", day, 1, 31)));
  time.clock.hour = static_cast<uint8_t>(TRY(checked("hour", hour, 0, 23)));
  time.clock.minute = static_cast<uint8_t>(TRY(checked("minute", minute, 0, 59)));
  time.clock.second = static_cast<uint8_t>(TRY(checked("seconds", second, 0, 61)));
  time.weekday = weekday.value == -1 ? 6 : TRY(checked("day of week", weekday, 0, INT32_MAX)) % 7;
  time.day_of_year = TRY(checked("day of year", day_of_year, 1, 366));
  time.zone_name = zone_name;
  if (offset) time.offset = offset->value % kSecondsPerDay / 60 * kMinute;
  return format_time(vm, format.view(), time);
}

// --- The modules ---

template <int kYear>
int constant_year(Vm&) {
  return kYear;
}

Result<Value> constant_utc(Vm& vm) { return FixedZone::make(vm, 0); }

constexpr Member kMembers[] = {
    exported(Date::kType),
    exported(Time::kType),
    exported(DateTime::kType),
    exported(TimeDelta::kType),
    exported(FixedZone::kType),
    exported(kTzInfoType),
    constant<constant_year<kMinYear>>("MINYEAR"),
    constant<constant_year<kMaxYear>>("MAXYEAR"),
    constant<constant_utc>("UTC"),
};

constexpr Member kPrimitives[] = {
    exported(RuleZone::kType),
    function<with_answer>("with_answer(argument, question, answer, /)"),
    function<clock_seconds<&Exchange::now>>("time()"),
    function<clock_seconds<&Exchange::monotonic>>("monotonic()"),
    // Builtins, so that they stay unbound in a class, as in `converter = time.gmtime`.
    in_prelude(Member::Role::Function, "gmtime(seconds=None, /)", "time._gmtime"_library),
    in_prelude(Member::Role::Function, "localtime(seconds=None, /)", "time._localtime"_library),
    in_prelude(Member::Role::Function, "sleep(seconds, /)", "time._sleep"_library),
    function<fields_at>("fields_at(seconds, zone_name, /)"),
    function<parse_fields>("parse_fields(text, format, /)"),
    function<seconds_of>("seconds_of(year, month, day, hour, minute, second, /)"),
    function<format_fields>("format_fields(format, year, month, day, hour, minute, second, "
                            "weekday, day_of_year, zone_name, offset, /)"),
    unexported(Consulted::kType),
};

}  // namespace
}  // namespace dates

extern constinit const ModuleSpec kDateTimeModule{.name = "datetime", .members = dates::kMembers};
extern constinit const ModuleSpec kDateTimePrimitivesModule{.name = "_datetime",
                                                            .members = dates::kPrimitives};

}  // namespace cloche
