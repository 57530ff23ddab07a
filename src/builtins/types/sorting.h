// The stable sort behind list.sort() and sorted().
#pragma once

#include "vm/protocols.h"

namespace cloche {

// Puts `items` in the order of `keys`, which is as long and may be the same span. After a failure,
// such as a need for a guest's __lt__, nothing has moved.
Status sort_by_keys(Vm& vm, std::span<Value> items, Values keys, bool reverse);

}  // namespace cloche
