// Functions, methods and attributes written in C++, as guests see them.
#include "builtins/library.h"
#include "builtins/types/callables.h"

namespace cloche {
namespace {

// The Builtin that `self` is, or that it binds.
Result<const Builtin*> builtin_of(Vm& vm, Value self) {
  const Method* method = self.as<Method>();
  if (const Builtin* builtin = (method != nullptr ? method->function : self).as<Builtin>())
    return builtin;
  return vm.raise(Exc::TypeError, "expected a builtin function, not '{}'", vm.type_of(self));
}

Result<Value> get_name(Vm& vm, Value self) { return TRY(builtin_of(vm, self))->name; }

Result<Str*> get_qualified_name(Vm& vm, Value self) {
  const Builtin& builtin = *TRY(builtin_of(vm, self));
  if (builtin.owner == nullptr) return builtin.name;
  return vm.format_message("{}.{}", {builtin.owner->qualified_name, builtin.name});
}

Result<Str*> get_doc(Vm& vm, Value self) {
  return Str::make(vm, TRY(builtin_of(vm, self))->signature);
}

Result<Value> get_module(Vm& vm, Value self) { return or_none(TRY(builtin_of(vm, self))->module); }

Value get_self(Vm&, Value self) {
  const Method* method = self.as<Method>();
  return method != nullptr ? method->self : Value::none();
}

Value get_owner(Vm&, const Builtin& self) { return or_none(self.owner); }

Result<Str*> function_repr(Vm& vm, Value self) {
  const Builtin& builtin = *TRY(builtin_of(vm, self));
  Value receiver = self.is<Method>() ? self.as<Method>()->self : Value(builtin.owner);
  if (receiver.is_empty()) return vm.format_message("<built-in function {}>", {builtin.name});
  return vm.format_message("<built-in method {} of {} object at {}>",
                           {builtin.name, vm.type_of(receiver), TRY(address_of(vm, receiver))});
}

Result<Str*> descriptor_repr(Vm& vm, const Builtin& self) {
  if (self.owner == nullptr) return function_repr(vm, &self);
  const char* what = self.role == Member::Role::Getter     ? "attribute"
                     : self.name->view().starts_with("__") ? "slot wrapper"
                                                           : "method";
  return vm.format_message("<{} '{}' of '{}' objects>", {what, self.name, *self.owner});
}

Status check_applies(Vm& vm, const Builtin& self, Value instance) {
  if (self.owner != nullptr && has_type(vm, instance, *self.owner)) return {};
  return raise_misapplied(vm, *self.name, self.owner != nullptr ? *self.owner->name : *self.name,
                          instance);
}

Outcome member_get(Vm& vm, const Builtin& self, Value instance, Value owner) {
  if (!instance.is_none()) TRY(check_applies(vm, self, instance));
  return descriptor_get(vm, &self, instance, owner);
}

Outcome getter_set(Vm& vm, const Builtin& self, Value instance, Value value) {
  TRY(check_applies(vm, self, instance));
  if (self.setter == nullptr)
    return vm.raise(Exc::AttributeError, "attribute '{}' of '{}' objects is not writable",
                    self.name, *self.owner);
  Value arguments[] = {instance, value};
  return call_bound(vm, *self.setter, arguments);
}

Outcome getter_delete(Vm& vm, const Builtin& self, Value instance) {
  return getter_set(vm, self, instance, Value::missing());
}

constexpr Member kNamingMembers[] = {
    getter<get_name>("__name__"),
    getter<get_qualified_name>("__qualname__"),
    getter<get_doc>("__doc__"),
};
constexpr Members kNaming{kNamingMembers};

constexpr Member kFunctionMembers[] = {
    include(kNaming),
    method<callable_call>("__call__(self, /, *args, **kwargs)"),
    method<callable_equal>("__eq__(self, value, /)"),
    method<callable_hash>("__hash__(self, /)"),
    method<function_repr>("__repr__(self, /)"),
    getter<get_module>("__module__"),
    getter<get_self>("__self__"),
};

constexpr Member kMethodMembers[] = {
    include(kNaming),
    method<callable_call>("__call__(self, /, *args, **kwargs)"),
    method<member_get>("__get__(self, instance, owner=None, /)"),
    method<descriptor_repr>("__repr__(self, /)"),
    getter<get_owner>("__objclass__"),
};

constexpr Member kGetterMembers[] = {
    include(kNaming),
    method<member_get>("__get__(self, instance, owner=None, /)"),
    method<getter_set>("__set__(self, instance, value, /)"),
    method<getter_delete>("__delete__(self, instance, /)"),
    method<descriptor_repr>("__repr__(self, /)"),
    getter<get_owner>("__objclass__"),
};

}  // namespace

constinit const TypeSpec kBuiltinFunctionType{.name = "builtin_function_or_method",
                                              .members = kFunctionMembers};
constinit const TypeSpec kBuiltinMethodType{.name = "method_descriptor", .members = kMethodMembers};
constinit const TypeSpec kGetterType{.name = "getset_descriptor", .members = kGetterMembers};

}  // namespace cloche
