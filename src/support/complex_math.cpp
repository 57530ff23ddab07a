// Arguments of ordinary size use the formulas of W. Kahan's "Branch Cuts for Complex Elementary
// Functions", whose rounding Python programs know. The C++ library handles the extremes.
#include "support/complex_math.h"

#include <cmath>
#include <complex>
#include <numbers>

namespace cloche::complex_math {
namespace {

using Standard = std::complex<double>;

Standard standard(ComplexNumber z) { return {z.real, z.imag}; }
ComplexNumber own(Standard z) { return {z.real(), z.imag()}; }

// Whether the parts can be squared without overflow or underflow.
bool is_ordinary(ComplexNumber z) {
  auto fits = [](double part) {
    return part == 0 || (std::fabs(part) > 0x1p-500 && std::fabs(part) < 0x1p500);
  };
  return fits(z.real) && fits(z.imag);
}

ComplexNumber times_i(ComplexNumber z) { return {-z.imag, z.real}; }
ComplexNumber over_i(ComplexNumber z) { return {z.imag, -z.real}; }

// Each infinite part as a signed one, and each other part as a signed zero.
ComplexNumber direction(ComplexNumber z) {
  return {std::copysign(std::isinf(z.real) ? 1 : 0, z.real),
          std::copysign(std::isinf(z.imag) ? 1 : 0, z.imag)};
}

// The direction of a quotient, times `length`.
ComplexNumber scaled_quotient(double length, ComplexNumber above, ComplexNumber below) {
  return {length * (above.real * below.real + above.imag * below.imag),
          length * (above.imag * below.real - above.real * below.imag)};
}

}  // namespace

ComplexNumber multiply(ComplexNumber left, ComplexNumber right) {
  return own(standard(left) * standard(right));
}

// Smith's method, which scales by the larger part of the divisor.
ComplexNumber divide(ComplexNumber dividend, ComplexNumber divisor) {
  auto [a, b] = dividend;
  auto [c, d] = divisor;
  ComplexNumber quotient;
  if (std::fabs(c) >= std::fabs(d)) {
    double slope = d / c;
    quotient = {(a + b * slope) / (c + d * slope), (b - a * slope) / (c + d * slope)};
  } else {
    double slope = c / d;
    quotient = {(a * slope + b) / (c * slope + d), (b * slope - a) / (c * slope + d)};
  }
  if (!std::isnan(quotient.real) || !std::isnan(quotient.imag)) return quotient;
  if (dividend.has_infinity() && divisor.is_finite()) {
    return scaled_quotient(HUGE_VAL, direction(dividend), divisor);
  }
  if (divisor.has_infinity() && dividend.is_finite()) {
    return scaled_quotient(0, dividend, direction(divisor));
  }
  return quotient;
}

ComplexNumber divide(double dividend, ComplexNumber divisor) {
  ComplexNumber quotient = divide({dividend, 0}, divisor);
  double sign = std::copysign(1, dividend);
  if (quotient.real == 0) quotient.real = sign * std::copysign(0, divisor.real);
  if (quotient.imag == 0) quotient.imag = sign * std::copysign(0, -divisor.imag);
  return quotient;
}

ComplexNumber from_polar(double length, double angle) {
  if (angle == 0) return {length, std::isnan(length) ? 0 : angle * std::copysign(1, length)};
  if (std::isfinite(angle)) return {length * std::cos(angle), length * std::sin(angle)};
  if (length == 0) return {0, 0};
  return {std::isinf(length) ? HUGE_VAL : NAN, NAN};
}

ComplexNumber sqrt(ComplexNumber z) {
  if (!is_ordinary(z) || z.is_zero()) return own(std::sqrt(standard(z)));
  double larger = std::sqrt((std::fabs(z.real) + std::hypot(z.real, z.imag)) / 2);
  double smaller = std::fabs(z.imag) / (2 * larger);
  if (z.real < 0) std::swap(larger, smaller);
  return {larger, std::copysign(smaller, z.imag)};
}

ComplexNumber exp(ComplexNumber z) { return own(std::exp(standard(z))); }

ComplexNumber log(ComplexNumber z) {
  if (!is_ordinary(z)) return own(std::log(standard(z)));
  double length = std::hypot(z.real, z.imag);
  double angle = std::atan2(z.imag, z.real);
  if (length < 0.71 || length > 1.73) return {std::log(length), angle};
  // Near the unit circle, the rounded length would lose most of its logarithm's digits.
  double larger = std::fmax(std::fabs(z.real), std::fabs(z.imag));
  double smaller = std::fmin(std::fabs(z.real), std::fabs(z.imag));
  return {std::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle};
}

ComplexNumber log10(ComplexNumber z) {
  ComplexNumber natural = log(z);
  return {natural.real / std::numbers::ln10, natural.imag / std::numbers::ln10};
}

ComplexNumber sinh(ComplexNumber z) { return own(std::sinh(standard(z))); }
ComplexNumber cosh(ComplexNumber z) { return own(std::cosh(standard(z))); }

ComplexNumber tanh(ComplexNumber z) {
  if (!z.is_finite() || std::fabs(z.real) > 700) return own(std::tanh(standard(z)));
  double along = std::tanh(z.real);
  double across = std::tan(z.imag);
  double secant = 1 / std::cosh(z.real);
  double scale = 1 + (along * across) * (along * across);
  return {along * (1 + across * across) / scale, across / scale * secant * secant};
}

ComplexNumber acos(ComplexNumber z) {
  if (!is_ordinary(z)) return own(std::acos(standard(z)));
  ComplexNumber below = sqrt({1 - z.real, -z.imag});
  ComplexNumber above = sqrt({1 + z.real, z.imag});
  return {2 * std::atan2(below.real, above.real),
          std::asinh(above.real * below.imag - above.imag * below.real)};
}

ComplexNumber acosh(ComplexNumber z) {
  if (!is_ordinary(z)) return own(std::acosh(standard(z)));
  ComplexNumber below = sqrt({z.real - 1, z.imag});
  ComplexNumber above = sqrt({z.real + 1, z.imag});
  return {std::asinh(below.real * above.real + below.imag * above.imag),
          2 * std::atan2(below.imag, above.real)};
}

ComplexNumber asinh(ComplexNumber z) {
  if (!is_ordinary(z)) return own(std::asinh(standard(z)));
  ComplexNumber above = sqrt({1 + z.imag, -z.real});
  ComplexNumber below = sqrt({1 - z.imag, z.real});
  return {std::asinh(above.real * below.imag - below.real * above.imag),
          std::atan2(z.imag, above.real * below.real - above.imag * below.imag)};
}

ComplexNumber atanh(ComplexNumber z) {
  if (!is_ordinary(z)) return own(std::atanh(standard(z)));
  if (z.real < 0) {
    ComplexNumber mirrored = atanh({-z.real, -z.imag});
    return {-mirrored.real, -mirrored.imag};
  }
  double gap = 1 - z.real;
  double height = z.imag * z.imag;
  return {std::log1p(4 * z.real / (gap * gap + height)) / 4,
          std::atan2(2 * z.imag, gap * (1 + z.real) - height) / 2};
}

ComplexNumber sin(ComplexNumber z) { return over_i(sinh(times_i(z))); }
ComplexNumber cos(ComplexNumber z) { return cosh(times_i(z)); }
ComplexNumber tan(ComplexNumber z) { return over_i(tanh(times_i(z))); }
ComplexNumber asin(ComplexNumber z) { return over_i(asinh(times_i(z))); }
ComplexNumber atan(ComplexNumber z) { return over_i(atanh(times_i(z))); }

}  // namespace cloche::complex_math
