// All that a worker has open.
#pragma once

namespace cloche::python {

constexpr int kChannel = 0;   // a socket to the host
constexpr int kLifeline = 1;  // a pipe that no one writes to, and that closes with the host

}  // namespace cloche::python
