// property, classmethod, staticmethod, the members of __slots__, and super.
#include "builtins/library.h"
#include "builtins/types/callables.h"
#include "vm/internal.h"

namespace cloche {
namespace {

template <class T, auto kField>
Value get_field(Vm&, const T& self) {
  return or_none(self.*kField);
}

// --- property ---

void property_init(Vm&, Property& self, Value getter, Value setter, Value deleter, Value doc) {
  self.getter = getter;
  self.setter = setter;
  self.deleter = deleter;
  self.doc = doc;
  self.name = Value::none();
}

Result<Property*> property_new(Vm& vm, Value getter, Value setter, Value deleter, Value doc) {
  Property* property = TRY(vm.make<Property>());
  property_init(vm, *property, getter, setter, deleter, doc);
  return property;
}

Status property_reinitialize(Vm& vm, Value self, Value getter, Value setter, Value deleter,
                             Value doc) {
  Property* property = unwrap(self).as<Property>();
  if (property == nullptr)
    return vm.raise(Exc::TypeError, "descriptor '__init__' requires a 'property' object");
  TRY(vm.check_writable(*property));
  property_init(vm, *property, getter, setter, deleter, doc);
  // Attribute sites remember the getters of plain properties.
  if (self.is<Property>()) vm.forget_caches();
  return {};
}

// A property like `self`, of the same class, with one of its functions replaced.
template <Value Property::* kField>
Outcome property_with(Vm& vm, Value self, Value function) {
  const Property* old = unwrap(self).as<Property>();
  if (old == nullptr)
    return vm.raise(Exc::TypeError, "expected a property, not '{}'", vm.type_of(self));
  Property* made = TRY(property_new(vm, old->getter, old->setter, old->deleter, old->doc));
  made->name = old->name;
  if (!function.is_none()) made->*kField = function;
  if (self.is<Property>()) return made;
  return vm.defer(&vm.type_of(self), {made->getter, made->setter, made->deleter, made->doc});
}

Value known_name(const Property& property) {
  const Function* getter = property.getter.as<Function>();
  return property.name.is_none() && getter != nullptr ? &function_name(*getter) : property.name;
}

Failure lacks(Vm& vm, const Property& property, Value instance, const char* part) {
  const Str* owner = vm.type_of(instance).qualified_name;
  Value name = known_name(property);
  if (name.is_none())
    return vm.raise(Exc::AttributeError, "property of '{}' object has no {}", owner, part);
  return vm.raise(Exc::AttributeError, "property {} of '{}' object has no {}", name, owner, part);
}

Outcome property_set(Vm& vm, const Property& self, Value instance, Value value) {
  if (self.setter.is_none()) return lacks(vm, self, instance, "setter");
  return for_effect(vm, vm.defer(self.setter, {instance, value}));
}

Outcome property_delete(Vm& vm, const Property& self, Value instance) {
  if (self.deleter.is_none()) return lacks(vm, self, instance, "deleter");
  return for_effect(vm, vm.defer(self.deleter, {instance}));
}

void set_property_name(Vm&, Property& self, Value name) { self.name = or_none(name); }

void property_set_name(Vm&, const Property& self, Value, Value name) {
  if (!self.frozen()) const_cast<Property&>(self).name = name;
}

Result<Value> get_property_name(Vm& vm, const Property& self) {
  if (Value name = known_name(self); !name.is_none()) return name;
  return vm.raise(Exc::AttributeError, "'property' object has no attribute '__name__'");
}

Outcome get_property_doc(Vm& vm, const Property& self) {
  if (!self.doc.is_none() || self.getter.is_none()) return self.doc;
  auto level = TRY(vm.descend(""));
  return get_attribute_or(vm, self.getter, *"__doc__"_s, Value::none());
}

void set_property_doc(Vm&, Property& self, Value doc) { self.doc = or_none(doc); }

Outcome is_property_abstract(Vm& vm, const Property& self) {
  return vm.defer("_prelude.classes.any_abstract"_library,
                  {self.getter, self.setter, self.deleter});
}

constexpr Member kPropertyMembers[] = {
    constructor<property_new>("property(fget=None, fset=None, fdel=None, doc=None)"),
    method<property_reinitialize>("__init__(self, /, fget=None, fset=None, fdel=None, doc=None)"),
    method<descriptor_get>("__get__(self, instance, owner=None, /)"),
    method<property_set>("__set__(self, instance, value, /)"),
    method<property_delete>("__delete__(self, instance, /)"),
    method<property_set_name>("__set_name__(self, owner, name, /)"),
    method<property_with<&Property::getter>>("getter(self, function, /)"),
    method<property_with<&Property::setter>>("setter(self, function, /)"),
    method<property_with<&Property::deleter>>("deleter(self, function, /)"),
    getter<get_field<Property, &Property::getter>>("fget"),
    getter<get_field<Property, &Property::setter>>("fset"),
    getter<get_field<Property, &Property::deleter>>("fdel"),
    getter<get_property_name>("__name__"),
    setter<set_property_name>("__name__"),
    getter<get_property_doc>("__doc__"),
    setter<set_property_doc>("__doc__"),
    getter<is_property_abstract>("__isabstractmethod__"),
};

// --- classmethod and staticmethod ---

template <class Wrapper>
Result<Wrapper*> wrapper_new(Vm& vm, Value function) {
  Wrapper* wrapper = TRY(vm.make<Wrapper>());
  wrapper->function = or_none(function);
  return wrapper;
}

template <class Wrapper>
void wrapper_init(Vm& vm, Wrapper& self, Value function) {
  if (!self.function.is_none()) vm.forget_caches();
  self.function = function;
}

template <class Wrapper, Literal kName>
Outcome get_wrapped_attribute(Vm& vm, const Wrapper& self) {
  auto level = TRY(vm.descend(""));
  return get_attribute(vm, self.function, kConstantStr<kName>);
}

template <class Wrapper>
Outcome is_wrapper_abstract(Vm& vm, const Wrapper& self) {
  return vm.defer("_prelude.classes.any_abstract"_library, {self.function});
}

template <class Wrapper>
constexpr Member kWrapperMembers[] = {
    method<wrapper_init<Wrapper>>("__init__(self, function, /)"),
    method<descriptor_get>("__get__(self, instance, owner=None, /)"),
    prelude_method("__repr__(self, /)", "_prelude.introspection.wrapper_repr"_library),
    getter<get_field<Wrapper, &Wrapper::function>>("__func__"),
    getter<get_field<Wrapper, &Wrapper::function>>("__wrapped__"),
    getter<get_wrapped_attribute<Wrapper, "__name__">>("__name__"),
    getter<get_wrapped_attribute<Wrapper, "__qualname__">>("__qualname__"),
    getter<get_wrapped_attribute<Wrapper, "__module__">>("__module__"),
    getter<get_wrapped_attribute<Wrapper, "__doc__">>("__doc__"),
    getter<get_wrapped_attribute<Wrapper, "__annotations__">>("__annotations__"),
    getter<is_wrapper_abstract<Wrapper>>("__isabstractmethod__"),
};
template <class Wrapper>
constexpr Members kWrapper{kWrapperMembers<Wrapper>};

Outcome static_method_call(Vm& vm, const StaticMethod& self, const Tuple& arguments,
                           const Dict* keywords) {
  return vm.defer(self.function, {}, arguments.items(), keywords);
}

constexpr Member kClassMethodMembers[] = {
    constructor<wrapper_new<ClassMethod>>("classmethod(function=?, /)"),
    include(kWrapper<ClassMethod>),
};

constexpr Member kStaticMethodMembers[] = {
    constructor<wrapper_new<StaticMethod>>("staticmethod(function=?, /)"),
    include(kWrapper<StaticMethod>),
    method<static_method_call>("__call__(self, /, *args, **kwargs)"),
};

// --- The members of __slots__ ---

Result<Instance*> writable_holder(Vm& vm, const SlotMember& self, Value instance) {
  Instance* holder = TRY(slot_holder(vm, self, instance));
  TRY(vm.check_writable(*holder));
  return holder;
}

Status slot_set(Vm& vm, const SlotMember& self, Value instance, Value value) {
  return TRY(writable_holder(vm, self, instance))->set(vm, *self.key, value);
}

Status slot_delete(Vm& vm, const SlotMember& self, Value instance) {
  Instance* holder = TRY(writable_holder(vm, self, instance));
  if (TRY(holder->remove(vm, *self.key))) return {};
  return vm.raise(Exc::AttributeError, "{}", self.name);
}

Result<Str*> slot_repr(Vm& vm, const SlotMember& self) {
  return vm.format_message("<member '{}' of '{}' objects>", {self.name, *self.owner});
}

constexpr Member kSlotMembers[] = {
    method<descriptor_get>("__get__(self, instance, owner=None, /)"),
    method<slot_set>("__set__(self, instance, value, /)"),
    method<slot_delete>("__delete__(self, instance, /)"),
    method<slot_repr>("__repr__(self, /)"),
    getter<get_field<SlotMember, &SlotMember::name>>("__name__"),
    getter<get_field<SlotMember, &SlotMember::owner>>("__objclass__"),
};

// --- super ---

// The compiler fills in the arguments of every bare super() that has any.
Failure raise_bare_super(Vm& vm) {
  const Code* caller = guest_frame(vm).code;
  bool has_self = caller != nullptr && caller->shape.scope == ScopeKind::Function &&
                  caller->shape.positional > 0;
  return vm.raise(Exc::RuntimeError, "super(): {}",
                  has_self ? "__class__ cell not found" : "no arguments");
}

Result<Super*> super_new(Vm& vm, Value first, Value self) {
  if (first.is_missing()) return raise_bare_super(vm);
  Type* after = first.as<Type>();
  if (after == nullptr)
    return vm.raise(Exc::TypeError, "super() argument 1 must be a type, not {}", vm.type_of(first));
  if (self.is_missing()) {
    (void)vm.raise(Exc::TypeError, "super() with one argument is not supported");
    return vm.hint("use super() or super(cls, instance)");
  }
  Type* as_class = self.as<Type>();
  Type* searched = as_class != nullptr && as_class->inherits(*after) ? as_class : &vm.type_of(self);
  if (!searched->inherits(*after))
    return vm.raise(Exc::TypeError,
                    "super(type, obj): obj ({} {}) is not an instance or subtype of type ({}).",
                    as_class != nullptr ? "type" : "instance of",
                    as_class != nullptr ? *as_class : *searched, *after);
  Super* made = TRY(vm.make<Super>());
  made->after = after;
  made->self = self;
  made->self_type = searched;
  return made;
}

Result<Str*> super_repr(Vm& vm, const Super& self) {
  return vm.format_message("<super: <class '{}'>, <{} object>>", {*self.after, *self.self_type});
}

constexpr Member kSuperMembers[] = {
    constructor<super_new>("super(type=?, object=?, /)"),
    method<super_repr>("__repr__(self, /)"),
    getter<get_field<Super, &Super::after>>("__thisclass__"),
    getter<get_field<Super, &Super::self>>("__self__"),
    getter<get_field<Super, &Super::self_type>>("__self_class__"),
};

}  // namespace

constinit const TypeSpec kPropertyType{
    .name = "property", .members = kPropertyMembers, .subclassable = true};
constinit const TypeSpec kClassMethodType{.name = "classmethod",
                                          .members = kClassMethodMembers,
                                          .subclassable = true,
                                          .is_generic = true};
constinit const TypeSpec kStaticMethodType{.name = "staticmethod",
                                           .members = kStaticMethodMembers,
                                           .subclassable = true,
                                           .is_generic = true};
constinit const TypeSpec kSlotMemberType{.name = "member_descriptor", .members = kSlotMembers};
constinit const TypeSpec kSuperType{.name = "super", .members = kSuperMembers};

Outcome descriptor_get(Vm& vm, Value self, Value instance, Value owner) {
  if (instance.is_none() && owner.is_none())
    return vm.raise(Exc::TypeError, "__get__(None, None) is invalid");
  Value descriptor = unwrap(self);
  if (descriptor.is<Instance>())
    return vm.raise(Exc::TypeError, "descriptor '__get__' doesn't apply to a '{}' object",
                    vm.type_of(self));
  if (instance.is_none() && descriptor.is<Property>()) return self;
  auto level = TRY(vm.descend(""));
  return bind_descriptor(vm, descriptor, instance.is_none() ? Value() : instance,
                         owner.is<Type>() ? *owner.as<Type>() : vm.type_of(instance));
}

}  // namespace cloche
