// What the sweeps share: a host that makes every run repeatable, and ways to run cells.
#pragma once

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "cloche/session.h"

namespace cloche::sweeps {

// Its clock moves only when it is polled or waited on, so a time limit is a budget of work and no
// outcome depends on the machine.
class VirtualHost : public api::Host {
 public:
  static constexpr int64_t kNanosecondsPerPoll = 100'000;

  void print(api::Stream stream, std::string_view text) override {
    if (stream == api::Stream::Stdout) printed.append(text);
  }
  int64_t monotonic() override { return elapsed; }
  int64_t now() override { return kStartOf2026 + elapsed; }
  void entropy(std::span<char> bytes) override {
    for (char& byte : bytes) byte = static_cast<char>(random_());
  }
  std::string time_zone(std::string_view name) override;
  Poll poll(int64_t) override {
    elapsed += kNanosecondsPerPoll;
    return Poll::Continue;
  }

  std::string printed;
  int64_t elapsed = 0;

 private:
  static constexpr int64_t kStartOf2026 = 1'767'225'600'000'000'000;

  std::minstd_rand random_;
};

struct Script {
  std::string name;  // its path under tests/
  std::string source;
  std::string output;  // of the .out file beside it, if there is one
};

// `path` and `folder` are relative to tests/.
std::string read_file(const std::string& path);
std::vector<Script> scripts_in(const std::string& folder);

// Runs one cell to its end. Every tool gives back its first argument.
// The result is "ok", the name of a stop, or the type of an exception.
std::string run(api::Session& session, VirtualHost& host, std::string_view source,
                const api::Limits& limits = {}, std::string_view path = "<cell>");
// The same, where anything but "ok" fails the test.
void require_to_run(api::Session& session, VirtualHost& host, std::string_view source);

// Seeded by --rand-seed.
std::mt19937 seeded_random();

}  // namespace cloche::sweeps
