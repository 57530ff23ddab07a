#include <algorithm>

#include "support/ascii.h"
#include "vm/internal.h"

namespace cloche {
namespace {

constexpr size_t kLongestName = 40;
constexpr size_t kEditCost = 2;

size_t substitution_cost(char left, char right) {
  return left == right ? 0 : ascii::to_lower(left) == ascii::to_lower(right) ? 1 : kEditCost;
}

// Levenshtein's, where a change of case costs half.
size_t distance(std::string_view left, std::string_view right) {
  size_t row[kLongestName + 1];
  for (size_t j = 0; j <= right.size(); ++j) row[j] = j * kEditCost;
  for (char letter : left) {
    size_t diagonal = std::exchange(row[0], row[0] + kEditCost);
    for (size_t j = 1; j <= right.size(); ++j) {
      size_t best = std::min(diagonal + substitution_cost(letter, right[j - 1]),
                             std::min(row[j], row[j - 1]) + kEditCost);
      diagonal = std::exchange(row[j], best);
    }
  }
  return row[right.size()];
}

}  // namespace

Result<const Str*> nearest_name(Vm& vm, const Str& wanted, std::span<Str* const> candidates) {
  const Str* nearest = nullptr;
  size_t best = SIZE_MAX;
  for (const Str* candidate : candidates) {
    if (std::max(wanted.size, candidate->size) > kLongestName) continue;
    TRY(vm.charge(1 + wanted.size * candidate->size / 4));
    // At most about a third of the characters may differ.
    size_t allowed = (wanted.size + candidate->size + 3) * kEditCost / 6;
    size_t found = distance(wanted.view(), candidate->view());
    if (found != 0 && found <= allowed && found < best) {
      best = found;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace cloche
