// Attribute look-up and assignment, with descriptors and hooks.
#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

// Within this file, a done outcome with an empty value says that there is no such attribute.
bool is_absent(Outcome outcome) { return outcome.done() && outcome.value().is_empty(); }

Failure blame(Vm& vm, Failure failure, Value object, const Str& name) {
  if (Instance* error = vm.raised()) {
    exception_state(error)->wanted = &name;
    exception_state(error)->searched = object;
  }
  return failure;
}

Failure raise_absent(Vm& vm, Value object, const Str& name) {
  // A method's attributes are its function's.
  const Method* method = object.as<Method>();
  if (method != nullptr && method->function.is<Function>()) object = method->function;
  auto raise = [&](std::string_view message, MessagePart owner) {
    return blame(vm, vm.raise(Exc::AttributeError, message, owner, name), object, name);
  };
  if (const Type* type = object.as<Type>())
    return raise("type object '{}' has no attribute '{}'", *type);
  if (const Module* module = object.as<Module>()) {
    return raise("module '{}' has no attribute '{}'", module->name);
  }
  return raise("'{}' object has no attribute '{}'", vm.type_of(object));
}

Failure raise_no_accessor(Vm& vm, const Property& property, Value object, const char* accessor) {
  const Str* owner = vm.type_of(object).qualified_name;
  if (property.name.is_empty() || !property.name.is<Str>()) {
    return vm.raise(Exc::AttributeError, "property of '{}' object has no {}", owner, accessor);
  }
  return vm.raise(Exc::AttributeError, "property {} of '{}' object has no {}", property.name, owner,
                  accessor);
}

Outcome bind_builtin(Vm& vm, const Builtin& builtin, Value instance, Type& owner) {
  if (builtin.role == Member::Role::ClassMethod) return Method::make(vm, &builtin, &owner);
  if (instance.is_empty()) return &builtin;
  if (builtin.role == Member::Role::Getter) return call(vm, &builtin, {&instance, 1});
  if (builtin.role == Member::Role::Method) return Method::make(vm, &builtin, instance);
  return &builtin;
}

// Deletes when `value` is MISSING.
Outcome store_through(Vm& vm, Value descriptor, Value object, Value value) {
  bool deletes = value.is_missing();
  if (const Property* property = descriptor.as<Property>()) {
    Value accessor = deletes ? property->deleter : property->setter;
    if (accessor.is_none())
      return raise_no_accessor(vm, *property, object, deletes ? "deleter" : "setter");
    return deletes ? vm.defer(accessor, {object}) : vm.defer(accessor, {object, value});
  }
  if (const SlotMember* member = descriptor.as<SlotMember>()) {
    Instance* instance = TRY(slot_holder(vm, *member, object));
    if (!deletes) return instance->set(vm, *member->key, value);
    if (TRY(instance->remove(vm, *member->key))) return Value::none();
    return vm.raise_with(Exc::AttributeError, {member->name});
  }
  if (const Builtin* getter = descriptor.as<Builtin>()) {
    const Value arguments[] = {object, value};
    if (getter->setter != nullptr) return call(vm, getter->setter, arguments);
    return vm.raise(Exc::AttributeError, "attribute '{}' of '{}' objects is not writable",
                    getter->name, *getter->owner);
  }
  Slot slot = deletes ? Slot::Delete : Slot::Set;
  Value method = vm.type_of(descriptor).slot(vm, slot);
  if (method.is_empty()) return vm.raise_with(Exc::AttributeError, {name_of(slot)});
  return deletes ? call_special(vm, method, descriptor, {object})
                 : call_special(vm, method, descriptor, {object, value});
}

// An overlay holds MISSING for a name that the script has deleted.
Value module_attribute(Vm& vm, const Module& module, const Str& name) {
  const Dict* overlay = module.frozen() ? vm.find_overlay(module) : nullptr;
  Value assigned = overlay != nullptr ? overlay->get(name) : Value();
  if (assigned.is_empty()) return module.dict->get(name);
  return assigned.is_missing() ? Value() : assigned;
}

// A submodule, or what the module's own __getattr__ gives.
Outcome find_late_attribute(Vm& vm, const Module& module, const Str& name) {
  if (name.view().starts_with("__")) return Value();
  if (module.frozen() && !name.view().starts_with('_')) {
    Str* path = TRY(vm.format_message("{}.{}", {module.name, name}));
    if (vm.library().find_module(path->view()) != nullptr)
      return import_for_library(vm, path->view());
  }
  Value hook = module.globals->get(*"__getattr__"_s);
  return hook.is_empty() ? Value() : vm.defer(hook, {&name});
}

