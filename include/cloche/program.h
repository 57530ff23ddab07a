#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cloche/limits.h"

namespace cloche::api {

// A fault in source text. Lines and columns count from 1, the columns in code points.
struct SyntaxError {
  std::string_view type;  // "SyntaxError", "IndentationError" or "TabError"
  std::string_view message;
  std::string_view source_line;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t end_line = 0;
  uint32_t end_column = 0;
};

// Compiled source. It is immutable and cheap to copy, and any session on any thread can run it.
class Program {
 public:
  // Compiling takes time in proportion to the source, so only `memory` and `steps` bound it.
  static Program compile(std::string_view source, const Limits& limits = {});

  // When false, one of the next two says why. A session that runs it compiles the source itself.
  bool ok() const;
  const SyntaxError* error() const;
  Stop stopped_by() const;

  std::string_view source() const;
  // The bytecode, for people to read. Empty unless ok().
  std::string disassemble() const;

 private:
  friend class Session;
  struct Compiled;

  Program() = default;

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace cloche::api
