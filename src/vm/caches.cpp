// The slow side of globals and attributes, which fills the caches that the loop reads.
#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {
namespace {

using Way = Site::Way;
constexpr Way kUncacheable{};

Failure raise_undefined(Vm& vm, const Str& name, const Dict& globals) {
  Failure failure = vm.raise(Exc::NameError, "name '{}' is not defined", name);
  if (Instance* error = vm.raised()) {
    exception_state(error)->wanted = &name;
    exception_state(error)->searched = &globals;
  }
  return failure;
}

// Has `dict` drop the caches before it moves an entry. Comes before any cache relies on it.
Dict& watched(Dict& dict) {
  if (!dict.frozen()) dict.flags |= Dict::kIsGlobals;
  return dict;
}

// A script sees what it has assigned to the builtins module, and the library does not.
Result<Dict::Entry*> find_builtin(Vm& vm, const Str& name, bool for_library) {
  const Module& builtins = *TRY(load_module(vm, *vm.library().native_modules.front()));
  Dict* assigned = for_library ? nullptr : vm.find_overlay(builtins);
  Dict::Entry* entry = assigned != nullptr ? watched(*assigned).find(name) : nullptr;
  if (entry == nullptr) return builtins.dict->find(name);
  return entry->value.is_missing() ? nullptr : entry;
}

Way shared(const void* key, Dict& dict, Dict::Entry& entry) {
  watched(dict);
  return {key, &entry.value, Site::Kind::Shared, 0};
}

Way shared_by_class(const void* key, const Type& type, const Str& name) {
  for (Value ancestor : type.mro->items()) {
    Dict& dict = *ancestor.as<Type>()->dict;
    if (Dict::Entry* entry = dict.find(name)) return shared(key, dict, *entry);
  }
  return kUncacheable;
}

Way own_slot(const Instance& instance, const Str& name) {
  int slot = instance.shape->slot_of(name);
  if (slot < 0) return kUncacheable;
  return {instance.shape, nullptr, Site::Kind::OwnSlot, static_cast<uint32_t>(slot)};
}

// The name under which `instance` stores the attribute itself, or null if it does not.
const Str* storage_name(Vm& vm, const Instance& instance, Value inherited, const Str& name) {
  if (instance.shape->is_dictionary()) return nullptr;
  if (inherited.is_empty() || !is_data_descriptor(vm, inherited)) return &name;
  const SlotMember* member = inherited.as<SlotMember>();
  return member != nullptr && instance.type().inherits(*member->owner) ? member->key : nullptr;
}

Way way_for_namespace(Vm& vm, Value object, const Str& name) {
  if (Module* module = object.as<Module>()) {
    Dict::Entry* entry = module->dict->find(name);
    bool may_change = !module->frozen() || vm.find_overlay(*module) != nullptr;
    return entry == nullptr || may_change ? kUncacheable : shared(module, *module->dict, *entry);
  }
  const Type& type = *object.as<Type>();
  Value found = type.lookup(name);
  if (found.is_empty() || (is_descriptor(vm, found) && !is_plain_method(found)))
    return kUncacheable;
  return shared_by_class(&type, type, name);
}

Way way_to_load(Vm& vm, Value object, const Str& name) {
  // These have attributes or a type that their kind does not tell.
  if (!object.is_object() || object.is<Function>() || object.is<Method>() || object.is<Super>() ||
      object.is<Builtin>() || object.is<Generator>()) {
    return kUncacheable;
  }
  const Type& type = vm.type_of(object);
  if (!has_default(vm, type, Slot::GetAttribute)) return kUncacheable;
  const void* key = cache_key(object);
  Value inherited = type.lookup(name);
  const Instance* instance = object.as<Instance>();
  if (const Str* stored =
          instance != nullptr ? storage_name(vm, *instance, inherited, name) : nullptr) {
    if (Way way = own_slot(*instance, *stored); way.key != nullptr) return way;
  }
  if (name.view() == "__class__" && inherited == vm.type(CoreType::Object).lookup(name)) {
    return {key, type.mro->items().data(), Site::Kind::Shared, 0};
  }
  if (!inherited.is_empty() && is_data_descriptor(vm, inherited)) {
    const Native* field = instance != nullptr ? inherited.as<Native>() : nullptr;
    if (field != nullptr && field->spec->layout.tuple_index != nullptr) {
      return {key, nullptr, Site::Kind::TupleItem, field->spec->layout.tuple_index(*field)};
    }
    if (!type.slot(vm, Slot::GetAttr).is_empty() ||
        vm.type_of(inherited).slot(vm, Slot::Get).is_empty()) {
      return kUncacheable;
    }
    return {key, inherited.object(), Site::Kind::Descriptor, 0};
  }
  if (object.is<Type>() || object.is<Module>()) return way_for_namespace(vm, object, name);
  if (inherited.is_empty() || (instance != nullptr && instance->shape->is_dictionary())) {
    return kUncacheable;
  }
  if (is_plain_method(inherited)) return {key, inherited.object(), Site::Kind::Method, 0};
  return is_descriptor(vm, inherited) ? kUncacheable : shared_by_class(key, type, name);
}

void remember(Site& site, const Way& way) {
  if (way.key == nullptr) return;
  if (site.ways[0].key != way.key) site.ways[1] = site.ways[0];
  site.ways[0] = way;
}

}  // namespace

