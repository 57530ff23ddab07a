#include "copy_timer.h"

#include <algorithm>

namespace cloche::python {

namespace {

// Longer than CPython's switch interval, after which a waiting thread is sure to get the GIL.
constexpr double kTurn = 0.01;
constinit const std::atomic<bool> kNever = false;

}  // namespace

CopyTimer::CopyTimer(const Limits& limits) : CopyTimer([] { return 0.0; }, kNever) {
  begin_cell(limits);
}

void CopyTimer::begin_cell(const Limits& limits) {
  limit_ = std::min(limits.time, limits.wall);
  spent_ = 0;
  next_turn_ = kTurn;
}

void CopyTimer::check() {
  auto now = std::chrono::steady_clock::now();
  if (checked_at_) {
    spent_ += std::chrono::duration<double>(now - *checked_at_).count();
  } else {
    script_time_ = read_script_time_();
  }
  checked_at_ = now;
  if (spent_ > next_turn_) {
    next_turn_ = spent_ + kTurn;
    PyEval_RestoreThread(PyEval_SaveThread());
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
  }
  if (interrupted_) throw Stopped{Stop::Interrupt};
  if (script_time_ + spent_ > limit_) throw Stopped{Stop::Time};
}

}  // namespace cloche::python
