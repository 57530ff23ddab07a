#include "harness.h"

#include <sys/resource.h>
#include <sys/time.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <unordered_set>

#include "cloche/system_host.h"
#include "support/utf8.h"

namespace cloche::fuzz {
namespace {

void report(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fputc('\n', stderr);
}

// libFuzzer's own timeout reads the wall clock, and so misfires on a loaded machine.
void allow_cpu_seconds(int seconds) {
  itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// Reads every part of a value, as a binding would.
void walk(api::Value root) {
  using Kind = api::Value::Kind;
  std::unordered_set<uint64_t> seen;
  std::vector<api::Value> pending = {root};
  while (!pending.empty()) {
    api::Value value = pending.back();
    pending.pop_back();
    if (!value || !seen.insert(value.identity()).second) continue;
    require(is_text(value.type()), "a class's name is not UTF-8");
    require(value.kind() == Kind::Bytes || is_text(value.as_text()), "a str is not UTF-8");
    if (value.kind() == Kind::Int && !value.as_int()) {
      require(value.as_big_int().magnitude.size() >= 2, "a big int is small");
    }
    if (auto zone = value.as_date_time().zone) pending.push_back(*zone);
    for (auto at = value.begin(); at != value.end(); ++at) {
      pending.push_back(*at);
      pending.push_back(at.mapped());
    }
  }
}

}  // namespace

void fail(std::string_view what, std::string_view detail) {
  report("FINDING: " + std::string(what));
  if (!detail.empty()) report(detail);
  std::abort();
}

bool is_text(std::string_view bytes) {
  return utf8::valid_prefix(bytes, utf8::Surrogates::Allowed) == bytes.size();
}

std::string read_file(const std::string& path) {
  std::ifstream file("fuzz/" + path, std::ios::binary);
  require(file.is_open(), "run this from the root of the repository, which has fuzz/" + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::string bytes_literal(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string literal = "b'";
  for (char each : bytes) {
    auto byte = static_cast<uint8_t>(each);
    if (byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\') {
      literal += each;
    } else {
      literal += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return literal + "'";
}

void describe_input(std::string_view text) {
  static const bool kIsShown = std::getenv("CLOCHE_FUZZ_SHOW") != nullptr;
  if (kIsShown) report(text);
}

void Host::print(api::Stream stream, std::string_view text) {
  require(is_text(text), "printed text is not UTF-8");
  if (stream == api::Stream::Stdout) printed.append(text);
}

void Host::entropy(std::span<char> bytes) {
  for (char& byte : bytes) byte = static_cast<char>(random_());
}

std::string Host::time_zone(std::string_view name) { return api::SystemHost().time_zone(name); }

Trial::Trial(const api::Limits& limits) : session(host, {.limits = limits}) {
  session.add_tool("echo");
  session.add_tool("echo_later", api::ToolKind::Async);
}

void Trial::serve() {
  for (const api::Call& call : session.calls()) {
    walk(call.args);
    walk(call.keywords);
    if (call.args.size() == 0) {
      session.fail(call.id, "ValueError", "nothing to echo");
    } else {
      session.reply(call.id, call.args[0]);
    }
  }
  if (!session.calls().empty()) return;
  host.elapsed += static_cast<int64_t>(std::ceil(session.timeout() * 1e9));
}

api::Progress Trial::finish() {
  api::Progress progress = api::Progress::Waiting;
  while ((progress = session.advance()) == api::Progress::Waiting) serve();
  const api::Error& error = session.error();
  for (std::string_view text :
       {error.type, error.message, error.source_line, error.traceback, error.hint}) {
    require(is_text(text), "an error's text is not UTF-8", text);
  }
  require((progress == api::Progress::Stopped) == (session.stopped_by() != api::Stop::None),
          "a stop and its reason disagree");
  if (progress == api::Progress::Finished) walk(session.value());
  return progress;
}

api::Progress Trial::run(std::string_view source, const api::CellOptions& options) {
  session.start(source, options);
  return finish();
}

void Trial::prepare(const api::Program& script) {
  session.start(script, {.limits = api::Limits{}, .last_value = api::LastValue::Drop});
  api::Progress progress = finish();
  require(progress == api::Progress::Finished, "a script failed", session.error().traceback);
}

void Trial::require_recovery() {
  for (const api::Variable& variable : session.variables()) {
    require(is_text(variable.name) && is_text(variable.summary), "a summary is not UTF-8");
  }
  run("[*globals().values()]", {.last_value = api::LastValue::Repr});
  // It names nothing and calls nothing, since a script may have changed any name and the
  // recursion limit.
  api::Progress progress = run("[6 * each for each in [7]][0]", {.limits = api::Limits{}});
  require(progress == api::Progress::Finished && session.value().as_int() == 42,
          "the session did not recover", session.error().message);
}

}  // namespace cloche::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  // The smallest stack that the engine promises to fit.
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = 512 << 10;
  setrlimit(RLIMIT_STACK, &stack);
  std::signal(SIGPROF, [](int) {
    // NOLINTNEXTLINE(bugprone-signal-handler): the process is ending anyway.
    cloche::fuzz::fail("work that no limit stops");
  });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr int kSecondsPerInput = 30;
  cloche::fuzz::allow_cpu_seconds(kSecondsPerInput);
  cloche::fuzz::test({reinterpret_cast<const char*>(data), size});
  cloche::fuzz::allow_cpu_seconds(0);
  return 0;
}
