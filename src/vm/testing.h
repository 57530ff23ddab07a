// Switches for tests. Set them only while no sandbox is running.
#pragma once

namespace cloche::testing {

// Gives each object a block of its own, so that a test which fails malloc can fail any of them.
inline bool one_cell_per_chunk = false;

}  // namespace cloche::testing
