#include "vm/dict.h"

#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

Failure resolve_in_prelude(Vm& vm, const Object& table, Value key) {
  return vm.needs_conversion(key, &"_prelude.arguments.resolve_key"_library, &table);
}

// Rewords the TypeError of an unhashable key to say where it was used.
Failure explain_unhashable(Vm& vm, const Object& table, Value key) {
  Instance* error = vm.raised();
  if (error == nullptr || &error->type() != &vm.type(Exc::TypeError)) return {};
  const Tuple& args = *exception_state(error)->args;
  if (args.size != 1 || !args.at(0).is<Str>()) return {};
  return vm.raise(Exc::TypeError, "cannot use '{}' as a {} ({})", vm.type_of(key),
                  table.kind == Kind::Dict ? "dict key" : "set element", args.at(0).as<Str>());
}

Result<bool> may_hide_builtin(Vm& vm, Value key) {
  const Str* name = key.as<Str>();
  if (name == nullptr) return false;
  const Module& builtins = *TRY(load_module(vm, *vm.library().native_modules.front()));
  return name->same_text(*"__builtins__"_s) || builtins.dict->find(*name) != nullptr ||
         vm.find_overlay(builtins) != nullptr;
}

// A quick test for the commonest keys. False says nothing.
[[gnu::always_inline]] inline bool is_plainly_equal(Value left, Value right) {
  constexpr size_t kLongestUnmetered = 64;
  if (left == right) return true;
  if (left.is<Str>() && right.is<Str>()) {
    return left.as<Str>()->size <= kLongestUnmetered && left.as<Str>()->same_text(*right.as<Str>());
  }
  const Tuple* first = left.as<Tuple>();
  const Tuple* second = right.as<Tuple>();
  if (first == nullptr || second == nullptr || first->size != second->size ||
      first->size > kLongestUnmetered) {
    return false;
  }
  for (size_t i = 0; i < first->size; ++i) {
    if (first->items()[i] != second->items()[i]) return false;
  }
  return true;
}

// The slots of an index that a hash may occupy. High bits come in gradually, so that runs of
// integers keep their locality and multiples of the table's size still spread.
class Probe {
 public:
  Probe(int64_t hash, uint32_t mask)
      : rest_(static_cast<uint64_t>(hash)), at_(static_cast<uint32_t>(hash) & mask), mask_(mask) {}

  uint32_t at() const { return at_; }
  void advance() {
    rest_ >>= 5;
    at_ = (at_ * 5 + 1 + static_cast<uint32_t>(rest_)) & mask_;
  }

 private:
  uint64_t rest_;
  uint32_t at_;
  uint32_t mask_;
};

}  // namespace

Result<int64_t> hash_any_key(Vm& vm, const Object& table, Value key) {
  if (const Str* text = key.as<Str>()) {
    TRY(vm.charge_bytes(text->size));
    return text->hash();
  }
  Result<int64_t> code = key.is<Tuple>() ? hash_items(vm, key.as<Tuple>()->items()) : hash(vm, key);
  if (code.ok()) return code;
  return vm.wants_guest() ? resolve_in_prelude(vm, table, key) : explain_unhashable(vm, table, key);
}

Result<bool> matches_key(Vm& vm, const Object& table, const HashedKey& key, Value stored) {
  if (key.key == stored) return true;
  TRY(vm.charge());
  if (key.resolved) return false;
  Result<bool> same = equal(vm, stored, key.key);
  return same.ok() || !vm.wants_guest() ? same : resolve_in_prelude(vm, table, key.key);
}

// Gives the first live entry with this hash for which `visit` is true. It is called with null for
// each other slot of the index that is passed.
template <class Visit>
[[gnu::always_inline]] inline Dict::Entry* Dict::probe(int64_t hash, Visit visit) const {
  if (mask_ == 0) {
    for (Entry& entry : entries()) {
      if (entry.hash == hash && entry.live() && visit(&entry)) return &entry;
    }
    return nullptr;
  }
  uint32_t tag = tag_of(hash);
  for (Probe slots(hash, mask_);; slots.advance()) {
    uint32_t slot = index()[slots.at()];
    if (slot == 0) return nullptr;
    // Another tag, or a vacated slot, gives a position past any entry.
    uint32_t position = (slot ^ tag) - 1;
    Entry* entry = position < mask_ ? &entries_[position] : nullptr;
    if (entry == nullptr || entry->hash != hash) {
      visit(nullptr);
    } else if (visit(entry)) {
      return entry;
    }
  }
}

