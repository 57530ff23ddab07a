#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cloche::api {

enum class Stream : uint8_t { Stdout, Stderr };

// All that a session gets from the outside world, tools and sleep aside. Each method answers at
// once, and must not use the session. SystemHost has the real clocks, entropy and time zones.
class Host {
 public:
  enum class Poll : uint8_t {
    Continue,
    Yield,  // advance() returns Progress::Yielded at the next safe point
    Interrupt,
  };

  virtual ~Host() = default;

  // `text` is UTF-8, in which a lone surrogate takes three bytes.
  virtual void print(Stream stream, std::string_view text) = 0;
  // Nanoseconds on a clock that never goes back. The limits are measured by it.
  virtual int64_t monotonic() = 0;
  // Nanoseconds since 1970 in UTC.
  virtual int64_t now() = 0;
  virtual void entropy(std::span<char> bytes) = 0;
  // The TZif data of a zone such as "Europe/Paris", or nothing. `name` is a relative path of
  // letters, digits and "_+-", so it cannot leave a folder.
  virtual std::string time_zone(std::string_view /*name*/) { return {}; }
  // What help() prints for the tool that was added after `tool` others, in UTF-8.
  virtual std::string describe_tool(size_t /*tool*/) { return {}; }
  // Called about every 100 µs of work, with monotonic()'s reading.
  virtual Poll poll(int64_t /*monotonic*/) { return Poll::Continue; }
};

}  // namespace cloche::api
