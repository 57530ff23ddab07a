// A Vm with its call stack and dispatch loop, as the host drives it.
#pragma once

#include "vm/protocols.h"

namespace cloche {

// Why Machine::run() returned.
enum class Halt : uint8_t {
  Finished,  // see result()
  Failed,    // see raised()
  Stopped,   // see Meter::stopped(); the frames stay until reset()
  Waiting,   // a builtin suspended: reply() or reply_with_failure(), then run() again
  Paused,    // after request_pause(): run() again
};

class Machine final : public Vm {
 public:
  using Vm::Vm;
  ~Machine();

  // Begins a run under fresh limits. Comes before compiling, which is metered too.
  void begin(uint64_t step_limit, uint64_t memory_limit);
  // Makes run() call `callee`. No other call may be under way.
  Status start(Value callee, Values arguments = {});
  Halt run();
  Value result() const { return result_; }

  void reply(Value value);
  // The waiting builtin fails with the exception just raised, or with the meter's stop.
  void reply_with_failure();
  // Makes run() return at its next safe point. For the meter's poll callback.
  void request_pause() { pause_requested_ = attention_ = true; }
  // Drops every frame without running its handlers. Generators that were running are finished.
  void reset();

  // Only while run() is not running. Values that the host keeps must be in Host::trace().
  // Fails with a memory stop when more is live than the limit allows.
  Status collect();
  // For tests: collects at every safe point.
  void collect_always() { collect_always_ = attention_ = true; }

  FrameView guest_frame(size_t skip) const;
  // Whether the innermost frame runs library code.
  bool in_library() const;
};

}  // namespace cloche
