#pragma once

#include "cli/runner.h"

namespace cloche::cli {

// Reads and runs cells until the input ends, and gives the exit code.
int run_repl(Runner& runner);

}  // namespace cloche::cli
