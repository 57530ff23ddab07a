#include "embed/report.h"

#include <fmt/compile.h>

#include "support/float_text.h"
#include "support/utf8.h"

namespace cloche {

namespace {

std::string_view clipped(std::string_view text) {
  size_t size = std::min<size_t>(text.size(), 1000);
  while (size < text.size() && utf8::is_continuation(text[size])) --size;
  return text.substr(0, size);
}

std::string_view line_of(std::string_view source, uint32_t line) {
  for (; line > 1 && !source.empty(); --line) {
    source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
  }
  source = source.substr(0, source.find('\n'));
  return source.substr(std::min(source.find_first_not_of(" \t\f"), source.size()));
}

// Empty unless `exception` is a SystemExit.
Value exit_code_of(Vm& vm, Instance& exception) {
  if (!has_type(vm, &exception, vm.type(Exc::SystemExit))) return {};
  const ExceptionState& state = *exception_state(&exception);
  Value code = state.details != nullptr ? state.details->get(*"code"_s) : Value();
  if (code.is_empty() && state.args->size == 0) return Value::none();
  if (code.is_empty()) code = state.args->size == 1 ? state.args->at(0) : state.args;
  return code.is_bool() ? Value::small_int(code.is_true() ? 1 : 0) : unwrap(code);
}

std::string size_text(uint64_t bytes) {
  constexpr uint64_t kMegabyte = 1 << 20;
  if (bytes == 0 || bytes % kMegabyte != 0) return fmt::format(FMT_COMPILE("{} bytes"), bytes);
  return fmt::format(FMT_COMPILE("{} MB"), bytes / kMegabyte);
}

std::string seconds_text(double seconds) {
  Meter meter;
  Text text(meter);
  (void)float_text::append(text, seconds, {});  // short enough to need no allocation
  return std::string(text.view()) + " s";
}

std::string stop_message(Stop stop, const api::Limits& limits) {
  switch (stop) {
    case Stop::Time:
      return fmt::format(FMT_COMPILE("the time limit of {} was reached"),
                         seconds_text(std::min(limits.time, limits.wall)));
    case Stop::Wall:
      return fmt::format(FMT_COMPILE("the wall limit of {} was reached while waiting"),
                         seconds_text(limits.wall));
    case Stop::Memory:
      if (limits.memory == api::Limits::kUnlimited) return "memory ran out";
      return fmt::format(FMT_COMPILE("the memory limit of {} was reached"),
                         size_text(limits.memory));
    case Stop::Output:
      return fmt::format(FMT_COMPILE("the output limit of {} was reached"),
                         size_text(limits.output));
    case Stop::Steps:
      return fmt::format(FMT_COMPILE("the limit of {} steps was reached"), limits.steps);
    case Stop::ToolCalls:
      return fmt::format(FMT_COMPILE("the limit of {} tool calls was reached"), limits.tool_calls);
    default:
      return "the host interrupted the script";
  }
}

std::string_view stop_hint(Stop stop) {
  switch (stop) {
    case Stop::Time:
    case Stop::Steps:
      return "Look for a loop that never ends, or do less work in one cell.";
    case Stop::Wall:
      return "Sleep less, or await async tools together with asyncio.gather.";
    case Stop::Memory:
      return "Work on the data in pieces, and del the variables that are no longer needed.";
    case Stop::Output:
      return "Print a summary or a slice, not all the data.";
    case Stop::ToolCalls:
      return "Keep results in variables rather than asking again, or ask for more in each call.";
    default:
      return "The cell did not finish. What it assigned before the interrupt is kept.";
  }
}

}  // namespace

bool is_clean_exit(Vm& vm, Instance& exception) {
  Value code = exit_code_of(vm, exception);
  return code.is_none() || code == Value::small_int(0);
}

void Report::clear() {
  error_ = {};
  parts_ = nullptr;
}

void Report::describe_error(Vm& vm, Instance& exception, Value parts) {
  if (!take_parts(parts)) describe_briefly(vm, exception);
  Value code = exit_code_of(vm, exception);
  if (code.is_small_int()) error_.exit_code = code.as_small_int();
}

bool Report::take_parts(Value parts) {
  std::string_view* texts[] = {&error_.type, &error_.message, &error_.source_line,
                               &error_.traceback, &error_.hint};
  parts_ = parts.as<Tuple>();
  if (parts_ == nullptr || parts_->size != 1 + std::size(texts)) return false;
  Value line = parts_->at(0);
  error_.line = line.is_small_int() ? static_cast<uint32_t>(line.as_small_int()) : 0;
  for (size_t i = 0; i < std::size(texts); ++i) {
    if (const Str* text = unwrap(parts_->at(i + 1)).as<Str>()) *texts[i] = text->view();
  }
  return true;
}

void Report::describe_briefly(Vm& vm, Instance& exception) {
  const ExceptionState& state = *exception_state(&exception);
  Text message(vm.meter());
  bool is_written = write_str(vm, message, &exception).ok();
  error_.type = type_ = clipped(exception.type().name->view());
  error_.message = message_ = is_written ? clipped(message.view()) : "<exception str() failed>";
  traceback_.clear();
  const Traceback* innermost = state.traceback;
  while (innermost != nullptr && innermost->next != nullptr) innermost = innermost->next;
  if (innermost != nullptr) {
    const Code& code = *innermost->code;
    point_at(code, innermost->line);
    traceback_ = fmt::format(FMT_COMPILE("  File \"{}\", line {}, in {}\n    {}\n"),
                             clipped(code.filename->view()), error_.line,
                             clipped(code.name->view()), source_line_);
  }
  error_.traceback = traceback_ += fmt::format(FMT_COMPILE("{}: {}\n"), type_, message_);
}

void Report::describe_value(Value value) {
  const Generator* generator = value.as<Generator>();
  if (generator != nullptr && generator->code_kind() == CodeKind::Coroutine &&
      generator->state == Generator::State::Fresh) {
    error_.hint = "That is a coroutine, and has not run: did you forget to await it?";
  }
}

void Report::describe_unawaited(const Str& tool, uint32_t line) {
  error_.hint = message_ = fmt::format(
      FMT_COMPILE("{}() at line {} is async and has not run: did you forget to await it?"),
      clipped(tool.view()), line);
}

void Report::describe_stop(Stop stop, const api::Limits& limits, const FrameView& frame) {
  error_.message = message_ = stop_message(stop, limits);
  error_.hint = stop_hint(stop);
  if (frame.code != nullptr) point_at(*frame.code, frame.line);
}

void Report::describe_refusal(std::span<const api::Problem> problems, const Code& cell) {
  const api::Problem& first = problems.front();
  error_.type = type_ = first.type;
  error_.message = message_ = first.message;
  point_at(cell, first.line);
  error_.traceback = traceback_ =
      fmt::format(FMT_COMPILE("  File \"{}\", line {}\n    {}\n{}: {}\n"),
                  clipped(cell.filename->view()), first.line, source_line_, type_, message_);
  auto on_own_line = [](const std::string& text) { return text.empty() ? text : text + '\n'; };
  hint_ = on_own_line(first.hint);
  for (const api::Problem& other : problems.subspan(1)) {
    hint_ += fmt::format(FMT_COMPILE("Also at line {}, {}: {}\n"), other.line, other.type,
                         other.message);
    if (hint_.find(other.hint) == hint_.npos) hint_ += on_own_line(other.hint);
  }
  error_.hint = hint_ += "No part of the cell ran.";
}

void Report::point_at(const Code& code, uint32_t line) {
  error_.line = line;
  std::string_view source = code.source != nullptr ? code.source->view() : "";
  error_.source_line = source_line_ = clipped(line_of(source, line));
}

}  // namespace cloche
