// A stored snapshot, changed in any way and given the right checksum, is refused or runs safely.
// Seeds: choices
#include "../../tests/snapshots/scenario.h"
#include "harness.h"

namespace cloche::fuzz {
namespace {

constexpr size_t kEditSize = 4;

struct Original {
  std::string graph;
  api::Program next_cell;
};

std::vector<Original> read_originals() {
  std::vector<Original> originals;
  for (const stored::Scenario& scenario : stored::Scenario::all_under("tests/snapshots")) {
    originals.push_back({stored::graph_of(stored::read(scenario.beside(".snapshot"))),
                         api::Program::compile(scenario.next_cell)});
    require(!originals.back().graph.empty(), "a stored snapshot does not open");
  }
  return originals;
}

// Most bytes are a whole number or reference, so small changes get furthest.
void apply(std::string_view edit, std::string& graph) {
  auto byte = [&](size_t at) -> size_t { return static_cast<uint8_t>(edit[at]); };
  size_t at = (byte(0) | byte(1) << 8) % graph.size();
  size_t near = (at + byte(3)) % graph.size();
  switch (byte(2) % 8) {
    case 0:
      graph[at] = static_cast<char>(graph[at] + byte(3) % 5 - 2);
      break;
    case 1:
      graph[at] = static_cast<char>(graph[at] + 4 * (byte(3) % 9 - 4));
      break;
    case 2:
      std::swap(graph[at], graph[near]);
      break;
    case 3:
      graph.replace(at, 2, graph.substr(near, 2));
      break;
    case 4:
      // One number becomes a large one.
      graph.insert(at, byte(3) % 9 + 1, '\xFF');
      break;
    case 5:
      graph.replace(at, 1 + byte(3) % 3, 1, edit[3]);
      break;
    default:
      graph[at] = edit[3];
  }
}

void finish(Trial& trial) {
  if (trial.session.progress() == api::Progress::Waiting) trial.serve();
  trial.finish();
}

}  // namespace

void test(std::string_view input) {
  static const std::vector<Original> kOriginals = read_originals();
  static const auto kProbe = api::Program::compile(read_file("scripts/probing.py"));
  if (input.empty()) return;
  const Original& original = kOriginals[static_cast<uint8_t>(input[0]) % kOriginals.size()];
  std::string graph = original.graph;
  for (input.remove_prefix(1); input.size() >= kEditSize; input.remove_prefix(kEditSize))
    apply(input, graph);

  Trial trial;
  api::LoadOptions options{.session = {.limits = kLimits}, .tools = stored::kTools};
  api::Loaded loaded =
      api::Session::load(trial.host, snapshot::seal({.graph = graph}, {}), options);
  if (loaded.error) return require(is_text(loaded.error->message), "an error's text is not UTF-8");
  std::optional<api::Session> fork = loaded.session->fork(trial.host);
  trial.session = std::move(fork && input.size() % 2 == 1 ? *fork : *loaded.session);
  trial.session.add_error("Refused");
  finish(trial);
  for (const api::Program* cell : {&original.next_cell, &kProbe}) {
    trial.session.start(*cell);
    trial.finish();
  }
  api::Session::load(trial.host, trial.session.dump().bytes, options);
}

}  // namespace cloche::fuzz

// Each edit that is kept is another chance of being refused, so an input has only a few.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  using cloche::fuzz::kEditSize;
  std::minstd_rand random(seed);
  size_t kept = size == 0 || random() % 2 == 0 ? 0 : std::min<size_t>((size - 1) / kEditSize, 3);
  size_t start = size == 0 ? 0 : 1 + kept * kEditSize;
  size_t end = std::min(capacity, 1 + (kept + 1) * kEditSize + random() % 2);
  for (size_t at = start; at < end; ++at) data[at] = static_cast<uint8_t>(random() >> 8);
  return end;
}
