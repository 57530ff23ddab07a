// set, frozenset and their iterator.
//
// Which operand is walked, and when a table is rebuilt, decides the order in which the result
// prints, so both follow CPython. An operation that meets guest code starts again in the prelude:
// it either builds a new set or does no harm when repeated.
#include "builtins/types/containers.h"

namespace cloche {
namespace {

struct SetIterator : Native {
  static const TypeSpec kType;
  const AnySet* set;  // null once it has ended
  size_t position;
  size_t expected_size;
  size_t remaining;

  Result<Value> next(Vm& vm) {
    if (set == nullptr) return Value();
    if (set->size() != expected_size) {
      expected_size = UINT32_MAX;
      return vm.raise(Exc::RuntimeError, "Set changed size during iteration");
    }
    while (position < set->table.size()) {
      const AnySet::Entry& entry = set->table[position++];
      if (entry.live()) {
        remaining -= remaining > 0 ? 1 : 0;
        return entry.key;
      }
      TRY(vm.charge());
    }
    set = nullptr;
    return Value();
  }
  void fields(auto& visit) { visit(maybe(set), position, expected_size, remaining); }
};

const AnySet* as_set(Value value) { return unwrap(value).as<AnySet>(); }

// An empty set of the same builtin type as `model`.
Result<AnySet*> make_like(Vm& vm, const AnySet& model) {
  if (model.kind == Kind::Set) return vm.make<Set>();
  return vm.make<FrozenSet>();
}

Result<AnySet*> copy_of(Vm& vm, const AnySet& set) {
  AnySet* copy = TRY(make_like(vm, set));
  TRY(copy->merge(vm, set));
  return copy;
}

// --- Operations on one operand, which is any iterable ---

Status add_all(Vm& vm, AnySet& set, Value operand) {
  if (const AnySet* other = as_set(operand)) return set.merge(vm, *other);
  if (const Dict* dict = operand.as<Dict>()) TRY(set.reserve(vm, dict->size()));
  return each_key(vm, set, operand, [&](const HashedKey& key) -> Result<bool> {
    TRY(set.add(vm, key));
    return true;
  });
}

Result<AnySet*> intersect(Vm& vm, const AnySet& set, Value operand) {
  const AnySet* probed = &set;
  const AnySet* other = as_set(operand);
  if (other == &set) return copy_of(vm, set);
  if (other != nullptr && other->size() > set.size()) {
    probed = other;
    operand = &set;
  }
  AnySet* common = TRY(make_like(vm, set));
  TRY(each_key(vm, set, operand, [&](const HashedKey& key) -> Result<bool> {
    if (!TRY(probed->contains(vm, key))) return true;
    TRY(common->add(vm, key));
    return common->size() < probed->size();
  }));
  return common;
}

Status remove_all(Vm& vm, AnySet& set, Value operand) {
  const AnySet* other = as_set(operand);
  if (other == &set) return set.clear(vm);
  if (other != nullptr && other->size() / 8 > set.size()) operand = TRY(intersect(vm, set, other));
  TRY(each_key(vm, set, operand, [&](const HashedKey& key) -> Result<bool> {
    TRY(set.discard(vm, key));
    return true;
  }));
  return set.tidy(vm);
}

Result<AnySet*> subtract(Vm& vm, const AnySet& set, Value operand) {
  const AnySet* other = as_set(operand);
  const Dict* dict = operand.as<Dict>();
  bool can_probe = other != nullptr || dict != nullptr;
  if (!can_probe || set.size() / 4 > (other != nullptr ? other->size() : dict->size())) {
    AnySet* rest = TRY(copy_of(vm, set));
    TRY(remove_all(vm, *rest, operand));
    return rest;
  }
  AnySet* rest = TRY(make_like(vm, set));
  TRY(each_key(vm, set, &set, [&](const HashedKey& key) -> Result<bool> {
    bool is_excluded =
        other != nullptr ? TRY(other->contains(vm, key)) : TRY(dict->find(vm, key)) != nullptr;
    if (!is_excluded) TRY(rest->add(vm, key));
    return true;
  }));
  return rest;
}

// `distinct` is a set or dict other than `set`.
Status toggle_all(Vm& vm, AnySet& set, Value distinct) {
  return each_key(vm, set, distinct, [&](const HashedKey& key) -> Result<bool> {
    if (!TRY(set.discard(vm, key))) TRY(set.add(vm, key));
    return true;
  });
}

// Whether `set.contains()` gives `wanted` for every item of `operand`.
Result<bool> membership_is_always(Vm& vm, const AnySet& set, Value operand, bool wanted) {
  bool always = true;
  TRY(each_key(vm, set, operand, [&](const HashedKey& key) -> Result<bool> {
    return always = TRY(set.contains(vm, key)) == wanted;
  }));
  return always;
}

// --- Methods of both types ---

Result<AnySet*> set_union(Vm& vm, const AnySet& self, const Tuple& others) {
  AnySet* all = TRY(copy_of(vm, self));
  for (Value other : others.items()) {
    if (as_set(other) != &self) TRY(add_all(vm, *all, other));
  }
  return all;
}

Result<AnySet*> set_intersection(Vm& vm, const AnySet& self, const Tuple& others) {
  if (others.size == 0) return copy_of(vm, self);
  AnySet* common = TRY(intersect(vm, self, others.at(0)));
  for (Value other : others.items().subspan(1)) common = TRY(intersect(vm, *common, other));
  return common;
}

Result<AnySet*> set_difference(Vm& vm, const AnySet& self, const Tuple& others) {
  if (others.size == 0) return copy_of(vm, self);
  AnySet* rest = TRY(subtract(vm, self, others.at(0)));
  for (Value other : others.items().subspan(1)) TRY(remove_all(vm, *rest, other));
  return rest;
}

Result<AnySet*> set_symmetric_difference(Vm& vm, const AnySet& self, Value other) {
  AnySet* result = TRY(make_like(vm, self));
  TRY(add_all(vm, *result, other));
  TRY(toggle_all(vm, *result, &self));
  return result;
}

Result<bool> set_is_superset(Vm& vm, const AnySet& self, Value other) {
  const AnySet* set = as_set(other);
  if (set != nullptr && set->size() > self.size()) return false;
  return membership_is_always(vm, self, other, true);
}

Result<bool> set_is_subset(Vm& vm, const AnySet& self, Value other) {
  if (const AnySet* set = as_set(other)) return set_is_superset(vm, *set, &self);
  return TRY(intersect(vm, self, other))->size() == self.size();
}

Result<bool> set_is_disjoint(Vm& vm, const AnySet& self, Value other) {
  const AnySet* set = as_set(other);
  if (set != nullptr && set->size() > self.size()) return set_is_disjoint(vm, *set, &self);
  return membership_is_always(vm, self, other, false);
}

Result<bool> compare_sets(Vm& vm, Comparison op, const AnySet& left, const AnySet& right) {
  if (op == Comparison::NotEqual) return !TRY(compare_sets(vm, Comparison::Equal, left, right));
  int order = left.size() < right.size() ? -1 : left.size() > right.size() ? 1 : 0;
  if (!satisfies(op, order)) return false;
  return order > 0 ? set_is_superset(vm, left, &right) : set_is_superset(vm, right, &left);
}

Outcome set_compare(Vm& vm, Comparison op, const AnySet& self, Value value) {
  const AnySet* other = as_set(value);
  if (other == nullptr) return Value::not_implemented();
  return compared(vm, compare_sets(vm, op, self, *other), "_prelude.sets.compare"_library, &self,
                  other, op);
}

Result<AnySet*> unite(Vm& vm, const AnySet& self, Value other) {
  AnySet* all = TRY(copy_of(vm, self));
  if (as_set(other) != &self) TRY(add_all(vm, *all, other));
  return all;
}

template <auto kOperation>
Result<Value> set_operator(Vm& vm, const AnySet& self, Value other) {
  if (as_set(other) == nullptr) return Value::not_implemented();
  return kOperation(vm, self, other);
}

template <BinaryOp kOp>
Outcome reflected_operator(Vm& vm, const AnySet& self, Value value) {
  const AnySet* other = as_set(value);
  if (other == nullptr) return Value::not_implemented();
  return binary(vm, kOp, other, &self);
}

size_t set_length(Vm&, const AnySet& self) { return self.size(); }

Result<bool> set_contains(Vm& vm, const AnySet& self, Value key) { return self.contains(vm, key); }

Result<SetIterator*> set_iterate(Vm& vm, const AnySet& self) {
  SetIterator* iterator = TRY(vm.make<SetIterator>());
  iterator->set = &self;
  iterator->expected_size = iterator->remaining = self.size();
  return iterator;
}

// With no guest code, nothing inside a set can lead back to it.
Result<Str*> set_repr(Vm& vm, Receiver<const AnySet> self) {
  std::string_view name = vm.type_of(self.value).name->view();
  if (self.object->size() == 0) return vm.format_message("{}()", {name});
  bool is_bare = self.value.is<Set>();
  Text out(vm.meter());
  if (!is_bare) TRY(out.add(name));
  std::string_view before = is_bare ? "{" : "({";
  TRY(each_key(vm, *self.object, self.object, [&](const HashedKey& key) -> Result<bool> {
    TRY(out.add(std::exchange(before, ", ")));
    TRY(write_repr(vm, out, key.key));
    return true;
  }));
  TRY(out.add(is_bare ? "}" : "})"));
  return Str::make(vm, out.view());
}

// --- set ---

Result<Set*> set_new(Vm& vm, Value iterable) {
  Set* set = TRY(vm.make<Set>());
  if (iterable != Tuple::empty()) TRY(add_all(vm, *set, iterable));
  return set;
}

Status set_initialize(Vm& vm, Set& self, Value iterable) {
  TRY(self.clear(vm));
  return add_all(vm, self, iterable);
}

Status set_add(Vm& vm, Set& self, Value key) { return self.add(vm, key); }

Status set_discard(Vm& vm, Set& self, Value key) {
  TRY(self.discard(vm, key));
  return {};
}

Status set_remove(Vm& vm, Set& self, Value key) {
  if (TRY(self.discard(vm, key))) return {};
  return vm.raise_key_error(key.is<ResolvedKey>() ? key.as<ResolvedKey>()->key : key);
}

Result<Value> set_pop(Vm& vm, Set& self) {
  Value key = TRY(self.pop(vm));
  if (key.is_empty()) return vm.raise(Exc::KeyError, "pop from an empty set");
  return key;
}

Status set_clear(Vm& vm, Set& self) { return self.clear(vm); }

template <auto kOperation>
Status apply_each(Vm& vm, Set& self, const Tuple& others) {
  for (Value other : others.items()) TRY(kOperation(vm, self, other));
  return {};
}

Status keep_common(Vm& vm, Set& self, Value other) {
  return self.take(vm, *TRY(intersect(vm, self, other)));
}

Status set_intersection_update(Vm& vm, Set& self, const Tuple& others) {
  return self.take(vm, *TRY(set_intersection(vm, self, others)));
}

Status set_symmetric_difference_update(Vm& vm, Set& self, Value other) {
  if (as_set(other) == &self) return self.clear(vm);
  if (as_set(other) == nullptr && !other.is<Dict>()) other = TRY(set_new(vm, other));
  // Toggling cannot be started again, so any need for guest code must come to light first: for
  // comparing keys with those of `self`, and with each other.
  Set* trial = TRY(vm.make<Set>());
  TRY(each_key(vm, self, other, [&](const HashedKey& key) -> Result<bool> {
    TRY(self.contains(vm, key));
    TRY(trial->add(vm, key));
    return true;
  }));
  return toggle_all(vm, self, other);
}

template <auto kOperation>
Result<Value> in_place_operator(Vm& vm, Receiver<Set> self, Value other) {
  if (as_set(other) == nullptr) return Value::not_implemented();
  TRY(kOperation(vm, *self.object, other));
  return self.value;
}

// --- frozenset ---

Result<Value> frozenset_new(Vm& vm, Value iterable) {
  if (iterable.is<FrozenSet>()) return iterable;
  FrozenSet* set = TRY(vm.make<FrozenSet>());
  TRY(add_all(vm, *set, iterable));
  return set;
}

Result<Value> frozenset_copy(Vm&, const FrozenSet& self) { return Value(&self); }

Result<int64_t> frozenset_hash(Vm& vm, const FrozenSet& self) { return self.hash(vm); }

size_t iterator_length_hint(Vm&, const SetIterator& self) {
  return self.set != nullptr && self.set->size() == self.expected_size ? self.remaining : 0;
}

constexpr Member kSharedMembers[] = {
    include(kComparisons<const AnySet&, set_compare>),
    method<set_length>("__len__(self, /)"),
    method<set_contains>("__contains__(self, object, /)"),
    method<set_iterate>("__iter__(self, /)"),
    method<set_repr>("__repr__(self, /)").or_else("_prelude.sets.represent"_library),
    in_prelude(Member::Role::Method, "__reduce__(self, /)", "_prelude.sets.reduce"_library),
    method<set_operator<unite>>("__or__(self, value, /)").or_else("_prelude.sets.unite"_library),
    method<set_operator<intersect>>("__and__(self, value, /)")
        .or_else("_prelude.sets.intersect"_library),
    method<set_operator<subtract>>("__sub__(self, value, /)")
        .or_else("_prelude.sets.subtract"_library),
    method<set_operator<set_symmetric_difference>>("__xor__(self, value, /)")
        .or_else("_prelude.sets.symmetric_difference"_library),
    method<reflected_operator<BinaryOp::BitOr>>("__ror__(self, value, /)"),
    method<reflected_operator<BinaryOp::BitAnd>>("__rand__(self, value, /)"),
    method<reflected_operator<BinaryOp::Subtract>>("__rsub__(self, value, /)"),
    method<reflected_operator<BinaryOp::BitXor>>("__rxor__(self, value, /)"),
    method<set_union>("union(self, /, *others)").or_else("_prelude.sets.union"_library),
    method<set_intersection>("intersection(self, /, *others)")
        .or_else("_prelude.sets.intersection"_library),
    method<set_difference>("difference(self, /, *others)")
        .or_else("_prelude.sets.difference"_library),
    method<set_symmetric_difference>("symmetric_difference(self, other, /)")
        .or_else("_prelude.sets.symmetric_difference"_library),
    method<set_is_subset>("issubset(self, other, /)").or_else("_prelude.sets.is_subset"_library),
    method<set_is_superset>("issuperset(self, other, /)")
        .or_else("_prelude.sets.is_superset"_library),
    method<set_is_disjoint>("isdisjoint(self, other, /)")
        .or_else("_prelude.sets.is_disjoint"_library),
};
constexpr Members kShared = kSharedMembers;

constexpr Member kSetMembers[] = {
    constructor<set_new>("set(iterable=(), /)").or_else("_prelude.sets.new_set"_library),
    unhashable(),
    include(kShared),
    method<set_initialize>("__init__(self, iterable=(), /)")
        .or_else("_prelude.sets.initialize"_library),
    method<set_add>("add(self, object, /)"),
    method<set_discard>("discard(self, object, /)"),
    method<set_remove>("remove(self, object, /)"),
    method<set_pop>("pop(self, /)"),
    method<set_clear>("clear(self, /)"),
    method<copy_of>("copy(self, /)"),
    method<apply_each<add_all>>("update(self, /, *others)").or_else("_prelude.sets.update"_library),
    method<apply_each<remove_all>>("difference_update(self, /, *others)")
        .or_else("_prelude.sets.difference_update"_library),
    method<set_intersection_update>("intersection_update(self, /, *others)")
        .or_else("_prelude.sets.intersection_update"_library),
    method<set_symmetric_difference_update>("symmetric_difference_update(self, other, /)")
        .or_else("_prelude.sets.symmetric_difference_update"_library),
    method<in_place_operator<add_all>>("__ior__(self, value, /)")
        .or_else("_prelude.sets.add_all"_library),
    method<in_place_operator<keep_common>>("__iand__(self, value, /)")
        .or_else("_prelude.sets.keep_common"_library),
    method<in_place_operator<remove_all>>("__isub__(self, value, /)")
        .or_else("_prelude.sets.remove_all"_library),
    method<in_place_operator<set_symmetric_difference_update>>("__ixor__(self, value, /)")
        .or_else("_prelude.sets.toggle_all"_library),
    unexported(SetIterator::kType),
};

constexpr Member kFrozenSetMembers[] = {
    constructor<frozenset_new>("frozenset(iterable=(), /)")
        .or_else("_prelude.sets.new_frozenset"_library),
    include(kShared),
    method<frozenset_hash>("__hash__(self, /)"),
    method<frozenset_copy>("copy(self, /)"),
};

constexpr Member kIteratorMembers[] = {method<iterator_length_hint>("__length_hint__(self, /)")};

constinit const TypeSpec SetIterator::kType{
    .name = "set_iterator", .members = kIteratorMembers, .layout = layout_of<SetIterator>()};

}  // namespace

constinit const TypeSpec kSetType{.name = "set",
                                  .members = kSetMembers,
                                  .subclassable = true,
                                  .is_generic = true,
                                  .doc = "A mutable collection of distinct, hashable items."};
constinit const TypeSpec kFrozenSetType{
    .name = "frozenset",
    .members = kFrozenSetMembers,
    .subclassable = true,
    .is_generic = true,
    .doc = "An immutable collection of distinct, hashable items."};

}  // namespace cloche
