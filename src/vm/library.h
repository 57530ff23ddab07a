// Builtin types, functions and modules as constant tables. The objects that they describe are built
// on first use, once per process, and frozen.
#pragma once

#include "vm/exception.h"
#include "vm/outcome.h"
#include "vm/tracer.h"

namespace cloche {

struct Builtin;
struct Member;

// An object of the library, by its "module.attribute" path. See Vm::resolve().
struct LibraryName {
  std::string_view path;
  mutable uint64_t known = 0;
};

template <Literal kPath>
inline constinit const LibraryName kLibraryName{kPath.view()};

// "_prelude.sorting.merge_sort"_library
template <Literal kPath>
constexpr const LibraryName& operator""_library() {
  return kLibraryName<kPath>;
}

// `arguments` has one value for each parameter.
using Leaf = Outcome (*)(Vm& vm, Value* arguments, const Builtin& self);

struct Members {
  const Member* data = nullptr;
  size_t size = 0;

  constexpr Members() = default;
  template <size_t kSize>
  constexpr Members(const Member (&members)[kSize]) : data(members), size(kSize) {}
};

// One name of a type or module. binder.h has the functions that make these.
struct Member {
  enum class Role : uint8_t {
    Function,  // also a static method
    Method,
    ClassMethod,
    Getter,
    Setter,
    Constructor,
    Constant,  // `leaf` is called once, with no arguments
    Type,
    Unexported,  // a type that only snapshots know by name
    Include,
  };

  Role role;
  std::string_view signature;  // or just the name
  Leaf leaf = nullptr;
  uint8_t arity = 0;  // of `leaf`
  const LibraryName* fallback = nullptr;
  const TypeSpec* type = nullptr;
  const Members* included = nullptr;

  // When the leaf needs guest code, `function` is called in its place, with one positional argument
  // for each parameter.
  constexpr Member or_else(const LibraryName& function) const {
    Member member = *this;
    member.fallback = &function;
    return member;
  }
};

// A heap type that only the builtins know. T has `static const TypeSpec kType` and fields().
struct Native : Object {
  static constexpr Kind kKind = Kind::Native;

  const TypeSpec* spec;

