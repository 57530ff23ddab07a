// `type`: the attributes and methods of classes.
#include "builtins/library.h"
#include "builtins/types/classes.h"
#include "builtins/types/mapping_proxy.h"
#include "builtins/types/union.h"

namespace cloche {
namespace {

template <class T>
Result<T*> creation_argument(Vm& vm, const Tuple& arguments, size_t index, CoreType expected) {
  if (T* value = unwrap(arguments.at(index)).as<T>()) return value;
  return vm.raise(Exc::TypeError, "type.__new__() argument {} must be {}, not {}", index + 1,
                  vm.type(expected), vm.type_of(arguments.at(index)));
}

Outcome type_new(Vm& vm, Value cls, const Tuple& arguments, const Dict* keywords) {
  Type& root = vm.type(CoreType::Type);
  Type& metatype = *TRY(class_to_instantiate(vm, cls, root));
  if (arguments.size != 3) {
    if (&metatype == &root) return vm.raise(Exc::TypeError, "type() takes 1 or 3 arguments");
    return vm.raise(Exc::TypeError, "type.__new__() takes exactly 3 arguments ({} given)",
                    arguments.size);
  }
  Str& name = *TRY(creation_argument<Str>(vm, arguments, 0, CoreType::Str));
  Tuple& bases = *TRY(creation_argument<Tuple>(vm, arguments, 1, CoreType::Tuple));
  Dict& attributes = *TRY(creation_argument<Dict>(vm, arguments, 2, CoreType::Dict));
  for (Value base : bases.items()) {
    TRY(vm.charge());
    if (!base.is<Type>() && !vm.type_of(base).lookup(*"__mro_entries__"_s).is_empty())
      return vm.raise(Exc::TypeError,
                      "type() doesn't support MRO entry resolution; use types.new_class()");
  }
  Type& winner = *TRY(most_derived_metaclass(vm, metatype, bases));
  if (&winner != &metatype && !inherits_slot(vm, winner, CoreType::Type, Slot::New)) {
    return vm.defer(TRY(vm.resolve("_prelude.classes.new_instance"_library)), {&winner},
                    arguments.items(), keywords);
  }
  return make_class(vm, winner, name, bases, attributes, keywords);
}

Status type_init(Vm& vm, const Type&, const Tuple& arguments, const Dict*) {
  if (arguments.size == 1 || arguments.size == 3) return {};
  return vm.raise(Exc::TypeError, "type.__init__() takes 1 or 3 arguments");
}

Outcome type_call(Vm& vm, const Type& self, const Tuple& arguments, const Dict* keywords) {
  if (self.metatype == &vm.type(CoreType::Type))
    return vm.defer(&self, {}, arguments.items(), keywords);
  return vm.defer(TRY(vm.resolve("_prelude.classes.construct"_library)), {&self}, arguments.items(),
                  keywords);
}

Result<Dict*> type_prepare(Vm& vm, Value, const Tuple&, const Dict*) { return Dict::make(vm); }

Result<bool> type_instance_check(Vm& vm, const Type& self, Value instance) {
  const Type& type = vm.type_of(instance);
  if (type.inherits(self)) return true;
  if ((type.flags & kOverridesClass) != 0) return vm.needs_guest();
  return false;
}

Result<bool> type_subclass_check(Vm& vm, const Type& self, Value subclass) {
  if (const Type* type = subclass.as<Type>()) return type->inherits(self);
  return vm.raise(Exc::TypeError, "issubclass() arg 1 must be a class");
}

Result<Str*> type_repr(Vm& vm, const Type& self) {
  Text name(vm.meter());
  TRY(write_class_name(name, self));
  return vm.format_message("<class '{}'>", {name.view()});
}

Result<List*> type_mro(Vm& vm, const Type& self) { return List::make(vm, self.mro->items()); }

template <auto kField>
Value get_field(Vm&, const Type& self) {
  return self.*kField;
}

template <Str* Type::* kField, Literal kName>
Status set_name(Vm& vm, Type& self, Value value) {
  if (value.is_missing())
    return vm.raise(Exc::TypeError, "cannot delete '{}' attribute of immutable type '{}'",
                    kName.view(), self);
  Str* name = unwrap(value).as<Str>();
  if (name == nullptr)
    return vm.raise(Exc::TypeError, "can only assign string to {}.{}, not '{}'", self, kName.view(),
                    vm.type_of(value));
  self.*kField = name;
  return {};
}

Result<Value> get_base(Vm& vm, const Type& self) {
  if (self.bases->size == 0) return Value::none();
  return self.bases->size == 1 ? self.bases->at(0) : TRY(best_base(vm, *self.bases));
}

Result<Value> get_dict(Vm& vm, const Type& self) { return make_mapping_proxy(vm, self.dict); }

Result<Value> get_module(Vm& vm, const Type& self) {
  Value module = TRY(module_of(vm, self));
  if (module.is_empty()) return vm.raise(Exc::AttributeError, "__module__");
  return module;
}

Outcome get_doc(Vm& vm, const Type& self) {
  if (self.spec == nullptr) {
    return bind_descriptor(vm, or_none(self.dict->get(*"__doc__"_s)), {}, const_cast<Type&>(self));
  }
  if (self.spec->doc.empty()) return Value::none();
  return Str::make(vm, self.spec->doc);
}

Value get_type_parameters(Vm&, const Type& self) {
  Value parameters = self.spec == nullptr ? self.dict->get(*"__type_params__"_s) : Value();
  return parameters.is_empty() ? Tuple::empty() : parameters;
}

template <Literal kName>
Status set_own(Vm& vm, Type& self, Value value) {
  return set_class_attribute(vm, self, kConstantStr<kName>, value);
}

Result<Value> get_abstract_methods(Vm& vm, const Type& self) {
  Value names = self.spec == nullptr ? self.dict->get(*"__abstractmethods__"_s) : Value();
  if (names.is_empty()) return vm.raise(Exc::AttributeError, "__abstractmethods__");
  return names;
}

Status set_abstract_methods(Vm& vm, Type& self, Value names) {
  bool is_abstract = !names.is_missing() && TRY(truth(vm, unwrap(names)));
  self.flags = is_abstract ? self.flags | Type::kIsAbstract : self.flags & ~Type::kIsAbstract;
  return set_own<"__abstractmethods__">(vm, self, names);
}

Outcome set_annotations(Vm& vm, Type& self, Value value) {
  return vm.defer("_prelude.introspection.set_class_annotations"_library, {&self, value});
}

constexpr Member kMembers[] = {
    function<type_new>("__new__(cls, /, *args, **kwargs)")
        .or_else("_prelude.classes.new_with_drained_slots"_library),
    method<type_init>("__init__(self, /, *args, **kwargs)"),
    method<type_call>("__call__(self, /, *args, **kwargs)"),
    class_method<type_prepare>("__prepare__(cls, /, *args, **kwargs)"),
    method<type_instance_check>("__instancecheck__(self, instance, /)")
        .or_else("_prelude.classes.claims_class"_library),
    method<type_subclass_check>("__subclasscheck__(self, subclass, /)"),
    method<type_repr>("__repr__(self, /)"),
    method<type_mro>("mro(self, /)"),
    include(kUnionOperators),
    prelude_method("__dir__(self, /)", "_prelude.introspection.class_names"_library),
    getter<get_field<&Type::name>>("__name__"),
    setter<set_name<&Type::name, "__name__">>("__name__"),
    getter<get_field<&Type::qualified_name>>("__qualname__"),
    setter<set_name<&Type::qualified_name, "__qualname__">>("__qualname__"),
    getter<get_field<&Type::bases>>("__bases__"),
    getter<get_field<&Type::mro>>("__mro__"),
    getter<get_base>("__base__"),
    getter<get_dict>("__dict__"),
    getter<get_module>("__module__"),
    setter<set_own<"__module__">>("__module__"),
    getter<get_doc>("__doc__"),
    setter<set_own<"__doc__">>("__doc__"),
    getter<get_type_parameters>("__type_params__"),
    setter<set_own<"__type_params__">>("__type_params__"),
    getter<get_abstract_methods>("__abstractmethods__"),
    setter<set_abstract_methods>("__abstractmethods__"),
    getter<ask_prelude<"_prelude.introspection.class_annotations">>("__annotations__"),
    setter<set_annotations>("__annotations__"),
    getter<ask_prelude<"_prelude.introspection.annotate_function">>("__annotate__"),
};

}  // namespace

constinit const TypeSpec kTypeType{
    .name = "type", .members = kMembers, .subclassable = true, .is_generic = true};

Result<Value> module_of(Vm& vm, const Type& type) {
  if (type.spec == nullptr) return type.dict->get(*"__module__"_s);
  size_t dot = type.spec->name.rfind('.');
  if (dot == std::string_view::npos) return "builtins"_s;
  return Str::make(vm, type.spec->name.substr(0, dot));
}

Status write_class_name(Text& out, const Type& type) {
  if (type.spec != nullptr) return out.add(type.spec->name);
  const Str* module = or_none(type.dict->get(*"__module__"_s)).as<Str>();
  if (module == nullptr || module->view() == "builtins") return out.add(type.name->view());
  TRY(out.add(module->view()));
  TRY(out.add('.'));
  return out.add(type.qualified_name->view());
}

Result<Type*> class_to_instantiate(Vm& vm, Value candidate, const Type& base) {
  Type* type = candidate.as<Type>();
  if (type == nullptr)
    return vm.raise(Exc::TypeError, "{}.__new__(X): X is not a type object ({})", base,
                    vm.type_of(candidate));
  if (!type->inherits(base))
    return vm.raise(Exc::TypeError, "{}.__new__({}): {} is not a subtype of {}", base, *type, *type,
                    base);
  return type;
}

}  // namespace cloche
