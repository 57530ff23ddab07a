#include "support/unicode_compositions.h"

#include <algorithm>
#include <utility>

namespace cloche::unicode {
namespace {

struct Entry {
  char32_t point;
  uint16_t first_part;
  uint8_t part_count;
  uint8_t tag;
};

struct Composite {
  char32_t first, second, point;
};

#include "support/unicode_tables/normalization.inc"

}  // namespace

Decomposition listed_decomposition(char32_t point) {
  const Entry* entry = std::ranges::lower_bound(kEntries, point, {}, &Entry::point);
  return {kTags[entry->tag], {kParts + entry->first_part, entry->part_count}};
}

char32_t listed_composite(char32_t first, char32_t second) {
  auto key = [](const Composite& composite) {
    return std::pair(composite.first, composite.second);
  };
  std::pair wanted(first, second);
  const Composite* found = std::ranges::lower_bound(kComposites, wanted, {}, key);
  return found != std::end(kComposites) && key(*found) == wanted ? found->point : kNoCharacter;
}

}  // namespace cloche::unicode
