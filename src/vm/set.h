// set and frozenset. Table sizes and probing are CPython's, so that items come in its order.
#pragma once

#include "vm/dict.h"

namespace cloche {

struct AnySet : Object {
  struct Entry {
    Value key;  // empty when unused or removed
    int64_t hash;

    void fields(auto& visit) { visit(key, hash); }
  };

  template <class T>
  static bool is_a(const Object& object) {
    if constexpr (requires { T::kKind; }) return object.kind == T::kKind;
    return object.kind == Kind::Set || object.kind == Kind::FrozenSet;
  }

  // Like a Dict's, these ask for a conversion of the key where guest code is needed.
  Result<bool> contains(Vm& vm, Value key) const;
  Status add(Vm& vm, Value key);
  Status candidates(Vm& vm, int64_t hash, Buffer<Value>& keys) const;

  size_t size() const { return used; }
  void fields(auto& visit) { visit(table, used, filled, finger); }

  // All zero is an empty set.
  Buffer<Entry> table;
  uint32_t used;
  uint32_t filled;
  uint32_t finger;
};

struct Set : AnySet {
  static constexpr Kind kKind = Kind::Set;
};

struct FrozenSet : AnySet {
  static constexpr Kind kKind = Kind::FrozenSet;
};

}  // namespace cloche
