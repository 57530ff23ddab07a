// The host's hold on worker processes.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

namespace cloche::python {

// Destroying it ends the process. In a child of fork() it stands for nothing, and leaves the
// parent's process alone.
class Worker {
 public:
  // Names the program, and how many idle workers are kept. Ends those that are idle now.
  static void configure(std::string program, size_t most_idle);
  // An idle worker, or else a new one. Throws std::system_error if none can be started.
  static std::unique_ptr<Worker> acquire();
  // For one that has closed its session. It is kept for the next, if there is room.
  static void release(std::unique_ptr<Worker> worker);

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // These move some bytes, or none if a few milliseconds pass first or a signal comes. They throw a
  // Fault, which says how the process ended, if it is gone.
  size_t send(std::string_view bytes);
  size_t receive(char* into, size_t size);

  // Bounds its address space, where the system can.
  void limit_memory(uint64_t bytes);
  pid_t pid() const { return pid_; }
  bool is_inherited() const { return channel_ < 0; }

  bool has_greeted = false;

 private:
  friend class Pool;

  Worker() = default;
  void spawn(const std::string& program);
  bool is_quiet() const;
  size_t moved(ssize_t size);
  // Kills the process if need be, and gives how it ended.
  std::string end();
  void close_descriptors();

  pid_t pid_ = 0;  // 0 when there is no process to wait for
  int channel_ = -1;
  int lifeline_ = -1;
  uint64_t memory_limit_ = 0;
};

}  // namespace cloche::python
