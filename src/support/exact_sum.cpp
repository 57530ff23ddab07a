#include "support/exact_sum.h"

#include <cmath>

namespace cloche {
namespace {

// A rounded result, and what the rounding lost.
struct Rounded {
  double value;
  double error;
};

Rounded exact_add(double left, double right) {
  if (std::fabs(left) < std::fabs(right)) std::swap(left, right);
  double sum = left + right;
  return {sum, right - (sum - left)};
}

}  // namespace

Result<bool> ExactSum::add(double term) {
  TRY(parts_.meter().charge(parts_.size() + 1));
  double* kept = parts_.data();
  for (double part : parts_) {
    Rounded sum = exact_add(term, part);
    if (sum.error != 0) *kept++ = sum.error;
    term = sum.value;
  }
  parts_.truncate(kept - parts_.data());
  if (term != 0) TRY(parts_.push(term));
  return std::isfinite(term);
}

double ExactSum::rounded() const {
  Rounded total{0, 0};
  size_t left = parts_.size();
  while (left > 0 && total.error == 0) total = exact_add(total.value, parts_[--left]);
  // What looked like a tie is none when the smaller parts lean the same way as the error.
  if (left > 0 && (parts_[left - 1] < 0) == (total.error < 0)) {
    Rounded neighbour = exact_add(total.value, 2 * total.error);
    if (neighbour.error == 0) return neighbour.value;
  }
  return total.value;
}

double euclidean_norm(std::span<const double> coordinates) {
  double largest = 0;
  bool has_nan = false;
  for (double coordinate : coordinates) {
    has_nan |= std::isnan(coordinate);
    if (std::fabs(coordinate) > largest) largest = std::fabs(coordinate);
  }
  if (std::isinf(largest)) return largest;
  if (has_nan) return NAN;
  if (largest == 0) return 0;

  double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  double squares = 0;
  double lost = 0;
  for (double coordinate : coordinates) {
    coordinate *= scale;
    double square = coordinate * coordinate;
    Rounded sum = exact_add(squares, square);
    squares = sum.value;
    lost += sum.error + std::fma(coordinate, coordinate, -square);
  }
  // One Newton step against the unrounded sum.
  double root = std::sqrt(squares + lost);
  root += (std::fma(-root, root, squares) + lost) / (2 * root);
  return root / scale;
}

}  // namespace cloche
