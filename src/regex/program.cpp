#include "regex/program.h"

#include "support/utf8.h"

namespace cloche::regex {
namespace {

using Kind = Node::Kind;

class Compiler {
 public:
  Compiler(Arena& arena, const Syntax& syntax)
      : arena_(arena),
        syntax_(syntax),
        code_(arena.meter()),
        literal_(arena.meter()),
        register_count_(2 * syntax.group_count + 2) {}

  Result<Program> run() {
    TRY(emit(*syntax_.root));
    TRY(add(Op::Match));
    TRY(find_first_bytes());
    Program program = {.code = TRY(arena_.copy(code_.span())),
                       .alphabet = syntax_.alphabet,
                       .group_count = syntax_.group_count,
                       .register_count = register_count_,
                       .least_width = syntax_.root->width.least};
    plan_search(program);
    return program;
  }

 private:
  uint32_t here() const { return static_cast<uint32_t>(code_.size()); }
  uint32_t new_slot() { return std::exchange(register_count_, register_count_ + 2); }
  void jump_here(uint32_t from) { code_[from].target = here(); }

  // Gives the new instruction's index.
  Result<uint32_t> add(Op op, uint32_t slot = 0, uint32_t target = 0) {
    TRY(arena_.meter().charge(8));
    TRY(code_.push({.op = op, .slot = slot, .target = target}));
    return here() - 1;
  }

  // Likewise, with the operands that `node` has.
  Result<uint32_t> add(Op op, const Node& node, uint32_t slot = 0) {
    uint32_t index = TRY(add(op, slot));
    Instruction& instruction = code_[index];
    instruction.anchor = node.anchor;
    instruction.flags = static_cast<uint16_t>(node.flags);
    instruction.min = node.min;
    instruction.max = node.max;
    instruction.members = node.kind == Kind::Repeat ? node.child->members : node.members;
    return index;
  }

  Status emit(const Node& node) {
    switch (node.kind) {
      case Kind::Character:
        TRY(add_character(node));
        return flush_literal();
      case Kind::Sequence:
        return emit_sequence(node);
      case Kind::Alternation:
        return emit_alternation(node);
      case Kind::Group:
        return emit_between(Op::Open, *node.child, Op::Close, 2 * node.value);
      case Kind::Repeat:
        return emit_repeat(node);
      case Kind::Atomic:
        return emit_between(Op::Enter, *node.child, Op::Commit, new_slot());
      case Kind::LookAhead:
      case Kind::LookBehind:
        return emit_look(node);
      case Kind::Conditional:
        return emit_conditional(node);
      case Kind::BackReference:
        refers_to_groups_ = true;
        return emit_leaf(Op::BackReference, node);
      case Kind::Anchor:
        return emit_leaf(Op::Anchor, node);
      case Kind::Class:
        return emit_leaf(Op::Class, node);
    }
    return {};
  }

  Status emit_leaf(Op op, const Node& node) {
    TRY(add(op, node, 2 * node.value));
    return {};
  }

  Status emit_between(Op before, const Node& body, Op after, uint32_t slot) {
    TRY(add(before, slot));
    TRY(emit(body));
    TRY(add(after, slot));
    return {};
  }

  Status add_character(const Node& node) {
    TRY(arena_.meter().charge());
    if (syntax_.alphabet == Alphabet::Str) return utf8::append(literal_, node.value);
    return literal_.add(static_cast<char>(node.value));
  }

  Status flush_literal() {
    if (literal_.empty()) return {};
    uint32_t index = TRY(add(Op::Literal));
    code_[index].bytes = TRY(arena_.copy(literal_.view())).data();
    code_[index].min = static_cast<uint32_t>(literal_.size());
    literal_.clear();
    return {};
  }

  Status emit_sequence(const Node& node) {
    for (const Node* item = node.child; item != nullptr; item = item->next) {
      if (item->kind == Kind::Character) {
        TRY(add_character(*item));
      } else {
        TRY(flush_literal());
        TRY(emit(*item));
      }
    }
    return flush_literal();
  }

  Status emit_alternation(const Node& node) {
    // Until the end is known, each exit's target is the exit before it. None has index 0.
    uint32_t exit = 0;
    const Node* branch = node.child;
    for (; branch->next != nullptr; branch = branch->next) {
      uint32_t fork = TRY(add(Op::PreferNext));
      TRY(emit(*branch));
      exit = TRY(add(Op::Jump, 0, exit));
      jump_here(fork);
    }
    TRY(emit(*branch));
    while (exit != 0) exit = std::exchange(code_[exit].target, here());
    return {};
  }

  Status emit_repeat(const Node& node) {
    if (node.child->members != nullptr) {
      bool settled = node.greed == Greed::Possessive || node.min == node.max;
      Op choosing = node.greed == Greed::Lazy ? Op::LazyRun : Op::GreedyRun;
      return emit_leaf(settled ? Op::PossessiveRun : choosing, node);
    }
    bool uncounted = node.max == kUnbounded && node.min <= 1 && node.child->width.least > 0;
    bool optional = node.min == 0 && node.max == 1;
    uint32_t slot = node.greed == Greed::Possessive ? new_slot() : 0;
    if (slot != 0) TRY(add(Op::Enter, slot));
    TRY(uncounted || optional ? emit_plain_loop(node) : emit_counted_loop(node));
    if (slot != 0) TRY(add(Op::Commit, slot));
    return {};
  }

