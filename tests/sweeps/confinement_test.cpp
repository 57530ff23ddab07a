// Makes system calls in a child that is confined as the Python package's worker is.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "../../bindings/python/native/worker/confinement.h"
#include "harness.h"

namespace cloche::sweeps {
namespace {

using SystemCall = std::array<long, 7>;  // its number and arguments

// "allowed" or "killed", unless something else went wrong.
std::string fate_of(const SystemCall& call) {
  int channel[2];
  int lifeline[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, channel) == 0);
  REQUIRE(pipe(lifeline) == 0);
  pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    // The write end must go before the child watches for its closing.
    close(lifeline[1]);
    dup2(channel[0], 0);
    dup2(lifeline[0], 1);
    bool is_confined = python::confine().empty();
    if (is_confined) syscall(call[0], call[1], call[2], call[3], call[4], call[5], call[6]);
    syscall(SYS_exit_group, is_confined ? 0 : 1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  for (int end : {channel[0], channel[1], lifeline[0], lifeline[1]}) close(end);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS) return "killed";
  return status == 0 ? "allowed" : "status " + std::to_string(status);
}

TEST_SUITE("confinement") {
  constexpr long kReadWrite = PROT_READ | PROT_WRITE;
  constexpr long kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;

  TEST_CASE("a worker may use its channel and its memory") {
    CHECK(fate_of({SYS_sendto, 0}) == "allowed");
    CHECK(fate_of({SYS_recvfrom, 0, 0, 0, MSG_DONTWAIT}) == "allowed");
    CHECK(fate_of({SYS_mmap, 0, 4096, kReadWrite, kAnonymous, -1}) == "allowed");
    CHECK(fate_of({SYS_clock_gettime, CLOCK_MONOTONIC}) == "allowed");
  }

  // With these arguments, each would only fail if it were let through.
  TEST_CASE("anything else kills it") {
    for (long number : {SYS_openat, SYS_socket, SYS_execve, SYS_write, SYS_close, SYS_fcntl,
                        SYS_ioctl, SYS_prctl, SYS_prlimit64, SYS_getpid, SYS_sendmsg}) {
      CAPTURE(number);
      CHECK(fate_of({number, -1}) == "killed");
    }
    CHECK(fate_of({SYS_sendto, 1}) == "killed");
    CHECK(fate_of({SYS_mmap, 0, 0, PROT_READ | PROT_EXEC, kAnonymous, -1}) == "killed");
    CHECK(fate_of({SYS_mmap, 0, 0, kReadWrite, MAP_PRIVATE, 1}) == "killed");
    CHECK(fate_of({SYS_mmap, 0, 0, kReadWrite, MAP_SHARED | MAP_ANONYMOUS, -1}) == "killed");
    CHECK(fate_of({SYS_mprotect, 1, 0, PROT_EXEC}) == "killed");
    CHECK(fate_of({SYS_madvise, 1, 0, MADV_HUGEPAGE}) == "killed");
    CHECK(fate_of({SYS_futex, 1, 1}) == "killed");
    CHECK(fate_of({SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID}) == "killed");
  }
}

}  // namespace
}  // namespace cloche::sweeps
