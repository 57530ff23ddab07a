// Sums of doubles that are rounded only once.
#pragma once

#include <span>

#include "support/vec.h"

namespace cloche {

// Shewchuk's expansion: the total is held exactly, as doubles whose bits do not overlap.
class ExactSum {
 public:
  explicit ExactSum(Meter& meter) : parts_(meter) {}

  // `term` is finite. Gives false when the total overflows, after which it is meaningless.
  Result<bool> add(double term);
  void clear() { parts_.clear(); }
  // The total, rounded to nearest with ties to even.
  double rounded() const;

 private:
  Vec<double, 16> parts_;  // by increasing magnitude
};

// The Euclidean length of a vector, with no overflow or underflow on the way, and correctly rounded
// in all but the rarest cases. An infinity wins over a NaN.
double euclidean_norm(std::span<const double> coordinates);

}  // namespace cloche
