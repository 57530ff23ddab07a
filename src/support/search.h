// Metered substring search over bytes. In well-formed UTF-8, a match lies on character boundaries.
#pragma once

#include <string_view>

#include "support/meter.h"

namespace cloche {

constexpr size_t kNotFound = std::string_view::npos;

// The offset of the first or last `needle` in `text`, or kNotFound. Both take linear time.
Result<size_t> find_first(Meter& meter, std::string_view text, std::string_view needle);
Result<size_t> find_last(Meter& meter, std::string_view text, std::string_view needle);

// The number of matches that do not overlap, up to `limit`. `needle` is not empty.
Result<size_t> count_matches(Meter& meter, std::string_view text, std::string_view needle,
                             size_t limit = SIZE_MAX);

}  // namespace cloche
