// The iterators of itertools that choose among items which are all known at the start.
#pragma once

#include "vm/library.h"

namespace cloche::itertools {

extern const TypeSpec kProductType;
extern const TypeSpec kPermutationsType;
extern const TypeSpec kCombinationsType;
extern const TypeSpec kCombinationsWithReplacementType;

}  // namespace cloche::itertools
