// Reading and building the datetime types.
#include "builtins/modules/host/dates.h"

#include "embed/sandbox.h"

namespace cloche::api {

namespace {

using Made = Result<cloche::Value>;

template <class T>
Made make_moment(Sandbox& sandbox, const DateTime& parts) {
  Vm& vm = sandbox.machine();
  dates::Reading reading;
  if constexpr (!std::is_same_v<T, dates::Time>) {
    reading.date = TRY(dates::checked_date(vm, parts.year, parts.month, parts.day));
  }
  if constexpr (!std::is_same_v<T, dates::Date>) {
    reading.clock = TRY(dates::checked_clock(vm, parts.hour, parts.minute, parts.second,
                                             parts.microsecond, parts.fold ? 1 : 0));
    if (parts.zone) {
      reading.zone = sandbox.value_of(*parts.zone);
      if (reading.zone.is_empty() || parts.zone->kind() != Value::Kind::TimeZone) return Failure{};
    }
  }
  return dates::make_moment<T>(vm, reading);
}

Made make_zone(Sandbox& sandbox, const TimeZone& zone) {
  Vm& vm = sandbox.machine();
  if (!zone.key.empty()) return find_zone(vm, *TRY(sandbox.make_str(zone.key)));
  const Str* name = zone.name ? TRY(sandbox.make_str(*zone.name)) : nullptr;
  return dates::FixedZone::make(vm, zone.offset, name);
}

}  // namespace

DateTime Value::as_date_time() const {
  const dates::Moment* moment = moment_of(Sandbox::open(*this));
  if (moment == nullptr) return {};
  auto [year, month, day] = moment->date;
  const dates::ClockTime& clock = moment->clock;
  DateTime parts{year,
                 month,
                 day,
                 clock.hour,
                 clock.minute,
                 clock.second,
                 static_cast<int>(clock.microsecond),
                 clock.fold};
  if (!moment->zone.is_none()) parts.zone = sandbox_->handle(moment->zone);
  return parts;
}

TimeDelta Value::as_time_delta() const {
  const auto* delta = Sandbox::open(*this).as<dates::TimeDelta>();
  return delta != nullptr ? TimeDelta{delta->days, delta->seconds, delta->microseconds}
                          : TimeDelta{};
}

TimeZone Value::as_time_zone() const {
  cloche::Value value = Sandbox::open(*this);
  TimeZone zone;
  if (const Str* key = dates::zone_key(value)) zone.key = key->view();
  if (const auto* fixed = value.as<dates::FixedZone>()) {
    zone.offset = fixed->offset;
    if (fixed->name != nullptr) zone.name = fixed->name->view();
  }
  return zone;
}

Value Builder::date(const DateTime& parts) const {
  return sandbox_->handle(make_moment<dates::Date>(*sandbox_, parts));
}

Value Builder::time(const DateTime& parts) const {
  return sandbox_->handle(make_moment<dates::Time>(*sandbox_, parts));
}

Value Builder::date_time(const DateTime& parts) const {
  return sandbox_->handle(make_moment<dates::DateTime>(*sandbox_, parts));
}

Value Builder::time_delta(TimeDelta delta) const {
  return sandbox_->handle(
      dates::TimeDelta::make(sandbox_->machine(), delta.days, delta.seconds, delta.microseconds));
}

Value Builder::time_zone(const TimeZone& zone) const {
  return sandbox_->handle(make_zone(*sandbox_, zone));
}

}  // namespace cloche::api
