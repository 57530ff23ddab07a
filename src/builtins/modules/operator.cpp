// The operator module.
#include "vm/binder.h"

namespace cloche {
namespace {

template <BinaryOp kOp, bool kInPlace>
Outcome apply_binary(Vm& vm, Value left, Value right) {
  return binary(vm, kOp, left, right, kInPlace);
}

template <Comparison kOp>
Outcome apply_comparison(Vm& vm, Value left, Value right) {
  return compare(vm, kOp, left, right);
}

template <Slot kSlot>
Outcome apply_unary(Vm& vm, Value operand) {
  return unary(vm, kSlot, operand);
}

template <bool kInPlace>
Outcome concatenate(Vm& vm, Value left, Value right) {
  Type& type = vm.type_of(left);
  if (type.slot(vm, Slot::GetItem).is_empty() || unwrap(left).is<Dict>()) {
    return vm.raise(Exc::TypeError, "'{}' object can't be concatenated", type);
  }
  return binary(vm, BinaryOp::Add, left, right, kInPlace);
}

bool is_true(Vm&, bool value) { return value; }
bool is_false(Vm&, bool value) { return !value; }
bool is_same(Vm&, Value left, Value right) { return left == right; }
bool is_not_same(Vm&, Value left, Value right) { return left != right; }
bool is_none(Vm&, Value value) { return value.is_none(); }
bool is_not_none(Vm&, Value value) { return !value.is_none(); }
Value index_of(Vm&, Integer number) { return number.value; }

Outcome call_with(Vm& vm, Value callee, const Tuple& arguments, const Dict* keywords) {
  return vm.defer(callee, {}, arguments.items(), keywords);
}

// What the three getters have in common: the arguments that they were made from.
struct Getter : Native {
  const Tuple* arguments;
  const Dict* keywords;

  void fields(auto& visit) { visit(arguments, maybe(keywords)); }
};

template <class T>
Result<T*> make_getter(Vm& vm, Value first, const Tuple& rest) {
  if (first.is_missing()) {
    return vm.raise(Exc::TypeError, "{} expected 1 argument, got 0", *vm.type(T::kType).name);
  }
  Tuple* arguments = TRY(Tuple::allocate(vm, rest.size + uint64_t{1}));
  arguments->items()[0] = first;
  for (uint32_t at = 0; at < rest.size; ++at) arguments->items()[at + 1] = rest.at(at);
  T* made = TRY(vm.make<T>());
  made->arguments = arguments;
  return made;
}

template <class T>
Outcome getter_repr(Vm& vm, const T& self) {
  return vm.defer(
      "_prelude.operator_module.describe"_library,
      {&self, self.arguments, self.keywords != nullptr ? self.keywords : Value::none()});
}

// A tuple of fetch(key) for each of `keys`, or the prelude's `slowly(object, keys)` from the start
// if any needs guest code.
Outcome fetch_each(Vm& vm, Value object, const Tuple& keys, const LibraryName& slowly, auto fetch) {
  TRY(vm.charge(keys.size));
  Tuple* found = TRY(Tuple::allocate(vm, keys.size));
  for (uint32_t at = 0; at < keys.size; ++at) {
    Result<Value> item = fetch(keys.at(at));
    if (!item.ok()) return vm.wants_guest() ? vm.defer(slowly, {object, &keys}) : Failure{};
    found->items()[at] = item.take();
  }
  return found;
}

// --- itemgetter ---

struct ItemGetter : Getter {
  static const TypeSpec kType;
};

Outcome item_getter_call(Vm& vm, const ItemGetter& self, Value object) {
  if (self.arguments->size == 1) return get_item(vm, object, self.arguments->at(0));
  return fetch_each(vm, object, *self.arguments, "_prelude.operator_module.get_items"_library,
                    [&](Value key) { return vm.immediate(get_item(vm, object, key)); });
}

constexpr Member kItemGetterMembers[] = {
    constructor<make_getter<ItemGetter>>("itemgetter(item=?, /, *items)"),
    method<item_getter_call>("__call__(self, obj, /)"),
    method<getter_repr<ItemGetter>>("__repr__(self, /)"),
};
constinit const TypeSpec ItemGetter::kType{.name = "operator.itemgetter",
                                           .members = kItemGetterMembers,
                                           .layout = layout_of<ItemGetter>(),
                                           .is_generic = true};

// --- attrgetter ---

struct AttributeGetter : Getter {
  static const TypeSpec kType;
  const Tuple* paths;  // for each argument, a tuple of the names between its dots