Outcome find_own_attribute(Vm& vm, Value object, const Str& name) {
  if (const Instance* instance = object.as<Instance>()) return instance->get(name);
  if (Type* type = object.as<Type>()) {
    Value found = type->lookup(name);
    return found.is_empty() ? found : bind_descriptor(vm, found, {}, *type);
  }
  if (const Module* module = object.as<Module>()) return module_attribute(vm, *module, name);
  const Function* function = object.as<Function>();
  return function != nullptr && function->dict != nullptr ? function->dict->get(name) : Value();
}

Outcome find_plain_attribute(Vm& vm, Value object, const Str& name) {
  if (const Super* parent = object.as<Super>()) {
    if (Value found = lookup_after(*parent, name); !found.is_empty()) {
      bool is_class_call = parent->self == parent->self_type;
      return bind_descriptor(vm, found, is_class_call ? Value() : parent->self, *parent->self_type);
    }
  }
  Type& type = vm.type_of(object);
  TRY(vm.charge(type.mro->size + name.size / Meter::kBytesPerStep));
  Value inherited = type.lookup(name);
  if (inherited.is_empty() || !is_data_descriptor(vm, inherited)) {
    Outcome own = find_own_attribute(vm, object, name);
    if (!is_absent(own)) return own;
  }
  if (!inherited.is_empty()) return bind_descriptor(vm, inherited, object, type);
  if (const Module* module = object.as<Module>()) return find_late_attribute(vm, *module, name);
  const Method* method = object.as<Method>();
  if (method == nullptr || method->function.is<Builtin>()) return Value();
  auto level = TRY(vm.descend(" while getting an attribute"));
  return find_plain_attribute(vm, method->function, name);
}

Outcome find_attribute(Vm& vm, Value object, const Str& name) {
  const Type& type = vm.type_of(object);
  Value fallback = type.slot(vm, Slot::GetAttr);
  Outcome found = has_default(vm, type, Slot::GetAttribute)
                      ? find_plain_attribute(vm, object, name)
                      : call_special(vm, type.slot(vm, Slot::GetAttribute), object, {&name});
  if (fallback.is_empty()) return found;
  if (is_absent(found) || (found.failed() && vm.catch_exception(Exc::AttributeError))) {
    return call_special(vm, fallback, object, {&name});
  }
  if (found.done() || found.failed()) return found;
  return vm.defer("_prelude.operations.get_with_fallback"_library, {object, &name});
}

Outcome store_in_dict(Vm& vm, Dict& dict, Value object, const Str& name, Value value) {
  if (!value.is_missing()) return dict.set(vm, &name, value);
  Dict::Entry* entry = dict.find(name);
  return entry != nullptr ? dict.remove(vm, *entry) : raise_absent(vm, object, name);
}

Outcome store_in_module(Vm& vm, Module& module, const Str& name, Value value) {
  vm.forget_caches();
  if (!module.frozen()) return store_in_dict(vm, *module.dict, &module, name, value);
  if (value.is_missing() && module_attribute(vm, module, name).is_empty()) {
    return raise_absent(vm, &module, name);
  }
  return TRY(vm.overlay(module))->set(vm, &name, value);
}

}  // namespace

Result<Instance*> slot_holder(Vm& vm, const SlotMember& member, Value object) {
  Instance* instance = object.as<Instance>();
  if (instance != nullptr && instance->type().inherits(*member.owner)) return instance;
  return raise_misapplied(vm, *member.name, *member.owner, object);
}

Value lookup_after(const Super& parent, const Str& name) {
  if (parent.self_type == nullptr || name.view() == "__class__") return {};
  Values mro = parent.self_type->search_order();
  auto at = std::ranges::find(mro, Value(parent.after));
  if (at == mro.end()) return {};
  while (++at != mro.end()) {
    if (Dict::Entry* entry = at->as<Type>()->dict->find(name)) return entry->value;
  }
  return {};
}

bool is_data_descriptor(Vm& vm, Value attribute) {
  if (const Builtin* builtin = attribute.as<Builtin>())
    return builtin->role == Member::Role::Getter;
  if (attribute.is<Property>() || attribute.is<SlotMember>()) return true;
  if (!attribute.is<Instance>() && !attribute.is<Native>()) return false;
  const Type& type = vm.type_of(attribute);
  return !type.slot(vm, Slot::Set).is_empty() || !type.slot(vm, Slot::Delete).is_empty();
}

bool is_descriptor(Vm& vm, Value attribute) {
  if (attribute.is<Instance>() || attribute.is<Native>()) {
    return !vm.type_of(attribute).slot(vm, Slot::Get).is_empty() ||
           is_data_descriptor(vm, attribute);
  }
  return attribute.is<Function>() || attribute.is<Builtin>() || attribute.is<Property>() ||
         attribute.is<ClassMethod>() || attribute.is<StaticMethod>() || attribute.is<SlotMember>();
}

