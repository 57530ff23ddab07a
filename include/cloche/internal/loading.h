// This folder is not installed, and is no part of the API.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cloche/limits.h"

namespace cloche::internal {

// What bounds the loading of a snapshot of `bytes` by default. A session may hold the work of many
// cells, so one cell's `time` may be too short.
inline api::Limits limits_for_loading(api::Limits limits, size_t bytes) {
  limits.time = std::min(limits.time, limits.wall) + 5 + static_cast<double>(bytes >> 20);
  limits.wall = api::Limits::kForever;
  return limits;
}

}  // namespace cloche::internal
