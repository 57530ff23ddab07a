#include "vm/code_state.h"

#include "vm/vm.h"

namespace cloche {
namespace {

Instruction specialized(const Code& code, Instruction word) {
  if (op_of(word) != Op::LoadConst) return word;
  Value constant = code.constants[argument_of(word)];
  if (!constant.is_small_int() || static_cast<uint64_t>(constant.as_small_int()) > kMaxArgument) {
    return word;
  }
  return instruction(QuickOp::LoadInt, static_cast<uint32_t>(constant.as_small_int()));
}

constexpr uint32_t pair_of(QuickOp first, QuickOp second) {
  return static_cast<uint32_t>(first) << 8 | static_cast<uint32_t>(second);
}

Instruction fused(Instruction first, Instruction second) {
  switch (pair_of(quick_op_of(first), quick_op_of(second))) {
#define X(name, first_op, second_op)                   \
  case pair_of(QuickOp::first_op, QuickOp::second_op): \
    return instruction(QuickOp::name, argument_of(first));
    CLOCHE_FUSED_OPCODES(X)
#undef X
    default:
      return first;
  }
}

// Goes backwards and makes no overlapping pairs, so an operand pairs with its operator first.
void quicken(const Code& code, Instruction* out) {
  Instruction next = instruction(QuickOp::Halt);
  for (size_t i = code.instructions.size(); i-- > 0;) {
    next = out[i] = fused(specialized(code, code.instructions.data()[i]), next);
  }
}

}  // namespace

Result<CodeState*> CodeState::make(Vm& vm, Code& code) {
  size_t link_count = code.global_names.size();
  size_t site_count = code.site_names.size();
  size_t length = code.instructions.size();
  TRY(vm.charge(length));
  CodeState* state = TRY(vm.make<CodeState>(link_count * sizeof(Link) + site_count * sizeof(Site) +
                                            length * sizeof(Instruction)));
  state->code = &code;
  state->sites = reinterpret_cast<Site*>(state->links() + link_count);
  state->instructions = reinterpret_cast<Instruction*>(state->sites + site_count);
  state->constants = code.constants.data();
  const CodeShape& shape = code.shape;
  bool is_simple = !shape.has_star_args && !shape.has_star_keywords && shape.keyword_only == 0;
  state->arity = is_simple ? shape.positional : kNoSimpleCall;
  state->local_count = static_cast<uint32_t>(code.local_names.size());
  state->frame_size = static_cast<uint32_t>(code.frame_size());
  state->extra_steps = static_cast<uint32_t>((length + code.frame_size()) / kInstructionsPerStep);
  state->depth_cost = code.is_library ? 0 : 1;
  state->cool();
  quicken(code, state->instructions);
  return state;
}

size_t CodeState::cool() {
  auto bytes =
      static_cast<size_t>(reinterpret_cast<char*>(instructions) - reinterpret_cast<char*>(links()));
  std::memset(static_cast<void*>(links()), 0, bytes);
  is_warm = false;
  return bytes;
}

}  // namespace cloche
