#include "builtins/types/union.h"

#include "builtins/types/classes.h"

namespace cloche {
namespace {

Status add_class(Vm& vm, Vec<Value, 8>& classes, Value option) {
  if (option.is_none()) option = &vm.type(CoreType::None);
  if (!option.is<Type>()) return vm.needs_guest();
  TRY(vm.charge(classes.size()));
  for (Value known : classes) {
    if (known == option) return {};
  }
  return classes.push(option);
}

Result<Value> either(Vm& vm, Value left, Value right) {
  Vec<Value, 8> classes(vm.meter());
  for (Value side : {left, right}) {
    const Union* nested = side.as<Union>();
    for (Value option : nested != nullptr ? Values(nested->options->items()) : Values(&side, 1))
      TRY(add_class(vm, classes, option));
  }
  if (classes.size() == 1) return classes[0];
  return Union::make(vm, *TRY(Tuple::make(vm, classes.span())));
}

Result<Value> either_reflected(Vm& vm, Value right, Value left) { return either(vm, left, right); }

Value get_options(Vm&, const Union& self) { return self.options; }

Value get_origin(Vm& vm, const Union&) { return &vm.type(Union::kType); }

Value get_name(Vm&, const Union&) { return "Union"_s; }

constexpr Member kOperators[] = {
    method<either>("__or__(self, value, /)").or_else("_prelude.generic.either"_library),
    method<either_reflected>("__ror__(self, value, /)")
        .or_else("_prelude.generic.either_reflected"_library),
};

constexpr Member kMembers[] = {
    include(kUnionOperators),
    in_prelude(Member::Role::ClassMethod, "__class_getitem__(cls, item, /)",
               "_prelude.generic.subscript_union"_library),
    prelude_method("__getitem__(self, item, /)", "_prelude.generic.specialize_union"_library),
    prelude_method("__repr__(self, /)", "_prelude.generic.union_repr"_library),
    prelude_method("__eq__(self, value, /)", "_prelude.generic.union_equal"_library),
    prelude_method("__hash__(self, /)", "_prelude.generic.union_hash"_library),
    prelude_method("__mro_entries__(self, bases, /)", "_prelude.generic.refuse_as_base"_library),
    prelude_method("__reduce__(self, /)", "_prelude.generic.reduce_union"_library),
    getter<get_options>("__args__"),
    getter<get_origin>("__origin__"),
    getter<get_name>("__name__"),
    getter<get_name>("__qualname__"),
    getter<ask_prelude<"_prelude.generic.union_parameters">>("__parameters__"),
};

}  // namespace

constinit const Members kUnionOperators{kOperators};
constinit const TypeSpec Union::kType{
    .name = "typing.Union", .members = kMembers, .layout = layout_of<Union>()};

Result<Union*> Union::make(Vm& vm, const Tuple& options) {
  Union* made = TRY(vm.make<Union>());
  made->options = &options;
  return made;
}

}  // namespace cloche
