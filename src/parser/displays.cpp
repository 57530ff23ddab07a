// Atoms, and everything written in brackets: displays and comprehensions.
#include "parser/grammar.h"

namespace cloche::syntax {

Result<Node*> Parser::atom() {
  // clang-format off
  switch (token_->kind) {
    case Tok::Name: return name();
    case Tok::Integer: return integer();
    case Tok::Float: case Tok::Imaginary: return real();
    case Tok::String: case Tok::FormatStart: return strings();
    case Tok::None: return keyword_literal(Literal::Type::None);
    case Tok::True: return keyword_literal(Literal::Type::True);
    case Tok::False: return keyword_literal(Literal::Type::False);
    case Tok::Ellipsis: return keyword_literal(Literal::Type::Ellipsis);
    case Tok::LeftParen: return parenthesized();
    case Tok::LeftBracket: return bracketed();
    case Tok::LeftBrace: return braced();
    default: return invalid_syntax();
  }
  // clang-format on
}

Result<Node*> Parser::parenthesized() {
  Location first = (token_++)->where;
  if (at(Tok::RightParen)) return display(Kind::Tuple, first, nullptr, Tok::RightParen);
  bool yields = at(Tok::Yield);
  Node* node = TRY(yields ? yield() : star_named_expression());
  if (!yields && at(Tok::Comma)) return display(Kind::Tuple, first, node, Tok::RightParen);
  if (!yields && at_for()) {
    return end_comprehension(TRY(comprehension(Kind::GeneratorExpression, first, node)),
                             Tok::RightParen);
  }
  TRY(close(Tok::RightParen, node));
  if (node->is(Kind::Starred)) return fail(*node, {"cannot use starred expression here"});
  node->is_parenthesized = true;
  return node;
}

Result<Node*> Parser::bracketed() {
  Location first = (token_++)->where;
  Node* node = at(Tok::RightBracket) ? nullptr : TRY(star_named_expression());
  if (!at_for()) return display(Kind::List, first, node, Tok::RightBracket);
  return end_comprehension(TRY(comprehension(Kind::ListComprehension, first, node)),
                           Tok::RightBracket);
}

Result<Node*> Parser::braced() {
  Location first = (token_++)->where;
  if (at(Tok::RightBrace) || at(Tok::DoubleStar)) return dict(first, nullptr);
  Node* node = TRY(star_named_expression());
  if (at(Tok::Colon) && !node->is(Kind::Starred) && !is_bare_walrus(*node))
    return dict(first, node);
  if (!at_for()) return display(Kind::Set, first, node, Tok::RightBrace);
  return end_comprehension(TRY(comprehension(Kind::SetComprehension, first, node)),
                           Tok::RightBrace);
}

// The rest of a tuple, list or set whose `first` item, if it has one, has been read.
Result<Node*> Parser::display(Kind kind, Location start, Node* first, TokenKind bracket) {
  auto* node = TRY(make<Sequence>(kind, start));
  node->is_constant = node->is_parenthesized = kind == Kind::Tuple;
  for (Node* item = first; item != nullptr;) {
    node->items.add(item);
    node->is_constant &= item->is_constant;
    item = accept(Tok::Comma) && !at(bracket) ? TRY(star_named_expression()) : nullptr;
  }
  if (at_for() && kind != Kind::Tuple)
    return fail(*first, {"did you forget parentheses around the comprehension target?"});
  TRY(close(bracket, node->items.last));
  return finish(node);
}

Result<Node*> Parser::dict(Location start, Node* first_key) {
  auto* node = TRY(make<Dict>(Kind::Dict, start));
  if (accept(Tok::RightBrace)) return finish(node);
  Entry* first = TRY(entry(first_key));
  if (at_for()) {
    if (first->key == nullptr)
      return fail(*first, {"dict unpacking cannot be used in dict comprehension"});
    Comprehension* result = TRY(comprehension(Kind::DictComprehension, start, first->value));
    result->key = first->key;
    return end_comprehension(result, Tok::RightBrace);
  }
  node->entries.add(first);
  while (accept(Tok::Comma) && !at(Tok::RightBrace))
    node->entries.add(TRY(entry(at(Tok::DoubleStar) ? nullptr : TRY(expression()))));
  TRY(close(Tok::RightBrace, node->entries.last->value));
  return finish(node);
}

// `: value` after a key, or else `**value`.
Result<Entry*> Parser::entry(Node* key) {
  auto* node = TRY(start<Entry>());
  node->key = key;
  if (key != nullptr && !at(Tok::Colon)) return fail(*key, {"':' expected after dictionary key"});
  ++token_;
  if (key != nullptr && (at(Tok::Comma) || at(Tok::RightBrace)))
    return fail(*node, {"expression expected after dictionary key and ':'"});
  if (at(Tok::Star)) return fail({"cannot use a starred expression in a dictionary value"});
  node->value = TRY(key != nullptr ? expression() : nested(&Parser::bitwise_or));
  return node;
}

Result<Comprehension*> Parser::comprehension(Kind kind, Location start, Node* element) {
  if (element->is(Kind::Starred))
    return fail(*element, {"iterable unpacking cannot be used in comprehension"});
  auto* node = TRY(make<Comprehension>(kind, start));
  node->element = element;
  while (at_for()) {
    auto* clause = TRY(this->start<ForClause>());
    clause->is_async = accept(Tok::Async);
    TRY(expect(Tok::For));
    clause->target = TRY(nested(&Parser::targets));
    if (!accept(Tok::In)) return fail({"'in' expected after for-loop variables"});
    clause->iterable = TRY(nested(&Parser::disjunction));
    while (accept(Tok::If)) clause->conditions.add(TRY(nested(&Parser::disjunction)));
    node->clauses.add(clause);
    if (node->clauses.size > kMaxDepth) return source_.fail_too_complex(here());
  }
  return finish(node);
}

Result<Node*> Parser::end_comprehension(Comprehension* node, TokenKind bracket) {
  TRY(expect(bracket));
  return finish(node);
}

}  // namespace cloche::syntax
