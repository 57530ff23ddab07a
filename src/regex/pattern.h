// What goes into the regular expression compiler, and what comes out when it is refused.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "support/vec.h"

namespace cloche::regex {

// The values are those of Python's `re`.
using Flags = uint32_t;
constexpr Flags kIgnoreCase = 2;
constexpr Flags kLocale = 4;
constexpr Flags kMultiline = 8;
constexpr Flags kDotAll = 16;
constexpr Flags kUnicode = 32;
constexpr Flags kVerbose = 64;
constexpr Flags kDebug = 128;
constexpr Flags kAscii = 256;

// What one character is, in a pattern and in its subjects. A str is well-formed UTF-8, in which
// lone surrogates are allowed.
enum class Alphabet : bool { Str, Bytes };

struct Pattern {
  std::string_view source;
  Flags flags = 0;
  Alphabet alphabet = Alphabet::Str;
};

// Why a pattern or a template was refused. `kind` stays None when the meter stopped the work.
struct Fault {
  enum class Kind : uint8_t { None, PatternError, OverflowError, ValueError, IndexError };

  explicit Fault(Meter& meter) : message(meter) {}

  Kind kind = Kind::None;
  Text message;                    // UTF-8
  std::optional<size_t> position;  // in characters
  // A piece of the source whose repr belongs at byte `name_at` of the message.
  std::string_view name;
  size_t name_at = 0;
};

}  // namespace cloche::regex
