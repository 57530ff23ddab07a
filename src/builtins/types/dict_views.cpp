#include "builtins/types/dict_views.h"

#include "builtins/types/containers.h"
#include "builtins/types/mapping_proxy.h"

namespace cloche {
namespace {

constexpr size_t kPartCount = 3;

// By DictPart: those of dict, and then those of OrderedDict.
extern const TypeSpec kViewTypes[2 * kPartCount];
// By DictPart: forward, and then backward. The last is for every part of an OrderedDict.
extern const TypeSpec kIteratorTypes[2 * kPartCount + 1];

template <size_t kSize>
bool has_spec_among(const Object& object, const TypeSpec (&specs)[kSize]) {
  if (object.kind != Kind::Native) return false;
  auto spec = reinterpret_cast<uintptr_t>(static_cast<const Native&>(object).spec);
  return spec - reinterpret_cast<uintptr_t>(specs) < sizeof(specs);
}

struct DictView : Native {
  static constexpr const TypeSpec& kType = kViewTypes[0];
  const Dict* dict;
  DictPart part;
  DictFamily family;

  template <class>
  static bool is_a(const Object& object) {
    return has_spec_among(object, kViewTypes);
  }
  void fields(auto& visit) { visit(dict, part, family); }
  bool is_sound(Vm&) const {
    return part <= DictPart::Items && family <= DictFamily::Ordered &&
           spec ==
               &kViewTypes[static_cast<size_t>(family) * kPartCount + static_cast<size_t>(part)];
  }
};

struct DictIterator : Native {
  static constexpr const TypeSpec& kType = kIteratorTypes[0];
  const Dict* dict;   // null once it has ended
  uint32_t position;  // of the next entry; going backward, one past it
  uint32_t expected_size;
  uint32_t remaining;
  DictPart part;
  DictFamily family;
  Direction direction;

  template <class>
  static bool is_a(const Object& object) {
    return has_spec_among(object, kIteratorTypes);
  }

  Result<Value> next(Vm& vm) {
    if (dict == nullptr) return Value();
    if (dict->size() != expected_size) [[unlikely]] {
      if (family == DictFamily::Ordered && remaining == 0) return Value();
      expected_size = UINT32_MAX;
      return changed(vm, "dictionary changed size during iteration");
    }
    const Dict::Entry* entry = TRY(advance(vm));
    if (entry == nullptr) {
      dict = nullptr;
      return Value();
    }
    if (remaining == 0) [[unlikely]] {
      dict = nullptr;
      return changed(vm, "dictionary keys changed during iteration");
    }
    --remaining;
    if (part == DictPart::Items) return Tuple::of(vm, {entry->key, entry->value});
    return part == DictPart::Keys ? entry->key : entry->value;
  }
  void fields(auto& visit) {
    visit(maybe(dict), position, expected_size, remaining, part, family, direction);
  }

 private:
  Result<const Dict::Entry*> advance(Vm& vm) {
    std::span<Dict::Entry> entries = dict->entries();
    while (true) {
      // Going backward from 0 wraps round, past the end of any table.
      uint32_t at = direction == Direction::Forward ? position++ : --position;
      if (at >= entries.size()) return nullptr;
      if (entries[at].live()) return &entries[at];
      TRY(vm.charge());
    }
  }
  Failure changed(Vm& vm, std::string_view message) const {
    bool is_ordered = family == DictFamily::Ordered;
    return vm.raise(Exc::RuntimeError,
                    is_ordered ? "OrderedDict mutated during iteration" : message);
  }
};

size_t view_length(Vm&, const DictView& self) { return self.dict->size(); }

template <Direction kDirection>
Result<Value> view_iterate(Vm& vm, const DictView& self) {
  return make_dict_iterator(vm, *self.dict, self.part, self.family, kDirection);
}

Result<Value> view_mapping(Vm& vm, const DictView& self) {
  return make_mapping_proxy(vm, self.dict);
}

Result<Str*> view_repr(Vm& vm, const DictView& self) {
  Printing printing(vm);
  if (!TRY(printing.enter(&self))) return "..."_s;
  Text out(vm.meter());
  TRY(out.add(self.spec->name));
  TRY(out.add("(["));
  TRY(write_items(vm, out, items_of(TRY(drain(vm, &self)))));
  TRY(out.add("])"));
  return Str::make(vm, out.view());
}

Outcome keys_contain(Vm& vm, const DictView& self, Value key) {
  return contains(vm, self.dict, key);
}

Result<bool> items_contain(Vm& vm, const DictView& self, Value item) {
  const Tuple* pair = unwrap(item).as<Tuple>();
  if (pair == nullptr || pair->size != 2) return false;
  const Dict::Entry* entry = TRY(self.dict->find(vm, pair->at(0)));
  return entry != nullptr && TRY(equal(vm, entry->value, pair->at(1)));
}

// The keys of a set or a dict, which can be both walked and probed natively.
struct KeyTable {
  const AnySet* set;
  const Dict* dict;

