// Operators, calls and subscripts, from the loosest binding to the tightest.
#include "parser/folding.h"
#include "parser/grammar.h"

namespace cloche::syntax {

constexpr std::string_view kNotAfterOperator = "'not' after an operator must be parenthesized";

bool Parser::at_expression() const {
  // clang-format off
  switch (token_->kind) {
    case Tok::Name: case Tok::Integer: case Tok::Float: case Tok::Imaginary: case Tok::String:
    case Tok::FormatStart: case Tok::LeftParen: case Tok::LeftBracket: case Tok::LeftBrace:
    case Tok::Ellipsis: case Tok::Tilde: case Tok::Plus: case Tok::Minus: case Tok::Star:
    case Tok::False: case Tok::None: case Tok::True: case Tok::Await: case Tok::Lambda:
    case Tok::Not:
      return true;
    default:
      return false;
  }
  // clang-format on
}

// One item, or a tuple of them without parentheses.
Result<Node*> Parser::tuple_of(Rule item) {
  Location first = here();
  Node* head = TRY((this->*item)());
  if (!at(Tok::Comma)) return head;
  auto* tuple = TRY(make<Sequence>(Kind::Tuple, first));
  tuple->items.add(head);
  tuple->is_constant = head->is_constant;
  while (accept(Tok::Comma) && (at_expression() || (item == &Parser::slice && at(Tok::Colon)))) {
    tuple->items.add(TRY((this->*item)()));
    tuple->is_constant &= tuple->items.last->is_constant;
  }
  return finish(tuple);
}

// What `for` binds.
Result<Node*> Parser::targets() {
  Node* node = TRY(tuple_of(&Parser::star_target));
  TRY(check_target(*node, TargetUse::Bind));
  return node;
}

Result<Node*> Parser::star_target() {
  return at(Tok::Star) ? starred(&Parser::bitwise_or) : bitwise_or();
}

Result<Node*> Parser::star_expression() {
  return at(Tok::Star) ? starred(&Parser::bitwise_or) : expression();
}

Result<Node*> Parser::star_named_expression() {
  return at(Tok::Star) ? starred(&Parser::bitwise_or) : named_expression();
}

Result<Node*> Parser::starred(Rule operand) {
  Location first = (token_++)->where;
  if (!at_expression()) return fail({"Invalid star expression"});
  TRY(source_.visit(first));
  return wrap(Kind::Starred, first, TRY((this->*operand)()));
}

Result<Node*> Parser::named_expression() {
  if (!at_name_before(Tok::Walrus)) {
    Node* node = TRY(expression());
    if (!at(Tok::Walrus)) return node;
    return fail(*node, {"cannot use assignment expressions with ", describe(*node)});
  }
  auto* node = TRY(start<Walrus>(Kind::Walrus));
  node->target = TRY(bound_name());
  ++token_;
  node->value = TRY(expression());
  return finish(node);
}

// What `if` and `while` test.
Result<Node*> Parser::condition() {
  Node* node = TRY(named_expression());
  if (!accept(Tok::Assign)) return node;
  if (node->is(Kind::Name)) {
    TRY(bitwise_or());
    return source_.fail(since(node->where),
                        {"invalid syntax. Maybe you meant '==' or ':=' instead of '='?"});
  }
  return fail(
      *node, {"cannot assign to ", describe(*node), " here. Maybe you meant '==' instead of '='?"});
}

Result<Node*> Parser::conditional() {
  if (at(Tok::Lambda)) return lambda();
  Location first = here();
  Node* value = TRY(disjunction());
  if (!accept(Tok::If)) return value;
  auto* node = TRY(make<Conditional>(Kind::Conditional, first));
  node->if_true = value;
  node->condition = TRY(disjunction());
  if (at(Tok::Colon)) return invalid_syntax();
  if (!accept(Tok::Else)) return fail(*finish(node), {"expected 'else' after 'if' expression"});
  if (!at_expression()) return fail({"expected expression after 'else', but statement is given"});
  node->if_false = TRY(expression());
  return finish(node);
}

Result<Node*> Parser::yield() {
  Location first = (token_++)->where;
  if (accept(Tok::From)) return wrap(Kind::YieldFrom, first, TRY(expression()));
  return wrap(Kind::Yield, first, at_expression() ? TRY(expressions()) : nullptr);
}

Result<Node*> Parser::disjunction() {
  Location first = here();
  Node* node = TRY(conjunction());
  return at(Tok::Or) ? logical(Kind::Or, Tok::Or, node, first, &Parser::conjunction) : node;
}

Result<Node*> Parser::conjunction() {
  Location first = here();
  Node* node = TRY(inversion());
  return at(Tok::And) ? logical(Kind::And, Tok::And, node, first, &Parser::inversion) : node;
}

Result<Node*> Parser::logical(Kind kind, TokenKind op, Node* first, Location start, Rule operand) {
  auto* node = TRY(make<Sequence>(kind, start));
  node->items.add(first);
  while (accept(op)) node->items.add(TRY((this->*operand)()));
  return finish(node);
}

Result<Node*> Parser::inversion() {
  return at(Tok::Not) ? unary(&Parser::inversion) : comparison();
}

Result<Node*> Parser::comparison() {
  auto at_operator = [this] {
    return (token_->kind >= Tok::Less && token_->kind <= Tok::GreaterEqual) || at(Tok::Is) ||
           at(Tok::In) || (at(Tok::Not) && token_[1].kind == Tok::In);
  };
  Location first = here();
  Node* left = TRY(bitwise_or());
  if (!at_operator()) return left;
  auto* node = TRY(make<Compare>(Kind::Compare, first));
  node->left = left;
  do {
    auto* part = TRY(start<Comparison>());
    part->is_negated = accept(Tok::Not);
    part->op = (token_++)->kind;
    if (part->op == Tok::Is) part->is_negated = accept(Tok::Not);
    part->right = TRY(bitwise_or());
    node->comparisons.add(part);
  } while (at_operator());
  return finish(node);
}

Parser::Precedence Parser::precedence_of(TokenKind op) {
  // clang-format off
  switch (op) {
    case Tok::Bar: return Precedence::BitOr;
    case Tok::Caret: return Precedence::BitXor;
    case Tok::Ampersand: return Precedence::BitAnd;
    case Tok::ShiftLeft: case Tok::ShiftRight: return Precedence::Shift;
    case Tok::Plus: case Tok::Minus: return Precedence::Sum;
    case Tok::Star: case Tok::At: case Tok::Slash: case Tok::DoubleSlash: case Tok::Percent:
      return Precedence::Product;
    default: return Precedence::None;
  }
  // clang-format on
}

Result<Node*> Parser::binary(Precedence lowest) {
  Location first = here();
  Node* left = TRY(factor());
  while (precedence_of(token_->kind) >= lowest) {
    TokenKind op = (token_++)->kind;
    if (at(Tok::Not)) return fail({kNotAfterOperator});
    auto tighter = static_cast<Precedence>(static_cast<uint8_t>(precedence_of(op)) + 1);
    left = TRY(make_binary(first, left, op, TRY(binary(tighter))));
  }
  return left;
}

Result<Node*> Parser::make_binary(Location start, Node* left, TokenKind op, Node* right) {
  if (fold_binary(*left, op, *right)) {
    left->where = since(start);
    return left;
  }
  auto* node = TRY(link<Binary>(Kind::Binary, since(start), left));
  node->op = op;
  node->right = right;
  return node;
}

Result<Node*> Parser::factor() {
  if (at(Tok::Minus) || at(Tok::Plus) || at(Tok::Tilde)) return unary(&Parser::factor);
  Location first = here();
  bool awaits = accept(Tok::Await);
  Node* node = TRY(primary());
  if (awaits) node = TRY(wrap(Kind::Await, first, node));
  if (!accept(Tok::DoubleStar)) return node;
  return make_binary(first, node, Tok::DoubleStar, TRY(nested(&Parser::factor)));
}

Result<Node*> Parser::unary(Rule operand) {
  auto* node = TRY(start<Unary>(Kind::Unary));
  node->op = (token_++)->kind;
  if (at(Tok::Not) && node->op != Tok::Not) return fail({kNotAfterOperator});
  node->operand = TRY(nested(operand));
  if (!fold_unary(node->op, *node->operand)) return finish(node);
  node->operand->where = since(node->where);
  return node->operand;
}

Result<Node*> Parser::primary() {
  Location first = here();
  Node* node = TRY(atom());
  while (at(Tok::Dot) || at(Tok::LeftParen) || at(Tok::LeftBracket)) {
    node = TRY(at(Tok::Dot)         ? attribute(first, node)
               : at(Tok::LeftParen) ? call(first, node)
                                    : subscript(first, node));
  }
  return node;
}

// In a chain over several lines, an attribute and its call belong to the line of the name.
Result<Node*> Parser::attribute(Location start, Node* object) {
  ++token_;
  auto* node = TRY(link<Attribute>(Kind::Attribute, start, object));
  node->where.line = here().line;
  node->name = TRY(mangle(TRY(identifier())));
  return finish(node);
}

Result<Node*> Parser::call(Location start, Node* callee) {
  auto* node = TRY(link<Call>(Kind::Call, start, callee));
  if (callee->is(Kind::Attribute)) node->where.line = callee->where.line;
  TRY(arguments(node->arguments));
  return finish(node);
}

Result<Node*> Parser::subscript(Location start, Node* object) {
  ++token_;
  auto* node = TRY(link<Subscript>(Kind::Subscript, start, object));
  node->index = TRY(tuple_of(&Parser::slice));
  if (node->index->is(Kind::Starred)) {
    auto* tuple = TRY(make<Sequence>(Kind::Tuple, node->index->where));
    tuple->items.add(node->index);
    node->index = tuple;
  }
  TRY(close(Tok::RightBracket, node->index));
  return finish(node);
}

Result<Node*> Parser::slice() {
  if (at(Tok::Star)) return starred(&Parser::expression);
  Location first = here();
  Node* lower = at(Tok::Colon) ? nullptr : TRY(named_expression());
  if ((lower != nullptr && is_bare_walrus(*lower)) || !accept(Tok::Colon)) return lower;
  auto* node = TRY(make<Slice>(Kind::Slice, first));
  node->bounds[0] = lower;
  if (at_expression()) node->bounds[1] = TRY(expression());
  if (accept(Tok::Colon) && at_expression()) node->bounds[2] = TRY(expression());
  return finish(node);
}

Status Parser::arguments(Arguments& out) {
  ++token_;
  Node* last = nullptr;
  bool has_spread = false;
  do {
    if (at(Tok::RightParen)) break;
    has_spread |= at(Tok::DoubleStar);
    bool is_keyword = at(Tok::DoubleStar) || at_name_before(Tok::Assign);
    last = TRY(is_keyword ? keyword_argument(out) : positional_argument(out, has_spread));
  } while (accept(Tok::Comma));
  return close(Tok::RightParen, last);
}

Result<Node*> Parser::positional_argument(Arguments& out, bool follows_spread) {
  Location first = here();
  Node* node = TRY(at(Tok::Star) ? starred(&Parser::expression) : named_expression());
  if (at(Tok::Assign)) {
    if (is_singleton(*node)) return fail(*node, {"cannot assign to ", describe(*node)});
    return fail(*node, {"expression cannot contain assignment, perhaps you meant \"==\"?"});
  }
  if (at_for()) {
    node = TRY(comprehension(Kind::GeneratorExpression, first, node));
    if (at(Tok::Comma) || !out.positional.empty() || !out.keywords.empty())
      return fail(*node, {"Generator expression must be parenthesized"});
  }
  if (!out.keywords.empty()) {
    if (!node->is(Kind::Starred)) {
      return fail(
          {"positional argument follows keyword argument", follows_spread ? " unpacking" : ""});
    }
    if (follows_spread)
      return fail(*node, {"iterable argument unpacking follows keyword argument unpacking"});
  }
  out.positional.add(node);
  return node;
}

Result<Node*> Parser::keyword_argument(Arguments& out) {
  auto* keyword = TRY(start<Keyword>());
  keyword->is_spread = accept(Tok::DoubleStar);
  if (!keyword->is_spread) {
    keyword->name = TRY(identifier());
    TRY(check_name(*keyword, keyword->name));
    ++token_;
    if (at(Tok::Comma) || at(Tok::RightParen))
      return fail(*finish(keyword), {"expected argument value expression"});
  }
  keyword->value = TRY(expression());
  if (at_for())
    return fail(*keyword, {"invalid syntax. Maybe you meant '==' or ':=' instead of '='?"});
  if (!keyword->is_spread && !TRY(mark(&out, keyword->name))) {
    return fail(*finish(keyword),
                {"keyword argument repeated: ", source_.strings()[keyword->name]});
  }
  out.keywords.add(keyword);
  return keyword->value;
}

}  // namespace cloche::syntax