  void fields(auto& visit) {
    Getter::fields(visit);
    visit(paths);
  }
  bool is_sound(Vm& vm) const {
    for (Value path : paths->items()) {
      if (!path.is<Tuple>() || !vm.charge(1 + path.as<Tuple>()->size).ok()) return false;
      for (Value name : path.as<Tuple>()->items()) {
        if (!name.is<Str>()) return false;
      }
    }
    return paths->size > 0;
  }
};

Result<Tuple*> split_path(Vm& vm, Value dotted) {
  const Str* path = unwrap(dotted).as<Str>();
  if (path == nullptr) return vm.raise(Exc::TypeError, "attribute name must be a string");
  Vec<Value, 4> names(vm.meter());
  for (size_t start = 0; start <= path->size;) {
    size_t end = path->view().find('.', start);
    if (end == std::string_view::npos) end = path->size;
    TRY(vm.charge(1 + (end - start) / Meter::kBytesPerStep));
    TRY(names.push(TRY(path->substring(vm, start, end))));
    start = end + 1;
  }
  return Tuple::make(vm, names.span());
}

Result<Value> attribute_getter_new(Vm& vm, Value first, const Tuple& rest) {
  AttributeGetter* made = TRY(make_getter<AttributeGetter>(vm, first, rest));
  Tuple* paths = TRY(Tuple::make(vm, made->arguments->items()));
  for (Value& path : paths->items()) path = TRY(split_path(vm, path));
  made->paths = paths;
  return made;
}

Outcome attribute_getter_call(Vm& vm, const AttributeGetter& self, Value object) {
  auto follow = [&](Value path) -> Result<Value> {
    Value reached = object;
    for (Value name : path.as<Tuple>()->items()) {
      TRY(vm.charge());
      reached = TRY(vm.immediate(get_attribute(vm, reached, *name.as<Str>())));
    }
    return reached;
  };
  if (self.paths->size > 1) {
    return fetch_each(vm, object, *self.paths, "_prelude.operator_module.follow_each"_library,
                      follow);
  }
  const Tuple* path = self.paths->at(0).as<Tuple>();
  if (path->size == 1) return get_attribute(vm, object, *path->at(0).as<Str>());
  Result<Value> found = follow(path);
  if (found.ok() || !vm.wants_guest()) return found;
  return vm.defer("_prelude.operator_module.follow"_library, {object, path});
}

constexpr Member kAttributeGetterMembers[] = {
    constructor<attribute_getter_new>("attrgetter(attr=?, /, *attrs)"),
    method<attribute_getter_call>("__call__(self, obj, /)"),
    method<getter_repr<AttributeGetter>>("__repr__(self, /)"),
};
constinit const TypeSpec AttributeGetter::kType{.name = "operator.attrgetter",
                                                .members = kAttributeGetterMembers,
                                                .layout = layout_of<AttributeGetter>(),
                                                .is_generic = true};

// --- methodcaller ---

struct MethodCaller : Getter {
  static const TypeSpec kType;

