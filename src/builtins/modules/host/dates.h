// Dates and time zones at the boundary.
#pragma once

#include "builtins/modules/datetime/values.h"

namespace cloche {

// A relative path of letters, digits and "_+-".
bool is_zone_name(std::string_view name);

// Null unless `value` is exactly a date, time or datetime.
const dates::Moment* moment_of(Value value);
// Whether `value` is of the datetime types, with no zone that takes guest code to describe.
bool is_plain_date(Value value);

// What zoneinfo.ZoneInfo(key) gives. Fails, raising nothing, when the host has no such zone.
Result<Value> find_zone(Vm& vm, Str& key);

}  // namespace cloche
