// tzinfo, timezone, and the base of ZoneInfo.
#include "builtins/modules/datetime/zones.h"

#include "builtins/modules/datetime/moments.h"
#include "builtins/modules/datetime/text.h"
#include "builtins/modules/datetime/zone_rules.h"

namespace cloche::dates {
namespace {

Result<int64_t> checked_offset(Vm& vm, const TimeDelta& delta) {
  int64_t offset = delta.seconds * kSecond + delta.microseconds;
  if (delta.days == 0) return offset;
  if (delta.days == -1 && offset != 0) return offset - kDay;
  return vm.raise(Exc::ValueError,
                  "offset must be a timedelta strictly between -timedelta(hours=24) and "
                  "timedelta(hours=24), not {}",
                  Value(&delta));
}

// Null for a guest's subclass, which may have methods of its own.
const RuleZone* library_rules(Value zone) {
  const Instance* instance = zone.as<Instance>();
  return instance != nullptr && !instance->type().frozen() ? nullptr : unwrap(zone).as<RuleZone>();
}

int64_t seconds_since_epoch(int64_t local) { return floor_divide(local - kEpoch, kSecond); }

// `when` is null for a question about no moment in particular, which only a fixed zone can answer.
const RuleZone::Period* period_at(const RuleZone& zone, const Moment* when, Question question) {
  if (when == nullptr) return zone.is_fixed() ? &zone.periods[zone.earliest] : nullptr;
  return &zone.at_local(seconds_since_epoch(when->local()),
                        when->clock.fold != (question == Question::OtherFoldOffset));
}

Offset offset_in(const RuleZone& zone, const Moment* when, Question question) {
  const RuleZone::Period* period = period_at(zone, when, question);
  if (period == nullptr) return std::nullopt;
  return (question == Question::Dst ? period->saving : period->offset) * kSecond;
}

Offset offset_in(const FixedZone& zone, const Moment*, Question question) {
  return question == Question::Dst ? Offset() : zone.offset;
}

Result<const Str*> name_in(Vm&, const RuleZone& zone, const Moment* when) {
  const RuleZone::Period* period = period_at(zone, when, Question::Name);
  return period != nullptr ? period->name : nullptr;
}

Result<const Str*> name_in(Vm& vm, const FixedZone& zone, const Moment*) {
  if (zone.name != nullptr) return zone.name;
  if (zone.offset == 0) return "UTC"_s;
  Text out(vm.meter());
  TRY(out.add("UTC"));
  TRY(write_offset(out, zone.offset));
  return Str::make(vm, out.view());
}

Result<Reading> localize(Vm& vm, const FixedZone& rules, int64_t utc, Value zone) {
  return reading_at(vm, utc + rules.offset, zone);
}

Result<Reading> localize(Vm& vm, const RuleZone& rules, int64_t utc, Value zone) {
  bool fold = false;
  int64_t offset = rules.at_utc(seconds_since_epoch(utc), fold).offset * kSecond;
  Reading reading = TRY(reading_at(vm, utc + offset, zone));
  reading.clock.fold = fold;
  return reading;
}

// What a guest's zone has said. Asks for it if need be.
Result<Value> guest_answer(Vm& vm, const Subject& subject, Question question) {
  auto index = static_cast<uint8_t>(question);
  const Consulted* consulted = subject.argument.as<Consulted>();
  if (consulted != nullptr && !consulted->answers[index].is_empty()) {
    return consulted->answers[index];
  }
  return vm.needs_conversion(subject.argument, &"_prelude.dates.consult"_library,
                             TRY(Tuple::of(vm, {subject.value, Value::small_int(index)})));
}

// --- The methods that both of the library's zones have ---

Result<const Moment*> moment_argument(Vm& vm, const char* method, Value when) {
  const Moment* moment = unwrap(when).as<DateTime>();
  if (moment != nullptr || when.is_none()) return moment;
  return vm.raise(Exc::TypeError, "{}(dt) argument must be a datetime instance or None, not {}",
                  method, vm.type_of(when));
}

template <class Zone, Question kQuestion>
Result<Value> zone_offset(Vm& vm, const Zone& self, Value when) {
  const char* method = kQuestion == Question::Dst ? "dst" : "utcoffset";
  return offset_value(vm, offset_in(self, TRY(moment_argument(vm, method, when)), kQuestion));
}

template <class Zone>
Result<Value> zone_name(Vm& vm, const Zone& self, Value when) {
  const Str* name = TRY(name_in(vm, self, TRY(moment_argument(vm, "tzname", when))));
  return name != nullptr ? name : Value::none();
}

template <class Zone>
Outcome zone_from_utc(Vm& vm, const Zone& self, Value when) {
  const DateTime* utc = unwrap(when).as<DateTime>();
  if (utc == nullptr) return vm.raise(Exc::TypeError, "fromutc: argument must be a datetime");
  if (unwrap(utc->zone) != Value(&self)) {
    return vm.raise(Exc::ValueError, "fromutc: dt.tzinfo is not self");
  }
  return build<DateTime>(vm, vm.type_of(when), TRY(localize(vm, self, utc->local(), utc->zone)));
}

template <class Zone>
constexpr Member kZoneMethods[] = {
    method<zone_offset<Zone, Question::UtcOffset>>("utcoffset(self, dt, /)"),
    method<zone_offset<Zone, Question::Dst>>("dst(self, dt, /)"),
    method<zone_name<Zone>>("tzname(self, dt, /)"),
    method<zone_from_utc<Zone>>("fromutc(self, dt, /)"),
};
constexpr Members kFixedZoneMethods = kZoneMethods<FixedZone>;
constexpr Members kRuleZoneMethods = kZoneMethods<RuleZone>;

// --- tzinfo ---

struct AbstractZone : Native {
  static constexpr const TypeSpec& kType = kTzInfoType;

