// What the compiler makes: plain data in an arena, with no heap values. The VM copies it in.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/opcodes.h"

namespace cloche {

// An index into Program::strings, which holds each text once.
using StringId = uint32_t;

struct Constant {
  enum class Kind : uint8_t {
    None,
    True,
    False,
    Ellipsis,
    Int,        // `integer`
    BigInt,     // `string`: the magnitude, as little-endian bytes
    Float,      // `real`
    Imaginary,  // `real`
    Str,        // `string`
    Bytes,      // `string`
    Tuple,      // `items`; the parser's nesting limit bounds the depth
    FrozenSet,  // `items`, as written
  };
  Kind kind = Kind::None;
  StringId string = 0;
  int64_t integer = 0;
  double real = 0;
  std::span<const Constant> items;
};

// An exception raised by an instruction in [start, end) cuts the operand stack to `depth`, is
// pushed, and continues at `target`. Ranges are sorted and do not overlap.
struct Handler {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  uint32_t depth;

  void fields(auto& visit) { visit(start, end, target, depth); }
};

// Instructions from `start` up to the next run's come from `line`.
struct LineRun {
  uint32_t start;
  uint32_t line;

  void fields(auto& visit) { visit(start, line); }
};

enum class CodeKind : uint8_t {
  Function,
  Generator,
  Coroutine,  // also a top level that awaits
  AsyncGenerator,
};

// Where locals() finds the variables of running code.
enum class ScopeKind : uint8_t {
  Function,   // in its slots
  Module,     // in its globals
  Namespace,  // in the mapping that is its first parameter: a class body, or exec() with locals
};

// Local slots come in this order: positional parameters, keyword-only ones, *args, **kwargs,
// other locals, and last the captured cells.
struct CodeShape {
  CodeKind kind = CodeKind::Function;
  ScopeKind scope = ScopeKind::Function;
  bool has_star_args = false;
  bool has_star_keywords = false;
  uint32_t positional_only = 0;
  uint32_t positional = 0;  // positional-only ones included
  uint32_t keyword_only = 0;
  uint32_t max_stack = 0;  // the deepest operand stack
  uint32_t first_line = 0;

  void fields(auto& visit) {
    visit(kind, scope, has_star_args, has_star_keywords, positional_only, positional, keyword_only,
          max_stack, first_line);
  }
};

// A function, lambda, generator expression, class body or top level.
struct CodeUnit {
  CodeShape shape;
  StringId name = 0;
  StringId qualified_name = 0;
  Constant doc;
  std::span<const Instruction> instructions;
  std::span<const Constant> constants;
  std::span<const StringId> locals;    // a name that starts with '.' is hidden from guests
  std::span<const uint32_t> captures;  // the parent's slots whose cells this code shares
  std::span<const StringId> globals;
  std::span<const StringId> sites;
  std::span<const Handler> handlers;
  std::span<const LineRun> lines;
  std::span<const CodeUnit* const> children;
};

struct Program {
  std::string_view source;  // as tracebacks show it: no BOM, and lines end in \n
  std::span<const std::string_view> strings;
  const CodeUnit* top_level = nullptr;
};

}  // namespace cloche
