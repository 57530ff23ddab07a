#pragma once

#include "support/vec.h"

namespace cloche::snapshot {

// A hash table from addresses to numbers.
class AddressMap {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit AddressMap(Meter& meter) : slots_(meter) {}

  // The number under `address`, which is kAbsent if that is new. It is good until the next call.
  Result<uint32_t*> at(const void* address) {
    if (2 * used_ >= slots_.size()) TRY(grow());
    Slot& slot = slot_of(address);
    if (std::exchange(slot.address, address) == nullptr) ++used_;
    return &slot.number;
  }

 private:
  struct Slot {
    const void* address = nullptr;
    uint32_t number = kAbsent;
  };
  static constexpr size_t kFirstSize = 32;

  Slot& slot_of(const void* address) {
    auto at = static_cast<size_t>(
        reinterpret_cast<uintptr_t>(address) * uint64_t{0x9E3779B97F4A7C15} >> 32);
    for (;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.address == address || slot.address == nullptr) return slot;
    }
  }

  Status grow() {
    Vec<Slot> old(slots_.meter());
    TRY(old.append(slots_.span()));
    TRY(slots_.extend(old.empty() ? kFirstSize : old.size()));
    for (Slot& slot : slots_) slot = {};
    for (const Slot& slot : old) {
      if (slot.address != nullptr) slot_of(slot.address) = slot;
    }
    return {};
  }

  Vec<Slot, kFirstSize> slots_;
  size_t used_ = 0;
};

}  // namespace cloche::snapshot
