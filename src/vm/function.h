// Code and the objects that run it.
#pragma once

#include "compiler/program.h"
#include "vm/type.h"

namespace cloche {

struct CodeState;

// A CodeUnit on the heap, tied to its globals.
struct Code : Object {
  static constexpr Kind kKind = Kind::Code;

  CodeState* state;  // null before the first run, and for ever once frozen
  CodeShape shape;
  bool is_library;         // hidden from tracebacks, and free of the recursion limit
  uint32_t library_index;  // of frozen code: where a sandbox keeps its CodeState
  Str* name;
  Str* qualified_name;
  Str* filename;
  Str* source;
  Value doc;
  Dict* globals;
  Buffer<Instruction> instructions;
  Buffer<Value> constants;
  Buffer<Str*> local_names;
  Buffer<Str*> global_names;
  Buffer<Str*> site_names;
  Buffer<uint32_t> captures;
  Buffer<Handler> handlers;
  Buffer<LineRun> lines;
  Buffer<Code*> children;

  uint32_t line_at(size_t position) const;
  // Of the locals and the operand stack together.
  size_t frame_size() const { return local_names.size() + shape.max_stack; }

  void fields(auto& visit) {
    visit(cached(state), shape, is_library, name, qualified_name, filename, source, doc, globals,
          instructions, constants, local_names, global_names, site_names, captures, handlers, lines,
          children);
  }
};

struct Cell : Object {
  static constexpr Kind kKind = Kind::Cell;

  Value value;  // empty when unbound

  void fields(auto& visit) { visit(maybe(value)); }
};

struct Function : Object {
  static constexpr Kind kKind = Kind::Function;

  Code* code;
  Tuple* defaults;  // this and the other pointers may be null
  Dict* keyword_defaults;
  Value annotations;  // see FunctionPart; or empty
  Dict* dict;         // __dict__
  Dict* details;      // by name: __name__, __doc__, __type_params__ and the like, where set

  std::span<Value> cells() const {
    return {reinterpret_cast<Value*>(const_cast<Function*>(this) + 1), code->captures.size()};
  }
  void fixed_fields(auto& visit) {
    visit(code, maybe(defaults), maybe(keyword_defaults), maybe(annotations), maybe(dict),
          maybe(details));
  }
  void fields(auto& visit) {
    fixed_fields(visit);
    visit(cells());
  }
};

// A callable with its first argument bound.
struct Method : Object {
  static constexpr Kind kKind = Kind::Method;

  Value function;
  Value self;

  static Result<Method*> make(Vm& vm, Value function, Value self);

  void fields(auto& visit) { visit(function, self); }
};

// A frame at rest: a generator, coroutine or async generator, as its code's kind says.
struct Generator : Object {
  static constexpr Kind kKind = Kind::Generator;

  enum class State : uint8_t {
    Fresh,
    Yielded,
    Delegating,  // inside `yield from` or `await`
    Running,
    Finished,
  };

  State state;
  uint32_t position;  // of the next instruction
  uint32_t saved;     // how many slots are in use
  Function* function;
  Type* disguise;         // see start_adapter(); or null
  Value handled;          // the exception it is handling, or while it runs, its resumer's; or None
  Generator* outer;       // the next such generator down the stack, while it is Vm::inside_handler_
  CodeState* code_state;  // null until it is needed

  CodeKind code_kind() const { return function->code->shape.kind; }
  Value* slots() { return reinterpret_cast<Value*>(this + 1); }

  void fixed_fields(auto& visit) {
    visit(flags, state, position, saved, function, maybe(disguise), handled, cached(outer),
          cached(code_state));
  }
  void fields(auto& visit) {
    fixed_fields(visit);
    visit(maybe(std::span(slots(), saved)));
  }
};

struct ProgramOrigin {
  std::string_view filename;
  bool is_library = false;
};

// The top level of `program` as a function. Nothing of `program` is referred to afterwards.
Result<Function*> load_program(Vm& vm, const Program& program, Dict& globals, ProgramOrigin origin);

struct CompileOptions;
// Compiles and loads, raising SyntaxError for a fault in the source.
Result<Function*> load_source(Vm& vm, std::string_view source, const CompileOptions& options,
                              Dict& globals, ProgramOrigin origin);

}  // namespace cloche
