#include <doctest/doctest.h>

#include "../snapshots/scenario.h"
#include "cloche/internal/sealing.h"
#include "compiler/opcodes.h"
#include "support/crc32.h"

namespace {

using namespace cloche::api;
using cloche::internal::open_snapshot;
using cloche::internal::reseal_snapshot;
using cloche::stored::kTools;
using Kind = SnapshotError::Kind;

// As the graph has them.
std::string numbers(std::initializer_list<uint64_t> all) {
  std::string bytes;
  for (uint64_t number : all) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }
  return bytes;
}

std::string new_str(const std::string& text) { return numbers({text.size() << 2 | 2}) + text; }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  size_t at = text.find(from);
  REQUIRE((at != text.npos && at == text.rfind(from)));
  return text.replace(at, from.size(), to);
}

struct Fixture {
  explicit Fixture(SessionOptions options = {}) : session(host, std::move(options)) {
    for (const ToolSpec& tool : kTools) REQUIRE(session.add_tool(tool.name, tool.kind));
  }

  Progress begin(std::string_view source) {
    session.start(source, {.last_value = LastValue::Repr});
    return session.advance();
  }
  // The value's repr, or the error or stop.
  std::string finish(Session& which) {
    if (host.finish(which) == Progress::Finished) return std::string(which.value().as_text());
    return std::string(which.error().type) + ": " + std::string(which.error().message);
  }
  std::string run(std::string_view source) {
    begin(source);
    return finish(session);
  }
  void reload(LoadOptions options = {.tools = kTools}) {
    Loaded loaded = Session::load(host, session.dump().bytes, std::move(options));
    REQUIRE_MESSAGE(loaded.session, loaded.error.value_or(SnapshotError{}).message);
    if (loaded.session) session = std::move(*loaded.session);
  }
  bool is_refused(std::string_view bytes, Kind kind, std::string_view words,
                  LoadOptions options = {.tools = kTools}) {
    Loaded loaded = Session::load(host, bytes, std::move(options));
    return !loaded.session && loaded.error && loaded.error->kind == kind &&
           loaded.error->message.find(words) != std::string::npos;
  }

  // The session's graph, with the one place that has `from` changed.
  std::string graph_with(std::string_view from, std::string_view to) {
    return replaced(cloche::stored::graph_of(session.dump().bytes), from, to);
  }
  Loaded load_graph(std::string_view graph) {
    return Session::load(host, cloche::snapshot::seal({.graph = graph}, {}), {.tools = kTools});
  }

  cloche::stored::Host host;
  Session session;
};

std::string with_right_checksum(std::string bytes) {
  uint32_t checksum = cloche::crc32_of(std::string_view(bytes).substr(0, bytes.size() - 4));
  for (size_t i = 0; i < 4; ++i) bytes[bytes.size() - 4 + i] = static_cast<char>(checksum >> 8 * i);
  return bytes;
}

TEST_CASE_FIXTURE(Fixture, "a truncated, altered or newer snapshot is refused") {
  run("x = [1, 'two']");
  std::string bytes = session.dump().bytes;
  CHECK(is_refused("", Kind::Damaged, "not a cloche snapshot"));
  CHECK(is_refused(bytes + "!", Kind::Damaged, "altered"));
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string altered = bytes;
    altered[at] ^= 1;
    CHECK(is_refused(altered, Kind::Damaged, ""));
    CHECK(is_refused(bytes.substr(0, at), Kind::Damaged, at == 0 ? "not a" : "truncated"));
  }
  for (size_t version : {8, 10}) {
    std::string newer = bytes;
    ++newer[version];
    CHECK(is_refused(with_right_checksum(newer), Kind::Newer, "newer release"));
  }
}

