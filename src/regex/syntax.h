// Python's pattern syntax, as a tree.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "regex/char_class.h"
#include "regex/pattern.h"
#include "support/arena.h"

namespace cloche::regex {

constexpr size_t kMaxPatternBytes = size_t{1} << 22;
constexpr uint32_t kMaxNesting = 100;
constexpr uint32_t kMaxGroups = 10000;
constexpr uint32_t kUnbounded = UINT32_MAX;

enum class Anchor : uint8_t {
  TextStart,
  TextEnd,
  LastLineEnd,  // the end of the text, or before a newline that ends it
  LineStart,
  LineEnd,
  Boundary,
  NotBoundary,
};

enum class Greed : uint8_t { Greedy, Lazy, Possessive };

// How many characters something can match. Sums and products stop growing at kHuge.
struct Width {
  static constexpr uint64_t kHuge = uint64_t{1} << 62;

  uint64_t least = 0;
  uint64_t most = 0;
};

struct Node {
  enum class Kind : uint8_t {
    Character,      // `value`
    Class,          // `members`
    Anchor,         // `anchor`
    Sequence,       // any number of children
    Alternation,    // two or more children
    Group,          // captures its child as group `value`
    Repeat,         // its child, from `min` to `max` times
    Atomic,         // its child, which is never asked for another match
    LookAhead,      // its child, perhaps `negated`
    LookBehind,     // likewise
    BackReference,  // to group `value`
    Conditional,    // the first child if group `value` has matched, else the second
  };

  Kind kind = Kind::Sequence;
  Anchor anchor = Anchor::TextStart;
  Greed greed = Greed::Greedy;
  bool negated = false;
  Flags flags = 0;  // those in force here
  uint32_t value = 0;
  uint32_t min = 0;
  uint32_t max = 0;
  Width width;
  const CharClass* members = nullptr;  // a Character has one only when it is repeated
  Node* child = nullptr;
  Node* next = nullptr;  // the following child of the same parent
};

struct GroupName {
  std::string_view name;
  uint32_t group;
};

struct Syntax {
  // The number of the group called `name`, or 0.
  uint32_t group_named(std::string_view name) const;

  const Node* root = nullptr;
  Alphabet alphabet = Alphabet::Str;
  Flags flags = 0;                   // the given ones, the inline ones and the implied kUnicode
  uint32_t group_count = 0;          // without group 0
  std::span<const GroupName> names;  // in the order of their groups
};

// The tree lives in `arena` and has views of the pattern's source.
Result<Syntax> parse(Arena& arena, Pattern pattern, Fault& fault);

}  // namespace cloche::regex
