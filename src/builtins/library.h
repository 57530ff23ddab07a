// The tables of every builtin type and module.
#pragma once

#include "vm/library.h"

namespace cloche {

// kObjectType, kIntType and so on, each defined with its methods.
#define X(name) extern const TypeSpec k##name##Type;
CLOCHE_CORE_TYPES(X)
#undef X

// By Exc.
extern const TypeSpec kExceptionTypes[];

const Library& builtin_library();

}  // namespace cloche
