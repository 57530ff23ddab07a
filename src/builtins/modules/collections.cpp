// _collections: defaultdict, and the native parts of Counter, OrderedDict and namedtuple.
#include "builtins/modules/deque.h"
#include "builtins/types/containers.h"
#include "builtins/types/dict_views.h"

namespace cloche {
namespace {

// An instance of `type`, which must be a subclass of the builtin type of `payload`.
Result<Instance*> wrap(Vm& vm, const Type& type, Value payload) {
  const Type& builtin = vm.type_of(payload);
  if (&type == &builtin || type.layout != &builtin) {
    return vm.raise(Exc::TypeError, "{} is not a subtype of {}", type, builtin);
  }
  return Instance::make(vm, const_cast<Type&>(type), payload);
}

// --- defaultdict ---

extern const TypeSpec kDefaultDictType;

// Named as a member of __slots__ is, so that it stays out of __dict__.
constexpr Str* kFactory = ".default_factory"_s;

Result<Instance*> default_dict_new(Vm& vm, const Type& type, const Tuple&, const Dict*) {
  return wrap(vm, type, TRY(Dict::make(vm)));
}

Value get_factory(Vm&, Receiver<const Dict> self) {
  const Instance* instance = self.value.as<Instance>();
  Value factory = instance != nullptr ? instance->get(*kFactory) : Value();
  return factory.is_empty() ? Value::none() : factory;
}

Status set_factory(Vm& vm, Receiver<Dict> self, Value factory) {
  Instance* instance = self.value.as<Instance>();
  if (instance == nullptr) return vm.raise(Exc::TypeError, "a dict has no default_factory");
  return instance->set(vm, *kFactory, factory.is_missing() ? Value::none() : factory);
}

Outcome default_dict_initialize(Vm& vm, Receiver<Dict> self, const Tuple& arguments,
                                const Dict* keywords) {
  Value factory = arguments.size > 0 ? arguments.at(0) : Value::none();
  if (!factory.is_none() && !is_callable(vm, factory)) {
    return vm.raise(Exc::TypeError, "first argument must be callable or None");
  }
  TRY(set_factory(vm, self, factory));
  if (arguments.size <= 1 && keywords == nullptr) return Value::none();
  return vm.defer(vm.type(CoreType::Dict).slot(vm, Slot::Init), {self.object},
                  arguments.items().subspan(arguments.size > 0 ? 1 : 0), keywords);
}

// What calling `factory` gives, if it is one of the usual types; otherwise empty.
Result<Value> usual_default(Vm& vm, Value factory) {
  if (factory == &vm.type(CoreType::List)) return List::make(vm);
  if (factory == &vm.type(CoreType::Int)) return Value::small_int(0);
  if (factory == &vm.type(CoreType::Float)) return make_float(vm, 0);
  if (factory == &vm.type(CoreType::Set)) return vm.make<Set>();
  if (factory == &vm.type(CoreType::Dict)) return Dict::make(vm);
  return Value();
}

Outcome default_dict_missing(Vm& vm, Receiver<const Dict> self, Value key) {
  Value factory = get_factory(vm, self);
  if (factory.is_none()) return vm.raise_key_error(key, self.object);
  bool is_exact = &vm.type_of(self.value) == &vm.type(kDefaultDictType);
  Value value = is_exact ? TRY(usual_default(vm, factory)) : Value();
  if (value.is_empty()) {
    return vm.defer("_prelude.default_dicts.add_default"_library, {self.value, key, factory});
  }
  TRY(const_cast<Dict*>(self.object)->set(vm, key, value));
  return value;
}

constexpr Member kDefaultDictMembers[] = {
    function<default_dict_new>("__new__(cls, /, *args, **keywords)"),
    method<default_dict_initialize>("__init__(self, /, *args, **keywords)"),
    method<default_dict_missing>("__missing__(self, key, /)"),
    getter<get_factory>("default_factory"),
    setter<set_factory>("default_factory"),
    prelude_method("__repr__(self, /)", "_prelude.default_dicts.represent"_library),
    prelude_method("__reduce__(self, /)", "_prelude.default_dicts.reduce"_library),
    prelude_method("__or__(self, value, /)", "_prelude.default_dicts.unite"_library),
    prelude_method("__ror__(self, value, /)", "_prelude.default_dicts.unite_reflected"_library),
    prelude_method("__copy__(self, /)", "_prelude.default_dicts.copy"_library),
    prelude_method("copy(self, /)", "_prelude.default_dicts.copy"_library),
};

constinit const TypeSpec kDefaultDictType{
    .name = "collections.defaultdict",
    .members = kDefaultDictMembers,
    .base = &kDictType,
    .subclassable = true,
    .doc = "A dict that calls default_factory for the value of a missing key."};

// --- Counter ---

Status count_one(Vm& vm, Dict& counts, Value item) {
  HashedKey key = TRY(hash_key(vm, counts, item));
  Dict::Entry* entry = TRY(counts.find(vm, key));
  if (entry == nullptr) return counts.add(vm, key, Value::small_int(1));
  if (!entry->value.is_small_int()) return vm.needs_guest();
  entry->value = TRY(make_int(vm, entry->value.as_small_int() + 1));
  return {};
}

Outcome count_items(Vm& vm, Receiver<Dict> counter, Source source) {
  const Type& type = vm.type_of(counter.value);
  const Type& dict = vm.type(CoreType::Dict);
  bool is_plain = type.slot(vm, Slot::SetItem) == dict.slot(vm, Slot::SetItem) &&
                  type.lookup(*"get"_s) == dict.lookup(*"get"_s);
  Value taken = Tuple::empty();
  while (is_plain && can_take(vm, source.iterator)) {
    Value item = TRY(step(vm, source.iterator));
    if (item.is_empty()) return Value::none();
    if (count_one(vm, *counter.object, item).ok()) continue;
    if (!vm.wants_guest()) return Failure{};
    taken = TRY(Tuple::of(vm, {item}));
    break;
  }
  return vm.defer("_prelude.dicts.count_items"_library,
                  {is_plain ? counter.object : counter.value, taken, source.iterator});
}

int count_of_missing(Vm&, Value, Value) { return 0; }

// --- OrderedDict ---

Status move_to_end(Vm& vm, Dict& self, Value key, bool last) {
  HashedKey hashed = TRY(hash_key(vm, self, key));
  // With room made first, the entry cannot be lost between its removal and its return.
  TRY(self.reserve(vm, 1));
  Dict::Entry* entry = TRY(self.find(vm, hashed));
  if (entry == nullptr) return vm.raise_key_error(hashed.key, &self);
  if (entry == (last ? &self.entries().back() : &self.front())) return {};
  if (!last) return self.move_to_front(vm, {entry->key, entry->hash, true});
  Dict::Entry moved = *entry;
  TRY(self.remove(vm, *entry));
  return self.add(vm, {moved.key, moved.hash}, moved.value);
}

Result<Tuple*> pop_end(Vm& vm, Dict& self, bool last) {
  if (self.empty()) return vm.raise(Exc::KeyError, "dictionary is empty");
  Dict::Entry& entry = last ? self.entries().back() : self.front();
  Tuple* item = TRY(Tuple::of(vm, {entry.key, entry.value}));
  TRY(self.remove(vm, entry));
  return item;
}

// --- namedtuple ---

struct TupleField : Native {
  static const TypeSpec kType;
  uint32_t index;
  Value doc;

