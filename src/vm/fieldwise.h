// The __hash__ and __eq__ that `dataclass` writes depend on nothing but some attributes. Where
// those are stored in the instance and hold plain scalars, the answer needs no guest code.
#pragma once

#include "vm/protocols.h"

namespace cloche {

// Records that `method` is hash((self.a, self.b, ...)) for these `names`.
Status declare_fieldwise_hash(Vm& vm, Function& method, const Tuple& names);
// Records that `method` is self.a == other.a and ..., between two instances of one class.
Status declare_fieldwise_equality(Vm& vm, Function& method, const Tuple& names);

// What `method` would answer. Both ask for guest code wherever it must run after all.
Result<int64_t> hash_fieldwise(Vm& vm, const Function& method, const Instance& self);
Result<bool> equal_fieldwise(Vm& vm, const Function& method, const Instance& self,
                             const Instance& other);

}  // namespace cloche
