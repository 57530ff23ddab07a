// dict.
#include "builtins/types/containers.h"
#include "builtins/types/dict_views.h"

namespace cloche {
namespace {

// The dict inside `value`, if walking it is the same as iterating over `value`.
const Dict* plain_dict(Vm& vm, Value value) {
  if (const Dict* dict = value.as<Dict>()) return dict;
  const Dict* dict = unwrap(value).as<Dict>();
  bool is_plain = dict != nullptr && vm.type_of(value).slot(vm, Slot::Iter) ==
                                         vm.type(CoreType::Dict).slot(vm, Slot::Iter);
  return is_plain ? dict : nullptr;
}

Status merge(Vm& vm, Dict& self, const Dict* other) {
  if (other == nullptr || other == &self) return {};
  if (self.empty()) TRY(self.reserve(vm, other->size()));
  for (const Dict::Entry& entry : other->entries()) {
    TRY(vm.charge());
    if (entry.live()) TRY(self.set(vm, HashedKey{entry.key, entry.hash}, entry.value));
  }
  return {};
}

Status add_pair(Vm& vm, Dict& self, Value item) {
  if (!item.is<Tuple>() && !item.is<List>()) return vm.needs_guest();
  Values pair = items_of(item);
  return pair.size() == 2 ? self.set(vm, pair[0], pair[1]) : vm.needs_guest();
}

// Adds `source`, which may be MISSING, and then `keywords`. Gives `result`.
Outcome update(Vm& vm, Dict& self, Value source, const Dict* keywords, Value result) {
  Value named = keywords != nullptr ? Value(keywords) : Value::none();
  auto hand_over = [&](Value rest) {
    return vm.defer("_prelude.dicts.update"_library, {&self, rest, named, result});
  };
  if (const Dict* other = plain_dict(vm, source)) {
    if (!merge(vm, self, other).ok()) return vm.wants_guest() ? hand_over(other) : Failure{};
  } else if (source.is<List>() || source.is<Tuple>() || is_native_iterator(source)) {
    Value pairs = TRY(iterate(vm, source));
    for (int64_t count = 0;; ++count) {
      Value item = TRY(step(vm, pairs));
      if (item.is_empty()) break;
      bool may_go_on = can_take(vm, pairs);
      if (may_go_on && add_pair(vm, self, item).ok()) continue;
      if (may_go_on && !vm.wants_guest()) return Failure{};
      return vm.defer("_prelude.dicts.resume_update"_library,
                      {&self, item, Value::small_int(count), pairs, named, result});
    }
  } else if (!source.is_missing()) {
    return hand_over(source);
  }
  if (merge(vm, self, keywords).ok()) return result;
  return vm.wants_guest() ? hand_over(Tuple::empty()) : Failure{};
}

Outcome dict_new(Vm& vm, Value source, const Dict* keywords) {
  const Dict* other = plain_dict(vm, source);
  Dict* dict = TRY(other != nullptr ? other->copy(vm) : Dict::make(vm));
  return update(vm, *dict, other != nullptr ? Value::missing() : source, keywords, dict);
}

Outcome dict_update(Vm& vm, Dict& self, Value source, const Dict* keywords) {
  return update(vm, self, source, keywords, Value::none());
}

Outcome dict_or_in_place(Vm& vm, Receiver<Dict> self, Value source) {
  return update(vm, *self.object, source, nullptr, self.value);
}

Outcome dict_or(Vm& vm, const Dict& self, Value other) {
  if (!unwrap(other).is<Dict>()) return Value::not_implemented();
  Dict* sum = TRY(self.copy(vm));
  return update(vm, *sum, other, nullptr, sum);
}

Outcome dict_reflected_or(Vm& vm, Receiver<const Dict> self, Value value) {
  const Dict* other = unwrap(value).as<Dict>();
  return other != nullptr ? dict_or(vm, *other, self.value) : Value::not_implemented();
}

Result<Dict*> dict_from_keys(Vm& vm, Value type, Value keys, Value value) {
  if (type != &vm.type(CoreType::Dict) || unwrap(keys) != keys) return vm.needs_guest();
  Dict* dict = TRY(Dict::make(vm));
  TRY(each_key(vm, *dict, keys, [&](const HashedKey& key) -> Result<bool> {
    TRY(dict->set(vm, key, value));
    return true;
  }));
  return dict;
}

size_t dict_length(Vm&, const Dict& self) { return self.size(); }

Result<bool> dict_contains(Vm& vm, const Dict& self, Value key) {
  return TRY(self.find(vm, key)) != nullptr;
}

Outcome dict_get_item(Vm& vm, Receiver<const Dict> self, Value key) {
  HashedKey hashed = TRY(hash_key(vm, *self.object, key));
  if (const Dict::Entry* entry = TRY(self.object->find(vm, hashed))) return entry->value;
  Value missing = vm.type_of(self.value).slot(vm, Slot::Missing);
  if (missing.is_empty()) return vm.raise_key_error(hashed.key, self.object);
  return call_special(vm, missing, self.value, {hashed.key});
}

Status dict_set_item(Vm& vm, Dict& self, Value key, Value value) {
  return self.set(vm, key, value);
}

Result<Value> take_item(Vm& vm, Dict& self, Value key, Value fallback) {
  HashedKey hashed = TRY(hash_key(vm, self, key));
  Dict::Entry* entry = TRY(self.find(vm, hashed));
  if (entry == nullptr) {
    if (fallback.is_missing()) return vm.raise_key_error(hashed.key, &self);
    return fallback;
  }
  Value value = entry->value;
  TRY(self.remove(vm, *entry));
  return value;
}

Result<Value> dict_pop(Vm& vm, Dict& self, Value key, Value fallback) {
  // As in CPython, an empty dict does not hash the key.
  if (!self.empty()) return take_item(vm, self, key, fallback);
  if (fallback.is_missing()) return vm.raise_key_error(key, &self);
  return fallback;
}

Status dict_delete_item(Vm& vm, Dict& self, Value key) {
  TRY(take_item(vm, self, key, Value::missing()));
  return {};
}

Result<Value> dict_get(Vm& vm, const Dict& self, Value key, Value fallback) {
  const Dict::Entry* entry = TRY(self.find(vm, key));
  return entry != nullptr ? entry->value : fallback;
}

Result<Value> dict_set_default(Vm& vm, Dict& self, Value key, Value fallback) {
  HashedKey hashed = TRY(hash_key(vm, self, key));
  if (const Dict::Entry* entry = TRY(self.find(vm, hashed))) return entry->value;
  TRY(self.add(vm, hashed, fallback));
  return fallback;
}

Result<Tuple*> dict_pop_item(Vm& vm, Dict& self) {
  if (self.empty()) return vm.raise(Exc::KeyError, "popitem(): dictionary is empty");
  Dict::Entry& last = self.entries().back();
  Tuple* item = TRY(Tuple::of(vm, {last.key, last.value}));
  TRY(self.remove(vm, last));
  return item;
}

Status dict_clear(Vm& vm, Dict& self) { return self.clear(vm); }

Result<Dict*> dict_copy(Vm& vm, const Dict& self) { return self.copy(vm); }

Outcome dict_compare(Vm& vm, Comparison op, const Dict& self, Value value) {
  const Dict* other = unwrap(value).as<Dict>();
  if (other == nullptr || !is_equality(op)) return Value::not_implemented();
  Result<bool> answer = equal(vm, &self, other);
  if (answer.ok()) answer = answer.take() == (op == Comparison::Equal);
  return compared(vm, answer, "_prelude.dicts.compare"_library, &self, other, op);
}

Result<Str*> dict_repr(Vm& vm, const Dict& self) { return repr_nested(vm, &self); }

constexpr Member kMembers[] = {
    constructor<dict_new>("dict(iterable=?, /, **keywords)"),
    unhashable(),
    include(kComparisons<const Dict&, dict_compare>),
    method<dict_update>("__init__(self, iterable=?, /, **keywords)"),
    method<dict_length>("__len__(self, /)"),
    method<dict_contains>("__contains__(self, key, /)"),
    method<dict_get_item>("__getitem__(self, key, /)"),
    method<dict_set_item>("__setitem__(self, key, value, /)"),
    method<dict_delete_item>("__delitem__(self, key, /)"),
    method<dict_or>("__or__(self, value, /)"),
    method<dict_reflected_or>("__ror__(self, value, /)"),
    method<dict_or_in_place>("__ior__(self, value, /)"),
    method<dict_iterate<Direction::Forward, DictFamily::Plain>>("__iter__(self, /)"),
    method<dict_iterate<Direction::Backward, DictFamily::Plain>>("__reversed__(self, /)"),
    method<dict_view<DictPart::Keys, DictFamily::Plain>>("keys(self, /)"),
    method<dict_view<DictPart::Values, DictFamily::Plain>>("values(self, /)"),
    method<dict_view<DictPart::Items, DictFamily::Plain>>("items(self, /)"),
    method<dict_get>("get(self, key, default=None, /)"),
    method<dict_set_default>("setdefault(self, key, default=None, /)"),
    method<dict_pop>("pop(self, key, default=?, /)"),
    method<dict_pop_item>("popitem(self, /)"),
    method<dict_update>("update(self, iterable=?, /, **keywords)"),
    method<dict_clear>("clear(self, /)"),
    method<dict_copy>("copy(self, /)"),
    method<dict_repr>("__repr__(self, /)").or_else("_prelude.dicts.represent"_library),
    class_method<dict_from_keys>("fromkeys(cls, iterable, value=None, /)")
        .or_else("_prelude.dicts.from_keys"_library),
    include(kDictViewTypes),
};

}  // namespace

constinit const TypeSpec kDictType{.name = "dict",
                                   .members = kMembers,
                                   .subclassable = true,
                                   .is_generic = true,
                                   .doc = "A mapping that keeps its keys in the order they came."};

}  // namespace cloche
