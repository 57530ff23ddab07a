#include "compiler/verifier.h"

#include "compiler/intrinsics.h"
#include "compiler/opcode_table.h"

namespace cloche {
namespace {

using Fault = std::string_view;

#define X(name, path) +1
constexpr size_t kIntrinsicCount = CLOCHE_INTRINSICS(X);
#undef X

bool is_valid_number(Op op, uint32_t argument) {
  switch (op) {
    case Op::Copy:
    case Op::ListAppend:
    case Op::SetAdd:
    case Op::DictAdd:
      return argument >= 1;
    case Op::Swap:
      return argument >= 2;
    case Op::Raise:
      return argument <= 2;
    case Op::SetFunctionPart:
      return argument <= static_cast<uint32_t>(FunctionPart::TypeParameters);
    default:
      return op < Op::Add || op > Op::BitOr || argument <= 1;
  }
}

bool is_valid_operand(const CodeOutline& code, size_t position, Op op, uint32_t argument) {
  // clang-format off
  switch (row_of(op).operand) {
    case Operand::None: return argument == 0;
    case Operand::Number: return is_valid_number(op, argument);
    case Operand::Constant: return argument < code.constants;
    case Operand::Local: return argument < code.locals;
    case Operand::Global: return argument < code.globals;
    case Operand::Site: return argument < code.sites;
    case Operand::Child: return argument < code.children;
    case Operand::Intrinsic: return argument < kIntrinsicCount;
    case Operand::Forward: return argument < code.instructions.size() - position - 1;
    case Operand::Backward: return argument >= 1 && argument <= position + 1;
  }
  // clang-format on
  return false;
}

// The instructions that a frame runs first and only once: it makes its cells, takes its captures
// and becomes a generator, as far as it needs to.
size_t prologue_size(std::span<const Instruction> instructions) {
  size_t size = 0;
  auto is_next = [&](Op op) {
    return size < instructions.size() && op_of(instructions[size]) == op;
  };
  while (is_next(Op::MakeCell)) ++size;
  if (is_next(Op::CopyCaptures)) ++size;
  if (is_next(Op::MakeGenerator)) ++size;
  return size;
}

Fault check_shape(const CodeOutline& code, size_t prologue) {
  const CodeShape& shape = code.shape;
  uint64_t parameters = uint64_t{shape.positional} + shape.keyword_only +
                        (shape.has_star_args ? 1 : 0) + (shape.has_star_keywords ? 1 : 0);
  if (shape.kind > CodeKind::AsyncGenerator || shape.scope > ScopeKind::Namespace)
    return "unknown kind of code";
  if (shape.positional_only > shape.positional || parameters + code.captures > code.locals)
    return "parameters and captures do not fit the locals";
  if (shape.scope == ScopeKind::Namespace && shape.positional == 0) return "no namespace parameter";
  if (shape.max_stack > kMaxArgument || code.locals > kMaxArgument) return "frame too large";
  if (code.instructions.empty()) return "no instructions";
  bool makes_generator =
      prologue > 0 && op_of(code.instructions[prologue - 1]) == Op::MakeGenerator;
  if (makes_generator != (shape.kind != CodeKind::Function))
    return makes_generator ? "misplaced MakeGenerator" : "generator not made";
  uint32_t previous_end = 0;
  for (const Handler& handler : code.handlers) {
    if (handler.start < previous_end || handler.end <= handler.start)
      return "handlers out of order";
    if (handler.start < prologue) return "handler in the prologue";
    if (handler.target < handler.end || handler.target >= code.instructions.size())
      return "handler target out of range";
    if (handler.depth >= shape.max_stack) return "handler too deep";
    previous_end = handler.end;
  }
  return {};
}

// Handlers and all jumps but Loop lead forward, so one pass in order reaches everything.
class Walk {
 public:
  Walk(const CodeOutline& code, size_t prologue, StackDepths& depths, std::span<bool> is_site_taken)
      : code_(code),
        prologue_(prologue),
        depths_(depths),
        handlers_(code.handlers),
        is_site_taken_(is_site_taken) {}

