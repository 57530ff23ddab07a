// Modules.
#include "builtins/library.h"
#include "builtins/types/classes.h"

namespace cloche {
namespace {

Status give_name(Vm& vm, Module& module, const Str& name, Value doc) {
  module.name = const_cast<Str*>(&name);
  TRY(module.dict->set(vm, "__name__"_s, &name));
  return module.dict->set(vm, "__doc__"_s, doc);
}

Status module_init(Vm& vm, Value self, const Str& name, Value doc) {
  Module* module = unwrap(self).as<Module>();
  if (module == nullptr)
    return vm.raise(Exc::TypeError, "descriptor '__init__' requires a 'module' object");
  TRY(vm.check_writable(*module));
  // An instance of a subclass keeps its attributes as any instance does.
  if (Instance* instance = self.as<Instance>())
    module->globals = module->dict = TRY(instance->dict(vm));
  return give_name(vm, *module, name, doc);
}

Result<Module*> module_new(Vm& vm, const Str* name, Value doc) {
  Module* module = TRY(vm.make<Module>());
  module->name = "?"_s;
  module->globals = module->dict = TRY(Dict::make(vm));
  if (name != nullptr) TRY(give_name(vm, *module, *name, doc));
  return module;
}

Result<Str*> module_repr(Vm& vm, const Module& self) {
  return vm.format_message("<module {}{}>", {Value(self.name), self.frozen() ? " (built-in)" : ""});
}

// A library module gives a copy, with what this sandbox has assigned and deleted.
Result<Dict*> get_dict(Vm& vm, const Module& self) {
  if (!self.frozen()) return self.dict;
  Dict* merged = TRY(self.dict->copy(vm));
  const Dict* overlay = vm.find_overlay(self);
  if (overlay == nullptr) return merged;
  for (const Dict::Entry& entry : *overlay) {
    TRY(vm.charge());
    if (!entry.value.is_missing()) {
      TRY(merged->set(vm, entry.key, entry.value));
    } else if (Dict::Entry* deleted = TRY(merged->find(vm, entry.key))) {
      TRY(merged->remove(vm, *deleted));
    }
  }
  return merged;
}

constexpr Member kMembers[] = {
    constructor<module_new>("module(name=?, doc=None)"),
    method<module_init>("__init__(self, /, name, doc=None)"),
    method<module_repr>("__repr__(self, /)"),
    prelude_method("__dir__(self, /)", "_prelude.introspection.module_names"_library),
    getter<get_dict>("__dict__"),
};

}  // namespace

constinit const TypeSpec kModuleType{.name = "module", .members = kMembers, .subclassable = true};

}  // namespace cloche
