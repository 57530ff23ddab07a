#include "compiler/assembler.h"

#include <bit>

namespace cloche::syntax {

Workspace::Workspace(Source& source)
    : source(source),
      instructions(source.meter()),
      constants(source.meter()),
      globals(source.meter()),
      sites(source.meter()),
      handlers(source.meter()),
      lines(source.meter()),
      children(source.meter()),
      captures(source.meter()),
      numbers(source.arena()) {}

Assembler::Assembler(Workspace& workspace, Scope& scope, uint32_t line)
    : workspace_(workspace),
      scope_(scope),
      base_{workspace.instructions.size(), workspace.constants.size(), workspace.globals.size(),
            workspace.sites.size(),        workspace.handlers.size(),  workspace.lines.size(),
            workspace.children.size(),     workspace.captures.size()},
      first_line_(line),
      line_(line) {
  if (scope.slot_count >= kTemporary) fail_too_large();
}

void Assembler::fail_too_large() {
  if (workspace_.has_failed) return;
  workspace_.check<void>(workspace_.source.fail({}, {"code is too large to compile"}));
}

void Assembler::emit(Op op, uint32_t argument) {
  if (!is_reachable()) return;
  // No operand but a slot can pass the number of instructions.
  if (position() == kTemporary) [[unlikely]]
    return fail_too_large();
  if (line_ != emitted_line_) {
    emitted_line_ = line_;
    workspace_.check(workspace_.lines.push({position(), line_}));
  }
  workspace_.check(workspace_.instructions.push(instruction(op, argument)));
  const OpcodeRow& row = row_of(op);
  depth_ += row.pushes(argument) - row.pops(argument);
  if (depth_ > max_depth_) max_depth_ = depth_;
  is_reachable_ = falls_through(op);
}

// The position of `item` among this unit's `items`, to which it is added if `key` is new.
template <class Items, class Item>
uint32_t Assembler::index_in(Table table, uint64_t key, Items& items, size_t base,
                             const Item& item) {
  uint32_t* number = workspace_.check(workspace_.numbers.place(owner_of(table), key));
  if (number == nullptr) return 0;
  if (*number == 0) {
    workspace_.check(items.push(item));
    *number = static_cast<uint32_t>(items.size() - base);
  }
  return *number - 1;
}

void Assembler::emit_constant(const Constant& constant) {
  if (!is_reachable()) return;
  // A kind leaves the fields that it does not use zero.
  uint64_t key = constant.string | static_cast<uint64_t>(constant.integer) |
                 std::bit_cast<uint64_t>(constant.real) | key_of(constant.items.data());
  emit(Op::LoadConst, index_in(static_cast<Table>(constant.kind), key, workspace_.constants,
                               base_.constants, constant));
}

void Assembler::emit_global(Op op, StringId name) {
  if (is_reachable())
    emit(op, index_in(Table::Globals, name, workspace_.globals, base_.globals, name));
}

void Assembler::emit_site(Op op, StringId name) {
  if (!is_reachable()) return;
  emit(op, static_cast<uint32_t>(workspace_.sites.size() - base_.sites));
  workspace_.check(workspace_.sites.push(name));
}

void Assembler::jump(Op op, Label& label) {
  if (!is_reachable()) return;
  label.depth = depth_after_jump(op, depth_);
  emit(op, label.last_jump);
  label.last_jump = position();
}

void Assembler::bind(Label& label) {
  if (label.last_jump == 0 || workspace_.has_failed) return;
  for (uint32_t link = label.last_jump; link != 0;) {
    Instruction word = at(link - 1);
    at(link - 1) = instruction(op_of(word), position() - link);
    link = argument_of(word);
  }
  is_reachable_ = true;
  depth_ = label.depth;
}

Catcher* Assembler::set_catcher(Catcher* catcher) {
  if (catcher_ != nullptr && range_start_ < position()) {
    workspace_.check(workspace_.handlers.push(
        {range_start_, position(), catcher_->last_range, catcher_->depth}));
    catcher_->last_range = static_cast<uint32_t>(workspace_.handlers.size());
  }
  range_start_ = position();
  return std::exchange(catcher_, catcher);
}

void Assembler::bind(Catcher& catcher) {
  if (catcher.last_range == 0 || workspace_.has_failed) return;
  for (uint32_t link = catcher.last_range; link != 0;)
    link = std::exchange(workspace_.handlers[link - 1].target, position());
  is_reachable_ = true;
  depth_ = catcher.depth + 1;
  if (depth_ > max_depth_) max_depth_ = depth_;
}

uint32_t Assembler::slot_of(Symbol& variable) {
  if (variable.scope->unit == &scope_) return variable.slot;
  uint32_t index =
      index_in(Table::Captures, key_of(&variable), workspace_.captures, base_.captures, &variable);
  if (index >= kTemporary) fail_too_large();
  return kCapture + index;
}

uint32_t Assembler::take_temporaries(uint32_t count) {
  temporaries_ += count;
  if (temporaries_ >= kTemporary) fail_too_large();
  if (temporaries_ > max_temporaries_) max_temporaries_ = temporaries_;
  return kTemporary + temporaries_ - count;
}

uint32_t Assembler::final_slot(uint32_t slot) const {
  if (slot >= kCapture) return slot - kCapture + scope_.slot_count + max_temporaries_;
  return slot >= kTemporary ? slot - kTemporary + scope_.slot_count : slot;
}

void Assembler::add_child(const Scope& scope, Assembly child) {
  workspace_.check(workspace_.source.meter().charge(child.variables.size()));
  for (size_t at = 0; at < child.variables.size(); ++at)
    child.captures[at] = slot_of(*child.variables[at]);
  index_in(Table::Children, key_of(&scope), workspace_.children, base_.children, child);
}

void Assembler::emit_function(const Scope& scope) {
  emit(Op::MakeFunction, number_of(Table::Children, key_of(&scope)) - 1);
}

// Going backwards, every jump that a jump lands on has been shortened already.
void Assembler::finish_instructions() {
  for (uint32_t position = this->position(); position-- > 0;) {
    Op op = op_of(at(position));
    if (row_of(op).operand == Operand::Local)
      at(position) = instruction(op, final_slot(argument_of(at(position))));
    if (row_of(op).operand == Operand::Forward) shorten_jump(position);
  }
}

void Assembler::shorten_jump(uint32_t position) {
  Op op = op_of(at(position));
  uint32_t distance = argument_of(at(position)) + 1;
  Instruction target = at(position + distance);
  if (op_of(target) == Op::Jump) {
    at(position) = instruction(op, distance + argument_of(target));
  } else if (op == Op::Jump && op_of(target) == Op::Return) {
    at(position) = target;
  } else if (op == Op::Jump && op_of(target) == Op::Loop && argument_of(target) > distance) {
    at(position) = instruction(Op::Loop, argument_of(target) - distance);
  }
}

Result<std::span<StringId>> Assembler::local_names() {
  Source& source = workspace_.source;
  std::span<Symbol*> captures = workspace_.captures.span().subspan(base_.captures);
  size_t count = scope_.slot_count + max_temporaries_ + captures.size();
  auto* names = static_cast<StringId*>(TRY(source.arena().allocate(count * sizeof(StringId))));
  StringId* next = names;
  for (Symbol* symbol = scope_.slots; symbol != nullptr; symbol = symbol->next_slot) {
    std::string_view dots = symbol->scope->type == Scope::Type::Comprehension ? "." : "..";
    *next++ = symbol->scope->is_inlined()
                  ? TRY(source.intern({dots, source.strings()[symbol->name]}))
                  : symbol->name;
  }
  for (uint32_t at = 0; at < max_temporaries_; ++at) *next++ = TRY(source.strings().intern(".."));
  for (Symbol* symbol : captures) *next++ = symbol->name;
  return std::span(names, count);
}

// Moves this unit's part of `items` to the arena.
template <class Items>
auto Assembler::take(Items& items, size_t base) {
  auto own = items.span().subspan(base);
  items.truncate(base);
  return own.empty() ? decltype(own)() : workspace_.check(workspace_.source.arena().copy(own));
}

Result<Assembly> Assembler::assemble() {
  Arena& arena = workspace_.source.arena();
  TRY(arena.meter().charge(position()));
  finish_instructions();
  CodeUnit* unit = TRY(arena.make<CodeUnit>());
  unit->shape.max_stack = max_depth_;
  unit->shape.first_line = first_line_;
  unit->locals = TRY(local_names());
  unit->instructions = take(workspace_.instructions, base_.instructions);
  unit->constants = take(workspace_.constants, base_.constants);
  unit->globals = take(workspace_.globals, base_.globals);
  unit->sites = take(workspace_.sites, base_.sites);
  unit->handlers = take(workspace_.handlers, base_.handlers);
  unit->lines = take(workspace_.lines, base_.lines);

  size_t count = workspace_.children.size() - base_.children;
  auto* children = static_cast<const CodeUnit**>(TRY(arena.allocate(count * sizeof(void*))));
  unit->children = {children, count};
  while (count > 0) {
    Assembly child = workspace_.children.pop();
    for (uint32_t& slot : child.captures) slot = final_slot(slot);
    children[--count] = child.unit;
  }

  std::span<Symbol*> variables = take(workspace_.captures, base_.captures);
  auto* slots = static_cast<uint32_t*>(TRY(arena.allocate(variables.size() * sizeof(uint32_t))));
  unit->captures = {slots, variables.size()};
  return Assembly{unit, variables, {slots, variables.size()}};
}

Assembly Assembler::finish() {
  if (workspace_.has_failed) return {};
  Assembly assembly = workspace_.check(assemble());
  return workspace_.has_failed ? Assembly{} : assembly;
}

}  // namespace cloche::syntax
