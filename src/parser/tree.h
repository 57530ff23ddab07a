// The syntax tree. Nodes live in the arena, and private names in it are already mangled.
#pragma once

#include <cstdint>

#include "lexer/source.h"
#include "lexer/token.h"

namespace cloche::syntax {

// Filled in by the compiler's scope pass.
struct Scope;
struct Symbol;

// Each kind has the struct of its name, or the one that follows it.
// clang-format off
enum class Kind : uint8_t {
  Literal, Name, Unary, Compare, Conditional, Walrus, Slice, Dict, Field,
  Binary, Attribute, Subscript, Call,                             // derived from Link
  And, Or, Tuple, List, Set, FormatString, Template,              // Sequence
  Starred, Await, Yield, YieldFrom,                               // Wrapper
  ListComprehension, SetComprehension, DictComprehension, GeneratorExpression,  // Comprehension
  Lambda,                                                         // Function

  Assign, AugmentedAssign, AnnotatedAssign, Assert, Raise, If, While, For, Try, With, Match,
  Import, ImportFrom, Function, Class, TypeAlias,
  Evaluate, Return, Delete,                                       // Wrapper
  Global, Nonlocal,                                               // Sequence
  Pass, Break, Continue,                                          // Node

  ValuePattern,                                                   // Wrapper
  CapturePattern, StarPattern,                                    // Capture
  OrPattern, SequencePattern,                                     // Sequence
  MappingPattern, ClassPattern,

  Part,  // what only its parent can hold: a parameter, a clause, a keyword
};
// clang-format on

struct Node {
  Kind kind;
  bool is_parenthesized;
  bool is_constant;  // a literal, or a tuple of constants
  Location where;
  Node* next;

  template <class T>
  T& as() {
    return static_cast<T&>(*this);
  }
  bool is(Kind other) const { return kind == other; }
  bool is_link() const { return kind >= Kind::Binary && kind <= Kind::Call; }
};

// Threaded through its nodes, so a node is in at most one list.
template <class T = Node>
struct Nodes {
  T* first;
  T* last;
  uint32_t size;

  struct Iterator {
    Node* node;
    T& operator*() const { return node->as<T>(); }
    void operator++() { node = node->next; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return size == 0; }

