// Name resolution: decides where each name lives, and finds the errors that depend on context.
#pragma once

#include "compiler/compiler.h"
#include "lexer/source.h"
#include "parser/tree.h"

namespace cloche::syntax {

enum class Storage : uint8_t {
  Global,
  Variable,   // in the slot or cell of `variable`
  Namespace,  // in the running code's mapping; failing that in `variable`, or else global
  Enclosing,  // in the mapping that `variable` holds, or else global: a class's, seen from a type
};

// A name as one scope uses it.
struct Symbol {
  StringId name;
  uint32_t slot;
  Storage storage;
  bool is_used : 1;
  bool is_bound : 1;
  bool is_parameter : 1;
  bool is_annotated : 1;
  bool is_global : 1;
  bool is_nonlocal : 1;
  bool is_cell : 1;
  Scope* scope;
  Symbol* variable;  // the symbol that owns the slot: this one, or one further out
  Symbol* next;      // in its scope
  Symbol* next_slot;
  const Node* declaration;  // the nonlocal statement
};

struct Scope {
  enum class Type : uint8_t {
    Module,
    Class,
    Function,
    Generator,  // a generator expression
    LazyType,   // annotations, a bound, a default or an alias's value
    // These have no code of their own. They keep hidden slots in the frame around them.
    Comprehension,
    TypeParameters,
  };

  Type type;
  bool is_async;
  bool yields;
  bool awaits;
  bool has_captures;
  uint32_t slot_count;
  Scope* parent;
  Scope* unit;  // the nearest scope that is not inlined, perhaps this one
  Scope* next;  // in the order of creation
  Symbol* symbols;
  Symbol* last_symbol;
  Symbol* slots;  // of a unit
  Symbol* last_slot;
  Definition* definition;
  Symbol* class_cell;      // __class__, when a method uses it
  Symbol* namespace_cell;  // when a lazy type uses a name of the class

  bool is_inlined() const { return unit != this; }
};

// Fills in the tree's scopes and symbols, and gives the outermost scope.
Result<Scope*> resolve_scopes(Source& source, Module& module, CompileOptions options);

}  // namespace cloche::syntax
