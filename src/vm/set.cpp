#include "vm/set.h"

#include "vm/protocols.h"

namespace cloche {
namespace {

using Entry = AnySet::Entry;

constexpr int64_t kRemoved = -1;

bool is_unused(const Entry& entry) { return !entry.live() && entry.hash != kRemoved; }

// Gives the first entry on the path of `hash` that `stops` accepts. The path is short runs of
// neighbours, with jumps between them that draw on ever higher bits of the hash.
template <class Stops>
[[gnu::always_inline]] inline Result<Entry*> probe(Vm& vm, const Buffer<Entry>& table, int64_t hash,
                                                   Stops stops) {
  constexpr size_t kNeighbours = 9;
  size_t mask = table.size() - 1;
  auto high_bits = static_cast<uint64_t>(hash);
  auto start = static_cast<size_t>(high_bits & mask);
  while (true) {
    size_t last = start + kNeighbours <= mask ? start + kNeighbours : start;
    for (Entry* entry = table.data() + start; entry <= table.data() + last; ++entry) {
      if (TRY(Result<bool>(stops(*entry)))) return entry;
    }
    TRY(vm.charge(2));
    high_bits >>= 5;
    start = static_cast<size_t>((uint64_t{start} * 5 + 1 + high_bits) & mask);
  }
}

[[gnu::always_inline]] inline Result<bool> holds_key(Vm& vm, const AnySet& set, const Entry& entry,
                                                     const HashedKey& key) {
  if (entry.hash != key.hash || !entry.live()) return false;
  if (entry.key == key.key) return true;
  return matches_key(vm, set, key, entry.key);
}

// Copies the live entries of `from`, which are distinct, into the unused table `to`.
Status spread(Vm& vm, const Buffer<Entry>& from, const Buffer<Entry>& to) {
  for (const Entry& entry : from) {
    TRY(vm.charge());
    if (entry.live()) *TRY(probe(vm, to, entry.hash, is_unused)) = entry;
  }
  return {};
}

// `size` is a power of two.
Result<Buffer<Entry>> make_table(Vm& vm, uint64_t size) {
  Buffer<Entry> table;
  TRY(table.reserve(vm, size));
  Entry* entries = TRY(table.extend(vm, size));
  std::memset(static_cast<void*>(entries), 0, table.size() * sizeof(Entry));
  return table;
}

}  // namespace

Result<Entry*> AnySet::find(Vm& vm, const HashedKey& key) const {
  if (used == 0) return nullptr;
  Entry* found = TRY(probe(vm, table, key.hash, [&](const Entry& entry) -> Result<bool> {
    return is_unused(entry) || TRY(holds_key(vm, *this, entry, key));
  }));
  return found->live() ? found : nullptr;
}

Result<HashedKey> AnySet::key_to_look_up(Vm& vm, Value key) const {
  if (unwrap(key).is<Set>() && vm.type_of(key).slot(vm, Slot::Hash).is_none()) [[unlikely]]
    return vm.needs_conversion(key, &"_prelude.sets.as_key"_library);
  return hash_key(vm, *this, key);
}

Result<bool> AnySet::contains(Vm& vm, Value key) const {
  return contains(vm, TRY(key_to_look_up(vm, key)));
}

Result<bool> AnySet::contains(Vm& vm, const HashedKey& key) const {
  return TRY(find(vm, key)) != nullptr;
}

Status AnySet::add(Vm& vm, Value key) { return add(vm, TRY(hash_key(vm, *this, key))); }

Status AnySet::add(Vm& vm, const HashedKey& key) {
  TRY(vm.check_writable(*this));
  if (table.empty()) table = TRY(make_table(vm, kSmallestTable));
  Entry* vacated = nullptr;
  Entry* found = TRY(probe(vm, table, key.hash, [&](Entry& entry) -> Result<bool> {
    if (entry.live()) return holds_key(vm, *this, entry, key);
    if (entry.hash != kRemoved) return true;
    vacated = &entry;
    return false;
  }));
  if (found->live()) return {};
  ++used;
  if (vacated != nullptr) {
    *vacated = {key.key, key.hash};
    return {};
  }
  *found = {key.key, key.hash};
  ++filled;
  if (uint64_t{filled} * 5 < uint64_t{mask()} * 3 || rebuild_roomy(vm).ok()) return {};
  // Every probe relies on meeting an unused entry, so a table that cannot grow takes no more.
  *found = {};
  --used;
  --filled;
  return Failure{};
}

Result<bool> AnySet::discard(Vm& vm, Value key) {
  return discard(vm, TRY(key_to_look_up(vm, key)));
}

Result<bool> AnySet::discard(Vm& vm, const HashedKey& key) {
  TRY(vm.check_writable(*this));
  Entry* found = TRY(find(vm, key));
  if (found == nullptr) return false;
  *found = {Value(), kRemoved};
  --used;
  return true;
}

Status AnySet::candidates(Vm& vm, int64_t hash, Buffer<Value>& keys) const {
  if (used == 0) return {};
  TRY(probe(vm, table, hash, [&](const Entry& entry) -> Result<bool> {
    if (entry.live() && entry.hash == hash) TRY(keys.push(vm, entry.key));
    return is_unused(entry);
  }));
  return {};
}

Result<Value> AnySet::pop(Vm& vm) {
  TRY(vm.check_writable(*this));
  if (used == 0) return Value();
  size_t at = finger & mask();
  for (; !table[at].live(); at = (at + 1) & mask()) TRY(vm.charge());
  finger = static_cast<uint32_t>(at + 1);
  --used;
  return std::exchange(table[at], {Value(), kRemoved}).key;
}

Status AnySet::clear(Vm& vm) {
  TRY(vm.check_writable(*this));
  table.clear();
  used = filled = 0;
  return {};
}

Status AnySet::reserve(Vm& vm, size_t extra) {
  if ((uint64_t{filled} + extra) * 5 < uint64_t{mask()} * 3) return {};
  return rebuild(vm, (uint64_t{used} + extra) * 2);
}

Status AnySet::merge(Vm& vm, const AnySet& other) {
  if (this == &other || other.used == 0) return {};
  TRY(vm.check_writable(*this));
  TRY(reserve(vm, other.used));
  if (filled != 0) {
    for (const Entry& entry : other.table) {
      TRY(vm.charge());
      if (entry.live()) TRY(add(vm, {entry.key, entry.hash}));
    }
    return {};
  }
  // A stop must not leave this set with a table that its counts do not describe.
  Buffer<Entry> copy = table.empty() ? TRY(make_table(vm, kSmallestTable)) : table;
  table.clear();
  if (copy.size() == other.table.size() && other.filled == other.used) {
    TRY(vm.charge(copy.size()));
    std::memcpy(copy.data(), other.table.data(), copy.size() * sizeof(Entry));
  } else {
    TRY(spread(vm, other.table, copy));
  }
  table = copy;
  used = filled = other.used;
  return {};
}

Status AnySet::tidy(Vm& vm) { return filled - used <= mask() / 4 ? Status{} : rebuild_roomy(vm); }

Status AnySet::take(Vm& vm, AnySet& other) {
  TRY(vm.check_writable(*this));
  TRY(vm.check_writable(other));
  if (this == &other) return {};
  table = other.table;
  used = other.used;
  filled = other.filled;
  return other.clear(vm);
}

Status AnySet::rebuild(Vm& vm, uint64_t more_than) {
  TRY(vm.check_writable(*this));
  uint64_t size = kSmallestTable;
  while (size <= more_than) size *= 2;
  Buffer<Entry> rebuilt = TRY(make_table(vm, size));
  TRY(spread(vm, table, rebuilt));
  if (Blob* old = table.blob()) vm.heap().discard(old);
  table = rebuilt;
  filled = used;
  return {};
}

Status AnySet::rebuild_roomy(Vm& vm) {
  return rebuild(vm, uint64_t{used} * (used > 50000 ? 2 : 4));
}

Result<int64_t> FrozenSet::hash(Vm& vm) const {
  if (known_hash != 0) return known_hash;
  TRY(vm.charge(table.size()));
  uint64_t mixed = (uint64_t{used} + 1) * 1927868237;
  for (const Entry& entry : table) {
    auto bits = static_cast<uint64_t>(entry.hash);
    if (entry.live()) mixed ^= (bits ^ 89869747 ^ bits << 16) * 3644798167;
  }
  mixed ^= mixed >> 11 ^ mixed >> 25;
  auto result = static_cast<int64_t>(mixed * 69069 + 907133923);
  if (result == -1) result = 590923713;
  if (!frozen()) known_hash = result;
  return result;
}

}  // namespace cloche
