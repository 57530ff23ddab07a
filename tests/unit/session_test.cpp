#include <doctest/doctest.h>

#include <string>

#include "cloche/cloche.h"

namespace {

using namespace cloche::api;

// Its clock moves a microsecond each time it is read, and otherwise only by `clock += ...`.
struct TestHost : Host {
  void print(Stream, std::string_view text) override { printed += text; }
  int64_t monotonic() override { return clock += 1000; }
  int64_t now() override { return 0; }
  void entropy(std::span<char> bytes) override { std::fill(bytes.begin(), bytes.end(), 0); }
  Poll poll(int64_t) override {
    clock += 100'000;
    return wish;
  }

  std::string printed;
  int64_t clock = 0;
  Poll wish = Poll::Continue;
};

// A session with `echo`, which gives its argument back, and `later`, which is async.
struct Fixture {
  Fixture() {
    REQUIRE(session.add_tool("echo"));
    REQUIRE(session.add_tool("later", ToolKind::Async));
  }

  Progress finish() {
    Progress progress = session.advance();
    for (; progress == Progress::Waiting; progress = session.advance()) {
      REQUIRE(!session.calls().empty());
      for (const Call& call : session.calls()) REQUIRE(session.reply(call.id, call.args[0]));
      ++suspensions;
    }
    return progress;
  }
  Progress run(std::string_view source, const CellOptions& options = {}) {
    session.start(source, options);
    return finish();
  }
  std::string repr(std::string_view source) {
    Progress progress = run(source, {.last_value = LastValue::Repr});
    INFO(std::string(session.error().message));
    REQUIRE(progress == Progress::Finished);
    return std::string(session.value().as_text());
  }

