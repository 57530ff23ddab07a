// What the files of math and cmath share.
#pragma once

#include "builtins/types/number_methods.h"

namespace cloche {

extern const Members kMathConstants;
extern const Members kMathIntegerFunctions;

Failure raise_math_domain_error(Vm& vm);
Failure raise_math_range_error(Vm& vm);
Result<bool> is_close(Vm& vm, ComplexNumber a, ComplexNumber b, double relative, double absolute);

}  // namespace cloche
