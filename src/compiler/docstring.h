#pragma once

#include <string_view>

#include "support/vec.h"

namespace cloche::syntax {

// Appends a docstring as `__doc__` shows it: with tabs expanded and its indentation removed.
Status append_dedented(Text& out, std::string_view docstring);

}  // namespace cloche::syntax
