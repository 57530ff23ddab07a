// A pattern as instructions for the backtracking matcher.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "regex/syntax.h"

namespace cloche::regex {

// An instruction that does not fail or jump goes on to the next. `slot` is a register, or the
// first of two. Group n's start and end are registers 2n and 2n + 1.
enum class Op : uint8_t {
  Literal,        // the `min` bytes at `bytes`
  Class,          // one character of `members`
  GreedyRun,      // `min` to `max` characters of `members`, most first
  LazyRun,        // likewise, fewest first
  PossessiveRun,  // likewise, and only the most
  Anchor,         // `anchor` holds
  Open,           // a group starts: store the position in `slot`
  Close,          // a group ends: likewise, and it becomes the last group
  Jump,           // to `target`
  PreferNext,     // try the next instruction, then `target`
  PreferTarget,   // try `target`, then the next instruction
  StartLoop,      // clear the count and the position of the last round, in `slot`
  GreedyLoop,     // run the body that follows `min` to `max` times, then go to `target`
  LazyLoop,       // likewise, fewest first
  Enter,          // store the stack's height and the position in `slot`
  Commit,         // drop the choices made since Enter
  CommitLook,     // likewise, and go back to its position
  EnterNot,       // Enter, and go to `target` if what follows fails
  Reject,         // drop every choice from EnterNot on, and fail
  StepBack,       // by `min` characters
  BackReference,  // the text of the group in `slot`
  IfUnmatched,    // to `target` unless the group in `slot` has matched
  Match,
};

struct Instruction {
  Op op = Op::Match;
  Anchor anchor = Anchor::TextStart;
  uint16_t flags = 0;
  uint32_t slot = 0;
  uint32_t target = 0;
  uint32_t min = 0;
  uint32_t max = 0;
  const CharClass* members = nullptr;
  const char* bytes = nullptr;
  // Matching from here is futile at any other byte. In a str it has no continuation bytes, so a
  // scan for one of these always stops at the start of a character.
  ByteSet first;
};

struct Program {
  std::span<const Instruction> code;
  Alphabet alphabet = Alphabet::Str;
  uint32_t group_count = 0;
  uint32_t register_count = 0;
  uint64_t least_width = 0;

  // What spares a search from trying every position.
  bool anchored = false;  // a match can only start where the text does
  int sole_first_byte = -1;
  std::string_view prefix;  // every match starts with it
  // Every match starts with this unbounded run. When one attempt fails, so does any that
  // starts later in the same run: it could only try positions that were just tried.
  const Instruction* leading_run = nullptr;
};

// `arena` is the one that holds the tree.
Result<Program> compile(Arena& arena, const Syntax& syntax);

}  // namespace cloche::regex
