#include "dates.h"

#include <datetime.h>

#include "isolation/graph.h"
#include "isolation/recipe.h"
#include "support.h"

namespace cloche::python {

namespace {

constexpr int64_t kSecond = 1'000'000;
constexpr int64_t kDay = 86'400 * kSecond;

TimeDelta read_delta(PyObject* delta) {
  return {PyDateTime_DELTA_GET_DAYS(delta), PyDateTime_DELTA_GET_SECONDS(delta),
          PyDateTime_DELTA_GET_MICROSECONDS(delta)};
}

// Nothing for a zone that the sandbox cannot have as it is.
template <class Build>
std::optional<Made<Build>> zone_to_guest(Build& build, nb::handle zone) {
  if (zone.ptr() == PyDateTime_TimeZone_UTC) return build.time_zone({});
  if (Py_TYPE(zone.ptr()) == Py_TYPE(PyDateTime_TimeZone_UTC)) {
    nb::object arguments = zone.attr("__getinitargs__")();
    TimeDelta delta = read_delta(nb::object(arguments[0]).ptr());
    TimeZone fixed{.offset = delta.days * kDay + delta.seconds * kSecond + delta.microseconds};
    if (nb::len(arguments) == 1) return build.time_zone(fixed);
    Utf8 name(PyTuple_GET_ITEM(arguments.ptr(), 1));
    fixed.name = name;
    return build.time_zone(fixed);
  }
  nb::object key = support().zone_key(zone);
  auto found = key.is_none() ? Made<Build>() : build.time_zone({.key = Utf8(key)});
  return found ? std::optional(found) : std::nullopt;
}

// Any other zone crosses as its offset at that moment.
template <class Build>
std::optional<Made<Build>> zone_of(Build& build, nb::handle moment, nb::handle zone) {
  if (zone.is_none()) return {};
  if (auto copy = zone_to_guest(build, zone)) return copy;
  nb::object fixed = support().fixed_zone(moment);
  return fixed.is_none() ? std::nullopt : zone_to_guest(build, fixed);
}

DateTime in_zone(DateTime parts, std::optional<Value> zone) {
  parts.zone = zone;
  return parts;
}

Moment<Slot> in_zone(const DateTime& parts, std::optional<Slot> zone) { return {parts, zone}; }

nb::object zone_to_host(const TimeZone& zone) {
  if (!zone.key.empty()) return support().named_zone(to_str(zone.key));
  nb::object offset = checked(PyDelta_FromDSU(0, static_cast<int>(zone.offset / kSecond),
                                              static_cast<int>(zone.offset % kSecond)));
  if (!zone.name) return checked(PyTimeZone_FromOffset(offset.ptr()));
  return checked(PyTimeZone_FromOffsetAndName(offset.ptr(), to_str(*zone.name).ptr()));
}

}  // namespace

void load_date_support() {
  PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) nb::raise_python_error();
}

template <class Build>
std::optional<Made<Build>> date_to_guest(Build& build, nb::handle object) {
  PyObject* raw = object.ptr();
  if (PyDateTime_Check(raw)) {
    DateTime parts{PyDateTime_GET_YEAR(raw),
                   PyDateTime_GET_MONTH(raw),
                   PyDateTime_GET_DAY(raw),
                   PyDateTime_DATE_GET_HOUR(raw),
                   PyDateTime_DATE_GET_MINUTE(raw),
                   PyDateTime_DATE_GET_SECOND(raw),
                   PyDateTime_DATE_GET_MICROSECOND(raw),
                   PyDateTime_DATE_GET_FOLD(raw) != 0};
    return build.date_time(in_zone(parts, zone_of(build, raw, PyDateTime_DATE_GET_TZINFO(raw))));
  }
  if (PyDate_Check(raw)) {
    return build.date(
        {PyDateTime_GET_YEAR(raw), PyDateTime_GET_MONTH(raw), PyDateTime_GET_DAY(raw)});
  }
  if (PyTime_Check(raw)) {
    DateTime parts{.hour = PyDateTime_TIME_GET_HOUR(raw),
                   .minute = PyDateTime_TIME_GET_MINUTE(raw),
                   .second = PyDateTime_TIME_GET_SECOND(raw),
                   .microsecond = PyDateTime_TIME_GET_MICROSECOND(raw),
                   .fold = PyDateTime_TIME_GET_FOLD(raw) != 0};
    return build.time(in_zone(parts, zone_of(build, raw, PyDateTime_TIME_GET_TZINFO(raw))));
  }
  if (PyDelta_Check(raw)) return build.time_delta(read_delta(raw));
  return PyTZInfo_Check(raw) ? zone_to_guest(build, object) : std::nullopt;
}

template <class Source>
nb::object date_to_host(Source value, Value::Kind kind) {
  if (kind == Value::Kind::TimeZone) return zone_to_host(value.as_time_zone());
  if (kind == Value::Kind::TimeDelta) {
    auto [days, seconds, microseconds] = value.as_time_delta();
    return checked(PyDelta_FromDSU(days, seconds, microseconds));
  }
  auto parts = value.as_date_time();
  if (kind == Value::Kind::Date)
    return checked(PyDate_FromDate(parts.year, parts.month, parts.day));
  nb::object tzinfo = parts.zone ? zone_to_host(parts.zone->as_time_zone()) : nb::none();
  if (kind == Value::Kind::Time) {
    return checked(PyDateTimeAPI->Time_FromTimeAndFold(parts.hour, parts.minute, parts.second,
                                                       parts.microsecond, tzinfo.ptr(), parts.fold,
                                                       PyDateTimeAPI->TimeType));
  }
  return checked(PyDateTimeAPI->DateTime_FromDateAndTimeAndFold(
      parts.year, parts.month, parts.day, parts.hour, parts.minute, parts.second, parts.microsecond,
      tzinfo.ptr(), parts.fold, PyDateTimeAPI->DateTimeType));
}

template std::optional<Value> date_to_guest(Builder&, nb::handle);
template std::optional<Slot> date_to_guest(Recipe&, nb::handle);
template nb::object date_to_host(Value, Value::Kind);
template nb::object date_to_host(View, Value::Kind);

}  // namespace cloche::python
