// Functions, lambdas, classes and type aliases.
#include "parser/grammar.h"

namespace cloche::syntax {
namespace {

bool is_spaced(const Token& left, const Token& right) {
  if (left.kind == Tok::LeftBracket || left.kind == Tok::LeftParen || right.kind == Tok::Comma ||
      right.kind == Tok::RightBracket || right.kind == Tok::RightParen) {
    return false;
  }
  return left.kind == Tok::Comma || left.kind == Tok::Bar || right.kind == Tok::Bar ||
         left.where.end != right.where.start;
}

}  // namespace

Result<Node*> Parser::definition() {
  Nodes<> decorators{};
  while (accept(Tok::At)) {
    decorators.add(TRY(named_expression()));
    TRY(expect(Tok::Newline));
  }
  return at(Tok::Class) ? class_definition(decorators) : function(decorators);
}

// The name and the type parameters.
Status Parser::definition_head(Definition& node) {
  node.name = token_->value;
  node.target = TRY(bound_name());
  return at(Tok::LeftBracket) ? type_parameters(node) : Status{};
}

Result<Node*> Parser::function(Nodes<> decorators) {
  auto* node = TRY(start<Function>(Kind::Function));
  node->decorators = decorators;
  node->is_async = accept(Tok::Async);
  TRY(expect(Tok::Def));
  TRY(definition_head(*node));
  if (!accept(Tok::LeftParen)) return fail({"expected '('"});
  TRY(parameters(*node, Tok::RightParen));
  if (at(Tok::Arrow) && token_[1].kind != Tok::Colon) {
    ++token_;
    StringId name = TRY(source_.strings().intern("return"));
    node->annotations.items.add(TRY(annotation(name, &Parser::expression)));
  }
  if (!at(Tok::Colon)) return fail({"expected ':'"});
  TRY(block(node->body, "function definition", node->where));
  return node;
}

Result<Node*> Parser::lambda() {
  auto* node = TRY(make<Function>(Kind::Lambda, (token_++)->where));
  node->name = TRY(source_.strings().intern("<lambda>"));
  TRY(parameters(*node, Tok::Colon));
  node->body.add(TRY(expression()));
  return finish(node);
}

Status Parser::parameters(Function& node, TokenKind end) {
  bool has_star = false;
  // CPython lists these after the annotations of the other positional parameters.
  Nodes<Annotation> before_slash{};
  do {
    if (at(Tok::Star) || at(Tok::DoubleStar)) node.annotations.items.take(before_slash);
    if (at(end)) break;
    if (node.star_keywords != nullptr)
      return fail({"arguments cannot follow var-keyword argument"});
    if (at(Tok::Slash)) {
      if (has_star) return fail({"/ must be ahead of *"});
      if (node.positional_only > 0) return fail({"/ may appear only once"});
      if (node.positional.empty()) return fail({"at least one argument must precede /"});
      node.positional_only = node.positional.size;
      before_slash.take(node.annotations.items);
      ++token_;
    } else if (at(Tok::Star)) {
      if (std::exchange(has_star, true)) return fail({"* argument may appear only once"});
      if (token_[1].kind == Tok::Name) {
        node.star_args = TRY(variadic_parameter(node, &Parser::star_expression, "var-positional"));
      } else if (token_[1].kind == Tok::Comma && token_[2].kind != end &&
                 token_[2].kind != Tok::DoubleStar) {
        ++token_;
      } else {
        return fail({"named arguments must follow bare *"});
      }
    } else if (at(Tok::DoubleStar)) {
      node.star_keywords = TRY(variadic_parameter(node, &Parser::expression, "var-keyword"));
    } else {
      TRY(plain_parameter(node, has_star));
    }
  } while (accept(Tok::Comma));
  node.annotations.items.take(before_slash);
  return expect(end);
}

Status Parser::plain_parameter(Function& node, bool is_keyword_only) {
  if (at(Tok::LeftParen)) {
    return fail({node.is(Kind::Lambda) ? "Lambda expression" : "Function",
                 " parameters cannot be parenthesized"});
  }
  auto* parameter = TRY(start<Parameter>());
  parameter->name = TRY(parameter_name(node, &Parser::expression));
  if (accept(Tok::Assign)) {
    if (at(Tok::Comma) || at(Tok::RightParen))
      return source_.fail(token_[-1].where, {"expected default value expression"});
    parameter->default_value = TRY(expression());
  } else if (!is_keyword_only && !node.positional.empty() &&
             node.positional.last->default_value != nullptr) {
    return fail(*parameter, {"parameter without a default follows parameter with a default"});
  }
  (is_keyword_only ? node.keyword_only : node.positional).add(parameter);
  return {};
}

Result<Name*> Parser::variadic_parameter(Function& node, Rule rule, std::string_view noun) {
  ++token_;
  Name* name = TRY(parameter_name(node, rule));
  if (at(Tok::Assign)) return fail({noun, " argument cannot have default value"});
  return name;
}

Result<Name*> Parser::parameter_name(Function& node, Rule annotation_rule) {
  Name* name = TRY(bound_name());
  if (!node.is(Kind::Lambda) && accept(Tok::Colon))
    node.annotations.items.add(TRY(annotation(name->id, annotation_rule)));
  return name;
}

Result<Annotation*> Parser::annotation(StringId name, Rule rule) {
  auto* node = TRY(start<Annotation>());
  node->name = name;
  const Token* first = token_;
  node->value = TRY((this->*rule)());
  finish(node);
  node->text = has_text_annotations_ ? TRY(respell(first)) : source_.text(node->where);
  return node;
}

// The tokens taken since `first`, on one line and with the usual spacing and quotes.
Result<std::string_view> Parser::respell(const Token* first) {
  Text text(source_.meter());
  for (const Token* token = first; token != token_; ++token) {
    if (token->kind == Tok::Comma && token[1].kind == Tok::RightBracket) continue;
    if (token != first && is_spaced(token[-1], *token)) TRY(text.add(' '));
    std::string_view piece = source_.text(token->where);
    bool requotes = token->kind == Tok::String && piece.find_first_of("'\\") == piece.npos;
    for (char byte : piece) TRY(text.add(requotes && byte == '"' ? '\'' : byte));
  }
  return source_.arena().copy(text.view());
}

Result<Node*> Parser::class_definition(Nodes<> decorators) {
  auto* node = TRY(make<Class>(Kind::Class, (token_++)->where));
  node->decorators = decorators;
  TRY(definition_head(*node));
  if (at(Tok::LeftParen)) TRY(arguments(node->arguments));

  std::string_view name = source_.strings()[node->name];
  while (name.starts_with('_')) name.remove_prefix(1);
  std::string_view outer = std::exchange(class_name_, name);
  TRY(block(node->body, "class definition", node->where));
  class_name_ = outer;
  return node;
}

Result<Node*> Parser::type_alias() {
  auto* node = TRY(make<TypeAlias>(Kind::TypeAlias, (token_++)->where));
  TRY(definition_head(*node));
  TRY(expect(Tok::Assign));
  node->value = TRY(lazy_type(node->name, &Parser::expression));
  return finish(node);
}

Status Parser::type_parameters(Definition& node) {
  ++token_;
  if (at(Tok::RightBracket)) return fail({"Type parameter list cannot be empty"});
  do {
    auto* parameter = TRY(start<TypeParameter>());
    parameter->stars = accept(Tok::Star) ? 1 : accept(Tok::DoubleStar) ? 2 : 0;
    StringId name = parameter->spelling = token_->value;
    parameter->name = TRY(bound_name());
    std::string_view text = source_.strings()[name];
    if (!TRY(mark(&node, name))) return fail(*parameter, {"duplicate type parameter '", text, "'"});
    if (at(Tok::Colon) && parameter->stars > 0)
      return fail({"cannot use bound with ", parameter->stars == 1 ? "TypeVarTuple" : "ParamSpec"});
    if (accept(Tok::Colon)) {
      parameter->bound = TRY(lazy_type(name, &Parser::expression));
      parameter->has_constraints = parameter->bound->body.first->is(Kind::Tuple);
    }
    if (accept(Tok::Assign)) {
      Rule rule = parameter->stars == 1 ? &Parser::star_expression : &Parser::expression;
      parameter->default_value = TRY(lazy_type(name, rule));
    } else if (!node.type_parameters.empty() &&
               node.type_parameters.last->default_value != nullptr) {
      return fail(*parameter,
                  {"non-default type parameter '", text, "' follows default type parameter"});
    }
    node.type_parameters.add(parameter);
  } while (accept(Tok::Comma) && !at(Tok::RightBracket));
  return expect(Tok::RightBracket);
}

Result<Function*> Parser::lazy_type(StringId name, Rule rule) {
  auto* node = TRY(start<Function>(Kind::Lambda));
  node->name = name;
  node->is_lazy_type = true;
  node->body.add(TRY((this->*rule)()));
  return finish(node);
}

}  // namespace cloche::syntax
