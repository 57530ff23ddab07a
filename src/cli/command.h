#pragma once

#include <span>

namespace cloche::cli {

// The cloche command, given its arguments after the program's name. Gives the exit code, with which
// the process should end. docs/command.md is the manual.
int run_command(std::span<char*> arguments);

}  // namespace cloche::cli