  static Result<KeyTable> of(Vm& vm, Value value) {
    KeyTable table{value.as<AnySet>(), dict_of_keys(value)};
    if (table.set == nullptr && table.dict == nullptr) return vm.needs_guest();
    return table;
  }
  const Object* object() const { return set != nullptr ? static_cast<const Object*>(set) : dict; }
  size_t size() const { return set != nullptr ? set->size() : dict->size(); }
  Result<bool> contains(Vm& vm, const HashedKey& key) const {
    return set != nullptr ? TRY(set->contains(vm, key)) : TRY(dict->find(vm, key)) != nullptr;
  }
};

Result<bool> compare_keys(Vm& vm, Comparison op, Value left, Value right) {
  if (op == Comparison::NotEqual) return !TRY(compare_keys(vm, Comparison::Equal, left, right));
  KeyTable inner = TRY(KeyTable::of(vm, left));
  KeyTable outer = TRY(KeyTable::of(vm, right));
  int order = inner.size() < outer.size() ? -1 : inner.size() > outer.size() ? 1 : 0;
  if (!satisfies(op, order)) return false;
  if (order > 0) std::swap(inner, outer);
  bool is_within = true;
  TRY(each_key(vm, *inner.object(), inner.object(), [&](const HashedKey& key) -> Result<bool> {
    return is_within = TRY(outer.contains(vm, key));
  }));
  return is_within;
}

Outcome view_compare(Vm& vm, Comparison op, const DictView& self, Value other) {
  const DictView* view = other.as<DictView>();
  bool is_set_like = view != nullptr ? view->part != DictPart::Values : unwrap(other).is<AnySet>();
  if (!is_set_like) return Value::not_implemented();
  return compared(vm, compare_keys(vm, op, &self, other), "_prelude.sets.compare"_library, &self,
                  other, op);
}

Result<Set*> view_intersect(Vm& vm, const DictView& self, Value other) {
  KeyTable probed = TRY(KeyTable::of(vm, &self));
  KeyTable walked = TRY(KeyTable::of(vm, other));
  bool is_larger = walked.size() > probed.size();
  if (other.is<Set>() ? walked.size() >= probed.size() : walked.dict != nullptr && is_larger) {
    std::swap(probed, walked);
  }
  Set* common = TRY(vm.make<Set>());
  TRY(each_key(vm, *common, walked.object(), [&](const HashedKey& key) -> Result<bool> {
    if (TRY(probed.contains(vm, key))) TRY(common->add(vm, key));
    return true;
  }));
  return common;
}

size_t iterator_length_hint(Vm&, const DictIterator& self) {
  return self.dict != nullptr && self.dict->size() == self.expected_size ? self.remaining : 0;
}

constexpr Member kViewMembers[] = {
    method<view_length>("__len__(self, /)"),
    method<view_iterate<Direction::Forward>>("__iter__(self, /)"),
    method<view_iterate<Direction::Backward>>("__reversed__(self, /)"),
    method<view_repr>("__repr__(self, /)").or_else("_prelude.dict_views.represent"_library),
    getter<view_mapping>("mapping"),
};
constexpr Members kView = kViewMembers;

constexpr Member kSetLikeMembers[] = {
    unhashable(),
    include(kView),
    include(kComparisons<const DictView&, view_compare>),
    method<view_intersect>("__and__(self, value, /)")
        .or_else("_prelude.dict_views.intersect"_library),
    method<view_intersect>("__rand__(self, value, /)")
        .or_else("_prelude.dict_views.intersect"_library),
    prelude_method("__or__(self, value, /)", "_prelude.dict_views.unite"_library),
    prelude_method("__ror__(self, value, /)", "_prelude.dict_views.unite_reflected"_library),
    prelude_method("__sub__(self, value, /)", "_prelude.dict_views.subtract"_library),
    prelude_method("__rsub__(self, value, /)", "_prelude.dict_views.subtract_reflected"_library),
    prelude_method("__xor__(self, value, /)", "_prelude.dict_views.toggle"_library),
    prelude_method("__rxor__(self, value, /)", "_prelude.dict_views.toggle_reflected"_library),
    prelude_method("isdisjoint(self, other, /)", "_prelude.dict_views.is_disjoint"_library),
};
constexpr Members kSetLike = kSetLikeMembers;

constexpr Member kKeysMembers[] = {
    include(kSetLike),
    method<keys_contain>("__contains__(self, key, /)"),
};

constexpr Member kItemsMembers[] = {
    include(kSetLike),
    method<items_contain>("__contains__(self, key, /)")
        .or_else("_prelude.dict_views.items_contain"_library),
};

constexpr Member kIteratorMembers[] = {method<iterator_length_hint>("__length_hint__(self, /)")};

constexpr TypeSpec view_type(std::string_view name, Members members, const TypeSpec* base = {}) {
  return {.name = name, .members = members, .layout = layout_of<DictView>(), .base = base};
}

constexpr TypeSpec iterator_type(std::string_view name) {
  return {.name = name, .members = kIteratorMembers, .layout = layout_of<DictIterator>()};
}

constinit const TypeSpec kViewTypes[] = {
    view_type("dict_keys", kKeysMembers),          view_type("dict_values", kView),
    view_type("dict_items", kItemsMembers),        view_type("odict_keys", {}, &kViewTypes[0]),
    view_type("odict_values", {}, &kViewTypes[1]), view_type("odict_items", {}, &kViewTypes[2]),
};

constinit const TypeSpec kIteratorTypes[] = {
    iterator_type("dict_keyiterator"),
    iterator_type("dict_valueiterator"),
    iterator_type("dict_itemiterator"),
    iterator_type("dict_reversekeyiterator"),
    iterator_type("dict_reversevalueiterator"),
    iterator_type("dict_reverseitemiterator"),
    iterator_type("odict_iterator"),
};

constexpr Member kTypes[] = {
    unexported(kViewTypes[0]),     unexported(kViewTypes[1]),     unexported(kViewTypes[2]),
    unexported(kViewTypes[3]),     unexported(kViewTypes[4]),     unexported(kViewTypes[5]),
    unexported(kIteratorTypes[0]), unexported(kIteratorTypes[1]), unexported(kIteratorTypes[2]),
    unexported(kIteratorTypes[3]), unexported(kIteratorTypes[4]), unexported(kIteratorTypes[5]),
    unexported(kIteratorTypes[6]),
};

}  // namespace

constinit const Members kDictViewTypes = kTypes;

Result<Value> make_dict_view(Vm& vm, const Dict& dict, DictPart part, DictFamily family) {
  DictView* view = TRY(vm.make<DictView>());
  view->spec = &kViewTypes[static_cast<size_t>(family) * kPartCount + static_cast<size_t>(part)];
  view->dict = &dict;
  view->part = part;
  view->family = family;
  return view;
}

Result<Value> make_dict_iterator(Vm& vm, const Dict& dict, DictPart part, DictFamily family,
                                 Direction direction) {
  DictIterator* iterator = TRY(vm.make<DictIterator>());
  size_t plain = static_cast<size_t>(direction) * kPartCount + static_cast<size_t>(part);
  iterator->spec = &kIteratorTypes[family == DictFamily::Plain ? plain : 2 * kPartCount];
  iterator->dict = &dict;
  iterator->position =
      static_cast<uint32_t>(direction == Direction::Forward ? dict.first() : dict.entries().size());
  iterator->expected_size = iterator->remaining = static_cast<uint32_t>(dict.size());
  iterator->part = part;
  iterator->family = family;
  iterator->direction = direction;
  return iterator;
}

const Dict* dict_of_keys(Value value) {
  const DictView* view = value.as<DictView>();
  return view != nullptr && view->spec == &kViewTypes[0] ? view->dict : nullptr;
}

}  // namespace cloche
