// set and frozenset. Table sizes and probing are CPython's, so that items come in its order.
#pragma once

#include "vm/dict.h"

namespace cloche {

// Changing a set that belongs to the library fails with TypeError.
struct AnySet : Object {
  struct Entry {
    Value key;     // empty when unused or removed
    int64_t hash;  // 0 when unused, and -1 when removed

    bool live() const { return !key.is_empty(); }
    void fields(auto& visit) { visit(key, hash); }
  };

  template <class T>
  static bool is_a(const Object& object) {
    if constexpr (requires { T::kKind; }) return object.kind == T::kKind;
    return object.kind == Kind::Set || object.kind == Kind::FrozenSet;
  }

  // Like a Dict's, these ask for a conversion of the key where guest code is needed.
  // As the key of a look-up, a set stands for the frozenset that equals it.
  Result<bool> contains(Vm& vm, Value key) const;
  Result<bool> contains(Vm& vm, const HashedKey& key) const;
  Status add(Vm& vm, Value key);
  Status add(Vm& vm, const HashedKey& key);
  // Whether the key was there.
  Result<bool> discard(Vm& vm, Value key);
  Result<bool> discard(Vm& vm, const HashedKey& key);
  // Adds to `keys` those whose hash is `hash`.
  Status candidates(Vm& vm, int64_t hash, Buffer<Value>& keys) const;

  // Empty when the set is.
  Result<Value> pop(Vm& vm);
  Status clear(Vm& vm);
  // Makes room for a whole set or dict of `extra` keys.
  Status reserve(Vm& vm, size_t extra);
  // Adds every key of `other`. After a need for guest code, some may have been added.
  Status merge(Vm& vm, const AnySet& other);
  // Rebuilds the table if many of its entries are removed ones.
  Status tidy(Vm& vm);
  // Takes over the table of `other`, which is left empty.
  Status take(Vm& vm, AnySet& other);

  size_t size() const { return used; }
  void fields(auto& visit) { visit(table, used, filled, finger); }

  // All zero is an empty set.
  Buffer<Entry> table;
  uint32_t used;
  uint32_t filled;  // used or removed
  uint32_t finger;  // where pop() looks first

 private:
  static constexpr size_t kSmallestTable = 8;

  size_t mask() const { return (table.empty() ? kSmallestTable : table.size()) - 1; }
  Result<Entry*> find(Vm& vm, const HashedKey& key) const;
  Result<HashedKey> key_to_look_up(Vm& vm, Value key) const;
  Status rebuild(Vm& vm, uint64_t more_than);
  Status rebuild_roomy(Vm& vm);
};

struct Set : AnySet {
  static constexpr Kind kKind = Kind::Set;
};

struct FrozenSet : AnySet {
  static constexpr Kind kKind = Kind::FrozenSet;

  Result<int64_t> hash(Vm& vm) const;

  mutable int64_t known_hash;  // 0 until it is first asked for
};

}  // namespace cloche
