// Turns plain C++ functions into builtins. docs/internals.md has the guide.
#pragma once

#include <optional>
#include <utility>

#include "vm/protocols.h"

namespace cloche {

// Parameter types, beyond Value, bool, int64_t, double, object references and pointers.

// Any int, through __index__.
struct Integer {
  Value value;
};
// An index that is clamped to 64 bits, as slice bounds are.
struct Clamped {
  int64_t value;
};
// All the items of an iterable: see drain(). `owner` may be the caller's own list or tuple, unless
// `is_fresh` says that it is a new list.
struct Items : Values {
  Value owner;
  bool is_fresh;
};
// A source over an iterable: see iterate().
struct Source {
  Value iterator;
};
// bytes, bytearray and the like.
struct BytesLike : std::string_view {};

// How a value that may be empty goes to library code.
inline Value or_missing(Value value) { return value.is_empty() ? Value::missing() : value; }
// The leaf of a method that gives `self`.
inline Value itself(Vm&, Value self) { return self; }
// What a message puts after a noun that it counts.
constexpr const char* plural(uint64_t count) { return count == 1 ? "" : "s"; }

// Raises TypeError for a descriptor of the class `owner` that was used on an `object` of another.
Failure raise_misapplied(Vm& vm, const Str& name, MessagePart owner, Value object);
// Ties the conversion that was just asked for to the parameter at `position`.
Failure blame_argument(Vm& vm, size_t position);
// After a leaf has failed: hands over to guest code, if that is what it needs.
Outcome recover_builtin(Vm& vm, const Builtin& builtin, Value* arguments);
// Binds arguments to parameters and calls. The last `names->size` arguments are keywords.
Outcome call_builtin(Vm& vm, const Builtin& builtin, Values arguments, const Tuple* names);
// Calls with one value for each parameter.
inline Outcome call_bound(Vm& vm, const Builtin& builtin, Value* arguments) {
  Outcome outcome = builtin.leaf(vm, arguments, builtin);
  return outcome.failed() ? recover_builtin(vm, builtin, arguments) : outcome;
}

namespace binder {

// One argument on its way to a parameter.
struct Argument {
  Vm& vm;
  Value& value;
  const Builtin& builtin;
  size_t position;
};

[[gnu::cold]] Failure wrong_type(Vm& vm, Value value, const Builtin& builtin, size_t position,
                                 std::string_view expected);
std::string_view name_of(Kind kind);
Result<Items> drain_argument(Vm& vm, Value& value);

template <class T>
Result<T> blaming(const Argument& in, Result<T> result) {
  return result.ok() ? result : blame_argument(in.vm, in.position);
}

// The T inside an instance of a subclass.
template <class T>
[[gnu::noinline]] Result<T*> payload(Vm& vm, Value value, const Builtin& builtin, size_t position) {
  if (T* found = unwrap(value).as<T>()) return found;
  std::string_view expected = "set";
  if constexpr (requires { T::kType; }) {
    expected = T::kType.name;
  } else if constexpr (requires { T::kKind; }) {
    expected = name_of(T::kKind);
  }
  return wrong_type(vm, value, builtin, position, expected);
}

template <class T>
[[gnu::always_inline]] inline Result<T*> object(const Argument& in) {
  using Plain = std::remove_const_t<T>;
  Plain* found = in.value.is<Plain>()
                     ? static_cast<Plain*>(in.value.object())
                     : TRY(payload<Plain>(in.vm, in.value, in.builtin, in.position));
  if constexpr (!std::is_const_v<T>) TRY(in.vm.check_writable(*found));
  return found;
}

// How to make a parameter of type T. A module may add specialisations of its own.
template <class T>
struct Parameter;

template <>
struct Parameter<Value> {
  static Result<Value> from(const Argument& in) { return in.value; }
};
template <>
struct Parameter<bool> {
  static Result<bool> from(const Argument& in) {
    return in.value.is_bool() ? in.value.is_true() : blaming(in, truth(in.vm, in.value));
  }
};
template <>
struct Parameter<int64_t> {
  static Result<int64_t> from(const Argument& in) {
    if (in.value.is_small_int()) return in.value.as_small_int();
    return blaming(in, to_int64(in.vm, in.value));
  }
};
template <>
struct Parameter<Clamped> {
  static Result<Clamped> from(const Argument& in) {
    if (in.value.is_small_int()) return Clamped{in.value.as_small_int()};
    return Clamped{TRY(blaming(in, to_clamped_int64(in.vm, in.value)))};
  }
};
template <>
struct Parameter<Integer> {
  static Result<Integer> from(const Argument& in) {
    if (in.value.is_small_int()) return Integer{in.value};
    return Integer{TRY(blaming(in, to_index(in.vm, in.value)))};
  }
};
template <>
struct Parameter<double> {
  static Result<double> from(const Argument& in) {
    if (in.value.is_small_float()) return in.value.as_small_float();
    return blaming(in, to_double(in.vm, in.value));
  }
};
template <>
struct Parameter<Items> {
  static Result<Items> from(const Argument& in) {
    return blaming(in, drain_argument(in.vm, in.value));
  }
};
template <>
struct Parameter<Source> {
  static Result<Source> from(const Argument& in) {
    in.value = TRY(blaming(in, iterate(in.vm, in.value)));
    return Source{in.value};
  }
};
template <>
struct Parameter<BytesLike> {
  static Result<BytesLike> from(const Argument& in) {
    BytesLike bytes;
    if (get_bytes(in.value, bytes)) return bytes;
    return wrong_type(in.vm, in.value, in.builtin, in.position, {});
  }
};
template <class T>
struct Parameter<T&> {
  [[gnu::always_inline]] static Result<T*> from(const Argument& in) { return object<T>(in); }
};
template <class T>
struct Parameter<T*> {
  static Result<T*> from(const Argument& in) {
    if (in.value.is_none() || in.value.is_missing()) return static_cast<T*>(nullptr);
    return object<T>(in);
  }
};
template <class T>
struct Parameter<std::optional<T>> {
  static Result<std::optional<T>> from(const Argument& in) {
    if (in.value.is_none() || in.value.is_missing()) return std::optional<T>();
    return std::optional<T>(TRY(Parameter<T>::from(in)));
  }
};

template <class T>
[[gnu::always_inline]] inline Outcome outcome_of(Vm& vm, T result) {
  if constexpr (std::is_same_v<T, bool>) {
    return Value::boolean(result);
  } else if constexpr (std::is_unsigned_v<T>) {
    return result <= uint64_t{Value::kMaxInt} ? Value::small_int(static_cast<int64_t>(result))
                                              : make_unsigned(vm, result);
  } else if constexpr (std::is_integral_v<T>) {
    return make_int(vm, result);
  } else if constexpr (std::is_floating_point_v<T>) {
    return make_float(vm, result);
  } else if constexpr (std::is_convertible_v<T, Outcome>) {
    return result;
  } else {
    return outcome_of(vm, TRY(result));
  }
}

template <auto kFunction, class Signature = decltype(kFunction)>
struct Thunk;

template <auto kFunction, class Returned, class... Parameters>
struct Thunk<kFunction, Returned (*)(Vm&, Parameters...)> {
  static constexpr uint8_t kArity = sizeof...(Parameters);