// Gives the number of collisions.
size_t Dict::add_to_index(int64_t hash, uint32_t position) {
  if (mask_ == 0) return 0;
  size_t collisions = 0;
  Probe slots(hash, mask_);
  for (; (index()[slots.at()] & mask_) != 0; slots.advance()) ++collisions;
  index()[slots.at()] = tag_of(hash) | (position + 1);
  return collisions;
}

void Dict::spend(size_t steps) const { Heap::spend_on(*Blob::holding(entries_), steps); }

Status Dict::rebuild(Vm& vm, uint64_t capacity, uint32_t lead) {
  if (capacity > INT32_MAX / 2) return vm.meter().stop(Stop::Memory);
  uint64_t slots = capacity <= kLargestUnindexed ? 0 : std::bit_ceil(capacity + capacity / 2);
  Blob* storage = TRY(Blob::make(vm, capacity * sizeof(Entry) + slots * sizeof(uint32_t)));
  // Built aside, so that a stop leaves this dict as it was.
  Dict fresh = *this;
  fresh.entries_ = storage->data<Entry>();
  fresh.capacity_ = static_cast<uint32_t>(capacity);
  fresh.room_ = fresh.capacity_ - size_ - lead;
  fresh.mask_ = slots == 0 ? 0 : static_cast<uint32_t>(slots - 1);
  fresh.first_ = fresh.used_ = lead;
  std::fill_n(fresh.entries_, lead, Entry{});
  if (slots != 0) std::memset(fresh.index(), 0, static_cast<size_t>(slots) * sizeof(uint32_t));
  for (const Entry& entry : *this) {
    TRY(vm.charge(1 + fresh.add_to_index(entry.hash, fresh.used_)));
    fresh.entries_[fresh.used_++] = entry;
  }
  if ((flags & kIsGlobals) != 0) vm.forget_caches();
  if (entries_ != nullptr) vm.heap().discard(Blob::holding(entries_));
  *this = fresh;
  return {};
}

Result<Dict*> Dict::make(Vm& vm, size_t capacity) {
  Dict* dict = TRY(vm.make<Dict>());
  TRY(dict->prepare(vm, capacity));
  return dict;
}

Status Dict::prepare(Vm& vm, uint64_t capacity) {
  if (capacity > kLargestUnindexed) return rebuild(vm, capacity);
  if (capacity == 0) return {};
  auto count = static_cast<uint32_t>(capacity);
  entries_ = TRY(vm.make<Blob>(count * sizeof(Entry)))->data<Entry>();
  room_ = capacity_ = count;
  return {};
}

Status Dict::restore(Vm& vm, const Entry& entry) {
  CLOCHE_CHECK(room_ > 0);
  size_t collisions = entry.live() ? add_to_index(entry.hash, used_) : 0;
  entries_[used_++] = entry;
  --room_;
  if (entry.live()) ++size_;
  if (size_ == 0) ++first_;
  return vm.charge(1 + collisions);
}

Result<Dict*> Dict::copy(Vm& vm) const {
  if (size_ == used_ && size_ > capacity_ / 3) {
    size_t index_bytes = mask_ == 0 ? 0 : (size_t{mask_} + 1) * sizeof(uint32_t);
    Blob* storage = TRY(Blob::make(vm, uint64_t{capacity_} * sizeof(Entry) + index_bytes));
    TRY(vm.charge(size_));
    Dict* twin = TRY(vm.make<Dict>());
    Object header = *twin;
    *twin = *this;
    static_cast<Object&>(*twin) = header;
    twin->entries_ = storage->data<Entry>();
    std::memcpy(twin->entries_, entries_, used_ * sizeof(Entry));
    std::memcpy(twin->index(), index(), index_bytes);
    return twin;
  }
  TRY(vm.charge(used_ - size_));
  Dict* dict = TRY(make(vm, size_));
  for (const Entry& entry : *this) TRY(dict->add(vm, {entry.key, entry.hash}, entry.value));
  return dict;
}

Dict::Entry* Dict::find(const Str& name) const {
  size_t passed = 0;
  Entry* found = probe(name.hash(), [&](const Entry* entry) {
    if (entry != nullptr && entry->key == &name) return true;
    ++passed;
    const Str* text = entry != nullptr ? entry->key.as<Str>() : nullptr;
    return text != nullptr && text->same_text(name);
  });
  if (passed > kLongestUnmeteredWalk) [[unlikely]]
    spend(passed);
  return found;
}

