// Keeps one session's data out of the memory that the next session of this worker finds, so that
// even a fault which lets a script read stray bytes shows it nothing of another's.
#pragma once

namespace cloche::python {

// Freed blocks are zeroed, but for large ones. This says that no large one was ever allocated.
bool is_heap_scrubbed();
// Zeroes the stack below the caller.
void scrub_stack();

}  // namespace cloche::python