TEST_CASE_FIXTURE(Fixture, "a key authenticates the session and the annex") {
  run("x = 41");
  std::string bytes = session.dump({.key = "secret", .annex = "mine"}).bytes;
  CHECK(Session::load(host, bytes, {.key = "secret"}).annex == "mine");
  CHECK(is_refused(bytes, Kind::Key, "none was given"));
  CHECK(is_refused(bytes, Kind::Key, "key is wrong", {.key = "other"}));
  CHECK(is_refused(session.dump().bytes, Kind::Key, "without a key", {.key = ""}));
  for (size_t at = 32; at < bytes.size() - 4; ++at) {
    std::string forged = bytes;
    forged[at] ^= 1;
    CHECK(is_refused(with_right_checksum(forged), Kind::Key, "altered", {.key = "secret"}));
  }

  CHECK(open_snapshot(bytes, "secret").annex == "mine");
  CHECK(open_snapshot(bytes).error);
  CHECK(reseal_snapshot(bytes, "other", {}).error);
  CHECK(reseal_snapshot(bytes, "secret", {}).bytes == session.dump().bytes);
}

TEST_CASE_FIXTURE(Fixture, "the tag is HMAC-SHA-256, for short and long keys") {
  for (const std::string& key : {std::string("k"), std::string(64, 'k'), std::string(65, 'k')}) {
    Fixture other;
    session.set("blob", session.builder().bytes(other.session.dump({.key = key}).bytes));
    session.set("key", session.builder().bytes(key));
    CHECK(run("import hmac\nhmac.digest(key, blob[:-36], 'sha256') == blob[-36:-4]") == "True");
  }
}

TEST_CASE_FIXTURE(Fixture, "a dump changes nothing, and a loaded session dumps to the same bytes") {
  REQUIRE(begin("o = object()\nn = id(o)\npause([o, {o}]), id(o) == n") == Progress::Waiting);
  std::string bytes = session.dump().bytes;
  CHECK(session.dump().bytes == bytes);
  CHECK(finish(session).ends_with(", True)"));
  reload();
  bytes = session.dump().bytes;
  reload();
  CHECK(session.dump().bytes == bytes);
}

TEST_CASE_FIXTURE(Fixture, "open calls are listed again as the host first saw them") {
  REQUIRE(
      begin(
          "import asyncio, dataclasses, fractions\n"
          "@dataclasses.dataclass\nclass Order: items: list\n"
          "items = [1]\n"
          "task = asyncio.create_task(later([items], Order(items), by=fractions.Fraction(1, 2)))\n"
          "await later('first')\n"
          "items.append(2)\n"
          "await later('second'), len(await task)") == Progress::Waiting);
  REQUIRE(session.calls().size() == 2);
  REQUIRE(session.reply(session.calls()[0].id, session.builder().none()));
  REQUIRE(session.advance() == Progress::Waiting);
  const ToolSpec reordered[] = {{"other"}, {"pause"}, {"later", ToolKind::Async}};
  reload({.tools = reordered});
  REQUIRE(session.progress() == Progress::Waiting);
  REQUIRE(session.calls().size() == 2);
  const Call& call = session.calls()[0];
  CHECK((call.id == 2 && call.name == "later" && call.tool == 2 && call.line == 5));
  CHECK(call.args[0][0].size() == 1);
  CHECK(call.args[1]["items"].identity() == call.args[0][0].identity());
  CHECK(call.keywords["by"].as_text() == "1/2");
  CHECK(session.calls()[1].id == 3);
  CHECK(finish(session) == "('second', 1)");
}

TEST_CASE_FIXTURE(Fixture, "tools are matched by name") {
  REQUIRE(session.add_error("Refused"));
  REQUIRE(begin("connect = 5\nalias = later\nerror = Refused\npause(1)") == Progress::Waiting);
  CHECK(is_refused(session.dump().bytes, Kind::MissingTool, "pause()", {}));
  const ToolSpec tools[] = {{"crm.find"}, {"pause"}, {"connect"}, {"error"}};
  reload({.tools = tools});
  REQUIRE(session.add_error("Refused"));
  CHECK(finish(session) == "1");
  CHECK(run("connect, crm.find(2), error is Refused") == "(5, 2, True)");
  CHECK(run("await alias(1)").starts_with("RuntimeError: the tool later() is no longer available"));
  const ToolSpec again[] = {{"later"}};
  reload({.tools = again});
  CHECK(run("alias(3)") == "3");
}

