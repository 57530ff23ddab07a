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

  TEST_CASE("a look-up by name pays for such a path too") {
    const std::string setup = R"(
class Holder: pass
holder = Holder()
key = 0
for _ in range(5000):
    holder.__dict__[key] = None
    key = (key * 5 + 1) % 8192
names = [f"name{i}" for i in range(1000)]
)";
    constexpr std::string_view kWork = "for name in names: hasattr(holder, name)";
    CHECK(steps_of(setup, kWork) > 3 * steps_of(setup + "holder = Holder()", kWork));
  }

  TEST_CASE("a search of a long mro is paid for") {
    constexpr std::string_view kSetup = R"(
Leaf = object
for _ in range(1000): Leaf = type("Leaf", (Leaf,), {})
)";
    CHECK(steps_of(kSetup, "for _ in range(100): issubclass(Leaf, int)") > 100 * 1000);
  }

  TEST_CASE("a walk through a dict pays for the removed entries") {
    constexpr std::string_view kSetup = R"(
table = dict.fromkeys(range(5000))
for key in range(1, 4999): del table[key]
)";
    CHECK(steps_of(kSetup, "for _ in range(100): str.maketrans(table)") > 100 * 1000);
  }

  TEST_CASE("changing the ends of a large dict takes a few steps each time") {
    constexpr std::string_view kSetup =
        "import collections\ntable = collections.OrderedDict.fromkeys(range(2000))";
    constexpr uint64_t kMostSteps = 2000 * 30;
    CHECK(steps_of(kSetup, "for i in range(2000): table[-1] = i; del table[-1]") < kMostSteps);
    CHECK(steps_of(kSetup, "for i in range(2000): table.move_to_end(i, last=False)") < kMostSteps);
  }

  TEST_CASE("two large patterns that take turns are compiled once") {
    constexpr std::string_view kSetup = R"(
import re
one, two = (re.compile("|".join(f"{letter}{i}" for i in range(15000))) for letter in "ab")
)";
    // Compiling either takes over a million.
    CHECK(steps_of(kSetup, "one.match('-'), two.match('-')") < 500'000);
  }

  TEST_CASE("a stop does not wait for a loop or a call") {
    VirtualHost host;
    api::Session session(host);
    require_to_run(session, host, "big = 1 << 3_200_000");
    // Each hash takes 100,000 steps.
    CHECK(run(session, host, "a = hash(big); b = hash(big); c = hash(big)", {.steps = 150'000}) ==
          "steps");
    CHECK(run(session, host, "a") == "ok");
    CHECK(run(session, host, "c") == "NameError");
  }

  TEST_CASE("a time stop ends a collection, which loses nothing") {
    VirtualHost host;
    api::Session session(host);
    require_to_run(session, host, "keep = [(i,) for i in range(400_000)]");
    // It polls about 50 times, which is 5 ms.
    CHECK(run(session, host, "while True: bytes(15 << 20)", {.time = 0.002}) == "time");
    CHECK(session.usage().time < 0.003);
    require_to_run(session, host,
                   "bytes(30 << 20); assert sum(i for i, in keep) == 79_999_800_000");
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
