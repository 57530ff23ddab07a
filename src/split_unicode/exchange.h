// What JavaScript carries from cloche.wasm to unicode.wasm, and back with the answer in it.
#pragma once

#include "support/unicode_compositions.h"

struct Exchange {
  enum class Question : uint8_t { Name, Lookup, Composite, Decomposition };

  Question question = Question::Name;
  char32_t points[32] = {};
  size_t count = 0;
  cloche::unicode::Name text = {};
};