TEST_CASE_FIXTURE(Fixture, "a dump drops handles and names their holders, and a fork keeps them") {
  run("db = connect()\nnested = {'a': [db]}\nplain = [1]\ndef unrelated(): return db\n"
      "def work(local): return pause(0)");
  REQUIRE(begin("work(db)") == Progress::Waiting);
  CHECK(session.dump().dropped == std::vector<std::string>{"db", "nested", "local"});
  std::optional<Session> fork = session.fork(host);
  CHECK((fork && fork->get("db").as_handle() == 7));
  reload({.tools = kTools, .keep_handles = true});
  CHECK(session.get("db").as_handle() == 7);
  reload();
  CHECK(session.dump().dropped.empty());
  CHECK(session.get("db").kind() == Value::Kind::Opaque);
  CHECK(run("pause(nested)").starts_with("RuntimeError: <dropped handle to a host Connection>"));
  CHECK(run("db == connect(), db == db") == "(False, True)");
}

TEST_CASE_FIXTURE(Fixture, "forks are independent") {
  REQUIRE(begin("seen = []\nseen.append(pause(0))\nseen") == Progress::Waiting);
  for (int64_t answer : {1, 2}) {
    std::optional<Session> fork = session.fork(host);
    REQUIRE(fork);
    if (!fork) return;
    REQUIRE(fork->reply(fork->calls()[0].id, fork->builder().integer(answer)));
    CHECK(finish(*fork) == "[" + std::to_string(answer) + "]");
  }
  CHECK(finish(session) == "[0]");
}

TEST_CASE_FIXTURE(Fixture, "a loaded cell has the loader's limits, less what it has used") {
  REQUIRE(
      begin("for _ in range(1000): pass\nprint('12345')\npause(pause(pause(1)))\nprint('12345')") ==
      Progress::Waiting);
  session.pause();
  uint64_t steps = session.usage().steps;
  std::string bytes = session.dump().bytes;
  auto stop_under = [&](const Limits& limits) {
    Loaded loaded = Session::load(host, bytes, {.session = {.limits = limits}, .tools = kTools});
    if (!loaded.session) return Stop::Interrupt;
    CHECK(loaded.session->usage().steps == steps);
    host.finish(*loaded.session);
    return loaded.session->stopped_by();
  };
  CHECK(stop_under({.output = 12, .tool_calls = 3}) == Stop::None);
  CHECK(stop_under({.output = 11}) == Stop::Output);
  CHECK(stop_under({.tool_calls = 2}) == Stop::ToolCalls);
  CHECK(stop_under({.steps = 900}) == Stop::Steps);
}

TEST_CASE_FIXTURE(Fixture, "time as bytes counts toward nothing") {
  REQUIRE(begin("import time\nt = time.monotonic()\ntime.sleep(10)\nround(time.monotonic() - t)") ==
          Progress::Waiting);
  host.elapsed += 4'000'000'000;
  std::string bytes = session.dump().bytes;
  host.elapsed = -1'000'000'000'000'000;
  Loaded loaded = Session::load(host, bytes);
  REQUIRE(loaded.session);
  if (!loaded.session) return;
  CHECK(loaded.session->timeout() == doctest::Approx(6));
  CHECK(finish(*loaded.session) == "10");
}

TEST_CASE("a pinned clock and seed go on from where they were") {
  constexpr std::string_view kCell =
      "import secrets, time\ntime.sleep(1)\nsecrets.token_hex(), time.time()";
  Fixture loaded({.now = 0, .seed = 3});
  Fixture kept({.now = 0, .seed = 3});
  CHECK(loaded.run(kCell) == kept.run(kCell));
  loaded.reload({.session = {.now = 0, .seed = 3}});
  CHECK(loaded.run(kCell) == kept.run(kCell));
}

