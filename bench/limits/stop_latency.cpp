// Runs each runaway program under 64 MB in a process of its own, and says how late its stop came.
//
//   stop_latency SECONDS tests/limits/*.py
//
// The exit code is 1 if a program ends in a way that it does not list, a time stop is too late, or
// a process grows too large.
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdio>

#include "cpu_host.h"

namespace cloche::bench {
namespace {

constexpr uint64_t kMemory = 64 << 20;
constexpr long kMostResidentMegabytes = 192;
constexpr double kLatest = 50;
constexpr double kLatestInsideRe2 = 250;
// Ends a process whose stop never comes.
constexpr rlim_t kSpareSeconds = 4;

bool lists(std::string_view source, std::string outcome) {
  constexpr std::string_view kLead = "# expect: ";
  if (outcome == "IndentationError") outcome = "SyntaxError";
  std::string listed(source.substr(kLead.size(), source.find('\n') - kLead.size()));
  return listed == "any" || ("|" + listed + "|").find("|" + outcome + "|") != std::string::npos;
}

// A .gen.py file prints the program to run.
std::string program_of(const std::string& name, const std::string& source) {
  if (!name.ends_with(".gen.py")) return source;
  CpuHost host;
  Session session(host);
  host.run(session, source, {.output = Limits::kUnlimited});
  return std::move(host.printed);
}

bool measure(const std::filesystem::path& path, double seconds) {
  std::string name = path.filename();
  std::string source = read_file(path);
  std::string program = program_of(name, source);
  Limits limits{.time = seconds, .memory = kMemory};
  CpuHost host;
  Session session(host, {.limits = limits});
  Run run = host.run(session, program, limits);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  long resident = usage.ru_maxrss / 1024;
  double late = std::max(0.0, run.milliseconds - seconds * 1e3);
  double latest = name.find("regex") != std::string::npos ? kLatestInsideRe2 : kLatest;
  bool holds = lists(source, run.outcome) && late <= latest && resident <= kMostResidentMegabytes;
  std::printf("%-40s %-16s %8.0f %8.1f %8.1f %8ld%s\n", name.c_str(), run.outcome.c_str(),
              run.milliseconds, late, run.longest_gap, resident, holds ? "" : "  FAILED");
  return holds;
}

bool measure_apart(const std::filesystem::path& path, double seconds) {
  std::fflush(stdout);
  if (fork() == 0) {
    rlim_t most = static_cast<rlim_t>(seconds) + kSpareSeconds;
    rlimit cpu{most, most};
    setrlimit(RLIMIT_CPU, &cpu);
    std::exit(measure(path, seconds) ? 0 : 1);
  }
  int status = 0;
  wait(&status);
  if (WIFSIGNALED(status)) {
    std::printf("%-40s ended by signal %d  FAILED\n", path.filename().c_str(), WTERMSIG(status));
  }
  return status == 0;
}

}  // namespace
}  // namespace cloche::bench

int main(int count, char** arguments) {
  double seconds = count > 2 ? std::strtod(arguments[1], nullptr) : 0;
  if (!(seconds > 0)) {
    std::fputs("usage: stop_latency SECONDS FILE...\n", stderr);
    return 2;
  }
  std::printf("%-40s %-16s %8s %8s %8s %8s\n", "program", "outcome", "CPU ms", "late ms", "gap ms",
              "RSS MB");
  int failed = 0;
  for (int i = 2; i < count; ++i)
    failed += cloche::bench::measure_apart(arguments[i], seconds) ? 0 : 1;
  std::printf("%d of %d held\n", count - 2 - failed, count - 2);
  return failed == 0 ? 0 : 1;
}
