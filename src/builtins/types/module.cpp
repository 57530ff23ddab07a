// Modules.
#include "builtins/library.h"
#include "builtins/types/classes.h"

namespace cloche {
namespace {

Status module_init(Vm& vm, Module& self, const Str& name, Value doc) {
  self.name = const_cast<Str*>(&name);
  TRY(self.dict->set(vm, "__name__"_s, &name));
  return self.dict->set(vm, "__doc__"_s, doc);
}

Result<Module*> module_new(Vm& vm, const Str* name, Value doc) {
  Module* module = TRY(vm.make<Module>());
  module->name = "?"_s;
  module->globals = module->dict = TRY(Dict::make(vm));
  if (name != nullptr) TRY(module_init(vm, *module, *name, doc));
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