  bool is_sound(Vm&) const { return arguments->size > 0 && arguments->at(0).is<Str>(); }
};

Result<Value> method_caller_new(Vm& vm, Value name, const Tuple& rest, const Dict* keywords) {
  if (name.is_missing()) {
    return vm.raise(Exc::TypeError, "methodcaller needs at least one argument, the method name");
  }
  if (!unwrap(name).is<Str>()) return vm.raise(Exc::TypeError, "method name must be a string");
  MethodCaller* made = TRY(make_getter<MethodCaller>(vm, unwrap(name), rest));
  made->keywords = keywords;
  return made;
}

Outcome method_caller_call(Vm& vm, const MethodCaller& self, Value object) {
  Values arguments = self.arguments->items();
  Result<Value> method = vm.immediate(get_attribute(vm, object, *arguments[0].as<Str>()));
  if (method.ok()) return vm.defer(method.take(), {}, arguments.subspan(1), self.keywords);
  if (!vm.wants_guest()) return Failure{};
  return vm.defer(TRY(vm.resolve("_prelude.operator_module.call_method"_library)), {object},
                  arguments, self.keywords);
}

constexpr Member kMethodCallerMembers[] = {
    constructor<method_caller_new>("methodcaller(name=?, /, *args, **kwargs)"),
    method<method_caller_call>("__call__(self, obj, /)"),
    method<getter_repr<MethodCaller>>("__repr__(self, /)"),
};
constinit const TypeSpec MethodCaller::kType{.name = "operator.methodcaller",
                                             .members = kMethodCallerMembers,
                                             .layout = layout_of<MethodCaller>()};

// --- The module ---

// A function under its plain name, and under that of its special method.
#define BOTH(name, stem, parameters, ...) \
  function<__VA_ARGS__>(name parameters), function<__VA_ARGS__>("__" stem "__" parameters)
#define BINARY(name, stem, op)                                      \
  BOTH(name, stem, "(a, b, /)", apply_binary<BinaryOp::op, false>), \
      BOTH("i" stem, "i" stem, "(a, b, /)", apply_binary<BinaryOp::op, true>)

constexpr Member kMembers[] = {
    BINARY("add", "add", Add),
    BINARY("sub", "sub", Subtract),
    BINARY("mul", "mul", Multiply),
    BINARY("matmul", "matmul", MatrixMultiply),
    BINARY("truediv", "truediv", Divide),
    BINARY("floordiv", "floordiv", FloorDivide),
    BINARY("mod", "mod", Modulo),
    BINARY("pow", "pow", Power),
    BINARY("lshift", "lshift", ShiftLeft),
    BINARY("rshift", "rshift", ShiftRight),
    BINARY("and_", "and", BitAnd),
    BINARY("xor", "xor", BitXor),
    BINARY("or_", "or", BitOr),
    BOTH("neg", "neg", "(a, /)", apply_unary<Slot::Negate>),
    BOTH("pos", "pos", "(a, /)", apply_unary<Slot::Positive>),
    BOTH("inv", "inv", "(a, /)", apply_unary<Slot::Invert>),
    BOTH("invert", "invert", "(a, /)", apply_unary<Slot::Invert>),
    BOTH("not_", "not", "(a, /)", is_false),
    BOTH("index", "index", "(a, /)", index_of),
    BOTH("concat", "concat", "(a, b, /)", concatenate<false>),
    BOTH("iconcat", "iconcat", "(a, b, /)", concatenate<true>),
    BOTH("contains", "contains", "(a, b, /)", contains),
    BOTH("getitem", "getitem", "(a, b, /)", get_item),
    BOTH("setitem", "setitem", "(a, b, c, /)", set_item),
    BOTH("delitem", "delitem", "(a, b, /)", delete_item),
    BOTH("call", "call", "(obj, /, *args, **kwargs)", call_with),
    function<is_true>("truth(a, /)"),
    function<is_same>("is_(a, b, /)"),
    function<is_not_same>("is_not(a, b, /)"),
    function<is_none>("is_none(a, /)"),
    function<is_not_none>("is_not_none(a, /)"),
    in_prelude(Member::Role::Function, "abs(a, /)", "builtins.abs"_library),
    in_prelude(Member::Role::Function, "__abs__(a, /)", "builtins.abs"_library),
    in_prelude(Member::Role::Function, "countOf(a, b, /)",
               "_prelude.operator_module.count_of"_library),
    in_prelude(Member::Role::Function, "indexOf(a, b, /)",
               "_prelude.operator_module.position_of"_library),
    in_prelude(Member::Role::Function, "length_hint(obj, default=0, /)",
               "_prelude.operator_module.length_hint"_library),
    exported(ItemGetter::kType),
    exported(AttributeGetter::kType),
    exported(MethodCaller::kType),
#define X(op, symbol, stem) BOTH(stem, stem, "(a, b, /)", apply_comparison<Comparison::op>),
    CLOCHE_COMPARISONS(X)
#undef X
};

#undef BINARY
#undef BOTH

}  // namespace

extern constinit const ModuleSpec kOperatorModule{.name = "operator", .members = kMembers};

}  // namespace cloche
