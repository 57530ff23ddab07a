// What every target shares: the entry point, checks, and a sandbox whose runs are repeatable.
#pragma once

#include <random>
#include <string>
#include <string_view>

#include "cloche/program.h"
#include "cloche/session.h"

namespace cloche::fuzz {

// Each target defines this. It runs on a 512 KiB stack, and may take 30 seconds of CPU time.
void test(std::string_view input);

// Ends the process with a finding.
[[noreturn]] void fail(std::string_view what, std::string_view detail = {});
inline void require(bool condition, std::string_view what, std::string_view detail = {}) {
  if (!condition) fail(what, detail);
}
// Well-formed UTF-8, lone surrogates allowed.
bool is_text(std::string_view bytes);

// A file under fuzz/. Targets run from the root of the repository.
std::string read_file(const std::string& path);
// A Python literal for `bytes`.
std::string bytes_literal(std::string_view bytes);
// Prints `text` during a replay, for a target whose input is not readable as it is.
void describe_input(std::string_view text);

// Its clock moves only when a script waits.
class Host : public api::Host {
 public:
  void print(api::Stream stream, std::string_view text) override;
  int64_t monotonic() override { return elapsed; }
  int64_t now() override { return kStartOf2026 + elapsed; }
  void entropy(std::span<char> bytes) override;
  std::string time_zone(std::string_view name) override;

  std::string printed;  // to stdout
  int64_t elapsed = 0;

 private:
  static constexpr int64_t kStartOf2026 = 1'767'225'600'000'000'000;

  std::minstd_rand random_;
};

// Tight enough for hundreds of runs a second under the sanitizers.
constexpr api::Limits kLimits = {
    .memory = 8 << 20, .output = 1 << 18, .tool_calls = 100, .recursion = 2000, .steps = 200'000};

// A session with two tools, `echo` and the async `echo_later`. Each gives back its first argument,
// and raises ValueError without one.
struct Trial {
  explicit Trial(const api::Limits& limits = kLimits);

  // Answers the open calls, or lets the timeout pass.
  void serve();
  // Advances the cell that was started to its end, and checks all that the session then reports.
  api::Progress finish();
  api::Progress run(std::string_view source, const api::CellOptions& options = {});
  // Runs a script from fuzz/scripts, which must finish.
  void prepare(const api::Program& script);
  // Checks that the session can use what earlier cells left, and still computes correctly.
  void require_recovery();

  Host host;
  api::Session session;
};

}  // namespace cloche::fuzz
