// list and its iterators.
#include "builtins/types/containers.h"
#include "builtins/types/sorting.h"

namespace cloche {
namespace {

struct ReverseIterator : Native {
  static const TypeSpec kType;
  const List* list;
  size_t left;

  size_t remaining() const { return left <= list->items.size() ? left : 0; }
  Result<Value> next(Vm&) {
    left = remaining();
    return left > 0 ? list->items[--left] : Value();
  }
  void fields(auto& visit) { visit(list, left); }
};

// Turns the `removed` items at `start` into room for `added`, which the caller must fill.
Status resize_gap(Vm& vm, List& self, size_t start, size_t removed, size_t added) {
  size_t tail = self.items.size() - start - removed;
  TRY(vm.charge_bytes((added + (added != removed ? tail : 0)) * uint64_t{sizeof(Value)}));
  if (added == removed) return {};
  if (added > removed) TRY(self.items.extend(vm, added - removed));
  Value* gap = self.items.data() + start;
  std::memmove(gap + added, gap + removed, tail * sizeof(Value));
  self.items.truncate(start + added + tail);
  return {};
}

// Gives `result`.
Outcome extend(Vm& vm, List& self, Value iterable, Value result) {
  if (unwrap(iterable) == &self) iterable = &self;
  if (iterable.is<List>() || iterable.is<Tuple>()) {
    Values items = items_of(iterable);
    TRY(vm.charge_bytes(items.size_bytes()));
    TRY(self.items.append(vm, items));
    return result;
  }
  Value source = TRY(iterate(vm, iterable));
  while (can_take(vm, source)) {
    Value item = TRY(step(vm, source));
    if (item.is_empty()) return result;
    TRY(self.items.push(vm, item));
  }
  return vm.defer("_prelude.sequences.extend"_library, {&self, source, result});
}

Result<Value> list_new(Vm& vm, Items items) {
  if (items.is_fresh) return items.owner;
  return List::make(vm, items);
}

Outcome list_extend(Vm& vm, List& self, Value iterable) {
  return extend(vm, self, iterable, Value::none());
}

Outcome list_initialize(Vm& vm, List& self, Value iterable) {
  self.items.clear();
  return list_extend(vm, self, iterable);
}

// In-place operators give back `self` as it came, since it may be an instance of a subclass.
Outcome list_add_in_place(Vm& vm, Receiver<List> self, Value iterable) {
  return extend(vm, *self.object, iterable, self.value);
}

Result<Value> list_multiply_in_place(Vm& vm, Receiver<List> self, Value count) {
  Buffer<Value>& items = self.object->items;
  size_t size = items.size();
  size_t total = TRY(vm.meter().multiply(size, TRY(repeat_count(vm, count))));
  if (total == 0) {
    items.clear();
  } else {
    TRY(items.reserve(vm, total));
    TRY(resize_gap(vm, *self.object, size, 0, total - size));
    fill_repeating(bytes_of(items.span()), bytes_of(items.span().first(size)));
  }
  return self.value;
}

// A list of `size` items, which the caller must fill before anything can fail.
Result<List*> allocate_list(Vm& vm, uint64_t size) {
  List* list = TRY(List::make(vm));
  TRY(list->items.reserve(vm, size));
  TRY(vm.charge_bytes(size * sizeof(Value)));
  TRY(list->items.extend(vm, size));
  return list;
}

Result<Value> list_multiply(Vm& vm, const List& self, Value count) {
  size_t size = TRY(vm.meter().multiply(self.items.size(), TRY(repeat_count(vm, count))));
  List* product = TRY(allocate_list(vm, size));
  fill_repeating(bytes_of(product->items.span()), bytes_of(self.items.span()));
  return product;
}

Result<Value> list_add(Vm& vm, const List& self, Value value) {
  const List* other = unwrap(value).as<List>();
  if (other == nullptr) return cannot_concatenate(vm, "list", value);
  List* sum = TRY(allocate_list(vm, uint64_t{self.items.size()} + other->items.size()));
  sum->items.truncate(0);
  TRY(sum->items.append(vm, self.items.span()));
  TRY(sum->items.append(vm, other->items.span()));
  return sum;
}

size_t list_length(Vm&, const List& self) { return self.items.size(); }

Result<Value> list_get(Vm& vm, const List& self, Value key) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) {
    return self.items[TRY(subscript_position(vm, key, self.items.size(), "list", "list index"))];
  }
  SliceRange range = TRY(slice->resolve(vm, self.items.size()));
  List* part = TRY(allocate_list(vm, range.count));
  copy_slice(part->items.data(), self.items.span(), range);
  return part;
}