  static Outcome leaf(Vm& vm, Value* arguments, const Builtin& builtin) {
    return convert<Parameters...>(vm, arguments, builtin);
  }

  template <class Next, class... Rest>
  [[gnu::always_inline]] static Outcome convert(Vm& vm, Value* arguments, const Builtin& builtin,
                                                auto&... ready) {
    constexpr size_t kPosition = sizeof...(ready);
    auto made = TRY(Parameter<Next>::from({vm, arguments[kPosition], builtin, kPosition}));
    if constexpr (std::is_reference_v<Next>) {
      return convert<Rest...>(vm, arguments, builtin, ready..., *made);
    } else {
      return convert<Rest...>(vm, arguments, builtin, ready..., made);
    }
  }

  template <int = 0>
  [[gnu::always_inline]] static Outcome convert(Vm& vm, Value*, const Builtin&, auto&... ready)
    requires(sizeof...(ready) == kArity)
  {
    if constexpr (std::is_void_v<Returned>) {
      kFunction(vm, ready...);
      return Value::none();
    } else {
      return outcome_of(vm, kFunction(vm, ready...));
    }
  }
};

template <auto kFunction>
constexpr Member member(Member::Role role, std::string_view signature) {
  return {role, signature, Thunk<kFunction>::leaf, Thunk<kFunction>::kArity};
}

}  // namespace binder

// A module's function, or a static method.
template <auto kFunction>
constexpr Member function(std::string_view signature) {
  return binder::member<kFunction>(Member::Role::Function, signature);
}
template <auto kFunction>
constexpr Member method(std::string_view signature) {
  return binder::member<kFunction>(Member::Role::Method, signature);
}
template <auto kFunction>
constexpr Member class_method(std::string_view signature) {
  return binder::member<kFunction>(Member::Role::ClassMethod, signature);
}
// What calling the type does: "list(iterable=(), /)". It makes a value of exactly that type, and
// __new__ for subclasses derives from it. If the type has __init__, that __new__ passes no
// arguments.
template <auto kFunction>
constexpr Member constructor(std::string_view signature) {
  return binder::member<kFunction>(Member::Role::Constructor, signature);
}
// kFunction(vm, self)
template <auto kFunction>
constexpr Member getter(std::string_view name) {
  return binder::member<kFunction>(Member::Role::Getter, name);
}
// kFunction(vm, self, value), listed after its getter. `value` is MISSING for a deletion.
template <auto kFunction>
constexpr Member setter(std::string_view name) {
  return binder::member<kFunction>(Member::Role::Setter, name);
}
// kFunction(vm), called once per process.
template <auto kFunction>
constexpr Member constant(std::string_view name) {
  return binder::member<kFunction>(Member::Role::Constant, name);
}
// A builtin with no leaf: `function` gets one positional argument for each parameter.
constexpr Member in_prelude(Member::Role role, std::string_view signature,
                            const LibraryName& function) {
  return Member{role, signature}.or_else(function);
}
constexpr Member prelude_method(std::string_view signature, const LibraryName& function) {
  return in_prelude(Member::Role::Method, signature, function);
}
// A type in a module, by default under its own name.
constexpr Member exported(const TypeSpec& type, std::string_view name = {}) {
  return {.role = Member::Role::Type, .signature = name, .type = &type};
}
// A type that no module has. Some table must list it, so that a snapshot can name it: by default as
// its spec does.
constexpr Member unexported(const TypeSpec& type, std::string_view name = {}) {
  return {.role = Member::Role::Unexported, .signature = name, .type = &type};
}
// Members that another table lists.
constexpr Member include(const Members& members) {
  return {.role = Member::Role::Include, .signature = {}, .included = &members};
}
// __hash__ = None
constexpr Member unhashable() { return {Member::Role::Constant, "__hash__"}; }

}  // namespace cloche
