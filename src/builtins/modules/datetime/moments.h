// What date, time and datetime have in common.
#pragma once

#include "builtins/modules/datetime/text.h"

namespace cloche::dates {

// An argument of replace(), which may be left out but may not be None.
struct Field {
  std::optional<int64_t> given;

  int64_t otherwise(int64_t present) const { return given.value_or(present); }
};

// An instance of `type`, which is a T or a subclass; a subclass is called.
template <class T>
Outcome build(Vm& vm, const Type& type, const Reading& reading);

// The inverse of Reading::local(). Raises OverflowError outside the years 1 to 9999.
Result<Reading> reading_at(Vm& vm, int64_t local, Value zone);

constexpr int64_t kEpoch = kEpochOrdinal * kDay;  // as Reading::local() counts

struct Timestamp {
  int64_t seconds;
  int64_t microseconds;
};
enum class Rounding : bool { Floor, HalfEven };
// An int or float number of seconds since 1970, in a year that fits 32 bits.
Result<Timestamp> read_timestamp(Vm& vm, Value seconds, Rounding rounding);
// The host's time, in microseconds since 1970.
Result<int64_t> current_time(Vm& vm);

// The eleven fields that make a time.struct_time.
Result<Tuple*> time_fields(Vm& vm, const BrokenTime& time, int is_dst);

// The name that repr() gives the type of `value`.
std::string_view display_name(Vm& vm, Value value);

}  // namespace cloche::dates

template <>
struct cloche::binder::Parameter<cloche::dates::Field> {
  static Result<dates::Field> from(const Argument& in) {
    if (in.value.is_missing()) return dates::Field{};
    return dates::Field{TRY(Parameter<int64_t>::from(in))};
  }
};
