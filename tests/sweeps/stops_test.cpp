// Stops scripts at every point where they can be stopped, and checks what is left behind.
#include <utility>

#include "harness.h"
#include "vm/testing.h"

namespace {

// The allocation that brings this to zero fails.
thread_local uint64_t allocations_until_failure = 0;

bool is_turn_to_fail() {
  if (allocations_until_failure == 0) return false;
  return --allocations_until_failure == 0;
}

}  // namespace

// The linker's --wrap sends the engine's calls here.
extern "C" {
void* __real_malloc(size_t bytes);
void* __real_realloc(void* block, size_t bytes);

void* __wrap_malloc(size_t bytes) { return is_turn_to_fail() ? nullptr : __real_malloc(bytes); }
void* __wrap_realloc(void* block, size_t bytes) {
  return is_turn_to_fail() ? nullptr : __real_realloc(block, bytes);
}
}

namespace cloche::sweeps {
namespace {

// Uses whatever the stopped cell left.
constexpr std::string_view kUseVariables = R"(
for _value in list(globals().values()):
    try:
        repr(_value)
        if type(_value) in (dict, set):
            assert len([*_value]) == len(_value)
            assert all([key in _value for key in _value if type(key) in (int, str)])
        elif hasattr(_value, "__next__"):
            next(_value, None)
    except (SystemError, AssertionError):
        raise
    except Exception:
        pass
)";

struct Trial {
  VirtualHost host;
  api::Session session{host};

  Trial() {
    session.add_tool("echo");
    session.add_tool("echo_later", api::ToolKind::Async);
  }

  // A memory stop ends with a collection.
  void collect() { REQUIRE(run(session, host, "bytes(1 << 30)") == "memory"); }

  void require_output(const Script& script) {
    require_to_run(session, host, script.source);
    REQUIRE(host.printed == script.output);
  }

  void require_recovery(const Script& script) {
    REQUIRE(script.output.starts_with(host.printed));
    collect();
    require_to_run(session, host, kUseVariables);
    require_output(script);
  }
};

// Calls `check` in a subcase for each script, once the library that the script needs is built.
void for_each_script(void (*check)(const Script&)) {
  static const std::vector<Script> kScripts = scripts_in("sweeps/scripts");
  for (const Script& script : kScripts) {
    SUBCASE(script.name.c_str()) {
      Trial().require_output(script);
      check(script);
    }
  }
}

void stop_at_each_step(const Script& script) {
  uint64_t steps = 0;
  for (;; ++steps) {
    CAPTURE(steps);
    Trial trial;
    std::string outcome = run(trial.session, trial.host, script.source, {.steps = steps});
    if (outcome == "ok") break;
    REQUIRE(outcome == "steps");
    trial.require_recovery(script);
  }
  CHECK(steps > 0);
}

void fail_each_allocation(const Script& script) {
  uint64_t turn = 1;
  for (;; ++turn) {
    CAPTURE(turn);
    testing::one_cell_per_chunk = true;
    Trial trial;
    allocations_until_failure = turn;
    std::string outcome = run(trial.session, trial.host, script.source);
    testing::one_cell_per_chunk = false;
    if (std::exchange(allocations_until_failure, 0) != 0) break;
    REQUIRE(outcome == "memory");
    trial.require_recovery(script);
  }
  CHECK(turn > 1);
}

TEST_SUITE("stops") {
  TEST_CASE("a session recovers from a stop at any step") { for_each_script(stop_at_each_step); }

  TEST_CASE("a session recovers from the failure of any allocation") {
    for_each_script(fail_each_allocation);
  }

  TEST_CASE("a cell can free data after any number of memory stops") {
    constexpr int kStops = 200;
    const api::Limits limits{.memory = 1 << 20};
    for (std::string item : {"[len(rows)]", "1e300 + len(rows)", "'x' * 5000", "'x' * 60_000",
                             "lambda: 0", "{len(rows): 0}", "bytes(len(rows[0]) * 300)"}) {
      for (std::string_view freeing : {"del rows", "rows = None", "rows.clear()"}) {
        INFO(item, ", then ", freeing);
        VirtualHost host;
        api::Session session(host, {.limits = limits});
        REQUIRE(run(session, host, "rows = [[]]", limits) == "ok");
        for (int stop = 0; stop < kStops; ++stop) {
          REQUIRE(run(session, host, "while True: rows = [rows, " + item + "]", limits) ==
                  "memory");
        }
        CHECK(run(session, host, freeing, limits) == "ok");
        CHECK(run(session, host, "assert len([*range(20_000)]) == 20_000", limits) == "ok");
      }
    }
  }

  TEST_CASE("a cell can free data after inputs have met a full heap") {
    const api::Limits limits{.memory = 1 << 20};
    VirtualHost host;
    api::Session session(host, {.limits = limits});
    std::string names = "rows";
    for (int number = 0; number < 500; ++number) names += " = v" + std::to_string(number);
    REQUIRE(run(session, host, names + " = None", limits) == "ok");
    for (int stop = 0; stop < 60; ++stop) {
      REQUIRE(run(session, host, "while True: rows = [rows]", limits) == "memory");
    }
    int accepted = 0;
    for (int number = 0; number < 500; ++number) {
      session.start("");
      std::string text(8000 >> (number / 50), 'x');
      accepted += session.set("v" + std::to_string(number), session.builder().str(text)) ? 1 : 0;
      session.advance();
    }
    CHECK(accepted > 0);
    CHECK(run(session, host, "del rows", limits) == "ok");
  }

  TEST_CASE("a language test that is stopped at random leaves usable variables") {
    constexpr int kTrials = 4;
    constexpr uint64_t kLatestStop = 1 << 14;
    std::mt19937 random = seeded_random();
    for (const Script& script : scripts_in("language")) {
      for (int i = 0; i < kTrials; ++i) {
        uint64_t steps = random() % (kLatestStop >> i);
        INFO(script.name, " after ", steps, " steps");
        Trial trial;
        std::string outcome = run(trial.session, trial.host, script.source, {.steps = steps});
        if (outcome == "ok") continue;
        CHECK(outcome == "steps");
        trial.collect();
        outcome = run(trial.session, trial.host, kUseVariables, {.steps = 1'000'000});
        CHECK(outcome != "SystemError");
        CHECK(outcome != "AssertionError");
      }
    }
  }
}

}  // namespace
}  // namespace cloche::sweeps