Outcome bind_descriptor(Vm& vm, Value descriptor, Value instance, Type& owner) {
  if (const Builtin* builtin = descriptor.as<Builtin>())
    return bind_builtin(vm, *builtin, instance, owner);
  if (const auto* wrapper = descriptor.as<StaticMethod>()) return wrapper->function;
  if (const auto* wrapper = descriptor.as<ClassMethod>()) {
    return Method::make(vm, wrapper->function, &owner);
  }
  if (descriptor.is<Instance>() || descriptor.is<Native>()) {
    Value method = vm.type_of(descriptor).slot(vm, Slot::Get);
    if (method.is_empty()) return descriptor;
    return call_special(vm, method, descriptor,
                        {instance.is_empty() ? Value::none() : instance, &owner});
  }
  if (instance.is_empty()) return descriptor;
  if (descriptor.is<Function>()) return Method::make(vm, descriptor, instance);
  if (const Property* property = descriptor.as<Property>()) {
    if (property->getter.is_none()) return raise_no_accessor(vm, *property, instance, "getter");
    return vm.defer(property->getter, {instance});
  }
  if (const SlotMember* member = descriptor.as<SlotMember>()) {
    Value value = TRY(slot_holder(vm, *member, instance))->get(*member->key);
    if (!value.is_empty()) return value;
    Failure failure = vm.raise(Exc::AttributeError, "'{}' object has no attribute '{}'",
                               vm.type_of(instance).qualified_name, member->name);
    return blame(vm, failure, instance, *member->name);
  }
  return descriptor;
}

Outcome get_plain_attribute(Vm& vm, Value object, const Str& name) {
  Outcome found = find_plain_attribute(vm, object, name);
  return is_absent(found) ? raise_absent(vm, object, name) : found;
}

Outcome get_attribute(Vm& vm, Value object, const Str& name) {
  Outcome found = find_attribute(vm, object, name);
  return is_absent(found) ? raise_absent(vm, object, name) : found;
}

Outcome get_attribute_or(Vm& vm, Value object, const Str& name, Value fallback) {
  Outcome found = find_attribute(vm, object, name);
  if (is_absent(found) || (found.failed() && vm.catch_exception(Exc::AttributeError)))
    return fallback;
  if (found.done() || found.failed()) return found;
  return vm.defer("_prelude.operations.get_or"_library, {object, &name, fallback});
}

Outcome set_plain_attribute(Vm& vm, Value object, const Str& name, Value value) {
  Type* assigned_type = object.as<Type>();
  if (assigned_type != nullptr && assigned_type->frozen()) {
    return set_class_attribute(vm, *assigned_type, name, value);
  }
  const Type& type = vm.type_of(object);
  TRY(vm.charge(type.mro->size + name.size / Meter::kBytesPerStep));
  Value inherited = type.lookup(name);
  if (!inherited.is_empty() && is_data_descriptor(vm, inherited)) {
    return store_through(vm, inherited, object, value);
  }
  if (Instance* instance = object.as<Instance>(); instance != nullptr && type.instances_have_dict) {
    if (!value.is_missing()) return instance->set(vm, name, value);
    return TRY(instance->remove(vm, name)) ? Outcome(Value::none())
                                           : raise_absent(vm, object, name);
  }
  if (assigned_type != nullptr) return set_class_attribute(vm, *assigned_type, name, value);
  if (Module* module = object.as<Module>()) return store_in_module(vm, *module, name, value);
  if (Function* function = object.as<Function>()) {
    TRY(vm.check_writable(*function));
    if (function->dict == nullptr) function->dict = TRY(Dict::make(vm));
    return store_in_dict(vm, *function->dict, object, name, value);
  }
  return vm.raise(
      Exc::AttributeError,
      inherited.is_empty()
          ? "'{}' object has no attribute '{}' and no __dict__ for setting new attributes"
          : "'{}' object attribute '{}' is read-only",
      type, name);
}

Outcome set_attribute(Vm& vm, Value object, const Str& name, Value value) {
  const Type& type = vm.type_of(object);
  Slot hook = value.is_missing() ? Slot::DelAttr : Slot::SetAttr;
  if (has_default(vm, type, hook)) return set_plain_attribute(vm, object, name, value);
  return value.is_missing() ? call_special(vm, type.slot(vm, hook), object, {&name})
                            : call_special(vm, type.slot(vm, hook), object, {&name, value});
}

}  // namespace cloche
