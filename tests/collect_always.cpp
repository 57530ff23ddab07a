// Linked into the command to make cloche_collecting, whose sandboxes collect at every safe point.
#include "embed/sandbox.h"

[[maybe_unused]] static const bool kIsCollecting = cloche::Sandbox::collect_always = true;
