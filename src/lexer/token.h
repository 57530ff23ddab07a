#pragma once

#include <cstdint>

#include "lexer/source.h"

namespace cloche::syntax {

// clang-format off
#define CLOCHE_KEYWORDS(X)                                                                       \
  X(False, "False") X(None, "None") X(True, "True") X(And, "and") X(As, "as")                    \
  X(Assert, "assert") X(Async, "async") X(Await, "await") X(Break, "break") X(Class, "class")    \
  X(Continue, "continue") X(Def, "def") X(Del, "del") X(Elif, "elif") X(Else, "else")            \
  X(Except, "except") X(Finally, "finally") X(For, "for") X(From, "from") X(Global, "global")    \
  X(If, "if") X(Import, "import") X(In, "in") X(Is, "is") X(Lambda, "lambda")                    \
  X(Nonlocal, "nonlocal") X(Not, "not") X(Or, "or") X(Pass, "pass") X(Raise, "raise")            \
  X(Return, "return") X(Try, "try") X(While, "while") X(With, "with") X(Yield, "yield")

enum class TokenKind : uint8_t {
  End, Newline, Indent, Dedent,
  // Faulty indentation ends the tokens. The parser reports it, unless it finds the cause earlier.
  BadDedent, BadTab,
  Name, Integer, Float, Imaginary, String,
  // An f-string or t-string: its opening, literal text, and closing. Fields come as other tokens.
  FormatStart, FormatText, FormatEnd,

  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Comma, Colon, Semicolon, Dot, Ellipsis, Arrow, Assign, Walrus, Exclamation, Tilde,
  AugmentedAssign,  // `value` is the operator's kind
  // The binary operators, in the order of their opcodes.
  Plus, Minus, Star, At, Slash, DoubleSlash, Percent, DoubleStar, ShiftLeft, ShiftRight,
  Ampersand, Caret, Bar,
  Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual,
#define X(name, text) name,
  CLOCHE_KEYWORDS(X)
#undef X
};
// clang-format on

// How a string is written.
struct Quoting {
  bool is_raw : 1;
  bool is_bytes : 1;
  bool is_format : 1;  // also set for a template
  bool is_template : 1;
  bool is_triple : 1;
};

struct Token {
  TokenKind kind;
  Quoting quoting;
  uint32_t value;  // a Name's StringId, or where a String's contents start
  Location where;
};

}  // namespace cloche::syntax
