#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <utility>

#include "values.h"

namespace cloche::python {

// Holds copying to the host within a cell's time limit. Keys that the script kept apart may all
// collide in the host, so the engine's account of a value does not bound the cost of its copy.
class CopyTimer {
 public:
  struct Stopped {
    Stop reason;  // Time or Interrupt
  };

  // `script_time` gives the seconds that the cell itself has run for.
  CopyTimer(std::function<double()> script_time, const std::atomic<bool>& interrupted)
      : read_script_time_(std::move(script_time)), interrupted_(interrupted) {}

  // For copies that are no part of a cell. They have a time of their own and heed no interrupt.
  explicit CopyTimer(const Limits& limits);

  void begin_cell(const Limits& limits);
  // A copy is timed from its first check, so a small one never reads the clock.
  void begin_copy() { checked_at_.reset(); }
  // Throws Stopped, or what a signal handler raised. Other threads may run meanwhile.
  void check();

  double limit() const { return limit_; }
  // Seconds of copying that the cell's own time does not include.
  double spent() const { return spent_; }
  // The same, for a caller that adds them to it.
  double take_spent() {
    next_turn_ -= spent_;
    return std::exchange(spent_, 0);
  }

 private:
  std::function<double()> read_script_time_;
  const std::atomic<bool>& interrupted_;
  std::optional<std::chrono::steady_clock::time_point> checked_at_;
  double limit_ = Limits::kForever;
  double script_time_ = 0;
  double spent_ = 0;
  double next_turn_ = 0;  // the value of spent_ at which other threads next get the GIL
};

}  // namespace cloche::python
