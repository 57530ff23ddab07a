// The tables of normalisation. WebAssembly loads them only when they are needed.
#pragma once

#include "support/unicode.h"

namespace cloche::unicode {

// For a character that has kDecomposes and is no Hangul syllable.
Decomposition listed_decomposition(char32_t point);
// kNoCharacter where the two make none.
char32_t listed_composite(char32_t first, char32_t second);

}  // namespace cloche::unicode
