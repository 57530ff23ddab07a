// What a sandbox costs before its script does any real work.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include "cloche/cloche.h"

namespace {

using namespace cloche;

bool gives(Session& session, std::string_view source, int64_t expected) {
  session.start(source);
  return session.advance() == Progress::Finished && session.value().as_int() == expected;
}

// Makes a sandbox, compiles and runs `source`, and destroys the sandbox.
void fresh_sandbox(benchmark::State& state, std::string_view source) {
  SystemHost host;
  // The library is built once per process, on first use.
  if (Session first(host); !gives(first, source, 3)) {
    return state.SkipWithError(std::string(first.error().message).c_str());
  }
  for (auto _ : state) {
    Session session(host);
    benchmark::DoNotOptimize(gives(session, source, 3));
  }
}
BENCHMARK_CAPTURE(fresh_sandbox, arithmetic, "1 + 2");
BENCHMARK_CAPTURE(fresh_sandbox, imports,
                  "import json, re, math, asyncio, datetime, collections\n"
                  "from typing import Any\n1 + 2");

#ifdef __GLIBC__
// What malloc holds for a sandbox that has run one cell.
void idle_sandbox(benchmark::State& state) {
  constexpr size_t kCount = 1000;
  auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  SystemHost host;
  for (auto _ : state) {
    std::vector<Session> sessions;
    sessions.reserve(kCount);
    size_t before = in_use();
    while (sessions.size() < kCount) {
      if (!gives(sessions.emplace_back(host), "1 + 2", 3)) return state.SkipWithError("no result");
    }
    state.counters["bytes_each"] = static_cast<double>(in_use() - before) / kCount;
  }
}
BENCHMARK(idle_sandbox)->Iterations(3);
#endif

// One suspension, reply and resumption.
void tool_call(benchmark::State& state) {
  SystemHost host;
  Session session(host, {.limits = {.time = Limits::kForever, .tool_calls = Limits::kUnlimited}});
  session.add_tool("echo");
  session.start("n = 0\nwhile True:\n    n = echo(n) + 1");
  for (auto _ : state) {
    if (session.advance() != Progress::Waiting) return state.SkipWithError("no call");
    const Call& call = session.calls()[0];
    session.reply(call.id, call.args[0]);
  }
}
BENCHMARK(tool_call);

}  // namespace
