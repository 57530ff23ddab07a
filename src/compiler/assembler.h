// Builds one CodeUnit: numbers its operands, resolves its jumps and follows the stack's depth.
//
// Nothing here returns a failure. The first one is noted in the Workspace, after which all code
// counts as unreachable, and unreachable code is dropped.
#pragma once

#include "compiler/opcode_table.h"
#include "compiler/program.h"
#include "compiler/scopes.h"
#include "parser/pair_map.h"
#include "support/vec.h"

namespace cloche::syntax {

// The target of forward jumps.
struct Label {
  uint32_t last_jump = 0;  // its position plus one; each jump's argument links to the one before
  uint32_t depth = 0;
};

// The target of exceptions.
struct Catcher {
  uint32_t depth;
  uint32_t last_range = 0;  // linked as a Label's jumps are
};

// Finished code, and what it needs from the frame that makes a function of it.
struct Assembly {
  CodeUnit* unit;
  std::span<Symbol* const> variables;
  std::span<uint32_t> captures;  // the parent fills these in
};

// Buffers for all the units being built. An inner unit's items follow those of the outer one.
struct Workspace {
  explicit Workspace(Source& source);

  // The value of `result`, or else zero.
  template <class T>
  T check(Result<T> result) {
    if (!result.ok()) [[unlikely]]
      has_failed = true;
    return result.take();
  }

  Source& source;
  bool has_failed = false;
  Vec<Instruction, 256> instructions;
  Vec<Constant, 16> constants;
  Vec<StringId, 32> globals;
  Vec<StringId, 32> sites;
  Vec<Handler, 8> handlers;
  Vec<LineRun, 32> lines;
  Vec<Assembly, 8> children;
  Vec<Symbol*, 8> captures;
  PairMap<uint32_t> numbers;  // of constants, globals, captures and children, plus one
};

class Assembler {
 public:
  Assembler(Workspace& workspace, Scope& scope, uint32_t line);

  Scope& scope() const { return scope_; }
  bool is_reachable() const { return is_reachable_ && !workspace_.has_failed; }
  uint32_t depth() const { return depth_; }
  uint32_t position() const {
    return static_cast<uint32_t>(workspace_.instructions.size() - base_.instructions);
  }
  void set_line(uint32_t line) { line_ = line; }

  void emit(Op op, uint32_t argument = 0);
  void emit_constant(const Constant& constant);
  void emit_global(Op op, StringId name);
  void emit_site(Op op, StringId name);
  void jump(Op op, Label& label);
  void bind(Label& label);
  void loop(uint32_t start) { emit(Op::Loop, position() + 1 - start); }

  // Sends the exceptions of the following code to `catcher`, and gives the one that was in force.
  Catcher* set_catcher(Catcher* catcher);
  Catcher* catcher() const { return catcher_; }
  // The catcher is no longer in force.
  void bind(Catcher& catcher);

  // Operands for the instructions that take a Local. Temporaries are released last to first.
  uint32_t slot_of(Symbol& variable);
  uint32_t take_temporaries(uint32_t count);
  void release_temporaries(uint32_t count) { temporaries_ -= count; }

  // Code may be generated twice, in a finally block. The functions in it are not.
  bool has_child(const Scope& scope) { return number_of(Table::Children, key_of(&scope)) != 0; }
  void add_child(const Scope& scope, Assembly child);
  void emit_function(const Scope& scope);

  // Fills in all but the names, the doc and the signature. The unit is null after a failure.
  Assembly finish();

 private:
  // A constant's table is that of its kind.
  enum class Table : uint8_t { Globals = 16, Captures, Children };

  // Slots after the named ones are numbered when their counts are known.
  static constexpr uint32_t kTemporary = 1U << 22;
  static constexpr uint32_t kCapture = 1U << 23;

  static uint64_t key_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
  const void* owner_of(Table table) const {
    return reinterpret_cast<const char*>(&scope_) + static_cast<uint8_t>(table);
  }
  uint32_t number_of(Table table, uint64_t key) {
    return workspace_.numbers.find(owner_of(table), key);
  }
  template <class Items, class Item>
  uint32_t index_in(Table table, uint64_t key, Items& items, size_t base, const Item& item);
  template <class Items>
  auto take(Items& items, size_t base);
  Instruction& at(uint32_t position) {
    return workspace_.instructions[base_.instructions + position];
  }
  uint32_t final_slot(uint32_t slot) const;
  void fail_too_large();
  void finish_instructions();
  void shorten_jump(uint32_t position);
  Result<std::span<StringId>> local_names();
  Result<Assembly> assemble();

  Workspace& workspace_;
  Scope& scope_;
  struct {
    size_t instructions, constants, globals, sites, handlers, lines, children, captures;
  } base_;
  bool is_reachable_ = true;
  uint32_t depth_ = 0;
  uint32_t max_depth_ = 0;
  uint32_t first_line_;
  uint32_t line_;
  uint32_t emitted_line_ = 0;
  uint32_t temporaries_ = 0;
  uint32_t max_temporaries_ = 0;
  Catcher* catcher_ = nullptr;
  uint32_t range_start_ = 0;
};

}  // namespace cloche::syntax
