// The baseline instruction set. The enum, the dispatch table, the disassembler and the verifier
// all derive from this one table.
#pragma once

#include <cstdint>

namespace cloche {

// What an instruction's argument means.
enum class Operand : uint8_t {
  None,
  Number,     // described by the row
  Constant,   // an index into CodeUnit::constants
  Local,      // a local slot
  Global,     // an index into CodeUnit::globals
  Site,       // an index into CodeUnit::sites; each instruction has a site of its own
  Child,      // an index into CodeUnit::children
  Intrinsic,  // an Intrinsic
  Forward,    // instructions to skip, counted from the next one
  Backward,   // instructions to go back, counted from the next one
};

// X(name, operand, pops, pushes, "stack before -- after"). `n` is the argument. The counts are for
// falling through; a row says what a taken jump leaves where that differs.
// clang-format off
#define CLOCHE_OPCODES(X)                                                                          \
  X(Pop,            None,      1,         0,     "value --")                                       \
  X(Copy,           Number,    n,         n + 1, "value (n-1 more) -- value (n-1 more) value")     \
  X(Swap,           Number,    n,         n,     "a (n-2 more) b -- b (n-2 more) a")               \
  X(LoadConst,      Constant,  0,         1,     "-- value")                                       \
  X(LoadIntrinsic,  Intrinsic, 0,         1,     "-- value")                                       \
                                                                                                   \
  X(LoadLocal,      Local,     0,         1,     "-- value; raises when unbound")                  \
  X(StoreLocal,     Local,     1,         0,     "value --")                                       \
  X(DeleteLocal,    Local,     0,         0,     "--; raises when unbound")                        \
  X(ClearLocal,     Local,     0,         0,     "--; unbinds, bound or not")                      \
  X(MakeCell,       Local,     0,         0,     "--; moves what the slot holds into a new cell")  \
  X(CopyCaptures,   None,      0,         0,     "--; the function's cells fill the last slots")   \
  X(LoadCell,       Local,     0,         1,     "-- value")                                       \
  X(StoreCell,      Local,     1,         0,     "value --")                                       \
  X(DeleteCell,     Local,     0,         0,     "--")                                             \
  X(LoadGlobal,     Global,    0,         1,     "-- value; falls back to the builtins")           \
  X(StoreGlobal,    Global,    1,         0,     "value --")                                       \
  X(DeleteGlobal,   Global,    0,         0,     "--")                                             \
  X(FindName,       Site,      1,         1,     "namespace -- value, or MISSING")                 \
  X(JumpIfFound,    Forward,   1,         0,     "MISSING --; jumps keeping any other value")      \
                                                                                                   \
  X(LoadAttr,       Site,      1,         1,     "object -- value")                                \
  X(LoadMethod,     Site,      1,         2,     "object -- two values for CallMethod")            \
  X(StoreAttr,      Site,      2,         0,     "value object --")                                \
  X(DeleteAttr,     Site,      1,         0,     "object --")                                      \
  X(LoadItem,       None,      2,         1,     "object key -- value")                            \
  X(StoreItem,      None,      3,         0,     "value object key --")                            \
  X(DeleteItem,     None,      2,         0,     "object key --")                                  \
                                                                                                   \
  X(Add,            Number,    2,         1,     "a b -- a+b; n is 1 for a+=b, here and below")    \
  X(Subtract,       Number,    2,         1,     "a b -- a-b")                                     \
  X(Multiply,       Number,    2,         1,     "a b -- a*b")                                     \
  X(MatrixMultiply, Number,    2,         1,     "a b -- a@b")                                     \
  X(Divide,         Number,    2,         1,     "a b -- a/b")                                     \
  X(FloorDivide,    Number,    2,         1,     "a b -- a//b")                                    \
  X(Modulo,         Number,    2,         1,     "a b -- a%b")                                     \
  X(Power,          Number,    2,         1,     "a b -- a**b")                                    \
  X(ShiftLeft,      Number,    2,         1,     "a b -- a<<b")                                    \
  X(ShiftRight,     Number,    2,         1,     "a b -- a>>b")                                    \
  X(BitAnd,         Number,    2,         1,     "a b -- a&b")                                     \
  X(BitXor,         Number,    2,         1,     "a b -- a^b")                                     \
  X(BitOr,          Number,    2,         1,     "a b -- a|b")                                     \
  X(Negate,         None,      1,         1,     "a -- -a")                                        \
  X(Positive,       None,      1,         1,     "a -- +a")                                        \
  X(Invert,         None,      1,         1,     "a -- ~a")                                        \
  X(Not,            None,      1,         1,     "a -- not a")                                     \
  X(Less,           None,      2,         1,     "a b -- a<b")                                     \
  X(LessEqual,      None,      2,         1,     "a b -- a<=b")                                    \
  X(Equal,          None,      2,         1,     "a b -- a==b")                                    \
  X(NotEqual,       None,      2,         1,     "a b -- a!=b")                                    \
  X(Greater,        None,      2,         1,     "a b -- a>b")                                     \
  X(GreaterEqual,   None,      2,         1,     "a b -- a>=b")                                    \
  X(Is,             None,      2,         1,     "a b -- a is b")                                  \
  X(In,             None,      2,         1,     "a b -- a in b")                                  \
                                                                                                   \
  X(Jump,           Forward,   0,         0,     "--")                                             \
  X(Loop,           Backward,  0,         0,     "--; the only way back, and one step")            \
  X(JumpIfFalse,    Forward,   1,         0,     "value --")                                       \
  X(JumpIfTrue,     Forward,   1,         0,     "value --")                                       \
  X(GetIter,        None,      1,         1,     "iterable -- iterator")                           \
  X(ForIter,        Forward,   1,         2,     "iterator -- iterator item; at the end pops it")  \
                                                                                                   \
  X(BuildTuple,     Number,    n,         1,     "items -- tuple")                                 \
  X(BuildList,      Number,    n,         1,     "items -- list")                                  \
  X(BuildSet,       Number,    n,         1,     "items -- set")                                   \
  X(BuildDict,      Number,    2 * n,     1,     "key value ... -- dict")                          \
  X(BuildSlice,     None,      3,         1,     "start stop step -- slice")                       \
  X(BuildString,    Number,    n,         1,     "strings -- string")                              \
  X(ListAppend,     Number,    n + 1,     n,     "list (n-1 more) item -- list (n-1 more)")        \
  X(SetAdd,         Number,    n + 1,     n,     "set (n-1 more) item -- set (n-1 more)")          \
  X(DictAdd,        Number,    n + 2,     n,     "dict (n-1 more) key value -- dict (n-1 more)")   \
  X(Unpack,         Number,    1,         n,     "iterable -- last ... first")                     \
  X(Format,         None,      1,         1,     "value -- format(value)")                         \
  X(FormatWithSpec, None,      2,         1,     "value spec -- format(value, spec)")              \
                                                                                                   \
  X(MakeFunction,   Child,     0,         1,     "-- function; captures this frame's cells")       \
  X(SetFunctionPart, Number,   2,         1,     "value function -- function; n: FunctionPart")    \
  X(Call,           Number,    n + 1,     1,     "callee arguments -- result")                     \
  X(CallMethod,     Number,    n + 2,     1,     "(LoadMethod's two) arguments -- result")         \
  X(CallNamed,      Number,    n + 2,     1,     "callee arguments names -- result")               \
  X(CallMethodNamed, Number,   n + 3,     1,     "(LoadMethod's two) arguments names -- result")   \
  X(CallSpread,     None,      3,         1,     "callee iterable dict-or-None -- result")         \
  X(Return,         None,      1,         0,     "value --; drops whatever else is stacked")       \
                                                                                                   \
  X(MakeGenerator,  None,      0,         1,     "-- None; returns this frame, not yet started")   \
  X(Yield,          None,      1,         1,     "value -- sent")                                  \
  X(GetDelegate,    None,      1,         1,     "iterable -- generator, for `yield from`")        \
  X(GetAwaitable,   None,      1,         1,     "awaitable -- generator, for `await`")            \
  X(Delegate,       None,      2,         1,     "generator None -- what it returns")              \
                                                                                                   \
  X(Raise,          Number,    n,         0,     "[exception [cause]] --")                         \
  X(Reraise,        None,      1,         0,     "exception --; no new context or traceback line") \
  X(BeginHandling,  None,      1,         2,     "exception -- previous exception")                \
  X(EndHandling,    None,      1,         0,     "previous --")                                    \
  X(MatchException, None,      2,         2,     "exception classes -- exception bool")
// clang-format on

enum class Op : uint8_t {
#define X(name, ...) name,
  CLOCHE_OPCODES(X)
#undef X
};

enum class FunctionPart : uint8_t {
  Defaults,         // a tuple for the last positional parameters
  KeywordDefaults,  // a dict by name
  Annotations,      // whatever the prelude needs to evaluate them when asked
  TypeParameters,   // a tuple
};

// The opcode in the low byte and the argument above it.
using Instruction = uint32_t;
constexpr uint32_t kMaxArgument = (1U << 24) - 1;

constexpr Instruction instruction(Op op, uint32_t argument = 0) {
  return static_cast<uint32_t>(op) | argument << 8;
}
constexpr Op op_of(Instruction word) { return static_cast<Op>(word & 0xFF); }
constexpr uint32_t argument_of(Instruction word) { return word >> 8; }

}  // namespace cloche