  Fault step(uint32_t position) {
    Op op = op_of(code_.instructions[position]);
    uint32_t argument = argument_of(code_.instructions[position]);
    if (static_cast<size_t>(op) >= std::size(kOpcodeRows)) return "unknown opcode";
    if (!is_valid_operand(code_, position, op, argument)) return "operand out of range";
    if (Fault fault = check_place(position, op, argument); !fault.empty()) return fault;
    if (row_of(op).operand == Operand::Site && std::exchange(is_site_taken_[argument], true))
      return "two instructions share a site";
    if (falls_through(op) && position + 1 == code_.instructions.size()) return "runs off the end";
    uint32_t depth = depths_[position];
    if (depth == kUnreachable) return {};

    const OpcodeRow& row = row_of(op);
    if (depth < row.pops(argument)) return "stack underflow";
    uint32_t after = depth - row.pops(argument) + row.pushes(argument);
    if (after > code_.shape.max_stack) return "stack overflow";
    while (!handlers_.empty() && handlers_[0].end <= position) handlers_ = handlers_.subspan(1);
    if (!handlers_.empty() && handlers_[0].start <= position) {
      uint32_t kept = can_raise(op) ? depth - row.pops(argument) : depth;
      if (kept < handlers_[0].depth) return "stack below its handler's depth";
      if (!reach(handlers_[0].target, handlers_[0].depth + 1)) return kInconsistent;
    }
    if (op == Op::Loop && depths_[position + 1 - argument] != depth) return kInconsistent;
    if (row.operand == Operand::Forward &&
        !reach(position + 1 + argument, depth_after_jump(op, depth))) {
      return kInconsistent;
    }
    return !falls_through(op) || reach(position + 1, after) ? Fault() : kInconsistent;
  }

 private:
  static constexpr Fault kInconsistent = "inconsistent stack depth";

  // What goes wrong after a Return is raised in the caller.
  static bool can_raise(Op op) { return op != Op::Copy && op != Op::Swap && op != Op::Return; }

  bool reach(uint32_t target, uint32_t depth) {
    if (depths_[target] == kUnreachable) depths_[target] = depth;
    return depths_[target] == depth;
  }

  Fault check_place(uint32_t position, Op op, uint32_t argument) const {
    if (position < prologue_) return {};
    if (op == Op::MakeGenerator) return "misplaced MakeGenerator";
    if (op == Op::CopyCaptures) return "misplaced CopyCaptures";
    if (op == Op::Loop && position + 1 - argument < prologue_) return "loop into the prologue";
    bool suspends = op == Op::Yield || op == Op::Delegate;
    return suspends && code_.shape.kind == CodeKind::Function ? "cannot suspend" : Fault();
  }

  const CodeOutline& code_;
  size_t prologue_;
  StackDepths& depths_;
  std::span<const Handler> handlers_;
  std::span<bool> is_site_taken_;
};

bool has_valid_strings(const Constant& constant, size_t strings) {
  for (const Constant& item : constant.items) {
    if (!has_valid_strings(item, strings)) return false;
  }
  return constant.string < strings;
}

Fault check_tables(const CodeUnit& unit, size_t strings) {
  bool are_valid =
      unit.name < strings && unit.qualified_name < strings && has_valid_strings(unit.doc, strings);
  for (std::span<const StringId> names : {unit.locals, unit.globals, unit.sites}) {
    for (StringId name : names) are_valid &= name < strings;
  }
  for (const Constant& constant : unit.constants) are_valid &= has_valid_strings(constant, strings);
  if (!are_valid) return "string out of range";
  for (const CodeUnit* child : unit.children) {
    for (uint32_t slot : child->captures) {
      if (slot >= unit.locals.size()) return "capture out of range";
    }
  }
  if (unit.lines.empty() || unit.lines[0].start != 0) return "no line for the first instruction";
  for (size_t at = 1; at < unit.lines.size(); ++at) {
    if (unit.lines[at].start <= unit.lines[at - 1].start) return "lines out of order";
  }
  return {};
}

}  // namespace

Result<Fault> verify(const CodeOutline& code, StackDepths& depths) {
  TRY(depths.meter().charge(code.handlers.size()));
  size_t prologue = prologue_size(code.instructions);
  if (Fault fault = check_shape(code, prologue); !fault.empty()) return fault;
  depths.clear();
  TRY(depths.append(code.instructions.size(), kUnreachable));
  depths[0] = 0;
  Vec<bool, 64> is_site_taken(depths.meter());
  TRY(is_site_taken.append(code.sites, false));
  Walk walk(code, prologue, depths, is_site_taken.span());
  for (uint32_t position = 0; position < code.instructions.size(); ++position) {
    TRY(depths.meter().charge());
    if (Fault fault = walk.step(position); !fault.empty()) return fault;
  }
  return Fault();
}

Result<Fault> verify(Meter& meter, const Program& program) {
  if (!program.top_level->captures.empty()) return Fault("the top level has captures");
  StackDepths depths(meter);
  Vec<const CodeUnit*, 16> pending(meter);
  TRY(pending.push(program.top_level));
  while (!pending.empty()) {
    const CodeUnit& unit = *pending.pop();
    Fault fault = TRY(verify(
        {unit.shape, unit.instructions, unit.handlers, unit.constants.size(), unit.locals.size(),
         unit.captures.size(), unit.globals.size(), unit.sites.size(), unit.children.size()},
        depths));
    if (fault.empty()) fault = check_tables(unit, program.strings.size());
    if (!fault.empty()) return fault;
    TRY(pending.append(unit.children));
  }
  return Fault();
}

}  // namespace cloche
