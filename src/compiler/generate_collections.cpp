// Displays, iteration and comprehensions.
#include "compiler/generator.h"

namespace cloche::syntax {
namespace {

// A list of so many constants is quicker to copy from a tuple.
constexpr uint32_t kLongConstantList = 16;

bool are_constant(Nodes<> items) {
  for (Node& item : items) {
    if (!item.is_constant) return false;
  }
  return true;
}

}  // namespace

// A tuple, list or set of `stacked` values and then `items`.
void Generator::collection(const Node& owner, Kind kind, Nodes<> items, uint32_t stacked) {
  bool is_set = kind == Kind::Set;
  if (stacked == 0 && items.size >= (is_set ? 3 : kLongConstantList) && are_constant(items)) {
    load(is_set ? Intrinsic::Set : Intrinsic::List);
    load(frozen(kind, items));
    return emit(Op::Call, 1);
  }

  Node* item = items.first;
  for (; item != nullptr && !item->is(Kind::Starred) && stacked < kMaxStacked; item = item->next) {
    expression(*item);
    ++stacked;
  }
  locate(owner);
  if (kind == Kind::Tuple && item == nullptr) return emit(Op::BuildTuple, stacked);
  emit(is_set ? Op::BuildSet : Op::BuildList, stacked);
  for (; item != nullptr; item = item->next) {
    if (!item->is(Kind::Starred)) {
      expression(*item);
      emit(is_set ? Op::SetAdd : Op::ListAppend, 1);
      continue;
    }
    load(is_set ? Intrinsic::UpdateSet : Intrinsic::ExtendList);
    emit(Op::Copy, 2);
    expression(*item->as<Wrapper>().value);
    locate(owner);
    emit(Op::Call, 2);
    emit(Op::Pop);
  }
  if (kind == Kind::Tuple) apply(Intrinsic::Tuple);
}

void Generator::dict(Dict& node) {
  auto entry = node.entries.begin();
  uint32_t stacked = 0;
  for (; entry != node.entries.end() && (*entry).key != nullptr && stacked < kMaxStacked / 2;
       ++entry, ++stacked) {
    expression(*(*entry).key);
    expression(*(*entry).value);
  }
  locate(node);
  emit(Op::BuildDict, stacked);
  for (; entry != node.entries.end(); ++entry) {
    Node* key = (*entry).key;
    if (key != nullptr) {
      expression(*key);
    } else {
      load(Intrinsic::UpdateDict);
      emit(Op::Copy, 2);
    }
    expression(*(*entry).value);
    locate(node);
    emit(key != nullptr ? Op::DictAdd : Op::Call, key != nullptr ? 1 : 2);
    if (key == nullptr) emit(Op::Pop);
  }
}

// An expression that is only searched or walked, so that a display of constants need not be built.
void Generator::container(Node& node) {
  bool is_display = node.is(Kind::List) || node.is(Kind::Set);
  if (!is_display || !are_constant(node.as<Sequence>().items)) return expression(node);
  if (enter(node)) load(frozen(node.kind, node.as<Sequence>().items));
}

void Generator::iterator(Node& iterable, bool is_async) {
  if (is_async) {
    expression(iterable);
    return apply(Intrinsic::AsyncIterator);
  }
  container(iterable);
  locate(iterable);
  emit(Op::GetIter);
}

// Pushes the iterator's next item, or pops the iterator and jumps.
void Generator::next_item(bool is_async, Label& exhausted) {
  if (!is_async) return code_.jump(Op::ForIter, exhausted);
  Catcher stopped{code_.depth()};
  Catcher* outer = code_.set_catcher(&stopped);
  emit(Op::Copy, 1);
  apply(Intrinsic::AsyncNext);
  await();
  code_.set_catcher(outer);
  Label has_item;
  code_.jump(Op::Jump, has_item);

  code_.bind(stopped);
  load(Intrinsic::StopAsyncIteration);
  emit(Op::MatchException);
  Label is_end;
  jump_on_top(true, is_end);
  emit(Op::Reraise);
  code_.bind(is_end);
  emit(Op::Pop);
  emit(Op::Pop);
  code_.jump(Op::Jump, exhausted);
  code_.bind(has_item);
}

void Generator::comprehension(Comprehension& node) {
  emit(node.is(Kind::ListComprehension)  ? Op::BuildList
       : node.is(Kind::SetComprehension) ? Op::BuildSet
                                         : Op::BuildDict);
  ForClause& first = *node.clauses.first;
  iterator(*first.iterable, first.is_async);
  open_inlined(*node.scope);
  // If the frame may outlive an exception, the variables must not.
  Catcher* outer = code_.catcher();
  Catcher raised{code_.depth() - 2};
  if (outer != nullptr) code_.set_catcher(&raised);
  clauses(node, first, 1);
  if (outer != nullptr) {
    code_.set_catcher(outer);
    Label end;
    code_.jump(Op::Jump, end);
    code_.bind(raised);
    close_inlined(*node.scope);
    emit(Op::Reraise);
    code_.bind(end);
  }
  close_inlined(*node.scope);
}

void Generator::generator_expression(Comprehension& node) {
  ForClause& first = *node.clauses.first;
  make_function(*node.scope, intern("<genexpr>"), node.where.line, [&](Generator& child) {
    child.emit(Op::LoadLocal, 0);
    child.clauses(node, first, 1);
    return child.finish();
  });
  iterator(*first.iterable, first.is_async);
  emit(Op::Call, 1);
}

// The loop of `clause` and all within it. Its iterator is the last of `iterators` on the stack.
void Generator::clauses(Comprehension& node, ForClause& clause, uint32_t iterators) {
  if (!enter(*clause.iterable)) return;
  uint32_t start = code_.position();
  Label skip;
  Label end;
  next_item(clause.is_async, end);
  store(*clause.target);
  for (Node& condition : clause.conditions) jump_if(false, condition, skip);
  if (clause.next != nullptr) {
    auto& inner = clause.next->as<ForClause>();
    iterator(*inner.iterable, inner.is_async);
    clauses(node, inner, iterators + 1);
  } else {
    if (node.key != nullptr) expression(*node.key);
    expression(*node.element);
    if (node.is(Kind::GeneratorExpression)) {
      emit(Op::Yield);
      emit(Op::Pop);
    } else {
      emit(node.is(Kind::ListComprehension)  ? Op::ListAppend
           : node.is(Kind::SetComprehension) ? Op::SetAdd
                                             : Op::DictAdd,
           iterators + 1);
    }
  }
  code_.bind(skip);
  code_.loop(start);
  code_.bind(end);
}

}  // namespace cloche::syntax
