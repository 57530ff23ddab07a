// Functions written in Python, their cells, and bound methods.
#include "builtins/library.h"
#include "builtins/types/callables.h"

namespace cloche {
namespace {

// --- Functions ---

const Str& name_or(const Function& function, const Str& detail, const Str& fallback) {
  const Str* name = or_none(entry_of(function.details, detail)).as<Str>();
  return name != nullptr ? *name : fallback;
}

Value get_name(Vm&, const Function& self) { return &function_name(self); }

Value get_qualified_name(Vm&, const Function& self) { return &function_qualified_name(self); }

Value get_doc(Vm&, const Function& self) {
  Value doc = entry_of(self.details, *"__doc__"_s);
  return or_none(doc.is_empty() ? self.code->doc : doc);
}

Value get_module(Vm&, const Function& self) {
  Value module = entry_of(self.details, *"__module__"_s);
  return or_none(module.is_empty() ? self.code->globals->get(*"__name__"_s) : module);
}

Value get_type_parameters(Vm&, const Function& self) {
  Value parameters = entry_of(self.details, *"__type_params__"_s);
  return parameters.is_empty() ? Tuple::empty() : parameters;
}

template <Literal kName>
Status set_detail(Vm& vm, Function& self, Value value) {
  return set_entry(vm, self.details, kConstantStr<kName>, or_none(value));
}

template <Literal kName, class T, Literal kExpected>
Status set_typed_detail(Vm& vm, Function& self, Value value) {
  if (unwrap(value).is<T>()) return set_detail<kName>(vm, self, unwrap(value));
  return vm.raise(Exc::TypeError, "{} must be set to a {}", kName.view(), kExpected.view());
}

// Scripts must never hold MISSING, which library functions have as a default. They see `...`.
Value shown(Value fallback) { return fallback.is_missing() ? Value::ellipsis() : fallback; }

Result<Value> get_defaults(Vm& vm, const Function& self) {
  if (self.defaults == nullptr || !self.code->is_library) return or_none(self.defaults);
  Tuple* copy = TRY(Tuple::make(vm, self.defaults->items()));
  for (Value& fallback : copy->items()) fallback = shown(fallback);
  return copy;
}

Result<Value> get_keyword_defaults(Vm& vm, const Function& self) {
  if (self.keyword_defaults == nullptr || !self.code->is_library)
    return or_none(self.keyword_defaults);
  Dict* copy = TRY(self.keyword_defaults->copy(vm));
  for (Dict::Entry& entry : *copy) entry.value = shown(entry.value);
  return copy;
}

template <class T, T* Function::* kField, Literal kComplaint>
Status set_defaults(Vm& vm, Function& self, Value value) {
  T* defaults = unwrap(value).as<T>();
  if (defaults == nullptr && !or_none(value).is_none())
    return vm.raise(Exc::TypeError, kComplaint.view());
  self.*kField = defaults;
  vm.forget_caches();
  return {};
}

Outcome get_annotations(Vm& vm, const Function& self) {
  Value known = or_none(entry_of(self.details, *"__annotations__"_s));
  if (!known.is_none()) return known;
  return vm.defer("_prelude.introspection.function_annotations"_library, {&self});
}

Status set_annotations(Vm& vm, Function& self, Value value) {
  if (!or_none(value).is_none() && !unwrap(value).is<Dict>())
    return vm.raise(Exc::TypeError, "__annotations__ must be set to a dict object");
  self.annotations = {};
  TRY(set_detail<"__annotate__">(vm, self, Value::none()));
  return set_detail<"__annotations__">(vm, self, value);
}

Outcome get_annotate(Vm& vm, const Function& self) {
  Value assigned = entry_of(self.details, *"__annotate__"_s);
  if (!assigned.is_empty() || self.annotations.is_empty()) return or_none(assigned);
  return vm.defer("_prelude.introspection.annotate_function"_library, {&self});
}

Status set_annotate(Vm& vm, Function& self, Value value) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "__annotate__ cannot be deleted");
  if (!value.is_none()) {
    if (!is_callable(vm, value))
      return vm.raise(Exc::TypeError, "__annotate__ must be callable or None");
    TRY(set_detail<"__annotations__">(vm, self, Value::none()));
  }
  self.annotations = {};
  return set_detail<"__annotate__">(vm, self, value);
}

Result<Dict*> get_dict(Vm& vm, const Function& self) {
  if (self.dict != nullptr) return self.dict;
  Dict* dict = TRY(Dict::make(vm));
  if (!self.frozen()) const_cast<Function&>(self).dict = dict;
  return dict;
}

Status set_dict(Vm& vm, Function& self, Value value) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "cannot delete __dict__");
  Dict* dict = unwrap(value).as<Dict>();
  if (dict == nullptr)
    return vm.raise(Exc::TypeError, "__dict__ must be set to a dictionary, not a '{}'",
                    vm.type_of(value));
  self.dict = dict;
  return {};
}

Result<Value> get_closure(Vm& vm, const Function& self) {
  if (self.cells().empty() || self.code->is_library) return Value::none();
  return Tuple::make(vm, self.cells());
}

Result<Str*> function_repr(Vm& vm, const Function& self) {
  return vm.format_message("<function {} at {}>",
                           {function_qualified_name(self), TRY(address_of(vm, &self))});
}

