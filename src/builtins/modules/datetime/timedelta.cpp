// datetime.timedelta. Its whole length in microseconds may pass 64 bits, so that is a Python int.
#include <cmath>

#include "builtins/modules/datetime/moments.h"
#include "builtins/modules/datetime/text.h"
#include "builtins/types/numbers.h"

namespace cloche::dates {
namespace {

Result<Value> length_of(Vm& vm, const TimeDelta& delta) {
  constexpr int64_t kMostSmallDays = Value::kMaxInt / kDay - 1;
  int64_t part = delta.seconds * kSecond + delta.microseconds;
  if (std::abs(delta.days) <= kMostSmallDays) return Value::small_int(delta.days * kDay + part);
  Value days = TRY(integer::multiply(vm, Value::small_int(delta.days), Value::small_int(kDay)));
  return integer::add(vm, days, Value::small_int(part));
}

Result<Value> from_length(Vm& vm, Value length) {
  if (length.is_small_int()) return TimeDelta::make(vm, 0, 0, length.as_small_int());
  auto [days, part] = TRY(integer::divide(vm, length, Value::small_int(kDay)));
  return TimeDelta::make(vm, days.is_small_int() ? days.as_small_int() : Value::kMaxInt, 0,
                         part.as_small_int());
}

Result<bool> is_odd(Vm& vm, Value number) {
  return !integer::is_zero(TRY(integer::bit_and(vm, number, Value::small_int(1))));
}

// Adds up the constructor's arguments, keeping the fractions of a microsecond apart until the end.
class Length {
 public:
  explicit Length(Vm& vm) : vm_(vm) {}

  Status add(const char* unit_name, int64_t unit, Value amount) {
    if (amount.is_missing()) return {};
    if (Value whole = as_int(amount); !whole.is_empty()) return add_whole(unit, whole);
    if (!is_float(unwrap(amount))) {
      return vm_.raise(Exc::TypeError, "unsupported type for timedelta {} component: {}", unit_name,
                       vm_.type_of(amount));
    }
    double whole = 0;
    double fraction = std::modf(float_of(unwrap(amount)), &whole);
    TRY(add_whole(unit, TRY(integer::from_double(vm_, whole))));
    leftover_ += std::modf(fraction * static_cast<double>(unit), &whole);
    return add_whole(1, Value::small_int(static_cast<int64_t>(whole)));
  }

  // A tie goes to the even total.
  Result<Value> rounded() {
    if (leftover_ == 0) return total_;
    int parity = TRY(is_odd(vm_, total_)) ? 1 : 0;
    double nearest = std::round(leftover_);
    if (std::fabs(nearest - leftover_) == 0.5) {
      nearest = 2 * std::round((leftover_ + parity) / 2) - parity;
    }
    return integer::add(vm_, total_, Value::small_int(static_cast<int64_t>(nearest)));
  }

 private:
  Status add_whole(int64_t unit, Value amount) {
    Value part = TRY(integer::multiply(vm_, amount, Value::small_int(unit)));
    total_ = TRY(integer::add(vm_, total_, part));
    return {};
  }

