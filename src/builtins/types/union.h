// `int | None`. Unions of plain classes are made natively, for isinstance(); the prelude does the
// rest.
#pragma once

#include "vm/library.h"

namespace cloche {

struct Union : Native {
  static const TypeSpec kType;
  const Tuple* options;

  static Result<Union*> make(Vm& vm, const Tuple& options);

  void fields(auto& visit) { visit(options); }
};

// __or__ and __ror__, for classes and unions.
extern const Members kUnionOperators;

}  // namespace cloche
