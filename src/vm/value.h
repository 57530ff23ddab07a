// A guest value in eight bytes, and the header that every heap object starts with.
#pragma once

#include <bit>
#include <cstdint>

namespace cloche {

// The heap types that the VM itself looks into. All others are Native.
#define CLOCHE_KINDS(X) \
  X(Blob)               \
  X(Float)              \
  X(BigInt)             \
  X(Str)                \
  X(Bytes)              \
  X(Tuple)              \
  X(List)               \
  X(Dict)               \
  X(Set)                \
  X(FrozenSet)          \
  X(Slice)              \
  X(Cell)               \
  X(ResolvedKey)        \
  X(Code)               \
  X(CodeState)          \
  X(Function)           \
  X(Builtin)            \
  X(Method)             \
  X(Generator)          \
  X(Type)               \
  X(Shape)              \
  X(Instance)           \
  X(Module)             \
  X(Property)           \
  X(ClassMethod)        \
  X(StaticMethod)       \
  X(SlotMember)         \
  X(Super)              \
  X(ExceptionState)     \
  X(Traceback)          \
  X(ListIterator)       \
  X(TupleIterator)      \
  X(RangeIterator)      \
  X(Native)

enum class Kind : uint8_t {
  Free,
#define X(name) name,
  CLOCHE_KINDS(X)
#undef X
};

enum class Mark : uint8_t {
  None,
  Reached,  // only during a collection
  Frozen,   // immortal, shared by every sandbox, and never written
};

struct alignas(8) Object {
  Kind kind;
  Mark mark;
  uint8_t size_class;  // 0 for an object with a block of its own
  uint8_t flags;       // the kind's own
  uint32_t serial;     // id(), or 0 before its first use

  bool frozen() const { return mark == Mark::Frozen; }

  // Whether `object` is a T, for a T that has a kind to itself.
  template <class T>
  static bool is_a(const Object& object) {
    return object.kind == T::kKind;
  }
};

// The low bits are the tag:  ..1 a 63-bit integer   .10 a float   100 a singleton   000 a pointer.
// Equal bits mean `is`.
class Value {
 public:
  static constexpr int64_t kMaxInt = (int64_t{1} << 62) - 1;
  static constexpr int64_t kMinInt = -kMaxInt - 1;

  // Empty: no value at all, as in an unbound variable. Guests never see it.
  constexpr Value() = default;
  Value(const Object* object) : bits_(reinterpret_cast<uintptr_t>(object)) {}

  static constexpr Value none() { return singleton(0); }
  static constexpr Value not_implemented() { return singleton(1); }
  static constexpr Value boolean(bool truth) { return singleton(2 + (truth ? 1 : 0)); }
  static constexpr Value ellipsis() { return singleton(4); }
  // An argument that was left out, or a failed look-up. The prelude knows it as MISSING.
  static constexpr Value missing() { return singleton(5); }

  static constexpr bool fits(int64_t number) { return number >= kMinInt && number <= kMaxInt; }
  // `number` must fit; make_int() takes any.
  static constexpr Value small_int(int64_t number) {
    return from_bits(static_cast<uint64_t>(number) << 1 | 1);
  }
  // The bias makes two exponent bits spell the tag for zeros, infinities and 1e-38 to 1e38. For
  // other numbers the result is not is_small_float() and must be dropped; make_float() takes any.
  static constexpr Value try_small_float(double number) {
    return from_bits(std::rotl(std::bit_cast<uint64_t>(number) + kFloatBias, 4));
  }
  static constexpr Value from_bits(uint64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr bool operator==(const Value&) const = default;

  constexpr bool is_empty() const { return bits_ == 0; }
  constexpr bool is_none() const { return *this == none(); }
  constexpr bool is_missing() const { return *this == missing(); }
  constexpr bool is_not_implemented() const { return *this == not_implemented(); }
  constexpr bool is_bool() const { return (bits_ | 8) == boolean(true).bits_; }
  constexpr bool is_true() const { return *this == boolean(true); }
  constexpr bool is_small_int() const { return (bits_ & 1) != 0; }
  constexpr bool is_small_float() const { return (bits_ & 3) == 2; }
  constexpr bool is_object() const { return (bits_ & 7) == 0 && bits_ != 0; }

  constexpr int64_t as_small_int() const { return static_cast<int64_t>(bits_) >> 1; }
  constexpr double as_small_float() const {
    return std::bit_cast<double>(std::rotr(bits_, 4) - kFloatBias);
  }
  Object* object() const { return reinterpret_cast<Object*>(static_cast<uintptr_t>(bits_)); }

  // Exactly a T. An instance of a subclass is not: see unwrap().
  template <class T>
  bool is() const {
    return is_object() && T::template is_a<T>(*object());
  }
  // Null unless is<T>().
  template <class T>
  T* as() const {
    return is<T>() ? static_cast<T*>(object()) : nullptr;
  }

 private:
  static constexpr uint64_t kFloatBias = (uint64_t{128} << 52) + (uint64_t{2} << 60);

  static constexpr Value singleton(uint64_t index) { return from_bits(index << 3 | 4); }

  uint64_t bits_ = 0;
};

}  // namespace cloche
