// The match statement. Every subject waits in a temporary, so a mismatch has no stack to clean.
#include "compiler/generator.h"

namespace cloche::syntax {

void Generator::match(Match& node) {
  expression(*node.subject);
  uint32_t subject = code_.take_temporaries(1);
  emit(Op::StoreLocal, subject);
  Label end;
  for (Case& each : node.cases) {
    Label next;
    uint32_t capture = code_.take_temporaries(each.bindings.size);
    pattern(*each.pattern, subject, {capture, next});
    for (Name& name : each.bindings) {
      emit(Op::LoadLocal, capture++);
      store_name(name);
    }
    code_.release_temporaries(each.bindings.size);
    if (each.guard != nullptr) jump_if(false, *each.guard, next);
    statements(each.body);
    if (&each != node.cases.last) code_.jump(Op::Jump, end);
    code_.bind(next);
  }
  code_.bind(end);
  code_.release_temporaries(1);
}

void Generator::pattern(Node& node, uint32_t subject, Matching matching) {
  if (!enter(node)) return;
  switch (node.kind) {
    case Kind::ValuePattern: {
      Node& value = *node.as<Wrapper>().value;
      emit(Op::LoadLocal, subject);
      expression(value);
      emit(is_singleton(value) ? Op::Is : Op::Equal);
      return jump_on_top(false, matching.mismatch);
    }
    case Kind::OrPattern:
      return alternatives(node.as<Sequence>(), subject, matching);
    case Kind::SequencePattern:
      return sequence_pattern(node.as<Sequence>(), subject, matching);
    case Kind::MappingPattern:
      return mapping_pattern(node.as<MappingPattern>(), subject, matching);
    case Kind::ClassPattern:
      return class_pattern(node.as<ClassPattern>(), subject, matching);
    default: {
      auto& capture = node.as<Capture>();
      if (capture.pattern != nullptr) pattern(*capture.pattern, subject, matching);
      if (capture.name == nullptr) return;
      emit(Op::LoadLocal, subject);
      emit(Op::StoreLocal, matching.first_capture + capture.binding);
    }
  }
}

void Generator::alternatives(Sequence& node, uint32_t subject, Matching matching) {
  Label matched;
  for (Node& item : node.items) {
    if (&item == node.items.last) break;
    Label next;
    pattern(item, subject, {matching.first_capture, next});
    code_.jump(Op::Jump, matched);
    code_.bind(next);
  }
  pattern(*node.items.last, subject, matching);
  code_.bind(matched);
}

// The stack holds what a matching intrinsic gave: None, or the subject's `count` parts. Those go
// to new temporaries, of which this gives the first.
uint32_t Generator::take_parts(uint32_t count, Label& mismatch) {
  uint32_t result = code_.take_temporaries(1);
  if (count > 0) {
    emit(Op::StoreLocal, result);
    emit(Op::LoadLocal, result);
  }
  load_none();
  emit(Op::Is);
  jump_on_top(true, mismatch);
  if (count > 0) {
    emit(Op::LoadLocal, result);
    emit(Op::Unpack, count);
  }
  code_.release_temporaries(1);
  uint32_t first = code_.take_temporaries(count);
  for (uint32_t at = 0; at < count; ++at) emit(Op::StoreLocal, first + at);
  return first;
}

void Generator::sequence_pattern(Sequence& node, uint32_t subject, Matching matching) {
  int64_t star = -1;
  bool keeps_rest = false;
  int64_t index = 0;
  for (Node& item : node.items) {
    if (item.is(Kind::StarPattern)) {
      star = index;
      keeps_rest = item.as<Capture>().name != nullptr;
    }
    ++index;
  }
  load(Intrinsic::MatchSequence);
  emit(Op::LoadLocal, subject);
  load_integer(node.items.size);
  load_integer(star);
  load_bool(keeps_rest);
  emit(Op::Call, 4);
  uint32_t part = take_parts(node.items.size, matching.mismatch);
  for (Node& item : node.items) pattern(item, part++, matching);
  code_.release_temporaries(node.items.size);
}

void Generator::mapping_pattern(MappingPattern& node, uint32_t subject, Matching matching) {
  load(Intrinsic::MatchMapping);
  emit(Op::LoadLocal, subject);
  bool are_constant = true;
  for (Entry& entry : node.entries) are_constant &= entry.key->is_constant;
  if (are_constant) {
    std::span<Constant> keys = allocate_constants(node.entries.size);
    auto entry = node.entries.begin();
    for (Constant& key : keys) {
      key = constant_of(*(*entry).key);
      ++entry;
    }
    load({.kind = Constant::Kind::Tuple, .items = keys});
  } else {
    for (Entry& entry : node.entries) expression(*entry.key);
    emit(Op::BuildTuple, node.entries.size);
  }
  load_bool(node.rest != nullptr);
  emit(Op::Call, 3);
  uint32_t count = node.entries.size + (node.rest != nullptr ? 1 : 0);
  uint32_t part = take_parts(count, matching.mismatch);
  for (Entry& entry : node.entries) pattern(*entry.value, part++, matching);
  if (node.rest != nullptr) pattern(*node.rest, part, matching);
  code_.release_temporaries(count);
}

void Generator::class_pattern(ClassPattern& node, uint32_t subject, Matching matching) {
  auto& [positional, keywords] = node.arguments;
  load(Intrinsic::MatchClass);
  emit(Op::LoadLocal, subject);
  expression(*node.type);
  load_integer(positional.size);
  load_keyword_names(keywords);
  emit(Op::Call, 4);
  uint32_t part = take_parts(positional.size + keywords.size, matching.mismatch);
  for (Node& item : positional) pattern(item, part++, matching);
  for (Keyword& keyword : keywords) pattern(*keyword.value, part++, matching);
  code_.release_temporaries(positional.size + keywords.size);
}

}  // namespace cloche::syntax
