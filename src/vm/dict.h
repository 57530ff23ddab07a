// Compact, ordered hash tables.
#pragma once

#include "vm/str.h"

namespace cloche {

// A key whose hash is known.
struct HashedKey {
  Value key;
  int64_t hash;
  // Guest code has already compared it, so it matches a stored key by identity alone.
  bool resolved = false;
};

// What the prelude passes in place of a key that needs a guest's __hash__ or __eq__. It holds the
// stored key that proved equal, or else the key itself.
struct ResolvedKey : Object {
  static constexpr Kind kKind = Kind::ResolvedKey;

  Value key;
  int64_t hash;

  void fields(auto& visit) { visit(key, hash); }
};

Result<int64_t> hash_any_key(Vm& vm, const Object& table, Value key);
// Hashes `key`, or opens a ResolvedKey, for use in `table`, a Dict or a set.
[[gnu::always_inline]] inline Result<HashedKey> hash_key(Vm& vm, const Object& table, Value key) {
  // Natural numbers below 2**60 are their own hashes.
  if (key.is_small_int() && key.bits() >> 61 == 0) return HashedKey{key, key.as_small_int()};
  const Str* text = key.as<Str>();
  if (text != nullptr && text->known_hash != 0) return HashedKey{key, text->known_hash};
  if (const auto* known = key.as<ResolvedKey>()) return HashedKey{known->key, known->hash, true};
  return HashedKey{key, TRY(hash_any_key(vm, table, key))};
}
// Whether `key` equals a stored key that has the same hash.
Result<bool> matches_key(Vm& vm, const Object& table, const HashedKey& key, Value stored);
// Both ask for a conversion of the key where guest code is needed. So a builtin that is passed its
// key as an argument needs no slow path of its own.

// Changing a frozen Dict fails with TypeError.
struct Dict : Object {
  static constexpr Kind kKind = Kind::Dict;
  // Running code holds pointers to this dict's values, as it does to its globals'.
  static constexpr uint8_t kIsGlobals = 1;

  struct Entry {
    Value key;  // empty once removed, like `value`
    Value value;
    int64_t hash;

    bool live() const { return !key.is_empty(); }
    void fields(auto& visit) { visit(key, value, hash); }
  };

  // Walks the live entries, in order. The dict must not grow meanwhile.
  struct Cursor {
    Entry* at;
    Entry* end;

    Entry& operator*() const { return *at; }
    bool operator==(const Cursor& other) const { return at == other.at; }
    void operator++() {
      do ++at;
      while (at != end && !at->live());
    }
  };

  static Result<Dict*> make(Vm& vm, size_t capacity = 0);
  Result<Dict*> copy(Vm& vm) const;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  // In order, with removed ones between. The ones at first() and at the end are live.
  std::span<Entry> entries() const { return {entries_, used_}; }
  size_t first() const { return first_; }
  Cursor begin() const {
    if (size_t removed = used_ - first_ - size_; removed > kLongestUnmeteredWalk) [[unlikely]]
      spend(removed);
    return {entries_ + first_, entries_ + used_};
  }
  // Of a dict that is not empty.
  Entry& front() const { return entries_[first_]; }
  Cursor end() const { return {entries_ + used_, entries_ + used_}; }

  // Null when absent. An entry is good until the next insertion.
  Result<Entry*> find(Vm& vm, Value key) const;
  Result<Entry*> find(Vm& vm, const HashedKey& key) const;
  // Looks only at keys that are exactly str.
  Entry* find(const Str& name) const;
  // A quick look for this very object as a key. Null does not mean that the key is absent.
  Entry* find_identical(Value key) const {
    if (mask_ == 0) {
      for (Entry& entry : entries()) {
        if (entry.key == key) return &entry;
      }
      return nullptr;
    }
    const Str* text = key.as<Str>();
    if (text == nullptr && !key.is_small_int()) return nullptr;
    uint32_t slot =
        index()[(text != nullptr ? text->known_hash : key.as_small_int()) & mask_] & mask_;
    return slot != 0 && entries_[slot - 1].key == key ? &entries_[slot - 1] : nullptr;
  }
  // Empty when absent.
  Value get(const Str& name) const {
    Entry* entry = find(name);
    return entry != nullptr ? entry->value : Value();
  }

  Status set(Vm& vm, Value key, Value value);
  Status set(Vm& vm, const HashedKey& key, Value value);
  // For a key that is known to be absent.
  Status add(Vm& vm, const HashedKey& key, Value value);
  Status remove(Vm& vm, Entry& entry);
  // Amortised O(1). `key` is that of an entry which is there.
  Status move_to_front(Vm& vm, const HashedKey& key);
  Status clear(Vm& vm);
  Status reserve(Vm& vm, size_t extra);
  // Adds to `keys` those whose hash is `hash`.
  Status candidates(Vm& vm, int64_t hash, Buffer<Value>& keys) const;

  // How many keys can be added before the entries move and the removed ones are closed up.
  size_t room() const { return room_; }
  // For a loader, on a new dict: makes room, and then takes each of entries() in turn. The last
  // must be live.
  Status prepare(Vm& vm, uint64_t capacity);
  Status restore(Vm& vm, const Entry& entry);

  void fields(auto& visit) {
    if (entries_ != nullptr) visit(Blob::holding(entries_), entries());
  }

 private:
  // A table this small has no index and is searched from the front.
  static constexpr uint32_t kLargestUnindexed = 8;
  // Keys can be chosen so that one path leads through the whole index.
  static constexpr size_t kLongestUnmeteredWalk = 64;

  // A slot of the index holds a position plus one, under a tag that saves fetching the entries of
  // other hashes. Once its entry is removed it is vacated(): paths lead on through it, and an
  // insertion may take it.
  uint32_t tag_of(int64_t hash) const { return static_cast<uint32_t>(hash) & ~mask_; }
  uint32_t vacated() const { return ~mask_; }
  uint32_t* index() const { return reinterpret_cast<uint32_t*>(entries_ + capacity_); }
  template <class Visit>
  Entry* probe(int64_t hash, Visit visit) const;
  size_t add_to_index(int64_t hash, uint32_t position);
  Result<Entry*> find_slowly(Vm& vm, const HashedKey& key) const;
  // Leaves `lead` free entries before the first.
  Status rebuild(Vm& vm, uint64_t capacity, uint32_t lead = 0);
  [[gnu::cold]] void spend(size_t steps) const;

  Entry* entries_;
  uint32_t size_;
  uint32_t used_;
  uint32_t room_;  // insertions left before a rebuild
  uint32_t capacity_;
  uint32_t first_;
  uint32_t mask_;  // of the index; 0 without one
};

}  // namespace cloche
