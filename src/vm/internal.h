// What the VM's files share among themselves, and with the `_core` module.
#pragma once

#include "vm/binder.h"

namespace cloche {

// --- The library ---

// Makes all that `root` reaches immortal. `vm` must never be destroyed or swept afterwards.
Status freeze(Vm& vm, Value root);
// Makes the serial numbers that `vm` gives depend on `name`, not on what the process built before.
void number_from(Vm& vm, std::string_view name);
// The names of the builtins module.
Result<Dict*> builtins_of(Vm& vm);
// A module by the library's own rules: private ones too, and whatever the host allows.
Result<Module*> import_for_library(Vm& vm, std::string_view name);
// Reads `member.signature`. Getters and setters have only a name.
Result<Builtin*> make_builtin(Vm& vm, const Member& member);

// By Intrinsic.
extern const LibraryName kIntrinsics[];

// --- Exceptions ---

// Whether `value` can be raised as it is.
inline bool is_exception(Value value) {
  return value.is<Instance>() && exception_state(value) != nullptr;
}

// --- Sequels ---

// What the result of a special method must be.
enum class ResultCheck : uint8_t {
  Bool,
  Truth,
  Length,
  Nonempty,
  Hash,
  Repr,
  Str,
  Format,
  Index,
  Float,
  Iterator,
  Source,
  Awaited,
};

// call_special(), and then `check`.
Outcome call_checked(Vm& vm, ResultCheck check, Value method, Value self,
                     std::initializer_list<Value> arguments = {});
Outcome run_sequel(Vm& vm, const Sequel& sequel, Value result);

Outcome try_next_method(Vm& vm, const Sequel& sequel, Value result);
Outcome retry_builtin(Vm& vm, const Sequel& sequel, Value converted);
Outcome initialize(Vm& vm, Type& type, Value instance, Values arguments, const Tuple* names);

// --- Conversions, which give what the Result forms in protocols.h ask the prelude for ---

Outcome index_of(Vm& vm, Value value);
Outcome real_of(Vm& vm, Value value);
// Whether its class has __iter__ or __getitem__.
inline bool is_iterable(Vm& vm, Value value) {
  const Type& type = vm.type_of(value);
  return !type.slot(vm, Slot::Iter).is_empty() || !type.slot(vm, Slot::GetItem).is_empty();
}
Outcome source_of(Vm& vm, Value iterable);
// A source over an iterator.
Result<Value> as_source(Vm& vm, Value iterator);
// A generator for Delegate to run.
Outcome delegate_for(Vm& vm, Value iterable);
Outcome awaitable_for(Vm& vm, Value awaitable);

// --- Classes and attributes ---

// In Type::flags: a special method is a builtin of another name, as after `__eq__ = list.extend`.
// That may change a container which native code is walking, so it counts as guest code.
constexpr uint8_t kRenamesBuiltin = 1 << 7;

// The leaf of a __new__ that derives from a builtin type's constructor.
Outcome derived_new(Vm& vm, Value* arguments, const Builtin& self);
// Calls a class. `call` is the class followed by the arguments.
Outcome construct(Vm& vm, Values call, const Tuple* names);
// Whether calling `type` is no more than making an Instance and running __init__.
bool is_plainly_constructed(Vm& vm, const Type& type);

// Whether `attribute`, found on a class, comes before an instance's own attribute.
bool is_data_descriptor(Vm& vm, Value attribute);
// Whether it changes on its way out of a class.
bool is_descriptor(Vm& vm, Value attribute);
// Whether binding it to an instance only adds a first argument.
inline bool is_plain_method(Value attribute) {
  const Builtin* builtin = attribute.as<Builtin>();
  return builtin != nullptr ? builtin->role == Member::Role::Method : attribute.is<Function>();
}
// Whether a class leaves one of its attribute hooks to `object`.
inline bool has_default(Vm& vm, const Type& type, Slot hook) {
  Value method = type.slot(vm, hook);
  return method.is_empty() || method == vm.type(CoreType::Object).slot(vm, hook);
}
// `object` as an instance that has the slot, or else TypeError.
Result<Instance*> slot_holder(Vm& vm, const SlotMember& member, Value object);
// What `name` is in the classes that `parent` searches, not bound. Empty when there is none.
Value lookup_after(const Super& parent, const Str& name);

// The candidate that `wanted` is most likely a misspelling of, or null.
Result<const Str*> nearest_name(Vm& vm, const Str& wanted, std::span<Str* const> candidates);

// Puts the arguments of a call, which start at `slots`, into the function's parameter slots.
// There must be room for them all.
Status bind_parameters(Vm& vm, const Function& function, Value* slots, size_t count,
                       const Tuple* names);

}  // namespace cloche
