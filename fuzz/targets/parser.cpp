// Any bytes give bytecode that verifies, a well-formed syntax error or a stop, and leak nothing.
// Seeds: statements
#include "compiler/compiler.h"
#include "compiler/disassembler.h"
#include "compiler/verifier.h"
#include "harness.h"

namespace cloche::fuzz {
namespace {

void compile(Meter& meter, std::string_view source, CompileOptions options) {
  Arena arena(meter);
  Diagnostic fault;
  Result<const Program*> result = compile_source(arena, source, options, fault);
  if (result.ok()) {
    const Program& program = *result.take();
    Meter unlimited;
    std::string_view flaw = verify(unlimited, program).take();
    require(flaw.empty(), "the bytecode does not verify", flaw);
    Text listing(unlimited);
    require(disassemble(program, listing).ok() && is_text(listing.view()), "a bad listing");
  } else if (meter.stopped() == Stop::None) {
    require(!fault.message.empty(), "a syntax error has no message");
    require(is_text(fault.message) && is_text(fault.text), "a syntax error is not UTF-8");
    require(fault.line >= 1 && fault.line <= source.size() + 1 && fault.end_line >= fault.line,
            "a syntax error is outside the source", fault.message);
  }
}

}  // namespace

void test(std::string_view input) {
  constexpr CompileOptions kOptions[] = {
      {.mode = CompileMode::Cell},
      {.mode = CompileMode::Module, .drops_function_annotations = true},
      {.mode = CompileMode::Module, .takes_namespace = true},
      {.mode = CompileMode::Cell},
      {.mode = CompileMode::Expression, .takes_namespace = true},
  };
  Meter meter;
  // Some inputs get about as many steps as they need, so that every pass is stopped somewhere.
  bool is_tight = input.size() % 7 == 0;
  meter.start(is_tight ? input.size() : kLimits.steps, kLimits.memory);
  compile(meter, input, kOptions[input.size() % std::size(kOptions)]);
  require(meter.held() == 0, "the meter still holds memory");
}

}  // namespace cloche::fuzz
