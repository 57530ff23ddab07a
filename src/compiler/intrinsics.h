// Library objects that compiled code loads with LoadIntrinsic, out of a guest's reach. Syntax that
// is rare or mostly logic compiles to a call of one of them, which keeps the opcodes few.
#pragma once

#include <cstdint>

namespace cloche {

// X(name, "module.attribute")
#define CLOCHE_INTRINSICS(X)                   \
  X(AssertionError, "builtins.AssertionError") \
  X(Repr, "builtins.repr")                     \
  X(ImportModule, "_core.import_module")       \
  X(ImportFrom, "_core.import_from")           \
  X(BuildClass, "_prelude.classes.build_class")

enum class Intrinsic : uint8_t {
#define X(name, path) name,
  CLOCHE_INTRINSICS(X)
#undef X
};

}  // namespace cloche
