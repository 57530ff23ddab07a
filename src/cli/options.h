// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cloche/cloche.h"

namespace cloche::cli {

enum ExitCode : int { kSuccess = 0, kException = 1, kUsage = 2, kStopped = 124 };

struct Input {
  std::string_view name;
  std::string_view json;
};

struct Options {
  std::optional<std::string_view> file;  // "-" is the standard input
  std::optional<std::string_view> code;
  std::vector<Input> inputs;
  SessionOptions session;
  bool json = false;
  bool disassemble = false;
  bool help = false;
  bool version = false;
};

extern const char kHelp[];

// Gives what is wrong with the arguments, or nothing.
std::string parse_options(std::span<char*> arguments, Options& options);

}  // namespace cloche::cli