  void add(T* node) {
    if (size++ == 0) {
      first = node;
    } else {
      last->next = node;
    }
    last = node;
  }
  // Moves all of `other` to the end.
  void take(Nodes& other) {
    if (other.empty()) return;
    add(other.first);
    last = other.last;
    size += other.size - 1;
    other = {};
  }
};

struct Literal : Node {
  enum class Type : uint8_t {
    None,
    True,
    False,
    Ellipsis,
    Int,
    BigInt,  // `string` is the magnitude, as little-endian bytes
    Float,
    Imaginary,
    Str,
    Bytes,
  };
  Type type;
  StringId string;
  union {
    int64_t integer;
    double real;
  };
};

inline bool is_literal(Node& node, Literal::Type type) {
  return node.is(Kind::Literal) && node.as<Literal>().type == type;
}

// None, True or False.
inline bool is_singleton(Node& node) {
  return node.is(Kind::Literal) && node.as<Literal>().type <= Literal::Type::False;
}

struct Name : Node {
  StringId id;
  Symbol* symbol;
};

struct Wrapper : Node {
  Node* value;  // may be null for Yield and Return
};

struct Sequence : Node {
  Nodes<> items;
};

struct Unary : Node {
  TokenKind op;
  Node* operand;
};

// An operation on what stands to its left. Chains of these may be of any length, so passes walk
// them in a loop: down through `left`, then back up through `outer`.
struct Link : Node {
  Node* left;
  Link* outer;
};

// The first link to evaluate in the chain that ends at `last`.
inline Link* first_link(Link& last) {
  Link* link = &last;
  while (link->left->is_link()) link = &link->left->as<Link>();
  return link;
}

struct Binary : Link {
  TokenKind op;
  Node* right;
};

struct Attribute : Link {
  StringId name;
};

struct Subscript : Link {
  Node* index;
};

struct Keyword : Node {
  bool is_spread;  // `**value`, which has no name
  StringId name;
  Node* value;
};

struct Arguments {
  Nodes<> positional;
  Nodes<Keyword> keywords;
};

struct Call : Link {
  Arguments arguments;
};

struct Comparison : Node {
  TokenKind op;
  bool is_negated;  // `is not`, `not in`
  Node* right;
};

struct Compare : Node {
  Node* left;
  Nodes<Comparison> comparisons;
};

struct Conditional : Node {
  Node* condition;
  Node* if_true;
  Node* if_false;
};

struct Walrus : Node {
  Name* target;
  Node* value;
};

struct Slice : Node {
  Node* bounds[3];  // null where left out
};

struct Entry : Node {
  Node* key;  // null for `**value`
  Node* value;
};

struct Dict : Node {
  Nodes<Entry> entries;
};

// A replacement field. The other items of a FormatString or Template are literals.
struct Field : Node {
  Node* value;
  char conversion;  // 'r', 's', 'a' or 0
  Sequence* spec;
  Location value_text;
};

struct ForClause : Node {
  bool is_async;
  Node* target;
  Node* iterable;
  Nodes<> conditions;
};

struct Comprehension : Node {
  Node* key;  // for a dict
  Node* element;
  Nodes<ForClause> clauses;
  Scope* scope;
};

struct Parameter : Node {
  Name* name;
  Node* default_value;
};

struct Annotation : Node {
  StringId name;
  uint32_t number;   // its position in a class, from 1; or 0
  bool is_recorded;  // its statement adds its text to the `__annotations__` of a class or module
  Node* value;
  std::string_view text;
};

// The annotations of one function or class.
struct Annotations {
  Nodes<Annotation> items;
  Scope* scope;  // null when they are kept only as text
};

struct Function;

struct TypeParameter : Node {
  uint8_t stars;
  bool has_constraints;  // the bound is a tuple
  Name* name;
  StringId spelling;
  Function* bound;
  Function* default_value;
};

// What a def, a class and a type alias have in common.
struct Definition : Node {
  Name* target;
  StringId name;  // as spelled
  Nodes<> decorators;
  Nodes<TypeParameter> type_parameters;
  Scope* type_scope;
  Annotations annotations;
  Nodes<> body;
  Scope* scope;
};

// The body of a Lambda is one expression.
struct Function : Definition {
  bool is_async;
  bool is_lazy_type;  // a Lambda that stands for a bound, default or alias, and sees class names
  uint32_t positional_only;
  Nodes<Parameter> positional;
  Nodes<Parameter> keyword_only;
  Name* star_args;
  Name* star_keywords;
};

struct Class : Definition {
  Arguments arguments;
};

struct TypeAlias : Definition {
  Function* value;
};

struct Assign : Node {
  Nodes<> targets;
  Node* value;
};

struct AugmentedAssign : Node {
  Node* target;
  TokenKind op;
  Node* value;
};

struct AnnotatedAssign : Node {
  Node* target;
  Annotation* annotation;
  Node* value;
};

struct Assert : Node {
  Node* condition;
  Node* message;
};

struct Raise : Node {
  Node* exception;
  Node* cause;
};

struct Branch : Node {
  Node* condition;
  Nodes<> body;
};

struct If : Node {
  Nodes<Branch> branches;
  Nodes<> otherwise;
};

struct While : Node {
  Node* condition;
  Nodes<> body;
  Nodes<> otherwise;
};

struct For : Node {
  bool is_async;
  Node* target;
  Node* iterable;
  Nodes<> body;
  Nodes<> otherwise;
};

struct ExceptClause : Node {
  Node* classes;
  Name* name;
  Nodes<> body;
};

struct Try : Node {
  bool handles_groups;  // except*
  Nodes<> body;
  Nodes<ExceptClause> clauses;
  Nodes<> otherwise;
  Nodes<> finally;
  uint32_t finally_size;  // in bytes of source
};

struct WithItem : Node {
  Node* manager;
  Node* target;
};

struct With : Node {
  bool is_async;
  Nodes<WithItem> items;
  Nodes<> body;
};

struct Alias : Node {
  StringId path;
  bool binds_root;  // `import a.b`, which binds `a`
  Name* target;
};

struct Import : Node {
  Nodes<Alias> aliases;
};

struct ImportFrom : Import {  // with no aliases, a star import
  StringId module;
};

// `pattern as name`, a bare name, `*name` or a wildcard.
struct Capture : Node {
  Node* pattern;
  Name* name;
  uint32_t binding;  // the name's position in Case::bindings
};

struct MappingPattern : Node {
  Nodes<Entry> entries;
  Capture* rest;
};

struct ClassPattern : Node {
  Node* type;
  Arguments arguments;
};

struct Case : Node {
  Node* pattern;
  Nodes<Name> bindings;  // each captured name, once
  Node* guard;
  Nodes<> body;
};

struct Match : Node {
  Node* subject;
  Nodes<Case> cases;
};

struct Module {
  Nodes<> body;
  bool has_text_annotations;  // from __future__ import annotations
};

}  // namespace cloche::syntax
