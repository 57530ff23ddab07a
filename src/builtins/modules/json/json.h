// The native half of `json`. Its parser and its writer keep their stacks on the heap, so each can
// pause where guest code must run and go on with the reply.
#pragma once

#include "vm/binder.h"

namespace cloche::json {

// Arrays and objects may nest this deeply.
constexpr size_t kMaxDepth = 10000;

extern const Members kParserMembers;
extern const Members kWriterMembers;

}  // namespace cloche::json
