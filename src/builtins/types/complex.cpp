// The complex type.
#include <cmath>

#include "builtins/types/number_methods.h"

namespace cloche {
namespace {

bool has_complex_method(Vm& vm, Value value) {
  return value.is<Instance>() && !vm.type_of(value).lookup(*"__complex__"_s).is_empty();
}

bool is_real_number(Vm& vm, Value value) {
  return !vm.type_of(value).slot(vm, Slot::Float).is_empty() || has_index(vm, value);
}

// --- Construction ---

// Reads a number, or a sign that stands for one before a "j". Gives whether a "j" followed.
Result<bool> take_part(Vm& vm, std::string_view& text, double& part, bool& is_imaginary) {
  size_t size = TRY(float_text::parse_prefix(vm.meter(), text, part));
  bool has_number = size > 0;
  if (!has_number) {
    part = text.starts_with('-') ? -1 : 1;
    size = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  }
  is_imaginary = size < text.size() && (text[size] | 0x20) == 'j';
  text.remove_prefix(size + (is_imaginary ? 1 : 0));
  return has_number || is_imaginary;
}

// "1", "2j" or "1+2j".
Result<bool> parse_complex(Vm& vm, std::string_view text, ComplexNumber& number) {
  bool is_imaginary = false;
  if (!TRY(take_part(vm, text, number.real, is_imaginary))) return false;
  if (is_imaginary) {
    number = {0, number.real};
  } else if (text.starts_with('+') || text.starts_with('-')) {
    if (!TRY(take_part(vm, text, number.imag, is_imaginary)) || !is_imaginary) return false;
  }
  return text.empty();
}

Result<Value> complex_from_text(Vm& vm, const Str& string) {
  Text ascii(vm.meter()), plain(vm.meter());
  std::string_view spaced = TRY(ascii_number_text(string.view(), ascii));
  std::string_view text = TRY(without_underscores(spaced, plain));
  if (text.empty() && !spaced.empty()) {
    return vm.raise(Exc::ValueError, "could not convert string to complex: {}", Value(&string));
  }
  if (text.starts_with('(') && text.ends_with(')')) {
    text = TRY(ascii_number_text(text.substr(1, text.size() - 2), ascii));
  }
  ComplexNumber number;
  if (TRY(parse_complex(vm, text, number))) return Complex::make(vm, number);
  return vm.raise(Exc::ValueError, "complex() arg is a malformed string");
}

bool is_complex_part(Vm& vm, Value value) {
  return !value.is_missing() && !vm.type_of(value).lookup(*"__complex__"_s).is_empty();
}

Status check_part(Vm& vm, Value value, std::string_view name) {
  if (value.is_missing() || is_complex_part(vm, value) || is_real_number(vm, value)) return {};
  return vm.raise(Exc::TypeError, "complex() argument '{}' must be a real number, not {}", name,
                  vm.type_of(value));
}

Result<Value> complex_new(Vm& vm, Value real, Value imag) {
  if (imag.is_missing() && !real.is_missing()) {
    if (const Str* text = unwrap(real).as<Str>()) return complex_from_text(vm, *text);
    if (!real.is<Complex>() && !has_complex_method(vm, real) && !is_real_number(vm, real)) {
      return vm.raise(Exc::TypeError, "complex() argument must be a string or a number, not {}",
                      vm.type_of(real));
    }
    return Complex::make(vm, TRY(to_complex(vm, real)));
  }
  TRY(check_part(vm, real, "real"));
  TRY(check_part(vm, imag, "imag"));
  ComplexNumber sum = real.is_missing() ? ComplexNumber() : TRY(to_complex(vm, real));
  if (imag.is_missing()) return Complex::make(vm, sum);
  ComplexNumber second = TRY(to_complex(vm, imag));
  // Adding a zero that was never given would lose the sign of a negative zero.
  if (second.imag != 0 || unwrap(imag).is<Complex>()) sum.real -= second.imag;
  sum.imag = is_complex_part(vm, real) ? second.real + sum.imag : second.real;
  return Complex::make(vm, sum);
}

Outcome complex_from_number(Vm& vm, Value cls, ComplexNumber number) {
  return as_class(vm, cls, TRY(Complex::make(vm, number)));
}

// --- Operators ---

// A real operand has no imaginary part at all, rather than a zero that could make NaNs and signs.
struct Operand : ComplexNumber {
  bool is_real = false;
};

template <auto kOperation, bool kReflected>
Result<Value> operate(Vm& vm, const Complex& self, Value operand) {
  Operand other;
  if (const Complex* number = unwrap(operand).as<Complex>()) {
    other = {number->value};
  } else {
    other.is_real = TRY(get_real(vm, operand, other.real));
    if (!other.is_real) return Value::not_implemented();
  }
  Operand own{self.value};
  return kReflected ? kOperation(vm, other, own) : kOperation(vm, own, other);
}

Result<Value> add(Vm& vm, Operand left, Operand right) {
  double imag = left.is_real ? right.imag : right.is_real ? left.imag : left.imag + right.imag;
  return Complex::make(vm, {left.real + right.real, imag});
}

Result<Value> subtract(Vm& vm, Operand left, Operand right) {
  return add(vm, left, {{-right.real, -right.imag}, right.is_real});
}

Result<Value> multiply(Vm& vm, Operand left, Operand right) {
  if (left.is_real) std::swap(left, right);
  if (right.is_real) return Complex::make(vm, {left.real * right.real, left.imag * right.real});
  return Complex::make(vm, complex_math::multiply(left, right));
}

Result<Value> divide(Vm& vm, Operand left, Operand right) {
  if (right.is_zero()) return vm.raise(Exc::ZeroDivisionError, "division by zero");
  if (right.is_real) return Complex::make(vm, {left.real / right.real, left.imag / right.real});
  return Complex::make(vm, left.is_real ? complex_math::divide(left.real, right)
                                        : complex_math::divide(left, right));
}

template <bool kReflected>
Result<Value> complex_pow(Vm& vm, const Complex& self, Value operand, Value modulus) {
  if (!modulus.is_none()) return vm.raise(Exc::ValueError, "complex modulo");
  return operate<complex_power, kReflected>(vm, self, operand);
}

ComplexNumber repeated_product(ComplexNumber base, unsigned count) {
  ComplexNumber product{1, 0};
  for (; count > 0; count >>= 1) {
    if ((count & 1) != 0) product = complex_math::multiply(product, base);
    base = complex_math::multiply(base, base);
  }
  return product;
}

Failure raise_undefined_power(Vm& vm) {
  return vm.raise(Exc::ZeroDivisionError, "zero to a negative or complex power");
}

Result<ComplexNumber> polar_power(Vm& vm, ComplexNumber base, ComplexNumber exponent) {
  double length = std::hypot(base.real, base.imag);
  double angle = std::atan2(base.imag, base.real);
  double new_length = std::pow(length, exponent.real);
  double new_angle = angle * exponent.real;
  if (exponent.imag != 0) {
    new_length *= std::exp(-angle * exponent.imag);
    new_angle += exponent.imag * std::log(length);
  }
  if (std::isinf(new_angle)) return raise_undefined_power(vm);
  return ComplexNumber{new_length * std::cos(new_angle), new_length * std::sin(new_angle)};
}

template <bool kEqual>
Result<Value> complex_equals(Vm& vm, const Complex& self, Value operand) {
  auto [real, imag] = self.value;
  Value other = unwrap(operand);
  bool same = false;
  if (const Complex* number = other.as<Complex>()) {
    same = real == number->value.real && imag == number->value.imag;
  } else if (is_float(other)) {
    same = imag == 0 && real == float_of(other);
  } else if (other = as_int(other); !other.is_empty()) {
    same = imag == 0 && !std::isnan(real) && TRY(integer::compare(vm, other, real)) == 0;
  } else {
    return Value::not_implemented();
  }
  return Value::boolean(same == kEqual);
}

int64_t complex_hash(Vm& vm, const Complex& self) {
  auto hash_part = [&](double part) {
    return static_cast<uint64_t>(std::isnan(part) ? hash_identity(vm, &self) : hash_float(part));
  };
  auto combined =
      static_cast<int64_t>(hash_part(self.value.real) + 1000003 * hash_part(self.value.imag));
  return combined == -1 ? -2 : combined;
}

Value complex_itself(Vm&, const Complex& self) { return &self; }
double complex_real(Vm&, const Complex& self) { return self.value.real; }
double complex_imag(Vm&, const Complex& self) { return self.value.imag; }
bool complex_bool(Vm&, const Complex& self) { return !self.value.is_zero(); }
Result<double> complex_abs(Vm& vm, const Complex& self) { return complex_absolute(vm, self.value); }
Result<Value> complex_negate(Vm& vm, const Complex& self) {
  return Complex::make(vm, {-self.value.real, -self.value.imag});
}
Result<Value> complex_conjugate(Vm& vm, const Complex& self) {
  return Complex::make(vm, {self.value.real, -self.value.imag});
}
Result<Tuple*> complex_new_arguments(Vm& vm, const Complex& self) {
  Value real = TRY(make_float(vm, self.value.real));
  Value imag = TRY(make_float(vm, self.value.imag));
  return Tuple::of(vm, {real, imag});
}

// --- Text ---

// With no type in `spec`, a real part of +0 is left out, and any other brings parentheses.
Result<Str*> format_complex(Vm& vm, ComplexNumber number, const FormatSpec& spec) {
  if (spec.type == '%') return raise_unknown_format_code(vm, spec.type, "complex");
  float_text::Style style = TRY(float_style(vm, spec, "complex"));
  style.add_dot_zero = false;
  if (spec.fill == '0') {
    return vm.raise(Exc::ValueError, "Zero padding is not allowed in complex format specifier");
  }
  if (spec.align == '=') {
    return vm.raise(Exc::ValueError,
                    "'=' alignment flag is not allowed in complex format specifier");
  }

  Text body(vm.meter());
  auto write_part = [&](double part, char sign) -> Status {
    FormatSpec layout = spec;
    layout.width = 0;
    layout.sign = sign;
    Text digits(vm.meter());
    TRY(float_text::append(digits, part, style));
    return append_number(body, NumberParts::split(digits.view()), layout);
  };
  bool has_real = spec.type != 0 || number.real != 0 || std::signbit(number.real);
  bool has_parentheses = has_real && spec.type == 0;
  if (has_parentheses) TRY(body.add('('));
  if (has_real) TRY(write_part(number.real, spec.sign));
  TRY(write_part(number.imag, has_real ? '+' : spec.sign));
  TRY(body.add(has_parentheses ? "j)" : "j"));

  Text text(vm.meter());
  TRY(append_padded(text, body.view(), body.size(), spec));
  return Str::make(vm, text.view());
}

Result<Str*> complex_repr(Vm& vm, const Complex& self) {
  return format_complex(vm, self.value, {});
}

Outcome complex_format(Vm& vm, Value self, const Str& spec_text) {
  const Complex* number = unwrap(self).as<Complex>();
  if (number == nullptr)
    return vm.raise(Exc::TypeError, "descriptor '__format__' requires a 'complex' object");
  if (spec_text.size == 0) return to_str(vm, self);
  return format_complex(vm, number->value, TRY(parse_number_spec(vm, spec_text.view(), "complex")));
}

constexpr Member kMembers[] = {
    constructor<complex_new>("complex(real=?, imag=?)"),
    CLOCHE_OPERATOR("add", add),
    CLOCHE_OPERATOR("sub", subtract),
    CLOCHE_OPERATOR("mul", multiply),
    CLOCHE_OPERATOR("truediv", divide),
    method<complex_pow<false>>("__pow__(self, value, mod=None, /)"),
    method<complex_pow<true>>("__rpow__(self, value, mod=None, /)"),
    method<complex_equals<true>>("__eq__(self, value, /)"),
    method<complex_equals<false>>("__ne__(self, value, /)"),
    method<complex_negate>("__neg__(self, /)"),
    method<complex_itself>("__pos__(self, /)"),
    method<complex_abs>("__abs__(self, /)"),
    method<complex_bool>("__bool__(self, /)"),
    method<complex_itself>("__complex__(self, /)"),
    method<complex_hash>("__hash__(self, /)"),
    method<complex_repr>("__repr__(self, /)"),
    method<complex_format>("__format__(self, format_spec, /)"),
    method<complex_new_arguments>("__getnewargs__(self, /)"),
    method<complex_conjugate>("conjugate(self, /)"),
    class_method<complex_from_number>("from_number(cls, number, /)"),
    getter<complex_real>("real"),
    getter<complex_imag>("imag"),
};

}  // namespace

Result<Value> Complex::make(Vm& vm, ComplexNumber value) {
  Complex* number = TRY(vm.make<Complex>());
  number->value = value;
  return number;
}

Result<ComplexNumber> to_complex(Vm& vm, Value value) {
  if (const Complex* number = value.as<Complex>()) return number->value;
  if (has_complex_method(vm, value))
    return vm.needs_conversion(value, &"_prelude.numeric.to_complex"_library);
  return ComplexNumber{TRY(to_double(vm, value)), 0};
}

Result<double> complex_absolute(Vm& vm, ComplexNumber number) {
  double length = std::hypot(number.real, number.imag);
  if (std::isinf(length) && number.is_finite())
    return vm.raise(Exc::OverflowError, "absolute value too large");
  return length;
}

Result<Value> complex_power(Vm& vm, ComplexNumber base, ComplexNumber exponent) {
  // Up to here, multiplying out is more accurate than going through logarithms.
  constexpr double kLargestRepeat = 100;
  bool repeats = exponent.imag == 0 && std::fabs(exponent.real) <= kLargestRepeat &&
                 exponent.real == std::floor(exponent.real);
  ComplexNumber result;
  if (repeats) result = repeated_product(base, static_cast<unsigned>(std::fabs(exponent.real)));
  if ((repeats ? result : base).is_zero() && (exponent.real < 0 || exponent.imag != 0)) {
    return raise_undefined_power(vm);
  }
  if (repeats && exponent.real < 0) result = complex_math::divide(ComplexNumber{1, 0}, result);
  if (!repeats && !base.is_zero()) result = TRY(polar_power(vm, base, exponent));
  if (result.has_infinity()) return vm.raise(Exc::OverflowError, "complex exponentiation");
  return Complex::make(vm, result);
}

constinit const TypeSpec Complex::kType{
    .name = "complex",
    .members = kMembers,
    .layout = layout_of<Complex>(),
    .subclassable = true,
    .doc = "A number whose real and imaginary parts are floats."};

}  // namespace cloche
