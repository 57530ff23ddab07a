// The match statement.
#include "parser/grammar.h"

namespace cloche::syntax {

// No other statement that starts with a name ends its line with a colon.
bool Parser::at_match_statement() const {
  if (!at_word("match")) return false;
  const Token* token = token_;
  while (token[1].kind != Tok::Newline) ++token;
  return token->kind == Tok::Colon || token_[1].kind == Tok::Name;
}

Result<Node*> Parser::match_statement() {
  auto* node = TRY(make<Match>(Kind::Match, (token_++)->where));
  node->subject = TRY(tuple_of(&Parser::star_named_expression));
  TRY(open_block("'match' statement", node->where));
  while (!accept(Tok::Dedent)) node->cases.add(TRY(case_clause()));
  return node;
}

Result<Case*> Parser::case_clause() {
  if (!at_word("case")) return invalid_syntax();
  auto* node = TRY(make<Case>(Kind::Part, (token_++)->where));
  Location first = here();
  node->pattern = TRY(item_pattern());
  if (at(Tok::Comma)) node->pattern = TRY(sequence_pattern(first, node->pattern, Tok::Colon));
  if (node->pattern->is(Kind::StarPattern)) return invalid_syntax();
  if (accept(Tok::If)) node->guard = TRY(condition());
  TRY(block(node->body, "'case' statement", node->where));
  return node;
}

Result<Node*> Parser::as_pattern() {
  Node* inner = TRY(or_pattern());
  if (!accept(Tok::As)) return inner;
  if (at_word("_")) return fail({"cannot use '_' as a target"});
  if (!at(Tok::Name) || token_[1].kind == Tok::Dot || token_[1].kind == Tok::LeftParen) {
    Node* target = TRY(expression());
    return fail(*target, {"cannot use ", describe(*target), " as pattern target"});
  }
  Capture* node = TRY(capture(Kind::CapturePattern));
  node->pattern = inner;
  return node;
}

Result<Node*> Parser::or_pattern() {
  Location first = here();
  Node* node = TRY(closed_pattern());
  if (!at(Tok::Bar)) return node;
  return logical(Kind::OrPattern, Tok::Bar, node, first, &Parser::closed_pattern);
}

Result<Node*> Parser::closed_pattern() {
  Location first = here();
  if (at(Tok::LeftBrace)) return mapping_pattern();
  if (at(Tok::LeftParen) || at(Tok::LeftBracket)) {
    TokenKind end = (token_++)->kind == Tok::LeftParen ? Tok::RightParen : Tok::RightBracket;
    Node* node = at(end) ? nullptr : TRY(item_pattern());
    bool is_group = node != nullptr && at(Tok::RightParen);
    if (is_group && node->is(Kind::StarPattern)) return invalid_syntax();
    if (!is_group) node = TRY(sequence_pattern(first, node, end));
    TRY(expect(end));
    return node;
  }
  if (at_word("_") ||
      (at(Tok::Name) && token_[1].kind != Tok::Dot && token_[1].kind != Tok::LeftParen))
    return capture(Kind::CapturePattern);
  Node* value = TRY(pattern_value());
  if (at(Tok::LeftParen) && (value->is(Kind::Name) || value->is(Kind::Attribute)))
    return class_pattern(value);
  return wrap(Kind::ValuePattern, first, value);
}

Result<Node*> Parser::item_pattern() {
  if (accept(Tok::Star)) return capture(Kind::StarPattern);
  return pattern();
}

Result<Capture*> Parser::capture(Kind kind) {
  auto* node = TRY(start<Capture>(kind));
  if (at_word("_")) {
    ++token_;
  } else {
    node->name = TRY(bound_name());
  }
  return node;
}

// A literal or a dotted name.
Result<Node*> Parser::pattern_value() {
  Location first = here();
  if (at(Tok::Name)) {
    Node* node = TRY(name());
    while (at(Tok::Dot)) node = TRY(attribute(first, node));
    return node;
  }
  if (at(Tok::String) || at(Tok::FormatStart) || at(Tok::None) || at(Tok::True) || at(Tok::False)) {
    Node* node = TRY(atom());
    if (node->is(Kind::Literal)) return node;
    return fail(*node, {"patterns may only match literals and attribute lookups"});
  }
  TokenKind number = token_[at(Tok::Minus) ? 1 : 0].kind;
  if (number != Tok::Integer && number != Tok::Float && number != Tok::Imaginary)
    return invalid_syntax();
  Node* node = TRY(at(Tok::Minus) ? unary(&Parser::atom) : atom());
  if (!at(Tok::Plus) && !at(Tok::Minus)) return node;
  if (number == Tok::Imaginary) return fail(*node, {"real number required in complex literal"});
  TokenKind sign = (token_++)->kind;
  if (!at(Tok::Imaginary)) return fail({"imaginary number required in complex literal"});
  return make_binary(first, node, sign, TRY(atom()));
}

// The items after `first`, which is null when there are none at all.
Result<Node*> Parser::sequence_pattern(Location start, Node* first, TokenKind end) {
  auto* node = TRY(make<Sequence>(Kind::SequencePattern, start));
  bool has_star = false;
  for (Node* item = first; item != nullptr;) {
    if (item->is(Kind::StarPattern) && std::exchange(has_star, true))
      return fail(*finish(node), {"multiple starred names in sequence pattern"});
    node->items.add(item);
    item = accept(Tok::Comma) && !at(end) && !at(Tok::If) ? TRY(item_pattern()) : nullptr;
  }
  return finish(node);
}

Result<Node*> Parser::mapping_pattern() {
  auto* node = TRY(make<MappingPattern>(Kind::MappingPattern, (token_++)->where));
  do {
    if (at(Tok::RightBrace) || node->rest != nullptr) break;
    if (accept(Tok::DoubleStar)) {
      if (at_word("_")) return invalid_syntax();
      node->rest = TRY(capture(Kind::CapturePattern));
      continue;
    }
    auto* entry = TRY(start<Entry>());
    Node* key = entry->key = TRY(pattern_value());
    if (key->is(Kind::Name)) return invalid_syntax();
    if (is_literal(*key, Literal::Type::Str) && !TRY(mark(node, key->as<Literal>().string))) {
      return fail(*finish(node), {"mapping pattern checks duplicate key ('",
                                  source_.strings()[key->as<Literal>().string], "')"});
    }
    TRY(expect(Tok::Colon));
    entry->value = TRY(pattern());
    node->entries.add(entry);
  } while (accept(Tok::Comma));
  TRY(expect(Tok::RightBrace));
  return finish(node);
}

Result<Node*> Parser::class_pattern(Node* type) {
  auto* node = TRY(make<ClassPattern>(Kind::ClassPattern, type->where));
  node->type = type;
  ++token_;
  do {
    if (at(Tok::RightParen)) break;
    if (!at_name_before(Tok::Assign)) {
      Node* item = TRY(pattern());
      if (!node->arguments.keywords.empty())
        return fail(*item, {"positional patterns follow keyword patterns"});
      node->arguments.positional.add(item);
      continue;
    }
    auto* keyword = TRY(start<Keyword>());
    keyword->name = TRY(identifier());
    TRY(check_name(*keyword, keyword->name));
    ++token_;
    keyword->value = TRY(pattern());
    if (!TRY(mark(node, keyword->name))) {
      return fail(*keyword->value,
                  {"attribute name repeated in class pattern: ", source_.strings()[keyword->name]});
    }
    node->arguments.keywords.add(keyword);
  } while (accept(Tok::Comma));
  TRY(expect(Tok::RightParen));
  return finish(node);
}

}  // namespace cloche::syntax
