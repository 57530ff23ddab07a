// Whether a script is ready for one of its instructions to fail, as far as its bytecode shows.
#pragma once

#include "compiler/intrinsics.h"
#include "vm/protocols.h"

namespace cloche {

// A function, class body or top level, with the way to the code around it.
struct NestedCode {
  const Code& code;
  const NestedCode* outer = nullptr;
  uint32_t child = 0;  // its index among outer's children

  const Code& top_level() const { return outer != nullptr ? outer->top_level() : code; }
};

// Calls `visit` on `unit` and all code inside it, outermost first. Annotations are left out, since
// they are evaluated only on request. The parser and the loader bound the recursion.
template <class Visit>
Status for_each_unit(const NestedCode& unit, const Visit& visit) {
  TRY(visit(unit));
  for (uint32_t child = 0; child < unit.code.children.size(); ++child) {
    const Code& inner = *unit.code.children[child];
    if (inner.name->view() != "__annotate__") TRY(for_each_unit({inner, &unit, child}, visit));
  }
  return {};
}

constexpr bool is_intrinsic(Instruction word, Intrinsic intrinsic) {
  return word == instruction(Op::LoadIntrinsic, static_cast<uint32_t>(intrinsic));
}

// The global, attribute or other name that an instruction has for its operand, or null.
const Str* name_in(const Code& code, Instruction word);

// Whether any code in `top_level` loads `name` as a global or an attribute.
Result<bool> mentions(Vm& vm, const Code& top_level, std::string_view name);
// Whether it may give some object the attribute `name`.
Result<bool> may_set_attribute(Vm& vm, const Code& top_level, const Str& name);

// Whether the script expects the instruction at `position` to raise `error`. An `except` that
// names the class, a bare one and contextlib.suppress show that. So do, for an import, any
// condition and `except Exception`, and for an attribute, a condition in code that uses hasattr.
Result<bool> is_guarded(Vm& vm, const NestedCode& unit, uint32_t position, Exc error);

}  // namespace cloche
