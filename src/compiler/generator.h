// Turns a resolved syntax tree into bytecode. One Generator makes one CodeUnit.
#pragma once

#include "compiler/assembler.h"
#include "compiler/intrinsics.h"

namespace cloche::syntax {

// What the generators of one program share.
struct Generation {
  Workspace workspace;
  CompileOptions options;
  // Finally blocks are copied, so nesting them could otherwise make code of exponential size.
  uint64_t nodes_left;
};

class Generator {
 public:
  // `parent` is null for the top level.
  Generator(Generation& generation, Generator* parent, Scope& scope, StringId name, uint32_t line);

  // Null after a failure.
  const CodeUnit* top_level(Nodes<> body);

 private:
  // Something that return, break and continue must leave in order.
  struct Block {
    enum class Type : uint8_t {
      While,
      For,        // keeps its iterator on the stack
      Protected,  // the body of a try
      Finally,    // code that the finally block of `owner` must follow
      Handling,   // keeps the previous exception on the stack, and may have bound `name`
      Value,      // keeps a value on the stack while a finally block runs
      With,       // keeps the exit method on the stack
    };
    Type type;
    Block* outer = nullptr;
    Catcher* outer_catcher = nullptr;
    uint32_t start = 0;
    Label end = {};
    Try* owner = nullptr;
    Name* name = nullptr;
    bool is_async = false;
    uint32_t line = 0;
  };

  // The state of matching one case. Captures wait in temporaries until the whole pattern matches.
  struct Matching {
    uint32_t first_capture;
    Label& mismatch;
  };

  // Longer displays and argument lists are built in pieces, to keep the operand stack small.
  static constexpr uint32_t kMaxStacked = 256;

  // generator.cpp
  // Whether code is wanted for the node. Also sets the line.
  bool enter(const Node& node);
  void emit(Op op, uint32_t argument = 0) { code_.emit(op, argument); }
  void locate(const Node& node) { code_.set_line(node.where.line); }
  StringId intern(std::string_view text) { return check(source_.strings().intern(text)); }
  template <class T>
  T check(Result<T> result) {
    return generation_.workspace.check(result);
  }
  void load(Intrinsic intrinsic) { emit(Op::LoadIntrinsic, static_cast<uint32_t>(intrinsic)); }
  void load(const Constant& constant) { code_.emit_constant(constant); }
  void load_none() { load(Constant{}); }
  void load_bool(bool value) { load({value ? Constant::Kind::True : Constant::Kind::False}); }
  void load_integer(int64_t value) { load({.kind = Constant::Kind::Int, .integer = value}); }
  void load_string(StringId text) { load({Constant::Kind::Str, text}); }
  // Replaces the top of the stack with the result of calling the intrinsic on it.
  void apply(Intrinsic intrinsic);
  Constant constant_of(Node& node);
  // A display of constants as a tuple or frozenset.
  Constant frozen(Kind kind, Nodes<> items);
  std::span<Constant> allocate_constants(size_t count);
  void load_keyword_names(Nodes<Keyword> keywords);
  void load_name(Name& name);
  void store_name(Name& name);
  void delete_name(Name& name);
  void unbind_name(Name* name);
  void access(Symbol& variable, Op local, Op cell);
  void load_namespace();
  void store_in_namespace(StringId name);
  void open_inlined(Scope& scope);
  void close_inlined(Scope& scope);

  // generate_expressions.cpp
  void expression(Node& node);
  void expression_or_none(Node* node);
  void chain(Link& last);
  void binary(TokenKind op, bool is_in_place);
  void unary(Unary& node);
  void logical(Sequence& node);
  void conditional(Conditional& node);
  void compare(Compare& node);
  void comparison(Compare& node, Comparison& part);
  void leading_comparisons(Compare& node, Label& cleanup, bool keeps_result);
  // Jumps if the truth of `node` is `sense`.
  void jump_if(bool sense, Node& node, Label& target);
  void jump_if_compared(bool sense, Compare& node, Label& target);
  void jump_on_top(bool sense, Label& target) {
    code_.jump(sense ? Op::JumpIfTrue : Op::JumpIfFalse, target);
  }
  void delegate(Op getter);
  void await() { delegate(Op::GetAwaitable); }
  void format_string(Sequence& node);
  void field(Field& node);
  void template_string(Sequence& node);
  static bool needs_spreading(const Arguments& arguments);
  void call(const Node& owner, Arguments& arguments, uint32_t stacked, bool is_method);
  void spread_call(const Node& owner, Arguments& arguments, uint32_t stacked);

