// Runs the language tests on a thread that may only manage memory and wait on futexes.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include "harness.h"

namespace cloche::sweeps {
namespace {

constexpr uint32_t kAllowedCalls[] = {
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex,
    // For the test itself: to return from the handler below, and to end the thread.
    SYS_rt_sigreturn, SYS_rt_sigprocmask, SYS_sigaltstack, SYS_exit};

constexpr int kNoCall = -1;
std::atomic<int> refused_call = kNoCall;

// From here on, any other system call of this thread is not made, but noted in `refused_call`.
bool confine_this_thread() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t* details, void*) { refused_call = details->si_syscall; };
  sigaction(SIGSYS, &action, nullptr);

  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (uint32_t call : kAllowedCalls) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP));
  sock_fprog program{static_cast<uint16_t>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

// Has time zones read by the thread that is in serve(), which is outside the filter.
class ConfinedHost : public VirtualHost {
 public:
  std::string time_zone(std::string_view name) override {
    std::unique_lock lock(mutex_);
    message_ = name;
    move_to(State::Asked);
    changed_.wait(lock, [&] { return state_ == State::Idle; });
    return message_;
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return state_ != State::Idle; });
      if (state_ == State::Closed) return;
      message_ = VirtualHost::time_zone(message_);
      move_to(State::Idle);
    }
  }

  void close() {
    std::scoped_lock lock(mutex_);
    move_to(State::Closed);
  }

 private:
  enum class State { Idle, Asked, Closed };

  void move_to(State state) {
    state_ = state;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::Idle;
  std::string message_;
};

// One line for each fault. Assertions would write to a stream, so they wait for the other thread.
std::string run_confined(const std::vector<Script>& scripts, ConfinedHost& host) {
  if (!confine_this_thread()) return "the filter cannot be installed\n";
  syscall(SYS_getpid);
  if (refused_call.exchange(kNoCall) != SYS_getpid) return "the filter lets getpid through\n";
  std::string faults;
  for (const Script& script : scripts) {
    api::Session session(host);
    std::string outcome = run(session, host, script.source, {}, script.name);
    if (int call = refused_call.exchange(kNoCall); call != kNoCall) {
      faults += script.name + " made system call " + std::to_string(call) + "\n";
    } else if (outcome != "ok" || host.printed != script.output) {
      faults += script.name + " printed something else, and ended with " + outcome + "\n";
    }
  }
  return faults;
}

TEST_SUITE("seccomp") {
  TEST_CASE("the language tests make no system call but for memory and futexes") {
    // Before glibc shrinks a thread's own arena, it reads a file in /proc.
    mallopt(M_ARENA_MAX, 1);
    std::vector<Script> scripts = scripts_in("language");
    ConfinedHost host;
    std::string faults;
    std::thread confined([&] {
      faults = run_confined(scripts, host);
      host.close();
    });
    host.serve();
    confined.join();
    CHECK(faults == "");
  }
}

}  // namespace
}  // namespace cloche::sweeps
