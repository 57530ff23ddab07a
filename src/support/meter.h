// The one account of a sandbox's work and memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/result.h"

namespace cloche {

// Why a run was ended from outside. A stop is not an exception: no guest handler sees it.
enum class Stop : uint8_t { None, Time, Wall, Memory, Output, Steps, ToolCalls, Interrupt };

// A step is a few nanoseconds of work: a loop iteration, a call, an item compared or copied.
// A default Meter has no limits.
class Meter {
 public:
  static constexpr uint64_t kUnlimited = UINT64_MAX;
  static constexpr int64_t kStepsPerPoll = 8192;
  static constexpr size_t kBytesPerStep = 16;

  // Asked after every kStepsPerPoll steps whether the run must end.
  using Poll = Stop (*)(void* context);

  void set_poll(Poll poll, void* context) {
    poll_ = poll;
    poll_context_ = context;
  }
  // `alarm` is set when spend() has made a charge due.
  void set_alarm(bool& alarm) { alarm_ = &alarm; }
  // Clears any stop and counts steps and peak memory afresh.
  void start(uint64_t step_limit, uint64_t memory_limit);

  // Counts work, before it is done or in pieces while it runs. The clock is read only inside a
  // charge, so work that may outlast a few milliseconds must be charged in pieces.
  Status charge(uint64_t steps = 1) {
    deduct(steps);
    if (fuel_ >= 0) [[likely]]
      return {};
    return refuel();
  }
  // For copying, comparing or scanning memory at about memcpy's speed.
  Status charge_bytes(uint64_t bytes) { return charge(bytes / kBytesPerStep); }
  // Counts work where failing is not possible. The next charge settles it, and the alarm makes sure
  // that one comes.
  void spend(uint64_t steps) {
    deduct(steps);
    if (fuel_ < 0) [[unlikely]]
      sound_alarm();
  }
  // Steps of the dispatch loop. When true, the loop must call refuel().
  bool tick(uint32_t extra) { return (fuel_ -= int64_t{extra} + 1) < 0; }
  Status refuel();
  // Has the next charge poll. For work that takes time but must not count as steps.
  void poll_soon();

  uint64_t steps() const { return steps_before_ + static_cast<uint64_t>(granted_ - fuel_); }
  // kUnlimited when there is no step limit.
  uint64_t steps_left() const;

  // Accounts for memory before it is allocated. No one request may pass the limit, and the total,
  // garbage included, may not pass twice the limit.
  Status admit(uint64_t bytes);
  void release(uint64_t bytes) { held_ -= bytes; }
  // The very last of the memory is for loading a script. Whatever scripts keep, `del` can then
  // load.
  void close_reserve() { ceiling_ = ceiling_ < script_ceiling_ ? ceiling_ : script_ceiling_; }
  // How much more there is for scripts, at best.
  uint64_t room() const { return held_ < script_ceiling_ ? script_ceiling_ - held_ : 0; }
  // admit() and malloc together, and their undoing. `bytes` is the block's size. Making a very
  // large block polls, so it may fail with any stop.
  Result<void*> allocate(size_t bytes);
  Result<void*> reallocate(void* block, size_t bytes, size_t new_bytes);
  void free(void* block, size_t bytes);

  // Sizes that a guest chose. Overflow is a memory stop.
  Result<size_t> multiply(uint64_t left, uint64_t right);
  Result<size_t> add(uint64_t left, uint64_t right);

  uint64_t memory_limit() const { return memory_limit_; }
  uint64_t held() const { return held_; }
  uint64_t peak() const { return peak_; }

  // Ends the run. The first reason is kept, and every later charge fails.
  Failure stop(Stop reason);
  Stop stopped() const { return stopped_; }

 private:
  static constexpr uint64_t kLargestCharge = uint64_t{1} << 48;
  static constexpr size_t kLargestUntouched = size_t{16} << 20;

  void deduct(uint64_t steps) {
    fuel_ -= static_cast<int64_t>(steps < kLargestCharge ? steps : kLargestCharge);
  }
  void sound_alarm() {
    if (alarm_ != nullptr) *alarm_ = true;
  }
  void grant();
  Status touch(volatile char* start, size_t bytes);

  int64_t fuel_ = kStepsPerPoll;
  int64_t granted_ = kStepsPerPoll;
  uint64_t steps_before_ = 0;
  uint64_t step_limit_ = kUnlimited;
  uint64_t memory_limit_ = kUnlimited;
  uint64_t ceiling_ = kUnlimited;
  uint64_t script_ceiling_ = kUnlimited;
  uint64_t held_ = 0;
  uint64_t peak_ = 0;
  bool* alarm_ = nullptr;
  Poll poll_ = nullptr;
  void* poll_context_ = nullptr;
  Stop stopped_ = Stop::None;
};

}  // namespace cloche
