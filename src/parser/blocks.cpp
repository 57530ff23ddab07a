// Compound statements for control flow.
#include "parser/grammar.h"

namespace cloche::syntax {

// `owner` is what an error calls the statement at `start`.
Status Parser::block(Nodes<>& out, std::string_view owner, Location start) {
  if (at(Tok::Colon) && token_[1].kind != Tok::Newline) {
    ++token_;
    return simple_statements(out);
  }
  TRY(open_block(owner, start));
  while (!accept(Tok::Dedent)) TRY(statement(out));
  return {};
}

Status Parser::open_block(std::string_view owner, Location start) {
  if (at(Tok::Newline)) return fail({"expected ':'"});
  TRY(expect(Tok::Colon));
  TRY(expect(Tok::Newline));
  if (accept(Tok::Indent)) return {};
  return source_.fail(here(),
                      {"expected an indented block after ", owner, " on line ", Digits(start.line)},
                      Diagnostic::Kind::IndentationError);
}

// A block that `keyword` alone introduces, if there is one.
Status Parser::trailing_block(TokenKind keyword, std::string_view owner, Nodes<>& out) {
  Location first = here();
  if (!accept(keyword)) return {};
  if (!at(Tok::Colon)) return fail({"expected ':'"});
  return block(out, owner, first);
}

Result<Node*> Parser::if_statement() {
  auto* node = TRY(start<If>(Kind::If));
  do {
    std::string_view owner = at(Tok::If) ? "'if' statement" : "'elif' statement";
    auto* branch = TRY(make<Branch>(Kind::Part, (token_++)->where));
    branch->condition = TRY(condition());
    TRY(block(branch->body, owner, branch->where));
    node->branches.add(branch);
  } while (at(Tok::Elif));
  TRY(trailing_block(Tok::Else, "'else' statement", node->otherwise));
  if (at(Tok::Elif)) return fail({"'elif' block follows an 'else' block"});
  return node;
}

Result<Node*> Parser::while_statement() {
  auto* node = TRY(make<While>(Kind::While, (token_++)->where));
  node->condition = TRY(condition());
  TRY(block(node->body, "'while' statement", node->where));
  TRY(trailing_block(Tok::Else, "'else' statement", node->otherwise));
  return node;
}

Result<Node*> Parser::for_statement() {
  auto* node = TRY(start<For>(Kind::For));
  node->is_async = accept(Tok::Async);
  ++token_;
  node->target = TRY(targets());
  TRY(expect(Tok::In));
  node->iterable = TRY(expressions());
  TRY(block(node->body, "'for' statement", node->where));
  TRY(trailing_block(Tok::Else, "'else' statement", node->otherwise));
  return node;
}

Result<Node*> Parser::try_statement() {
  auto* node = TRY(start<Try>(Kind::Try));
  TRY(trailing_block(Tok::Try, "'try' statement", node->body));
  if (!at(Tok::Except) && !at(Tok::Finally)) return fail({"expected 'except' or 'finally' block"});
  while (at(Tok::Except)) TRY(except_clause(*node));
  TRY(trailing_block(Tok::Else, "'else' statement", node->otherwise));
  uint32_t finally_start = here().start;
  TRY(trailing_block(Tok::Finally, "'finally' statement", node->finally));
  node->finally_size = here().start - finally_start;
  return node;
}

Status Parser::except_clause(Try& node) {
  auto* clause = TRY(make<ExceptClause>(Kind::Part, (token_++)->where));
  bool is_starred = accept(Tok::Star);
  if (!node.clauses.empty()) {
    if (is_starred != node.handles_groups)
      return fail(*clause, {"cannot have both 'except' and 'except*' on the same 'try'"});
    if (node.clauses.last->classes == nullptr)
      return fail(*node.clauses.last, {"default 'except:' must be last"});
  }
  node.handles_groups = is_starred;
  if (at_expression()) {
    Location first = here();
    Node* classes = clause->classes = TRY(tuple_of(&Parser::expression));
    if (accept(Tok::As)) {
      clause->name = TRY(bound_name());
      if (classes->is(Kind::Tuple) && !classes->is_parenthesized) {
        return source_.fail(since(first),
                            {"multiple exception types must be parenthesized when using 'as'"});
      }
    }
  } else if (is_starred) {
    return fail({"expected one or more exception types"});
  }
  node.clauses.add(clause);
  return block(clause->body, is_starred ? "'except*' statement" : "'except' statement",
               clause->where);
}

// Whether the parenthesis here encloses all the items of a `with`, and not an expression.
bool Parser::at_parenthesized_items() const {
  if (!at(Tok::LeftParen) || token_[1].kind == Tok::RightParen || token_[1].kind == Tok::Yield)
    return false;
  const Token* token = token_;
  int depth = 0;
  do {
    TokenKind kind = (token++)->kind;
    if (kind == Tok::LeftParen || kind == Tok::LeftBracket || kind == Tok::LeftBrace) ++depth;
    if (kind == Tok::RightParen || kind == Tok::RightBracket || kind == Tok::RightBrace) --depth;
    if (depth == 1 && (kind == Tok::For || kind == Tok::Walrus)) return false;
    bool starts_item = kind == Tok::LeftParen || kind == Tok::Comma;
    if (depth == 1 && starts_item && token->kind == Tok::Star) return false;
  } while (depth > 0);
  return token->kind == Tok::Colon || token->kind == Tok::Newline;
}

Result<Node*> Parser::with_statement() {
  auto* node = TRY(start<With>(Kind::With));
  node->is_async = accept(Tok::Async);
  ++token_;
  bool is_parenthesized = at_parenthesized_items() && accept(Tok::LeftParen);
  do {
    auto* item = TRY(start<WithItem>());
    item->manager = TRY(expression());
    if (accept(Tok::As)) {
      item->target = TRY(star_target());
      TRY(check_target(*item->target, TargetUse::Bind));
    }
    node->items.add(item);
  } while (accept(Tok::Comma) && !at(Tok::RightParen));
  if (is_parenthesized) TRY(expect(Tok::RightParen));
  TRY(block(node->body, "'with' statement", node->where));
  return node;
}

}  // namespace cloche::syntax
