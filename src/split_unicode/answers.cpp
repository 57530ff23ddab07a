// unicode.wasm: the names and the compositions of characters. They would be a quarter of the
// engine's download, and few scripts use them.
#include <cstring>

#include "split_unicode/exchange.h"

#define EXPORTED(name) __attribute__((export_name(#name))) name

namespace unicode = cloche::unicode;

static Exchange exchange;

extern "C" {

Exchange* EXPORTED(question)() { return &exchange; }

void EXPORTED(answer)() {
  auto& [question, points, count, text] = exchange;
  switch (question) {
    case Exchange::Question::Name:
      text = unicode::name_of(points[0]);
      break;
    case Exchange::Question::Lookup:
      points[0] = unicode::lookup(text.view());
      break;
    case Exchange::Question::Composite:
      points[0] = unicode::listed_composite(points[0], points[1]);
      break;
    case Exchange::Question::Decomposition:
      auto [tag, parts] = unicode::listed_decomposition(points[0]);
      CLOCHE_CHECK(parts.size() <= std::size(points));
      text.size = tag.copy(text.letters, sizeof text.letters);
      count = parts.size();
      std::memcpy(points, parts.data(), parts.size_bytes());
  }
}
}
