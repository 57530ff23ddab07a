// The special methods that the VM looks up, each cached in every Type.
#pragma once

#include <cstdint>

namespace cloche {

// X(name, symbol, stem): __stem__, __rstem__ and __istem__. In the order of the opcodes.
#define CLOCHE_BINARY_OPERATORS(X) \
  X(Add, "+", "add")               \
  X(Subtract, "-", "sub")          \
  X(Multiply, "*", "mul")          \
  X(MatrixMultiply, "@", "matmul") \
  X(Divide, "/", "truediv")        \
  X(FloorDivide, "//", "floordiv") \
  X(Modulo, "%", "mod")            \
  X(Power, "**", "pow")            \
  X(ShiftLeft, "<<", "lshift")     \
  X(ShiftRight, ">>", "rshift")    \
  X(BitAnd, "&", "and")            \
  X(BitXor, "^", "xor")            \
  X(BitOr, "|", "or")              \
  X(DivMod, "divmod()", "divmod")

#define CLOCHE_COMPARISONS(X) \
  X(Less, "<", "lt")          \
  X(LessEqual, "<=", "le")    \
  X(Equal, "==", "eq")        \
  X(NotEqual, "!=", "ne")     \
  X(Greater, ">", "gt")       \
  X(GreaterEqual, ">=", "ge")

// X(name, stem)
#define CLOCHE_OTHER_SLOTS(X)       \
  X(Negate, "neg")                  \
  X(Positive, "pos")                \
  X(Invert, "invert")               \
  X(Bool, "bool")                   \
  X(Len, "len")                     \
  X(Hash, "hash")                   \
  X(Repr, "repr")                   \
  X(Str, "str")                     \
  X(Format, "format")               \
  X(Index, "index")                 \
  X(Float, "float")                 \
  X(GetItem, "getitem")             \
  X(SetItem, "setitem")             \
  X(DelItem, "delitem")             \
  X(Missing, "missing")             \
  X(Contains, "contains")           \
  X(Iter, "iter")                   \
  X(Next, "next")                   \
  X(Await, "await")                 \
  X(Call, "call")                   \
  X(New, "new")                     \
  X(Init, "init")                   \
  X(GetAttribute, "getattribute")   \
  X(GetAttr, "getattr")             \
  X(SetAttr, "setattr")             \
  X(DelAttr, "delattr")             \
  X(Get, "get")                     \
  X(Set, "set")                     \
  X(Delete, "delete")               \
  X(InstanceCheck, "instancecheck") \
  X(SubclassCheck, "subclasscheck")

#define X(name, ...) name,
enum class BinaryOp : uint8_t { CLOCHE_BINARY_OPERATORS(X) };
enum class Comparison : uint8_t { CLOCHE_COMPARISONS(X) };

enum class Slot : uint8_t {
  CLOCHE_COMPARISONS(X) CLOCHE_OTHER_SLOTS(X)
#undef X
#define X(name, ...) name, Reflected##name, InPlace##name,
      CLOCHE_BINARY_OPERATORS(X)
#undef X
          Count
};

}  // namespace cloche
