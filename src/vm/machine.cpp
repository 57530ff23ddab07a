// The stacks, the collector's roots, and the host's side of a run.
#include "vm/machine.h"

#include <algorithm>

#include "vm/internal.h"
#include "vm/loans.h"

namespace cloche {

Machine::~Machine() { release_stacks(); }

void Machine::begin(uint64_t step_limit, uint64_t memory_limit) {
  meter_.start(step_limit, memory_limit);
  raised_ = nullptr;
  result_ = Value::none();
  heap_.pace();
}

Status Machine::start(Value callee, Values arguments) {
  CLOCHE_CHECK(frame_ == frames_);
  Value* base = stack_;
  TRY(reserve(base, 1 + arguments.size()));
  if (auto* function = callee.as<Function>()) TRY(state_of(*function->code));
  meter_.close_reserve();
  base[0] = callee;
  sp_ = std::ranges::copy(arguments, base + 1).out;
  entry_[0] = instruction(Op::Call, static_cast<uint32_t>(arguments.size()));
  entry_[1] = instruction(QuickOp::Halt);
  *frame_ = {.ip = entry_, .locals = stack_};
  raised_ = nullptr;
  return {};
}

void Machine::reply(Outcome outcome) {
  CLOCHE_CHECK(waiting_);
  waiting_ = false;
  reply_failed_ = !settle(outcome, sp_, awaited_).ok();
}

void Machine::reset() {
  for (; frame_ != frames_; --frame_) {
    if (frame_->generator != nullptr) park(*frame_, frame_->locals, Generator::State::Finished);
  }
  release_stacks();
  result_ = handled_ = Value::none();
  being_printed.clear();
  return_all_items(*this);
  waiting_ = reply_failed_ = reraising_ = pause_requested_ = false;
}

void Machine::release_stacks() {
  auto* first = reinterpret_cast<Value*>(first_stack_);
  if (stack_ != first)
    meter_.free(stack_, static_cast<size_t>(stack_end_ - stack_) * sizeof(Value));
  if (frames_ != first_frames_) {
    meter_.free(frames_, static_cast<size_t>(frames_end_ - frames_) * sizeof(Frame));
  }
  sp_ = stack_ = first;
  stack_end_ = first + kFirstStackSlots;
  frame_ = frames_ = first_frames_;
  frames_end_ = first_frames_ + std::size(first_frames_);
}

Status Machine::grow_stack(Value*& base, size_t count) {
  auto before = static_cast<size_t>(stack_end_ - stack_);
  size_t size = std::max(2 * before, TRY(meter_.add(static_cast<size_t>(base - stack_), count)));
  auto* moved =
      static_cast<Value*>(TRY(meter_.allocate(TRY(meter_.multiply(size, sizeof(Value))))));
  std::memcpy(static_cast<void*>(moved), stack_, before * sizeof(Value));
  auto follow = [&](Value*& pointer) { pointer = moved + (pointer - stack_); };
  for (Frame& frame : std::span(frames_, frame_ + 1)) {
    if (frame.locals != nullptr) follow(frame.locals);
  }
  follow(sp_);
  follow(base);
  if (stack_ != reinterpret_cast<Value*>(first_stack_)) meter_.free(stack_, before * sizeof(Value));
  stack_ = moved;
  stack_end_ = moved + size;
  return {};
}

Status Machine::grow_frames() {
  // Library frames are free of the recursion limit, but not so free that only memory ends them.
  constexpr size_t kFramesPerLevel = 16;
  auto before = static_cast<size_t>(frames_end_ - frames_);
  if (before / kFramesPerLevel > std::max<size_t>(recursion_limit, 1000)) {
    return raise(Exc::RecursionError, "maximum recursion depth exceeded");
  }
  auto* moved = static_cast<Frame*>(TRY(meter_.allocate(2 * before * sizeof(Frame))));
  frame_ = std::copy(frames_, frame_ + 1, moved) - 1;
  if (frames_ != first_frames_) meter_.free(frames_, before * sizeof(Frame));
  frames_ = moved;
  frames_end_ = moved + 2 * before;
  return {};
}

Result<CodeState*> Machine::state_of(Code& code) {
  if (CodeState* known = known_state(code)) return known;
  CodeState* state = TRY(CodeState::make(*this, code));
  if (!code.frozen()) return code.state = state;
  if (code.library_index >= library_states_.size()) {
    size_t more = code.library_index + 1 - library_states_.size();
    std::fill_n(TRY(library_states_.extend(*this, more)), more, nullptr);
  }
  return library_states_[code.library_index] = state;
}

Status Machine::collect() {
  // A run that is out of time does not wait for a collection that the next one can make.
  bool is_stopped = meter_.stopped() != Stop::None;
  if (is_stopped && meter_.stopped() != Stop::Memory && meter_.held() <= meter_.memory_limit())
    return {};
  forget_caches();
  Tracer visit(Mark::Reached, is_stopped ? nullptr : &meter_);
  visit(std::span(stack_, sp_), library_states_, result_, raised_, handled_, overlays_,
        former_serials_, being_printed, loans);
  for (const Frame& frame : std::span(frames_ + 1, frame_ + 1)) visit(frame.state, frame.generator);
  if (host_ != nullptr) host_->trace(visit);
  bool is_complete = visit.finish().ok();
  heap_.sweep(!is_complete);
  meter_.spend(Meter::kStepsPerPoll * (heap_.live() >> 20));

  uint64_t live = heap_.live() + (meter_.held() - heap_.footprint());
  bool is_over = live > meter_.memory_limit();
  if (!is_over) tolerated_ = 0;
  if (is_over && meter_.stopped() == Stop::Memory && frame_ == frames_) tolerate(live);
  if (!is_complete || (is_over && live > tolerated_)) return meter_.stop(Stop::Memory);
  return {};
}

Result<bool> Machine::attend() {
  if (heap_.wants_collection() || collect_always_) TRY(collect());
  TRY(charge(0));
  if (pause_countdown_ != 0) pause_requested_ |= --pause_countdown_ == 0;
  attention_ = collect_always_ || pause_countdown_ != 0;
  return waiting_ || std::exchange(pause_requested_, false);
}

FrameView Machine::guest_frame(size_t skip) const {
  for (const Frame* frame = frame_; frame != frames_; --frame) {
    const CodeState& state = *frame->state;
    if (!state.code->is_library && skip-- == 0) {
      return {state.code, {frame->locals, state.local_count}, frame->line()};
    }
  }
  return {};
}

bool Machine::in_library() const { return frame_ != frames_ && frame_->state->code->is_library; }

FrameView guest_frame(Vm& vm, size_t skip) { return static_cast<Machine&>(vm).guest_frame(skip); }

}  // namespace cloche
