// Generated programs print what they print on CPython.
// Seeds: choices
#include "comparison.h"
#include "grammar.h"

namespace cloche::fuzz {

void test(std::string_view input) {
  static const Grammar kGrammar(Grammar::Dialect::Portable);
  static Comparison comparison("setting.py");
  comparison.require_same(kGrammar.program(input));
}

}  // namespace cloche::fuzz