TEST_CASE_FIXTURE(Fixture, "loading is bounded by memory, time and interrupts") {
  run("rows = [[n] for n in range(50_000)]");
  std::string bytes = session.dump().bytes;
  CHECK(is_refused(bytes, Kind::Limit, "memory limit of 1 MB",
                   {.session = {.limits = {.memory = 1 << 20}}}));
  CHECK(is_refused(bytes, Kind::Limit, "time limit", {.loading_limits = Limits{.time = 0}}));
  CHECK(Session::load(host, bytes, {.session = {.limits = {.time = 0}}}).session);
  host.wish = Host::Poll::Interrupt;
  CHECK(is_refused(bytes, Kind::Limit, "interrupted"));
}

TEST_CASE_FIXTURE(Fixture, "loading and the cell under way may have limits of their own") {
  REQUIRE(begin("rows = [[n] for n in range(50_000)]\npause(pause(0))") == Progress::Waiting);
  reload({.session = {.limits = {.time = 0}},
          .tools = kTools,
          .cell_limits = Limits{.tool_calls = 1},
          .loading_limits = Limits{}});
  CHECK(finish(session) == ": the limit of 1 tool calls was reached");
}

TEST_CASE_FIXTURE(Fixture, "a copy takes no more steps than its original") {
  run("rows = [str(n) for n in range(100_000)]");
  run("len(rows)");
  reload();
  session.start("len(rows)", {.limits = Limits{.steps = 3000}});
  CHECK(session.advance() == Progress::Finished);
}

TEST_CASE("a session that memory stops have left full can be copied and emptied") {
  const Limits limits{.memory = 1 << 20};
  for (const char* item :
       {"[len(rows)]", "1e300 + len(rows)", "'x' * 5000", "lambda: 0", "{len(rows): 0}"}) {
    INFO(std::string(item));
    Fixture full({.limits = limits});
    full.run("rows = []");
    auto fill = [&](int stops) {
      for (; stops > 0; --stops) {
        full.begin("while True: rows = [rows, " + std::string(item) + "]");
        REQUIRE(full.session.stopped_by() == Stop::Memory);
      }
    };
    fill(3);
    std::optional<Session> fork = full.session.fork(full.host);
    REQUIRE(fork);
    full.reload({.session = {.limits = limits}});
    for (int copy = 0; fork && copy < 2; ++copy) {
      CHECK(full.run("del rows") == "");
      CHECK(full.run("rows = []\nlen([*range(20_000)])") == "20000");
      std::swap(full.session, *fork);
    }
    // These take the heap to twice the limit.
    fill(12);
    CHECK(full.session.fork(full.host));
    full.reload({.session = {.limits = limits}});
    CHECK(full.run("del rows") == "");
  }
}

TEST_CASE_FIXTURE(Fixture, "deep data and deep calls need no native stack") {
  REQUIRE(begin("import sys\nsys.setrecursionlimit(30_000)\nchain = ()\n"
                "for n in range(100_000): chain = (chain,)\n"
                "def down(n): return down(n - 1) + 1 if n else pause(0)\ndown(20_000)") ==
          Progress::Waiting);
  reload();
  CHECK(finish(session) == "20000");
  CHECK(run("n = 0\nwhile chain: chain, n = chain[0], n + 1\nn") == "100000");
}

TEST_CASE_FIXTURE(Fixture, "strings that share their bytes are saved once") {
  run("text = ''\nall = [text := text + 'é' * 50 for _ in range(2000)]");
  CHECK(session.dump().bytes.size() < 1'000'000);
  reload({.session = {.limits = {.memory = 4 << 20}}});
  CHECK(run("[len(each) for each in all] == [*range(50, 100_001, 50)]") == "True");
}

