// The dispatch loop. It holds only fast paths: everything else is Machine::execute().
#include "vm/fast_paths.h"
#include "vm/internal.h"
#include "vm/iteration.h"
#include "vm/machine.h"

namespace cloche {
namespace {

// Empty where len() must be called.
CLOCHE_INLINE Value fast_length(Value value) {
  if (const Str* text = fast::as<Str>(value)) return Value::small_int(text->length);
  if (const Tuple* tuple = fast::as<Tuple>(value)) return Value::small_int(tuple->size);
  const List* list = fast::as<List>(value);
  return list != nullptr ? Value::small_int(static_cast<int64_t>(list->items.size())) : Value();
}

}  // namespace

// The loop keeps the top frame's registers in locals, and stores them before it calls out.
#define SAVE() (frame_->ip = ip, sp_ = sp)
#define LOAD() (ip = frame_->ip, sp = sp_, locals = frame_->locals, state = frame_->state)
#define ARGUMENT() argument_of(word)

#if !defined(__GNUC__)
#define NEXT() goto dispatch
#elif defined(__clang__) && !defined(__wasm__)
// An asm that differs at each site keeps Clang from merging all these jumps into one.
#define NEXT()                                                                 \
  do {                                                                         \
    const void* target = kTargets[(word = *ip++) & 0xFF];                      \
    asm volatile("" : "+r"(target), "+r"(word) : "i"(__COUNTER__) : "memory"); \
    goto* target;                                                              \
  } while (false)
#else
#define NEXT() goto* kTargets[(word = *ip++) & 0xFF]
#endif

#define RETURN_TO(caller)    \
  frame_ = (caller);         \
  ip = (caller)->ip;         \
  locals = (caller)->locals; \
  state = (caller)->state;   \
  NEXT()

// Goes on to the second instruction of a fused pair, which is known.
#define THEN(name) \
  word = *ip++;    \
  goto name

// Settles the outcome of an operation on the top `operands` values, after SAVE().
#define REPLACE(operands, outcome, delivery)                     \
  sp -= (operands);                                              \
  if ((outcome).done() && !attention_) [[likely]] {              \
    if ((delivery) == Delivery::Push) *sp++ = (outcome).value(); \
    NEXT();                                                      \
  }                                                              \
  if (!settle(outcome, sp, delivery).ok()) goto failed;          \
  goto safe_point

#define BINARY(name, operation)                     \
  name: {                                           \
    Value result = fast::operation(sp[-2], sp[-1]); \
    if (result.is_empty()) goto slow;               \
    (--sp)[-1] = result;                            \
    NEXT();                                         \
  }

#define BINARY_WITH_INT(name, operation)                                  \
  name##Int : {                                                           \
    Value result = fast::operation(sp[-1], Value::small_int(ARGUMENT())); \
    if (result.is_empty()) goto LoadInt;                                  \
    sp[-1] = result;                                                      \
    ++ip;                                                                 \
    NEXT();                                                               \
  }

// Pushes a truth, or if a conditional jump comes next, takes that at once.
#define ANSWER(truth)                        \
  if (op_of(*ip) == Op::JumpIfFalse) {       \
    if (!(truth)) {                          \
      ip += argument_of(*ip) + 1;            \
      NEXT();                                \
    }                                        \
    ++ip;                                    \
  } else if (op_of(*ip) == Op::JumpIfTrue) { \
    if (truth) {                             \
      ip += argument_of(*ip) + 1;            \
      NEXT();                                \
    }                                        \
    ++ip;                                    \
  } else {                                   \
    *sp++ = Value::boolean(truth);           \
  }                                          \
  NEXT()

#define TEST(symbol) [](auto left, auto right) { return left symbol right; }

#define ORDERING(name, symbol)                                                   \
  name: {                                                                        \
    bool answer = false;                                                         \
    if (!fast::compare_numbers(sp[-2], sp[-1], answer, TEST(symbol))) goto slow; \
    sp -= 2;                                                                     \
    ANSWER(answer);                                                              \
  }

#define EQUALITY(name, if_equal)                                  \
  name: {                                                         \
    bool same = false;                                            \
    if (!fast::compare_numbers(sp[-2], sp[-1], same, TEST(==)) && \
        !fast::equal_texts(sp[-2], sp[-1], same)) {               \
      goto slow;                                                  \
    }                                                             \
    sp -= 2;                                                      \
    ANSWER(same == (if_equal));                                   \
  }

