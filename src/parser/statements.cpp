// Statements that fit on one line.
#include "parser/grammar.h"

namespace cloche::syntax {

Status Parser::statement(Nodes<>& out) {
  Rule rule = nullptr;
  // clang-format off
  switch (at(Tok::Async) ? token_[1].kind : token_->kind) {
    case Tok::If: rule = &Parser::if_statement; break;
    case Tok::While: rule = &Parser::while_statement; break;
    case Tok::For: rule = &Parser::for_statement; break;
    case Tok::Try: rule = &Parser::try_statement; break;
    case Tok::With: rule = &Parser::with_statement; break;
    case Tok::At: case Tok::Def: case Tok::Class: rule = &Parser::definition; break;
    default:
      if (!at_match_statement()) return simple_statements(out);
      rule = &Parser::match_statement;
  }
  // clang-format on
  if (at(Tok::Async) && token_[1].kind != Tok::Def && token_[1].kind != Tok::For &&
      token_[1].kind != Tok::With) {
    return invalid_syntax();
  }
  allows_future_ = false;
  out.add(TRY(nested(rule)));
  return {};
}

Status Parser::simple_statements(Nodes<>& out) {
  do {
    Node* node = TRY(simple_statement());
    bool is_docstring = out.empty() && node->is(Kind::Evaluate) &&
                        is_literal(*node->as<Wrapper>().value, Literal::Type::Str);
    if (!is_docstring && !node->is(Kind::ImportFrom)) allows_future_ = false;
    out.add(node);
  } while (accept(Tok::Semicolon) && !at(Tok::Newline));
  return expect(Tok::Newline);
}

Result<Node*> Parser::simple_statement() {
  Location first = here();
  switch (token_->kind) {
    case Tok::Return:
      ++token_;
      return wrap(Kind::Return, first, at_expression() ? TRY(expressions()) : nullptr);
    case Tok::Del: {
      ++token_;
      Node* target = TRY(expressions());
      TRY(check_target(*target, TargetUse::Delete));
      return wrap(Kind::Delete, first, target);
    }
      // clang-format off
    case Tok::Pass: return make<Node>(Kind::Pass, (token_++)->where);
    case Tok::Break: return make<Node>(Kind::Break, (token_++)->where);
    case Tok::Continue: return make<Node>(Kind::Continue, (token_++)->where);
    case Tok::Assert: return assert_statement();
    case Tok::Raise: return raise_statement();
    case Tok::Global: return declaration(Kind::Global);
    case Tok::Nonlocal: return declaration(Kind::Nonlocal);
    case Tok::Import: return import_statement();
    case Tok::From: return from_statement();
      // clang-format on
    default:
      return at_name_before(Tok::Name) && at_word("type") ? type_alias() : expression_statement();
  }
}

Result<Node*> Parser::expression_statement() {
  Location first = here();
  Node* node = TRY(expressions_or_yield());
  if (at(Tok::Assign)) return assignment(first, node);
  if (at(Tok::AugmentedAssign)) return augmented_assignment(first, node);
  if (at(Tok::Colon)) return annotated_assignment(first, node);
  if (node->is(Kind::Name) && at_expression()) {
    std::string_view word = source_.text(node->where);
    if (word == "print" || word == "exec") {
      TRY(expressions());
      return source_.fail(since(first), {"Missing parentheses in call to '", word,
                                         "'. Did you mean ", word, "(...)?"});
    }
  }
  return wrap(Kind::Evaluate, first, node);
}

Result<Node*> Parser::assignment(Location start, Node* first) {
  auto* node = TRY(make<Assign>(Kind::Assign, start));
  node->value = first;
  while (accept(Tok::Assign)) {
    node->targets.add(node->value);
    node->value = TRY(expressions_or_yield());
  }
  for (Node& target : node->targets) {
    if (target.is(Kind::Yield) && !target.is_parenthesized)
      return fail(target, {"assignment to yield expression not possible"});
    TRY(check_target(target, node->targets.size == 1 ? TargetUse::Assign : TargetUse::Bind));
  }
  return finish(node);
}

static bool is_single_target(const Node& node) {
  return node.is(Kind::Name) || node.is(Kind::Attribute) || node.is(Kind::Subscript);
}

Result<Node*> Parser::augmented_assignment(Location start, Node* target) {
  if (!is_single_target(*target)) {
    return fail(*target,
                {"'", describe(*target), "' is an illegal expression for augmented assignment"});
  }
  TRY(check_target(*target, TargetUse::Bind));
  auto* node = TRY(make<AugmentedAssign>(Kind::AugmentedAssign, start));
  node->target = target;
  node->op = static_cast<TokenKind>((token_++)->value);
  node->value = TRY(expressions_or_yield());
  return finish(node);
}

Result<Node*> Parser::annotated_assignment(Location start, Node* target) {
  if (token_[1].kind == Tok::Newline) return invalid_syntax();
  ++token_;
  auto* node = TRY(make<AnnotatedAssign>(Kind::AnnotatedAssign, start));
  node->target = target;
  StringId name = target->is(Kind::Name) ? target->as<Name>().id : 0;
  node->annotation = TRY(annotation(name, &Parser::expression));
  if (target->is(Kind::Tuple) || target->is(Kind::List))
    return fail(*target, {"only single target (not ", describe(*target), ") can be annotated"});
  if (!is_single_target(*target)) return fail(*target, {"illegal target for annotation"});
  TRY(check_target(*target, TargetUse::Bind));
  if (accept(Tok::Assign)) node->value = TRY(expressions_or_yield());
  return finish(node);
}

Result<Node*> Parser::assert_statement() {
  auto* node = TRY(make<Assert>(Kind::Assert, (token_++)->where));
  node->condition = TRY(expression());
  if (accept(Tok::Comma)) node->message = TRY(expression());
  return finish(node);
}

Result<Node*> Parser::raise_statement() {
  auto* node = TRY(make<Raise>(Kind::Raise, (token_++)->where));
  if (!at_expression()) return node;
  node->exception = TRY(expression());
  if (accept(Tok::From)) node->cause = TRY(expression());
  return finish(node);
}

Result<Node*> Parser::declaration(Kind kind) {
  auto* node = TRY(make<Sequence>(kind, (token_++)->where));
  do node->items.add(TRY(name()));
  while (accept(Tok::Comma));
  return finish(node);
}

// Appends `a.b.c` to `path`, and interns the whole.
Result<StringId> Parser::dotted_name(Text& path) {
  while (true) {
    StringId part = TRY(identifier());
    TRY(path.add(source_.strings()[part]));
    if (!accept(Tok::Dot)) return source_.strings().intern_copy(path.view());
    TRY(path.add('.'));
  }
}

Result<Node*> Parser::import_statement() {
  auto* node = TRY(make<Import>(Kind::Import, (token_++)->where));
  if (at(Tok::Newline)) return fail({"Expected one or more names after 'import'"});
  do {
    auto* alias = TRY(start<Alias>());
    StringId root = token_->value;
    Text path(source_.meter());
    alias->path = TRY(dotted_name(path));
    bool is_renamed = accept(Tok::As);
    alias->binds_root = !is_renamed && alias->path != root;
    alias->target = TRY(is_renamed ? bound_name() : make_name(root, alias->where));
    TRY(check_name(*alias->target, alias->target->id));
    node->aliases.add(alias);
  } while (accept(Tok::Comma));
  if (at(Tok::From))
    return fail(*finish(node), {"Did you mean to use 'from ... import ...' instead?"});
  return finish(node);
}

Result<Node*> Parser::from_statement() {
  auto* node = TRY(make<ImportFrom>(Kind::ImportFrom, (token_++)->where));
  Text path(source_.meter());
  while (at(Tok::Dot) || at(Tok::Ellipsis)) TRY(path.add(source_.text((token_++)->where)));
  node->module = TRY(at(Tok::Import) && !path.empty() ? source_.strings().intern_copy(path.view())
                                                      : dotted_name(path));
  TRY(expect(Tok::Import));
  if (at(Tok::Newline)) return fail({"Expected one or more names after 'import'"});
  if (!accept(Tok::Star)) {
    bool is_parenthesized = accept(Tok::LeftParen);
    do {
      if (at(Tok::Newline))
        return fail({"trailing comma not allowed without surrounding parentheses"});
      auto* alias = TRY(start<Alias>());
      alias->path = TRY(identifier());
      alias->target = TRY(accept(Tok::As) ? bound_name() : make_name(alias->path, alias->where));
      TRY(check_name(*alias->target, alias->target->id));
      node->aliases.add(alias);
    } while (accept(Tok::Comma) && !at(Tok::RightParen));
    if (is_parenthesized) TRY(expect(Tok::RightParen));
  }
  finish(node);
  if (source_.strings()[node->module] == "__future__") {
    TRY(enable_features(*node));
  } else {
    allows_future_ = false;
  }
  return node;
}

Status Parser::enable_features(ImportFrom& node) {
  constexpr std::string_view kFeatures[] = {
      "annotations",   "absolute_import", "division",         "generator_stop", "generators",
      "nested_scopes", "print_function",  "unicode_literals", "with_statement",
  };
  if (!allows_future_)
    return fail(node, {"from __future__ imports must occur at the beginning of the file"});
  for (Alias& alias : node.aliases) {
    std::string_view wanted = source_.strings()[alias.path];
    if (wanted == "braces") return fail(alias, {"not a chance"});
    bool is_known = false;
    for (std::string_view feature : kFeatures) is_known |= feature == wanted;
    if (!is_known) return fail(alias, {"future feature ", wanted, " is not defined"});
    has_text_annotations_ |= wanted == "annotations";
  }
  return {};
}

}  // namespace cloche::syntax
