#include "compiler/captures.h"

namespace cloche::syntax {

Result<std::span<Node*>> CaptureChecker::check(Case& node, bool may_be_irrefutable) {
  case_ = &node;
  taken_.clear();
  mentions_.clear();
  TRY(pattern(*node.pattern, may_be_irrefutable));
  return mentions_.span();
}

Status CaptureChecker::pattern(Node& node, bool may_be_irrefutable) {
  TRY(source_.visit(node.where));
  switch (node.kind) {
    case Kind::ValuePattern:
      return mentions_.push(node.as<Wrapper>().value);
    case Kind::OrPattern:
      return alternatives(node.as<Sequence>(), may_be_irrefutable);
    case Kind::SequencePattern:
      for (Node& item : node.as<Sequence>().items) TRY(pattern(item, true));
      return {};
    case Kind::MappingPattern:
      for (Entry& entry : node.as<MappingPattern>().entries) {
        TRY(mentions_.push(entry.key));
        TRY(pattern(*entry.value, true));
      }
      if (Capture* rest = node.as<MappingPattern>().rest) TRY(capture(*rest, true));
      return {};
    case Kind::ClassPattern:
      for (Node& item : node.as<ClassPattern>().arguments.positional) TRY(pattern(item, true));
      for (Keyword& keyword : node.as<ClassPattern>().arguments.keywords)
        TRY(pattern(*keyword.value, true));
      return mentions_.push(node.as<ClassPattern>().type);
    default:
      return capture(node.as<Capture>(), may_be_irrefutable);
  }
}

Status CaptureChecker::capture(Capture& node, bool may_be_irrefutable) {
  if (node.pattern != nullptr) {
    TRY(pattern(*node.pattern, may_be_irrefutable));
  } else if (!may_be_irrefutable && node.name == nullptr) {
    return source_.fail(node.where, {"wildcard makes remaining patterns unreachable"});
  } else if (!may_be_irrefutable) {
    return source_.fail(node.where, {"name capture '", source_.strings()[node.name->id],
                                     "' makes remaining patterns unreachable"});
  }
  if (node.name == nullptr) return {};
  StringId name = node.name->id;
  Binding& binding = *TRY(bindings_.place(case_, name));
  if (std::exchange(binding.is_taken, true)) {
    return source_.fail(
        node.where, {"multiple assignments to name '", source_.strings()[name], "' in pattern"});
  }
  if (binding.number == 0) {
    case_->bindings.add(node.name);
    binding.number = case_->bindings.size;
  }
  node.binding = binding.number - 1;
  TRY(mentions_.push(&node));
  return taken_.push(name);
}

Status CaptureChecker::alternatives(Sequence& node, bool may_be_irrefutable) {
  size_t base = taken_.size();
  TRY(pattern(*node.items.first, false));
  size_t end = taken_.size();
  for (Node* item = node.items.first->next; item != nullptr; item = item->next) {
    TRY(release(base));
    TRY(pattern(*item, may_be_irrefutable && item == node.items.last));
    bool is_same = taken_.size() - end == end - base;
    for (size_t at = base; at < end; ++at) is_same &= bindings_.find(case_, taken_[at]).is_taken;
    if (!is_same) return source_.fail(node.where, {"alternative patterns bind different names"});
    taken_.truncate(end);
  }
  return {};
}

Status CaptureChecker::release(size_t from) {
  TRY(source_.meter().charge(taken_.size() - from));
  for (StringId name : taken_.span().subspan(from))
    TRY(bindings_.place(case_, name))->is_taken = false;
  return {};
}

}  // namespace cloche::syntax
