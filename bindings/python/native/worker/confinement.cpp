#include "confinement.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <vector>

#include "../isolation/descriptors.h"

#ifdef __linux__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

namespace cloche::python {

namespace {

void close_inherited() {
#ifdef SYS_close_range
  if (syscall(SYS_close_range, kLifeline + 1, ~0U, 0) == 0) return;
#endif
  for (long descriptor = sysconf(_SC_OPEN_MAX); descriptor > kLifeline; --descriptor) {
    close(static_cast<int>(descriptor));
  }
}

// The kernel itself ends the process when the pipe closes, whatever it is doing by then.
bool die_with_host() {
#ifdef __linux__
  if (fcntl(kLifeline, F_SETSIG, SIGKILL) != 0) return false;
#else
  std::signal(SIGIO, [](int) { _exit(0); });
#endif
  return fcntl(kLifeline, F_SETOWN, getpid()) == 0 && fcntl(kLifeline, F_SETFL, O_ASYNC) == 0;
}

bool limit_resources() {
  const rlimit nothing{0, 0};
  for (auto resource : {RLIMIT_CORE, RLIMIT_FSIZE, RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK}) {
    if (setrlimit(resource, &nothing) != 0) return false;
  }
  return true;
}

#ifdef __linux__

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__) && defined(__AARCH64EL__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t kArchitecture = 0;
#endif

// When the machine runs out of memory, the kernel should pick a worker and not its host.
void be_killed_first() {
  int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (file < 0) return;
  [[maybe_unused]] ssize_t written = write(file, "1000", 4);
  close(file);
}

class Filter {
 public:
  // Holds where the low half of an argument, masked, has a value.
  struct Condition {
    uint32_t argument;
    uint32_t mask;
    uint32_t value;
  };

  Filter() {
    load(offsetof(seccomp_data, arch));
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0));
    code_.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS));
  }

  void allow(uint32_t call, std::initializer_list<Condition> conditions = {}) {
    constexpr size_t kLength = 3;  // of a condition's code
    auto to_next_rule = static_cast<uint8_t>(kLength * conditions.size() + 1);
    load(offsetof(seccomp_data, nr));
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, to_next_rule));
    for (const Condition& each : conditions) {
      to_next_rule -= kLength;
      load(offsetof(seccomp_data, args) + each.argument * sizeof(uint64_t));
      code_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, each.mask));
      code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, each.value, 0, to_next_rule));
    }
    code_.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }

  bool install() {
    code_.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS));
    sock_fprog program{static_cast<uint16_t>(code_.size()), code_.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  }

 private:
  void load(size_t offset) {
    code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset)));
  }

  std::vector<sock_filter> code_;
};

bool forbid_system_calls() {
  constexpr uint32_t kAll = ~0U;
  // FUTEX_WAIT and FUTEX_WAKE differ in their lowest bit. Both must be private to the process.
  constexpr uint32_t kPrivateFutex = 128;
  Filter filter;
  filter.allow(SYS_recvfrom, {{0, kAll, kChannel}});
  filter.allow(SYS_sendto, {{0, kAll, kChannel}});
  filter.allow(SYS_brk);
  filter.allow(SYS_mmap, {{2, PROT_EXEC, 0}, {3, MAP_ANONYMOUS | MAP_SHARED, MAP_ANONYMOUS}});
  filter.allow(SYS_mprotect, {{2, PROT_EXEC, 0}});
  filter.allow(SYS_mremap);
  filter.allow(SYS_munmap);
  filter.allow(SYS_madvise, {{2, kAll, MADV_DONTNEED}});
  filter.allow(SYS_futex, {{1, ~1U, kPrivateFutex}});
  // Most machines read these two clocks with no system call, but not all.
  filter.allow(SYS_clock_gettime, {{0, kAll, CLOCK_MONOTONIC}});
  filter.allow(SYS_clock_gettime, {{0, kAll, CLOCK_REALTIME}});
  filter.allow(SYS_exit_group);
  return filter.install();
}

#endif

}  // namespace

std::string confine() {
  auto failure = [](const char* what) { return std::string(what) + ": " + std::strerror(errno); };
  close_inherited();
  if (!die_with_host()) return failure("cannot tie its life to the host's");
  if (chdir("/") != 0) return failure("cannot leave the host's folder");
#ifdef __linux__
  be_killed_first();
#endif
  if (!limit_resources()) return failure("cannot limit its resources");
#ifdef __linux__
  if (kArchitecture == 0) return "has no seccomp filter for this processor";
  if (!forbid_system_calls()) return failure("cannot install its seccomp filter");
#endif
  return {};
}

}  // namespace cloche::python
