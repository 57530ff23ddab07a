// tuple and its iterator.
#include "builtins/types/containers.h"

namespace cloche {
namespace {

Result<Value> tuple_new(Vm& vm, Items items) {
  if (items.owner.is<Tuple>()) return items.owner;
  return Tuple::make(vm, items);
}

size_t tuple_length(Vm&, const Tuple& self) { return self.size; }

Result<Value> tuple_get(Vm& vm, const Tuple& self, Value key) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) {
    return self.at(TRY(subscript_position(vm, key, self.size, "tuple", "tuple index")));
  }
  SliceRange range = TRY(slice->resolve(vm, self.size));
  if (range.step == 1 && range.count == self.size) return Value(&self);
  TRY(vm.charge_bytes(range.count * sizeof(Value)));
  Tuple* part = TRY(Tuple::allocate(vm, range.count));
  copy_slice(part->items().data(), self.items(), range);
  return part;
}

Result<Value> tuple_add(Vm& vm, const Tuple& self, Value value) {
  const Tuple* other = unwrap(value).as<Tuple>();
  if (other == nullptr) return cannot_concatenate(vm, "tuple", value);
  if (other->size == 0) return Value(&self);
  if (self.size == 0) return other;
  Tuple* sum = TRY(Tuple::allocate(vm, uint64_t{self.size} + other->size));
  TRY(vm.charge_bytes(sum->items().size_bytes()));
  std::memcpy(sum->items().data(), self.items().data(), self.items().size_bytes());
  std::memcpy(sum->items().data() + self.size, other->items().data(), other->items().size_bytes());
  return sum;
}

Result<Value> tuple_multiply(Vm& vm, const Tuple& self, Value count) {
  size_t size = TRY(vm.meter().multiply(self.size, TRY(repeat_count(vm, count))));
  if (size == self.size) return Value(&self);
  Tuple* product = TRY(Tuple::allocate(vm, size));
  TRY(vm.charge_bytes(product->items().size_bytes()));
  fill_repeating(bytes_of(product->items()), bytes_of(self.items()));
  return product;
}

Outcome tuple_compare(Vm& vm, Comparison op, const Tuple& self, Value value) {
  const Tuple* other = unwrap(value).as<Tuple>();
  if (other == nullptr) return Value::not_implemented();
  return compared(vm, compare_items(vm, op, self.items(), other->items()),
                  "_prelude.sequences.compare"_library, &self, other, op);
}

Result<int64_t> tuple_hash(Vm& vm, const Tuple& self) { return hash_items(vm, self.items()); }

Result<Str*> tuple_repr(Vm& vm, const Tuple& self) { return repr_nested(vm, &self); }

Result<bool> tuple_contains(Vm& vm, const Tuple& self, Value value) {
  return TRY(find_item(vm, self.items(), value)) != kNotFound;
}

Result<size_t> tuple_index(Vm& vm, const Tuple& self, Value value, Value start, Value stop) {
  size_t at = TRY(find_item_between(vm, self.items(), value, start, stop));
  if (at == kNotFound) return vm.raise(Exc::ValueError, "tuple.index(x): x not in tuple");
  return at;
}

Result<size_t> tuple_count(Vm& vm, const Tuple& self, Value value) {
  return count_item(vm, self.items(), value);
}

Result<TupleIterator*> tuple_iterate(Vm& vm, const Tuple& self) {
  TupleIterator* iterator = TRY(vm.make<TupleIterator>());
  iterator->tuple = &self;
  return iterator;
}

Result<Tuple*> tuple_new_arguments(Vm& vm, const Tuple& self) { return Tuple::of(vm, {&self}); }

size_t iterator_length_hint(Vm&, const TupleIterator& self) {
  return self.position < self.tuple->size ? self.tuple->size - self.position : 0;
}

constexpr Member kMembers[] = {
    constructor<tuple_new>("tuple(iterable=(), /)"),
    include(kComparisons<const Tuple&, tuple_compare>),
    method<tuple_length>("__len__(self, /)"),
    method<tuple_get>("__getitem__(self, key, /)"),
    method<tuple_add>("__add__(self, value, /)"),
    method<tuple_multiply>("__mul__(self, value, /)"),
    method<tuple_multiply>("__rmul__(self, value, /)"),
    method<tuple_iterate>("__iter__(self, /)"),
    method<tuple_new_arguments>("__getnewargs__(self, /)"),
    method<tuple_hash>("__hash__(self, /)").or_else("_prelude.sequences.hash_tuple"_library),
    method<tuple_repr>("__repr__(self, /)").or_else("_prelude.sequences.represent"_library),
    method<tuple_contains>("__contains__(self, key, /)")
        .or_else("_prelude.sequences.contains"_library),
    method<tuple_index>("index(self, value, start=0, stop=?, /)")
        .or_else("_prelude.sequences.index"_library),
    method<tuple_count>("count(self, value, /)").or_else("_prelude.sequences.count"_library),
};

constexpr Member kIteratorMembers[] = {method<iterator_length_hint>("__length_hint__(self, /)")};

}  // namespace

constinit const TypeSpec kTupleType{.name = "tuple",
                                    .members = kMembers,
                                    .subclassable = true,
                                    .is_generic = true,
                                    .doc = "An immutable sequence."};
constinit const TypeSpec kTupleIteratorType{
    .name = "tuple_iterator", .members = kIteratorMembers, .is_iterator = true};

}  // namespace cloche
