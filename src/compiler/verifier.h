// Checks that bytecode is safe to run, whoever made it.
#pragma once

#include <string_view>

#include "compiler/program.h"
#include "support/vec.h"

namespace cloche {

// What verification needs to know of a code unit, whether in an arena or on the heap.
struct CodeOutline {
  CodeShape shape;
  std::span<const Instruction> instructions;
  std::span<const Handler> handlers;
  size_t constants = 0;
  size_t locals = 0;
  size_t captures = 0;
  size_t globals = 0;
  size_t sites = 0;
  size_t children = 0;
};

// The depth of the operand stack before each instruction.
using StackDepths = Vec<uint32_t, 64>;
constexpr uint32_t kUnreachable = UINT32_MAX;

// Each gives what is wrong, or an empty text, and fails only for a stop. In sound code operands are
// in range, no two instructions share a site, control stays within the code and goes back only by
// Loop, and each instruction is always reached with the same stack depth, which suffices for it and
// stays within max_stack. CopyCaptures and MakeGenerator come only in a prologue, which no loop
// enters and no handler covers.
Result<std::string_view> verify(const CodeOutline& code, StackDepths& depths);
// Also checks strings, captures and lines, in every unit.
Result<std::string_view> verify(Meter& meter, const Program& program);

}  // namespace cloche
