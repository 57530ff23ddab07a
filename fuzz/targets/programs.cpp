// Generated programs, valid and ill-behaved, end within their limits in a session that still works.
// Seeds: choices
#include "embed/sandbox.h"
#include "grammar.h"
#include "harness.h"

namespace cloche::fuzz {

void test(std::string_view input) {
  static const Grammar kGrammar(Grammar::Dialect::Wild);
  static const auto kSetting = api::Program::compile(read_file("scripts/setting.py"));
  static const auto kMischief = api::Program::compile(read_file("scripts/mischief.py"));
  std::string source = kGrammar.program(input);
  describe_input(source);

  Sandbox::collect_always = false;
  Trial trial;
  trial.prepare(kSetting);
  trial.prepare(kMischief);
  api::Limits limits = kLimits;
  if (input.size() % 7 == 0) limits.memory = 256 << 10;
  if (input.size() % 11 == 0) limits.steps = 3 * source.size();
  // ASan then sees an object that the collector missed.
  Sandbox::collect_always = input.size() % 5 == 0;
  trial.run(source, {.limits = limits});
  Sandbox::collect_always = false;

  // Every statement catches all but SystemError.
  const api::Error& error = trial.session.error();
  require(error.type != "SystemError", "the engine raised SystemError", error.traceback);
  require(error.type != "SyntaxError", "the program was refused", error.traceback);
  trial.require_recovery();
}

}  // namespace cloche::fuzz
