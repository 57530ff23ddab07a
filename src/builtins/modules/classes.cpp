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

// None for the library's functions, those that it generates included.
Value globals_of(Vm&, const Function& function) {
  Dict* globals = function.code->globals;
  bool is_hidden = function.code->is_library || !globals->get(*"__generated__"_s).is_empty();
  return is_hidden ? Value::none() : globals;
}

Value code_kind(Vm&, const Function& function) {
  switch (function.code->shape.kind) {
    case CodeKind::Generator:
      return "generator"_s;
    case CodeKind::Coroutine:
      return "coroutine"_s;
    case CodeKind::AsyncGenerator:
      return "async_generator"_s;
    default:
      return "function"_s;
  }
}

// (names, positional_only, positional, keyword_only, has_star_args, has_star_keywords), with the
// names in the order of their slots.
Result<Tuple*> parameters_of(Vm& vm, const Function& function) {
  const CodeShape& shape = function.code->shape;
  size_t count = size_t{shape.positional} + shape.keyword_only + (shape.has_star_args ? 1 : 0) +
                 (shape.has_star_keywords ? 1 : 0);
  TRY(vm.charge(count));
  List* names = TRY(List::make(vm));
  for (size_t at = 0; at < count; ++at) TRY(names->items.push(vm, function.code->local_names[at]));
  return Tuple::of(
      vm, {names, Value::small_int(shape.positional_only), Value::small_int(shape.positional),
           Value::small_int(shape.keyword_only), Value::boolean(shape.has_star_args),
           Value::boolean(shape.has_star_keywords)});
}

bool has_finished(Vm&, Value value) {
  const Generator* generator = value.as<Generator>();
  return generator != nullptr && generator->state == Generator::State::Finished;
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
    function<code_kind>("code_kind(function, /)"),
    function<parameters_of>("parameters_of(function, /)"),
    function<has_finished>("has_finished(generator, /)"),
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
