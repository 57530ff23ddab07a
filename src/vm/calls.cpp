// Calls and returns, and the work that builtins leave to the loop.
#include <algorithm>

#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {
namespace {

constexpr Outcome::State kEntered = Outcome::State::Entered;

// Moves `count` values up by `distance`.
void open_gap(Value* start, size_t count, size_t distance) {
  for (size_t i = count; i-- > 0;) start[i + distance] = start[i];
}

}  // namespace

// Carries an outcome through until it is a value on the stack, a new frame or a wait for the host.
Status Machine::carry_through(Outcome outcome, Value* base, Delivery delivery) {
  // Builtins can call each other without end and never enter a frame, as after `A.__new__ = A`.
  constexpr size_t kMostWaitingSequels = 1000;
  for (size_t waiting = 0;;) {
    if (outcome.failed()) return Failure{};
    if (outcome.state() == kEntered) return {};
    if (outcome.state() == Outcome::State::Suspended && request_.sequels.empty()) {
      sp_ = base;
      awaited_ = delivery;
      waiting_ = attention_ = true;
      return {};
    }
    if (!outcome.done()) {
      waiting += request_.sequels.size();
      if (waiting > kMostWaitingSequels)
        return raise(Exc::RecursionError, "maximum recursion depth exceeded");
      outcome = take_request(outcome.state(), base, delivery);
      continue;
    }
    switch (delivery) {
      case Delivery::Retry:
        --frame_->ip;
        [[fallthrough]];
      case Delivery::Push:
        *base++ = outcome.value();
        [[fallthrough]];
      case Delivery::Discard:
        sp_ = base;
        return {};
      case Delivery::Init:
        --base;
        delivery = Delivery::Push;
        outcome = run_sequel(*this, {Sequel::Kind::KeepInstance, *base}, outcome.value());
        break;
      case Delivery::Sequel: {
        base -= kSequelSlots;
        waiting -= waiting > 0 ? 1 : 0;
        int64_t tag = base[0].as_small_int();
        delivery = static_cast<Delivery>(tag >> 8);
        Sequel sequel{static_cast<Sequel::Kind>(tag & 0xFF), base[1], base[2], base[3]};
        outcome = run_sequel(*this, sequel, outcome.value());
      }
    }
  }
}

// Moves what a builtin asked for onto the stack, and begins it.
Outcome Machine::take_request(Outcome::State state, Value*& base, Delivery& delivery) {
  Values values = request_.values.span();
  const Dict* keywords = state == Outcome::State::Deferred ? request_.keywords : nullptr;
  size_t keyword_count = keywords != nullptr ? keywords->size() : 0;
  TRY(charge(values.size() + keyword_count));
  TRY(reserve(base, request_.sequels.size() * kSequelSlots + values.size() + keyword_count));
  while (!request_.sequels.empty()) {
    Sequel sequel = request_.sequels.pop();
    *base++ = Value::small_int(static_cast<int>(delivery) << 8 | static_cast<int>(sequel.kind));
    *base++ = sequel.first;
    *base++ = sequel.second;
    *base++ = sequel.third;
    delivery = Delivery::Sequel;
  }
  if (state == Outcome::State::Suspended) return Outcome(state);
  if (state == Outcome::State::Resuming) {
    Generator& generator = *values[0].as<Generator>();
    Value value = base[0] = values[1];
    if (request_.how == Resumption::NextOrDefault) {
      return resume_generator(generator, base, Value::none(), Resumer::NextOrDefault, delivery);
    }
    if (request_.how == Resumption::Send) {
      return resume_generator(generator, base, value, Resumer::Send, delivery);
    }
    if (!is_exception(value)) {
      return raise(Exc::TypeError, "exceptions must derive from BaseException");
    }
    return throw_into(generator, base, *value.as<Instance>(), delivery);
  }
  Value* top = base;
  for (Value value : values) *top++ = value;
  Tuple* names = nullptr;
  if (keyword_count != 0) {
    names = TRY(Tuple::allocate(*this, keyword_count));
    Value* name = names->items().data();
    for (const Dict::Entry& entry : *keywords) {
      *name++ = unwrap(entry.key);
      *top++ = entry.value;
    }
  }
  return begin_call(base, values.size() - 1 + keyword_count, names, delivery);
}

