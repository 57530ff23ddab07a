// Entry points, and what all rules share: names, targets and errors.
#include "parser/parser.h"

#include "parser/grammar.h"

namespace cloche::syntax {

Result<Module> parse_module(Source& source) {
  Tokens tokens(source.meter());
  TRY(tokenize(source, tokens));
  return Parser(source, tokens).module();
}

Result<Module> parse_expression(Source& source) {
  Tokens tokens(source.meter());
  TRY(tokenize(source, tokens));
  return Parser(source, tokens).lone_expression();
}

Result<Module> Parser::module() {
  Nodes<> body{};
  while (!at(Tok::End)) {
    if (!statement(body).ok()) return at_bad_indentation() ? invalid_syntax() : Failure{};
  }
  return Module{body, has_text_annotations_};
}

Result<Module> Parser::lone_expression() {
  accept(Tok::Indent);
  Location first = here();
  Nodes<> body{};
  body.add(TRY(wrap(Kind::Evaluate, first, TRY(tuple_of(&Parser::expression)))));
  TRY(expect(Tok::Newline));
  accept(Tok::Dedent);
  if (!at(Tok::End)) return invalid_syntax();
  return Module{body, false};
}

std::string_view describe(Node& expression) {
  if (is_literal(expression, Literal::Type::None)) return "None";
  if (is_literal(expression, Literal::Type::True)) return "True";
  if (is_literal(expression, Literal::Type::False)) return "False";
  if (is_literal(expression, Literal::Type::Ellipsis)) return "ellipsis";
  // clang-format off
  switch (expression.kind) {
    case Kind::Literal: return "literal";
    case Kind::Name: return "name";
    case Kind::Attribute: return "attribute";
    case Kind::Subscript: return "subscript";
    case Kind::Starred: return "starred";
    case Kind::Call: return "function call";
    case Kind::Compare: return "comparison";
    case Kind::Conditional: return "conditional expression";
    case Kind::Walrus: return "named expression";
    case Kind::Lambda: return "lambda";
    case Kind::Tuple: return "tuple";
    case Kind::List: return "list";
    case Kind::Set: return "set display";
    case Kind::Dict: return "dict literal";
    case Kind::FormatString: return "f-string expression";
    case Kind::Template: return "t-string expression";
    case Kind::Await: return "await expression";
    case Kind::Yield: case Kind::YieldFrom: return "yield expression";
    case Kind::ListComprehension: return "list comprehension";
    case Kind::SetComprehension: return "set comprehension";
    case Kind::DictComprehension: return "dict comprehension";
    case Kind::GeneratorExpression: return "generator expression";
    default: return "expression";
  }
  // clang-format on
}

Failure Parser::invalid_syntax() {
  if (at(Tok::BadTab)) {
    return source_.fail(here(), {"inconsistent use of tabs and spaces in indentation"},
                        Diagnostic::Kind::TabError);
  }
  if (at(Tok::Indent) || at(Tok::Dedent) || at(Tok::BadDedent)) {
    return source_.fail(here(),
                        {at(Tok::Indent)   ? "unexpected indent"
                         : at(Tok::Dedent) ? "unexpected unindent"
                                           : "unindent does not match any outer indentation level"},
                        Diagnostic::Kind::IndentationError);
  }
  return fail({"invalid syntax"});
}

// Takes a closing bracket, or guesses why something else follows `last_item`.
Status Parser::close(TokenKind bracket, Node* last_item) {
  if (accept(bracket)) return {};
  if (last_item == nullptr) return invalid_syntax();
  if (at(Tok::Assign) && last_item->is(Kind::Name))
    return fail(*last_item, {"invalid syntax. Maybe you meant '==' or ':=' instead of '='?"});
  if (!at_expression() || (last_item->is(Kind::Name) && at(Tok::String))) return invalid_syntax();
  if (token_[-1].kind == Tok::String && token_[1].kind == Tok::String)
    return fail({"invalid syntax. Is this intended to be part of the string?"});
  Location both{last_item->where.start, here().end, 0};
  if (expression().ok()) both = since(both);
  return source_.fail(both, {"invalid syntax. Perhaps you forgot a comma?"});
}

Result<Node*> Parser::wrap(Kind kind, Location start, Node* value) {
  auto* node = TRY(make<Wrapper>(kind, since(start)));
  node->value = value;
  return node;
}

Result<Node*> Parser::nested(Rule rule) {
  TRY(source_.visit(here()));
  if (++depth_ > kMaxDepth) return source_.fail_too_complex(here());
  Result<Node*> node = (this->*rule)();
  --depth_;
  return node;
}

Result<bool> Parser::mark(const void* owner, uint32_t key) {
  return !std::exchange(*TRY(marks_.place(owner, key)), true);
}

Result<StringId> Parser::identifier() {
  TRY(expect(Tok::Name));
  return token_[-1].value;
}

Result<StringId> Parser::mangle(StringId name) {
  if (class_name_.empty()) return name;
  std::string_view text = source_.strings()[name];
  if (!text.starts_with("__") || text.ends_with("__")) return name;
  return source_.intern({"_", class_name_, text});
}

Result<Name*> Parser::make_name(StringId spelling, Location where) {
  auto* node = TRY(make<Name>(Kind::Name, where));
  node->id = TRY(mangle(spelling));
  return node;
}

Result<Name*> Parser::name() {
  Location where = here();
  return make_name(TRY(identifier()), where);
}

Result<Name*> Parser::bound_name() {
  Name* node = TRY(name());
  TRY(check_target(*node, TargetUse::Bind));
  return node;
}

Status Parser::check_name(const Node& target, StringId name, TargetUse use) {
  if (source_.strings()[name] != "__debug__") return {};
  return fail(target,
              {use == TargetUse::Delete ? "cannot delete " : "cannot assign to ", "__debug__"});
}

Status Parser::check_target(Node& target, TargetUse use) {
  std::string_view verb = use == TargetUse::Delete ? "cannot delete " : "cannot assign to ";
  switch (target.kind) {
    case Kind::Name:
      return check_name(target, target.as<Name>().id, use);
    case Kind::Attribute:
      return check_name(target, target.as<Attribute>().name, use);
    case Kind::Subscript:
      return {};
    case Kind::Tuple:
    case Kind::List:
      for (Node& item : target.as<Sequence>().items) {
        bool unpacks = item.is(Kind::Starred) && use != TargetUse::Delete;
        bool meets_sign = item.next == nullptr && item.where.end == target.where.end;
        TRY(check_target(unpacks ? *item.as<Wrapper>().value : item,
                         use == TargetUse::Delete || meets_sign ? use : TargetUse::Bind));
      }
      return check_starred_targets(target.as<Sequence>());
    case Kind::Starred:
      if (use == TargetUse::Delete) break;
      return fail(target, {"starred assignment target must be in a list or tuple"});
    default:
      break;
  }
  // An operand that could as well have been compared gets a hint.
  bool is_loose = target.is(Kind::Compare) || target.is(Kind::And) || target.is(Kind::Or) ||
                  target.is(Kind::Conditional) || target.is(Kind::Lambda) ||
                  (target.is(Kind::Unary) && target.as<Unary>().op == Tok::Not);
  bool hints = use == TargetUse::Assign && !is_singleton(target) &&
               !target.is(Kind::GeneratorExpression) && (!is_loose || target.is_parenthesized);
  return fail(target,
              {verb, describe(target), hints ? " here. Maybe you meant '==' instead of '='?" : ""});
}

Status Parser::check_starred_targets(Sequence& targets) {
  uint32_t stars = 0;
  for (Node& item : targets.items) stars += item.is(Kind::Starred) ? 1 : 0;
  if (stars > 1) return fail(targets, {"multiple starred expressions in assignment"});
  return {};
}

}  // namespace cloche::syntax
