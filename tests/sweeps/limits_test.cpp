// Runs the programs of tests/limits. The first line of each lists the outcomes that it may have.
#include "harness.h"

namespace cloche::sweeps {
namespace {

bool allows(const Script& script, const std::string& outcome) {
  constexpr std::string_view kLead = "# expect: ";
  REQUIRE(script.source.starts_with(kLead));
  std::string listed = script.source.substr(kLead.size(), script.source.find('\n') - kLead.size());
  return listed == "any" || ("|" + listed + "|").find("|" + outcome + "|") != std::string::npos;
}

// A .gen.py file prints the program to run.
std::string program_of(const Script& script) {
  if (!script.name.ends_with(".gen.py")) return script.source;
  VirtualHost host;
  api::Session session(host);
  require_to_run(session, host, script.source);
  return host.printed;
}

// The steps of `work`, once `setup` and a first run of it have compiled and cached all that they
// can.
uint64_t steps_of(std::string_view setup, std::string_view work) {
  VirtualHost host;
  api::Session session(host);
  for (std::string_view source : {setup, work, work}) require_to_run(session, host, source);
  return session.usage().steps;
}

TEST_SUITE("limits") {
  TEST_CASE("long code costs more steps than short code") {
    constexpr std::string_view kWork = "for _ in range(100): f()";
    SUBCASE("in a function") {
      CHECK(steps_of(R"(exec("def f():\n" + " x = 1.5\n" * 3200))", kWork) > 100 * 100);
    }
    SUBCASE("in a loop") {
      CHECK(steps_of(R"(exec("def f():\n for _ in range(100):\n" + "  x = 1.5\n" * 3200))", "f()") >
            100 * 100);
    }
    SUBCASE("in a generator with many variables") {
      constexpr std::string_view kSetup = R"(
exec("def f():\n for _ in range(100): yield\n" + "".join(f" x{i} = 1\n" for i in range(3200))))";
      CHECK(steps_of(kSetup, "for _ in f(): pass") > 100 * 100);
    }
  }

  TEST_CASE("a look-up pays for a path that leads through a whole dict") {
    constexpr std::string_view kSetup = R"(
table = {}
key = 0
for _ in range(5000):
    table[key] = None
    key = (key * 5 + 1) % 8192
)";
    CHECK(steps_of(kSetup, "for key in range(8192, 8292): key in table") > 100 * 100);
  }

  TEST_CASE("a runaway program ends in a way that it lists, and its session runs on") {
    constexpr uint64_t kMemory = 64 << 20;
    static const std::vector<Script> kScripts = scripts_in("limits");
    for (const Script& script : kScripts) {
      SUBCASE(script.name.c_str()) {
        // Seconds on the virtual clock: few for a program that may use them all.
        api::Limits limits{.time = allows(script, "time") ? 0.04 : 2, .memory = kMemory};
        VirtualHost host;
        api::Session session(host, {.limits = limits});
        std::string outcome = run(session, host, program_of(script), limits);
        if (outcome == "IndentationError") outcome = "SyntaxError";
        CHECK_MESSAGE(allows(script, outcome), outcome);
        CHECK(session.usage().peak_memory <= 2 * kMemory);
        CHECK(run(session, host, "print(6 * 7)", limits) == "ok");
        CHECK(host.printed == "42\n");
      }
    }
  }
}

}  // namespace
}  // namespace cloche::sweeps
