// Metered substring search over bytes. In well-formed UTF-8, a match lies on character boundaries.
#pragma once

#include <string_view>

#include "support/meter.h"

namespace cloche {

constexpr size_t kNotFound = std::string_view::npos;

Result<size_t> search_forwards(Meter& meter, std::string_view text, std::string_view needle);

// The offset of the first or last `needle` in `text`, or kNotFound. Both take linear time.
inline Result<size_t> find_first(Meter& meter, std::string_view text, std::string_view needle) {
  // A separator is mostly one byte and close by, where a call would cost more than the scan.
  constexpr size_t kNear = 16;
  if (needle.size() == 1) {
    for (size_t at = 0; at < kNear && at < text.size(); ++at) {
      if (text[at] != needle[0]) continue;
      TRY(meter.charge());
      return at;
    }
  }
  return search_forwards(meter, text, needle);
}
Result<size_t> find_last(Meter& meter, std::string_view text, std::string_view needle);

// The number of matches that do not overlap, up to `limit`. `needle` is not empty.
Result<size_t> count_matches(Meter& meter, std::string_view text, std::string_view needle,
                             size_t limit = SIZE_MAX);

}  // namespace cloche
