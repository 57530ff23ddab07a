// Numbers each distinct text, so that later passes compare names as integers.
#pragma once

#include <span>
#include <string_view>

#include "support/arena.h"

namespace cloche::syntax {

using StringId = uint32_t;

class StringTable {
 public:
  explicit StringTable(Arena& arena) : arena_(arena) {}

  // `text` must live as long as the arena.
  Result<StringId> intern(std::string_view text) { return find_or_add(text, false); }
  Result<StringId> intern_copy(std::string_view text) { return find_or_add(text, true); }

  std::string_view operator[](StringId id) const { return texts_[id]; }
  std::span<const std::string_view> all() const { return {texts_, size_}; }

 private:
  struct Slot {
    uint32_t hash;
    uint32_t number;  // the id plus one, or 0 when empty
  };

  Result<StringId> find_or_add(std::string_view text, bool copies);
  Status grow();

  Arena& arena_;
  std::string_view* texts_ = nullptr;
  Slot* slots_ = nullptr;  // twice as many as `capacity_`
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace cloche::syntax