  void fields(auto&) {}
};

Result<Value> tzinfo_new(Vm& vm, const Tuple&, const Dict*) { return vm.make<AbstractZone>(); }

template <Literal kMethod>
Result<Value> unimplemented(Vm& vm, Value, Value) {
  return vm.raise(Exc::NotImplementedError, "a tzinfo subclass must implement {}()",
                  kMethod.view());
}

constexpr Member kTzInfoMembers[] = {
    constructor<tzinfo_new>("tzinfo(*args, **kwargs)"),
    method<unimplemented<"utcoffset">>("utcoffset(self, dt, /)"),
    method<unimplemented<"dst">>("dst(self, dt, /)"),
    method<unimplemented<"tzname">>("tzname(self, dt, /)"),
    in_prelude(Member::Role::Method, "fromutc(self, dt, /)",
               "_prelude.dates.convert_from_utc"_library),
    in_prelude(Member::Role::Method, "__reduce__(self, /)", "_prelude.dates.reduce_zone"_library),
};

// --- timezone ---

Result<Value> allocate_fixed_zone(Vm& vm, int64_t offset, const Str* name) {
  FixedZone* made = TRY(vm.make<FixedZone>());
  made->offset = offset;
  made->name = name;
  return made;
}

template <int64_t kOffset>
Result<Value> constant_zone(Vm& vm) {
  return allocate_fixed_zone(vm, kOffset, nullptr);
}

Result<Value> timezone_new(Vm& vm, Value offset, Value name) {
  const TimeDelta* delta = unwrap(offset).as<TimeDelta>();
  const Str* text = unwrap(name).as<Str>();
  auto wrong = [&](int position, const char* expected, Value given) {
    return vm.raise(Exc::TypeError, "timezone() argument {} must be {}, not {}", position, expected,
                    given.is_none() ? MessagePart("None") : MessagePart(vm.type_of(given)));
  };
  if (delta == nullptr) return wrong(1, "datetime.timedelta", offset);
  if (text == nullptr && !name.is_missing()) return wrong(2, "str", name);
  return FixedZone::make(vm, TRY(checked_offset(vm, *delta)), text);
}

Result<Tuple*> timezone_arguments(Vm& vm, const FixedZone& self) {
  Value offset = TRY(offset_value(vm, self.offset));
  return self.name != nullptr ? Tuple::of(vm, {offset, self.name}) : Tuple::of(vm, {offset});
}

Result<Str*> timezone_repr(Vm& vm, const FixedZone& self) {
  Value offset = TRY(offset_value(vm, self.offset));
  if (self.name != nullptr) {
    return vm.format_message("datetime.timezone({}, {})", {offset, Value(self.name)});
  }
  if (self.offset == 0) return "datetime.timezone.utc"_s;
  return vm.format_message("datetime.timezone({})", {offset});
}

Result<const Str*> timezone_str(Vm& vm, const FixedZone& self) {
  return name_in(vm, self, nullptr);
}

Value timezone_equal(Vm&, const FixedZone& self, Value other) {
  const FixedZone* zone = other.as<FixedZone>();
  return zone != nullptr ? Value::boolean(zone->offset == self.offset) : Value::not_implemented();
}

Outcome timezone_hash(Vm& vm, const FixedZone& self) {
  return to_hash(vm, TRY(offset_value(vm, self.offset)));
}

constexpr Member kTimezoneMembers[] = {
    constructor<timezone_new>("timezone(offset, name=?)"),
    include(kFixedZoneMethods),
    method<timezone_repr>("__repr__(self, /)"),
    method<timezone_str>("__str__(self, /)"),
    method<timezone_equal>("__eq__(self, value, /)"),
    method<timezone_hash>("__hash__(self, /)"),
    method<timezone_arguments>("__getinitargs__(self, /)"),
    constant<constant_zone<0>>("utc"),
    constant<constant_zone<kMinute - kDay>>("min"),
    constant<constant_zone<kDay - kMinute>>("max"),
};

// --- The base of ZoneInfo ---

Result<Value> rule_zone_new(Vm& vm, BytesLike data, Value key) {
  RuleZone* zone = TRY(RuleZone::parse(vm, data));
  zone->key = key;
  return zone;
}

Value rule_zone_key(Vm&, const RuleZone& self) { return self.key; }

constexpr Member kRuleZoneMembers[] = {
    constructor<rule_zone_new>("RuleZone(data, key, /)"),
    include(kRuleZoneMethods),
    getter<rule_zone_key>("key"),
};

}  // namespace

constinit const TypeSpec kTzInfoType{.name = "datetime.tzinfo",
                                     .members = kTzInfoMembers,
                                     .layout = layout_of<AbstractZone>(),
                                     .subclassable = true};
constinit const TypeSpec FixedZone::kType{.name = "datetime.timezone",
                                          .members = kTimezoneMembers,
                                          .layout = layout_of<FixedZone>(),
                                          .base = &kTzInfoType};
constinit const TypeSpec RuleZone::kType{.name = "zoneinfo.RuleZone",
                                         .members = kRuleZoneMembers,
                                         .layout = layout_of<RuleZone>(),
                                         .base = &kTzInfoType,
                                         .subclassable = true};
constinit const TypeSpec Consulted::kType{.name = "consulted", .layout = layout_of<Consulted>()};

Result<Value> FixedZone::make(Vm& vm, int64_t offset, const Str* name) {
  if (offset == 0 && name == nullptr) return vm.type(kType).lookup(*"utc"_s);
  if (offset <= -kDay || offset >= kDay) {
    TRY(checked_offset(vm, *TRY(TimeDelta::make(vm, 0, 0, offset))));
  }
  return allocate_fixed_zone(vm, offset, name);
}

Result<Offset> Subject::ask(Vm& vm, Question question) const {
  Value zone = moment->zone;
  if (zone.is_none()) return Offset();
  const Moment* when = Value(moment).as<DateTime>();
  if (const FixedZone* fixed = zone.as<FixedZone>()) return offset_in(*fixed, when, question);
  if (const RuleZone* rules = library_rules(zone)) return offset_in(*rules, when, question);
  Value answer = TRY(guest_answer(vm, *this, question));
  return answer.is_small_int() ? answer.as_small_int() : Offset();
}

Result<const Str*> Subject::zone_name(Vm& vm) const {
  Value zone = moment->zone;
  if (zone.is_none()) return static_cast<const Str*>(nullptr);
  const Moment* when = Value(moment).as<DateTime>();
  if (const FixedZone* fixed = zone.as<FixedZone>()) return name_in(vm, *fixed, when);
  if (const RuleZone* rules = library_rules(zone)) return name_in(vm, *rules, when);
  return TRY(guest_answer(vm, *this, Question::Name)).as<Str>();
}

Result<Value> with_answer(Vm& vm, Value argument, int64_t question, Value answer) {
  auto asked = static_cast<Question>(question & 3);
  Value kept = unwrap(answer);
  if (asked == Question::Name) {
    if (!kept.is_none() && !kept.is<Str>()) {
      return vm.raise(Exc::TypeError, "tzinfo.tzname() must return None or a string, not '{}'",
                      vm.type_of(answer));
    }
  } else if (const TimeDelta* delta = kept.as<TimeDelta>()) {
    kept = Value::small_int(TRY(checked_offset(vm, *delta)));
  } else if (!kept.is_none()) {
    return vm.raise(Exc::TypeError, "tzinfo.{}() must return None or timedelta, not '{}'",
                    asked == Question::Dst ? "dst" : "utcoffset", vm.type_of(answer));
  }
  Consulted* consulted = argument.as<Consulted>();
  if (consulted == nullptr) {
    consulted = TRY(vm.make<Consulted>());
    consulted->moment = argument;
  }
  consulted->answers[static_cast<size_t>(asked)] = kept;
  return consulted;
}

const Str* zone_key(Value zone) {
  const RuleZone* rules = unwrap(zone).as<RuleZone>();
  return rules != nullptr ? unwrap(rules->key).as<Str>() : nullptr;
}

Status check_zone(Vm& vm, Value zone) {
  if (zone.is_none() || zone.is<FixedZone>() || has_type(vm, zone, vm.type(kTzInfoType))) return {};
  return vm.raise(Exc::TypeError,
                  "tzinfo argument must be None or of a tzinfo subclass, not type '{}'",
                  vm.type_of(zone));
}

Result<Value> offset_value(Vm& vm, Offset offset) {
  if (!offset) return Value::none();
  return TimeDelta::make(vm, 0, 0, *offset);
}

Outcome from_utc(Vm& vm, const Type& type, int64_t utc, Value zone) {
  TRY(check_zone(vm, zone));
  Reading reading = TRY(reading_at(vm, utc, zone));
  if (const FixedZone* fixed = zone.as<FixedZone>()) {
    reading = TRY(localize(vm, *fixed, utc, zone));
  } else if (const RuleZone* rules = library_rules(zone)) {
    reading = TRY(localize(vm, *rules, utc, zone));
  } else if (!zone.is_none()) {
    return vm.defer("_prelude.dates.localize"_library,
                    {&type, TRY(make_moment<DateTime>(vm, reading))});
  }
  return build<DateTime>(vm, type, reading);
}

}  // namespace cloche::dates
