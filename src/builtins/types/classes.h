// Making classes, naming them, and testing membership of them.
#pragma once

#include "vm/binder.h"

namespace cloche {

// In Type::flags, beside Type::kIsAbstract.
constexpr uint8_t kOverridesClass = 2;  // its instances may claim another __class__

// type.__new__. Defers to the prelude where __set_name__ or __init_subclass__ is guest code.
Outcome make_class(Vm& vm, Type& metatype, Str& name, Tuple& bases, const Dict& attributes,
                   const Dict* keywords);
// The most derived of `metatype` and the types of `bases`. Raises TypeError when there is none.
Result<Type*> most_derived_metaclass(Vm& vm, Type& metatype, const Tuple& bases);
// The first of `bases`, all of them classes, that decides how instances are stored.
Result<Type*> best_base(Vm& vm, const Tuple& bases);

// What __module__ gives, or an empty value when the class has none.
Result<Value> module_of(Vm& vm, const Type& type);
// "module.Qualified.Name", without "builtins."
Status write_class_name(Text& out, const Type& type);

// The `cls` argument of `base.__new__`, which must be a subclass of `base`.
Result<Type*> class_to_instantiate(Vm& vm, Value candidate, const Type& base);
// Whether `type` has the same special method as `base`.
inline bool inherits_slot(Vm& vm, const Type& type, CoreType base, Slot slot) {
  return type.slot(vm, slot) == vm.type(base).slot(vm, slot);
}

// A str argument that names an attribute.
struct AttributeName {
  const Str* text;
};

template <>
struct binder::Parameter<AttributeName> {
  static Result<AttributeName> from(const Argument& in) {
    if (const Str* text = unwrap(in.value).as<Str>()) return AttributeName{text};
    return in.vm.raise(Exc::TypeError, "attribute name must be string, not '{}'",
                       in.vm.type_of(in.value));
  }
};

// A getter that a function of the prelude answers.
template <Literal kFunction>
Outcome ask_prelude(Vm& vm, Value self) {
  return vm.defer(kLibraryName<kFunction>, {self});
}

// Gives None once `outcome` is complete, whatever guest code returns.
inline Outcome for_effect(Vm& vm, Outcome outcome) {
  return outcome.done() ? Value::none() : vm.then(outcome, {Sequel::Kind::Discard});
}

inline Value or_none(Value value) {
  return value.is_empty() || value.is_missing() ? Value::none() : value;
}

// The entry of `dict`, which may be null, or an empty value.
inline Value entry_of(const Dict* dict, const Str& name) {
  return dict != nullptr ? dict->get(name) : Value();
}
// Sets that entry, making the dict on first use.
inline Status set_entry(Vm& vm, Dict*& dict, const Str& name, Value value) {
  if (dict == nullptr) dict = TRY(Dict::make(vm));
  return dict->set(vm, &name, value);
}

}  // namespace cloche