  // generate_collections.cpp
  void collection(const Node& owner, Kind kind, Nodes<> items, uint32_t stacked = 0);
  void dict(Dict& node);
  void container(Node& node);
  void iterator(Node& iterable, bool is_async);
  void next_item(bool is_async, Label& exhausted);
  void comprehension(Comprehension& node);
  void generator_expression(Comprehension& node);
  void clauses(Comprehension& node, ForClause& clause, uint32_t iterators);

  // generate_statements.cpp
  void statements(Nodes<> body);
  void statement(Node& node);
  void assign(Assign& node);
  bool assign_in_parallel(Node& target, Node& value);
  void store(Node& target);
  void change_part(Link& target, Op for_item, Op for_attribute);
  void unpack(Sequence& targets);
  void remove(Node& target);
  void augmented_assign(AugmentedAssign& node);
  void annotated_assign(AnnotatedAssign& node);
  void assertion(Assert& node);
  void raise(Raise& node);
  void import_module(StringId path);
  void import(Import& node);
  void import_from(ImportFrom& node);
  void if_statement(If& node);
  void while_statement(While& node);
  void for_statement(For& node);

  // generate_blocks.cpp
  void open(Block& block, Catcher* catcher);
  void close(Block& block);
  void leave(Block& block, bool keeps_top);
  void copy_finally(Try& node);
  void leave_blocks(Block* until, bool keeps_top);
  void return_statement(Wrapper& node);
  void loop_jump(Node& node);
  void try_finally(Try& node);
  void try_except(Try& node);
  void except_clauses(Try& node, Label& end);
  void except_star_clauses(Try& node, Label& end);
  void handle(ExceptClause& clause, Label& end);
  void stop_handling_and_reraise(Catcher& catcher, Name* name = nullptr);
  void with_items(With& node, WithItem& item);

  // generate_definitions.cpp
  void prologue();
  Assembly finish(Constant doc = {});
  // Pushes a function whose code `body` generates.
  template <class Body>
  void make_function(Scope& scope, StringId name, uint32_t line, Body body) {
    if (code_.is_reachable() && !code_.has_child(scope)) {
      Generator child(generation_, this, scope, name, line);
      code_.add_child(scope, body(child));
    }
    code_.emit_function(scope);
  }
  StringId qualify(Generator* parent, StringId name);
  Constant docstring(Nodes<> body);
  void function(Function& node);
  void function_value(Function* node);
  uint32_t defaults(Function& node);
  Assembly function_body(Function& node);
  void class_definition(Class& node);
  Assembly class_body(Class& node);
  void decorate(Node* decorator);
  void type_parameters(Definition& node);
  void type_alias(TypeAlias& node);
  void type_expression(Node& node);
  void annotations(Annotations& node, uint32_t line);
  void load_annotation_texts(Annotations& node);
  Assembly annotations_body(Annotations& node);

  // generate_patterns.cpp
  void match(Match& node);
  void pattern(Node& node, uint32_t subject, Matching matching);
  void alternatives(Sequence& node, uint32_t subject, Matching matching);
  void sequence_pattern(Sequence& node, uint32_t subject, Matching matching);
  void mapping_pattern(MappingPattern& node, uint32_t subject, Matching matching);
  void class_pattern(ClassPattern& node, uint32_t subject, Matching matching);
  uint32_t take_parts(uint32_t count, Label& mismatch);

  Generation& generation_;
  Source& source_;
  Assembler code_;
  StringId name_;
  StringId qualified_name_;
  Block* block_ = nullptr;
  // In a class body that may skip annotations: the temporary with the set of those that it reached.
  uint32_t reached_annotations_ = 0;
};

}  // namespace cloche::syntax
