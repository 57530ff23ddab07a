// Numbers that do not fit in a Value.
#pragma once

#include "vm/buffer.h"

namespace cloche {

// A float that is very large, very small, or a NaN, which needs an identity.
struct Float : Object {
  static constexpr Kind kKind = Kind::Float;

  double value;

  void fields(auto& visit) { visit(value); }
};

// An int for which Value::fits() is false.
struct BigInt : Object {
  static constexpr Kind kKind = Kind::BigInt;

  bool negative;
  uint32_t size;

  // Little-endian, with no leading zeros.
  std::span<const uint32_t> limbs() const {
    return {reinterpret_cast<const uint32_t*>(this + 1), size};
  }
  void fields(auto& visit) { visit(negative, limbs()); }
};

// Exactly an int, so not a bool.
inline bool is_int(Value value) { return value.is_small_int() || value.is<BigInt>(); }
inline bool is_float(Value value) { return value.is_small_float() || value.is<Float>(); }
// Of a value that is_float().
inline double float_of(Value value) {
  return value.is_small_float() ? value.as_small_float() : value.as<Float>()->value;
}

// Drops leading zeros, and gives a small int where that fits.
Result<Value> make_int(Vm& vm, bool negative, std::span<const uint32_t> limbs);
Result<Value> make_unsigned(Vm& vm, uint64_t number);
Result<Value> box_int(Vm& vm, int64_t number);
Result<Value> box_float(Vm& vm, double number);

inline Result<Value> make_int(Vm& vm, int64_t number) {
  return Value::fits(number) ? Value::small_int(number) : box_int(vm, number);
}
inline Result<Value> make_float(Vm& vm, double number) {
  Value small = Value::try_small_float(number);
  return small.is_small_float() && !__builtin_isnan(number) ? small : box_float(vm, number);
}

// CPython's hashes, by which equal numbers of any type hash alike. `number` is not a NaN.
int64_t hash_int(int64_t number);
int64_t hash_int(const BigInt& number);
int64_t hash_float(double number);

}  // namespace cloche
