// Finding modules, and library objects by name.
#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

Failure raise_not_found(Vm& vm, std::string_view name) {
  Str* wanted = TRY(Str::make(vm, name));
  Failure failure = vm.raise(Exc::ModuleNotFoundError, "No module named {}", Value(wanted));
  if (vm.raised() != nullptr) exception_state(vm.raised())->wanted = wanted;
  return failure;
}

bool is_private(std::string_view name) {
  return (name.starts_with('_') && name != "__future__") || name.find("._") != name.npos;
}

}  // namespace

const ModuleSpec* Library::find_module(std::string_view name) const {
  std::span<const ModuleSpec> sorted = *source_modules;
  auto found = std::ranges::lower_bound(sorted, name, {}, &ModuleSpec::name);
  if (found != sorted.end() && found->name == name) return &*found;
  for (const ModuleSpec* spec : native_modules) {
    if (spec->name == name) return spec;
  }
  return nullptr;
}

Result<Dict*> builtins_of(Vm& vm) {
  return TRY(load_module(vm, *vm.library().native_modules.front()))->dict;
}

Result<Module*> import_for_library(Vm& vm, std::string_view name) {
  const ModuleSpec* spec = vm.library().find_module(name);
  if (spec == nullptr) return raise_not_found(vm, name);
  return load_module(vm, *spec);
}

Result<Module*> import_module(Vm& vm, std::string_view name) {
  if (name.starts_with('.')) {
    return vm.raise(Exc::ImportError, "attempted relative import with no known parent package");
  }
  // No module has so long a name, and the searches below are not metered.
  constexpr size_t kLongestName = 4096;
  if (name.size() > kLongestName) return raise_not_found(vm, name);
  Host* host = vm.host();
  if (Module* registered = host != nullptr ? TRY(host->find_module(name)) : nullptr) {
    return registered;
  }
  auto is_available = [&](std::string_view module) {
    return !is_private(module) && (host == nullptr || host->allows_module(module)) &&
           vm.library().find_module(module) != nullptr;
  };
  if (is_available(name)) return import_for_library(vm, name);
  std::string_view package = name.substr(0, name.find('.'));
  return raise_not_found(vm, is_available(package) ? name : package);
}

Result<Value> Vm::resolve(const LibraryName& name) {
  if (uint64_t known = __atomic_load_n(&name.known, __ATOMIC_ACQUIRE)) {
    return Value::from_bits(known);
  }
  size_t dot = name.path.rfind('.');
  Module* module = TRY(import_for_library(*this, name.path.substr(0, dot)));
  Value found = module->globals->get(constant_str(name.path.substr(dot + 1)));
  if (found.is_empty()) return raise(Exc::SystemError, "the library has no {}", name.path);
  __atomic_store_n(&name.known, found.bits(), __ATOMIC_RELEASE);
  return found;
}

}  // namespace cloche
