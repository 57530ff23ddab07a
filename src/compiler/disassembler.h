// Bytecode as text, for people.
#pragma once

#include "compiler/program.h"
#include "support/vec.h"

namespace cloche {

// Appends a listing of every unit of `program`, which must pass the verifier.
Status disassemble(const Program& program, Text& out);

}  // namespace cloche
