// Runs the same code on cloche and on CPython 3.14, and compares what they print.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>

#include "harness.h"

namespace cloche::fuzz {

// CPython has no sandbox. So a cell must be pure computation that the target wrote itself, and a
// fuzzer's bytes may appear in it only as a bytes_literal().
class Comparison {
 public:
  // `script` is a file in fuzz/scripts, which runs before each cell.
  explicit Comparison(const std::string& script);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;
  ~Comparison() { end_oracle(); }

  // The cell must not raise. One that a limit stops never reaches CPython.
  void require_same(const std::string& cell);

 private:
  void start_oracle();
  void end_oracle();
  // What CPython prints, or nothing if it ran out of time or memory.
  std::optional<std::string> ask_oracle(const std::string& cell);

  std::string path_;
  api::Program script_;
  pid_t oracle_ = 0;
  std::FILE* requests_ = nullptr;
  std::FILE* replies_ = nullptr;
};

}  // namespace cloche::fuzz
