// Steps of the core iterators, in line. Each gives an empty value at the end.
#pragma once

#include "vm/function.h"

namespace cloche {

inline Value step(ListIterator& iterator) {
  const Buffer<Value>& items = iterator.list->items;
  if (iterator.position < items.size()) return items.data()[iterator.position++];
  iterator.position = UINT32_MAX;
  return {};
}

inline Value step(TupleIterator& iterator) {
  Values items = iterator.tuple->items();
  return iterator.position < items.size() ? items[iterator.position++] : Value();
}

inline Value step(RangeIterator& iterator) {
  if (iterator.remaining == 0) return {};
  --iterator.remaining;
  int64_t number = iterator.next;
  iterator.next =
      static_cast<int64_t>(static_cast<uint64_t>(number) + static_cast<uint64_t>(iterator.step));
  return Value::small_int(number);
}

// A fresh generator that starts at `position`. The slots past `locals` are unbound.
Result<Generator*> make_generator(Vm& vm, Function& function, Values locals, size_t position);

}  // namespace cloche
