#include "lexer/string_table.h"

namespace cloche::syntax {
namespace {

uint32_t hash_of(std::string_view text) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = text.size();
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    uint64_t word;
    std::memcpy(&word, text.data() + at, 8);
    hash = (hash ^ word) * kMultiplier;
    hash ^= hash >> 32;
  }
  uint64_t tail = 0;
  for (; at < text.size(); ++at) tail = tail << 8 | static_cast<uint8_t>(text[at]);
  return static_cast<uint32_t>((hash ^ tail << 8) * kMultiplier >> 40);
}

}  // namespace

Result<StringId> StringTable::find_or_add(std::string_view text, bool copies) {
  TRY(arena_.meter().charge_bytes(text.size()));
  if (size_ == capacity_) TRY(grow());
  uint32_t hash = hash_of(text);
  uint32_t mask = 2 * capacity_ - 1;
  uint32_t at = hash & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && texts_[slots_[at].number - 1] == text)
      return slots_[at].number - 1;
    // A guest may choose names that collide.
    TRY(arena_.meter().charge(1 + text.size() / Meter::kBytesPerStep));
  }
  if (copies) text = TRY(arena_.copy(text));
  texts_[size_++] = text;
  slots_[at] = {hash, size_};
  return size_ - 1;
}

Status StringTable::grow() {
  uint32_t capacity = capacity_ == 0 ? 8 : capacity_ * (capacity_ < 2048 ? 4 : 2);
  size_t bytes =
      TRY(arena_.meter().multiply(capacity, sizeof(std::string_view) + 2 * sizeof(Slot)));
  auto* texts = static_cast<std::string_view*>(TRY(arena_.allocate(bytes)));
  auto* slots = reinterpret_cast<Slot*>(texts + capacity);
  std::memset(slots, 0, size_t{2} * capacity * sizeof *slots);
  for (uint32_t id = 0; id < size_; ++id) texts[id] = texts_[id];
  uint32_t mask = 2 * capacity - 1;
  for (Slot slot : std::span(slots_, size_t{2} * capacity_)) {
    if (slot.number == 0) continue;
    uint32_t at = slot.hash & mask;
    for (; slots[at].number != 0; at = (at + 1) & mask) TRY(arena_.meter().charge());
    slots[at] = slot;
  }
  texts_ = texts;
  slots_ = slots;
  capacity_ = capacity;
  return {};
}

}  // namespace cloche::syntax
