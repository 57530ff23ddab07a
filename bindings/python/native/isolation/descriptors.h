// All that a worker has open, and how it exits.
#pragma once

namespace cloche::python {

constexpr int kChannel = 0;   // a socket to the host
constexpr int kLifeline = 1;  // a pipe that no one writes to, and that closes with the host

constexpr int kExitOutOfMemory = 3;
constexpr int kExitBadCommand = 4;

}  // namespace cloche::python
