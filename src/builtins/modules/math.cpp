// The math module: its functions on floats, and its table.
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "builtins/modules/math.h"
#include "support/exact_sum.h"

namespace cloche {
namespace {

using RealFunction = double (*)(double);

// --- Functions of one float ---

struct Domain {
  std::string_view expected;
  bool can_overflow = false;  // otherwise an infinite result is a pole
};

constexpr Domain kAnyNumber{"a number", true};
constexpr Domain kFinite{"a finite input"};
constexpr Domain kNotNegative{"a nonnegative input"};
constexpr Domain kPositive{"a positive input"};
constexpr Domain kAboveMinusOne{"argument value > -1"};
constexpr Domain kFromOne{"argument value not less than 1"};
constexpr Domain kClosedUnit{"a number in range from -1 up to 1"};
constexpr Domain kOpenUnit{"a number between -1 and 1"};
constexpr Domain kNotAPole{"a noninteger or positive integer", true};

Result<double> check_exceptional(Vm& vm, double input, double result, const Domain& domain) {
  if (std::isnan(input) || (std::isinf(input) && std::isinf(result))) return result;
  if (std::isinf(result) && domain.can_overflow) return raise_math_range_error(vm);
  return vm.raise(Exc::ValueError, "expected {}, got {}", domain.expected,
                  TRY(make_float(vm, input)));
}

template <RealFunction kFunction, const Domain& kDomain = kAnyNumber>
Result<double> real(Vm& vm, double input) {
  double result = kFunction(input);
  if (std::isfinite(result)) [[likely]]
    return result;
  return check_exceptional(vm, input, result, kDomain);
}

bool is_gamma_pole(double x) { return x <= 0 && x == std::floor(x); }
double gamma_or_nan(double x) { return is_gamma_pole(x) ? NAN : std::tgamma(x); }

double log_gamma_or_nan(double x) {
  if (std::isfinite(x) && is_gamma_pole(x)) return NAN;
  int sign = 0;  // plain lgamma() would write it to a global
  return ::lgamma_r(x, &sign);
}

double math_degrees(Vm&, double x) { return x * (180 / std::numbers::pi); }
double math_radians(Vm&, double x) { return x * (std::numbers::pi / 180); }
bool math_isfinite(Vm&, double x) { return std::isfinite(x); }
bool math_isinf(Vm&, double x) { return std::isinf(x); }
bool math_isnan(Vm&, double x) { return std::isnan(x); }

// An int may be far too large for a float and still have a logarithm.
template <RealFunction kLogarithm>
Result<double> logarithm(Vm& vm, Value number) {
  Value whole = as_int(number);
  if (whole.is_empty()) return real<kLogarithm, kPositive>(vm, TRY(to_double(vm, number)));
  IntView view(whole);
  if (view.negative || view.limbs.empty())
    return vm.raise(Exc::ValueError, "expected a positive input");
  if (double small = natural::to_double(view.limbs); std::isfinite(small)) return kLogarithm(small);
  TRY(vm.charge_bytes(view.limbs.size_bytes()));
  auto length = static_cast<int64_t>(natural::bit_length(view.limbs));
  return kLogarithm(natural::to_double(view.limbs, -length)) +
         kLogarithm(2) * static_cast<double>(length);
}

Result<double> math_log(Vm& vm, Value number, Value base) {
  double natural_log = TRY(logarithm<std::log>(vm, number));
  if (base.is_missing()) return natural_log;
  double divisor = TRY(logarithm<std::log>(vm, base));
  if (divisor == 0) return vm.raise(Exc::ZeroDivisionError, "division by zero");
  return natural_log / divisor;
}

// --- Rounding to an int ---

template <RealFunction kRound, Literal kMethod, bool kMethodIsRequired = false>
Outcome rounded(Vm& vm, Value number) {
  if (is_float(number)) return integer::from_double(vm, kRound(float_of(number)));
  if (is_int(number)) return number;
  Value method = vm.type_of(number).lookup(kConstantStr<kMethod>);
  if (!method.is_empty()) return call_special(vm, method, number);
  if (!kMethodIsRequired) return integer::from_double(vm, kRound(TRY(to_double(vm, number))));
  return vm.raise(Exc::TypeError, "type {} doesn't define {} method", vm.type_of(number),
                  kMethod.view());
}

// --- Functions of several floats ---

double math_atan2(Vm&, double y, double x) { return std::atan2(y, x); }
double math_copysign(Vm&, double x, double y) { return std::copysign(x, y); }

template <double (*kFunction)(double, double)>
Result<double> remainder_by(Vm& vm, double x, double y) {
  double result = kFunction(x, y);
  if (std::isnan(result) && !std::isunordered(x, y)) return raise_math_domain_error(vm);
  return result;
}

Result<double> math_pow(Vm& vm, double base, double exponent) {
  double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  return std::isnan(result) || base == 0 ? raise_math_domain_error(vm) : raise_math_range_error(vm);
}

Result<double> math_fma(Vm& vm, double x, double y, double z) {
  double result = std::fma(x, y, z);
  if (std::isnan(result) && !std::isunordered(x, y) && !std::isnan(z)) {
    return vm.raise(Exc::ValueError, "invalid operation in fma");
  }
  if (std::isinf(result) && std::isfinite(x) && std::isfinite(y) && std::isfinite(z)) {
    return vm.raise(Exc::OverflowError, "overflow in fma");
  }
  return result;
}

// --- The representation of floats ---

Result<Tuple*> math_frexp(Vm& vm, double x) {
  int exponent = 0;
  Value mantissa = TRY(make_float(vm, std::isfinite(x) ? std::frexp(x, &exponent) : x));
  return Tuple::of(vm, {mantissa, Value::small_int(exponent)});
}

Result<Tuple*> math_modf(Vm& vm, double x) {
  double whole = 0;
  Value fraction = TRY(make_float(vm, std::modf(x, &whole)));
  Value rest = TRY(make_float(vm, whole));
  return Tuple::of(vm, {fraction, rest});
}

Result<double> math_ldexp(Vm& vm, double x, Value exponent) {
  constexpr int kFarBeyondRange = 10000;
  if (as_int(exponent).is_empty()) {
    return vm.raise(Exc::TypeError, "Expected an int as second argument to ldexp.");
  }
  int64_t shift = TRY(to_clamped_int64(vm, exponent));
  if (shift > kFarBeyondRange) shift = kFarBeyondRange;
  if (shift < -kFarBeyondRange) shift = -kFarBeyondRange;
  double result = std::ldexp(x, static_cast<int>(shift));
  if (std::isinf(result) && std::isfinite(x)) return raise_math_range_error(vm);
  return result;
}

double math_ulp(Vm&, double x) {
  x = std::fabs(x);
  if (!std::isfinite(x)) return x;
  return x == DBL_MAX ? x - std::nextafter(x, 0) : std::nextafter(x, HUGE_VAL) - x;
}

Result<double> math_nextafter(Vm& vm, double from, double toward, std::optional<Integer> steps) {
  if (!steps) return std::nextafter(from, toward);
  IntView count(steps->value);
  if (count.negative) return vm.raise(Exc::ValueError, "steps must be a non-negative integer");
  if (count.limbs.empty()) return from;
  if (std::isunordered(from, toward)) return NAN;
  // Floats are ordered as their bits are, apart from the sign.
  constexpr uint64_t kZero = uint64_t{1} << 63;
  auto rank = [](double x) {
    auto magnitude = std::bit_cast<uint64_t>(std::fabs(x));
    return x < 0 ? kZero - magnitude : kZero + magnitude;
  };
  uint64_t distance = from < toward ? rank(toward) - rank(from) : rank(from) - rank(toward);
  uint64_t stride = natural::low_bits(count.limbs);
  if (count.limbs.size() > 2 || stride >= distance) return toward;
  uint64_t reached = from < toward ? rank(from) + stride : rank(from) - stride;
  if (reached == kZero) return std::copysign(0, from);
  return reached < kZero ? -std::bit_cast<double>(kZero - reached)
                         : std::bit_cast<double>(reached - kZero);
}

Result<bool> math_isclose(Vm& vm, double a, double b, double relative, double absolute) {
  return is_close(vm, {a, 0}, {b, 0}, relative, absolute);
}

// --- Sums ---

// An item of a collection that needs guest code sends the whole call to the prelude.
Result<double> item_as_double(Vm& vm, Value item) {
  return item.is_small_float() ? item.as_small_float() : to_double(vm, item);
}

Result<double> math_fsum(Vm& vm, Items terms) {
  ExactSum sum(vm.meter());
  double not_finite = 0;
  double infinities = 0;
  for (Value item : terms) {
    double term = TRY(item_as_double(vm, item));
    if (!std::isfinite(term)) {
      TRY(vm.charge());
      sum.clear();
      not_finite += term;
      if (std::isinf(term)) infinities += term;
    } else if (!TRY(sum.add(term))) {
      return vm.raise(Exc::OverflowError, "intermediate overflow in fsum");
    }
  }
  if (std::isnan(infinities)) return vm.raise(Exc::ValueError, "-inf + inf in fsum");
  return not_finite != 0 ? not_finite : sum.rounded();
}

// The distance from `origin`, which is zero when empty.
Result<double> distance(Vm& vm, Values point, Values origin) {
  Vec<double, 8> offsets(vm.meter());
  for (size_t axis = 0; axis < point.size(); ++axis) {
    TRY(vm.charge(2));
    double offset = TRY(item_as_double(vm, point[axis]));
    if (!origin.empty()) offset -= TRY(item_as_double(vm, origin[axis]));
    TRY(offsets.push(offset));
  }
  return euclidean_norm(offsets.span());
}

Result<double> math_hypot(Vm& vm, const Tuple& coordinates) {
  return distance(vm, coordinates.items(), {});
}

Result<double> math_dist(Vm& vm, Items p, Items q) {
  if (p.size() != q.size()) {
    return vm.raise(Exc::ValueError, "both points must have the same number of dimensions");
  }
  return distance(vm, p, q);
}

// Whether the product of two items is a float, and neither needs guest code.
bool is_float_pair(Value left, Value right) {
  if (!is_float(left)) std::swap(left, right);
  return is_float(left) && (is_float(right) || is_int(right) || right.is_bool());
}

// As in CPython, a leading run of int products is summed exactly, then a run of float products is
// summed with one rounding, and whatever follows is added up plainly, which the prelude does.
Outcome math_sumprod(Vm& vm, Items p, Items q) {
  if (p.size() != q.size()) return vm.raise(Exc::ValueError, "Inputs are not the same length");
  size_t at = 0;
  int64_t whole_total = 0;
  for (; at < p.size() && p[at].is_small_int() && q[at].is_small_int(); ++at) {
    TRY(vm.charge());
    int64_t sum = 0;
    if (__builtin_mul_overflow(p[at].as_small_int(), q[at].as_small_int(), &sum) ||
        __builtin_add_overflow(sum, whole_total, &sum)) {
      break;
    }
    whole_total = sum;
  }

  size_t first_float = at;
  ExactSum real_total(vm.meter());
  for (; at < p.size() && is_float_pair(p[at], q[at]); ++at) {
    double left = TRY(item_as_double(vm, p[at]));
    double right = TRY(item_as_double(vm, q[at]));
    double product = left * right;
    if (!std::isfinite(product)) break;
    if (!TRY(real_total.add(product)) || !TRY(real_total.add(std::fma(left, right, -product)))) {
      at = first_float;
      break;
    }
  }

  Value total = TRY(at == first_float
                        ? make_int(vm, whole_total)
                        : make_float(vm, static_cast<double>(whole_total) + real_total.rounded()));
  if (at == p.size()) return total;
  return vm.defer("_prelude.math.add_products"_library,
                  {total, p.owner, q.owner, Value::small_int(static_cast<int64_t>(at))});
}

constexpr double kTau = 2 * std::numbers::pi;

constexpr Member kConstants[] = {
    constant<float_constant<std::numbers::pi>>("pi"),
    constant<float_constant<std::numbers::e>>("e"),
    constant<float_constant<kTau>>("tau"),
    constant<float_constant<kInfinity>>("inf"),
    constant<float_constant<kNotANumber>>("nan"),
};

constexpr Member kMembers[] = {
    include(kMathConstants),
    include(kMathIntegerFunctions),
    function<real<std::sqrt, kNotNegative>>("sqrt(x, /)"),
    function<real<std::cbrt>>("cbrt(x, /)"),
    function<real<std::fabs>>("fabs(x, /)"),
    function<real<std::exp>>("exp(x, /)"),
    function<real<std::exp2>>("exp2(x, /)"),
    function<real<std::expm1>>("expm1(x, /)"),
    function<math_log>("log(x, base=?, /)"),
    function<logarithm<std::log2>>("log2(x, /)"),
    function<logarithm<std::log10>>("log10(x, /)"),
    function<real<std::log1p, kAboveMinusOne>>("log1p(x, /)"),
    function<math_pow>("pow(x, y, /)"),
    function<real<std::sin, kFinite>>("sin(x, /)"),
    function<real<std::cos, kFinite>>("cos(x, /)"),
    function<real<std::tan, kFinite>>("tan(x, /)"),
    function<real<std::asin, kClosedUnit>>("asin(x, /)"),
    function<real<std::acos, kClosedUnit>>("acos(x, /)"),
    function<real<std::atan>>("atan(x, /)"),
    function<math_atan2>("atan2(y, x, /)"),
    function<real<std::sinh>>("sinh(x, /)"),
    function<real<std::cosh>>("cosh(x, /)"),
    function<real<std::tanh>>("tanh(x, /)"),
    function<real<std::asinh>>("asinh(x, /)"),
    function<real<std::acosh, kFromOne>>("acosh(x, /)"),
    function<real<std::atanh, kOpenUnit>>("atanh(x, /)"),
    function<math_degrees>("degrees(x, /)"),
    function<math_radians>("radians(x, /)"),
    function<real<std::erf>>("erf(x, /)"),
    function<real<std::erfc>>("erfc(x, /)"),
    function<real<gamma_or_nan, kNotAPole>>("gamma(x, /)"),
    function<real<log_gamma_or_nan, kNotAPole>>("lgamma(x, /)"),
    function<rounded<std::floor, "__floor__">>("floor(x, /)"),
    function<rounded<std::ceil, "__ceil__">>("ceil(x, /)"),
    function<rounded<std::trunc, "__trunc__", true>>("trunc(x, /)"),
    function<remainder_by<std::fmod>>("fmod(x, y, /)"),
    function<remainder_by<std::remainder>>("remainder(x, y, /)"),
    function<math_copysign>("copysign(x, y, /)"),
    function<math_fma>("fma(x, y, z, /)"),
    function<math_frexp>("frexp(x, /)"),
    function<math_ldexp>("ldexp(x, i, /)"),
    function<math_modf>("modf(x, /)"),
    function<math_ulp>("ulp(x, /)"),
    function<math_nextafter>("nextafter(x, y, /, *, steps=None)"),
    function<math_isfinite>("isfinite(x, /)"),
    function<math_isinf>("isinf(x, /)"),
    function<math_isnan>("isnan(x, /)"),
    function<math_isclose>("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)"),
    function<math_fsum>("fsum(seq, /)").or_else("_prelude.math.fsum"_library),
    function<math_hypot>("hypot(*coordinates)").or_else("_prelude.math.hypot"_library),
    function<math_dist>("dist(p, q, /)").or_else("_prelude.math.dist"_library),
    function<math_sumprod>("sumprod(p, q, /)"),
    in_prelude(Member::Role::Function, "prod(iterable, /, *, start=1)",
               "_prelude.math.prod"_library),
};

}  // namespace

Failure raise_math_domain_error(Vm& vm) { return vm.raise(Exc::ValueError, "math domain error"); }
Failure raise_math_range_error(Vm& vm) { return vm.raise(Exc::OverflowError, "math range error"); }

Result<bool> is_close(Vm& vm, ComplexNumber a, ComplexNumber b, double relative, double absolute) {
  if (relative < 0 || absolute < 0)
    return vm.raise(Exc::ValueError, "tolerances must be non-negative");
  if (a.real == b.real && a.imag == b.imag) return true;
  if (a.has_infinity() || b.has_infinity()) return false;
  double gap = std::hypot(a.real - b.real, a.imag - b.imag);
  return gap <= absolute || gap <= relative * std::hypot(a.real, a.imag) ||
         gap <= relative * std::hypot(b.real, b.imag);
}

constinit const Members kMathConstants = kConstants;
extern constinit const ModuleSpec kMathModule{.name = "math", .members = kMembers};

}  // namespace cloche
