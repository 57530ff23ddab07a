// What functions, methods and descriptors share.
#pragma once

#include "builtins/types/classes.h"

namespace cloche {

// What __name__ and __qualname__ give.
const Str& function_name(const Function& function);
const Str& function_qualified_name(const Function& function);

// __get__(self, instance, owner=None) for a descriptor that the VM knows by its kind.
Outcome descriptor_get(Vm& vm, Value self, Value instance, Value owner);
// __call__(self, *args, **kwargs) for a callable that the VM knows by its kind.
Outcome callable_call(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords);

// __eq__ and __hash__ for builtins and bound methods, which go by the identity of their parts.
Value callable_equal(Vm& vm, Value self, Value other);
int64_t callable_hash(Vm& vm, Value self);

// "0x...", as default reprs show it.
Result<Str*> address_of(Vm& vm, Value value);

}  // namespace cloche
