#pragma once

#include "support/result.h"
#include "vm/value.h"

namespace cloche {

// The end of an operation that may have left its work to the dispatch loop. It cannot be used
// with TRY, only returned, since the value may not exist yet. Vm::immediate() makes it a Result.
class [[nodiscard]] Outcome {
 public:
  enum class State : uint8_t {
    Done,
    Failed,
    Deferred,   // to a call: see Vm::defer()
    Resuming,   // to a generator: see Vm::resume()
    Suspended,  // to the host: see Vm::suspend()
    Entered,    // the machine has pushed a frame; no builtin sees this
  };

  Outcome(Value value) : value_(value), state_(State::Done) {}
  Outcome(const Object* object) : Outcome(Value(object)) {}
  Outcome(Failure) : state_(State::Failed) {}
  explicit Outcome(State state) : state_(state) {}
  template <class T>
    requires std::is_convertible_v<T, Value>
  Outcome(Result<T> result)
      : value_(result.take()), state_(result.ok() ? State::Done : State::Failed) {}
  // Success is None.
  Outcome(Status status)
      : value_(Value::none()), state_(status.ok() ? State::Done : State::Failed) {}

  State state() const { return state_; }
  bool done() const { return state_ == State::Done; }
  bool failed() const { return state_ == State::Failed; }
  // Only when done().
  Value value() const { return value_; }

 private:
  Value value_;
  State state_;
};

}  // namespace cloche
