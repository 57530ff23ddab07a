// What calling a class does.
#include "vm/internal.h"

namespace cloche {
namespace {

// A builtin type that can make no instances, since it has only object's __new__.
bool lacks_new(Vm& vm, const Type& type) {
  return type.layout != &vm.type(CoreType::Object) && has_default(vm, type, Slot::New);
}

Outcome call_with_first(Vm& vm, Value callee, Value first, Values rest, const Tuple* names) {
  Vec<Value, 8> arguments(vm.meter());
  TRY(arguments.push(first));
  TRY(arguments.append(rest));
  return call(vm, callee, arguments.span(), names);
}

}  // namespace

Outcome derived_new(Vm& vm, Value* arguments, const Builtin& self) {
  const Type& base = *self.owner;
  Type* type = arguments[0].as<Type>();
  const Tuple* positional = arguments[1].as<Tuple>();
  if (type == nullptr || positional == nullptr) {
    return vm.raise(Exc::TypeError, "{}.__new__(X): X is not a type object ({})", base,
                    vm.type_of(arguments[0]));
  }
  if (!type->inherits(base) || (type != &base && type->constructor != nullptr)) {
    return vm.raise(Exc::TypeError, "{}.__new__({}): {} is not a subtype of {}", base, *type, *type,
                    base);
  }
  bool is_filled_later = base.dict->find(*"__init__"_s) != nullptr;
  const Dict* keywords = is_filled_later ? nullptr : arguments[2].as<Dict>();
  Values passed = is_filled_later ? Values() : positional->items();
  Outcome value = keywords != nullptr ? vm.defer(base.constructor, {}, passed, keywords)
                                      : call(vm, base.constructor, passed);
  return type == &base ? value : vm.then(value, {Sequel::Kind::WrapPayload, type});
}

Outcome initialize(Vm& vm, Type& type, Value instance, Values arguments, const Tuple* names) {
  const Type& actual = vm.type_of(instance);
  if (!actual.inherits(type) || has_default(vm, actual, Slot::Init)) return instance;
  Value init = actual.slot(vm, Slot::Init);
  if (!is_plain_method(init)) {
    Value binder = TRY(vm.resolve("_prelude.operations.call_descriptor"_library));
    init = TRY(Method::make(vm, binder, init));
  }
  return vm.then(call_with_first(vm, init, instance, arguments, names),
                 {Sequel::Kind::KeepInstance, instance});
}

bool is_plainly_constructed(Vm& vm, const Type& type) {
  return (type.flags & Type::kIsAbstract) == 0 && type.layout == &vm.type(CoreType::Object) &&
         has_default(vm, type, Slot::New) && type.slot(vm, Slot::Init).is<Function>();
}

Outcome construct(Vm& vm, Values call_values, const Tuple* names) {
  Type& type = *call_values[0].as<Type>();
  Values arguments = call_values.subspan(1);
  if (type.constructor != nullptr) return call_builtin(vm, *type.constructor, arguments, names);
  if (&type == &vm.type(CoreType::Type) && arguments.size() == 1 && names == nullptr) {
    return &vm.type_of(arguments[0]);
  }
  if (lacks_new(vm, type)) return vm.raise(Exc::TypeError, "cannot create '{}' instances", type);
  Value maker = type.slot(vm, Slot::New);
  if (const StaticMethod* wrapper = maker.as<StaticMethod>()) maker = wrapper->function;
  Outcome made = call(vm, maker, call_values, names);
  if (made.failed()) return made;
  if (made.done()) return initialize(vm, type, made.value(), arguments, names);
  return vm.then(made, {Sequel::Kind::Initialize, &type, TRY(Tuple::make(vm, arguments)),
                        names != nullptr ? Value(names) : Value::none()});
}

}  // namespace cloche