Result<size_t> position_to_change(Vm& vm, const List& self, Value key) {
  return subscript_position(vm, key, self.items.size(), "list", "list assignment index");
}

Status assign_slice(Vm& vm, List& self, const Slice& slice, Value iterable) {
  SliceRange range = TRY(slice.resolve(vm, self.items.size()));
  const Type& type = vm.type_of(iterable);
  if (type.slot(vm, Slot::Iter).is_empty() && type.slot(vm, Slot::GetItem).is_empty()) {
    return vm.raise(Exc::TypeError, "must assign iterable to extended slice");
  }
  if (unwrap(iterable) == &self) iterable = TRY(List::make(vm, self.items.span()));
  Values items = items_of(TRY(drain(vm, iterable)));
  if (range.step == 1) {
    TRY(resize_gap(vm, self, static_cast<size_t>(range.start), range.count, items.size()));
  } else if (items.size() == range.count) {
    TRY(vm.charge(range.count));
  } else {
    return vm.raise(Exc::ValueError,
                    "attempt to assign sequence of size {} to extended slice of size {}",
                    items.size(), range.count);
  }
  for (size_t i = 0; i < items.size(); ++i) {
    self.items[static_cast<size_t>(range.start + static_cast<int64_t>(i) * range.step)] = items[i];
  }
  return {};
}

Status list_set(Vm& vm, List& self, Value key, Value value) {
  if (const Slice* slice = key.as<Slice>()) return assign_slice(vm, self, *slice, value);
  self.items[TRY(position_to_change(vm, self, key))] = value;
  return {};
}

Status list_delete(Vm& vm, List& self, Value key) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) return resize_gap(vm, self, TRY(position_to_change(vm, self, key)), 1, 0);
  SliceRange range = TRY(slice->resolve(vm, self.items.size()));
  auto untouched = static_cast<size_t>(range.step > 0 ? range.start : 0);
  TRY(vm.charge_bytes((self.items.size() - untouched) * sizeof(Value)));
  self.items.truncate(close_up(bytes_of(self.items.span()), sizeof(Value), range) / sizeof(Value));
  return {};
}

Status list_append(Vm& vm, List& self, Value item) { return self.items.push(vm, item); }

Status list_insert(Vm& vm, List& self, int64_t index, Value item) {
  size_t at = clamp_index(index, self.items.size());
  TRY(resize_gap(vm, self, at, 0, 1));
  self.items[at] = item;
  return {};
}

Result<Value> list_pop(Vm& vm, List& self, int64_t index) {
  if (self.items.empty()) return vm.raise(Exc::IndexError, "pop from empty list");
  if (index == -1) return self.items.pop();
  size_t at = TRY(wrap_index(vm, index, self.items.size(), "pop index"));
  Value item = self.items[at];
  TRY(resize_gap(vm, self, at, 1, 0));
  return item;
}

Status list_remove(Vm& vm, List& self, Value value) {
  size_t at = TRY(find_item(vm, self.items.span(), value));
  if (at == kNotFound) return vm.raise(Exc::ValueError, "list.remove(x): x not in list");
  return resize_gap(vm, self, at, 1, 0);
}

void list_clear(Vm&, List& self) { self.items.clear(); }

Result<List*> list_copy(Vm& vm, const List& self) { return List::make(vm, self.items.span()); }

Status list_reverse(Vm& vm, List& self) {
  TRY(vm.charge_bytes(self.items.span().size_bytes()));
  reverse_items(self.items.span());
  return {};
}

Outcome list_sort(Vm& vm, List& self, Value key, bool reverse) {
  if (key.is_none()) {
    Status sorted = sort_by_keys(vm, self.items.span(), self.items.span(), reverse);
    if (sorted.ok() || !vm.wants_guest()) return sorted;
  }
  return vm.defer("_prelude.sorting.sort_in_place"_library, {&self, key, Value::boolean(reverse)});
}

