#include "embed/compiled.h"

#include "compiler/disassembler.h"

namespace cloche::api {

Program Program::compile(std::string_view source, const Limits& limits) {
  constexpr std::string_view kTypes[] = {"SyntaxError", "IndentationError", "TabError"};
  auto made = std::make_shared<Compiled>();
  made->source = source;
  made->meter.start(limits.steps, limits.memory);
  Diagnostic fault;
  if (auto compiled = compile_source(made->arena, made->source, {}, fault); compiled.ok()) {
    made->program = compiled.take();
  } else {
    made->error = {kTypes[static_cast<size_t>(fault.kind)],
                   fault.message,
                   fault.text,
                   fault.line,
                   fault.column,
                   fault.end_line,
                   fault.end_column};
  }
  Program program;
  program.compiled_ = std::move(made);
  return program;
}

bool Program::ok() const { return compiled_->program != nullptr; }

const SyntaxError* Program::error() const {
  return ok() || stopped_by() != Stop::None ? nullptr : &compiled_->error;
}

Stop Program::stopped_by() const { return static_cast<Stop>(compiled_->meter.stopped()); }

std::string_view Program::source() const { return compiled_->source; }

std::string Program::disassemble() const {
  Meter meter;
  Text text(meter);
  if (!ok() || !cloche::disassemble(*compiled_->program, text).ok()) return {};
  return std::string(text.view());
}

}  // namespace cloche::api
