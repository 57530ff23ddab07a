#include "builtins/modules/deque.h"

#include "builtins/types/containers.h"

namespace cloche {
namespace {

enum class End : uint8_t { Left, Right };

struct Deque : Native {
  static constexpr const TypeSpec& kType = kDequeType;
  static constexpr uint64_t kUnbounded = UINT64_MAX;

  Buffer<Value> ring;  // its size is 0 or a power of two, and its free slots hold None
  uint32_t head;
  uint32_t size;
  uint64_t limit;
  uint64_t version;  // changes whenever items come, go or move

  Value& at(size_t index) const { return ring[(head + index) & (ring.size() - 1)]; }
  // The items are front() and then back().
  Values front() const {
    size_t room = ring.size() - head;
    return ring.span().subspan(head, size < room ? size : room);
  }
  Values back() const { return ring.span().first(size - front().size()); }

  // A full deque drops the item at its other end.
  Status push(Vm& vm, End end, Value item) {
    if (size == limit) [[unlikely]] {
      if (size == 0) return {};
      pop(end == End::Left ? End::Right : End::Left);
    }
    if (size == ring.size()) [[unlikely]]
      TRY(grow(vm));
    if (end == End::Left) head = static_cast<uint32_t>((head - 1) & (ring.size() - 1));
    at(end == End::Left ? 0 : size) = item;
    ++size;
    ++version;
    return {};
  }
  Value pop(End end) {
    --size;
    ++version;
    Value item = std::exchange(at(end == End::Left ? 0 : size), Value::none());
    if (end == End::Left) head = static_cast<uint32_t>((head + 1) & (ring.size() - 1));
    return item;
  }
  void clear() {
    ring.clear();
    head = size = 0;
    ++version;
  }
  void fields(auto& visit) { visit(ring, head, size, limit, version); }
  bool is_sound(Vm&) const {
    bool has_ring =
        ring.empty() ? head == 0 : std::has_single_bit(ring.size()) && head < ring.size();
    return has_ring && size <= ring.size() && size <= limit &&
           (limit == kUnbounded || limit <= INT64_MAX);
  }

 private:
  Status grow(Vm& vm) {
    uint64_t capacity = size == 0 ? 8 : uint64_t{size} * 2;
    TRY(vm.charge(size));
    Buffer<Value> larger;
    TRY(larger.reserve(vm, capacity));
    TRY(larger.extend(vm, capacity));
    for (size_t i = 0; i < larger.size(); ++i) larger[i] = i < size ? at(i) : Value::none();
    if (Blob* old = ring.blob()) vm.heap().discard(old);
    ring = larger;
    head = 0;
    return {};
  }
};

template <End kFrom>
struct DequeIterator : Native {
  static const TypeSpec kType;
  const Deque* deque;
  uint64_t version;
  size_t remaining;

