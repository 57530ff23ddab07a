#include "embed/guards.h"

#include <algorithm>

#include "compiler/opcode_table.h"

namespace cloche {

namespace {

Op op_at(const Code& code, size_t position) {
  return position < code.instructions.size() ? op_of(code.instructions[position]) : Op::Return;
}

uint32_t jump_target(const Code& code, uint32_t position) {
  return position + 1 + argument_of(code.instructions[position]);
}

template <class Test>
Result<bool> has_named_instruction(Vm& vm, const Code& top_level, const Test& test) {
  bool found = false;
  TRY(for_each_unit({top_level}, [&](const NestedCode& unit) {
    for (Instruction word : unit.code.instructions) {
      const Str* name = name_in(unit.code, word);
      found = found || (name != nullptr && test(op_of(word), name->view()));
    }
    return vm.charge(unit.code.instructions.size());
  }));
  return found;
}

// `if __name__ == "__main__":` always holds in a cell.
bool tests_for_main(const Code& code, uint32_t jump) {
  if (jump < 3 || op_at(code, jump) != Op::JumpIfFalse || op_at(code, jump - 1) != Op::Equal ||
      op_at(code, jump - 2) != Op::LoadConst || op_at(code, jump - 3) != Op::LoadGlobal) {
    return false;
  }
  const Str* text = code.constants[argument_of(code.instructions[jump - 2])].as<Str>();
  return text != nullptr && text->view() == "__main__" &&
         name_in(code, code.instructions[jump - 3])->view() == "__name__";
}

bool is_conditional(const Code& code, uint32_t position) {
  for (uint32_t at = 0; at < position; ++at) {
    Op op = op_at(code, at);
    bool is_branch = op == Op::Jump || op == Op::JumpIfFalse || op == Op::JumpIfTrue;
    if (is_branch && jump_target(code, at) > position && !tests_for_main(code, at)) return true;
  }
  return false;
}

bool names_class(std::string_view name, Exc error) {
  switch (error) {
    case Exc::ImportError:
      return name == "ImportError" || name == "ModuleNotFoundError" || name == "Exception" ||
             name == "BaseException";
    case Exc::NameError:
      return name == "NameError";
    case Exc::AttributeError:
      return name == "AttributeError";
    default:
      return name == "TypeError";
  }
}

bool is_part_of_classes(Op op) {
  return op == Op::LoadGlobal || op == Op::LoadLocal || op == Op::LoadCell || op == Op::LoadAttr ||
         op == Op::FindName || op == Op::JumpIfFound || op == Op::BuildTuple;
}

// Tries the `except` clauses that start at `at`, and leaves `at` after those that do not match.
bool has_clause_for(const Code& code, uint32_t& at, Exc error) {
  while (op_at(code, at) != Op::Pop) {
    bool is_named = false;
    for (; is_part_of_classes(op_at(code, at)); ++at) {
      const Str* name = name_in(code, code.instructions[at]);
      is_named = is_named || (name != nullptr && names_class(name->view(), error));
    }
    if (op_at(code, at) != Op::MatchException || op_at(code, at + 1) != Op::JumpIfFalse) {
      return false;
    }
    if (is_named) return true;
    at = jump_target(code, at + 1);
  }
  return true;
}

// Follows an exception from handler to handler. They all lie ahead, so one pass does it.
Result<bool> is_caught(Vm& vm, const NestedCode& unit, uint32_t at, Exc error) {
  const Code& code = unit.code;
  for (const Handler& handler : code.handlers) {
    if (at < handler.start || at >= handler.end) continue;
    at = handler.target;
    if (op_at(code, at) == Op::BeginHandling) {
      ++at;
      if (is_intrinsic(code.instructions[at], Intrinsic::SplitBegin)) return true;
      if (is_intrinsic(code.instructions[at], Intrinsic::ExitWithException) &&
          TRY(mentions(vm, unit.top_level(), "suppress"))) {
        return true;
      }
      if (has_clause_for(code, at, error)) return true;
    }
    while (at < code.instructions.size() && op_at(code, at) != Op::Reraise) ++at;
  }
  return false;
}

uint32_t place_of_definition(const NestedCode& unit) {
  const Buffer<Instruction>& outer = unit.outer->code.instructions;
  const auto* found = std::ranges::find(outer, instruction(Op::MakeFunction, unit.child));
  return static_cast<uint32_t>(found - outer.begin());
}

}  // namespace

const Str* name_in(const Code& code, Instruction word) {
  Operand operand = row_of(op_of(word)).operand;
  if (operand == Operand::Global) return code.global_names[argument_of(word)];
  return operand == Operand::Site ? code.site_names[argument_of(word)] : nullptr;
}

Result<bool> mentions(Vm& vm, const Code& top_level, std::string_view name) {
  return has_named_instruction(vm, top_level,
                               [&](Op, std::string_view other) { return other == name; });
}

Result<bool> may_set_attribute(Vm& vm, const Code& top_level, const Str& name) {
  return has_named_instruction(vm, top_level, [&](Op op, std::string_view other) {
    return other == "setattr" || (op == Op::StoreAttr && other == name.view());
  });
}

Result<bool> is_guarded(Vm& vm, const NestedCode& unit, uint32_t position, Exc error) {
  const Code& top_level = unit.top_level();
  bool heeds_conditions = error == Exc::ImportError;
  if (error == Exc::AttributeError) heeds_conditions = TRY(mentions(vm, top_level, "hasattr"));
  for (const NestedCode* at = &unit;; at = at->outer) {
    TRY(vm.charge(at->code.instructions.size()));
    if (heeds_conditions && is_conditional(at->code, position)) return true;
    if (TRY(is_caught(vm, *at, position, error))) return true;
    if (at->outer == nullptr) break;
    position = place_of_definition(*at);
  }
  // The `try` that guards a function's import may be around the call.
  if (error != Exc::ImportError || unit.code.shape.scope != ScopeKind::Function) return false;
  return has_named_instruction(vm, top_level, [](Op, std::string_view name) {
    return name == "ImportError" || name == "ModuleNotFoundError";
  });
}

}  // namespace cloche
