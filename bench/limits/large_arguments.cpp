// Finds work that the meter misses, by timing the calls that large_arguments.py chooses.
//
//   large_arguments bench/limits/large_arguments.py [MODULE...]
//
// It lists each call that runs long between two polls, or whose steps are far too few for its time.
#include <cstdio>

#include "cpu_host.h"

namespace {

// A call whose arguments and results filled 64 MB could go 50 ms without a poll.
constexpr double kMostMillisecondsPerByte = 50.0 / (64 << 20);
constexpr uint64_t kArgumentBytes = 8 << 20;
// 8,192 such steps, the distance between two polls, would take 50 ms.
constexpr double kMostMillisecondsPerStep = 50.0 / 8192;
// Starting and ending a cell takes less than this, even with cold caches.
constexpr double kNoise = 0.05;

constexpr cloche::Limits kRoomy{.time = 60, .memory = 2000 << 20};
constexpr cloche::Limits kBrief{
    .time = 0.001, .memory = 2000 << 20, .output = cloche::Limits::kUnlimited};

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) {
    std::fputs("usage: large_arguments SCRIPT [MODULE...]\n", stderr);
    return 2;
  }
  cloche::bench::CpuHost host;
  cloche::Session session(host, {.limits = kRoomy});
  cloche::Value modules = session.builder().list();
  for (int i = 2; i < count; ++i)
    session.builder().add(modules, session.builder().str(arguments[i]));
  session.set("CHOSEN", modules);

  auto succeeds = [&](std::string_view source) {
    if (host.run(session, source, kRoomy).outcome == "ok") return true;
    std::fprintf(stderr, "%s\n", std::string(session.error().message).c_str());
    return false;
  };
  cloche::bench::Run run{};
  auto is_suspect = [&] {
    if (!succeeds("prepare()") || !succeeds("")) std::exit(2);
    uint64_t before = session.usage().peak_memory;
    run = host.run(session, "attempt()", kBrief);
    // What follows a memory stop is a collection of all the other values.
    if (run.outcome == "memory") return false;
    auto bytes = static_cast<double>(kArgumentBytes +
                                     std::max(before, session.usage().peak_memory) - before);
    auto steps = static_cast<double>(session.usage().steps);
    return run.longest_gap > bytes * kMostMillisecondsPerByte ||
           run.milliseconds > kNoise + steps * kMostMillisecondsPerStep;
  };

  if (!succeeds(cloche::bench::read_file(arguments[1]))) return 2;
  int calls = 0;
  int suspects = 0;
  for (; succeeds("choose()") && !session.value().as_text().empty(); ++calls) {
    std::string call(session.value().as_text());
    // A collection, or a module's first use, may fall into any one attempt.
    constexpr int kAttempts = 3;
    int attempts = 0;
    while (attempts < kAttempts && is_suspect()) ++attempts;
    if (attempts < kAttempts) continue;
    ++suspects;
    std::printf("%7.2f ms gap %9llu steps  %s\n", run.longest_gap,
                static_cast<unsigned long long>(session.usage().steps), call.c_str());
    std::fflush(stdout);
  }
  std::printf("%d of %d calls are suspect\n", suspects, calls);
  return 0;
}