TEST_CASE_FIXTURE(Fixture,
                  "library objects keep their ids when a release numbers them differently") {
  run("import json\ntable = {json.loads: 1, (json.dumps, 2): 2}\nids = id(json.loads), "
      "id(json.dumps)");
  // As if each had had the other's number, in the release that saved them.
  std::string bytes = session.dump().bytes;
  size_t loads = bytes.find("json:loads") + 10;
  size_t dumps = bytes.find("json:dumps") + 10;
  std::string taken = bytes.substr(dumps, 5);
  bytes.replace(dumps, 5, bytes.substr(loads, 5)).replace(loads, 5, taken);
  Loaded loaded = Session::load(host, with_right_checksum(bytes));
  REQUIRE(loaded.session);
  if (!loaded.session) return;
  session = std::move(*loaded.session);
  for (int round = 0; round < 2; ++round, reload()) {
    CHECK(run("ids == (id(json.dumps), id(json.loads))") == "True");
  }
}

TEST_CASE_FIXTURE(Fixture, "the library's strings keep their ids") {
  run("import base64, calendar, string\n"
      "kept = [string.digits, calendar.day_name[0], base64.b64encode.__name__, *vars(string), "
      "'a']\n"
      "ids = [id(each) for each in kept]");
  for (int round = 0; round < 2; ++round) {
    reload();
    CHECK(run("ids == [id(each) for each in kept], kept[0] is string.digits") == "(True, True)");
  }
}

TEST_CASE_FIXTURE(Fixture, "a name that the library lacks is reported") {
  run("from json import loads");
  std::string bytes = session.dump().bytes;
  bytes.replace(bytes.find("json:loads"), 10, "json:leads");
  CHECK(is_refused(with_right_checksum(bytes), Kind::Damaged, "json:leads"));
}

TEST_CASE_FIXTURE(Fixture, "an error class of the host may have been replaced by any object") {
  REQUIRE(session.add_error("Refused"));
  run("kept = object");
  std::string graph = cloche::stored::graph_of(session.dump().bytes);
  size_t loaded_count = 0;
  for (char& byte : graph) {
    char original = byte;
    for (int reference = 0; reference < 128; reference += 4) {
      byte = static_cast<char>(reference);
      Loaded loaded = load_graph(graph);
      if (loaded.session && loaded.session->add_error("Refused")) ++loaded_count;
    }
    byte = original;
  }
  CHECK(loaded_count > 0);
}

