// Arithmetic on literals that is done while parsing: signs, and integers that stay small.
#pragma once

#include "parser/tree.h"

namespace cloche::syntax {

// Each gives whether it could, and then its first operand has become the result.
bool fold_unary(TokenKind op, Node& operand);
bool fold_binary(Node& left, TokenKind op, Node& right);

}  // namespace cloche::syntax
