#include "cli/runner.h"

#include <algorithm>
#include <csignal>

#include "cli/json.h"

namespace cloche::cli {

namespace {

volatile std::sig_atomic_t interrupted = 0;

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  sigaction(SIGINT, &action, nullptr);
}

// A signal ends it early. So does the cap, in case one came just before.
void sleep_for(double seconds) {
  timespec time{.tv_sec = 0, .tv_nsec = static_cast<long>(std::min(seconds, 0.25) * 1e9)};
  nanosleep(&time, nullptr);
}

}  // namespace

Runner::Runner(const Options& options)
    : json_(options.json),
      trimmer_(options.session.limits.memory),
      session_(*this, options.session) {
  catch_interrupts();
}

void Runner::print(Stream stream, std::string_view text) {
  if (!json_) return SystemHost::print(stream, text);
  (stream == Stream::Stdout ? stdout_ : stderr_).append(text);
}

Host::Poll Runner::poll(int64_t monotonic) {
  constexpr int64_t kFlushInterval = 50'000'000;
  if (monotonic - flushed_at_ > kFlushInterval) {
    flushed_at_ = monotonic;
    std::fflush(stdout);
  }
  trimmer_.poll(monotonic);
  return interrupted != 0 ? Poll::Interrupt : Poll::Continue;
}

Progress Runner::finish() {
  Progress progress = session_.advance();
  for (; progress == Progress::Waiting; progress = session_.advance()) {
    if (double seconds = session_.timeout(); seconds > 0) {
      std::fflush(stdout);
      sleep_for(seconds);
    }
    if (interrupted != 0) session_.interrupt();
  }
  return progress;
}

bool Runner::set_input(const Input& input) {
  // The sandbox's own parser reads it, whatever limit on steps the script is to have.
  std::string name(input.name);
  session_.start(name + " = __import__('json').loads(" + name + ")", {.limits = Limits{}});
  bool is_text = session_.set(name, session_.builder().str(input.json));
  if (finish() == Progress::Finished && is_text) return true;
  std::string reason(is_text ? session_.error().message : "the value is not UTF-8");
  std::fprintf(stderr, "cloche: --input %s needs JSON, with strings in double quotes: %s\n",
               name.c_str(), reason.c_str());
  return false;
}

int Runner::run(std::string_view source, const CellOptions& cell) {
  interrupted = 0;
  session_.start(source, cell);
  Progress progress = finish();
  json_ ? show_json(progress) : show_text(progress);
  std::fflush(stdout);
  if (progress == Progress::Finished) return kSuccess;
  if (progress == Progress::Stopped) return kStopped;
  return static_cast<int>(session_.error().exit_code.value_or(kException) & 0xFF);
}

void Runner::show_text(Progress progress) {
  auto print_line = [&](Stream stream, std::string_view start, std::string_view rest) {
    for (std::string_view part : {start, rest, std::string_view("\n")}) print(stream, part);
  };
  const Error& error = session_.error();
  if (progress == Progress::Finished) {
    Value repr = session_.value();
    if (repr.kind() == Value::Kind::Str) print_line(Stream::Stdout, "", repr.as_text());
    return;
  }
  if (exited()) {
    if (!error.exit_code) print_line(Stream::Stderr, "", error.message);
    return;
  }
  if (progress == Progress::Stopped) {
    std::string place = error.line != 0 ? " at line " + std::to_string(error.line) : "";
    print_line(Stream::Stderr, "Stopped" + place + ": ", error.message);
    if (!error.source_line.empty()) print_line(Stream::Stderr, "    ", error.source_line);
  } else {
    print(Stream::Stderr, error.traceback);
  }
  if (!error.hint.empty()) print_line(Stream::Stderr, "Hint: ", error.hint);
}

void Runner::show_json(Progress progress) {
  const Error& error = session_.error();
  const Usage& usage = session_.usage();
  bool finished = progress == Progress::Finished;
  bool failed = progress == Progress::Failed;
  Value repr = session_.value();

  JsonWriter json;
  json.text("status", finished ? "ok" : failed ? "error" : "stopped");
  json.text_or_null("value", !finished                         ? ""
                             : repr.kind() == Value::Kind::Str ? repr.as_text()
                                                               : "None");
  json.text("stdout", stdout_);
  json.text("stderr", stderr_);
  if (failed) {
    json.open("error");
    json.text("type", error.type);
    json.text("message", error.message);
    error.line != 0 ? json.number("line", uint64_t{error.line}) : json.null("line");
    json.text("traceback", error.traceback);
    json.text_or_null("hint", error.hint);
    json.close();
  } else {
    json.null("error");
  }
  json.text_or_null("stopped_by", name_of(session_.stopped_by()));
  json.open("usage");
  json.number("time", usage.time);
  json.number("steps", usage.steps);
  json.number("peak_memory", usage.peak_memory);
  json.close();
}

}  // namespace cloche::cli
