#define DOCTEST_CONFIG_IMPLEMENT
#include "harness.h"

#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "cloche/system_host.h"

namespace cloche::sweeps {

namespace fs = std::filesystem;

std::string VirtualHost::time_zone(std::string_view name) {
  return api::SystemHost().time_zone(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(fs::path(CLOCHE_TESTS_FOLDER) / path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<Script> scripts_in(const std::string& folder) {
  std::vector<Script> scripts;
  for (fs::path path : fs::recursive_directory_iterator(fs::path(CLOCHE_TESTS_FOLDER) / folder)) {
    if (path.extension() != ".py") continue;
    std::string name = path.lexically_relative(CLOCHE_TESTS_FOLDER);
    scripts.push_back({name, read_file(name), read_file(path.replace_extension(".out"))});
  }
  REQUIRE(!scripts.empty());
  std::ranges::sort(scripts, {}, &Script::name);
  return scripts;
}

std::string run(api::Session& session, VirtualHost& host, std::string_view source,
                const api::Limits& limits, std::string_view path) {
  host.printed.clear();
  session.start(source, {.filename = path.substr(path.rfind('/') + 1), .limits = limits});
  api::Progress progress = api::Progress::Waiting;
  while ((progress = session.advance()) == api::Progress::Waiting) {
    for (const api::Call& call : session.calls()) session.reply(call.id, call.args[0]);
    if (!session.calls().empty()) continue;
    host.elapsed += static_cast<int64_t>(std::ceil(session.timeout() * 1e9));
  }
  if (progress == api::Progress::Stopped) return std::string(name_of(session.stopped_by()));
  return progress == api::Progress::Finished ? "ok" : std::string(session.error().type);
}

void require_to_run(api::Session& session, VirtualHost& host, std::string_view source) {
  std::string outcome = run(session, host, source);
  INFO(std::string(session.error().traceback));
  REQUIRE(outcome == "ok");
}

std::mt19937 seeded_random() { return std::mt19937(doctest::getContextOptions()->rand_seed); }

}  // namespace cloche::sweeps

// Every sweep runs on the smallest stack that the engine promises to fit.
int main(int count, char** arguments) {
  constexpr size_t kStackBytes = 512 << 10;
  struct Run {
    doctest::Context context;
    int status = 0;
  } run{doctest::Context(count, arguments)};
  auto run_tests = [](void* pointer) -> void* {
    Run& run = *static_cast<Run*>(pointer);
    run.status = run.context.run();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run_tests, &run) != 0) return 2;
  pthread_join(thread, nullptr);
  return run.status;
}
