// The cmath module.
#include <cmath>

#include "builtins/modules/math.h"

namespace cloche {
namespace {

// What an infinite result means, when the argument had no infinity.
enum class Infinite : bool { Overflow, Pole };

template <ComplexNumber (*kFunction)(ComplexNumber), Infinite kInfinite = Infinite::Overflow>
Result<Value> elementary(Vm& vm, ComplexNumber z) {
  ComplexNumber result = kFunction(z);
  if (result.has_infinity() && z.is_finite()) {
    return kInfinite == Infinite::Pole ? raise_math_domain_error(vm) : raise_math_range_error(vm);
  }
  if (result.has_nan() && !z.has_nan()) return raise_math_domain_error(vm);
  return Complex::make(vm, result);
}

Result<Value> cmath_log(Vm& vm, ComplexNumber z, Value base_argument) {
  if (base_argument.is_missing()) return elementary<complex_math::log, Infinite::Pole>(vm, z);
  ComplexNumber base = TRY(to_complex(vm, base_argument));
  ComplexNumber divisor = complex_math::log(base);
  if (base.is_zero() || divisor.is_zero()) return raise_math_domain_error(vm);
  return Complex::make(vm, complex_math::divide(complex_math::log(z), divisor));
}

double cmath_phase(Vm&, ComplexNumber z) { return std::atan2(z.imag, z.real); }

Result<Tuple*> cmath_polar(Vm& vm, ComplexNumber z) {
  double length = std::hypot(z.real, z.imag);
  if (std::isinf(length) && z.is_finite()) return raise_math_range_error(vm);
  Value first = TRY(make_float(vm, length));
  Value second = TRY(make_float(vm, cmath_phase(vm, z)));
  return Tuple::of(vm, {first, second});
}

Result<Value> cmath_rect(Vm& vm, double length, double angle) {
  if (std::isinf(angle) && length != 0 && !std::isnan(length)) return raise_math_domain_error(vm);
  return Complex::make(vm, complex_math::from_polar(length, angle));
}

bool cmath_isfinite(Vm&, ComplexNumber z) { return z.is_finite(); }
bool cmath_isinf(Vm&, ComplexNumber z) { return z.has_infinity(); }
bool cmath_isnan(Vm&, ComplexNumber z) { return z.has_nan(); }

template <const double& kNumber>
Result<Value> imaginary_constant(Vm& vm) {
  return Complex::make(vm, {0, kNumber});
}

constexpr Member kMembers[] = {
    include(kMathConstants),
    constant<imaginary_constant<kInfinity>>("infj"),
    constant<imaginary_constant<kNotANumber>>("nanj"),
    function<elementary<complex_math::sqrt>>("sqrt(z, /)"),
    function<elementary<complex_math::exp>>("exp(z, /)"),
    function<cmath_log>("log(z, base=?, /)"),
    function<elementary<complex_math::log10, Infinite::Pole>>("log10(z, /)"),
    function<elementary<complex_math::sin>>("sin(z, /)"),
    function<elementary<complex_math::cos>>("cos(z, /)"),
    function<elementary<complex_math::tan>>("tan(z, /)"),
    function<elementary<complex_math::asin>>("asin(z, /)"),
    function<elementary<complex_math::acos>>("acos(z, /)"),
    function<elementary<complex_math::atan, Infinite::Pole>>("atan(z, /)"),
    function<elementary<complex_math::sinh>>("sinh(z, /)"),
    function<elementary<complex_math::cosh>>("cosh(z, /)"),
    function<elementary<complex_math::tanh>>("tanh(z, /)"),
    function<elementary<complex_math::asinh>>("asinh(z, /)"),
    function<elementary<complex_math::acosh>>("acosh(z, /)"),
    function<elementary<complex_math::atanh, Infinite::Pole>>("atanh(z, /)"),
    function<cmath_phase>("phase(z, /)"),
    function<cmath_polar>("polar(z, /)"),
    function<cmath_rect>("rect(r, phi, /)"),
    function<cmath_isfinite>("isfinite(z, /)"),
    function<cmath_isinf>("isinf(z, /)"),
    function<cmath_isnan>("isnan(z, /)"),
    function<is_close>("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)"),
};

}  // namespace

extern constinit const ModuleSpec kCmathModule{.name = "cmath", .members = kMembers};

}  // namespace cloche