Outcome list_compare(Vm& vm, Comparison op, const List& self, Value value) {
  const List* other = unwrap(value).as<List>();
  if (other == nullptr) return Value::not_implemented();
  if (is_equality(op) && self.items.size() != other->items.size()) {
    return Value::boolean(op == Comparison::NotEqual);
  }
  return compared(vm, compare_items(vm, op, self.items.span(), other->items.span()),
                  "_prelude.sequences.compare"_library, &self, other, op);
}

Result<Str*> list_repr(Vm& vm, const List& self) { return repr_nested(vm, &self); }

Result<bool> list_contains(Vm& vm, const List& self, Value value) {
  return TRY(find_item(vm, self.items.span(), value)) != kNotFound;
}

Result<size_t> list_index(Vm& vm, const List& self, Value value, Value start, Value stop) {
  size_t at = TRY(find_item_between(vm, self.items.span(), value, start, stop));
  if (at == kNotFound) return vm.raise(Exc::ValueError, "list.index(x): x not in list");
  return at;
}

Result<size_t> list_count(Vm& vm, const List& self, Value value) {
  return count_item(vm, self.items.span(), value);
}

Result<ListIterator*> list_iterate(Vm& vm, const List& self) {
  ListIterator* iterator = TRY(vm.make<ListIterator>());
  iterator->list = &self;
  return iterator;
}

Result<ReverseIterator*> list_reversed(Vm& vm, const List& self) {
  ReverseIterator* iterator = TRY(vm.make<ReverseIterator>());
  iterator->list = &self;
  iterator->left = self.items.size();
  return iterator;
}

size_t iterator_length_hint(Vm&, const ListIterator& self) {
  return self.position < self.list->items.size() ? self.list->items.size() - self.position : 0;
}

size_t reverse_length_hint(Vm&, const ReverseIterator& self) { return self.remaining(); }

constexpr Member kMembers[] = {
    constructor<list_new>("list(iterable=(), /)"),
    unhashable(),
    include(kComparisons<const List&, list_compare>),
    method<list_initialize>("__init__(self, iterable=(), /)"),
    method<list_length>("__len__(self, /)"),
    method<list_get>("__getitem__(self, index, /)"),
    method<list_set>("__setitem__(self, key, value, /)"),
    method<list_delete>("__delitem__(self, key, /)"),
    method<list_add>("__add__(self, value, /)"),
    method<list_add_in_place>("__iadd__(self, value, /)"),
    method<list_multiply>("__mul__(self, value, /)"),
    method<list_multiply>("__rmul__(self, value, /)"),
    method<list_multiply_in_place>("__imul__(self, value, /)"),
    method<list_iterate>("__iter__(self, /)"),
    method<list_reversed>("__reversed__(self, /)"),
    method<list_append>("append(self, object, /)"),
    method<list_extend>("extend(self, iterable, /)"),
    method<list_insert>("insert(self, index, object, /)"),
    method<list_pop>("pop(self, index=-1, /)"),
    method<list_clear>("clear(self, /)"),
    method<list_copy>("copy(self, /)"),
    method<list_reverse>("reverse(self, /)"),
    method<list_sort>("sort(self, /, *, key=None, reverse=False)"),
    method<list_repr>("__repr__(self, /)").or_else("_prelude.sequences.represent"_library),
    method<list_contains>("__contains__(self, key, /)")
        .or_else("_prelude.sequences.contains"_library),
    method<list_index>("index(self, value, start=0, stop=?, /)")
        .or_else("_prelude.sequences.index"_library),
    method<list_count>("count(self, value, /)").or_else("_prelude.sequences.count"_library),
    method<list_remove>("remove(self, value, /)").or_else("_prelude.sequences.remove"_library),
    unexported(ReverseIterator::kType),
};

constexpr Member kIteratorMembers[] = {method<iterator_length_hint>("__length_hint__(self, /)")};
constexpr Member kReverseMembers[] = {method<reverse_length_hint>("__length_hint__(self, /)")};

constinit const TypeSpec ReverseIterator::kType{.name = "list_reverseiterator",
                                                .members = kReverseMembers,
                                                .layout = layout_of<ReverseIterator>()};

}  // namespace

constinit const TypeSpec kListType{.name = "list",
                                   .members = kMembers,
                                   .subclassable = true,
                                   .is_generic = true,
                                   .doc = "A mutable sequence."};
constinit const TypeSpec kListIteratorType{
    .name = "list_iterator", .members = kIteratorMembers, .is_iterator = true};

}  // namespace cloche
