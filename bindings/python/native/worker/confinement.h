#pragma once

#include <string>

namespace cloche::python {

// Leaves this process its channel and its memory, ties its life to the host's, and on Linux forbids
// every other system call. Gives what went wrong, or nothing.
std::string confine();

}  // namespace cloche::python
