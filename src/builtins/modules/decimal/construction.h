// Making a Decimal from the values that scripts have.
#pragma once

#include "builtins/modules/decimal/context.h"

namespace cloche::decimals {

// Decimal(value, context), which is exact.
Result<Value> construct_exact(Vm& vm, Value value, Value context);
// Context.create_decimal(value)
Result<Value> construct_rounded(Vm& vm, Settings& settings, Value value);

}  // namespace cloche::decimals
