#pragma once

#include "cloche/program.h"
#include "compiler/compiler.h"

namespace cloche::api {

struct Program::Compiled {
  std::string source;
  Meter meter;
  Arena arena{meter};
  const cloche::Program* program = nullptr;
  SyntaxError error;
};

}  // namespace cloche::api