#define COMPARISON_WITH_INT(name, symbol)                            \
  name##Int : {                                                      \
    if (!sp[-1].is_small_int()) goto LoadInt;                        \
    bool answer = (--sp)->as_small_int() symbol int64_t{ARGUMENT()}; \
    ++ip;                                                            \
    ANSWER(answer);                                                  \
  }

#define JUMP_IF(name, wanted)                    \
  name: {                                        \
    bool answer = false;                         \
    if (!fast::truth(sp[-1], answer)) goto slow; \
    --sp;                                        \
    if (answer == (wanted)) {                    \
      ip += ARGUMENT();                          \
      NEXT();                                    \
    }                                            \
    NEXT();                                      \
  }

// The first half of a fused pair that begins with LoadLocal.
#define PUSH_LOCAL()               \
  *sp = locals[ARGUMENT()];        \
  if (sp->is_empty()) [[unlikely]] \
    goto unbound;                  \
  ++sp

#define EVERY_OPCODE(X)        \
  CLOCHE_OPCODES(X) X(LoadInt) \
  X(Halt)                      \
  CLOCHE_FUSED_OPCODES(X)

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
Halt Machine::run() {
#if defined(__GNUC__)
#define X(name, ...) &&name,
  static const void* const kTargets[] = { EVERY_OPCODE(X) };
#undef X
#endif
  const Instruction* ip = nullptr;
  Value* sp = nullptr;
  Value* locals = nullptr;
  CodeState* state = nullptr;
  Instruction word = 0;

  if (std::exchange(reply_failed_, false)) goto failed;
  goto safe_point;

#if !defined(__GNUC__)
dispatch:
  switch (quick_op_of(word = *ip++)) {
#define X(name, ...)  \
  case QuickOp::name: \
    goto name;
    EVERY_OPCODE(X)
#undef X
  }
#endif

  // --- The stack and variables ---

Pop:
  --sp;
  NEXT();
Copy:
  *sp = *(sp - ARGUMENT());
  ++sp;
  NEXT();
Swap:
  std::swap(sp[-1], *(sp - ARGUMENT()));
  NEXT();
LoadConst:
  *sp++ = state->constants[ARGUMENT()];
  NEXT();
LoadInt:
  *sp++ = Value::small_int(ARGUMENT());
  NEXT();
LoadLocal:
  PUSH_LOCAL();
  NEXT();
LoadLocalLocal:
  PUSH_LOCAL();
  word = *ip++;
  PUSH_LOCAL();
  NEXT();
LoadLocalInt:
  PUSH_LOCAL();
  *sp++ = Value::small_int(argument_of(*ip++));
  NEXT();
StoreLocal:
  locals[ARGUMENT()] = *--sp;
  NEXT();
StoreLoadLocal:
  locals[ARGUMENT()] = *--sp;
  word = *ip++;
  PUSH_LOCAL();
  NEXT();
StoreLocalLocal:
  locals[ARGUMENT()] = *--sp;
  locals[argument_of(*ip++)] = *--sp;
  NEXT();
ClearLocal:
  locals[ARGUMENT()] = Value();
  NEXT();
CopyCaptures:
  if (const Function* function = locals[-1].as<Function>()) {
    Value* to = locals + state->local_count - function->cells().size();
    for (Value cell : function->cells()) *to++ = cell;
  }
  NEXT();
LoadCell: {
  Value slot = locals[ARGUMENT()];
  if (slot.is_empty() || !slot.is<Cell>() || slot.as<Cell>()->value.is_empty()) goto slow;
  *sp++ = slot.as<Cell>()->value;
  NEXT();
}
StoreCell: {
  Value slot = locals[ARGUMENT()];
  if (slot.is_empty() || !slot.is<Cell>() || slot.object()->frozen()) goto slow;
  slot.as<Cell>()->value = *--sp;
  NEXT();
}
LoadGlobal: {
  const Link& link = state->links()[ARGUMENT()];
  if (!link.is_valid()) [[unlikely]]
    goto slow;
  *sp++ = link.entry->value;
  NEXT();
}
StoreGlobal: {
  const Link& link = state->links()[ARGUMENT()];
  if (!link.is_writable || link.entry->key != link.key) [[unlikely]]
    goto slow;
  link.entry->value = *--sp;
  NEXT();
}
LoadIntrinsic:
  *sp = Value::from_bits(__atomic_load_n(&kIntrinsics[ARGUMENT()].known, __ATOMIC_ACQUIRE));
  if (sp->is_empty()) goto slow;
  ++sp;
  NEXT();
JumpIfFound:
  if (sp[-1].is_missing()) {
    --sp;
  } else {
    ip += ARGUMENT();
  }
  NEXT();

  // --- Attributes and items ---

LoadLocalAttr:
  PUSH_LOCAL();
  THEN(LoadAttr);
LoadAttr: {
  Value found = fast::attribute(state->sites[ARGUMENT()].find(cache_key(sp[-1])), sp[-1]);
  if (found.is_empty()) goto slow;
  sp[-1] = found;
  NEXT();
}
LoadLocalMethod:
  PUSH_LOCAL();
  THEN(LoadMethod);
LoadMethod: {
  Value object = sp[-1];
  const Site::Way* way = state->sites[ARGUMENT()].find(cache_key(object));
  if (way != nullptr && way->kind == Site::Kind::Method) {
    sp[-1] = static_cast<Object*>(way->target);
    *sp++ = object;
    NEXT();
  }
  Value found = fast::attribute(way, object);
  if (found.is_empty()) goto slow;
  sp[-1] = Value::missing();
  *sp++ = found;
  NEXT();
}
StoreAttr:
  if (!fast::set_attribute(state->sites[ARGUMENT()], sp[-1], sp[-2])) goto slow;
  sp -= 2;
  NEXT();
LoadLocalItem:
  PUSH_LOCAL();
  THEN(LoadItem);
LoadConstItem: {
  Value result = fast::item(sp[-1], state->constants[ARGUMENT()]);
  if (result.is_empty()) goto LoadConst;
  sp[-1] = result;
  ++ip;
  NEXT();
}
LoadItem: {
  if (Value result = fast::item(sp[-2], sp[-1]); !result.is_empty()) [[likely]] {
    (--sp)[-1] = result;
    NEXT();
  }
  SAVE();
  Outcome outcome = get_item(*this, sp[-2], sp[-1]);
  REPLACE(2, outcome, Delivery::Push);
}
StoreItem: {
  if (fast::set_item(sp[-2], sp[-1], sp[-3])) [[likely]] {
    sp -= 3;
    NEXT();
  }
  SAVE();
  Outcome outcome = set_item(*this, sp[-2], sp[-1], sp[-3]);
  REPLACE(3, outcome, Delivery::Discard);
}

  // --- Operators ---

  BINARY(Add, add)
  BINARY(Subtract, subtract)
  BINARY(Multiply, multiply)
  BINARY(Divide, divide)
  BINARY(FloorDivide, floor_divide)
  BINARY(Modulo, modulo)
  BINARY(Power, power)
  BINARY(ShiftLeft, shift_left)
  BINARY(ShiftRight, shift_right)
  BINARY(BitAnd, bit_and)
  BINARY(BitXor, bit_xor)
  BINARY(BitOr, bit_or)
  BINARY_WITH_INT(Add, add)
  BINARY_WITH_INT(Subtract, subtract)
  BINARY_WITH_INT(Modulo, modulo)
  ORDERING(Less, <)
  ORDERING(LessEqual, <=)
  ORDERING(Greater, >)
  ORDERING(GreaterEqual, >=)
  EQUALITY(Equal, true)
  EQUALITY(NotEqual, false)
  COMPARISON_WITH_INT(Less, <)
  COMPARISON_WITH_INT(Equal, ==)
Negate: {
  Value result = fast::negate(sp[-1]);
  if (result.is_empty()) goto slow;
  sp[-1] = result;
  NEXT();
}
Not: {
  bool answer = false;
  if (!fast::truth(sp[-1], answer)) goto slow;
  sp[-1] = Value::boolean(!answer);
  NEXT();
}
In: {
  SAVE();
  Outcome outcome = contains(*this, sp[-1], sp[-2]);
  sp -= 2;
  if (outcome.done() && !attention_) [[likely]] {
    ANSWER(outcome.value().is_true());
  }
  if (!settle(outcome, sp, Delivery::Push).ok()) goto failed;
  goto safe_point;
}
Is: {
  bool answer = sp[-2] == sp[-1];
  sp -= 2;
  ANSWER(answer);
}

  // --- Jumps and loops ---

  JUMP_IF(JumpIfFalse, false)
  JUMP_IF(JumpIfTrue, true)
Jump:
  ip += ARGUMENT();
  NEXT();
GetIter: {
  SAVE();
  Outcome outcome = source_of(*this, sp[-1]);
  REPLACE(1, outcome, Delivery::Push);
}
Loop:
  if (meter_.tick(ARGUMENT() / CodeState::kInstructionsPerStep) || attention_) [[unlikely]] {
    SAVE();
    if (!meter_.charge(0).ok()) goto failed;
    frame_->ip -= ARGUMENT();
    goto safe_point;
  }
  ip -= ARGUMENT();
  if (op_of(*ip) != Op::ForIter) NEXT();
  word = *ip++;
ForIter: {
  Value item;
  if (auto* numbers = fast::as<RangeIterator>(sp[-1])) {
    item = step(*numbers);
  } else if (auto* list = fast::as<ListIterator>(sp[-1])) {
    item = step(*list);
  } else if (auto* tuple = fast::as<TupleIterator>(sp[-1])) {
    item = step(*tuple);
  } else if (fast::as<Generator>(sp[-1]) != nullptr) {
    goto resume;
  } else {
    SAVE();
    Result<Value> next = next_native(*this, sp[-1]);
    if (!next.ok()) goto failed;
    item = next.take();
  }
  if (item.is_empty()) [[unlikely]] {
    --sp;
    ip += ARGUMENT();
    NEXT();
  }
  if (op_of(*ip) == Op::StoreLocal || quick_op_of(*ip) == QuickOp::StoreLoadLocal) {
    locals[argument_of(*ip++)] = item;
    NEXT();
  }
  *sp++ = item;
  NEXT();
}

// Whether a frame for `callee` can go at `base` with nothing to grow, raise or attend to.
#define HAS_ROOM(callee, base)                                                             \
  ((callee)->frame_size + kStackSlack < static_cast<size_t>(stack_end_ - (base)) &&        \
   frame_ + 1 != frames_end_ && frame_->depth + (callee)->depth_cost <= recursion_limit && \
   !attention_)

resume: {
  Generator* generator = fast::as<Generator>(sp[-1]);
  if (generator->state > Generator::State::Yielded) goto slow;
  CodeState* callee = generator->code_state;
  if (callee == nullptr || !HAS_ROOM(callee, sp)) goto slow;
  meter_.spend(generator->saved / CodeState::kInstructionsPerStep);
  Frame* frame = frame_ + 1;
  frame[-1].ip = ip;
  frame->state = state = callee;
  frame->locals = locals = sp + 1;
  frame->depth = frame[-1].depth + callee->depth_cost;
  frame->delivery = Delivery::Discard;
  frame->resumer = Resumer::ForIter;
  frame_ = frame;
  ip = callee->instructions + generator->position;
  sp = wake(*generator, *frame, Value::none());
  if (op_of(*ip) == Op::Pop) {
    --sp;
    ++ip;
  }
  NEXT();
}
Yield: {
  Frame* frame = frame_;
  if (frame->resumer != Resumer::ForIter) goto slow;
  Value item = *--sp;
  frame->ip = ip;
  park(*frame, sp, Generator::State::Yielded);
  locals[-1] = item;
  sp = locals;
  RETURN_TO(frame - 1);
}

  // --- Building ---

BuildTuple: {
  constexpr uint32_t kLongest = 16;
  uint32_t count = ARGUMENT();
  if (count - 1 >= kLongest) goto slow;
  auto* tuple =
      static_cast<Tuple*>(heap_.allocate(Kind::Tuple, sizeof(Tuple) + count * sizeof(Value)));
  if (tuple == nullptr) goto slow;
  tuple->size = count;
  sp -= count;
  for (uint32_t i = 0; i < count; ++i) tuple->items()[i] = sp[i];
  *sp++ = tuple;
  NEXT();
}
BuildSlice: {
  auto* slice = static_cast<Slice*>(heap_.allocate(Kind::Slice, sizeof(Slice)));
  if (slice == nullptr) goto slow;
  slice->step = *--sp;
  slice->stop = *--sp;
  slice->start = std::exchange(sp[-1], slice);
  NEXT();
}
ListAppend: {
  List* list = (sp - 1 - ARGUMENT())->as<List>();
  if (list == nullptr || list->frozen() || list->items.size() == list->items.capacity()) goto slow;
  (void)list->items.push(*this, *--sp);
  NEXT();
}
Unpack: {
  const Tuple* tuple = fast::as<Tuple>(sp[-1]);
  if (tuple == nullptr || tuple->size != ARGUMENT() || ARGUMENT() > CodeState::kInstructionsPerStep)
    goto slow;
  --sp;
  for (uint32_t i = tuple->size; i-- > 0;) *sp++ = tuple->items()[i];
  NEXT();
}

  // --- Calls ---

CallMethod: {
  uint32_t count = ARGUMENT() + 1;
  if ((sp - count - 1)->is_missing()) [[unlikely]] {
    for (Value* at = sp - count; at != sp; ++at) at[-1] = *at;
    --sp;
    --count;
  }
  word = instruction(Op::Call, count);
  goto Call;
}
Call: {
  uint32_t count = ARGUMENT();
  Value* arguments = sp - count;
  if (const Function* function = fast::as<Function>(arguments[-1])) {
    CodeState* callee = known_state(*function->code);
    if (callee == nullptr || callee->arity != count || !HAS_ROOM(callee, arguments)) goto slow;
    if (meter_.tick(callee->extra_steps)) goto slow;
    Frame* frame = frame_ + 1;
    frame[-1].ip = ip;
    frame->state = state = callee;
    frame->locals = locals = arguments;
    frame->generator = nullptr;
    frame->depth = frame[-1].depth + callee->depth_cost;
    frame->delivery = Delivery::Push;
    frame->resumer = Resumer::Send;
    frame_ = frame;
    ip = callee->instructions;
    while (sp != locals + callee->local_count) *sp++ = Value();
    NEXT();
  }
  const Builtin* builtin = fast::as<Builtin>(arguments[-1]);
  if (builtin == nullptr) {
    const Type* type = fast::as<Type>(arguments[-1]);
    if (type == nullptr || type->constructor == nullptr) {
      SAVE();
      if (!call_at(arguments - 1, count, nullptr).ok()) goto failed;
      goto safe_point;
    }
    builtin = type->constructor;
  }
  meter_.spend(1);
  if (builtin->leaf == binder::Thunk<length>::leaf && count == 1) {
    if (Value size = fast_length(sp[-1]); !size.is_empty()) {
      (--sp)[-1] = size;
      NEXT();
    }
  }
  SAVE();
  bool is_bound = count == builtin->positional && count == builtin->parameters.size();
  Outcome outcome = is_bound ? call_bound(*this, *builtin, arguments)
                             : call_builtin(*this, *builtin, {arguments, count}, nullptr);
  REPLACE(count + 1, outcome, Delivery::Push);
}
ReturnLocal:
  PUSH_LOCAL();
  word = *ip++;
Return: {
  Frame* frame = frame_;
  if (frame->generator != nullptr) goto slow;
  if (frame->delivery == Delivery::Push) [[likely]] {
    locals[-1] = sp[-1];
    sp = locals;
  } else if (frame->delivery == Delivery::Init && sp[-1].is_none()) {
    sp = locals - 1;
  } else {
    SAVE();
    meter_.spend(1);
    --frame_;
    if (!carry_through(sp[-1], locals - 1, frame->delivery).ok()) goto failed;
    goto safe_point;
  }
  RETURN_TO(frame - 1);
}
Halt:
  result_ = sp[-1];
  release_stacks();
  return Halt::Finished;

  // --- Everything else ---

unbound:
  word = instruction(Op::LoadLocal, argument_of(ip[-1]));
  goto slow;

  // clang-format off
DeleteLocal: MakeCell: DeleteCell: DeleteGlobal: FindName: DeleteAttr: DeleteItem:
MatrixMultiply: Positive: Invert: BuildList: BuildSet: BuildDict:
BuildString: SetAdd: DictAdd: Format: FormatWithSpec: MakeFunction: SetFunctionPart: CallNamed:
CallMethodNamed: CallSpread: MakeGenerator: GetDelegate: GetAwaitable: Delegate: Raise: Reraise:
BeginHandling: EndHandling: MatchException:
  // clang-format on
slow:
  SAVE();
  meter_.spend(1);
  if (!execute(word).ok()) [[unlikely]]
    goto failed;
safe_point:
  if (attention_) [[unlikely]] {
    Result<bool> must_return = attend();
    if (!must_return.ok()) goto failed;
    if (must_return.take()) return waiting_ ? Halt::Waiting : Halt::Paused;
  }
  LOAD();
  NEXT();

failed:
  if (unwind()) goto safe_point;
  if (meter_.stopped() != Stop::None) return Halt::Stopped;
  release_stacks();
  return Halt::Failed;
}

}  // namespace cloche
