#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace cloche::api {

// What one cell may use.
struct Limits {
  static constexpr uint64_t kUnlimited = UINT64_MAX;
  static constexpr double kForever = std::numeric_limits<double>::infinity();

  double time = 10;             // seconds of running, waits not counted
  double wall = 300;            // seconds, waits counted
  uint64_t memory = 256 << 20;  // bytes of live data in the session
  uint64_t output = 10 << 20;   // bytes printed
  uint64_t tool_calls = 10'000;
  uint64_t recursion = 100'000;  // the most that sys.setrecursionlimit() can ask for
  uint64_t steps = kUnlimited;   // a reproducible budget; a step is a few nanoseconds of work
};

// What ended a cell from outside. No `except` or `finally` runs.
enum class Stop : uint8_t { None, Time, Wall, Memory, Output, Steps, ToolCalls, Interrupt };

// "time", "tool_calls" and so on. Empty for None.
std::string_view name_of(Stop stop);

struct Usage {
  double time = 0;
  uint64_t steps = 0;
  uint64_t peak_memory = 0;
};

}  // namespace cloche::api
