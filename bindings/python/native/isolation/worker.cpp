#include "worker.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <system_error>
#include <unordered_set>
#include <utility>

#include "wire.h"

namespace cloche::python {

namespace {

constexpr timeval kLongestWait{.tv_sec = 0, .tv_usec = 10'000};

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), "cannot start the worker " + what);
}

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// A pipe or a pair of sockets that no other child inherits.
struct Ends {
  int ends[2] = {-1, -1};

  Ends() = default;
  Ends(const Ends&) = delete;
  Ends& operator=(const Ends&) = delete;
  ~Ends() {
    for (int& end : ends) close_descriptor(end);
  }

  bool open(bool is_pipe) {
#ifdef __linux__
    constexpr bool kClosesOnExec = true;
    int status =
        is_pipe ? pipe2(ends, O_CLOEXEC) : socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
#else
    constexpr bool kClosesOnExec = false;
    int status = is_pipe ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
#endif
    if (status != 0) return false;
    for (int& end : ends) {
      // A host may have closed its standard streams, and may still write to them.
      if (kClosesOnExec && end > STDERR_FILENO) continue;
      int moved = fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
      if (moved < 0) return false;
      close(std::exchange(end, moved));
    }
    return true;
  }
};

}  // namespace

// Its lock is held across fork(), and while descriptors are opened or closed, so that a child finds
// each of them here.
class Pool {
 public:
  static Pool& get() {
    // Never destroyed: other threads may use it while the process exits.
    static Pool* pool = [] {
      pthread_atfork([] { get().mutex.lock(); }, [] { get().mutex.unlock(); },
                     [] {
                       get().disown();
                       get().mutex.unlock();
                     });
      return new Pool;
    }();
    return *pool;
  }

  std::mutex mutex;
  std::string program;
  size_t most_idle = 0;
  std::unordered_set<Worker*> all;
  std::vector<std::unique_ptr<Worker>> idle;

 private:
  void disown() {
    for (Worker* worker : all) {
      worker->pid_ = 0;
      worker->close_descriptors();
    }
  }
};

void Worker::configure(std::string program, size_t most_idle) {
  Pool& pool = Pool::get();
  std::vector<std::unique_ptr<Worker>> ended;
  std::scoped_lock lock(pool.mutex);
  pool.program = std::move(program);
  pool.most_idle = most_idle;
  ended.swap(pool.idle);
}

std::unique_ptr<Worker> Worker::acquire() {
  Pool& pool = Pool::get();
  while (true) {
    std::unique_ptr<Worker> worker;
    std::scoped_lock lock(pool.mutex);
    if (pool.idle.empty()) {
      worker.reset(new Worker);
      pool.all.insert(worker.get());
      worker->spawn(pool.program);
      return worker;
    }
    worker = std::move(pool.idle.back());
    pool.idle.pop_back();
    if (worker->is_quiet()) return worker;
  }
}

void Worker::release(std::unique_ptr<Worker> worker) {
  Pool& pool = Pool::get();
  std::scoped_lock lock(pool.mutex);
  if (pool.idle.size() < pool.most_idle) pool.idle.push_back(std::move(worker));
}

Worker::~Worker() {
  end();
  Pool& pool = Pool::get();
  std::scoped_lock lock(pool.mutex);
  close_descriptors();
  pool.all.erase(this);
}

void Worker::spawn(const std::string& program) {
  Ends channel;
  Ends lifeline;
  if (!channel.open(false) || !lifeline.open(true)) fail(errno, program);
  for (int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    if (setsockopt(channel.ends[1], SOL_SOCKET, option, &kLongestWait, sizeof kLongestWait) != 0) {
      fail(errno, program);
    }
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel.ends[0], kChannel);
  posix_spawn_file_actions_adddup2(&actions, lifeline.ends[0], kLifeline);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  // In a session of its own it has no terminal, and Ctrl-C reaches only the host.
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
  char name[] = "cloche-worker";
  char* arguments[] = {name, nullptr};
  char* environment[] = {nullptr};
  pid_t pid = 0;
  int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, arguments, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error, program);
  pid_ = pid;
  channel_ = std::exchange(channel.ends[1], -1);
  lifeline_ = std::exchange(lifeline.ends[1], -1);
}

// An idle worker that has anything to say has died, or is not to be trusted.
bool Worker::is_quiet() const {
  char byte = 0;
  return recv(channel_, &byte, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN;
}

size_t Worker::send(std::string_view bytes) {
  return moved(::send(channel_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

size_t Worker::receive(char* into, size_t size) { return moved(recv(channel_, into, size, 0)); }

size_t Worker::moved(ssize_t size) {
  if (size > 0) return static_cast<size_t>(size);
  if (is_inherited()) throw Fault{"belongs to the process that this one was forked from"};
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  throw Fault{end()};
}

void Worker::limit_memory([[maybe_unused]] uint64_t bytes) {
#ifdef __linux__
  rlimit limit{};
  if (pid_ == 0 || bytes == memory_limit_ || getrlimit(RLIMIT_AS, &limit) != 0) return;
  // The worker is not allowed the system call that would raise it again.
  limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
  if (prlimit(pid_, RLIMIT_AS, &limit, nullptr) == 0) memory_limit_ = bytes;
#endif
}

std::string Worker::end() {
  pid_t pid = std::exchange(pid_, 0);
  int status = 0;
  // If the host has reaped it, the number may be another process's by now.
  pid_t found = pid != 0 ? waitpid(pid, &status, WNOHANG) : -1;
  if (found == 0) {
    kill(pid, SIGKILL);
    do {
      found = waitpid(pid, &status, 0);
    } while (found < 0 && errno == EINTR);
  }
  if (found < 0) return "ended";
  if (WIFEXITED(status) && WEXITSTATUS(status) == kExitOutOfMemory) return "ran out of memory";
  if (WIFEXITED(status)) return "exited with the status " + std::to_string(WEXITSTATUS(status));
  return "was killed by signal " + std::to_string(WTERMSIG(status));
}

void Worker::close_descriptors() {
  close_descriptor(channel_);
  close_descriptor(lifeline_);
}

}  // namespace cloche::python