Result<Dict::Entry*> Dict::find_slowly(Vm& vm, const HashedKey& key) const {
  Result<bool> matched = false;
  Entry* found = probe(key.hash, [&](const Entry* entry) {
    if (entry == nullptr) {
      vm.meter().spend(1);
      return false;
    }
    matched = matches_key(vm, *this, key, entry->key);
    return !matched.ok() || matched.take();
  });
  TRY(matched);
  return found;
}

Result<Dict::Entry*> Dict::find(Vm& vm, const HashedKey& key) const {
  size_t visited = 0;
  Entry* first = probe(key.hash, [&](const Entry*) {
    ++visited;
    return true;
  });
  if (visited > kLongestUnmeteredWalk) [[unlikely]]
    TRY(vm.charge(visited));
  if (first == nullptr || is_plainly_equal(first->key, key.key)) return first;
  return find_slowly(vm, key);
}

Result<Dict::Entry*> Dict::find(Vm& vm, Value key) const {
  return find(vm, TRY(hash_key(vm, *this, key)));
}

Status Dict::candidates(Vm& vm, int64_t hash, Buffer<Value>& keys) const {
  Entry* failed = probe(hash, [&](const Entry* entry) {
    vm.meter().spend(1);
    return entry != nullptr && (!vm.charge(0).ok() || !keys.push(vm, entry->key).ok());
  });
  if (failed != nullptr) return Failure{};
  return {};
}

Status Dict::set(Vm& vm, Value key, Value value) {
  return set(vm, TRY(hash_key(vm, *this, key)), value);
}

Status Dict::set(Vm& vm, const HashedKey& key, Value value) {
  Entry* entry = TRY(find(vm, key));
  if (entry == nullptr) return add(vm, key, value);
  TRY(vm.check_writable(*this));
  entry->value = value;
  return {};
}

Status Dict::add(Vm& vm, const HashedKey& key, Value value) {
  TRY(vm.check_writable(*this));
  if (room_ == 0) TRY(reserve(vm, 1));
  if ((flags & kIsGlobals) != 0) [[unlikely]] {
    if (TRY(may_hide_builtin(vm, key.key))) vm.forget_caches();
  }
  size_t collisions = add_to_index(key.hash, used_);
  entries_[used_++] = {key.key, value, key.hash};
  ++size_;
  --room_;
  return vm.charge(1 + collisions);
}

Status Dict::reserve(Vm& vm, size_t extra) {
  if (extra <= room_) return {};
  TRY(vm.check_writable(*this));
  // Doubling, rounded to what an index of that size can hold.
  uint64_t doubled = size_ < 3 ? 4 : size_ < 6 ? 8 : std::bit_ceil(uint64_t{size_} * 5 / 2) * 2 / 3;
  return rebuild(vm, std::max<uint64_t>(doubled, TRY(vm.meter().add(size_, extra))));
}

Status Dict::remove(Vm& vm, Entry& entry) {
  TRY(vm.check_writable(*this));
  if (mask_ != 0) {
    auto number = static_cast<uint32_t>(&entry - entries_) + 1;
    Probe slots(entry.hash, mask_);
    for (; (index()[slots.at()] & mask_) != number; slots.advance()) vm.meter().spend(1);
    index()[slots.at()] = vacated();
  }
  entry.key = entry.value = Value();
  --size_;

  while (used_ > 0 && !entries_[used_ - 1].live()) --used_;
  first_ = std::min(first_, used_);
  while (first_ < used_ && !entries_[first_].live()) ++first_;
  return {};
}

Status Dict::move_to_front(Vm& vm, const HashedKey& key) {
  TRY(vm.check_writable(*this));
  if (first_ == 0 || room_ == 0) TRY(rebuild(vm, uint64_t{size_} * 2 + 2, size_ / 2 + 1));
  Entry* entry = TRY(find(vm, key));
  if (entry == nullptr || entry == &front()) return {};
  Entry moved = *entry;
  TRY(remove(vm, *entry));
  entries_[--first_] = moved;
  ++size_;
  --room_;
  // Running code may hold a pointer to the entry's old place.
  if ((flags & kIsGlobals) != 0) vm.forget_caches();
  return vm.charge(1 + add_to_index(moved.hash, first_));
}

Status Dict::clear(Vm& vm) {
  TRY(vm.check_writable(*this));
  if ((flags & kIsGlobals) != 0) vm.forget_caches();
  entries_ = nullptr;
  size_ = used_ = room_ = capacity_ = first_ = mask_ = 0;
  return {};
}

}  // namespace cloche
