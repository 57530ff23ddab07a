// Try and with statements, and the jumps that leave them.
#include "compiler/generator.h"

namespace cloche::syntax {

void Generator::open(Block& block, Catcher* catcher) {
  block.outer = std::exchange(block_, &block);
  block.outer_catcher = code_.set_catcher(catcher);
}

void Generator::close(Block& block) {
  block_ = block.outer;
  code_.set_catcher(block.outer_catcher);
}

// Closes the block and emits what must happen on the way out. With `keeps_top`, a value lies on
// top of whatever the block keeps on the stack.
void Generator::leave(Block& block, bool keeps_top) {
  close(block);
  if (block.type == Block::Type::While || block.type == Block::Type::Protected) return;
  if (block.type == Block::Type::Finally) {
    Block value{Block::Type::Value};
    if (keeps_top) open(value, code_.catcher());
    copy_finally(*block.owner);
    if (keeps_top) close(value);
    return;
  }
  if (keeps_top) emit(Op::Swap, 2);
  if (block.type == Block::Type::Handling) {
    emit(Op::EndHandling);
    return unbind_name(block.name);
  }
  if (block.type == Block::Type::With) {
    code_.set_line(block.line);
    for (int argument = 0; argument < 3; ++argument) load_none();
    emit(Op::Call, 3);
    if (block.is_async) await();
  }
  emit(Op::Pop);
}

// A block may be long to walk and yet make little code, so each copy costs by the size of its text.
void Generator::copy_finally(Try& node) {
  if (!code_.is_reachable()) return;
  check(source_.meter().charge(node.finally_size / 4));
  statements(node.finally);
}

void Generator::leave_blocks(Block* until, bool keeps_top) {
  while (block_ != until) leave(*block_, keeps_top);
}

void Generator::return_statement(Wrapper& node) {
  expression_or_none(node.value);
  // Return drops iterators by itself, so the outermost loops need no code.
  Block* until = block_;
  for (Block* block = block_; block != nullptr; block = block->outer) {
    if (block->type > Block::Type::Protected) until = block->outer;
  }
  Block* innermost = block_;
  Catcher* catcher = code_.catcher();
  leave_blocks(until, true);
  locate(node);
  emit(Op::Return);
  block_ = innermost;
  code_.set_catcher(catcher);
}

void Generator::loop_jump(Node& node) {
  Block* loop = block_;
  while (loop->type > Block::Type::For) loop = loop->outer;
  Block* innermost = block_;
  Catcher* catcher = code_.catcher();
  if (node.is(Kind::Break)) {
    leave_blocks(loop->outer, false);
    code_.jump(Op::Jump, loop->end);
  } else {
    leave_blocks(loop, false);
    code_.loop(loop->start);
  }
  block_ = innermost;
  code_.set_catcher(catcher);
}

// Where an exception goes that is raised while another is being handled.
void Generator::stop_handling_and_reraise(Catcher& catcher, Name* name) {
  code_.bind(catcher);
  emit(Op::Swap, 2);
  emit(Op::EndHandling);
  unbind_name(name);
  emit(Op::Reraise);
}

void Generator::try_finally(Try& node) {
  if (node.finally.empty()) return try_except(node);
  Catcher raised{code_.depth()};
  Block body{.type = Block::Type::Finally, .owner = &node};
  open(body, &raised);
  try_except(node);
  leave(body, false);
  Label end;
  code_.jump(Op::Jump, end);

  code_.bind(raised);
  emit(Op::BeginHandling);
  Catcher raised_again{raised.depth + 1};
  Block handling{Block::Type::Handling};
  Block exception{Block::Type::Value};
  open(handling, &raised_again);
  open(exception, &raised_again);
  copy_finally(node);
  close(exception);
  leave(handling, true);
  emit(Op::Reraise);
  stop_handling_and_reraise(raised_again);
  code_.bind(end);
}

void Generator::try_except(Try& node) {
  if (node.clauses.empty()) return statements(node.body);
  Catcher raised{code_.depth()};
  Block body{Block::Type::Protected};
  open(body, &raised);
  statements(node.body);
  close(body);
  statements(node.otherwise);
  Label end;
  code_.jump(Op::Jump, end);

  code_.bind(raised);
  emit(Op::BeginHandling);
  if (node.handles_groups) {
    except_star_clauses(node, end);
  } else {
    except_clauses(node, end);
  }
  code_.bind(end);
}

// The stack holds the previous exception and this one.
void Generator::except_clauses(Try& node, Label& end) {
  Catcher unhandled{code_.depth() - 1};
  for (ExceptClause& clause : node.clauses) {
    Label next;
    if (clause.classes != nullptr) {
      Catcher* outer = code_.set_catcher(&unhandled);
      expression(*clause.classes);
      emit(Op::MatchException);
      jump_on_top(false, next);
      code_.set_catcher(outer);
    }
    handle(clause, end);
    code_.bind(next);
  }
  stop_handling_and_reraise(unhandled);
}

// Runs the clause's body for the exception on the stack, and takes the previous one off too.
void Generator::handle(ExceptClause& clause, Label& end) {
  Catcher raised{code_.depth() - 1};
  Block handling{.type = Block::Type::Handling, .name = clause.name};
  open(handling, &raised);
  if (clause.name != nullptr) {
    store_name(*clause.name);
  } else {
    emit(Op::Pop);
  }
  statements(clause.body);
  leave(handling, false);
  code_.jump(Op::Jump, end);
  stop_handling_and_reraise(raised, clause.name);
}

// A splitter from the prelude takes the exception's place on the stack. It hands each clause its
// part, collects what the clauses raise, and at the end gives what is to be raised, or None.
void Generator::except_star_clauses(Try& node, Label& end) {
  auto call_splitter = [this](Intrinsic method) {
    load(method);
    emit(Op::Copy, 3);
    emit(Op::Copy, 3);
    emit(Op::Call, 2);
    emit(Op::Swap, 2);
    emit(Op::Pop);
  };
  auto jump_if_none = [this](Label& target) {
    emit(Op::Copy, 1);
    load_none();
    emit(Op::Is);
    jump_on_top(true, target);
  };

  Catcher unhandled{code_.depth() - 1};
  Catcher* outer = code_.set_catcher(&unhandled);
  apply(Intrinsic::SplitBegin);
  for (ExceptClause& clause : node.clauses) {
    Catcher raised{code_.depth()};
    Label discard;
    Label next;
    expression(*clause.classes);
    call_splitter(Intrinsic::SplitMatch);
    jump_if_none(discard);
    emit(Op::BeginHandling);
    code_.set_catcher(&raised);
    handle(clause, next);
    code_.set_catcher(&unhandled);
    code_.bind(raised);
    call_splitter(Intrinsic::SplitCollect);
    code_.bind(discard);
    emit(Op::Pop);
    code_.bind(next);
  }
  apply(Intrinsic::SplitEnd);
  Label handled;
  jump_if_none(handled);
  code_.set_catcher(outer);
  stop_handling_and_reraise(unhandled);
  code_.bind(handled);
  emit(Op::Pop);
  emit(Op::EndHandling);
  code_.jump(Op::Jump, end);
}

void Generator::with_items(With& node, WithItem& item) {
  if (!enter(item)) return;
  load(Intrinsic::ContextMethods);
  expression(*item.manager);
  locate(item);
  load_bool(node.is_async);
  emit(Op::Call, 2);
  emit(Op::Unpack, 2);
  emit(Op::Call, 0);
  if (node.is_async) await();

  Catcher raised{code_.depth() - 1};
  Block body{.type = Block::Type::With, .is_async = node.is_async, .line = item.where.line};
  open(body, &raised);
  if (item.target != nullptr) {
    store(*item.target);
  } else {
    emit(Op::Pop);
  }
  if (item.next != nullptr) {
    with_items(node, item.next->as<WithItem>());
  } else {
    statements(node.body);
  }
  leave(body, false);
  Label end;
  code_.jump(Op::Jump, end);

  // The stack holds the exit method, the previous exception and this one.
  code_.bind(raised);
  locate(item);
  emit(Op::BeginHandling);
  Catcher raised_again{raised.depth + 1};
  Catcher* outer = code_.set_catcher(&raised_again);
  load(Intrinsic::ExitWithException);
  emit(Op::Copy, 4);
  emit(Op::Copy, 3);
  emit(Op::Call, 2);
  if (node.is_async) await();
  Label suppressed;
  jump_on_top(true, suppressed);
  code_.set_catcher(outer);
  stop_handling_and_reraise(raised_again);
  code_.bind(suppressed);
  emit(Op::Pop);
  emit(Op::EndHandling);
  emit(Op::Pop);
  code_.bind(end);
}

}  // namespace cloche::syntax
