// Checking a cell before it runs, and refusing it.
#include "embed/doubts.h"
#include "embed/sandbox.h"

namespace cloche {

namespace {

// Wording the problems is not the script's own work, so its `steps` limit does not apply.
constexpr uint64_t kStepsToWord = 100'000'000;

// From a row of _prelude.checking.confirm.
api::Problem to_problem(const Tuple& row) {
  auto text = [&](size_t index) { return std::string(unwrap(row.at(index)).as<Str>()->view()); };
  return {text(1), text(2), static_cast<uint32_t>(row.at(0).as_small_int()), text(3)};
}

}  // namespace

std::vector<api::Problem> Sandbox::review(api::Preflight level, api::CallChecker* checker) {
  std::vector<api::Problem> problems;
  if (!is_ready_to_run() || is_from_bytes_) return problems;
  Doubts doubts(machine_);
  const Code& code = *top_level_->code;
  bool is_done =
      doubt_imports(machine_, code, doubts).ok() &&
      (level == api::Preflight::Imports || doubt_uses(*this, code, checker, doubts).ok());
  if (!is_done) exception_ = machine_.raised();
  if (!is_done || doubts.list() == nullptr) return problems;

  if (const List* rows = confirm(*doubts.list())) {
    for (Value row : rows->items) problems.push_back(to_problem(*row.as<Tuple>()));
  }
  return problems;
}

const List* Sandbox::confirm(List& doubts) {
  machine_.begin(kStepsToWord, limits_.memory);
  Result<Value> function = machine_.resolve("_prelude.checking.confirm"_library);
  const Value arguments[] = {&doubts};
  bool has_begun = function.ok() && machine_.start(function.take(), arguments).ok();
  Halt halt = has_begun ? Halt::Paused : Halt::Failed;
  while (halt == Halt::Paused) halt = machine_.run();
  const List* rows = halt == Halt::Finished ? machine_.result().as<List>() : nullptr;
  if (halt == Halt::Failed) exception_ = machine_.raised();
  machine_.reset();
  if (halt == Halt::Waiting) abandon_calls();
  if (machine_.meter().stopped() == Stop::None) machine_.begin(limits_.steps, limits_.memory);
  return rows;
}

bool Sandbox::is_ready_to_run() {
  return stage_ == Stage::Loaded && exception_ == nullptr &&
         machine_.meter().stopped() == Stop::None;
}

void Sandbox::refuse(std::span<const api::Problem> problems) {
  if (problems.empty() || !is_ready_to_run()) return;
  report_.describe_refusal(problems, *top_level_->code);
  end(api::Progress::Failed);
}

std::vector<api::Problem> Sandbox::check(std::string_view source, api::CallChecker* checker) {
  start(source, nullptr, {});
  std::vector<api::Problem> problems = review(api::Preflight::Names, checker);
  if (is_ready_to_run()) {
    end(api::Progress::Finished);
    return problems;
  }
  // All that is left of this cell is to describe its syntax error or its stop.
  while (advance() == api::Progress::Yielded) continue;
  const api::Error& fault = error();
  return {
      {std::string(fault.type), std::string(fault.message), fault.line, std::string(fault.hint)}};
}

namespace api {

std::vector<Problem> Session::check(std::string_view source, CallChecker* checker) {
  return sandbox_->check(source, checker);
}

std::vector<Problem> Session::review(Preflight level, CallChecker* checker) {
  return sandbox_->review(level, checker);
}

void Session::refuse(std::span<const Problem> problems) { sandbox_->refuse(problems); }

}  // namespace api

}  // namespace cloche