TEST_CASE_FIXTURE(Fixture, "a name in code may be as long as the compiler makes one") {
  std::string name(4096, 'n');
  run("class " + std::string(4096, 'C') + ":\n def f(self): self.__" + name.substr(2) + ", " +
      name);
  reload();
  Loaded loaded = load_graph(graph_with(new_str(name), new_str(std::string(20'000, 'n'))));
  CHECK(loaded.error.value_or(SnapshotError{}).message.ends_with("a name is too long"));
}

TEST_CASE_FIXTURE(Fixture, "code may be nested as deeply as the compiler nests it") {
  run("depth = 520\nwhile 'f' not in globals():\n"
      " try: f = eval('lambda: ' * depth + '0')\n except SyntaxError: depth -= 1");
  reload();
  CHECK(session.check("f").empty());
  CHECK(run("for _ in range(depth): f = f()\nf, depth > 100") == "(0, True)");
}

TEST_CASE_FIXTURE(Fixture, "code that is inside itself, or inside twice, is refused") {
  run("def f(): pass");
  // The graph ends with the body of f's code, and that with its count of children.
  std::string graph = cloche::stored::graph_of(session.dump().bytes);
  REQUIRE(graph.back() == 0);
  graph.pop_back();
  std::string complaints;
  for (uint64_t reference = 0; reference < 128; reference += 4) {
    for (const std::string& children :
         {numbers({1, reference}), numbers({2, reference, reference})}) {
      Loaded loaded = load_graph(graph + children);
      if (loaded.session) (void)loaded.session->check("f");
      complaints += loaded.error.value_or(SnapshotError{}).message;
    }
  }
  CHECK(complaints.find("code is nested too deeply") != complaints.npos);
  CHECK(complaints.find("code is inside more than one function") != complaints.npos);
}

TEST_CASE_FIXTURE(Fixture, "a script may have been given the dict of its assignments to builtins") {
  run("import builtins\nbuiltins.zeta = 1\nalias = globals()");
  std::string graph = cloche::stored::graph_of(session.dump().bytes);
  char& value = graph[graph.find(new_str("alias")) + 6];
  size_t found_count = 0;
  for (int reference = 0; reference < 128; reference += 4) {
    value = static_cast<char>(reference);
    Loaded loaded = load_graph(graph);
    if (!loaded.session) continue;
    loaded.session->start(
        "def get(): return zeta\nget()\n"
        "assert 'zeta' in alias\nalias.update(dict.fromkeys(range(100)))\nalias['zeta'] = 2\nget()",
        {.last_value = LastValue::Repr});
    std::string result = finish(*loaded.session);
    CHECK(result != "1");
    if (result == "2") ++found_count;
  }
  CHECK(found_count == 1);
}

TEST_CASE_FIXTURE(Fixture, "loaded code pays for unpacking more items than it stores") {
  using cloche::instruction, cloche::Op;
  run("items = (0,) * 100_000\nturns = 0\ndef f():\n global turns\n while True:\n"
      "  try:\n   a, b = items\n   raise\n  except: turns += 1");
  std::string graph = graph_with(numbers({instruction(Op::Unpack, 2)}),
                                 numbers({instruction(Op::Unpack, 100'000)}));
  // The end of its shape: max_stack and first_line.
  graph = replaced(graph, numbers({0, 0, 0, 0, 0, 3, 3}), numbers({0, 0, 0, 0, 0, 100'000, 3}));
  Loaded loaded = load_graph(graph);
  REQUIRE(loaded.session);
  if (!loaded.session) return;
  session = std::move(*loaded.session);
  session.start("f()", {.limits = Limits{.steps = 300'000}});
  host.finish(session);
  CHECK(run("0 < turns < 100") == "True");
}

TEST_CASE_FIXTURE(Fixture, "a loaded generator that starts again pays for its length each time") {
  std::string body;
  for (int line = 0; line < 5000; ++line) body += " turns\n";
  run("class Disguise: pass\nturns = 0\ndef g():\n" + body + " raise KeyError\n yield\nit = g()");
  std::string graph = cloche::stored::graph_of(session.dump().bytes);
  // After its flags, state, position, count of slots and function.
  char& disguise = graph[graph.rfind(numbers({0, 0, 1, 0})) + 5];
  size_t restarted_count = 0;
  for (int reference = 0; reference < 128; reference += 4) {
    disguise = static_cast<char>(reference);
    Loaded loaded = load_graph(graph);
    if (!loaded.session) continue;
    session = std::move(*loaded.session);
    session.start("while True:\n try:\n  for _ in it: pass\n except KeyError: turns += 1",
                  {.limits = Limits{.steps = 30'000}});
    host.finish(session);
    CHECK(run("turns < 100") == "True");
    if (run("turns > 1") == "True") ++restarted_count;
  }
  CHECK(restarted_count > 0);
}

TEST_CASE_FIXTURE(Fixture, "every stage of a cell can be saved") {
  const char* const cases[][2] = {
      {"class R:\n def __repr__(self): return pause('shown')\nR()", "shown"},
      {"class E(Exception):\n def __str__(self): return pause('said')\nraise E", "E: said"},
      {"1 +", "SyntaxError: invalid syntax"},
  };
  for (const auto& [source, expected] : cases) {
    session.start(source, {.last_value = LastValue::Repr});
    for (reload(); session.advance() == Progress::Waiting; host.serve(session)) reload();
    CHECK(finish(session) == expected);
  }
}

}  // namespace
