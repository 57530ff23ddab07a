// Runs every program under a folder and compares what it prints with the .out file beside it.
//
//   language_tests [--collect-always] [--in-parallel] [--dumping | --forking] FOLDER-OR-FILE
//
// With --dumping, the session is dumped and loaded every few steps, and with --forking a fork takes
// its place.
// With --in-parallel, eight threads each run them all, and so race to build the library.
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "cloche/session.h"
#include "cloche/system_host.h"
#include "embed/sandbox.h"

namespace {

namespace api = cloche::api;
namespace fs = std::filesystem;

class RecordingHost : public api::SystemHost {
 public:
  void print(api::Stream stream, std::string_view text) override {
    if (stream == api::Stream::Stdout) printed.append(text);
  }

  std::string printed;
};

enum class Copying : uint8_t { Never, Dumping, Forking };
Copying copying = Copying::Never;

// Short slices at first, and longer ones as a program goes on, so that none takes too many.
uint64_t slice_after(uint64_t slices) { return slices / 64 * (slices / 64) + slices % 3; }

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string first_difference(const std::string& expected, const std::string& printed) {
  std::istringstream wanted_lines(expected);
  std::istringstream printed_lines(printed);
  std::string wanted;
  std::string found;
  while (wanted == found && (wanted_lines || printed_lines)) {
    if (!std::getline(wanted_lines, wanted)) wanted = "(the end)";
    if (!std::getline(printed_lines, found)) found = "(the end)";
  }
  return "expected: " + wanted + "\n printed: " + found;
}

// Empty when the program passes.
std::string fault_of(const fs::path& program) {
  constexpr double kSecondsUnderSanitizers = 280;
  // A pinned clock moves only by sleeping, so a program's timeouts do not race a slow machine.
  constexpr int64_t kNow = 1'800'000'000'000'000'000;
  RecordingHost host;
  api::SessionOptions options{.limits = {.time = kSecondsUnderSanitizers}, .now = kNow};
  api::Session session(host, options);
  session.start(read(program),
                {.filename = program.filename().native(), .last_value = api::LastValue::Drop});
  api::Progress progress = api::Progress::Yielded;
  for (uint64_t slices = 0; progress >= api::Progress::Waiting; ++slices) {
    if (copying == Copying::Forking) session = std::move(session.fork(host)).value();
    if (copying == Copying::Dumping) {
      api::Loaded loaded = api::Session::load(host, session.dump().bytes, {.session = options});
      if (loaded.error) return loaded.error->message + ", after:\n" + host.printed;
      session = std::move(*loaded.session);
    }
    if (copying != Copying::Never) cloche::Sandbox::yield_after(session, slice_after(slices));
    if (progress == api::Progress::Waiting)
      usleep(static_cast<useconds_t>(session.timeout() * 1e6));
    progress = session.advance();
  }
  if (progress != api::Progress::Finished) {
    return std::string(session.error().traceback).append(session.error().message);
  }
  std::string expected = read(fs::path(program).replace_extension(".out"));
  return host.printed == expected ? "" : first_difference(expected, host.printed);
}

struct Run {
  std::vector<fs::path> programs;
  std::atomic<size_t> failures = 0;
};

void* run_all(void* context) {
  Run& run = *static_cast<Run*>(context);
  for (const fs::path& program : run.programs) {
    std::string fault = fault_of(program);
    if (fault.empty()) continue;
    std::cout << "FAILED " + program.native() + "\n" + fault + "\n" << std::flush;
    ++run.failures;
  }
  return nullptr;
}

}  // namespace

int main(int count, char** arguments) {
  Run run;
  std::vector<pthread_t> threads(1);
  for (std::string_view argument : std::span(arguments + 1, arguments + count)) {
    if (argument == "--collect-always") {
      cloche::Sandbox::collect_always = true;
    } else if (argument == "--dumping" || argument == "--forking") {
      copying = argument == "--dumping" ? Copying::Dumping : Copying::Forking;
    } else if (argument == "--in-parallel") {
      threads.resize(8);
    } else if (fs::is_directory(argument)) {
      for (const fs::path& path : fs::recursive_directory_iterator(argument)) {
        if (path.extension() == ".py") run.programs.push_back(path);
      }
    } else {
      run.programs.emplace_back(argument);
    }
  }
  std::ranges::sort(run.programs);

  // The smallest stack that the engine promises to fit.
  constexpr size_t kStackBytes = 512 << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  for (pthread_t& thread : threads) {
    if (pthread_create(&thread, &attributes, run_all, &run) != 0) return 2;
  }
  for (pthread_t thread : threads) pthread_join(thread, nullptr);

  size_t total = run.programs.size() * threads.size();
  std::cout << total - run.failures << " of " << total << " passed\n";
  return run.failures == 0 && !run.programs.empty() ? 0 : 1;
}
