// The builtin functions that ask about an object, its class and its attributes.
#include "builtins/types/classes.h"
#include "builtins/types/union.h"

namespace cloche {
namespace {

Outcome builtin_getattr(Vm& vm, Value object, AttributeName name, Value fallback) {
  return fallback.is_missing() ? get_attribute(vm, object, *name.text)
                               : get_attribute_or(vm, object, *name.text, fallback);
}

Result<bool> builtin_hasattr(Vm& vm, Value object, AttributeName name) {
  // No attribute can hold this object, since guests never see it.
  Value absent = "absent attribute"_s;
  return TRY(vm.immediate(get_attribute_or(vm, object, *name.text, absent))) != absent;
}

Outcome builtin_setattr(Vm& vm, Value object, AttributeName name, Value value) {
  return for_effect(vm, set_attribute(vm, object, *name.text, value));
}

Outcome builtin_delattr(Vm& vm, Value object, AttributeName name) {
  return for_effect(vm, set_attribute(vm, object, *name.text, Value::missing()));
}

// Whether `type` inherits one of `classes`, a class or nested tuples and unions. Needs guest code
// on meeting anything else, or a class whose metaclass overrides `hook`.
Result<bool> inherits_any(Vm& vm, const Type& type, Value classes, Slot hook) {
  if (const Type* wanted = classes.as<Type>()) {
    if (wanted == &type && hook == Slot::InstanceCheck) return true;
    if (wanted->metatype->spec == nullptr &&
        !inherits_slot(vm, *wanted->metatype, CoreType::Type, hook))
      return vm.needs_guest();
    return type.inherits(*wanted);
  }
  const Tuple* options =
      classes.is<Union>() ? classes.as<Union>()->options : unwrap(classes).as<Tuple>();
  if (options == nullptr) return vm.needs_guest();
  auto level = TRY(
      vm.descend(hook == Slot::InstanceCheck ? " in __instancecheck__" : " in __subclasscheck__"));
  for (Value option : options->items()) {
    TRY(vm.charge(type.mro->size));
    if (TRY(inherits_any(vm, type, option, hook))) return true;
  }
  return false;
}

Outcome builtin_isinstance(Vm& vm, Value object, Value classes) {
  const Type& type = vm.type_of(object);
  if (classes == &type) return Value::boolean(true);
  if (const Type* wanted = classes.as<Type>(); wanted != nullptr && !wanted->metatype->spec) {
    // The library's own checks, such as ABCMeta's, give a bool and need nothing done afterwards.
    const Function* check = or_none(wanted->metatype->slot(vm, Slot::InstanceCheck)).as<Function>();
    if (check != nullptr && check->code->is_library) return vm.defer(check, {classes, object});
  }
  bool found = TRY(inherits_any(vm, type, classes, Slot::InstanceCheck));
  if (!found && (type.flags & kOverridesClass) != 0) return vm.needs_guest();
  return Value::boolean(found);
}

Result<bool> builtin_issubclass(Vm& vm, Value candidate, Value classes) {
  const Type* type = candidate.as<Type>();
  if (type == nullptr) return vm.needs_guest();
  return inherits_any(vm, *type, classes, Slot::SubclassCheck);
}

constexpr Member kFunctions[] = {
    function<builtin_getattr>("getattr(object, name, default=?, /)"),
    function<builtin_hasattr>("hasattr(obj, name, /)")
        .or_else("_prelude.classes.has_attribute"_library),
    function<builtin_setattr>("setattr(obj, name, value, /)"),
    function<builtin_delattr>("delattr(obj, name, /)"),
    function<builtin_isinstance>("isinstance(obj, class_or_tuple, /)")
        .or_else("_prelude.classes.is_instance"_library),
    function<builtin_issubclass>("issubclass(cls, class_or_tuple, /)")
        .or_else("_prelude.classes.is_subclass"_library),
    function<is_callable>("callable(obj, /)"),
    function<identity>("id(obj, /)"),
    function<to_hash>("hash(obj, /)"),
    function<to_repr>("repr(obj, /)"),
    in_prelude(Member::Role::Function, "dir(object=?, /)", "_prelude.introspection.names"_library),
    in_prelude(Member::Role::Function, "help(request=?)", "_prelude.guidance.show_help"_library),
};

}  // namespace

extern constinit const Members kReflectionFunctions{kFunctions};

}  // namespace cloche
