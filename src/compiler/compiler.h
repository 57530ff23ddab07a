// Source text to bytecode.
#pragma once

#include <string_view>

#include "compiler/program.h"
#include "support/arena.h"
#include "support/diagnostic.h"

namespace cloche {

enum class CompileMode : uint8_t {
  Module,      // returns None
  Cell,        // returns a last expression's value, and may await at the top level
  Expression,  // for eval()
};

struct CompileOptions {
  CompileMode mode = CompileMode::Cell;
  // The top level takes one parameter, the mapping in which it keeps its variables.
  bool takes_namespace = false;
  // The annotations of functions are parsed and then forgotten. Those of classes stay.
  bool drops_function_annotations = false;
};

// The program lives in `arena` and may point into `source`. A failure is a stop in the arena's
// meter, or else a syntax error in `diagnostic`.
Result<const Program*> compile_source(Arena& arena, std::string_view source, CompileOptions options,
                                      Diagnostic& diagnostic);

}  // namespace cloche
