// _core: the primitives that all library code shares. docs/internals.md lists them.
#include <algorithm>

#include "vm/fieldwise.h"
#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {
namespace {

Value missing(Vm&) { return Value::missing(); }

Result<Dict*> state(Vm& vm, Value owner) {
  if (!owner.is_object()) return vm.raise(Exc::TypeError, "only an object can own state");
  return vm.overlay(*owner.object());
}

bool is_frozen(Vm&, Value value) { return value.is_object() && value.object()->frozen(); }

Value unwrapped(Vm&, Value value) {
  return exception_state(value) != nullptr ? value : unwrap(value);
}

Value lookup(Vm&, const Type& type, const Str& name) { return or_missing(type.lookup(name)); }

Outcome special_method(Vm& vm, Value object, const Str& name) {
  Type& type = vm.type_of(object);
  Value found = type.lookup(name);
  return found.is_empty() ? Value::missing() : bind_descriptor(vm, found, object, type);
}

Outcome bind(Vm& vm, Value descriptor, Value instance, const Type& owner) {
  return bind_descriptor(vm, descriptor, instance.is_missing() ? Value() : instance,
                         const_cast<Type&>(owner));
}

Result<Value> adapt(Vm& vm, Generator& generator, const Type& type) {
  if (generator.state != Generator::State::Fresh || generator.position != 1) {
    return vm.raise(Exc::TypeError, "only a fresh generator with no closure can be an adapter");
  }
  generator.disguise = const_cast<Type*>(&type);
  return &generator;
}

Result<bool> enter_repr(Vm& vm, Value object) {
  TRY(vm.charge(vm.being_printed.size()));
  if (std::ranges::find(vm.being_printed, object) != vm.being_printed.end()) return false;
  TRY(vm.being_printed.push(vm, object));
  return true;
}

void leave_repr(Vm& vm, Value object) {
  Buffer<Value>& entered = vm.being_printed;
  vm.meter().spend(entered.size());
  entered.truncate(
      static_cast<size_t>(std::ranges::remove(entered, object).begin() - entered.begin()));
}

Result<Value> hint(Vm& vm, Value exception, const Str& advice) {
  ExceptionState* state = exception_state(exception);
  if (state == nullptr) return vm.raise(Exc::TypeError, "only an exception can have a hint");
  TRY(vm.check_writable(*state));
  state->hint = const_cast<Str*>(&advice);
  return exception;
}

// --- Keys that need guest code ---

Result<List*> candidates(Vm& vm, Value table, int64_t hash) {
  List* keys = TRY(List::make(vm));
  if (const Dict* dict = table.as<Dict>()) TRY(dict->candidates(vm, hash, keys->items));
  if (const AnySet* set = table.as<AnySet>()) TRY(set->candidates(vm, hash, keys->items));
  return keys;
}

Result<ResolvedKey*> resolved(Vm& vm, Value key, int64_t hash) {
  auto* made = TRY(vm.make<ResolvedKey>());
  made->key = key;
  made->hash = hash;
  return made;
}

// --- Imports ---

// Only compiled code can call this, so the innermost frame is the importer's.
Result<Module*> import_by_name(Vm& vm, const Str& name) {
  return static_cast<Machine&>(vm).in_library() ? import_for_library(vm, name.view())
                                                : import_module(vm, name.view());
}

Failure raise_not_exported(Vm& vm, const Module& module, const Str& name) {
  Failure failure = vm.raise(
      Exc::ImportError, "cannot import name '{}' from '{}' (unknown location)", name, module.name);
  if (Instance* error = vm.raised()) {
    exception_state(error)->wanted = &name;
    exception_state(error)->searched = &module;
  }
  return failure;
}

Outcome import_from(Vm& vm, const Module& module, const Str& name) {
  Outcome found = get_attribute(vm, &module, name);
  if (found.failed() && vm.catch_exception(Exc::AttributeError)) {
    return raise_not_exported(vm, module, name);
  }
  if (found.done() || found.failed()) return found;
  return vm.defer("_prelude.operations.import_late"_library, {&module, &name});
}

Outcome not_exported(Vm& vm, const Module& module, const Str& name) {
  return raise_not_exported(vm, module, name);
}

Result<Instance*> no_attribute(Vm& vm, const Str& module_name, const Str& name) {
  Module* module = TRY(import_for_library(vm, module_name.view()));
  Failure failure =
      vm.raise(Exc::AttributeError, "module '{}' has no attribute '{}'", module_name, name);
  Instance* error = vm.raised();
  if (!vm.catch_exception(Exc::AttributeError)) return failure;
  exception_state(error)->wanted = &name;
  exception_state(error)->searched = module;
  return error;
}

Outcome public_names(Vm& vm, const Module& module) {
  Value listed = module.dict->get(*"__all__"_s);
  if (!listed.is_empty())
    return vm.defer("_prelude.operations.import_all"_library, {&module, listed});
  Dict* names = TRY(Dict::make(vm));
  for (const Dict* table : {module.dict, module.frozen() ? vm.find_overlay(module) : nullptr}) {
    if (table == nullptr) continue;
    for (const Dict::Entry& entry : *table) {
      const Str* name = entry.key.as<Str>();
      if (name == nullptr || name->view().starts_with('_')) continue;
      TRY(names->set(vm, name, entry.value));
      if (entry.value.is_missing()) TRY(names->remove(vm, *names->find(*name)));
    }
  }
  return names;
}

constexpr Member kMembers[] = {
    constant<missing>("MISSING"),
    function<state>("state(owner, /)"),
    function<is_frozen>("is_frozen(object, /)"),
    function<unwrapped>("unwrap(object, /)"),
    function<lookup>("lookup(cls, name, /)"),
    function<special_method>("special_method(object, name, /)"),
    function<bind>("bind(descriptor, instance, owner, /)"),
    function<source_of>("source(iterable, /)"),
    function<adapt>("adapt(generator, cls, /)"),
    function<enter_repr>("enter_repr(object, /)"),
    function<leave_repr>("leave_repr(object, /)"),
    function<hint>("hint(exception, advice, /)"),
    function<index_of>("index_of(object, /)"),
    function<real_of>("real_of(object, /)"),
    function<candidates>("candidates(table, hash, /)"),
    function<resolved>("resolved(key, hash, /)"),
    function<declare_fieldwise_hash>("declare_fieldwise_hash(method, names, /)"),
    function<declare_fieldwise_equality>("declare_fieldwise_equality(method, names, /)"),
    function<import_by_name>("import_module(name, /)"),
    function<import_from>("import_from(module, name, /)"),
    function<not_exported>("not_exported(module, name, /)"),
    function<no_attribute>("no_attribute(module_name, name, /)"),
    function<public_names>("public_names(module, /)"),
};

}  // namespace

extern constinit const ModuleSpec kCoreModule{.name = "_core", .members = kMembers};

}  // namespace cloche
