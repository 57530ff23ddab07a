#include "embed/compiled.h"
#include "embed/sandbox.h"

namespace cloche::api {

static_assert(static_cast<int>(Stop::Interrupt) == static_cast<int>(cloche::Stop::Interrupt));

std::string_view name_of(Stop stop) {
  constexpr std::string_view kNames[] = {"",       "time",  "wall",       "memory",
                                         "output", "steps", "tool_calls", "interrupt"};
  return kNames[static_cast<size_t>(stop)];
}

Session::Session(Host& host, SessionOptions options)
    : sandbox_(std::make_unique<Sandbox>(host, std::move(options))) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

bool Session::add_tool(std::string_view name, ToolKind kind) {
  sandbox_->clear_idle_stop();
  return sandbox_->add_tool(name, kind).ok();
}

bool Session::add_error(std::string_view name, std::string_view base) {
  sandbox_->clear_idle_stop();
  return sandbox_->add_error(name, base).ok();
}

Builder Session::builder() {
  sandbox_->clear_idle_stop();
  return Builder(*sandbox_);
}

bool Session::set(std::string_view name, Value value) {
  cloche::Value key = sandbox_->value_of(builder().str(name));
  cloche::Value item = sandbox_->value_of(value);
  // Variables may fill only half of the memory that is kept for loading a cell, or no `del` could
  // ever load. It is not none, since a host may give the same inputs to every cell.
  Meter& meter = sandbox_->machine().meter();
  if (meter.held() / 2 > meter.memory_limit() - meter.memory_limit() / 128) {
    (void)meter.stop(cloche::Stop::Memory);
    return false;
  }
  Result<Dict*> globals = sandbox_->globals();
  return !key.is_empty() && !item.is_empty() && globals.ok() &&
         globals.take()->set(sandbox_->machine(), key, item).ok();
}

Value Session::get(std::string_view name) const { return sandbox_->handle(sandbox_->get(name)); }

std::vector<Variable> Session::variables() const { return sandbox_->variables(); }

void Session::start(std::string_view source, const CellOptions& options) {
  sandbox_->start(source, nullptr, options);
}

void Session::start(const Program& program, const CellOptions& options) {
  sandbox_->start(program.source(), program.compiled_->program, options);
}

void Session::start_completion(std::string_view text, const CellOptions& options) {
  sandbox_->start_completion(text, options);
}

Progress Session::advance() { return sandbox_->advance(); }

Progress Session::progress() const { return sandbox_->progress(); }

void Session::interrupt() { sandbox_->interrupt(); }

std::span<const Call> Session::calls() const { return sandbox_->calls(); }

std::span<const uint64_t> Session::cancelled() const { return sandbox_->cancelled(); }

double Session::timeout() const { return sandbox_->timeout(); }

bool Session::reply(uint64_t call, Value value) {
  return sandbox_->answer(call, ToolCall::State::Returned, sandbox_->value_of(value));
}

bool Session::fail(uint64_t call, std::string_view type, std::span<const Value> args) {
  Type* error = sandbox_->find_error(type);
  Value tuple = builder().tuple(args.size());
  if (error == nullptr || !tuple) return false;
  for (size_t i = 0; i < args.size(); ++i) {
    if (!builder().put(tuple, i, args[i])) return false;
  }
  Result<Instance*> exception =
      sandbox_->make_error(*error, *sandbox_->value_of(tuple).as<Tuple>());
  return exception.ok() && sandbox_->answer(call, ToolCall::State::Raised, exception.take());
}

bool Session::fail(uint64_t call, std::string_view type, std::string_view message) {
  Value text = builder().str(message);
  return fail(call, type, {&text, 1});
}

void Session::finish() { sandbox_->finish(); }

void Session::pause() { sandbox_->stop_clocks(); }

void Session::resume() { sandbox_->restart_clocks(); }

void Session::charge_time(double seconds) { sandbox_->charge_time(seconds); }

Value Session::value() const { return sandbox_->handle(sandbox_->value()); }

const Error& Session::error() const { return sandbox_->error(); }

Stop Session::stopped_by() const { return static_cast<Stop>(sandbox_->stopped_by()); }

const Usage& Session::usage() const { return sandbox_->usage(); }

}  // namespace cloche::api
