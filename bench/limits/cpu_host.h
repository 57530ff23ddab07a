// What the benchmarks of the limits share: a host whose clock is the thread's CPU time, so that
// other load on the machine changes no figure.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "cloche/cloche.h"

namespace cloche::bench {

struct Run {
  std::string outcome;  // "ok", the name of a stop, or the type of an exception
  double milliseconds;
  // The longest time between two polls, which is the latest that any deadline could have been met.
  double longest_gap;
};

class CpuHost : public SystemHost {
 public:
  void print(Stream stream, std::string_view text) override {
    if (stream == Stream::Stdout) printed.append(text);
  }

  int64_t monotonic() override {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec + slept_;
  }

  Poll poll(int64_t monotonic) override {
    longest_gap_ = std::max(longest_gap_, monotonic - slept_ - last_poll_);
    last_poll_ = monotonic - slept_;
    return Poll::Continue;
  }

  // Runs one cell to its end. A sleep takes no time.
  Run run(Session& session, std::string_view source, const Limits& limits) {
    printed.clear();
    longest_gap_ = 0;
    int64_t start = last_poll_ = monotonic() - slept_;
    session.start(source, {.limits = limits});
    Progress progress = Progress::Waiting;
    while ((progress = session.advance()) == Progress::Waiting) {
      slept_ += static_cast<int64_t>(session.timeout() * 1e9) + 1;
    }
    poll(monotonic());
    std::string_view outcome = progress == Progress::Finished  ? "ok"
                               : progress == Progress::Stopped ? name_of(session.stopped_by())
                                                               : session.error().type;
    return {std::string(outcome), static_cast<double>(last_poll_ - start) / 1e6,
            static_cast<double>(longest_gap_) / 1e6};
  }

  std::string printed;

 private:
  int64_t slept_ = 0;
  int64_t last_poll_ = 0;
  int64_t longest_gap_ = 0;
};

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace cloche::bench
