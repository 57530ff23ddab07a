// Operators, conditions, calls and formatted strings.
#include "compiler/generator.h"

namespace cloche::syntax {
namespace {

// Tokens and opcodes list the operators of each family in the same order.
constexpr Op opcode_for(TokenKind op, TokenKind first_token, Op first_opcode) {
  return static_cast<Op>(static_cast<int>(first_opcode) + static_cast<int>(op) -
                         static_cast<int>(first_token));
}
static_assert(opcode_for(TokenKind::Bar, TokenKind::Plus, Op::Add) == Op::BitOr);
static_assert(opcode_for(TokenKind::GreaterEqual, TokenKind::Less, Op::Less) == Op::GreaterEqual);

}  // namespace

void Generator::expression(Node& node) {
  if (!enter(node)) return;
  if (node.is_constant) return load(constant_of(node));
  switch (node.kind) {
    case Kind::Walrus:
      expression(*node.as<Walrus>().value);
      emit(Op::Copy, 1);
      return store_name(*node.as<Walrus>().target);
    case Kind::Slice:
      for (Node* bound : node.as<Slice>().bounds) expression_or_none(bound);
      return emit(Op::BuildSlice);
    case Kind::Await:
    case Kind::Yield:
    case Kind::YieldFrom:
      expression_or_none(node.as<Wrapper>().value);
      locate(node);
      if (node.is(Kind::Yield)) return emit(Op::Yield);
      return delegate(node.is(Kind::Await) ? Op::GetAwaitable : Op::GetDelegate);
      // clang-format off
    case Kind::Name: return load_name(node.as<Name>());
    case Kind::Unary: return unary(node.as<Unary>());
    case Kind::Compare: return compare(node.as<Compare>());
    case Kind::Conditional: return conditional(node.as<Conditional>());
    case Kind::And: case Kind::Or: return logical(node.as<Sequence>());
    case Kind::Tuple: case Kind::List: case Kind::Set:
      return collection(node, node.kind, node.as<Sequence>().items);
    case Kind::Dict: return dict(node.as<Dict>());
    case Kind::FormatString: return format_string(node.as<Sequence>());
    case Kind::Field: return field(node.as<Field>());
    case Kind::Template: return template_string(node.as<Sequence>());
    case Kind::ListComprehension: case Kind::SetComprehension: case Kind::DictComprehension:
      return comprehension(node.as<Comprehension>());
    case Kind::GeneratorExpression: return generator_expression(node.as<Comprehension>());
    case Kind::Lambda: return function_value(&node.as<Function>());
      // clang-format on
    default:
      CLOCHE_CHECK(node.is_link());
      return chain(node.as<Link>());
  }
}

void Generator::expression_or_none(Node* node) {
  if (node == nullptr) return load_none();
  expression(*node);
}

void Generator::chain(Link& last) {
  Link* link = first_link(last);
  expression(*link->left);
  for (bool is_method = false; enter(*link); link = link->outer) {
    if (link->is(Kind::Attribute)) {
      is_method = link != &last && link->outer->is(Kind::Call) &&
                  !needs_spreading(link->outer->as<Call>().arguments);
      code_.emit_site(is_method ? Op::LoadMethod : Op::LoadAttr, link->as<Attribute>().name);
    } else if (link->is(Kind::Call)) {
      call(*link, link->as<Call>().arguments, 0, std::exchange(is_method, false));
    } else if (link->is(Kind::Subscript)) {
      expression(*link->as<Subscript>().index);
      locate(*link);
      emit(Op::LoadItem);
    } else {
      expression(*link->as<Binary>().right);
      locate(*link);
      binary(link->as<Binary>().op, false);
    }
    if (link == &last) return;
  }
}

void Generator::binary(TokenKind op, bool is_in_place) {
  emit(opcode_for(op, TokenKind::Plus, Op::Add), is_in_place ? 1 : 0);
}

void Generator::unary(Unary& node) {
  expression(*node.operand);
  locate(node);
  emit(node.op == TokenKind::Minus  ? Op::Negate
       : node.op == TokenKind::Plus ? Op::Positive
       : node.op == TokenKind::Not  ? Op::Not
                                    : Op::Invert);
}

void Generator::logical(Sequence& node) {
  Label end;
  for (Node& operand : node.items) {
    expression(operand);
    if (&operand == node.items.last) break;
    emit(Op::Copy, 1);
    jump_on_top(node.is(Kind::Or), end);
    emit(Op::Pop);
  }
  code_.bind(end);
}

void Generator::conditional(Conditional& node) {
  Label otherwise;
  Label end;
  jump_if(false, *node.condition, otherwise);
  expression(*node.if_true);
  code_.jump(Op::Jump, end);
  code_.bind(otherwise);
  expression(*node.if_false);
  code_.bind(end);
}

// With the left operand on the stack. Leaves out the negation, and keeps the right operand under
// the result when another comparison follows.
void Generator::comparison(Compare& node, Comparison& part) {
  bool is_last = &part == node.comparisons.last;
  if (part.op == TokenKind::In && is_last) {
    container(*part.right);
  } else {
    expression(*part.right);
  }
  locate(node);
  if (!is_last) {
    emit(Op::Swap, 2);
    emit(Op::Copy, 2);
  }
  emit(part.op == TokenKind::In   ? Op::In
       : part.op == TokenKind::Is ? Op::Is
                                  : opcode_for(part.op, TokenKind::Less, Op::Less));
}

// All but the last. One that is false jumps to `cleanup` with its right operand.
void Generator::leading_comparisons(Compare& node, Label& cleanup, bool keeps_result) {
  expression(*node.left);
  for (Comparison& part : node.comparisons) {
    if (&part == node.comparisons.last) break;
    comparison(node, part);
    if (part.is_negated) emit(Op::Not);
    if (keeps_result) emit(Op::Copy, 1);
    jump_on_top(false, cleanup);
    if (keeps_result) emit(Op::Pop);
  }
}

void Generator::compare(Compare& node) {
  Label cleanup;
  leading_comparisons(node, cleanup, true);
  comparison(node, *node.comparisons.last);
  if (node.comparisons.last->is_negated) emit(Op::Not);
  if (node.comparisons.size == 1) return;
  Label end;
  code_.jump(Op::Jump, end);
  code_.bind(cleanup);
  emit(Op::Swap, 2);
  emit(Op::Pop);
  code_.bind(end);
}

void Generator::jump_if_compared(bool sense, Compare& node, Label& target) {
  Label cleanup;
  leading_comparisons(node, cleanup, false);
  comparison(node, *node.comparisons.last);
  jump_on_top(sense != node.comparisons.last->is_negated, target);
  if (node.comparisons.size == 1) return;
  Label end;
  code_.jump(Op::Jump, end);
  code_.bind(cleanup);
  emit(Op::Pop);
  if (!sense) code_.jump(Op::Jump, target);
  code_.bind(end);
}

void Generator::jump_if(bool sense, Node& node, Label& target) {
  if (!enter(node)) return;
  if (node.is(Kind::Compare)) return jump_if_compared(sense, node.as<Compare>(), target);
  if (node.is(Kind::Unary) && node.as<Unary>().op == TokenKind::Not)
    return jump_if(!sense, *node.as<Unary>().operand, target);
  if (node.is(Kind::And) || node.is(Kind::Or)) {
    bool deciding = node.is(Kind::Or);
    Label end;
    for (Node& operand : node.as<Sequence>().items) {
      bool is_last = operand.next == nullptr;
      jump_if(is_last ? sense : deciding, operand, is_last || sense == deciding ? target : end);
    }
    return code_.bind(end);
  }
  if (node.is(Kind::Literal) && node.as<Literal>().type <= Literal::Type::Int) {
    auto& literal = node.as<Literal>();
    bool truth = literal.type == Literal::Type::True || literal.type == Literal::Type::Ellipsis ||
                 literal.integer != 0;
    if (truth == sense) code_.jump(Op::Jump, target);
    return;
  }
  expression(node);
  jump_on_top(sense, target);
}

void Generator::delegate(Op getter) {
  emit(getter);
  load_none();
  emit(Op::Delegate);
}

void Generator::format_string(Sequence& node) {
  if (node.items.empty()) return load_string(intern(""));
  uint32_t stacked = 0;
  for (Node& item : node.items) {
    expression(item);
    if (++stacked == kMaxStacked) emit(Op::BuildString, std::exchange(stacked, 1));
  }
  if (stacked > 1) emit(Op::BuildString, stacked);
}

void Generator::field(Field& node) {
  if (node.conversion != 0) {
    load(node.conversion == 'r'   ? Intrinsic::Repr
         : node.conversion == 's' ? Intrinsic::Str
                                  : Intrinsic::Ascii);
  }
  expression(*node.value);
  locate(node);
  if (node.conversion != 0) emit(Op::Call, 1);
  if (node.spec == nullptr) return emit(Op::Format);
  expression(*node.spec);
  locate(node);
  emit(Op::FormatWithSpec);
}

// The intrinsic takes a list of strings and of (value, expression, conversion, spec).
void Generator::template_string(Sequence& node) {
  load(Intrinsic::BuildTemplate);
  emit(Op::BuildList, 0);
  for (Node& item : node.items) {
    if (item.is(Kind::Field)) {
      auto& part = item.as<Field>();
      expression(*part.value);
      load_string(intern(source_.text(part.value_text)));
      load_string(intern({&part.conversion, part.conversion != 0 ? 1U : 0U}));
      expression_or_none(part.spec);
      emit(Op::BuildTuple, 4);
    } else {
      expression(item);
    }
    emit(Op::ListAppend, 1);
  }
  emit(Op::Call, 1);
}

bool Generator::needs_spreading(const Arguments& arguments) {
  if (arguments.positional.size + arguments.keywords.size > kMaxStacked) return true;
  for (Node& argument : arguments.positional) {
    if (argument.is(Kind::Starred)) return true;
  }
  for (Keyword& keyword : arguments.keywords) {
    if (keyword.is_spread) return true;
  }
  return false;
}

// The callee is on the stack, and above it `stacked` leading arguments.
void Generator::call(const Node& owner, Arguments& arguments, uint32_t stacked, bool is_method) {
  if (needs_spreading(arguments)) return spread_call(owner, arguments, stacked);
  for (Node& argument : arguments.positional) expression(argument);
  for (Keyword& keyword : arguments.keywords) expression(*keyword.value);
  locate(owner);
  uint32_t count = stacked + arguments.positional.size + arguments.keywords.size;
  if (arguments.keywords.empty()) return emit(is_method ? Op::CallMethod : Op::Call, count);
  load_keyword_names(arguments.keywords);
  emit(is_method ? Op::CallMethodNamed : Op::CallNamed, count);
}

void Generator::spread_call(const Node& owner, Arguments& arguments, uint32_t stacked) {
  Nodes<> positional = arguments.positional;
  if (stacked == 0 && positional.size == 1 && positional.first->is(Kind::Starred)) {
    expression(*positional.first->as<Wrapper>().value);
  } else {
    collection(owner, Kind::List, positional, stacked);
  }

  if (arguments.keywords.empty()) {
    load_none();
  } else {
    emit(Op::BuildDict, 0);
  }
  // After a `**`, even a plain keyword may repeat a name.
  bool may_repeat = false;
  for (Keyword& keyword : arguments.keywords) {
    may_repeat |= keyword.is_spread;
    if (may_repeat) {
      load(Intrinsic::MergeKeywords);
      emit(Op::Copy, 4);
      emit(Op::Copy, 3);
    }
    if (!keyword.is_spread) load_string(keyword.name);
    expression(*keyword.value);
    locate(owner);
    if (!keyword.is_spread) emit(may_repeat ? Op::BuildDict : Op::DictAdd, 1);
    if (may_repeat) {
      emit(Op::Call, 3);
      emit(Op::Pop);
    }
  }
  locate(owner);
  emit(Op::CallSpread);
}

}  // namespace cloche::syntax