  // In Python each round of a possessive repeat is atomic too.
  Status emit_round(const Node& repeat) {
    if (repeat.greed != Greed::Possessive) return emit(*repeat.child);
    return emit_between(Op::Enter, *repeat.child, Op::Commit, new_slot());
  }

  // `?`, and `*` or `+` of what cannot be empty, need no registers.
  Status emit_plain_loop(const Node& node) {
    bool lazy = node.greed == Greed::Lazy;
    if (node.min == 0) TRY(add(lazy ? Op::PreferTarget : Op::PreferNext));
    uint32_t body = here();
    TRY(emit_round(node));
    if (node.max > 1) TRY(add(lazy ? Op::PreferNext : Op::PreferTarget, 0, body));
    if (node.min == 0) jump_here(body - 1);
    return {};
  }

  Status emit_counted_loop(const Node& node) {
    uint32_t slot = new_slot();
    TRY(add(Op::StartLoop, slot));
    uint32_t test = TRY(add(node.greed == Greed::Lazy ? Op::LazyLoop : Op::GreedyLoop, node, slot));
    TRY(emit_round(node));
    TRY(add(Op::Jump, 0, test));
    jump_here(test);
    return {};
  }

  Status emit_look(const Node& node) {
    uint32_t slot = new_slot();
    uint32_t entry = TRY(add(node.negated ? Op::EnterNot : Op::Enter, slot));
    if (node.kind == Kind::LookBehind) {
      code_[TRY(add(Op::StepBack))].min = static_cast<uint32_t>(node.child->width.least);
    }
    TRY(emit(*node.child));
    TRY(add(node.negated ? Op::Reject : Op::CommitLook, slot));
    jump_here(entry);
    return {};
  }

  Status emit_conditional(const Node& node) {
    refers_to_groups_ = true;
    uint32_t test = TRY(add(Op::IfUnmatched, 2 * node.value));
    TRY(emit(*node.child));
    uint32_t exit = TRY(add(Op::Jump));
    jump_here(test);
    TRY(emit(*node.child->next));
    jump_here(exit);
    return {};
  }

  ByteSet any_byte() const {
    return syntax_.alphabet == Alphabet::Str ? kAsciiBytes | kLeadBytes : ~ByteSet();
  }

  // From the sets of the instruction's successors. A Commit admits anything: a choice that leads
  // to one matters even if the rest then fails, since it rules out the other choices.
  ByteSet first_bytes(const Instruction& instruction) const {
    if (instruction.op == Op::Match) return any_byte();
    const ByteSet& next = (&instruction + 1)->first;
    const ByteSet& target = code_[instruction.target].first;
    switch (instruction.op) {
      case Op::Literal: {
        auto byte = static_cast<uint8_t>(instruction.bytes[0]);
        return ByteSet::between(byte, byte);
      }
      case Op::Class:
        return instruction.members->first_bytes();
      case Op::GreedyRun:
      case Op::LazyRun:
      case Op::PossessiveRun:
        return instruction.members->first_bytes() | (instruction.min == 0 ? next : ByteSet());
      case Op::Anchor:
        if (instruction.anchor == Anchor::TextEnd) return {};
        if (instruction.anchor == Anchor::LastLineEnd || instruction.anchor == Anchor::LineEnd) {
          return next & ByteSet::between('\n', '\n');
        }
        return next;
      case Op::Open:
      case Op::Close:
        return next;
      case Op::StartLoop:
        return (&instruction + 1)->min > 0 ? (&instruction + 2)->first : next;
      case Op::Enter:
        return instruction.target == 0 ? next : next & target;
      case Op::Jump:
      case Op::EnterNot:
        return target;
      case Op::PreferNext:
      case Op::PreferTarget:
      case Op::GreedyLoop:
      case Op::LazyLoop:
      case Op::IfUnmatched:
        return next | target;
      default:
        return any_byte();
    }
  }

  Status find_first_bytes() {
    for (Instruction& instruction : code_) instruction.first = any_byte();
    // Every pass leaves sets that are safe. The second narrows those behind a backward jump.
    for (int pass = 0; pass < 2; ++pass) {
      for (uint32_t index = here(); index-- > 0;) {
        TRY(arena_.meter().charge(4));
        code_[index].first = first_bytes(code_[index]);
      }
    }
    // A run gains nothing by giving back characters with which the rest cannot start.
    for (Instruction& instruction : code_) {
      if (instruction.op != Op::GreedyRun && instruction.op != Op::LazyRun) continue;
      if ((instruction.members->first_bytes() & (&instruction + 1)->first).empty()) {
        instruction.op = Op::PossessiveRun;
      }
    }
    return {};
  }

  void plan_search(Program& program) const {
    const Instruction* lead = program.code.data();
    program.sole_first_byte = lead->first.sole_member();
    while (lead->op == Op::Open) ++lead;
    program.anchored = lead->op == Op::Anchor && lead->anchor == Anchor::TextStart;
    if (lead->op == Op::Literal) program.prefix = {lead->bytes, lead->min};
    if (lead->members != nullptr && lead->max == kUnbounded && !refers_to_groups_) {
      program.leading_run = lead;
    }
  }

  Arena& arena_;
  const Syntax& syntax_;
  Vec<Instruction> code_;
  Text literal_;  // characters that wait to become one instruction
  uint32_t register_count_;
  bool refers_to_groups_ = false;
};

}  // namespace

Result<Program> compile(Arena& arena, const Syntax& syntax) {
  return Compiler(arena, syntax).run();
}

}  // namespace cloche::regex
