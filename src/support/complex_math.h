// Complex arithmetic and elementary functions. Signed zeros, infinities and NaNs follow Annex G of
// the C standard. Nothing here reports an error: callers look at the result.
#pragma once

namespace cloche {

struct ComplexNumber {
  double real = 0;
  double imag = 0;

  bool is_zero() const { return real == 0 && imag == 0; }
  bool has_infinity() const { return __builtin_isinf(real) || __builtin_isinf(imag); }
  bool has_nan() const { return __builtin_isnan(real) || __builtin_isnan(imag); }
  bool is_finite() const { return !has_infinity() && !has_nan(); }
};

namespace complex_math {

ComplexNumber multiply(ComplexNumber left, ComplexNumber right);
// `divisor` is not zero. The second form keeps the signs that a zero imaginary part would disturb.
ComplexNumber divide(ComplexNumber dividend, ComplexNumber divisor);
ComplexNumber divide(double dividend, ComplexNumber divisor);
ComplexNumber from_polar(double length, double angle);

ComplexNumber sqrt(ComplexNumber z);
ComplexNumber exp(ComplexNumber z);
ComplexNumber log(ComplexNumber z);
ComplexNumber log10(ComplexNumber z);
ComplexNumber sin(ComplexNumber z);
ComplexNumber cos(ComplexNumber z);
ComplexNumber tan(ComplexNumber z);
ComplexNumber sinh(ComplexNumber z);
ComplexNumber cosh(ComplexNumber z);
ComplexNumber tanh(ComplexNumber z);
ComplexNumber asin(ComplexNumber z);
ComplexNumber acos(ComplexNumber z);
ComplexNumber atan(ComplexNumber z);
ComplexNumber asinh(ComplexNumber z);
ComplexNumber acosh(ComplexNumber z);
ComplexNumber atanh(ComplexNumber z);

}  // namespace complex_math
}  // namespace cloche
