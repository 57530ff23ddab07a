#pragma once

#include <cstdint>
#include <string_view>

namespace cloche {

// A fault in source text. Its views live as long as the compilation's arena and source.
struct Diagnostic {
  enum class Kind : uint8_t { SyntaxError, IndentationError, TabError };

  Kind kind = Kind::SyntaxError;
  std::string_view message;
  std::string_view text;  // the line, as valid UTF-8
  uint32_t line = 0;      // from 1, as are the columns, which count code points
  uint32_t column = 0;
  uint32_t end_line = 0;
  uint32_t end_column = 0;
};

}  // namespace cloche
