// Sets of characters: `[a-z]`, `\w`, `.` and letters that ignore case.
#pragma once

#include <cstdint>
#include <span>

#include "regex/pattern.h"
#include "support/arena.h"

namespace cloche::regex {

class ByteSet {
 public:
  static constexpr ByteSet between(unsigned low, unsigned high) {
    ByteSet set;
    for (unsigned byte = low; byte <= high; ++byte) set.add(static_cast<uint8_t>(byte));
    return set;
  }

  constexpr bool has(uint8_t byte) const { return (words_[byte >> 6] >> (byte & 63) & 1) != 0; }
  constexpr void add(uint8_t byte) { words_[byte >> 6] |= uint64_t{1} << (byte & 63); }
  constexpr bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }
  // The member of a set of one, and otherwise -1.
  int sole_member() const;

  constexpr ByteSet operator~() const {
    ByteSet set = *this;
    for (uint64_t& word : set.words_) word = ~word;
    return set;
  }
  constexpr ByteSet operator|(ByteSet other) const {
    for (int i = 0; i < 4; ++i) other.words_[i] |= words_[i];
    return other;
  }
  constexpr ByteSet operator&(ByteSet other) const {
    for (int i = 0; i < 4; ++i) other.words_[i] &= words_[i];
    return other;
  }

 private:
  uint64_t words_[4] = {};
};

constexpr ByteSet kAsciiBytes = ByteSet::between(0, 0x7F);
constexpr ByteSet kLeadBytes = ByteSet::between(0xC0, 0xFF);
constexpr ByteSet kDigitBytes = ByteSet::between('0', '9');
constexpr ByteSet kLetterBytes = ByteSet::between('A', 'Z') | ByteSet::between('a', 'z');
constexpr ByteSet kWordBytes = kLetterBytes | kDigitBytes | ByteSet::between('_', '_');
constexpr ByteSet kSpaceBytes = ByteSet::between('\t', '\r') | ByteSet::between(' ', ' ');

// In the order of kCategoryLetters, so that each is followed by its complement.
enum class Category : uint8_t { Digit, NotDigit, Space, NotSpace, Word, NotWord };
constexpr std::string_view kCategoryLetters = "dDsSwW";

// These follow Unicode when `flags` has kUnicode, and otherwise know only ASCII.
bool is_word(char32_t point, Flags flags);
char32_t lower(char32_t point, Flags flags);

struct Range {
  char32_t low;
  char32_t high;
};

class CharClass {
 public:
  // The members that take one byte in a subject.
  const ByteSet& narrow() const { return narrow_; }
  // False when narrow() holds every member.
  bool may_be_wide() const { return may_be_wide_; }
  // The bytes with which a member may start.
  ByteSet first_bytes() const { return may_be_wide_ ? narrow_ | kLeadBytes : narrow_; }
  // For a class such as `.` or `[^"]`, the one byte that it lacks. Otherwise -1.
  int sole_outsider() const { return sole_outsider_; }

  bool contains(char32_t point) const;
  // A code point above `point`, up to which contains() gives the same answer as for `point`.
  char32_t next_change(char32_t point) const;

 private:
  friend class CharClassBuilder;

  const Range* first_range_reaching(char32_t point) const;

  ByteSet narrow_;
  std::span<const Range> ranges_;  // sorted and apart; with kIgnoreCase, closed under folding
  Flags flags_ = 0;
  int16_t sole_outsider_ = -1;
  uint8_t categories_ = 0;
  bool negated_ = false;
  bool may_be_wide_ = false;
};

class CharClassBuilder {
 public:
  CharClassBuilder(Arena& arena, Flags flags, Alphabet alphabet);

  Status add(Range range);
  void add(Category category) { class_.categories_ |= 1U << static_cast<unsigned>(category); }
  void negate() { class_.negated_ = true; }
  Result<const CharClass*> finish();

 private:
  Status merge_ranges();
  ByteSet listed_bytes() const;

  Arena& arena_;
  Alphabet alphabet_;
  CharClass class_;
  Vec<Range, 16> ranges_;
};

// Whether `point` matches anything but itself when case is ignored.
bool is_cased(char32_t point, Flags flags);

}  // namespace cloche::regex
