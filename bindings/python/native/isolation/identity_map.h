#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cloche::python {

using std::size_t;

// A hash table by a number that is never 0. It allocates nothing while empty.
template <class T>
class IdentityMap {
 public:
  T* find(uint64_t identity) {
    if (slots_.empty()) return nullptr;
    Slot& slot = slot_for(identity);
    return slot.identity != 0 ? &slot.item : nullptr;
  }

  void set(uint64_t identity, T item) {
    if (2 * ++insertions_ > slots_.size()) {
      std::vector<Slot> old(slots_.empty() ? 16 : 4 * slots_.size());
      old.swap(slots_);
      for (Slot& slot : old) {
        if (slot.identity != 0) slot_for(slot.identity) = std::move(slot);
      }
    }
    slot_for(identity) = {identity, std::move(item)};
  }

 private:
  struct Slot {
    uint64_t identity = 0;
    T item{};
  };

  Slot& slot_for(uint64_t identity) {
    for (size_t at = identity * 0x9E3779B97F4A7C15 >> 32;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.identity == identity || slot.identity == 0) return slot;
    }
  }

  std::vector<Slot> slots_;
  size_t insertions_ = 0;
};

}  // namespace cloche::python
