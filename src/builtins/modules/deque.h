// collections.deque.
#pragma once

#include "vm/library.h"

namespace cloche {

extern const TypeSpec kDequeType;

}  // namespace cloche
