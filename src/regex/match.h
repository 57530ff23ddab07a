// What a matcher is asked and what it answers. Every position is an offset in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/vec.h"

namespace cloche::regex {

enum class Mode : uint8_t {
  Search,  // the leftmost match
  Prefix,  // a match that begins at `start`
  Whole,   // one that also reaches the end of the subject
};

struct Query {
  Mode mode = Mode::Search;
  // Anchors and look-behinds still see the text before it.
  size_t start = 0;
  // Refuses an empty match at `start`, so that a series of searches moves on.
  bool must_advance = false;
};

struct Captures {
  static constexpr size_t kUnset = SIZE_MAX;

  explicit Captures(Meter& meter) : offsets(meter) {}

  bool has(size_t group) const { return start(group) <= end(group) && end(group) != kUnset; }
  size_t start(size_t group) const { return offsets[2 * group]; }
  size_t end(size_t group) const { return offsets[2 * group + 1]; }
  // Empty for a group that has not matched.
  std::string_view text(std::string_view subject, size_t group) const {
    return has(group) ? subject.substr(start(group), end(group) - start(group)) : "";
  }

  // The start and end of each group, from group 0. A matcher may keep more behind them.
  Vec<size_t, 32> offsets;
  uint32_t last_group = 0;  // the one that closed last, or 0
};

}  // namespace cloche::regex
