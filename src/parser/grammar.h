// The recursive-descent parser. Each rule starts at the current token and ends after its last.
#pragma once

#include "lexer/lexer.h"
#include "parser/pair_map.h"
#include "parser/parser.h"

namespace cloche::syntax {

using Tok = TokenKind;

inline bool is_bare_walrus(const Node& node) {
  return node.is(Kind::Walrus) && !node.is_parenthesized;
}

class Parser {
 public:
  Parser(Source& source, const Tokens& tokens)
      : source_(source), token_(tokens.data()), marks_(source.arena()) {}

  Result<Module> module();
  Result<Module> lone_expression();

 private:
  using Rule = Result<Node*> (Parser::*)();

  enum class Precedence : uint8_t { None, BitOr, BitXor, BitAnd, Shift, Sum, Product };
  enum class TargetUse : uint8_t { Assign, Bind, Delete };

  // Tokens. Nothing moves past End, so the token after any other may be read.
  bool at(TokenKind kind) const { return token_->kind == kind; }
  bool at_word(std::string_view word) const {
    return at(Tok::Name) && source_.text(token_->where) == word;
  }
  bool at_name_before(TokenKind kind) const { return at(Tok::Name) && token_[1].kind == kind; }
  bool at_bad_indentation() const { return at(Tok::BadDedent) || at(Tok::BadTab); }
  bool at_expression() const;
  bool at_for() const { return at(Tok::For) || at(Tok::Async); }
  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    ++token_;
    return true;
  }
  Location here() const { return token_->where; }
  // From `start` to the end of the last token taken.
  Location since(Location start) const { return {start.start, token_[-1].where.end, start.line}; }
  Status expect(TokenKind kind) { return accept(kind) ? Status{} : invalid_syntax(); }
  Status close(TokenKind bracket, Node* last_item);
  Failure invalid_syntax();
  Failure fail(Words message) { return source_.fail(here(), message); }
  Failure fail(const Node& node, Words message) { return source_.fail(node.where, message); }

  // A zeroed node.
  template <class T>
  Result<T*> make(Kind kind, Location where) {
    TRY(source_.visit(where));
    T* node = new (TRY(source_.arena().allocate(sizeof(T)))) T();
    node->kind = kind;
    node->where = where;
    return node;
  }
  // A node that starts at the current token, and one that ends at the last.
  template <class T>
  Result<T*> start(Kind kind = Kind::Part) {
    return make<T>(kind, here());
  }
  template <class T>
  T* finish(T* node) {
    node->where = since(node->where);
    return node;
  }
  Result<Node*> wrap(Kind kind, Location start, Node* value);
  // Applies a rule that may lead back to the one that is running.
  Result<Node*> nested(Rule rule);
  // Whether `key` is new to `owner`.
  Result<bool> mark(const void* owner, uint32_t key);

  // parser.cpp
  Result<StringId> identifier();
  Result<StringId> mangle(StringId name);
  Result<Name*> make_name(StringId spelling, Location where);
  Result<Name*> name();
  Result<Name*> bound_name();
  Status check_name(const Node& target, StringId name, TargetUse use = TargetUse::Bind);
  Status check_target(Node& target, TargetUse use);
  Status check_starred_targets(Sequence& targets);

  // expressions.cpp
  Result<Node*> tuple_of(Rule item);
  Result<Node*> expressions() { return tuple_of(&Parser::star_expression); }
  Result<Node*> expressions_or_yield() { return at(Tok::Yield) ? yield() : expressions(); }
  Result<Node*> targets();
  Result<Node*> star_target();
  Result<Node*> star_expression();
  Result<Node*> star_named_expression();
  Result<Node*> starred(Rule operand);
  Result<Node*> named_expression();
  Result<Node*> condition();
  Result<Node*> expression() { return nested(&Parser::conditional); }
  Result<Node*> conditional();
  Result<Node*> yield();
  Result<Node*> disjunction();
  Result<Node*> conjunction();
  Result<Node*> logical(Kind kind, TokenKind op, Node* first, Location start, Rule operand);
  Result<Node*> inversion();
  Result<Node*> comparison();
  static Precedence precedence_of(TokenKind op);
  Result<Node*> bitwise_or() { return binary(Precedence::BitOr); }
  Result<Node*> binary(Precedence lowest);
  Result<Node*> make_binary(Location start, Node* left, TokenKind op, Node* right);
  Result<Node*> factor();
  Result<Node*> unary(Rule operand);
  template <class T>
  Result<T*> link(Kind kind, Location start, Node* left) {
    T* node = TRY(make<T>(kind, start));
    node->left = left;
    if (left->is_link()) left->as<Link>().outer = node;
    return node;
  }
  Result<Node*> primary();
  Result<Node*> attribute(Location start, Node* object);
  Result<Node*> call(Location start, Node* callee);
  Result<Node*> subscript(Location start, Node* object);
  Result<Node*> slice();
  Status arguments(Arguments& out);
  Result<Node*> positional_argument(Arguments& out, bool follows_spread);
  Result<Node*> keyword_argument(Arguments& out);