constexpr Member kFunctionMembers[] = {
    method<descriptor_get>("__get__(self, instance, owner=None, /)"),
    method<callable_call>("__call__(self, /, *args, **kwargs)"),
    method<function_repr>("__repr__(self, /)"),
    getter<get_name>("__name__"),
    setter<set_typed_detail<"__name__", Str, "string object">>("__name__"),
    getter<get_qualified_name>("__qualname__"),
    setter<set_typed_detail<"__qualname__", Str, "string object">>("__qualname__"),
    getter<get_doc>("__doc__"),
    setter<set_detail<"__doc__">>("__doc__"),
    getter<get_module>("__module__"),
    setter<set_detail<"__module__">>("__module__"),
    getter<get_type_parameters>("__type_params__"),
    setter<set_typed_detail<"__type_params__", Tuple, "tuple">>("__type_params__"),
    getter<get_defaults>("__defaults__"),
    setter<set_defaults<Tuple, &Function::defaults, "__defaults__ must be set to a tuple object">>(
        "__defaults__"),
    getter<get_keyword_defaults>("__kwdefaults__"),
    setter<set_defaults<Dict, &Function::keyword_defaults,
                        "__kwdefaults__ must be set to a dict object">>("__kwdefaults__"),
    getter<get_annotations>("__annotations__"),
    setter<set_annotations>("__annotations__"),
    getter<get_annotate>("__annotate__"),
    setter<set_annotate>("__annotate__"),
    getter<get_dict>("__dict__"),
    setter<set_dict>("__dict__"),
    getter<get_closure>("__closure__"),
};

// --- Cells ---

void set_contents(Vm&, Cell& self, Value value) {
  self.value = value.is_missing() ? Value() : value;
}

Result<Cell*> cell_new(Vm& vm, Value contents) {
  Cell* cell = TRY(vm.make<Cell>());
  set_contents(vm, *cell, contents);
  return cell;
}

Result<Value> get_contents(Vm& vm, const Cell& self) {
  if (self.value.is_empty()) return vm.raise(Exc::ValueError, "Cell is empty");
  return self.value;
}

Result<Str*> cell_repr(Vm& vm, const Cell& self) {
  const Str* address = TRY(address_of(vm, &self));
  if (self.value.is_empty()) return vm.format_message("<cell at {}: empty>", {address});
  return vm.format_message("<cell at {}: {} object at {}>",
                           {address, vm.type_of(self.value), TRY(address_of(vm, self.value))});
}

constexpr Member kCellMembers[] = {
    constructor<cell_new>("cell(contents=?, /)"),
    method<cell_repr>("__repr__(self, /)"),
    getter<get_contents>("cell_contents"),
    setter<set_contents>("cell_contents"),
    unhashable(),
};

// --- Bound methods ---

Result<Method*> method_new(Vm& vm, Value function, Value instance) {
  if (!is_callable(vm, function))
    return vm.raise(Exc::TypeError, "first argument must be callable");
  if (instance.is_none()) return vm.raise(Exc::TypeError, "instance must not be None");
  return Method::make(vm, function, instance);
}

Value get_function(Vm&, const Method& self) { return self.function; }

Value get_self(Vm&, const Method& self) { return self.self; }

Outcome get_method_doc(Vm& vm, const Method& self) {
  return get_attribute(vm, self.function, *"__doc__"_s);
}

constexpr Member kMethodMembers[] = {
    constructor<method_new>("method(function, instance, /)"),
    method<callable_call>("__call__(self, /, *args, **kwargs)"),
    method<callable_equal>("__eq__(self, value, /)"),
    method<callable_hash>("__hash__(self, /)"),
    prelude_method("__repr__(self, /)", "_prelude.introspection.method_repr"_library),
    getter<get_function>("__func__"),
    getter<get_self>("__self__"),
    getter<get_method_doc>("__doc__"),
};

}  // namespace

constinit const TypeSpec kFunctionType{.name = "function", .members = kFunctionMembers};
constinit const TypeSpec kCellType{.name = "cell", .members = kCellMembers};
constinit const TypeSpec kMethodType{.name = "method", .members = kMethodMembers};

const Str& function_name(const Function& function) {
  return name_or(function, *"__name__"_s, *function.code->name);
}

const Str& function_qualified_name(const Function& function) {
  return name_or(function, *"__qualname__"_s, *function.code->qualified_name);
}

Outcome callable_call(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords) {
  if (!self.is<Function>() && !self.is<Method>() && !self.is<Builtin>())
    return vm.raise(Exc::TypeError, "descriptor '__call__' doesn't apply to a '{}' object",
                    vm.type_of(self));
  return vm.defer(self, {}, arguments.items(), keywords);
}

Value callable_equal(Vm&, Value self, Value other) {
  if (self == other) return Value::boolean(true);
  const Method* left = self.as<Method>();
  const Method* right = other.as<Method>();
  if (left == nullptr || right == nullptr) return Value::not_implemented();
  return Value::boolean(left->function == right->function && left->self == right->self);
}

int64_t callable_hash(Vm& vm, Value self) {
  const Method* method = self.as<Method>();
  if (method == nullptr) return hash_identity(vm, self);
  auto mixed = static_cast<uint64_t>(hash_identity(vm, method->self)) * 1000003 ^
               static_cast<uint64_t>(hash_identity(vm, method->function));
  return static_cast<int64_t>(mixed >> 4 ^ (mixed & 15));
}

Result<Str*> address_of(Vm& vm, Value value) {
  Text text(vm.meter());
  TRY(write_address(vm, text, value));
  return Str::make(vm, text.view());
}

}  // namespace cloche