  template <class T>
  static bool is_a(const Object& object) {
    if (object.kind != Kind::Native) return false;
    if constexpr (requires { T::kType; })
      return static_cast<const Native&>(object).spec == &T::kType;
    return true;
  }
  void fields(Tracer& visit);
};

// What the VM can do with a Native without knowing its type.
struct NativeLayout {
  size_t size = 0;
  void (*trace)(Native&, Tracer&) = nullptr;
  void (*archive)(Native&, Archive&) = nullptr;
  bool (*is_sound)(Vm&, const Native&) = nullptr;
  Result<Value> (*next)(Vm&, Native&) = nullptr;
  std::string_view (*bytes)(const Native&) = nullptr;
  uint32_t (*tuple_index)(const Native&) = nullptr;
};

// A T with `Result<Value> next(Vm&)` is a native iterator: it gives an empty value at its end, and
// never needs guest code. A T with `std::string_view bytes() const` is bytes-like. A T with
// `uint32_t tuple_index() const` is a data descriptor that gives that item of a tuple.
template <class T>
constexpr NativeLayout layout_of() {
  NativeLayout layout;
  layout.size = sizeof(T);
  layout.trace = [](Native& self, Tracer& visit) { static_cast<T&>(self).fields(visit); };
  layout.archive = [](Native& self, Archive& visit) { static_cast<T&>(self).fields(visit); };
  if constexpr (requires(const T& self, Vm& vm) { self.is_sound(vm); }) {
    layout.is_sound = [](Vm& vm, const Native& self) {
      return static_cast<const T&>(self).is_sound(vm);
    };
  }
  if constexpr (requires(T& self, Vm& vm) { self.next(vm); }) {
    layout.next = [](Vm& vm, Native& self) { return static_cast<T&>(self).next(vm); };
  }
  if constexpr (requires(const T& self) { self.bytes(); }) {
    layout.bytes = [](const Native& self) { return static_cast<const T&>(self).bytes(); };
  }
  if constexpr (requires(const T& self) { self.tuple_index(); }) {
    layout.tuple_index = [](const Native& self) {
      return static_cast<const T&>(self).tuple_index();
    };
  }
  return layout;
}

struct TypeSpec {
  std::string_view name;  // "list", "collections.deque"
  Members members;
  NativeLayout layout;
  const TypeSpec* base = nullptr;  // null for `object`
  const TypeSpec* second_base = nullptr;
  bool subclassable = false;
  bool is_iterator = false;  // gets __iter__ and __next__; implied by layout.next
  bool is_generic = false;   // gets __class_getitem__
  std::string_view doc;
  mutable Type* built = nullptr;
};

// Made of `members`, or by running `source`. Only the library may import a name that starts with _.
struct ModuleSpec {
  std::string_view name;
  Members members;
  std::string_view source;
  mutable Module* built = nullptr;
  mutable const ModuleSpec* built_after = nullptr;  // the module that was finished before this one
};

// X(name) for each type that the VM must be able to name.
#define CLOCHE_CORE_TYPES(X) \
  X(Object)                  \
  X(Type)                    \
  X(None)                    \
  X(NotImplemented)          \
  X(Ellipsis)                \
  X(Bool)                    \
  X(Int)                     \
  X(Float)                   \
  X(Str)                     \
  X(Bytes)                   \
  X(Tuple)                   \
  X(List)                    \
  X(Dict)                    \
  X(Set)                     \
  X(FrozenSet)               \
  X(Slice)                   \
  X(Cell)                    \
  X(Function)                \
  X(BuiltinFunction)         \
  X(BuiltinMethod)           \
  X(Getter)                  \
  X(Method)                  \
  X(Generator)               \
  X(Coroutine)               \
  X(AsyncGenerator)          \
  X(Module)                  \
  X(Property)                \
  X(ClassMethod)             \
  X(StaticMethod)            \
  X(SlotMember)              \
  X(Super)                   \
  X(Traceback)               \
  X(ListIterator)            \
  X(TupleIterator)           \
  X(RangeIterator)

enum class CoreType : uint8_t {
#define X(name) name,
  CLOCHE_CORE_TYPES(X)
#undef X
};

// The tables that the VM is handed. A process has one.
struct Library {
  const TypeSpec* const* core_types;                  // by CoreType
  const TypeSpec* exceptions;                         // by Exc
  std::span<const ModuleSpec* const> native_modules;  // `builtins` first
  const std::span<const ModuleSpec>* source_modules;  // sorted by name

  const ModuleSpec* find_module(std::string_view name) const;
};

// A function, method or attribute written in C++. Always frozen.
struct Builtin : Object {
  static constexpr Kind kKind = Kind::Builtin;
  static constexpr size_t kMaxParameters = 16;

  struct Parameter {
    Str* name;
    Value fallback;  // its default; empty when required

    void fields(auto& visit) { visit(name, fallback); }
  };

  Leaf leaf;
  Member::Role role;
  // Parameters come in the order of the signature.
  uint8_t positional_only;
  uint8_t positional;
  uint8_t required;  // of the positional ones
  bool has_star_args;
  bool has_star_keywords;
  Buffer<Parameter> parameters;
  const LibraryName* fallback;
  std::string_view signature;
  Str* name;
  Type* owner;      // null in a module
  Str* module;      // null in a type
  Builtin* setter;  // of a getter that has one; it is passed MISSING to delete

  void fields(auto& visit) { visit(parameters, name, owner, module, setter); }
};

Type& build_type(const Library& library, const TypeSpec& spec);
// Fails, raising in `vm`, only when the process is out of memory or the library has a bug.
Result<Module*> load_module(Vm& vm, const ModuleSpec& spec);
// The module that was finished last, or null.
const ModuleSpec* latest_module();

}  // namespace cloche
