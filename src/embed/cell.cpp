// The life of one cell, from its source to its value, error or stop.
#include "builtins/library.h"
#include "builtins/modules/host/keeping.h"
#include "builtins/modules/host/survey.h"
#include "compiler/compiler.h"
#include "embed/sandbox.h"

namespace cloche {

using api::Progress;

int64_t Sandbox::nanoseconds(double seconds) {
  if (!(seconds > 0)) return 0;
  return seconds < 4e9 ? static_cast<int64_t>(seconds * 1e9) : kForever;
}

Sandbox::Sandbox(api::Host& host, api::SessionOptions&& options)
    : host_(host), options_(std::move(options)), machine_(builtin_library(), this) {
  machine_.meter().set_poll([](void* self) { return static_cast<Sandbox*>(self)->poll(); }, this);
  machine_.begin(Meter::kUnlimited, options_.limits.memory);
  if (collect_always) machine_.collect_always();
}

void Sandbox::start(std::string_view source, const Program* program,
                    const api::CellOptions& options) {
  if (stage_ != Stage::Idle) {
    machine_.reset();
    end(Progress::Stopped);
  }
  limits_ = options.limits.value_or(options_.limits);
  last_value_ = options.last_value;
  value_ = {};
  forms_ = nullptr;
  report_.clear();
  stopped_by_ = Stop::None;
  usage_ = {};
  interrupted_.store(false, std::memory_order_relaxed);
  is_from_bytes_ = false;
  apply_limits(host_.monotonic());
  stage_ = Stage::Loaded;
  if (!load(source, program, options.filename).ok()) exception_ = machine_.raised();
}

void Sandbox::apply_limits(int64_t started) {
  output_left_ = limits_.output;
  calls_left_ = limits_.tool_calls;
  started_ = started;
  time_limit_ = nanoseconds(limits_.time);
  wall_deadline_ = started_ + nanoseconds(limits_.wall);

  auto highest = static_cast<uint32_t>(std::min<uint64_t>(limits_.recursion, INT32_MAX));
  machine_.highest_recursion_limit = highest;
  wanted_recursion_limit_ = machine_.recursion_limit;
  machine_.recursion_limit = std::min(wanted_recursion_limit_, highest);
  machine_.begin(limits_.steps, limits_.memory);
}

void Sandbox::start_completion(std::string_view text, const api::CellOptions& options) {
  start("[]", nullptr, options);
  if (Result<Str*> made = make_str(text); made.ok()) to_complete_ = made.take();
}

Status Sandbox::load(std::string_view source, const Program* program, std::string_view filename) {
  Dict& variables = *TRY(globals());
  ProgramOrigin origin{.filename = filename};
  top_level_ = TRY(program != nullptr ? load_program(machine_, *program, variables, origin)
                                      : load_source(machine_, source, {}, variables, origin));
  return {};
}

Sandbox::Next Sandbox::enter_script() {
  if (!arrivals().empty()) {
    return enter(Stage::Inputs, "_prelude.tools.receive"_library, {arrivals().take()});
  }
  if (to_complete_ != nullptr) {
    return enter(Stage::Script, "_prelude.guidance.complete"_library, {globals_, to_complete_});
  }
  bool awaits = top_level_->code->shape.kind == CodeKind::Coroutine;
  stage_ = awaits ? Stage::MakingCoroutine : Stage::Script;
  return machine_.start(std::exchange(top_level_, nullptr)).ok() ? Next() : after_failure();
}

Stop Sandbox::poll() {
  if (stage_ == Stage::Idle && !loading_until_) return Stop::None;
  int64_t now = host_.monotonic();
  api::Host::Poll wish = host_.poll(now);
  if (wish == api::Host::Poll::Interrupt || interrupted_.load(std::memory_order_relaxed)) {
    return Stop::Interrupt;
  }
  if (loading_until_) return now >= *loading_until_ ? Stop::Time : Stop::None;
  if (paused_at_) return now >= wall_deadline_ ? Stop::Wall : Stop::None;
  if (wish == api::Host::Poll::Yield) machine_.request_pause();
  return now - started_ >= time_limit_ || now >= wall_deadline_ ? Stop::Time : Stop::None;
}

Progress Sandbox::advance() {
  if (stage_ == Stage::Idle) return progress_;
  Next next = resume();
  while (!next) next = after(machine_.run());
  return *next;
}

Progress Sandbox::progress() const {
  if (stage_ == Stage::Idle) return progress_;
  return wait_ != Wait::Nothing ? Progress::Waiting : Progress::Yielded;
}

Status Sandbox::keep_open_calls() {
  for (const api::Call& listed : new_calls_) {
    if (ToolCall* call = find_call(listed.id)) TRY(keep_arguments(machine_, *call));
  }
  return {};
}

Sandbox::Next Sandbox::resume() {
  // It fails only for a stop, which is seen below.
  if (open_calls() != 0) (void)keep_open_calls();
  new_calls_.clear();
  if (interrupted_.load(std::memory_order_relaxed)) (void)machine_.meter().stop(Stop::Interrupt);
  if (paused_at_) {
    int64_t now = host_.monotonic();
    started_ += now - *paused_at_;
    paused_at_ = now;
    if (now >= wall_deadline_) {
      (void)machine_.meter().stop(wait_ != Wait::Nothing ? Stop::Wall : Stop::Time);
    }
  }
  if (machine_.meter().stopped() != Stop::None) return end_stopped();
  if (stage_ != Stage::Report && exception_ != nullptr) return after_failure();
  if (stage_ == Stage::Loaded) return enter_script();
  if (wait_ != Wait::Nothing) {
    cancelled_.truncate(0);
    forms_ = nullptr;
    if (!answered()) {
      if (*paused_at_ < wake_at_) return Progress::Waiting;
      // Rounding up makes sure that a timer which was waited for is due.
      slept_ = std::min(slept_ + nanoseconds(wait_seconds_ + 0.5e-9), kForever - 1);
    }
    machine_.reply(wake(machine_));
  }
  paused_at_.reset();
  return {};
}

Sandbox::Next Sandbox::after(Halt halt) {
  switch (halt) {
    case Halt::Finished:
      return after_return(machine_.result());
    case Halt::Waiting:
      return wait_for_host();
    case Halt::Paused:
      return pause(Progress::Yielded);
    default:
      return after_failure();
  }
}

Sandbox::Next Sandbox::after_return(Value result) {
  switch (stage_) {
    case Stage::Inputs:
      return enter_script();
    case Stage::MakingCoroutine:
      return enter(Stage::Script, "asyncio._runners.run_top_level"_library, {result});
    case Stage::Script:
      value_ = last_value_ == api::LastValue::Drop ? Value::none() : result;
      report_.describe_value(value_);
      if (!warn_of_unawaited().ok()) return end_stopped();
      if (!unawaited_.empty()) {
        report_.describe_unawaited(*unawaited_[0]->tool->name, unawaited_[0]->line);
      }
      unawaited_.clear();
      if (last_value_ == api::LastValue::Repr && !value_.is_none()) {
        return enter(Stage::Repr, "builtins.repr"_library, {value_});
      }
      return deliver_value();
    case Stage::Repr:
      value_ = result;
      return end(Progress::Finished);
    case Stage::Forms:
      forms_ = result.as<Dict>();
      return deliver_value();
    default:
      report_.describe_error(machine_, *exception_, result);
      return end(Progress::Failed);
  }
}

Sandbox::Next Sandbox::deliver_value() {
  Result<List*> formless = survey(machine_, {&value_, 1}, forms_);
  if (!formless.ok()) return end_stopped();
  if (formless.take() == nullptr || stage_ == Stage::Forms) return end(Progress::Finished);
  return enter(Stage::Forms, "_prelude.tools.forms_of"_library, {value_});
}

Sandbox::Next Sandbox::after_failure() {
  if (machine_.meter().stopped() != Stop::None) return end_stopped();
  if (exception_ == nullptr) exception_ = machine_.raised();
  CLOCHE_CHECK(exception_ != nullptr);
  machine_.reset();
  value_ = {};
  report_.clear();
  if (stage_ == Stage::Report) {
    report_.describe_error(machine_, *exception_, Value::none());
    return end(Progress::Failed);
  }
  // The exception is the cell's outcome even if the warning passes the output limit.
  (void)warn_of_unawaited();
  if (is_clean_exit(machine_, *exception_)) {
    value_ = Value::none();
    report_.describe_clean_exit();
    return end(Progress::Finished);
  }
  usage_.steps = machine_.meter().steps();
  usage_.peak_memory = machine_.meter().peak();
  machine_.begin(std::max(limits_.steps, kStepsToReport), limits_.memory);
  return enter(Stage::Report, "_prelude.errors.report"_library, {exception_});
}

Sandbox::Next Sandbox::enter(Stage stage, const LibraryName& function,
                             std::initializer_list<Value> arguments) {
  stage_ = stage;
  Result<Value> callee = machine_.resolve(function);
  if (callee.ok() && machine_.start(callee.take(), {arguments.begin(), arguments.size()}).ok()) {
    return {};
  }
  return after_failure();
}

Sandbox::Next Sandbox::wait_for_host() {
  if (!deliver_calls().ok()) return end_stopped();
  pause(Progress::Waiting);
  wake_at_ = *paused_at_ + nanoseconds(wait_seconds_);
  return Progress::Waiting;
}

Status Sandbox::deliver_calls() {
  for (; delivered_ < calls_.size(); ++delivered_) {
    ToolCall* call = calls_[delivered_];
    if (call == nullptr) continue;
    call->forms = forms_;
    TRY(list_call(*call));
  }
  return {};
}

Status Sandbox::list_call(ToolCall& call) {
  if (!call.surveyed) {
    const Value roots[] = {call.arguments, call.keywords};
    TRY(survey(machine_, roots, forms_));
  }
  // Filled in place, since copying a struct whose fields were just stored stalls the processor.
  api::Call& listed = *TRY(new_calls_.extend(1));
  listed.id = call.id;
  listed.tool = call.tool->index;
  listed.name = call.tool->name->view();
  listed.args = handle(Value(call.arguments));
  listed.keywords = handle(Value(call.keywords));
  listed.line = call.line;
  return {};
}

Progress Sandbox::pause(Progress progress) {
  paused_at_ = host_.monotonic();
  return progress;
}

void Sandbox::finish() {
  if (stage_ == Stage::Idle) return;
  machine_.reset();
  value_ = Value::none();
  forms_ = nullptr;
  put_back(machine_);
  end(Progress::Finished);
}

void Sandbox::stop_clocks() {
  if (!paused_at_ || clocks_stopped_at_) return;
  clocks_stopped_at_ = host_.monotonic();
  record_usage();
}

void Sandbox::restart_clocks() {
  if (!clocks_stopped_at_) return;
  int64_t length = host_.monotonic() - *std::exchange(clocks_stopped_at_, {});
  skipped_ += length;
  wall_deadline_ += length;
  wake_at_ += length;
}

void Sandbox::charge_time(double seconds) {
  if (!paused_at_) return;
  started_ -= std::min(nanoseconds(seconds), kForever / 2 - (*paused_at_ - started_));
}

double Sandbox::timeout() const {
  if (wait_ == Wait::Nothing || answered() || interrupted_.load(std::memory_order_relaxed))
    return 0;
  int64_t left = std::min(wake_at_, wall_deadline_) - host_.monotonic();
  if (left > kForever / 2) return api::Limits::kForever;
  return left > 0 ? static_cast<double>(left) / 1e9 : 0;
}

bool Sandbox::answer(uint64_t id, ToolCall::State state, Value outcome) {
  ToolCall* call = find_call(id);
  return call != nullptr && !outcome.is_empty() && settle(machine_, *call, state, outcome).ok();
}

Progress Sandbox::end_stopped() {
  stopped_by_ = machine_.meter().stopped();
  value_ = {};
  forms_ = nullptr;
  report_.describe_stop(stopped_by_, limits_, machine_.guest_frame(0));
  machine_.reset();
  return end(Progress::Stopped);
}

void Sandbox::record_usage() {
  Meter& meter = machine_.meter();
  usage_.time =
      static_cast<double>((paused_at_ ? *paused_at_ : host_.monotonic()) - started_) / 1e9;
  if (stage_ != Stage::Report) usage_.steps = meter.steps();
  usage_.peak_memory = std::max(usage_.peak_memory, meter.peak());
}

Progress Sandbox::end(Progress progress) {
  record_usage();
  if (machine_.recursion_limit == machine_.highest_recursion_limit) {
    machine_.recursion_limit = std::max(machine_.recursion_limit, wanted_recursion_limit_);
  }
  stage_ = Stage::Idle;
  top_level_ = nullptr;
  to_complete_ = nullptr;
  exception_ = nullptr;
  paused_at_.reset();
  clocks_stopped_at_.reset();
  new_calls_.clear();
  if (progress == Progress::Stopped) put_back(machine_);
  abandon_calls();
  // In a heap that was over the limit, what this cell dropped may be all the room there is.
  bool was_full = stopped_by_ == Stop::None && machine_.heap().live() > options_.limits.memory;
  // Too much live data is for the next cell to meet.
  if (was_full || stopped_by_ == Stop::Memory || machine_.heap().wants_collection()) {
    (void)machine_.collect();
  }
  machine_.begin(Meter::kUnlimited, options_.limits.memory);
  return progress_ = progress;
}

void Sandbox::clear_idle_stop() {
  if (stage_ == Stage::Idle && machine_.meter().stopped() != Stop::None) {
    machine_.begin(Meter::kUnlimited, options_.limits.memory);
  }
}

}  // namespace cloche
