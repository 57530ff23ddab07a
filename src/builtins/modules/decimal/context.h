// The settings and flags under which decimal arithmetic is done.
#pragma once

#include "builtins/modules/decimal/number.h"

namespace cloche::decimals {

// One bit each, in the order of decimal.CONDITIONS. The first four all signal InvalidOperation.
enum Condition : uint16_t {
  kInvalidOperation = 1 << 0,
  kConversionSyntax = 1 << 1,
  kDivisionImpossible = 1 << 2,
  kDivisionUndefined = 1 << 3,
  kFloatOperation = 1 << 4,
  kDivisionByZero = 1 << 5,
  kOverflow = 1 << 6,
  kUnderflow = 1 << 7,
  kSubnormal = 1 << 8,
  kInexact = 1 << 9,
  kRounded = 1 << 10,
  kClamped = 1 << 11,
};

constexpr unsigned kAnyInvalid =
    kInvalidOperation | kConversionSyntax | kDivisionImpossible | kDivisionUndefined;
constexpr unsigned kAllConditions = 2 * kClamped - 1;

struct Settings {
  int64_t precision = 28;
  int64_t min_exponent = -999'999;
  int64_t max_exponent = 999'999;
  Rounding rounding = Rounding::HalfEven;
  bool capitals = true;
  bool clamp = false;
  uint16_t traps = kAnyInvalid | kDivisionByZero | kOverflow;
  uint16_t flags = 0;

  // The exponents of the last digit in the smallest number and in the largest.
  int64_t tiny_exponent() const { return min_exponent - precision + 1; }
  int64_t top_exponent() const { return max_exponent - precision + 1; }
  // The highest that the exponent of a last digit may be.
  int64_t exponent_ceiling() const { return clamp ? top_exponent() : max_exponent; }

  void fields(auto& visit) {
    visit(precision, min_exponent, max_exponent, rounding, capitals, clamp, traps, flags);
  }
};

// The base of decimal.Context, which is written in Python.
struct Context : Native {
  static const TypeSpec kType;

  Settings settings;

  void fields(auto& visit) { settings.fields(visit); }
  bool is_sound(Vm&) const {
    return settings.precision >= 1 && settings.precision <= kMaxPrecision &&
           settings.min_exponent >= -kMaxExponent && settings.min_exponent <= 0 &&
           settings.max_exponent >= 0 && settings.max_exponent <= kMaxExponent &&
           settings.rounding <= Rounding::ZeroFiveUp &&
           (settings.traps | settings.flags) <= kAllConditions;
  }
};

// The settings of a Context, or of this sandbox's current one for None.
Result<Settings*> settings_of(Vm& vm, Value context = Value::none());
// The mode that a ROUND_* constant names, or `fallback` for None.
Result<Rounding> rounding_or(Vm& vm, Value name, Rounding fallback);
// Sets the flags for `conditions`, and raises if one of them is trapped.
Status signal_conditions(Vm& vm, Settings& settings, unsigned conditions);

// getcontext() and setcontext()
Result<Value> current_context(Vm& vm);
Status set_current_context(Vm& vm, Value context);

}  // namespace cloche::decimals

// A Settings& parameter takes a Context or None.
template <>
struct cloche::binder::Parameter<cloche::decimals::Settings&> {
  static Result<decimals::Settings*> from(const Argument& in) {
    return decimals::settings_of(in.vm, in.value);
  }
};
