// A map in an arena, keyed by an owner and a number: a scope and a name, say. One map serves every
// owner, so that nothing is set up for each.
#pragma once

#include <cstdint>

#include "support/arena.h"

namespace cloche::syntax {

template <class Value>
class PairMap {
 public:
  explicit PairMap(Arena& arena) : arena_(arena) {}

  // Zero when absent.
  Value find(const void* owner, uint64_t key) {
    return size_ == 0 ? Value{} : probe(owner, key).value;
  }

  // Starts as zero, and is valid until the next call. `owner` is not null.
  Result<Value*> place(const void* owner, uint64_t key) {
    if (size_ >= capacity_ / 4 * 3) TRY(grow());
    Entry& entry = probe(owner, key);
    if (entry.owner == nullptr) {
      entry = {owner, key, {}};
      ++size_;
    }
    return &entry.value;
  }

 private:
  struct Entry {
    const void* owner;
    uint64_t key;
    Value value;
  };

  // Probes are not counted as steps, which must not depend on addresses. For the same reason a
  // guest cannot choose keys that collide.
  Entry& probe(const void* owner, uint64_t key) {
    constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    uint64_t hash = (key ^ reinterpret_cast<uintptr_t>(owner) * kMultiplier) * kMultiplier;
    hash = (hash ^ hash >> 32) * kMultiplier;
    for (auto at = static_cast<size_t>(hash >> 32);; ++at) {
      Entry& entry = entries_[at & (capacity_ - 1)];
      if (entry.owner == nullptr || (entry.owner == owner && entry.key == key)) return entry;
    }
  }

  [[gnu::noinline]] Status grow() {
    std::span<Entry> old(entries_, capacity_);
    size_t capacity = capacity_ == 0 ? 8 : capacity_ * (capacity_ < 2048 ? 4 : 2);
    size_t bytes = TRY(arena_.meter().multiply(capacity, sizeof(Entry)));
    TRY(arena_.meter().charge(size_));
    entries_ = static_cast<Entry*>(std::memset(TRY(arena_.allocate(bytes)), 0, bytes));
    capacity_ = capacity;
    for (const Entry& entry : old) {
      if (entry.owner != nullptr) probe(entry.owner, entry.key) = entry;
    }
    return {};
  }

  Arena& arena_;
  Entry* entries_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace cloche::syntax