  Vm& vm_;
  Value total_ = Value::small_int(0);
  double leftover_ = 0;
};

Result<Value> timedelta_new(Vm& vm, Value days, Value seconds, Value microseconds,
                            Value milliseconds, Value minutes, Value hours, Value weeks) {
  Length length(vm);
  TRY(length.add("microseconds", 1, microseconds));
  TRY(length.add("milliseconds", 1000, milliseconds));
  TRY(length.add("seconds", kSecond, seconds));
  TRY(length.add("minutes", kMinute, minutes));
  TRY(length.add("hours", kHour, hours));
  TRY(length.add("days", kDay, days));
  TRY(length.add("weeks", 7 * kDay, weeks));
  return from_length(vm, TRY(length.rounded()));
}

template <int64_t kDays, int64_t kMicroseconds>
Result<Value> constant_delta(Vm& vm) {
  return TimeDelta::make(vm, kDays, 0, kMicroseconds);
}

template <int32_t TimeDelta::* kField>
int32_t get_field(Vm&, const TimeDelta& self) {
  return self.*kField;
}

Result<Value> total_seconds(Vm& vm, const TimeDelta& self) {
  return integer::true_divide(vm, TRY(length_of(vm, self)), Value::small_int(kSecond));
}

// --- Arithmetic ---

template <int kSign>
Result<Value> with_sign(Vm& vm, const TimeDelta& self) {
  return TimeDelta::make(vm, kSign * self.days, kSign * self.seconds, kSign * self.microseconds);
}

Result<Value> absolute(Vm& vm, const TimeDelta& self) {
  return self.days < 0 ? with_sign<-1>(vm, self) : with_sign<1>(vm, self);
}

bool is_nonzero(Vm&, const TimeDelta& self) {
  return (self.days | self.seconds | self.microseconds) != 0;
}

template <int kSign>
Result<Value> add(Vm& vm, const TimeDelta& self, Value other) {
  const TimeDelta* delta = unwrap(other).as<TimeDelta>();
  if (delta == nullptr) return Value::not_implemented();
  return TimeDelta::make(vm, self.days + kSign * delta->days, self.seconds + kSign * delta->seconds,
                         self.microseconds + kSign * delta->microseconds);
}

// The numerator is empty for what is neither an int nor a float.
Result<Ratio> ratio_of(Vm& vm, Value number) {
  if (is_float(unwrap(number))) return exact_ratio(vm, float_of(unwrap(number)));
  return Ratio{as_int(number), Value::small_int(1)};
}

// `self` times `ratio`, to the nearest microsecond, with ties to even.
Result<Value> scale(Vm& vm, const TimeDelta& self, Ratio ratio) {
  Value product = TRY(integer::multiply(vm, TRY(length_of(vm, self)), ratio.numerator));
  auto [quotient, remainder] = TRY(integer::divide(vm, product, ratio.denominator));
  int order = integer::compare(TRY(integer::add(vm, remainder, remainder)), ratio.denominator);
  if (integer::is_negative(ratio.denominator)) order = -order;
  if (order > 0 || (order == 0 && TRY(is_odd(vm, quotient)))) {
    quotient = TRY(integer::add(vm, quotient, Value::small_int(1)));
  }
  return from_length(vm, quotient);
}

Result<Value> multiply(Vm& vm, const TimeDelta& self, Value factor) {
  Ratio ratio = TRY(ratio_of(vm, factor));
  return ratio.numerator.is_empty() ? Value::not_implemented() : scale(vm, self, ratio);
}

Result<Value> true_divide(Vm& vm, const TimeDelta& self, Value divisor) {
  if (const TimeDelta* delta = unwrap(divisor).as<TimeDelta>()) {
    return integer::true_divide(vm, TRY(length_of(vm, self)), TRY(length_of(vm, *delta)));
  }
  Ratio ratio = TRY(ratio_of(vm, divisor));
  if (ratio.numerator.is_empty()) return Value::not_implemented();
  return scale(vm, self, {ratio.denominator, ratio.numerator});
}

template <BinaryOp kOp>
Result<Value> divide(Vm& vm, const TimeDelta& self, Value divisor) {
  Value length = TRY(length_of(vm, self));
  if (Value count = as_int(divisor); kOp == BinaryOp::FloorDivide && !count.is_empty()) {
    return from_length(vm, TRY(integer::floor_divide(vm, length, count)));
  }
  const TimeDelta* delta = unwrap(divisor).as<TimeDelta>();
  if (delta == nullptr) return Value::not_implemented();
  auto [quotient, remainder] = TRY(integer::divide(vm, length, TRY(length_of(vm, *delta))));
  if (kOp == BinaryOp::FloorDivide) return quotient;
  Value rest = TRY(from_length(vm, remainder));
  return kOp == BinaryOp::Modulo ? rest : TRY(Tuple::of(vm, {quotient, rest}));
}

template <Comparison kOp>
Value compare_deltas(Vm&, const TimeDelta& self, Value other) {
  const TimeDelta* delta = unwrap(other).as<TimeDelta>();
  if (delta == nullptr) return Value::not_implemented();
  int order = self.days - delta->days;
  if (order == 0) order = self.seconds - delta->seconds;
  if (order == 0) order = self.microseconds - delta->microseconds;
  return Value::boolean(satisfies(kOp, order));
}

Result<int64_t> timedelta_hash(Vm& vm, const TimeDelta& self) {
  const Value parts[] = {Value::small_int(self.days), Value::small_int(self.seconds),
                         Value::small_int(self.microseconds)};
  return hash_items(vm, parts);
}

// --- Text ---

Result<Str*> timedelta_str(Vm& vm, const TimeDelta& self) {
  Text out(vm.meter());
  if (self.days != 0) {
    TRY(write_number(out, self.days));
    TRY(out.add(std::abs(self.days) == 1 ? " day, " : " days, "));
  }
  Text clock(vm.meter());
  TRY(write_iso_clock(vm, clock,
                      ClockTime::after_midnight(self.seconds * kSecond + self.microseconds)));
  TRY(out.add(clock.view().substr(clock[0] == '0' ? 1 : 0)));
  return Str::make(vm, out.view());
}

Result<Str*> timedelta_repr(Vm& vm, Value self) {
  const TimeDelta* delta = unwrap(self).as<TimeDelta>();
  if (delta == nullptr) {
    return vm.raise(Exc::TypeError,
                    "descriptor '__repr__' requires a 'datetime.timedelta' object but received a "
                    "'{}'",
                    vm.type_of(self));
  }
  Text parts(vm.meter());
  auto add_part = [&](std::string_view label, int32_t amount) -> Status {
    if (amount == 0) return {};
    if (!parts.empty()) TRY(parts.add(", "));
    TRY(parts.add(label));
    return write_number(parts, amount);
  };
  TRY(add_part("days=", delta->days));
  TRY(add_part("seconds=", delta->seconds));
  TRY(add_part("microseconds=", delta->microseconds));
  return vm.format_message("{}({})", {display_name(vm, self), parts.empty() ? "0" : parts.view()});
}

constexpr Member kMembers[] = {
    constructor<timedelta_new>("timedelta(days=?, seconds=?, microseconds=?, milliseconds=?, "
                               "minutes=?, hours=?, weeks=?)"),
    getter<get_field<&TimeDelta::days>>("days"),
    getter<get_field<&TimeDelta::seconds>>("seconds"),
    getter<get_field<&TimeDelta::microseconds>>("microseconds"),
    method<total_seconds>("total_seconds(self, /)"),
    method<add<1>>("__add__(self, value, /)"),
    method<add<1>>("__radd__(self, value, /)"),
    method<add<-1>>("__sub__(self, value, /)"),
    method<multiply>("__mul__(self, value, /)"),
    method<multiply>("__rmul__(self, value, /)"),
    method<true_divide>("__truediv__(self, value, /)"),
    method<divide<BinaryOp::FloorDivide>>("__floordiv__(self, value, /)"),
    method<divide<BinaryOp::Modulo>>("__mod__(self, value, /)"),
    method<divide<BinaryOp::DivMod>>("__divmod__(self, value, /)"),
    method<with_sign<1>>("__pos__(self, /)"),
    method<with_sign<-1>>("__neg__(self, /)"),
    method<absolute>("__abs__(self, /)"),
    method<is_nonzero>("__bool__(self, /)"),
    method<timedelta_hash>("__hash__(self, /)"),
    method<timedelta_str>("__str__(self, /)"),
    method<timedelta_repr>("__repr__(self, /)"),
    in_prelude(Member::Role::Method, "__reduce__(self, /)", "_prelude.dates.reduce"_library),
    constant<constant_delta<-TimeDelta::kMaxDays, 0>>("min"),
    constant<constant_delta<TimeDelta::kMaxDays, kDay - 1>>("max"),
    constant<constant_delta<0, 1>>("resolution"),
#define X(op, symbol, stem) method<compare_deltas<Comparison::op>>("__" stem "__(self, value, /)"),
    CLOCHE_COMPARISONS(X)
#undef X
};

}  // namespace

constinit const TypeSpec TimeDelta::kType{.name = "datetime.timedelta",
                                          .members = kMembers,
                                          .layout = layout_of<TimeDelta>(),
                                          .subclassable = true};

}  // namespace cloche::dates
