// What it costs to save, load and fork a session.
#include <benchmark/benchmark.h>

#include "cloche/cloche.h"

namespace {

using namespace cloche;

constexpr ToolSpec kTools[] = {{"approve"}};
constexpr Limits kLimits{.time = Limits::kForever, .memory = uint64_t{4} << 30};

constexpr std::string_view kSmallScript = R"(
orders = [{"id": n, "customer": f"customer {n}", "total": 40.5 * n} for n in range(1, 6)]

def refund(order):
    if order["total"] > 100 and not approve(order["id"], amount=order["total"]):
        return 0
    return order["total"]

print("refunded", sum(refund(order) for order in orders))
)";

// The same records as in snapshots.py.
std::string script_with(int64_t records) {
  if (records == 0) return std::string(kSmallScript);
  return "rows = [{'id': n, 'name': f'user {n}', 'score': n / 7, 'active': n % 2 == 0, 'tags': "
         "['new', str(n % 50)]}"
         " for n in range(" +
         std::to_string(records) + ")]\napprove(len(rows))";
}

// Times `work` on a session that is waiting for a call, with that many records or the small script.
template <class Work>
void on_paused_session(benchmark::State& state, Work work) {
  SystemHost host;
  Session session(host, {.limits = kLimits});
  session.add_tool(kTools[0].name);
  session.start(script_with(state.range(0)));
  if (session.advance() != Progress::Waiting) return state.SkipWithError("no call");
  std::string bytes = session.dump().bytes;
  for (auto _ : state) {
    if (!work(host, session, bytes)) return state.SkipWithError("it failed");
  }
  state.counters["bytes"] = static_cast<double>(bytes.size());
}

void snapshot_dump(benchmark::State& state) {
  on_paused_session(
      state, [](Host&, Session& session, std::string_view) { return !session.dump().error; });
}

// This and the next include destroying the new session.
void snapshot_load(benchmark::State& state) {
  on_paused_session(state, [](Host& host, Session&, std::string_view bytes) {
    return !Session::load(host, bytes, {.session = {.limits = kLimits}, .tools = kTools}).error;
  });
}

void snapshot_fork(benchmark::State& state) {
  on_paused_session(state, [](Host& host, Session& session, std::string_view) {
    return session.fork(host).has_value();
  });
}

void sizes(benchmark::internal::Benchmark* each) {
  each->ArgName("records")->Arg(0)->Arg(10'000)->Arg(100'000)->Arg(1'000'000)->Unit(
      benchmark::kMicrosecond);
}
BENCHMARK(snapshot_dump)->Apply(sizes);
BENCHMARK(snapshot_load)->Apply(sizes);
BENCHMARK(snapshot_fork)->Apply(sizes);

}  // namespace