  // displays.cpp
  Result<Node*> atom();
  Result<Node*> parenthesized();
  Result<Node*> bracketed();
  Result<Node*> braced();
  Result<Node*> display(Kind kind, Location start, Node* first, TokenKind bracket);
  Result<Node*> dict(Location start, Node* first_key);
  Result<Entry*> entry(Node* key);
  Result<Comprehension*> comprehension(Kind kind, Location start, Node* element);
  Result<Node*> end_comprehension(Comprehension* node, TokenKind bracket);

  // literals.cpp
  Result<Literal*> make_literal(Literal::Type type, Location where);
  Result<Node*> keyword_literal(Literal::Type type);
  Result<Node*> integer();
  Result<Node*> real();
  Result<Node*> strings();
  Status append_contents(Text& text, const Token& token);
  Status format_parts(Sequence& out, Text& text, Quoting quoting);
  Status flush_text(Sequence& out, Text& text);
  Status field(Sequence& out, Text& text, Quoting quoting);
  Result<char> conversion(std::string_view noun);

  // statements.cpp
  Status statement(Nodes<>& out);
  Status simple_statements(Nodes<>& out);
  Result<Node*> simple_statement();
  Result<Node*> expression_statement();
  Result<Node*> assignment(Location start, Node* first);
  Result<Node*> augmented_assignment(Location start, Node* target);
  Result<Node*> annotated_assignment(Location start, Node* target);
  Result<Node*> assert_statement();
  Result<Node*> raise_statement();
  Result<Node*> declaration(Kind kind);
  Result<Node*> import_statement();
  Result<Node*> from_statement();
  Result<StringId> dotted_name(Text& path);
  Status enable_features(ImportFrom& node);

  // blocks.cpp
  Status block(Nodes<>& out, std::string_view owner, Location start);
  Status open_block(std::string_view owner, Location start);
  Status trailing_block(TokenKind keyword, std::string_view owner, Nodes<>& out);
  Result<Node*> if_statement();
  Result<Node*> while_statement();
  Result<Node*> for_statement();
  Result<Node*> try_statement();
  Status except_clause(Try& node);
  Result<Node*> with_statement();
  bool at_parenthesized_items() const;

  // definitions.cpp
  Result<Node*> definition();
  Status definition_head(Definition& node);
  Result<Node*> function(Nodes<> decorators);
  Result<Node*> lambda();
  Status parameters(Function& node, TokenKind end);
  Status plain_parameter(Function& node, bool is_keyword_only);
  Result<Name*> parameter_name(Function& node, Rule annotation_rule);
  Result<Name*> variadic_parameter(Function& node, Rule rule, std::string_view noun);
  Result<Annotation*> annotation(StringId name, Rule rule);
  Result<std::string_view> respell(const Token* first);
  Result<Node*> class_definition(Nodes<> decorators);
  Result<Node*> type_alias();
  Status type_parameters(Definition& node);
  Result<Function*> lazy_type(StringId name, Rule rule);

  // patterns.cpp
  bool at_match_statement() const;
  Result<Node*> match_statement();
  Result<Case*> case_clause();
  Result<Node*> pattern() { return nested(&Parser::as_pattern); }
  Result<Node*> as_pattern();
  Result<Node*> or_pattern();
  Result<Node*> closed_pattern();
  Result<Node*> item_pattern();
  Result<Capture*> capture(Kind kind);
  Result<Node*> pattern_value();
  Result<Node*> sequence_pattern(Location start, Node* first, TokenKind end);
  Result<Node*> mapping_pattern();
  Result<Node*> class_pattern(Node* type);

  Source& source_;
  const Token* token_;
  PairMap<bool> marks_;
  std::string_view class_name_;  // without leading underscores
  uint32_t depth_ = 0;
  bool allows_future_ = true;
  bool has_text_annotations_ = false;
};

}  // namespace cloche::syntax