  TestHost host;
  Session session{host, {.limits = {.time = 0.05, .memory = 8 << 20, .output = 1000}}};
  int suspensions = 0;
};

TEST_CASE_FIXTURE(Fixture, "a host call suspends and resumes at any depth") {
  struct Case {
    const char* source;
    const char* value;
    int suspensions;
  };
  const Case cases[] = {
      {"sorted([1, 3, 2], key=lambda n: -echo(n))", "[3, 2, 1]", 3},
      {"class K:\n def __hash__(self): return 1\n def __eq__(self, other): return echo(True)\n"
       "{K(): 'found'}[K()]",
       "'found'", 1},
      {"class P:\n @property\n def size(self): return echo(20) + 1\nP().size * 2", "42", 1},
      {"import re\nre.sub(r'\\d', lambda m: echo(m[0] * 2), 'a1b2')", "'a11b22'", 2},
      {"sum(echo(n) for n in range(4))", "6", 4},
      {"any(echo(n) for n in [0, 0, 5, 0])", "True", 3},
      {"class R:\n def __repr__(self): return echo('r')\nprint([R(), 1, R()])", "", 2},
  };
  for (const Case& one : cases) {
    INFO(std::string(one.source));
    suspensions = 0;
    CHECK(repr(one.source) == one.value);
    CHECK(suspensions == one.suspensions);
  }
  CHECK(host.printed == "[r, 1, r]\n");
}

TEST_CASE_FIXTURE(Fixture, "a stop runs no handler and leaves the session sound") {
  const std::pair<const char*, Stop> cases[] = {
      {"while True: pass", Stop::Time},
      {"big = [0] * 10**10", Stop::Memory},
      {"while True: print('flood')", Stop::Output},
  };
  REQUIRE(run("kept = 41") == Progress::Finished);
  for (auto [body, stop] : cases) {
    INFO(std::string(body));
    CHECK(run("try:\n " + std::string(body) + "\nfinally:\n kept = 0") == Progress::Stopped);
    CHECK(session.stopped_by() == stop);
    CHECK(session.error().line == 2);
    CHECK(session.error().source_line == body);
    CHECK(!session.error().hint.empty());
    CHECK(repr("kept + 1") == "42");
  }
  CHECK(host.printed.size() == 1000);
}

TEST_CASE_FIXTURE(Fixture, "runaway recursion is an error that the session survives") {
  CHECK(run("def f(): return f()\nf()") == Progress::Failed);
  CHECK(session.error().type == "RecursionError");
  CHECK(session.error().traceback.find("[Previous line repeated") != std::string_view::npos);
  CHECK(repr("f.__name__") == "'f'");
}

TEST_CASE_FIXTURE(Fixture, "after memory fills, a cell can free it") {
  Limits limits{.memory = 2 << 20};
  CHECK(run("big = []\nwhile True: big.append(' ' * 1000 + str(len(big)))", {.limits = limits}) ==
        Progress::Stopped);
  CHECK(session.stopped_by() == Stop::Memory);
  CHECK(run("del big", {.limits = limits}) == Progress::Finished);
  CHECK(run("len([0] * 100_000)", {.limits = limits}) == Progress::Finished);
}

TEST_CASE_FIXTURE(Fixture, "steps and tool calls are counted for each cell") {
  Limits limits{.tool_calls = 3, .steps = 5000};
  CHECK(run("while True: echo(1)", {.limits = limits}) == Progress::Stopped);
  CHECK(session.stopped_by() == Stop::ToolCalls);
  CHECK(suspensions == 3);
  CHECK(run("while True: pass", {.limits = limits}) == Progress::Stopped);
  CHECK(session.stopped_by() == Stop::Steps);
  CHECK(run("echo({})['missing']", {.limits = limits}) == Progress::Failed);
  CHECK(session.error().hint == "That dict is empty.");
}

TEST_CASE_FIXTURE(Fixture, "a wait counts against wall and not against time") {
  for (int64_t seconds : {299, 301}) {
    session.start("echo(1)");
    REQUIRE(session.advance() == Progress::Waiting);
    CHECK(session.timeout() == doctest::Approx(300));
    uint64_t id = session.calls()[0].id;
    CHECK(session.advance() == Progress::Waiting);
    CHECK(session.calls().empty());
    host.clock += seconds * 1'000'000'000;
    CHECK(session.reply(id, session.builder().none()));
    CHECK(!session.reply(id, session.builder().none()));
    session.advance();
    CHECK(session.stopped_by() == (seconds < 300 ? Stop::None : Stop::Wall));
    CHECK(session.usage().time < 0.05);
  }
}

TEST_CASE_FIXTURE(Fixture, "a host can take slices and interrupt") {
  host.wish = Host::Poll::Yield;
  session.start("n = 0\nwhile True: n += 1");
  REQUIRE(session.advance() == Progress::Yielded);
  std::optional<int64_t> first = session.get("n").as_int();
  REQUIRE(first.has_value());
  REQUIRE(session.advance() == Progress::Yielded);
  CHECK(session.get("n").as_int() > first);
  session.interrupt();
  CHECK(session.advance() == Progress::Stopped);
  CHECK(session.stopped_by() == Stop::Interrupt);
  host.wish = Host::Poll::Continue;
  CHECK(repr("n > 0") == "True");
}

TEST_CASE_FIXTURE(Fixture, "async calls reach the host together, and so does cancelling one") {
  session.start(R"(
a, b = later('a'), later('b', flag=True)
a.send(None), b.send(None)
echo(0)
a.close()
try: b.send(None)
except StopIteration as stop: result = stop.value
result)");
  REQUIRE(session.advance() == Progress::Waiting);
  REQUIRE(session.calls().size() == 3);
  Call a = session.calls()[0];
  Call b = session.calls()[1];
  CHECK(b.name == "later");
  CHECK(b.tool == 1);
  CHECK(b.line == 2);
  CHECK(b.keywords["flag"].as_bool());
  session.reply(session.calls()[2].id, session.builder().none());
  REQUIRE(session.advance() == Progress::Waiting);
  REQUIRE(session.cancelled().size() == 1);
  CHECK(session.cancelled()[0] == a.id);
  CHECK(!session.reply(a.id, session.builder().none()));
  session.reply(b.id, session.builder().str("done"));
  REQUIRE(session.advance() == Progress::Finished);
  CHECK(session.value().as_text() == "done");
}

TEST_CASE_FIXTURE(Fixture, "a tool in a namespace fails with a class that the host added") {
  REQUIRE(session.add_tool("crm.find"));
  REQUIRE(session.add_error("Busy", "TimeoutError"));
  session.start(
      "from crm import find\ntry: find()\nexcept Busy as e: caught = e\n"
      "isinstance(caught, OSError), str(caught)",
      {.last_value = LastValue::Repr});
  REQUIRE(session.advance() == Progress::Waiting);
  CHECK(session.calls()[0].name == "crm.find");
  CHECK(!session.fail(session.calls()[0].id, "Unknown", "no"));
  CHECK(session.fail(session.calls()[0].id, "Busy", "try later"));
  REQUIRE(session.advance() == Progress::Finished);
  CHECK(session.value().as_text() == "(True, 'try later')");
}

TEST_CASE_FIXTURE(Fixture, "a call fails with a group only if its members are exceptions") {
  session.start("try: echo()\nexcept* KeyError as e: caught = e\ncaught",
                {.last_value = LastValue::Repr});
  REQUIRE(session.advance() == Progress::Waiting);
  uint64_t call = session.calls()[0].id;
  Builder build = session.builder();
  Value member = build.tuple(2);
  const Value args[] = {build.str("both"), build.list({member, member})};
  REQUIRE(build.put(member, 1, build.tuple(0)));
  CHECK(!session.fail(call, "ExceptionGroup", "no members"));
  for (const char* type : {"Unknown", "SystemExit", "ExceptionGroup"}) {
    REQUIRE(build.put(member, 0, build.str(type)));
    CHECK(!session.fail(call, "ExceptionGroup", args));
  }
  REQUIRE(build.put(member, 0, build.str("KeyError")));
  CHECK(session.fail(call, "ExceptionGroup", args));
  REQUIRE(session.advance() == Progress::Finished);
  CHECK(session.value().as_text() == "ExceptionGroup('both', [KeyError(), KeyError()])");
}

TEST_CASE_FIXTURE(Fixture, "time that the host charges counts toward the limit") {
  const char* source = "echo(1)\nfor _ in range(20_000): pass";
  for (double seconds : {0.01, 0.05, Limits::kForever}) {
    session.start(source);
    REQUIRE(session.advance() == Progress::Waiting);
    session.charge_time(seconds);
    REQUIRE(session.reply(session.calls()[0].id, session.builder().none()));
    session.advance();
    CHECK(session.stopped_by() == (seconds < 0.05 ? Stop::None : Stop::Time));
    CHECK(session.usage().time >= std::min(seconds, 1.0));
  }
}

TEST_CASE_FIXTURE(Fixture, "values keep their sharing and cycles in both directions") {
  Builder build = session.builder();
  Value list = build.list({build.real(0.5), build.integer(INT64_MIN)});
  Value dict = build.dict();
  CHECK(build.add(list, dict));
  CHECK(build.put(dict, build.str("back"), list));
  CHECK(!build.put(dict, list, list));
  CHECK(!build.str("\xFF"));
  CHECK(session.set("data", list));
  CHECK(repr("data") == "[0.5, -9223372036854775808, {'back': [...]}]");

  REQUIRE(run("data, {2**64}, len") == Progress::Finished);
  Value value = session.value();
  CHECK(value.kind() == Value::Kind::Tuple);
  CHECK(value[0][1].as_int() == INT64_MIN);
  CHECK(value[0][2]["back"].identity() == value[0].identity());
  CHECK((*value[1].begin()).as_big_int().magnitude.size() == 3);
  CHECK(value[2].kind() == Value::Kind::Opaque);
  CHECK(value[2].as_text() == "<built-in function len>");
  CHECK(!value[3]);
}

TEST_CASE_FIXTURE(Fixture, "a program runs in many sessions") {
  Program program = Program::compile("x = globals().get('x', 0) + 1\nx");
  REQUIRE(program.ok());
  Session other(host);
  for (auto [runner, expected] : {std::pair(&session, 1), {&session, 2}, {&other, 1}}) {
    runner->start(program);
    REQUIRE(runner->advance() == Progress::Finished);
    CHECK(runner->value().as_int() == expected);
  }

  Program broken = Program::compile("x = 1\ny = (");
  REQUIRE(broken.error() != nullptr);
  CHECK(broken.error()->line == 2);
  session.start(broken);
  CHECK(session.advance() == Progress::Failed);
  CHECK(session.error().message == broken.error()->message);
}

}  // namespace
