// The rows of opcodes.h as data.
#pragma once

#include <string_view>

#include "compiler/opcodes.h"

namespace cloche {

// A number of stack slots that may grow with the instruction's argument.
struct SlotCount {
  uint8_t fixed;
  uint8_t per_argument;

  template <class Formula>
  static constexpr SlotCount of(Formula formula) {
    return {static_cast<uint8_t>(formula(0)), static_cast<uint8_t>(formula(1) - formula(0))};
  }
  constexpr uint32_t operator()(uint32_t argument) const { return fixed + per_argument * argument; }
};

struct OpcodeRow {
  std::string_view name;
  Operand operand;
  SlotCount pops;
  SlotCount pushes;
};

inline constexpr OpcodeRow kOpcodeRows[] = {
#define X(name, operand, pops, pushes, picture)                                         \
  {#name, Operand::operand, SlotCount::of([]([[maybe_unused]] int n) { return pops; }), \
   SlotCount::of([]([[maybe_unused]] int n) { return pushes; })},
    CLOCHE_OPCODES(X)
#undef X
};

constexpr const OpcodeRow& row_of(Op op) { return kOpcodeRows[static_cast<uint8_t>(op)]; }

constexpr bool falls_through(Op op) {
  return op != Op::Jump && op != Op::Loop && op != Op::Return && op != Op::Raise &&
         op != Op::Reraise;
}

// The depth of the stack where a jump lands, from the depth before it.
constexpr uint32_t depth_after_jump(Op op, uint32_t depth) {
  return op == Op::JumpIfFound ? depth : depth - row_of(op).pops(0);
}

}  // namespace cloche
