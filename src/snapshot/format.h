// The numbers that docs/snapshots.md describes. Every enum here is append-only.
#pragma once

#include <cstdint>

#include "vm/value.h"

namespace cloche::snapshot {

// Of the encoding, and of the fields of the heap types.
constexpr uint16_t kFormat = 1;
// Of the library. It rises in each release that adds a name, a type or an opcode.
constexpr uint16_t kEdition = 1;

// Where the bytes are going. A fork's stay in this process, so they hold the addresses of library
// objects and need no checking.
enum class Purpose : uint8_t { Storage, Fork };

// A value starts with a number, whose low two bits say what the rest of it is.
enum class Token : uint8_t {
  Reference,  // to the object that came after that many others
  Integer,    // folded
  Text,       // the size of a str, whose bytes follow
  Tag,
};
constexpr unsigned kTokenBits = 2;

// The kinds that need nothing but their fields().
#define CLOCHE_PLAIN_KINDS(X) \
  X(Cell)                     \
  X(Code)                     \
  X(Method)                   \
  X(Module)                   \
  X(Slice)                    \
  X(ExceptionState)           \
  X(Traceback)                \
  X(ListIterator)             \
  X(TupleIterator)            \
  X(RangeIterator)            \
  X(Property)                 \
  X(ClassMethod)              \
  X(StaticMethod)             \
  X(SlotMember)               \
  X(Super)                    \
  X(ResolvedKey)

enum class Tag : uint8_t {
  // Values that take no place among the objects.
  Empty,
  None,
  NotImplemented,
  False,
  True,
  Ellipsis,
  Missing,
  WideInteger,
  Real,
  EmptyTuple,
  Address,
  // The id() of the object that follows.
  Numbered,
  // Objects that are complete at once.
  Named,
  NamedStr,
  Float,
  BigInt,
  Bytes,
  SharedStr,
  SharedBytes,
  // Objects whose bodies come later, in the same order.
  Tuple,
  List,
  Dict,
  Set,
  FrozenSet,
  Instance,
  Type,
  Function,
  Generator,
  Native,
  Cell,
  Code,
  Method,
  Module,
  Slice,
  ExceptionState,
  Traceback,
  ListIterator,
  TupleIterator,
  RangeIterator,
  Property,
  ClassMethod,
  StaticMethod,
  SlotMember,
  Super,
  ResolvedKey,
};

// By Tag, from Empty.
constexpr Value kSingletons[] = {Value(),
                                 Value::none(),
                                 Value::not_implemented(),
                                 Value::boolean(false),
                                 Value::boolean(true),
                                 Value::ellipsis(),
                                 Value::missing()};

// The id() of a str of the library, from the hash of its text. A NamedStr stands for one with this
// number, and has an empty name if it is only a copy.
constexpr uint32_t serial_of_text(uint32_t hash) { return hash | 1U << 31; }

// In place of an instance's count of attributes: it keeps them in two dicts.
constexpr uint32_t kInDicts = 127;

}  // namespace cloche::snapshot