  uint32_t tuple_index() const { return index; }
  void fields(auto& visit) { visit(index, doc); }
};

Result<TupleField*> field_new(Vm& vm, int64_t index, Value doc) {
  TupleField* field = TRY(vm.make<TupleField>());
  field->index = index >= 0 && index < UINT32_MAX ? static_cast<uint32_t>(index) : UINT32_MAX;
  field->doc = doc;
  return field;
}

Result<Value> field_get(Vm& vm, const TupleField& self, Value instance, Value) {
  if (instance.is_none()) return Value(&self);
  const Tuple* tuple = unwrap(instance).as<Tuple>();
  if (tuple == nullptr) {
    return vm.raise(Exc::TypeError,
                    "descriptor for index '{}' for tuple subclasses doesn't apply to a '{}' object",
                    self.index, vm.type_of(instance));
  }
  return tuple->at(TRY(wrap_index(vm, self.index, tuple->size, "tuple index")));
}

Status field_set(Vm& vm, const TupleField&, Value, Value) {
  return vm.raise(Exc::AttributeError, "can't set attribute");
}

Status field_delete(Vm& vm, const TupleField&, Value) {
  return vm.raise(Exc::AttributeError, "can't delete attribute");
}

Value field_doc(Vm&, const TupleField& self) { return self.doc; }

void set_field_doc(Vm&, TupleField& self, Value doc) {
  self.doc = doc.is_missing() ? Value::none() : doc;
}

Result<Str*> field_repr(Vm& vm, const TupleField& self) {
  return vm.format_message("_tuplegetter({}, {})", {self.index, self.doc});
}

constexpr Member kFieldMembers[] = {
    constructor<field_new>("_tuplegetter(index, doc, /)"),
    method<field_get>("__get__(self, instance, owner=None, /)"),
    method<field_set>("__set__(self, instance, value, /)"),
    method<field_delete>("__delete__(self, instance, /)"),
    method<field_repr>("__repr__(self, /)"),
    getter<field_doc>("__doc__"),
    setter<set_field_doc>("__doc__"),
};

constinit const TypeSpec TupleField::kType{.name = "collections._tuplegetter",
                                           .members = kFieldMembers,
                                           .layout = layout_of<TupleField>()};

Result<Instance*> new_record(Vm& vm, const Type& type, const Tuple& items) {
  return wrap(vm, type, &items);
}

// The methods are for class bodies to take as their own.
constexpr Member kMembers[] = {
    exported(kDequeType),
    exported(kDefaultDictType),
    exported(TupleField::kType, "TupleField"),
    function<new_record>("new_record(cls, items, /)"),
    function<count_items>("count_items(counter, iterable, /)"),
    method<count_of_missing>("__missing__(self, key, /)"),
    method<move_to_end>("move_to_end(self, /, key, last=True)"),
    method<pop_end>("popitem(self, /, last=True)"),
    method<dict_iterate<Direction::Forward, DictFamily::Ordered>>("__iter__(self, /)"),
    method<dict_iterate<Direction::Backward, DictFamily::Ordered>>("__reversed__(self, /)"),
    method<dict_view<DictPart::Keys, DictFamily::Ordered>>("keys(self, /)"),
    method<dict_view<DictPart::Values, DictFamily::Ordered>>("values(self, /)"),
    method<dict_view<DictPart::Items, DictFamily::Ordered>>("items(self, /)"),
};

}  // namespace

extern constinit const ModuleSpec kCollectionsModule{.name = "_collections", .members = kMembers};

}  // namespace cloche
