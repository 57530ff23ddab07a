// A Vm with its call stack and dispatch loop, as the host drives it.
#pragma once

#include "vm/code_state.h"
#include "vm/protocols.h"

namespace cloche {

// Why Machine::run() returned.
enum class Halt : uint8_t {
  Finished,  // see result()
  Failed,    // see raised()
  Stopped,   // see Meter::stopped(); the frames stay until reset()
  Waiting,   // a builtin suspended: reply(), then run() again
  Paused,    // after request_pause(): run() again
};

class Machine final : public Vm {
 public:
  Machine(const Library& library, Host* host) : Vm(library, host) { first_frames_[0] = {}; }
  ~Machine();

  // Begins a run under fresh limits. Comes before compiling, which is metered too.
  void begin(uint64_t step_limit, uint64_t memory_limit);
  // Makes run() call `callee`. No other call may be under way.
  Status start(Value callee, Values arguments = {});
  Halt run();
  Value result() const { return result_; }

  // Ends the waiting builtin, as if it had returned `outcome`.
  void reply(Outcome outcome);
  // Makes run() return at its next safe point. For the meter's poll callback.
  void request_pause() { pause_requested_ = attention_ = true; }
  // Drops every frame without running its handlers. Generators that were running are finished.
  void reset();

  // Only while run() is not running. Values that the host keeps must be in Host::trace().
  // Fails with a memory stop when more is live than the limit allows.
  Status collect();
  // For tests: collects at every safe point.
  void collect_always() { collect_always_ = attention_ = true; }
  // For tests: as request_pause(), after passing one safe point and then this many more.
  void pause_after(uint64_t safe_points) {
    pause_countdown_ = safe_points + 2;
    attention_ = true;
  }

  FrameView guest_frame(size_t skip) const;
  // Whether the innermost frame runs library code.
  bool in_library() const;

 private:
  friend class snapshot::MachineImage;

  // What becomes of a result. Its `base` is the lowest stack slot that the operation used.
  enum class Delivery : uint8_t {
    Push,  // takes the place of the operands
    Discard,
    Retry,   // the same as Push, and then the instruction runs again
    Init,    // must be None, and the instance under `base` is the result
    Sequel,  // goes to the Sequel under `base`
  };
  // Who resumed a generator. Under its frame lies the generator itself, or a default. The last
  // two are delegates through which close() or throw() has come.
  enum class Resumer : uint8_t { Send, NextOrDefault, ForIter, Delegate, Closer, Thrower };

  // The function lies just under `locals`, and the operand stack follows them.
  struct Frame {
    CodeState* state;
    const Instruction* ip;  // past the instruction being run
    Value* locals;
    Generator* generator;
    uint32_t depth;  // in guest frames
    Delivery delivery;
    Resumer resumer;

    size_t position() const { return static_cast<size_t>(ip - state->instructions); }
    uint32_t line() const { return state->code->line_at(position() == 0 ? 0 : position() - 1); }
  };

  // Slots that are free above every frame, for rearranging a call.
  static constexpr size_t kStackSlack = 4;
  static constexpr size_t kSequelSlots = 4;
  static constexpr size_t kFirstStackSlots = 160;
  static constexpr uint64_t kRoomForACell = 64 << 10;

  // machine.cpp
  Status reserve(Value*& base, size_t count) {
    if (count + kStackSlack <= static_cast<size_t>(stack_end_ - base)) [[likely]]
      return {};
    return grow_stack(base, count + kStackSlack);
  }
  Status grow_stack(Value*& base, size_t count);
  Status grow_frames();
  void release_stacks();
  // Lets this much stay live though it passes the limit, so that a cell can free it.
  void tolerate(uint64_t live) { tolerated_ = live + kRoomForACell; }
  // Null before the code's first run in this sandbox.
  CodeState* known_state(const Code& code) const {
    if (code.state != nullptr) return code.state;
    return code.library_index < library_states_.size() ? library_states_.data()[code.library_index]
                                                       : nullptr;
  }
  Result<CodeState*> state_of(Code& code);
  // Collects and polls if they are due. Gives true when run() must return.
  Result<bool> attend();

