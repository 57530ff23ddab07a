// Backslash escapes in string literals.
#pragma once

#include "lexer/source.h"
#include "support/vec.h"

namespace cloche::syntax {

// Appends what `contents` stands for: UTF-8, or raw bytes. Errors are reported at `where`.
Status append_unescaped(Source& source, Location where, std::string_view contents, bool is_bytes,
                        Text& out);

}  // namespace cloche::syntax
