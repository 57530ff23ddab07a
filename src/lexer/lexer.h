// Text to tokens.
#pragma once

#include "lexer/source.h"
#include "lexer/token.h"
#include "support/vec.h"

namespace cloche::syntax {

// In bytes, both as written and once normalised. The VM does not meter comparing the names in code.
constexpr size_t kLongestName = 4096;

using Tokens = Vec<Token, 128>;

// Brackets balance in the result, every logical line ends in Newline, and the last token is End.
Status tokenize(Source& source, Tokens& tokens);

}  // namespace cloche::syntax