  Result<Value> next(Vm& vm) {
    if (kFrom == End::Right && remaining == 0) return Value();
    if (deque->version != version || remaining > deque->size) {
      remaining = 0;
      return vm.raise(Exc::RuntimeError, "deque mutated during iteration");
    }
    if (remaining == 0) return Value();
    --remaining;
    return deque->at(kFrom == End::Left ? deque->size - 1 - remaining : remaining);
  }
  void fields(auto& visit) { visit(deque, version, remaining); }
};

Result<List*> to_list(Vm& vm, const Deque& deque) {
  TRY(vm.charge(deque.size));
  List* list = TRY(List::make(vm, deque.front()));
  TRY(list->items.append(vm, deque.back()));
  return list;
}

// Gives `result`.
Outcome extend(Vm& vm, Deque& self, End end, Value iterable, Value result) {
  if (iterable == &self) iterable = TRY(to_list(vm, self));
  if (unwrap(iterable) == &self) {
    return vm.defer("_prelude.deques.extend_with_itself"_library,
                    {iterable, Value::boolean(end == End::Left), result});
  }
  Value source = TRY(iterate(vm, iterable));
  while (can_take(vm, source)) {
    Value item = TRY(step(vm, source));
    if (item.is_empty()) return result;
    TRY(self.push(vm, end, item));
  }
  return vm.defer(end == End::Left ? "_prelude.deques.extend_left"_library
                                   : "_prelude.sequences.extend"_library,
                  {&self, source, result});
}

// Empties `self`, and gives `result`.
Outcome initialize(Vm& vm, Deque& self, Value iterable, Value limit, Value result) {
  if (!limit.is_none() && !is_int(unwrap(limit)) && !limit.is_bool()) {
    return vm.raise(Exc::TypeError, "an integer is required");
  }
  int64_t most = limit.is_none() ? 0 : TRY(to_int64(vm, limit));
  if (most < 0) return vm.raise(Exc::ValueError, "maxlen must be non-negative");
  self.clear();
  self.limit = limit.is_none() ? Deque::kUnbounded : static_cast<uint64_t>(most);
  return iterable == Tuple::empty() ? result : extend(vm, self, End::Right, iterable, result);
}

Outcome deque_new(Vm& vm, Value iterable, Value limit) {
  Deque* deque = TRY(vm.make<Deque>());
  return initialize(vm, *deque, iterable, limit, deque);
}

Outcome deque_initialize(Vm& vm, Deque& self, Value iterable, Value limit) {
  return initialize(vm, self, iterable, limit, Value::none());
}

template <End kEnd>
Status deque_append(Vm& vm, Deque& self, Value item) {
  return self.push(vm, kEnd, item);
}

template <End kEnd>
Result<Value> deque_pop(Vm& vm, Deque& self) {
  if (self.size == 0) return vm.raise(Exc::IndexError, "pop from an empty deque");
  return self.pop(kEnd);
}

template <End kEnd>
Outcome deque_extend(Vm& vm, Deque& self, Value iterable) {
  return extend(vm, self, kEnd, iterable, Value::none());
}

Outcome deque_add_in_place(Vm& vm, Receiver<Deque> self, Value iterable) {
  return extend(vm, *self.object, End::Right, iterable, self.value);
}

size_t deque_length(Vm&, const Deque& self) { return self.size; }

Result<Value> deque_limit(Vm& vm, const Deque& self) {
  return self.limit == Deque::kUnbounded ? Value::none() : make_unsigned(vm, self.limit);
}

void deque_clear(Vm&, Deque& self) { self.clear(); }

Result<size_t> position_of(Vm& vm, const Deque& self, Value key) {
  if (!key.is_small_int() && !has_index(vm, key)) {
    return vm.raise(Exc::TypeError, "sequence index must be integer, not '{}'", vm.type_of(key));
  }
  return subscript_position(vm, key, self.size, "deque", "deque index");
}

Result<Value> deque_get(Vm& vm, const Deque& self, Value key) {
  return self.at(TRY(position_of(vm, self, key)));
}

Status deque_set(Vm& vm, Deque& self, Value key, Value value) {
  self.at(TRY(position_of(vm, self, key))) = value;
  return {};
}

// Moves the item at `from` to `to`, and those between one place toward `from`.
void slide(Deque& self, size_t from, size_t to) {
  Value item = self.at(from);
  for (; from < to; ++from) self.at(from) = self.at(from + 1);
  for (; from > to; --from) self.at(from) = self.at(from - 1);
  self.at(to) = item;
}

Result<End> nearer_end(Vm& vm, const Deque& self, size_t position) {
  bool is_left = position < self.size / 2;
  TRY(vm.charge(is_left ? position : self.size - position));
  return is_left ? End::Left : End::Right;
}

Status remove_at(Vm& vm, Deque& self, size_t position) {
  End end = TRY(nearer_end(vm, self, position));
  slide(self, position, end == End::Left ? 0 : self.size - 1);
  self.pop(end);
  return {};
}

Status deque_delete(Vm& vm, Deque& self, Value key) {
  return remove_at(vm, self, TRY(position_of(vm, self, key)));
}

Status deque_insert(Vm& vm, Deque& self, int64_t index, Value item) {
  if (self.size == self.limit)
    return vm.raise(Exc::IndexError, "deque already at its maximum size");
  size_t position = clamp_index(index, self.size);
  End end = TRY(nearer_end(vm, self, position));
  TRY(self.push(vm, end, item));
  slide(self, end == End::Left ? 0 : self.size - 1, position);
  return {};
}

Status deque_rotate(Vm& vm, Deque& self, int64_t count) {
  if (self.size < 2) return {};
  ++self.version;
  int64_t size = self.size;
  int64_t rightward = (count % size + size) % size;
  bool goes_right = rightward <= size / 2;
  int64_t steps = goes_right ? rightward : size - rightward;
  TRY(vm.charge(static_cast<uint64_t>(steps)));
  for (; steps > 0; --steps) {
    Value item = self.pop(goes_right ? End::Right : End::Left);
    TRY(self.push(vm, goes_right ? End::Left : End::Right, item));
  }
  return {};
}

Status deque_reverse(Vm& vm, Deque& self) {
  TRY(vm.charge(self.size));
  for (size_t i = 0; i < self.size / 2; ++i) std::swap(self.at(i), self.at(self.size - 1 - i));
  ++self.version;
  return {};
}

Result<size_t> find(Vm& vm, const Deque& self, Value value) {
  size_t position = TRY(find_item(vm, self.front(), value));
  if (position != kNotFound) return position;
  position = TRY(find_item(vm, self.back(), value));
  return position != kNotFound ? self.front().size() + position : kNotFound;
}

Result<bool> deque_contains(Vm& vm, const Deque& self, Value value) {
  return TRY(find(vm, self, value)) != kNotFound;
}

Result<size_t> deque_index(Vm& vm, const Deque& self, Value value, Value start, Value stop) {
  size_t position =
      start == Value::small_int(0) && stop.is_missing()
          ? TRY(find(vm, self, value))
          : TRY(find_item_between(vm, TRY(to_list(vm, self))->items.span(), value, start, stop));
  if (position == kNotFound) return vm.raise(Exc::ValueError, "deque.index(x): x not in deque");
  return position;
}

Result<size_t> deque_count(Vm& vm, const Deque& self, Value value) {
  size_t in_front = TRY(count_item(vm, self.front(), value));
  return in_front + TRY(count_item(vm, self.back(), value));
}

Status deque_remove(Vm& vm, Deque& self, Value value) {
  size_t position = TRY(find(vm, self, value));
  if (position == kNotFound) return vm.raise(Exc::ValueError, "deque.remove(x): x not in deque");
  return remove_at(vm, self, position);
}

Outcome deque_compare(Vm& vm, Comparison op, Receiver<const Deque> receiver, Value value) {
  const Deque& self = *receiver.object;
  const Deque* other = unwrap(value).as<Deque>();
  if (other == nullptr) return Value::not_implemented();
  if (is_equality(op) && self.size != other->size)
    return Value::boolean(op == Comparison::NotEqual);
  if (receiver.value != value && (receiver.value.is<Instance>() || value.is<Instance>())) {
    return vm.defer("_prelude.deques.compare"_library,
                    {receiver.value, value, Value::small_int(static_cast<int64_t>(op))});
  }
  TRY(vm.charge(uint64_t{self.size} + other->size));
  Vec<Value> both(vm.meter());
  for (Values part : {self.front(), self.back(), other->front(), other->back()}) {
    TRY(both.append(part));
  }
  Result<bool> answer =
      compare_items(vm, op, both.span().first(self.size), both.span().subspan(self.size));
  return compared(vm, answer, "_prelude.sequences.compare"_library, &self, other, op);
}

Outcome deque_copy(Vm& vm, Receiver<const Deque> self) {
  Value limit = TRY(deque_limit(vm, *self.object));
  if (self.value.is<Deque>()) return deque_new(vm, self.value, limit);
  Value type = &vm.type_of(self.value);
  return limit.is_none() ? vm.defer(type, {self.value}) : vm.defer(type, {self.value, limit});
}

Outcome deque_add(Vm& vm, Receiver<const Deque> self, Value other) {
  if (!unwrap(other).is<Deque>()) return cannot_concatenate(vm, "deque", other);
  return vm.defer("_prelude.deques.add"_library, {self.value, other});
}

template <const LibraryName& kMultiply>
Outcome deque_multiply(Vm& vm, Receiver<const Deque> self, Value count) {
  return vm.defer(kMultiply, {self.value, TRY(make_unsigned(vm, TRY(repeat_count(vm, count))))});
}

template <End kFrom>
Result<DequeIterator<kFrom>*> deque_iterate(Vm& vm, const Deque& self) {
  auto* iterator = TRY(vm.make<DequeIterator<kFrom>>());
  iterator->deque = &self;
  iterator->version = self.version;
  iterator->remaining = self.size;
  return iterator;
}

template <End kFrom>
size_t iterator_length_hint(Vm&, const DequeIterator<kFrom>& self) {
  return self.remaining;
}

constexpr const LibraryName& kMultiply = "_prelude.deques.multiply"_library;
constexpr const LibraryName& kMultiplyInPlace = "_prelude.deques.multiply_in_place"_library;

constexpr Member kMembers[] = {
    constructor<deque_new>("deque(iterable=(), maxlen=None)"),
    unhashable(),
    include(kComparisons<Receiver<const Deque>, deque_compare>),
    getter<deque_limit>("maxlen"),
    method<deque_initialize>("__init__(self, /, iterable=(), maxlen=None)"),
    method<deque_length>("__len__(self, /)"),
    method<deque_get>("__getitem__(self, key, /)"),
    method<deque_set>("__setitem__(self, key, value, /)"),
    method<deque_delete>("__delitem__(self, key, /)"),
    method<deque_iterate<End::Left>>("__iter__(self, /)"),
    method<deque_iterate<End::Right>>("__reversed__(self, /)"),
    method<deque_add>("__add__(self, value, /)"),
    method<deque_add_in_place>("__iadd__(self, value, /)"),
    method<deque_multiply<kMultiply>>("__mul__(self, value, /)"),
    method<deque_multiply<kMultiply>>("__rmul__(self, value, /)"),
    method<deque_multiply<kMultiplyInPlace>>("__imul__(self, value, /)"),
    method<deque_copy>("__copy__(self, /)"),
    method<deque_copy>("copy(self, /)"),
    method<deque_append<End::Right>>("append(self, item, /)"),
    method<deque_append<End::Left>>("appendleft(self, item, /)"),
    method<deque_pop<End::Right>>("pop(self, /)"),
    method<deque_pop<End::Left>>("popleft(self, /)"),
    method<deque_extend<End::Right>>("extend(self, iterable, /)"),
    method<deque_extend<End::Left>>("extendleft(self, iterable, /)"),
    method<deque_insert>("insert(self, index, value, /)"),
    method<deque_rotate>("rotate(self, n=1, /)"),
    method<deque_reverse>("reverse(self, /)"),
    method<deque_clear>("clear(self, /)"),
    method<deque_contains>("__contains__(self, key, /)")
        .or_else("_prelude.sequences.contains"_library),
    method<deque_index>("index(self, value, start=0, stop=?, /)")
        .or_else("_prelude.sequences.index"_library),
    method<deque_count>("count(self, value, /)").or_else("_prelude.sequences.count"_library),
    method<deque_remove>("remove(self, value, /)").or_else("_prelude.sequences.remove"_library),
    prelude_method("__repr__(self, /)", "_prelude.deques.represent"_library),
    prelude_method("__reduce__(self, /)", "_prelude.deques.reduce"_library),
    unexported(DequeIterator<End::Left>::kType),
    unexported(DequeIterator<End::Right>::kType),
};

template <End kFrom>
constexpr Member kIteratorMembers[] = {
    method<iterator_length_hint<kFrom>>("__length_hint__(self, /)")};

template <End kFrom>
constinit const TypeSpec DequeIterator<kFrom>::kType{
    .name =
        kFrom == End::Left ? "collections._deque_iterator" : "collections._deque_reverse_iterator",
    .members = kIteratorMembers<kFrom>,
    .layout = layout_of<DequeIterator>()};

}  // namespace

constinit const TypeSpec kDequeType{.name = "collections.deque",
                                    .members = kMembers,
                                    .layout = layout_of<Deque>(),
                                    .subclassable = true,
                                    .is_generic = true,
                                    .doc = "A sequence that is quick to change at both ends."};

}  // namespace cloche
