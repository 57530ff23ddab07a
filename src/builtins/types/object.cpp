// `object`, and the types of None, NotImplemented and Ellipsis.
#include "builtins/library.h"
#include "builtins/types/classes.h"

namespace cloche {
namespace {

bool is_default(Vm& vm, const Type& type, Slot slot) {
  return inherits_slot(vm, type, CoreType::Object, slot);
}

Outcome object_new(Vm& vm, Value cls, const Tuple& arguments, const Dict* keywords) {
  Type& root = vm.type(CoreType::Object);
  Type& type = *TRY(class_to_instantiate(vm, cls, root));
  if (type.layout != &root || (type.spec != nullptr && &type != &root)) {
    if (is_default(vm, type, Slot::New))
      return vm.raise(Exc::TypeError, "cannot create '{}' instances", type);
    return vm.raise(Exc::TypeError, "object.__new__({}) is not safe, use {}.__new__()", type, type);
  }
  if (arguments.size > 0 || keywords != nullptr) {
    if (!is_default(vm, type, Slot::New))
      return vm.raise(Exc::TypeError,
                      "object.__new__() takes exactly one argument (the type to instantiate)");
    if (is_default(vm, type, Slot::Init))
      return vm.raise(Exc::TypeError, "{}() takes no arguments", type);
  }
  if ((type.flags & Type::kIsAbstract) != 0)
    return vm.defer("_prelude.classes.refuse_abstract"_library, {&type});
  return Instance::make(vm, type);
}

Status object_init(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords) {
  if (arguments.size == 0 && keywords == nullptr) return {};
  const Type& type = vm.type_of(self);
  bool overridden = !is_default(vm, type, Slot::Init);
  if (!overridden && !is_default(vm, type, Slot::New)) return {};
  return vm.raise(Exc::TypeError,
                  "{}.__init__() takes exactly one argument (the instance to initialize)",
                  overridden ? vm.type(CoreType::Object) : type);
}

Status object_init_subclass(Vm& vm, const Type& cls, const Dict* keywords) {
  if (keywords == nullptr) return {};
  return vm.raise(Exc::TypeError, "{}.__init_subclass__() takes no keyword arguments",
                  cls.qualified_name);
}

Outcome object_get_attribute(Vm& vm, Value self, AttributeName name) {
  return get_plain_attribute(vm, self, *name.text);
}

Outcome object_set_attribute(Vm& vm, Value self, AttributeName name, Value value) {
  return for_effect(vm, set_plain_attribute(vm, self, *name.text, value));
}

Outcome object_delete_attribute(Vm& vm, Value self, AttributeName name) {
  return for_effect(vm, set_plain_attribute(vm, self, *name.text, Value::missing()));
}

Value decline(Vm&, Value, Value) { return Value::not_implemented(); }

Value object_equal(Vm&, Value self, Value other) {
  return self == other ? Value::boolean(true) : Value::not_implemented();
}

Outcome object_not_equal(Vm& vm, Value self, Value other) {
  const Type& type = vm.type_of(self);
  Value equality = type.slot(vm, Slot::Equal);
  if (equality.is<Builtin>()) {
    Value answer = TRY(vm.immediate(call_special(vm, equality, self, {other})));
    return answer.is_bool() ? Value::boolean(!answer.is_true()) : answer;
  }
  return vm.needs_guest();
}

int64_t object_hash(Vm& vm, Value self) { return hash_identity(vm, self); }

Result<Str*> object_repr(Vm& vm, Value self) {
  Text text(vm.meter());
  TRY(write_default_repr(vm, text, self));
  return Str::make(vm, text.view());
}

// A class may name these as its own __repr__ or __str__, which makes them call themselves.
Outcome object_str(Vm& vm, Value self) {
  auto level = TRY(vm.descend(" while getting the str of an object"));
  return to_repr(vm, self);
}

Outcome object_format(Vm& vm, Value self, const Str& spec) {
  if (spec.size == 0) return to_str(vm, self);
  return vm.raise(Exc::TypeError, "unsupported format string passed to {}.__format__",
                  vm.type_of(self));
}

Value get_class(Vm& vm, Value self) { return &vm.type_of(self); }

Status set_class(Vm& vm, Value self, Value value) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "can't delete __class__ attribute");
  Type* wanted = value.as<Type>();
  if (wanted == nullptr)
    return vm.raise(Exc::TypeError, "__class__ must be set to a class, not '{}' object",
                    vm.type_of(value));
  const Type& current = vm.type_of(self);
  Instance* instance = self.as<Instance>();
  if (instance == nullptr || current.spec != nullptr || wanted->spec != nullptr)
    return vm.raise(
        Exc::TypeError,
        "__class__ assignment only supported for mutable types or ModuleType subclasses");
  if (wanted->layout != current.layout ||
      wanted->instances_have_dict != current.instances_have_dict)
    return vm.raise(Exc::TypeError, "__class__ assignment: '{}' object layout differs from '{}'",
                    *wanted, current);
  TRY(vm.check_writable(*instance));
  return instance->replace_type(vm, *wanted);
}

