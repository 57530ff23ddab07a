// One session's conversation with its worker.
#pragma once

#include <atomic>
#include <functional>

#include "wire.h"
#include "worker.h"

namespace cloche::python {

// A Host whose thread has a lock that it should not hold while it waits.
class WaitingHost : public SystemHost {
 public:
  // Either may be called again before the other.
  virtual void let_go() = 0;
  virtual void take_back() = 0;
  // Whether the script must wait for each print().
  virtual bool watches_output() const = 0;
};

// Lets go for as long as it lives.
class Unlocked {
 public:
  explicit Unlocked(WaitingHost& host) : host_(host) { host.let_go(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  // While Python shuts down, taking its lock back ends the thread by unwinding it.
  ~Unlocked() noexcept(false) { host_.take_back(); }

 private:
  WaitingHost& host_;
};

// What the worker is allowed for one question.
struct Terms {
  double seconds = 0;  // of work, beyond the grace
  bool can_be_interrupted = false;
  // Reads a Report::PlannedCall, and gives the fault in it.
  std::function<std::string(Reader&)> judge = {};
};

class Link {
 public:
  explicit Link(WaitingHost& host) : host_(host) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() { release(); }

  // Sends `commands`, to a worker that is acquired if there is none, and serves its reports. Gives
  // the rest of the frame that holds the Answer, and leaves that frame in `frame`. After any
  // exception the worker is gone.
  Reader ask(const Terms& terms, Frame& frame);
  // Closes the worker's session and hands it back.
  void release();
  void kill();
  // Seconds that a sound worker may take beyond a limit, to stop and to copy values.
  double grace() const;
  pid_t pid() const { return worker_ ? worker_->pid() : 0; }

  Writer commands;
  std::atomic<bool> interrupted = false;
  uint64_t memory = 0;  // the highest limit that the session has had
  uint64_t output_left = 0;
  size_t tool_count = 0;
  bool is_reusable = false;

 private:
  Reader converse(Frame& frame);
  void greet();
  void serve(Report report, Reader& in);
  void send(std::string_view bytes);
  Frame receive();
  void fill(char* into, size_t size);
  // Counts the time since the last call, and throws a Fault once the worker has had too much.
  void keep_time();
  void pass_on_interrupt();

  WaitingHost& host_;
  std::unique_ptr<Worker> worker_;
  const Terms* terms_ = nullptr;
  double patience_ = 0;
  int64_t counted_until_ = 0;
  bool wants_interrupt_ = false;
  bool has_sent_interrupt_ = false;
};

}  // namespace cloche::python