  // calls.cpp
  [[gnu::always_inline]] Status settle(Outcome outcome, Value* base, Delivery delivery) {
    if (!outcome.done() || delivery > Delivery::Discard)
      return carry_through(outcome, base, delivery);
    if (delivery == Delivery::Push) *base++ = outcome.value();
    sp_ = base;
    return {};
  }
  Status carry_through(Outcome outcome, Value* base, Delivery delivery);
  Outcome take_request(Outcome::State state, Value*& base, Delivery& delivery);
  Outcome begin_call(Value*& base, size_t count, const Tuple* names, Delivery& delivery);
  Outcome enter_function(Value*& base, size_t count, const Tuple* names, Delivery delivery);
  Status push_frame(CodeState& state, Value* locals, Delivery delivery);
  Status call_at(Value* base, size_t count, const Tuple* names);
  Status return_from_frame(Value value);

  // generators.cpp
  Outcome resume_generator(Generator& generator, Value*& base, Value sent, Resumer resumer,
                           Delivery delivery);
  Outcome throw_into(Generator& generator, Value*& base, Instance& exception, Delivery delivery);
  Failure throw_here(Instance& exception);
  Outcome generator_ended(Resumer resumer, Value* base, Value value);
  Status yield(Value value);
  // Moves a generator's slots to the frame that was just pushed for it, and gives the stack's top.
  [[gnu::always_inline]] Value* wake(Generator& generator, Frame& frame, Value sent) {
    Value* locals = frame.locals;
    size_t count = std::exchange(generator.saved, 0);
    frame.ip = frame.state->instructions + generator.position;
    frame.generator = &generator;
    generator.state = Generator::State::Running;
    locals[-1] = generator.function;
    for (size_t i = 0; i < count; ++i) locals[i] = generator.slots()[i];
    locals[count] = sent;
    if (!handled_.is_none() || !generator.handled.is_none()) [[unlikely]] {
      std::swap(handled_, generator.handled);
      if (!generator.handled.is_none())
        generator.outer = std::exchange(inside_handler_, &generator);
    }
    return locals + count + 1;
  }
  // The reverse, for the slots up to `top`. The caller pops the frame.
  [[gnu::always_inline]] void park(const Frame& frame, const Value* top, Generator::State state) {
    Generator& generator = *frame.generator;
    const Value* locals = frame.locals;
    auto count = static_cast<size_t>(top - locals);
    generator.position = static_cast<uint32_t>(frame.position());
    generator.saved = static_cast<uint32_t>(count);
    generator.state = state;
    for (size_t i = 0; i < count; ++i) generator.slots()[i] = locals[i];
    if (!handled_.is_none() || !generator.handled.is_none()) [[unlikely]] {
      if (!generator.handled.is_none()) inside_handler_ = std::exchange(generator.outer, nullptr);
      std::swap(handled_, generator.handled);
    }
  }

  // unwinding.cpp
  // Finds the handler of the exception just raised. Gives false when the run has ended.
  bool unwind();
  bool enter_handler(Instance& exception);
  Status abandon_generator(const Frame& frame, Instance& exception);
  Status raise_value(uint32_t operand_count);

  // caches.cpp
  void warm(CodeState& state);
  Result<Value> load_global(uint32_t index);
  Status store_global(uint32_t index, Value value);
  Status load_attribute(uint32_t index, bool for_call);
  Status store_attribute(uint32_t index);

  // operations.cpp
  // The whole meaning of an instruction for which the loop has only a fast path, or none.
  Status execute(Instruction word);
  Status push(Result<Value> value, size_t replacing = 0);
  Status access_variable(Op op, uint32_t slot);
  Status make_function(uint32_t child);
  Status resume_in_loop();
  Status unpack(uint32_t count);
  Status add_to_table(Op op, uint32_t depth);
  Status call_spread();

  Value* stack_ = reinterpret_cast<Value*>(first_stack_);
  Value* stack_end_ = stack_ + kFirstStackSlots;
  Value* sp_ = stack_;
  // The first frame runs `entry_`, and has no code.
  Frame* frames_ = first_frames_;
  Frame* frames_end_ = first_frames_ + std::size(first_frames_);
  Frame* frame_ = frames_;
  Instruction entry_[2];
  Buffer<CodeState*> library_states_;
  Value result_ = Value::none();
  // How much may stay live, if that is more than the limit: what a memory stop left behind.
  uint64_t tolerated_ = 0;
  uint64_t pause_countdown_ = 0;
  Delivery awaited_ = Delivery::Push;  // for the host's reply, whose base is sp_
  bool waiting_ = false;
  bool reply_failed_ = false;
  bool reraising_ = false;
  bool pause_requested_ = false;
  bool collect_always_ = false;
  Frame first_frames_[16];
  alignas(Value) std::byte first_stack_[kFirstStackSlots * sizeof(Value)];
};

}  // namespace cloche
