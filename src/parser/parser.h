// Text to a syntax tree.
#pragma once

#include "lexer/source.h"
#include "parser/tree.h"

namespace cloche::syntax {

// Of expressions, patterns and compound statements inside one another.
constexpr uint32_t kMaxDepth = 500;

Result<Module> parse_module(Source& source);
// The module has one statement, which evaluates the expression.
Result<Module> parse_expression(Source& source);

// What an error message calls an expression: "function call", "literal".
std::string_view describe(Node& expression);

}  // namespace cloche::syntax
