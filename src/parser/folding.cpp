#include "parser/folding.h"

namespace cloche::syntax {
namespace {

bool power(int64_t base, int64_t exponent, int64_t& result) {
  if (exponent < 0 || exponent > 62) return false;
  for (result = 1; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) return false;
  }
  return true;
}

bool compute(int64_t left, TokenKind op, int64_t right, int64_t& result) {
  switch (op) {
    case TokenKind::Plus:
      return !__builtin_add_overflow(left, right, &result);
    case TokenKind::Minus:
      return !__builtin_sub_overflow(left, right, &result);
    case TokenKind::Star:
      return !__builtin_mul_overflow(left, right, &result);
    case TokenKind::DoubleStar:
      return power(left, right, result);
    case TokenKind::ShiftLeft:
      return power(2, right, result) && !__builtin_mul_overflow(left, result, &result);
    default:
      return false;
  }
}

}  // namespace

bool fold_unary(TokenKind op, Node& operand) {
  if (op != TokenKind::Minus || !operand.is(Kind::Literal)) return false;
  auto& literal = operand.as<Literal>();
  if (literal.type == Literal::Type::Float) {
    literal.real = -literal.real;
    return true;
  }
  if (literal.type != Literal::Type::Int || literal.integer == INT64_MIN) return false;
  literal.integer = -literal.integer;
  return true;
}

bool fold_binary(Node& left, TokenKind op, Node& right) {
  if (!is_literal(left, Literal::Type::Int) || !is_literal(right, Literal::Type::Int)) return false;
  int64_t result = 0;
  if (!compute(left.as<Literal>().integer, op, right.as<Literal>().integer, result)) return false;
  left.as<Literal>().integer = result;
  return true;
}

}  // namespace cloche::syntax
