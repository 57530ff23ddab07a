// datetime.date, datetime.time and datetime.datetime.
#include "builtins/modules/datetime/moments.h"

#include "builtins/modules/datetime/text.h"

namespace cloche::dates {

template <class T>
constexpr bool kHasDate = !std::is_same_v<T, Time>;
template <class T>
constexpr bool kHasClock = !std::is_same_v<T, Date>;

template <class T>
Outcome build(Vm& vm, const Type& type, const Reading& reading) {
  if (type.spec == &T::kType) return make_moment<T>(vm, reading);
  if (type.spec == &DateTime::kType && kHasDate<T>) return make_moment<DateTime>(vm, reading);

  auto number = Value::small_int;
  const auto& [date, clock, zone] = reading;
  const Value parts[] = {
      number(date.year),    number(date.month),   number(date.day),          number(clock.hour),
      number(clock.minute), number(clock.second), number(clock.microsecond), zone};
  Values arguments = Values(parts).first(kHasClock<T> ? 8 : 3).subspan(kHasDate<T> ? 0 : 3);
  Dict* keywords = nullptr;
  if (clock.fold) {
    keywords = TRY(Dict::make(vm));
    TRY(keywords->set(vm, "fold"_s, number(1)));
  }
  return vm.defer(&type, {}, arguments, keywords);
}

template Outcome build<DateTime>(Vm&, const Type&, const Reading&);

Result<Reading> reading_at(Vm& vm, int64_t local, Value zone) {
  if (local < kDay || local >= (kMaxOrdinal + 1) * kDay) {
    return vm.raise(Exc::OverflowError, "date value out of range");
  }
  return Reading{CivilDate::from_ordinal(local / kDay), ClockTime::after_midnight(local % kDay),
                 zone};
}

std::string_view display_name(Vm& vm, Value value) {
  const Type& type = vm.type_of(value);
  return type.spec != nullptr ? type.spec->name : type.name->view();
}

namespace {

// --- Making ---

Result<Value> date_new(Vm& vm, int64_t year, int64_t month, int64_t day) {
  return make_moment<Date>(vm, {TRY(checked_date(vm, year, month, day))});
}

Result<Value> time_new(Vm& vm, int64_t hour, int64_t minute, int64_t second, int64_t microsecond,
                       Value zone, int64_t fold) {
  ClockTime clock = TRY(checked_clock(vm, hour, minute, second, microsecond, fold));
  TRY(check_zone(vm, zone));
  return make_moment<Time>(vm, {{}, clock, zone});
}

Result<Value> datetime_new(Vm& vm, int64_t year, int64_t month, int64_t day, int64_t hour,
                           int64_t minute, int64_t second, int64_t microsecond, Value zone,
                           int64_t fold) {
  CivilDate date = TRY(checked_date(vm, year, month, day));
  ClockTime clock = TRY(checked_clock(vm, hour, minute, second, microsecond, fold));
  TRY(check_zone(vm, zone));
  return make_moment<DateTime>(vm, {date, clock, zone});
}

template <class T>
Outcome replace(Vm& vm, Self<T> self, Field year, Field month, Field day, Field hour, Field minute,
                Field second, Field microsecond, Value zone, Field fold) {
  Reading reading = *self.moment;
  auto& [date, clock, new_zone] = reading;
  date = TRY(checked_date(vm, year.otherwise(date.year), month.otherwise(date.month),
                          day.otherwise(date.day)));
  clock = TRY(checked_clock(vm, hour.otherwise(clock.hour), minute.otherwise(clock.minute),
                            second.otherwise(clock.second),
                            microsecond.otherwise(clock.microsecond), fold.otherwise(clock.fold)));
  if (!zone.is_missing()) {
    TRY(check_zone(vm, zone));
    new_zone = zone;
  }
  return build<T>(vm, vm.type_of(self.value), reading);
}

Outcome date_replace(Vm& vm, Self<Date> self, Field year, Field month, Field day) {
  return replace(vm, self, year, month, day, {}, {}, {}, {}, Value::missing(), {});
}

Outcome time_replace(Vm& vm, Self<Time> self, Field hour, Field minute, Field second,
                     Field microsecond, Value zone, Field fold) {
  return replace(vm, self, {}, {}, {}, hour, minute, second, microsecond, zone, fold);
}

Outcome from_ordinal(Vm& vm, const Type& type, int64_t ordinal) {
  if (ordinal < 1) return vm.raise(Exc::ValueError, "ordinal must be >= 1");
  if (ordinal > INT32_MAX) {
    return vm.raise(Exc::OverflowError, "signed integer is greater than maximum");
  }
  return build<Date>(vm, type, {TRY(checked_ordinal(vm, ordinal))});
}

Outcome from_iso_calendar(Vm& vm, const Type& type, int64_t year, int64_t week, int64_t day) {
  return build<Date>(vm, type, {TRY(checked_iso_date(vm, year, week, day))});
}

Result<CivilDate> date_of(Vm& vm, Timestamp time) {
  return checked_ordinal(vm, floor_divide(time.seconds, kSecondsPerDay) + kEpochOrdinal);
}

Outcome date_from_timestamp(Vm& vm, const Type& type, Value seconds) {
  return build<Date>(vm, type,
                     {TRY(date_of(vm, TRY(read_timestamp(vm, seconds, Rounding::Floor))))});
}

Outcome date_today(Vm& vm, const Type& type) {
  return date_from_timestamp(vm, type,
                             Value::small_int(floor_divide(TRY(current_time(vm)), kSecond)));
}

Outcome from_timestamp(Vm& vm, const Type& type, Value seconds, Value zone) {
  if (!is_float(unwrap(seconds)) && !has_index(vm, seconds)) {
    return vm.raise(Exc::TypeError, "argument must be int or float, not {}", vm.type_of(seconds));
  }
  Timestamp time = TRY(read_timestamp(vm, seconds, Rounding::HalfEven));
  TRY(date_of(vm, time));
  return from_utc(vm, type, kEpoch + time.seconds * kSecond + time.microseconds, zone);
}

Outcome now(Vm& vm, const Type& type, Value zone) {
  return from_utc(vm, type, kEpoch + TRY(current_time(vm)), zone);
}

// Local time is UTC, so these need no zone.
Outcome naive_now(Vm& vm, const Type& type) { return now(vm, type, Value::none()); }
Outcome naive_from_timestamp(Vm& vm, const Type& type, Value seconds) {
  return from_timestamp(vm, type, seconds, Value::none());
}

Outcome combine(Vm& vm, const Type& type, const Date& date, const Time& time, Value zone) {
  if (zone.is_missing()) zone = time.zone;
  TRY(check_zone(vm, zone));
  return build<DateTime>(vm, type, {date.date, time.clock, zone});
}

template <class T>
Outcome from_iso_format(Vm& vm, const Type& type, Value text) {
  const Str* string = unwrap(text).as<Str>();
  if (string == nullptr) return vm.raise(Exc::TypeError, "fromisoformat: argument must be str");
  return build<T>(vm, type, TRY(parse_iso<T>(vm, *string)));
}

template <class T>
Outcome from_format(Vm& vm, const Type& type, const Str& text, const Str& format) {
  BrokenTime time = TRY(parse_time(vm, text, format));
  Reading reading;
  if constexpr (kHasClock<T>) {
    if (time.offset) reading.zone = TRY(FixedZone::make(vm, *time.offset, time.zone_name));
  }
  if constexpr (kHasDate<T>) {
    reading.date = TRY(checked_date(vm, time.date.year, time.date.month, time.date.day));
  }
  if constexpr (kHasClock<T>) {
    const ClockTime& clock = time.clock;
    reading.clock =
        TRY(checked_clock(vm, clock.hour, clock.minute, clock.second, clock.microsecond));
  }
  return build<T>(vm, type, reading);
}

template <class T>
Result<Value> earliest(Vm& vm) {
  return make_moment<T>(vm, {});
}

template <class T>
Result<Value> latest(Vm& vm) {
  return make_moment<T>(vm, {kHasDate<T> ? CivilDate{kMaxYear, 12, 31} : CivilDate{},
                             ClockTime::after_midnight(kHasClock<T> ? kDay - 1 : 0)});
}

template <class T>
Result<Value> resolution(Vm& vm) {
  return TimeDelta::make(vm, 0, 0, kHasClock<T> ? 1 : kDay);
}

// --- Parts ---

template <auto kField>
int64_t date_field(Vm&, const Date& self) {
  return self.date.*kField;
}

template <class T, auto kField>
int64_t clock_field(Vm&, const T& self) {
  return self.clock.*kField;
}

template <class T>
Value get_zone(Vm&, const T& self) {
  return self.zone;
}

Result<Value> date_part(Vm& vm, const DateTime& self) { return make_moment<Date>(vm, {self.date}); }

template <bool kWithZone>
Result<Value> time_part(Vm& vm, const DateTime& self) {
  return make_moment<Time>(vm, {{}, self.clock, kWithZone ? self.zone : Value::none()});
}

int64_t to_ordinal(Vm&, const Date& self) { return self.date.ordinal(); }

template <int kMonday>
int weekday(Vm&, const Date& self) {
  return self.date.weekday() + kMonday;
}

Outcome iso_calendar(Vm& vm, const Date& self) {
  int day = self.date.weekday();
  IsoWeek iso = iso_week_of(self.date.year, self.date.day_of_year(), day);
  return vm.defer(
      "_prelude.dates.IsoCalendarDate"_library,
      {Value::small_int(iso.year), Value::small_int(iso.week), Value::small_int(day + 1)});
}

Outcome struct_time_of(Vm& vm, const Reading& reading, int is_dst) {
  BrokenTime time = BrokenTime::of(reading.date, reading.clock);
  return vm.defer("time.struct_time"_library, {TRY(time_fields(vm, time, is_dst))});
}

Outcome time_tuple(Vm& vm, Self<Date> self) {
  Offset saving = TRY(self.ask(vm, Question::Dst));
  return struct_time_of(vm, *self.moment, !saving ? -1 : static_cast<int>(*saving != 0));
}

// --- Zones ---

template <class T, Question kQuestion>
Result<Value> get_offset(Vm& vm, Self<T> self) {
  return offset_value(vm, TRY(self.ask(vm, kQuestion)));
}

template <class T>
Result<Value> get_zone_name(Vm& vm, Self<T> self) {
  const Str* name = TRY(self.zone_name(vm));
  return name != nullptr ? name : Value::none();
}

// A naive value is in local time, which is UTC.
Result<int64_t> in_utc(Vm& vm, const Subject& subject) {
  return subject->local() - TRY(subject.ask(vm)).value_or(0);
}

Outcome utc_time_tuple(Vm& vm, Self<DateTime> self) {
  return struct_time_of(vm, TRY(reading_at(vm, TRY(in_utc(vm, self)), Value::none())), 0);
}

Outcome timestamp(Vm& vm, Self<DateTime> self) {
  int64_t since_epoch = TRY(in_utc(vm, self)) - kEpoch;
  if (!self->zone.is_none()) {
    return binary(vm, BinaryOp::Divide, Value::small_int(since_epoch), Value::small_int(kSecond));
  }
  // CPython rounds a naive value's seconds and microseconds apart.
  return make_float(vm, static_cast<double>(floor_divide(since_epoch, kSecond)) +
                            self->clock.microsecond / static_cast<double>(kSecond));
}

Outcome as_timezone(Vm& vm, Self<DateTime> self, Value zone) {
  TRY(check_zone(vm, zone));
  if (zone.is_none()) zone = TRY(FixedZone::make(vm, 0, "UTC"_s));
  if (zone == self->zone) return self.value;
  return from_utc(vm, vm.type_of(self.value), TRY(in_utc(vm, self)), zone);
}

// --- Arithmetic and comparison ---

// Null where `value` is no T. A datetime does not count as a date here.
template <class T>
Subject peer_of(Value value) {
  Subject subject = Subject::of<T>(value);
  if (subject.moment != nullptr && subject->spec != &T::kType) subject.moment = nullptr;
  return subject;
}

// How much later `left` is. Nothing if one of the two is naive and the other is not.
Result<Offset> difference(Vm& vm, const Subject& left, const Subject& right) {
  int64_t apart = left->local() - right->local();
  if (left->zone == right->zone) return Offset(apart);
  Offset left_offset = TRY(left.ask(vm));
  Offset right_offset = TRY(right.ask(vm));
  if (left_offset.has_value() != right_offset.has_value()) return Offset();
  return Offset(apart - left_offset.value_or(0) + right_offset.value_or(0));
}

template <class T, int kSign>
Outcome shift(Vm& vm, Self<T> self, Value amount) {
  const TimeDelta* delta = unwrap(amount).as<TimeDelta>();
  if (delta == nullptr) return Value::not_implemented();
  bool is_too_long = delta->days < -kMaxOrdinal || delta->days > kMaxOrdinal;
  int64_t span = (is_too_long ? 2 * kMaxOrdinal : delta->days) * kDay;
  if constexpr (kHasClock<T>) span += delta->seconds * kSecond + delta->microseconds;
  return build<T>(vm, vm.type_of(self.value),
                  TRY(reading_at(vm, self->local() + kSign * span, self->zone)));
}

template <class T>
Outcome subtract(Vm& vm, Self<T> self, Value other) {
  Subject peer = peer_of<T>(other);
  if (peer.moment == nullptr) return shift<T, -1>(vm, self, other);
  if (self->spec != &T::kType) return Value::not_implemented();
  Offset apart = TRY(difference(vm, self, peer));
  if (apart) return offset_value(vm, apart);
  return vm.raise(Exc::TypeError, "can't subtract offset-naive and offset-aware datetimes");
}

Result<bool> depends_on_fold(Vm& vm, const Subject& subject) {
  return TRY(subject.ask(vm)) != TRY(subject.ask(vm, Question::OtherFoldOffset));
}

// A number that orders dates as they are ordered, and is cheaper than the ordinal.
int64_t rank_of(CivilDate date) { return date.year << 9 | date.month << 5 | date.day; }

template <class T>
Result<Value> compare_moments(Vm& vm, Comparison op, Self<T> self, Value other) {
  Subject peer = peer_of<T>(other);
  if (peer.moment == nullptr || self->spec != &T::kType) return Value::not_implemented();
  bool is_ordering = op != Comparison::Equal && op != Comparison::NotEqual;
  int64_t order = 0;
  if (self->zone == peer->zone) {
    order = rank_of(self->date) - rank_of(peer->date);
    if (order == 0) order = self->clock.since_midnight() - peer->clock.since_midnight();
  } else {
    Offset apart = TRY(difference(vm, self, peer));
    if (!apart && is_ordering) {
      return vm.raise(Exc::TypeError, "can't compare offset-naive and offset-aware {}s",
                      kHasDate<T> ? "datetime" : "time");
    }
    order = apart.value_or(1);
    // A moment in a gap or a repeated hour equals none in another zone, so that hash() can ignore
    // its fold.
    if (kHasDate<T> && order == 0 && !is_ordering) {
      order = TRY(depends_on_fold(vm, self)) || TRY(depends_on_fold(vm, peer)) ? 1 : 0;
    }
  }
  return Value::boolean(satisfies(op, order < 0 ? -1 : static_cast<int>(order > 0)));
}

template <class T, Comparison kOp>
Result<Value> compare_as(Vm& vm, Self<T> self, Value other) {
  return compare_moments(vm, kOp, self, other);
}

template <class T>
Result<int64_t> hash_moment(Vm& vm, Self<T> self) {
  Question question = self->clock.fold ? Question::OtherFoldOffset : Question::UtcOffset;
  auto mixed = static_cast<uint64_t>(self->local() - TRY(self.ask(vm, question)).value_or(0));
  mixed *= 0x9E3779B97F4A7C15;
  return static_cast<int64_t>((mixed ^ mixed >> 32) >> 4);
}

// --- Text ---

template <class T>
Result<Str*> iso_text(Vm& vm, const Subject& self, std::string_view separator,
                      std::string_view timespec) {
  Text out(vm.meter());
  if constexpr (kHasDate<T>) TRY(write_iso_date(out, self->date));
  if constexpr (kHasClock<T>) {
    if constexpr (kHasDate<T>) TRY(out.add(separator));
    TRY(write_iso_clock(vm, out, self->clock, timespec));
    TRY(write_offset(out, TRY(self.ask(vm))));
  }
  return Str::make(vm, out.view());
}

template <class T>
Result<Str*> plain_text(Vm& vm, Self<T> self) {
  return iso_text<T>(vm, self, " ", "auto");
}

Result<Str*> time_iso_format(Vm& vm, Self<Time> self, const Str& timespec) {
  return iso_text<Time>(vm, self, "", timespec.view());
}

Result<Str*> datetime_iso_format(Vm& vm, Self<DateTime> self, Value separator,
                                 const Str& timespec) {
  const Str* text = unwrap(separator).as<Str>();
  if (text == nullptr) {
    return vm.raise(Exc::TypeError, "isoformat() argument 1 must be a unicode character, not {}",
                    vm.type_of(separator));
  }
  if (text->length != 1) {
    return vm.raise(Exc::TypeError,
                    "isoformat() argument 1 must be a unicode character, not a string of length {}",
                    text->length);
  }
  return iso_text<DateTime>(vm, self, text->view(), timespec.view());
}

template <class T>
Result<Str*> format_as(Vm& vm, Self<T> self, const Str& format) {
  BrokenTime time = BrokenTime::of(kHasDate<T> ? self->date : CivilDate{1900}, self->clock);
  return format_time(vm, format.view(), time, &self);
}

Result<Str*> c_time(Vm& vm, Self<Date> self) { return format_as(vm, self, *"%a %b %e %T %Y"_s); }

template <class T>
Outcome format_moment(Vm& vm, Self<T> self, const Str& spec) {
  if (spec.size == 0) return to_str(vm, self.value);
  if (!self.value.template is<Instance>()) return format_as(vm, self, spec);
  return vm.defer("_prelude.dates.call_strftime"_library, {self.value, &spec});
}

template <class T>
Outcome moment_repr(Vm& vm, Self<T> self) {
  const auto& [date, clock, zone] = static_cast<const Reading&>(*self.moment);
  const int64_t parts[] = {date.year,    date.month,   date.day,         clock.hour,
                           clock.minute, clock.second, clock.microsecond};
  size_t end = kHasClock<T> ? 7 : 3;
  while (end > 5 && parts[end - 1] == 0) --end;
  Text out(vm.meter());
  TRY(out.add(display_name(vm, self.value)));
  for (size_t first = kHasDate<T> ? 0 : 3, at = first; at < end; ++at) {
    TRY(out.add(at == first ? "(" : ", "));
    TRY(write_number(out, parts[at]));
  }
  // A datetime shows its fold before its zone, and a time after it.
  if (clock.fold && kHasDate<T>) TRY(out.add(", fold=1"));
  Str* tail = clock.fold && !kHasDate<T> ? ", fold=1)"_s : ")"_s;
  if (!zone.is_none()) {
    TRY(out.add(", tzinfo="));
    if (!zone.template is<FixedZone>()) {
      return vm.defer("_prelude.dates.surround_repr"_library,
                      {TRY(Str::make(vm, out.view())), zone, tail});
    }
    TRY(write_repr(vm, out, zone));
  }
  TRY(out.add(tail->view()));
  return Str::make(vm, out.view());
}

// --- The types ---

template <class T>
constexpr Member kCommonMembers[] = {
    class_method<from_iso_format<T>>("fromisoformat(cls, string, /)"),
    class_method<from_format<T>>("strptime(cls, string, format, /)"),
    method<format_as<T>>("strftime(self, /, format)"),
    method<format_moment<T>>("__format__(self, format, /)"),
    method<plain_text<T>>("__str__(self, /)"),
    method<moment_repr<T>>("__repr__(self, /)"),
    method<hash_moment<T>>("__hash__(self, /)"),
    in_prelude(Member::Role::Method, "__reduce__(self, /)", "_prelude.dates.reduce"_library),
    in_prelude(Member::Role::Method, "__replace__(self, /, **changes)",
               "_prelude.dates.replace"_library),
    constant<earliest<T>>("min"),
    constant<latest<T>>("max"),
    constant<resolution<T>>("resolution"),
#define X(op, symbol, stem) method<compare_as<T, Comparison::op>>("__" stem "__(self, value, /)"),
    CLOCHE_COMPARISONS(X)
#undef X
};

template <class T>
constexpr Member kArithmeticMembers[] = {
    method<shift<T, 1>>("__add__(self, value, /)"),
    method<shift<T, 1>>("__radd__(self, value, /)"),
    method<subtract<T>>("__sub__(self, value, /)"),
};

template <class T>
constexpr Member kClockMembers[] = {
    getter<clock_field<T, &ClockTime::hour>>("hour"),
    getter<clock_field<T, &ClockTime::minute>>("minute"),
    getter<clock_field<T, &ClockTime::second>>("second"),
    getter<clock_field<T, &ClockTime::microsecond>>("microsecond"),
    getter<clock_field<T, &ClockTime::fold>>("fold"),
    getter<get_zone<T>>("tzinfo"),
    method<get_offset<T, Question::UtcOffset>>("utcoffset(self, /)"),
    method<get_offset<T, Question::Dst>>("dst(self, /)"),
    method<get_zone_name<T>>("tzname(self, /)"),
};

template <const auto& kTable>
constexpr Members kMembersOf = kTable;

constexpr Member kDateMembers[] = {
    constructor<date_new>("date(year, month, day)"),
    include(kMembersOf<kCommonMembers<Date>>),
    include(kMembersOf<kArithmeticMembers<Date>>),
    class_method<date_today>("today(cls, /)"),
    class_method<date_from_timestamp>("fromtimestamp(cls, timestamp, /)"),
    class_method<from_ordinal>("fromordinal(cls, ordinal, /)"),
    class_method<from_iso_calendar>("fromisocalendar(cls, /, year, week, day)"),
    getter<date_field<&CivilDate::year>>("year"),
    getter<date_field<&CivilDate::month>>("month"),
    getter<date_field<&CivilDate::day>>("day"),
    method<date_replace>("replace(self, /, year=?, month=?, day=?)"),
    method<to_ordinal>("toordinal(self, /)"),
    method<weekday<0>>("weekday(self, /)"),
    method<weekday<1>>("isoweekday(self, /)"),
    method<iso_calendar>("isocalendar(self, /)"),
    method<time_tuple>("timetuple(self, /)"),
    method<plain_text<Date>>("isoformat(self, /)"),
    method<c_time>("ctime(self, /)"),
};

constexpr Member kTimeMembers[] = {
    constructor<time_new>(
        "time(hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)"),
    include(kMembersOf<kCommonMembers<Time>>),
    include(kMembersOf<kClockMembers<Time>>),
    method<time_replace>(
        "replace(self, /, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)"),
    method<time_iso_format>("isoformat(self, /, timespec='auto')"),
};

constexpr Member kDateTimeMembers[] = {
    constructor<datetime_new>("datetime(year, month, day, hour=0, minute=0, second=0, "
                              "microsecond=0, tzinfo=None, *, fold=0)"),
    include(kMembersOf<kCommonMembers<DateTime>>),
    include(kMembersOf<kArithmeticMembers<DateTime>>),
    include(kMembersOf<kClockMembers<DateTime>>),
    class_method<now>("now(cls, /, tz=None)"),
    class_method<naive_now>("today(cls, /)"),
    class_method<naive_now>("utcnow(cls, /)"),
    class_method<from_timestamp>("fromtimestamp(cls, /, timestamp, tz=None)"),
    class_method<naive_from_timestamp>("utcfromtimestamp(cls, timestamp, /)"),
    class_method<combine>("combine(cls, /, date, time, tzinfo=?)"),
    method<replace<DateTime>>("replace(self, /, year=?, month=?, day=?, hour=?, minute=?, "
                              "second=?, microsecond=?, tzinfo=?, *, fold=?)"),
    method<date_part>("date(self, /)"),
    method<time_part<false>>("time(self, /)"),
    method<time_part<true>>("timetz(self, /)"),
    method<timestamp>("timestamp(self, /)"),
    method<as_timezone>("astimezone(self, /, tz=None)"),
    method<utc_time_tuple>("utctimetuple(self, /)"),
    method<datetime_iso_format>("isoformat(self, /, sep='T', timespec='auto')"),
};

}  // namespace

constinit const TypeSpec Date::kType{.name = "datetime.date",
                                     .members = kDateMembers,
                                     .layout = layout_of<Date>(),
                                     .subclassable = true};
constinit const TypeSpec Time::kType{.name = "datetime.time",
                                     .members = kTimeMembers,
                                     .layout = layout_of<Time>(),
                                     .subclassable = true};
constinit const TypeSpec DateTime::kType{.name = "datetime.datetime",
                                         .members = kDateTimeMembers,
                                         .layout = layout_of<DateTime>(),
                                         .base = &Date::kType,
                                         .subclassable = true};

}  // namespace cloche::dates