// Calls base[0] with the `count` values above it.
Outcome Machine::begin_call(Value*& base, size_t count, const Tuple* names, Delivery& delivery) {
  for (;; ++count) {
    Value callee = base[0];
    if (callee.is<Function>()) return enter_function(base, count, names, delivery);
    TRY(charge(1 + count / 4));
    if (const Builtin* builtin = callee.as<Builtin>()) {
      return call_builtin(*this, *builtin, {base + 1, count}, names);
    }
    Value self = callee;
    if (const Method* method = callee.as<Method>()) {
      callee = method->function;
      self = method->self;
    } else {
      const Type& type = type_of(callee);
      Value hook = type.slot(*this, Slot::Call);
      if (hook.is_empty()) return raise(Exc::TypeError, "'{}' object is not callable", type);
      if (delivery == Delivery::Push && op_of(*frame_->ip) == Op::GetAwaitable) {
        // A native object may take `await object(...)` as one operation, as a sync tool does.
        Value awaited = callee.is<Native>() ? type.lookup(*"__awaited_call__"_s) : Value();
        if (!awaited.is_empty()) hook = awaited;
      }
      Type* made = callee.as<Type>();
      if (made == nullptr || hook != this->type(CoreType::Type).slot(*this, Slot::Call)) {
        callee = hook;
        if (!is_plain_method(hook)) {
          Value binder = TRY(resolve("_prelude.operations.call_descriptor"_library));
          callee = TRY(Method::make(*this, binder, hook));
        }
      } else if (delivery == Delivery::Push && is_plainly_constructed(*this, *made)) {
        callee = made->slot(*this, Slot::Init);
        self = TRY(Instance::make(*this, *made));
        TRY(reserve(base, count + 3));
        open_gap(base + 1, count, 1);
        *base++ = self;
        delivery = Delivery::Init;
      } else {
        return construct(*this, {base, count + 1}, names);
      }
    }
    if (const Builtin* builtin = callee.as<Builtin>()) {
      // A builtin needs no slot for itself, so nothing has to move.
      base[0] = self;
      return call_builtin(*this, *builtin, {base, count + 1}, names);
    }
    TRY(reserve(base, count + 3));
    open_gap(base + 1, count, 1);
    base[0] = callee;
    base[1] = self;
  }
}

Outcome Machine::enter_function(Value*& base, size_t count, const Tuple* names, Delivery delivery) {
  const Function& function = *base[0].as<Function>();
  CodeState& state = *TRY(state_of(*function.code));
  TRY(reserve(base, 1 + state.frame_size));
  Value* locals = base + 1;
  if (count == state.arity && names == nullptr) {
    for (size_t i = count; i < state.local_count; ++i) locals[i] = Value();
  } else {
    TRY(bind_parameters(*this, function, locals, count, names));
  }
  TRY(push_frame(state, locals, delivery));
  sp_ = locals + state.local_count;
  return Outcome(kEntered);
}

Status Machine::push_frame(CodeState& state, Value* locals, Delivery delivery) {
  TRY(charge(1 + state.extra_steps));
  uint32_t depth = frame_->depth + state.depth_cost;
  if (depth > recursion_limit)
    return raise(Exc::RecursionError, "maximum recursion depth exceeded");
  if (frame_ + 1 == frames_end_) TRY(grow_frames());
  *++frame_ = {&state, state.instructions, locals, nullptr, depth, delivery, Resumer::Send};
  return {};
}

Status Machine::call_at(Value* base, size_t count, const Tuple* names) {
  Delivery delivery = Delivery::Push;
  Outcome outcome = begin_call(base, count, names, delivery);
  if (outcome.state() == kEntered) return {};
  return settle(outcome, base, delivery);
}

Status Machine::return_from_frame(Value value) {
  Frame frame = *frame_--;
  if (frame.generator == nullptr) return settle(value, frame.locals - 1, frame.delivery);
  park(frame, frame.locals, Generator::State::Finished);
  Value* base = frame.locals - 2;
  return settle(generator_ended(frame.resumer, base, value), base, frame.delivery);
}

}  // namespace cloche