void Machine::warm(CodeState& state) {
  if (!std::exchange(state.is_warm, true)) state.next_warm = std::exchange(warm_states_, &state);
}

Result<Value> Machine::load_global(uint32_t index) {
  CodeState& state = *frame_->state;
  const Str& name = *state.code->global_names[index];
  const Dict& globals = watched(*state.code->globals);
  Dict::Entry* entry = globals.find(name);
  bool is_writable = entry != nullptr && !globals.frozen();
  if (entry == nullptr) {
    Value chosen = globals.get(*"__builtins__"_s);
    if (!chosen.is_empty() && !chosen.is<Module>()) {
      Value found = chosen.is<Dict>() ? chosen.as<Dict>()->get(name) : Value();
      return found.is_empty() ? raise_undefined(*this, name, globals) : Result<Value>(found);
    }
    entry = TRY(find_builtin(*this, name, state.code->is_library));
    if (entry == nullptr) return raise_undefined(*this, name, globals);
  }
  warm(state);
  state.links()[index] = {entry, entry->key, is_writable};
  return entry->value;
}

// Deletes when `value` is empty.
Status Machine::store_global(uint32_t index, Value value) {
  CodeState& state = *frame_->state;
  const Str& name = *state.code->global_names[index];
  Dict& globals = watched(*state.code->globals);
  Link& link = state.links()[index];
  if (value.is_empty()) {
    Dict::Entry* entry = link.is_writable && link.is_valid() ? link.entry : globals.find(name);
    return entry != nullptr ? globals.remove(*this, *entry) : raise_undefined(*this, name, globals);
  }
  TRY(globals.set(*this, HashedKey{&name, name.hash()}, value));
  if (Dict::Entry* entry = globals.find(name)) {
    warm(state);
    link = {entry, entry->key, true};
  }
  return {};
}

Status Machine::load_attribute(uint32_t index, bool for_call) {
  CodeState& state = *frame_->state;
  const Str& name = *state.code->site_names[index];
  Site& site = state.sites[index];
  Value* base = sp_ - 1;
  Value object = *base;
  const Way* way = site.find(cache_key(object));
  if (way == nullptr) {
    warm(state);
    remember(site, way_to_load(*this, object, name));
    way = site.find(cache_key(object));
  }
  if (for_call) {
    Value method = way != nullptr && way->kind == Site::Kind::Method
                       ? static_cast<Object*>(way->target)
                       : Value();
    Value self = object;
    if (const Super* parent = object.as<Super>();
        parent != nullptr && parent->self != parent->self_type) {
      method = lookup_after(*parent, name);
      self = parent->self;
    }
    if (!method.is_empty() && is_plain_method(method)) {
      *base = method;
      return push(self);
    }
    *base++ = Value::missing();
  }
  bool is_described = way != nullptr && way->kind == Site::Kind::Descriptor;
  const Property* property =
      is_described ? Value(static_cast<Object*>(way->target)).as<Property>() : nullptr;
  if (property != nullptr && property->getter.is<Function>()) {
    base[0] = property->getter;
    base[1] = object;
    return call_at(base, 1, nullptr);
  }
  return settle(is_described ? bind_descriptor(*this, static_cast<Object*>(way->target), object,
                                               type_of(object))
                             : get_attribute(*this, object, name),
                base, Delivery::Push);
}

Status Machine::store_attribute(uint32_t index) {
  CodeState& state = *frame_->state;
  const Str& name = *state.code->site_names[index];
  Value* base = sp_ - 2;
  Instance* instance = base[1].as<Instance>();
  const Str* stored = nullptr;
  if (instance != nullptr && has_default(*this, instance->type(), Slot::SetAttr)) {
    stored = storage_name(*this, *instance, instance->type().lookup(name), name);
    if (stored == &name && !instance->type().instances_have_dict) stored = nullptr;
  }
  if (stored == nullptr)
    return settle(set_attribute(*this, base[1], name, base[0]), base, Delivery::Discard);

  Shape* before = instance->shape;
  TRY(instance->set(*this, *stored, base[0]));
  sp_ = base;
  Shape* after = instance->shape;
  if (after->is_dictionary()) return {};
  warm(state);
  remember(state.sites[index], after == before
                                   ? own_slot(*instance, *stored)
                                   : Way{before, after, Site::Kind::NewSlot, before->count});
  return {};
}

}  // namespace cloche
