#include "support/unicode.h"

#include <algorithm>

#include "support/utf8.h"

namespace cloche::unicode {
namespace {

// What characters that behave alike have in common. Most fields index a table.
struct Record {
  uint16_t properties;
  uint8_t category;
  uint8_t direction;
  uint8_t width;
  uint8_t combining_class;
  uint8_t case_distances;
  uint8_t number;
};

// From a character to its simple mapping, for each Case.
using CaseDistances = int32_t[4];

struct Expansion {
  char32_t point;
  char32_t mappings[4][3];
};

#include "support/unicode_tables/properties.inc"

const Record& record(char32_t point) {
  if (point > utf8::kMaxCodePoint) point = utf8::kMaxCodePoint;
  size_t branch = kRoots[point >> (kBranchBits + kLeafBits)];
  size_t leaf = kBranches[branch << kBranchBits | (point >> kLeafBits) % (1U << kBranchBits)];
  return kRecords[kLeaves[leaf << kLeafBits | point % (1U << kLeafBits)]];
}

int small_value(char32_t point, Property kind) {
  const Record& found = record(point);
  return (found.properties & kind) != 0 ? static_cast<int>(kNumbers[found.number]) : -1;
}

}  // namespace

std::string_view version() { return kVersion; }

uint16_t properties(char32_t point) { return record(point).properties; }

int decimal_value(char32_t point) { return small_value(point, kDecimal); }
int digit_value(char32_t point) { return small_value(point, kDigit); }
double numeric_value(char32_t point) { return kNumbers[record(point).number]; }

std::string_view category(char32_t point) { return kCategories[record(point).category]; }
std::string_view bidirectional_class(char32_t point) {
  return kDirections[record(point).direction];
}
std::string_view east_asian_width(char32_t point) { return kWidths[record(point).width]; }
uint8_t combining_class(char32_t point) { return record(point).combining_class; }

char32_t simple_case(char32_t point, Case target) {
  const CaseDistances& distances = kCaseDistances[record(point).case_distances];
  return point + static_cast<char32_t>(distances[static_cast<size_t>(target)]);
}

Mapping full_case(char32_t point, Case target) {
  if (!has_any(point, kCaseExpands)) return {{simple_case(point, target)}};
  const Expansion* found = std::ranges::lower_bound(kExpansions, point, {}, &Expansion::point);
  const char32_t* points = found->mappings[static_cast<size_t>(target)];
  return {{points[0], points[1], points[2]}};
}

}  // namespace cloche::unicode
