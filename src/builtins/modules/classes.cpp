// _classes: the primitives of the prelude's code about classes and functions.
#include "builtins/types/classes.h"

#include "builtins/library.h"
#include "builtins/types/mapping_proxy.h"
#include "builtins/types/union.h"

namespace cloche {
namespace {

// Whether every base is a class whose metaclass is exactly `type`.
Result<bool> are_plain_classes(Vm& vm, const Tuple& bases) {
  TRY(vm.charge(bases.size));
  for (Value base : bases.items()) {
    if (&vm.type_of(base) != &vm.type(CoreType::Type)) return false;
  }
  return true;
}

Result<Type*> winning_metaclass(Vm& vm, const Type& metatype, const Tuple& bases) {
  return most_derived_metaclass(vm, const_cast<Type&>(metatype), bases);
}

bool inherits(Vm&, const Type& type, const Type& base) { return type.inherits(base); }

bool is_builtin_class(Vm&, const Type& type) { return type.spec != nullptr; }

bool instances_have_dict(Vm&, const Type& type) { return type.instances_have_dict; }

Value own_attribute(Vm&, const Type& type, const Str& name) {
  Value value = type.dict->get(name);
  return or_missing(value);
}

Result<Dict*> own_attributes(Vm& vm, const Type& type) { return type.dict->copy(vm); }

Status set_own_attribute(Vm& vm, Type& type, const Str& name, Value value) {
  return set_class_attribute(vm, type, name, value);
}

Value pending_annotations(Vm&, const Function& function) {
  return or_missing(function.annotations);
}

Status remember_annotations(Vm& vm, Function& function, Value annotations) {
  return set_entry(vm, function.details, *"__annotations__"_s, annotations);
}

Value globals_of(Vm&, const Function& function) {
  return function.code->is_library ? Value::none() : function.code->globals;
}

bool makes_coroutine(Vm&, const Function& function) {
  return function.code->shape.kind == CodeKind::Coroutine;
}

Value calling_module(Vm& vm) {
  const Code* code = guest_frame(vm).code;
  return or_none(code != nullptr ? code->globals->get(*"__name__"_s) : Value());
}

uint32_t calling_line(Vm& vm) { return guest_frame(vm).line; }

bool is_building(Vm& vm) { return vm.host() == nullptr; }

constexpr Member kMembers[] = {
    function<are_plain_classes>("are_plain_classes(bases, /)"),
    function<winning_metaclass>("most_derived_metaclass(metaclass, bases, /)"),
    function<inherits>("inherits(cls, base, /)"),
    function<is_builtin_class>("is_builtin_class(cls, /)"),
    function<instances_have_dict>("instances_have_dict(cls, /)"),
    function<own_attribute>("own_attribute(cls, name, /)"),
    function<own_attributes>("own_attributes(cls, /)"),
    function<set_own_attribute>("set_own_attribute(cls, name, value, /)"),
    function<pending_annotations>("pending_annotations(function, /)"),
    function<remember_annotations>("remember_annotations(function, annotations, /)"),
    function<globals_of>("globals_of(function, /)"),
    function<makes_coroutine>("makes_coroutine(function, /)"),
    function<calling_module>("calling_module()"),
    function<calling_line>("calling_line()"),
    function<is_building>("is_building()"),
    function<Union::make>("make_union(options, /)"),
    in_prelude(Member::Role::Function, "generic_alias(cls, item, /)",
               "_prelude.generic.alias"_library),
    exported(Union::kType, "Union"),
    exported(kAsyncGeneratorType, "AsyncGeneratorType"),
    exported(kBuiltinFunctionType, "BuiltinFunctionType"),
    exported(kBuiltinMethodType, "MethodDescriptorType"),
    exported(kCellType, "CellType"),
    exported(kCoroutineType, "CoroutineType"),
    exported(kFunctionType, "FunctionType"),
    exported(kGeneratorType, "GeneratorType"),
    exported(kGetterType, "GetSetDescriptorType"),
    exported(kMappingProxyType, "MappingProxyType"),
    exported(kMethodType, "MethodType"),
    exported(kModuleType, "ModuleType"),
    exported(kSlotMemberType, "MemberDescriptorType"),
    exported(kTracebackType, "TracebackType"),
};

}  // namespace

extern constinit const ModuleSpec kClassesModule{.name = "_classes", .members = kMembers};

}  // namespace cloche
