// Assignments, imports, branches and loops.
#include "compiler/generator.h"

namespace cloche::syntax {
namespace {

bool is_plain_tuple(Node& node) {
  if (!node.is(Kind::Tuple)) return false;
  for (Node& item : node.as<Sequence>().items) {
    if (item.is(Kind::Starred)) return false;
  }
  return true;
}

// Whether nothing can tell in which order these are assigned.
bool are_distinct_variables(Nodes<> targets) {
  for (Node& target : targets) {
    if (!target.is(Kind::Name) || target.as<Name>().symbol->storage != Storage::Variable)
      return false;
    for (Node* other = targets.first; other != &target; other = other->next) {
      if (other->as<Name>().id == target.as<Name>().id) return false;
    }
  }
  return true;
}

}  // namespace

void Generator::statements(Nodes<> body) {
  for (Node& node : body) {
    if (!enter(node)) return;
    statement(node);
  }
}

void Generator::statement(Node& node) {
  switch (node.kind) {
    case Kind::Evaluate:
      if (node.as<Wrapper>().value->is_constant) return;
      expression(*node.as<Wrapper>().value);
      return emit(Op::Pop);
      // clang-format off
    case Kind::Assign: return assign(node.as<Assign>());
    case Kind::AugmentedAssign: return augmented_assign(node.as<AugmentedAssign>());
    case Kind::AnnotatedAssign: return annotated_assign(node.as<AnnotatedAssign>());
    case Kind::Delete: return remove(*node.as<Wrapper>().value);
    case Kind::Assert: return assertion(node.as<Assert>());
    case Kind::Raise: return raise(node.as<Raise>());
    case Kind::Return: return return_statement(node.as<Wrapper>());
    case Kind::Break: case Kind::Continue: return loop_jump(node);
    case Kind::If: return if_statement(node.as<If>());
    case Kind::While: return while_statement(node.as<While>());
    case Kind::For: return for_statement(node.as<For>());
    case Kind::Try: return try_finally(node.as<Try>());
    case Kind::With: return with_items(node.as<With>(), *node.as<With>().items.first);
    case Kind::Match: return match(node.as<Match>());
    case Kind::Import: return import(node.as<Import>());
    case Kind::ImportFrom: return import_from(node.as<ImportFrom>());
    case Kind::Function: return function(node.as<Function>());
    case Kind::Class: return class_definition(node.as<Class>());
    case Kind::TypeAlias: return type_alias(node.as<TypeAlias>());
    default: return;
      // clang-format on
  }
}

void Generator::assign(Assign& node) {
  if (node.targets.size == 1 && assign_in_parallel(*node.targets.first, *node.value)) return;
  expression(*node.value);
  for (Node& target : node.targets) {
    if (&target != node.targets.last) emit(Op::Copy, 1);
    store(target);
  }
}

// `a, b = b, a` needs no tuple.
bool Generator::assign_in_parallel(Node& target, Node& value) {
  constexpr uint32_t kMaxSwapped = 3;
  constexpr uint32_t kMaxReversed = 8;
  if (!is_plain_tuple(target) || !is_plain_tuple(value)) return false;
  Nodes<> targets = target.as<Sequence>().items;
  Nodes<> values = value.as<Sequence>().items;
  if (targets.size != values.size || targets.size > kMaxReversed) return false;
  bool may_reverse = are_distinct_variables(targets);
  if (!may_reverse && targets.size > kMaxSwapped) return false;

  for (Node& each : values) expression(each);
  if (!may_reverse && targets.size > 1) emit(Op::Swap, targets.size);
  Node* order[kMaxReversed];
  uint32_t count = 0;
  for (Node& each : targets) order[count++] = &each;
  for (uint32_t at = 0; at < count; ++at) store(*order[may_reverse ? count - 1 - at : at]);
  return true;
}

void Generator::store(Node& target) {
  if (!enter(target)) return;
  if (target.is(Kind::Name)) return store_name(target.as<Name>());
  if (target.is(Kind::Starred)) return store(*target.as<Wrapper>().value);
  if (!target.is_link()) return unpack(target.as<Sequence>());
  change_part(target.as<Link>(), Op::StoreItem, Op::StoreAttr);
}

// Stores or deletes an item or an attribute.
void Generator::change_part(Link& target, Op for_item, Op for_attribute) {
  expression(*target.left);
  if (target.is(Kind::Subscript)) expression(*target.as<Subscript>().index);
  locate(target);
  if (target.is(Kind::Subscript)) return emit(for_item);
  code_.emit_site(for_attribute, target.as<Attribute>().name);
}

void Generator::unpack(Sequence& targets) {
  uint32_t before = 0;
  for (Node* item = targets.items.first; item != nullptr && !item->is(Kind::Starred);
       item = item->next) {
    ++before;
  }
  if (before < targets.items.size) {
    load(Intrinsic::UnpackStarred);
    emit(Op::Swap, 2);
    load_integer(before);
    load_integer(targets.items.size - before - 1);
    emit(Op::Call, 3);
  }
  emit(Op::Unpack, targets.items.size);
  for (Node& item : targets.items) store(item);
}

void Generator::remove(Node& target) {
  if (!enter(target)) return;
  if (target.is(Kind::Name)) return delete_name(target.as<Name>());
  if (!target.is_link()) {
    for (Node& item : target.as<Sequence>().items) remove(item);
    return;
  }
  change_part(target.as<Link>(), Op::DeleteItem, Op::DeleteAttr);
}

void Generator::augmented_assign(AugmentedAssign& node) {
  Node& target = *node.target;
  expression(target.is_link() ? *target.as<Link>().left : target);
  if (target.is(Kind::Attribute)) {
    emit(Op::Copy, 1);
    code_.emit_site(Op::LoadAttr, target.as<Attribute>().name);
  } else if (target.is(Kind::Subscript)) {
    expression(*target.as<Subscript>().index);
    emit(Op::Copy, 2);
    emit(Op::Copy, 2);
    emit(Op::LoadItem);
  }
  expression(*node.value);
  locate(node);
  binary(node.op, true);
  if (target.is(Kind::Name)) return store_name(target.as<Name>());
  if (target.is(Kind::Subscript)) emit(Op::Swap, 3);
  emit(Op::Swap, 2);
  if (target.is(Kind::Subscript)) return emit(Op::StoreItem);
  code_.emit_site(Op::StoreAttr, target.as<Attribute>().name);
}

void Generator::annotated_assign(AnnotatedAssign& node) {
  if (node.annotation->is_recorded) {
    load(Intrinsic::RecordAnnotation);
    load_namespace();
    load_string(node.annotation->name);
    load_string(intern(node.annotation->text));
    emit(Op::Call, 3);
    emit(Op::Pop);
  }
  if (reached_annotations_ != 0 && node.annotation->number != 0) {
    emit(Op::LoadLocal, reached_annotations_);
    load_integer(node.annotation->number - 1);
    emit(Op::SetAdd, 1);
    emit(Op::Pop);
  }
  if (node.value != nullptr) {
    expression(*node.value);
    return store(*node.target);
  }
  if (!node.target->is_link()) return;
  expression(*node.target->as<Link>().left);
  emit(Op::Pop);
  if (!node.target->is(Kind::Subscript)) return;
  expression(*node.target->as<Subscript>().index);
  emit(Op::Pop);
}

void Generator::assertion(Assert& node) {
  Label holds;
  jump_if(true, *node.condition, holds);
  load(Intrinsic::AssertionError);
  if (node.message != nullptr) {
    expression(*node.message);
    emit(Op::Call, 1);
  }
  locate(*node.condition);
  emit(Op::Raise, 1);
  code_.bind(holds);
}

void Generator::raise(Raise& node) {
  if (node.exception != nullptr) expression(*node.exception);
  if (node.cause != nullptr) expression(*node.cause);
  locate(node);
  emit(Op::Raise, node.cause != nullptr ? 2 : node.exception != nullptr ? 1 : 0);
}

void Generator::import_module(StringId path) {
  load(Intrinsic::ImportModule);
  load_string(path);
  emit(Op::Call, 1);
}

void Generator::import(Import& node) {
  for (Alias& alias : node.aliases) {
    import_module(alias.path);
    if (alias.binds_root) {
      emit(Op::Pop);
      std::string_view path = source_.strings()[alias.path];
      import_module(intern(path.substr(0, path.find('.'))));
    }
    store_name(*alias.target);
  }
}

void Generator::import_from(ImportFrom& node) {
  import_module(node.module);
  if (node.aliases.empty()) {
    apply(Intrinsic::PublicNames);
    load(Intrinsic::CopyNames);
    emit(Op::Swap, 2);
    load_namespace();
    emit(Op::Call, 2);
  }
  for (Alias& alias : node.aliases) {
    load(Intrinsic::ImportFrom);
    emit(Op::Copy, 2);
    load_string(alias.path);
    emit(Op::Call, 2);
    store_name(*alias.target);
  }
  emit(Op::Pop);
}

void Generator::if_statement(If& node) {
  Label end;
  for (Branch& branch : node.branches) {
    Label next;
    jump_if(false, *branch.condition, next);
    statements(branch.body);
    if (&branch != node.branches.last || !node.otherwise.empty()) code_.jump(Op::Jump, end);
    code_.bind(next);
  }
  statements(node.otherwise);
  code_.bind(end);
}

void Generator::while_statement(While& node) {
  Block loop{.type = Block::Type::While, .start = code_.position()};
  Label otherwise;
  jump_if(false, *node.condition, otherwise);
  open(loop, code_.catcher());
  statements(node.body);
  close(loop);
  code_.loop(loop.start);
  code_.bind(otherwise);
  statements(node.otherwise);
  code_.bind(loop.end);
}

void Generator::for_statement(For& node) {
  iterator(*node.iterable, node.is_async);
  Block loop{.type = Block::Type::For, .start = code_.position()};
  Label exhausted;
  next_item(node.is_async, exhausted);
  store(*node.target);
  open(loop, code_.catcher());
  statements(node.body);
  close(loop);
  code_.loop(loop.start);
  code_.bind(exhausted);
  statements(node.otherwise);
  code_.bind(loop.end);
}

}  // namespace cloche::syntax
