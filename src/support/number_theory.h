// Roots, inverses and products of natural numbers, on the terms of natural.h.
#pragma once

#include "support/natural.h"

namespace cloche::natural {

// Rounded down.
Status square_root(Buffer& out, View number);
// The x below `modulus` for which number * x % modulus is 1. False when there is none.
Result<bool> inverse_modulo(Buffer& out, View number, View modulus);
// top * (top - 1) * ..., with `count` factors. `count` is at most `top`.
Status falling_product(Buffer& out, View top, uint64_t count);

}  // namespace cloche::natural
