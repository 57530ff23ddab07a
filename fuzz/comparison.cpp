#include "comparison.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

namespace cloche::fuzz {
namespace {

// Default reprs differ in their addresses.
std::string without_addresses(std::string text) {
  constexpr std::string_view kStart = " at 0x";
  for (size_t at = 0; (at = text.find(kStart, at)) != std::string::npos;) {
    at += kStart.size();
    text.erase(at, text.find_first_not_of("0123456789abcdef", at) - at);
  }
  return text;
}

std::string first_difference(std::string_view ours, std::string_view theirs) {
  size_t at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
  size_t start = at == 0 ? 0 : ours.rfind('\n', at - 1) + 1;
  auto line = [start](std::string_view text) {
    return std::string(text.substr(start, text.find('\n', start) - start));
  };
  return " cloche: " + line(ours) + "\nCPython: " + line(theirs);
}

void report_difference(const std::string& difference, const std::string& cell) {
  const char* folder = std::getenv("CLOCHE_FUZZ_DIFFERENCES");
  if (folder == nullptr) fail("cloche and CPython differ", difference);
  std::string name = std::to_string(std::hash<std::string>{}(difference));
  std::ofstream file(std::string(folder) + "/" + name, std::ios::binary);
  file << difference << "\n\n" << cell << std::flush;
  require(file.good(), "a difference could not be written", difference);
}

}  // namespace

Comparison::Comparison(const std::string& script)
    : path_("fuzz/scripts/" + script),
      script_(api::Program::compile(read_file("scripts/" + script))) {}

void Comparison::require_same(const std::string& cell) {
  describe_input(cell);
  Trial trial;
  trial.prepare(script_);
  api::Progress progress = trial.run(cell, {.last_value = api::LastValue::Drop});
  if (progress == api::Progress::Stopped) return;
  require(progress == api::Progress::Finished, "a cell raised", trial.session.error().traceback);
  std::optional<std::string> reply = ask_oracle(cell);
  if (!reply) return;
  std::string ours = without_addresses(trial.host.printed);
  std::string theirs = without_addresses(*reply);
  if (ours != theirs) report_difference(first_difference(ours, theirs), cell);
}

void Comparison::start_oracle() {
  int requests[2];
  int replies[2];
  require(pipe2(requests, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0, "no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, replies[1], STDOUT_FILENO);
  const char* arguments[] = {".venv/bin/python", "-IB", "fuzz/oracle.py", path_.c_str(), nullptr};
  const char* environment[] = {"TZ=UTC", nullptr};
  int error = posix_spawn(&oracle_, arguments[0], &actions, nullptr, const_cast<char**>(arguments),
                          const_cast<char**>(environment));
  posix_spawn_file_actions_destroy(&actions);
  close(requests[0]);
  close(replies[1]);
  requests_ = fdopen(requests[1], "w");
  replies_ = fdopen(replies[0], "r");
  require(error == 0 && std::fgetc(replies_) == '!', "this target needs CPython 3.14 in .venv");
}

void Comparison::end_oracle() {
  if (oracle_ == 0) return;
  std::fclose(requests_);
  std::fclose(replies_);
  waitpid(std::exchange(oracle_, 0), nullptr, 0);
}

std::optional<std::string> Comparison::ask_oracle(const std::string& cell) {
  if (oracle_ == 0) start_oracle();
  std::fprintf(requests_, "%zu\n", cell.size());
  std::fwrite(cell.data(), 1, cell.size(), requests_);
  std::fflush(requests_);
  char header[32];
  if (std::fgets(header, sizeof header, replies_) != nullptr) {
    std::string reply(std::stoul(header), '\0');
    if (std::fread(reply.data(), 1, reply.size(), replies_) == reply.size()) return reply;
  }
  std::fputs("CPython gave up on an input\n", stderr);
  end_oracle();
  return {};
}

}  // namespace cloche::fuzz
