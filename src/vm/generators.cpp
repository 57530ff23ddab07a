// Moving generators' frames onto the stack and off it.
#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {
namespace {

const char* noun_for(const Generator& generator) {
  CodeKind kind = generator.code_kind();
  return kind == CodeKind::Coroutine        ? "coroutine"
         : kind == CodeKind::AsyncGenerator ? "async generator"
                                            : "generator";
}

}  // namespace

// base[0] stays where it is, and the frame goes above it.
Outcome Machine::resume_generator(Generator& generator, Value*& base, Value sent, Resumer resumer,
                                  Delivery delivery) {
  if (generator.state == Generator::State::Running) {
    return raise(Exc::ValueError, "{} already executing", noun_for(generator));
  }
  if (generator.state == Generator::State::Finished) {
    if (generator.code_kind() != CodeKind::Coroutine) {
      return generator_ended(resumer, base, Value::none());
    }
    return raise(Exc::RuntimeError, "cannot reuse already awaited coroutine");
  }
  if (generator.state == Generator::State::Fresh && !sent.is_none()) {
    return raise(Exc::TypeError, "can't send non-None value to a just-started {}",
                 noun_for(generator));
  }
  CodeState& state = *TRY(state_of(*generator.function->code));
  TRY(reserve(base, 2 + state.frame_size));
  TRY(push_frame(state, base + 2, delivery));
  frame_->resumer = resumer;
  generator.code_state = &state;
  sp_ = wake(generator, *frame_, sent);
  return Outcome(Outcome::State::Entered);
}

// Pushes the frames of all that `generator` delegates to, and raises in the innermost.
Outcome Machine::throw_into(Generator& generator, Value*& base, Instance& exception,
                            Delivery delivery) {
  if (generator.state == Generator::State::Finished) {
    raised_ = &exception;
    return Failure{};
  }
  bool is_closing = exception.type().inherits(type(Exc::GeneratorExit));
  Resumer resumer = Resumer::Send;
  Value* at = base;
  for (Generator* next = &generator;
       next != nullptr && next->state != Generator::State::Finished;) {
    bool delegates = next->state == Generator::State::Delegating;
    if (resume_generator(*next, at, Value::none(), resumer, delivery).failed()) return Failure{};
    if (!delegates) break;
    // As if its Delegate instruction had just run.
    ++frame_->ip;
    at = sp_ - 2;
    next = at->as<Generator>();
    resumer = is_closing ? Resumer::Closer : Resumer::Thrower;
    delivery = Delivery::Push;
  }
  return throw_here(exception);
}

// Raises in the generator on top. Only what it is handling itself becomes the context.
Failure Machine::throw_here(Instance& exception) {
  if (!handled_.is_none()) return raise(exception);
  raised_ = &exception;
  return {};
}

// What the resumer gets when the generator returns `value`. Its frame is on top again.
Outcome Machine::generator_ended(Resumer resumer, Value* base, Value value) {
  switch (resumer) {
    case Resumer::ForIter:
      frame_->ip += argument_of(frame_->ip[-1]);
      return value;
    case Resumer::Delegate:
    case Resumer::Thrower:
      return value;
    case Resumer::NextOrDefault:
      return *base;
    case Resumer::Closer:
      return raise_with(Exc::GeneratorExit, {});
    case Resumer::Send:
      break;
  }
  if (value.is_none()) return raise_with(Exc::StopIteration, {});
  Failure failure = raise_with(Exc::StopIteration, {value});
  // It only carries the value, and has nothing to do with an exception that is being handled.
  if (raised() != nullptr) exception_state(raised_)->context = nullptr;
  return failure;
}

// The value passes out through every generator that delegates to this one.
Status Machine::yield(Value value) {
  for (auto state = Generator::State::Yielded;; state = Generator::State::Delegating) {
    Frame frame = *frame_;
    if (frame.generator == nullptr) return raise(Exc::SystemError, "'yield' outside a generator");
    park(frame, sp_, state);
    --frame_;
    sp_ = frame.locals - 1;
    switch (frame.resumer) {
      case Resumer::ForIter:
        return settle(value, sp_, Delivery::Push);
      case Resumer::Delegate:
      case Resumer::Thrower:
        --frame_->ip;
        break;
      case Resumer::Closer:
        return raise(Exc::RuntimeError, "{} ignored GeneratorExit", noun_for(*frame.generator));
      default:
        return settle(value, sp_ - 1, frame.delivery);
    }
  }
}

// An exception has left a generator, whose frame has been popped. Succeeds if that only ends it.
Status Machine::abandon_generator(const Frame& frame, Instance& exception) {
  Generator& generator = *frame.generator;
  bool is_end = exception.type().inherits(type(Exc::StopIteration));
  if (generator.disguise != nullptr && !is_end) {
    park(frame, frame.locals + frame.state->local_count, Generator::State::Fresh);
    generator.position = 1;
    // Starting again is as much work as a call.
    meter_.spend(frame.state->extra_steps);
    return Failure{};
  }
  park(frame, frame.locals, Generator::State::Finished);
  if (generator.disguise != nullptr) {
    raised_ = nullptr;
    Value* base = frame.locals - 2;
    return settle(generator_ended(frame.resumer, base, Value::none()), base, frame.delivery);
  }
  bool is_async_end = generator.code_kind() == CodeKind::AsyncGenerator &&
                      exception.type().inherits(type(Exc::StopAsyncIteration));
  // One that never started raised nothing itself: what was thrown into it comes back as it is.
  bool has_started = frame.position() == 0 || op_of(frame.ip[-1]) != Op::MakeGenerator;
  if (!has_started || (!is_end && !is_async_end)) return Failure{};
  Failure failure = raise(Exc::RuntimeError, "{} raised {}", noun_for(generator),
                          is_end ? "StopIteration" : "StopAsyncIteration");
  if (raised() != nullptr) {
    ExceptionState& state = *exception_state(raised_);
    state.cause = state.context = &exception;
    state.suppress_context = true;
  }
  return failure;
}

}  // namespace cloche
