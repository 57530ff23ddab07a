// What the builtins that walk iterators share.
#pragma once

#include "vm/binder.h"
#include "vm/iteration.h"

namespace cloche {

// next_native(), with lists stepped in line.
inline Result<Value> step(Vm& vm, Value iterator) {
  ListIterator* walk = iterator.as<ListIterator>();
  if (walk == nullptr) return next_native(vm, iterator);
  TRY(vm.charge());
  return step(*walk);
}

// Whether a consumer may take another item of `source` without going back to the dispatch loop,
// where generators run and garbage is collected.
inline bool can_step(Vm& vm, Value source) {
  return !source.is<Generator>() && !vm.heap().wants_collection();
}

// A source over each of `iterables`. Needs guest code if any of them does.
Result<Tuple*> sources_of(Vm& vm, Values iterables);
bool are_native(const Tuple& sources);

}  // namespace cloche
