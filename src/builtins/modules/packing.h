// Numbers as fixed-size bytes, for struct and array.
#pragma once

#include "vm/protocols.h"

namespace cloche {

// "Native" is little-endian with 64-bit longs, on every platform.
enum class ByteOrder : uint8_t { Little, Big };

// `size` is at most 8.
uint64_t load_bits(const char* from, size_t size, ByteOrder order);
void store_bits(char* to, size_t size, ByteOrder order, uint64_t bits);

Result<Value> integer_from_bits(Vm& vm, uint64_t bits, size_t size, bool is_signed);
// False if the exact int `number` is out of range.
bool integer_to_bits(Value number, size_t size, bool is_signed, uint64_t& bits);

// IEEE 754 formats of 2, 4 or 8 bytes. A number too large for one becomes an infinity.
double real_from_bits(uint64_t bits, size_t size);
uint64_t real_to_bits(double number, size_t size);

}  // namespace cloche
