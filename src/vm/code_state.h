// A sandbox's own copy of some code, with its inline caches.
#pragma once

#include "vm/library.h"

namespace cloche {

// Forms that exist only in a CodeState. Each takes the place of the first instruction of a baseline
// pair and leaves the second as it is, so positions hold and a slow path can run the two in turn.
// X(name, first, second)
#define CLOCHE_FUSED_OPCODES(X)              \
  X(LoadLocalLocal, LoadLocal, LoadLocal)    \
  X(LoadLocalInt, LoadLocal, LoadInt)        \
  X(LoadLocalAttr, LoadLocal, LoadAttr)      \
  X(LoadLocalMethod, LoadLocal, LoadMethod)  \
  X(LoadLocalItem, LoadLocal, LoadItem)      \
  X(ReturnLocal, LoadLocal, Return)          \
  X(StoreLoadLocal, StoreLocal, LoadLocal)   \
  X(StoreLocalLocal, StoreLocal, StoreLocal) \
  X(LoadConstItem, LoadConst, LoadItem)      \
  X(AddInt, LoadInt, Add)                    \
  X(SubtractInt, LoadInt, Subtract)          \
  X(ModuloInt, LoadInt, Modulo)              \
  X(LessInt, LoadInt, Less)                  \
  X(EqualInt, LoadInt, Equal)

enum class QuickOp : uint8_t {
#define X(name, ...) name,
  CLOCHE_OPCODES(X) LoadInt,  // a LoadConst of a small int that fits in the argument
  Halt,                       // ends Machine::run()
  CLOCHE_FUSED_OPCODES(X)
#undef X
};

constexpr QuickOp quick_op_of(Instruction word) { return static_cast<QuickOp>(word & 0xFF); }
constexpr Instruction instruction(QuickOp op, uint32_t argument = 0) {
  return instruction(static_cast<Op>(op), argument);
}

// What one attribute instruction did for the last two kinds of object that it met.
struct Site {
  enum class Kind : uint32_t {
    OwnSlot,     // slots[index]
    TupleItem,   // item `index` of the payload, if that is a tuple and long enough
    NewSlot,     // stores in slots[index], and `target` is the new Shape
    Shared,      // `target` points to the value, in a class's or module's dict
    Method,      // `target` is a function that takes the object first
    Descriptor,  // `target` is a data descriptor
  };

  struct Way {
    const void* key;  // see cache_key(); null when unused
    void* target;
    Kind kind;
    uint32_t index;
  };

  const Way* find(const void* key) const {
    return ways[0].key == key ? &ways[0] : ways[1].key == key ? &ways[1] : nullptr;
  }

  Way ways[2];
};

// What a Site tells objects apart by.
inline const void* cache_key(Value value) {
  if (!value.is_object()) return reinterpret_cast<const void*>(UINTPTR_MAX);
  const Object* object = value.object();
  if (object->kind == Kind::Instance) return static_cast<const Instance*>(object)->shape;
  if (object->kind == Kind::Native) return static_cast<const Native*>(object)->spec;
  if (object->kind == Kind::Type || object->kind == Kind::Module) return object;
  return reinterpret_cast<const void*>(static_cast<uintptr_t>(object->kind));
}

// Where a global lives, for as long as the entry still has this key.
struct Link {
  Dict::Entry* entry;  // null until the instruction has looked it up
  Value key;
  bool is_writable;  // neither a builtin nor frozen

  bool is_valid() const { return entry != nullptr && entry->key == key; }
};

// Caches are dropped at every collection, so they keep nothing alive. The Links, the Sites and the
// instructions follow the struct.
struct CodeState : Object {
  static constexpr Kind kKind = Kind::CodeState;
  static constexpr uint32_t kNoSimpleCall = UINT32_MAX;
  // A call or a back edge costs one step, and one more for each run of this many instructions that
  // it may lead through. Setting up one slot of a frame counts as an instruction.
  static constexpr uint32_t kInstructionsPerStep = 32;

  Code* code;
  Instruction* instructions;
  const Value* constants;
  Site* sites;
  CodeState* next_warm;
  uint32_t arity;  // the argument count that needs no binding, or kNoSimpleCall
  uint32_t local_count;
  uint32_t frame_size;
  uint32_t extra_steps;  // of a call
  uint8_t depth_cost;    // toward the recursion limit
  bool is_warm;

  static Result<CodeState*> make(Vm& vm, Code& code);

  Link* links() { return reinterpret_cast<Link*>(this + 1); }
  // Empties the caches, and gives their size in bytes.
  size_t cool();

  void fields(auto& visit) { visit(code); }
};

}  // namespace cloche