Result<Instance*> dict_holder(Vm& vm, Value self) {
  Instance* instance = self.as<Instance>();
  if (instance != nullptr && instance->type().instances_have_dict) return instance;
  return vm.raise(Exc::AttributeError, "'{}' object has no attribute '__dict__'", vm.type_of(self));
}

Result<Dict*> get_dict(Vm& vm, Value self) { return TRY(dict_holder(vm, self))->dict(vm); }

Status set_dict(Vm& vm, Value self, Value value) {
  Instance& instance = *TRY(dict_holder(vm, self));
  TRY(vm.check_writable(instance));
  Dict* dict = value.is_missing() ? TRY(Dict::make(vm)) : unwrap(value).as<Dict>();
  if (dict == nullptr)
    return vm.raise(Exc::TypeError, "__dict__ must be set to a dictionary, not a '{}'",
                    vm.type_of(value));
  TRY(vm.check_writable(*dict));
  return instance.replace_dict(vm, *dict);
}

constexpr Member kObjectMembers[] = {
    function<object_new>("__new__(cls, /, *args, **kwargs)"),
    method<object_init>("__init__(self, /, *args, **kwargs)"),
    class_method<object_init_subclass>("__init_subclass__(cls, /, **kwargs)"),
    class_method<decline>("__subclasshook__(cls, subclass, /)"),
    method<object_get_attribute>("__getattribute__(self, name, /)"),
    method<object_set_attribute>("__setattr__(self, name, value, /)"),
    method<object_delete_attribute>("__delattr__(self, name, /)"),
    method<object_equal>("__eq__(self, value, /)"),
    method<object_not_equal>("__ne__(self, value, /)")
        .or_else("_prelude.classes.not_equal"_library),
    method<decline>("__lt__(self, value, /)"),
    method<decline>("__le__(self, value, /)"),
    method<decline>("__gt__(self, value, /)"),
    method<decline>("__ge__(self, value, /)"),
    method<object_hash>("__hash__(self, /)"),
    method<object_repr>("__repr__(self, /)"),
    method<object_str>("__str__(self, /)"),
    method<object_format>("__format__(self, format_spec, /)"),
    prelude_method("__dir__(self, /)", "_prelude.introspection.instance_names"_library),
    prelude_method("__reduce__(self, /)", "_prelude.reduction.reduce"_library),
    prelude_method("__reduce_ex__(self, protocol, /)",
                   "_prelude.reduction.reduce_with_protocol"_library),
    prelude_method("__getstate__(self, /)", "_prelude.reduction.get_state"_library),
    getter<get_class>("__class__"),
    setter<set_class>("__class__"),
    getter<get_dict>("__dict__"),
    setter<set_dict>("__dict__"),
};

template <Value (*kMake)()>
Value singleton(Vm&) {
  return kMake();
}

template <Literal kName>
Value fixed_name(Vm&, Value) {
  return &kConstantStr<kName>;
}

bool none_bool(Vm&, Value) { return false; }

int64_t none_hash(Vm&, Value) { return 0xFCA86420; }

Status not_implemented_bool(Vm& vm, Value) {
  return vm.raise(Exc::TypeError, "NotImplemented should not be used in a boolean context");
}

constexpr Member kNoneMembers[] = {
    constructor<singleton<Value::none>>("NoneType()"),
    method<fixed_name<"None">>("__repr__(self, /)"),
    method<none_bool>("__bool__(self, /)"),
    method<none_hash>("__hash__(self, /)"),
};

constexpr Member kNotImplementedMembers[] = {
    constructor<singleton<Value::not_implemented>>("NotImplementedType()"),
    method<fixed_name<"NotImplemented">>("__repr__(self, /)"),
    method<fixed_name<"NotImplemented">>("__reduce__(self, /)"),
    method<not_implemented_bool>("__bool__(self, /)"),
};

constexpr Member kEllipsisMembers[] = {
    constructor<singleton<Value::ellipsis>>("ellipsis()"),
    method<fixed_name<"Ellipsis">>("__repr__(self, /)"),
    method<fixed_name<"Ellipsis">>("__reduce__(self, /)"),
};

template <bool kTruth>
Value boolean(Vm&) {
  return Value::boolean(kTruth);
}

constexpr Member kConstants[] = {
    constant<singleton<Value::none>>("None"),
    constant<singleton<Value::not_implemented>>("NotImplemented"),
    constant<singleton<Value::ellipsis>>("Ellipsis"),
    constant<boolean<false>>("False"),
    constant<boolean<true>>("True"),
    constant<boolean<true>>("__debug__"),
};

}  // namespace

constinit const TypeSpec kObjectType{
    .name = "object", .members = kObjectMembers, .subclassable = true};
constinit const TypeSpec kNoneType{.name = "NoneType", .members = kNoneMembers};
constinit const TypeSpec kNotImplementedType{.name = "NotImplementedType",
                                             .members = kNotImplementedMembers};
constinit const TypeSpec kEllipsisType{.name = "ellipsis", .members = kEllipsisMembers};

extern constinit const Members kBuiltinConstants{kConstants};

}  // namespace cloche
