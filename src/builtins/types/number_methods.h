// What the method tables of int, float and complex, and the numeric modules, have in common.
#pragma once

#include "builtins/types/numbers.h"
#include "support/complex_math.h"
#include "support/float_text.h"
#include "vm/binder.h"

namespace cloche {

struct Complex : Native {
  static const TypeSpec kType;

  ComplexNumber value;

  static Result<Value> make(Vm& vm, ComplexNumber value);

  void fields(auto& visit) { visit(value.real, value.imag); }
};

// Through __complex__, __float__ or __index__. Asks for a conversion where that is guest code.
Result<ComplexNumber> to_complex(Vm& vm, Value value);
// abs() and `**`, with their errors.
Result<double> complex_absolute(Vm& vm, ComplexNumber number);
Result<Value> complex_power(Vm& vm, ComplexNumber base, ComplexNumber exponent);

// Sets `number` from an operand that is an int or a float of any class. False for any other.
Result<bool> get_real(Vm& vm, Value operand, double& number);

// round() of an exact int or a float. `digits` is empty when it was not given.
Result<Value> round_int(Vm& vm, Value number, std::optional<Clamped> digits);
Result<Value> round_float(Vm& vm, double number, std::optional<Clamped> digits);

// `text` without its surrounding spaces, and with its digits and other spaces in ASCII. Anything
// else beyond ASCII becomes '?'. The result may lie in `scratch`.
Result<std::string_view> ascii_number_text(std::string_view text, Text& scratch);
// `text` without its underscores, or nothing when one is not between two digits.
Result<std::string_view> without_underscores(std::string_view text, Text& scratch);
// The text of a str or bytes-like value for int() or float(); false for any other value.
bool get_number_text(Vm& vm, Value value, std::string_view& text);
// How to write the digits of a float for `spec`. With no type in it they look like repr()'s.
Result<float_text::Style> float_style(Vm& vm, const FormatSpec& spec, std::string_view type_name);
Failure raise_unknown_format_code(Vm& vm, char32_t code, std::string_view type_name);

inline Result<Str*> ascii_str(Vm& vm, const Text& text) {
  return Str::make(vm, text.view(), text.size());
}

// Calls a class method's class with `value`, unless that is of the class already.
inline Outcome as_class(Vm& vm, Value cls, Value value) {
  return cls == Value(&vm.type_of(value)) ? Outcome(value) : vm.defer(cls, {value});
}

template <const double& kNumber>
double float_constant(Vm&) {
  return kNumber;
}
inline constexpr double kInfinity = __builtin_inf();
inline constexpr double kNotANumber = __builtin_nan("");

// Parameter types for the `self` of a method of int or float, subclasses included.
struct SelfInt {
  Value value;  // an exact int
};
struct SelfFloat {
  double value;
};

template <>
struct binder::Parameter<SelfInt> {
  static Result<SelfInt> from(const Argument& in) {
    Value number = as_int(in.value);
    if (number.is_empty()) return wrong_type(in.vm, in.value, in.builtin, in.position, "int");
    return SelfInt{number};
  }
};
template <>
struct binder::Parameter<SelfFloat> {
  static Result<SelfFloat> from(const Argument& in) {
    Value number = unwrap(in.value);
    if (!is_float(number)) return wrong_type(in.vm, in.value, in.builtin, in.position, "float");
    return SelfFloat{float_of(number)};
  }
};
template <>
struct binder::Parameter<ComplexNumber> {
  static Result<ComplexNumber> from(const Argument& in) {
    return blaming(in, to_complex(in.vm, in.value));
  }
};

// Rows for a table whose file defines `template <auto kOperation, bool kReflected> operate`, and
// `template <Comparison> compare_with`.
#define CLOCHE_OPERATOR(stem, operation)                             \
  method<operate<operation, false>>("__" stem "__(self, value, /)"), \
      method<operate<operation, true>>("__r" stem "__(self, value, /)")
#define CLOCHE_COMPARISON(name, symbol, stem) \
  method<compare_with<Comparison::name>>("__" stem "__(self, value, /)"),

}  // namespace cloche
