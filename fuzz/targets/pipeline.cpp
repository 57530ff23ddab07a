// Any source is checked and run under limits, and leaves a session that still works.
// Seeds: programs
#include "harness.h"
#include "source_mutator.h"

namespace cloche::fuzz {

void test(std::string_view input) {
  // The size chooses the options, so that a script is an input as it stands.
  api::Limits limits = kLimits;
  if (input.size() % 7 == 0) limits.memory = 128 << 10;
  Trial trial(limits);
  if (input.size() % 5 == 0) {
    for (const api::Problem& problem : trial.session.check(input)) {
      require(is_text(problem.message) && is_text(problem.hint), "a problem is not UTF-8");
    }
  }
  auto last_value = input.size() % 3 == 0 ? api::LastValue::Repr : api::LastValue::Keep;
  trial.run(input, {.last_value = last_value});
  const api::Error& error = trial.session.error();
  require(error.type != "SystemError" || input.find("SystemError") != std::string_view::npos,
          "the engine raised SystemError", error.traceback);
  trial.require_recovery();
}

}  // namespace cloche::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return cloche::fuzz::mutate_source(data, size, capacity, seed);
}
