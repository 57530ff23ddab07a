#include "builtins/modules/host/dates.h"

#include "builtins/modules/datetime/zone_rules.h"
#include "builtins/modules/host/exchange.h"

namespace cloche {

namespace {

bool is_plain_zone(Value zone) {
  if (zone.is<dates::FixedZone>()) return true;
  // The key of a subclass's zone, or of one from a file, need not tell its rules.
  const Instance* instance = zone.as<Instance>();
  const Str* key = dates::zone_key(zone);
  return instance != nullptr && instance->type().frozen() && key != nullptr &&
         is_zone_name(key->view()) && instance->get(*"_origin"_s).is_empty();
}

}  // namespace

bool is_zone_name(std::string_view name) {
  constexpr std::string_view kAllowed =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-/";
  // "localtime" would give away where the host is.
  return !name.empty() && name.size() <= 64 && name.find_first_not_of(kAllowed) == name.npos &&
         name.front() != '/' && name.find("//") == name.npos && name != "localtime";
}

const dates::Moment* moment_of(Value value) {
  if (const dates::Date* date = value.as<dates::Date>()) return date;
  return value.as<dates::Time>();
}

bool is_plain_date(Value value) {
  Value inner = unwrap(value);
  const dates::Moment* moment = moment_of(inner);
  if (moment != nullptr) return moment->zone.is_none() || is_plain_zone(moment->zone);
  return inner.is<dates::TimeDelta>() || is_plain_zone(value);
}

Result<Value> find_zone(Vm& vm, Str& key) {
  // Datetimes subtract by the wall clock only if their zones are one object, so this shares the
  // cache of ZoneInfo.__new__.
  Type* type = TRY(vm.resolve("zoneinfo.ZoneInfo"_library)).as<Type>();
  Dict* cache = TRY(vm.overlay(*type));
  Tuple* cache_key = TRY(Tuple::of(vm, {type, &key}));
  if (Dict::Entry* known = TRY(cache->find(vm, cache_key))) return known->value;

  if (!is_zone_name(key.view())) return Failure{};
  const Bytes* data = TRY(TRY(Exchange::of(vm))->time_zone(key.view())).as<Bytes>();
  if (data == nullptr) return Failure{};
  dates::RuleZone* rules = TRY(dates::RuleZone::parse(vm, data->view()));
  rules->key = &key;
  Instance* zone = TRY(Instance::make(vm, *type, rules));
  TRY(cache->set(vm, cache_key, zone));
  return zone;
}

}  // namespace cloche
