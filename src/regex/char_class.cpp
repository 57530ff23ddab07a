#include "regex/char_class.h"

#include <algorithm>
#include <bit>

#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::regex {
namespace {

constexpr char32_t kLastCased = 0x1E943;
// Keeps the one sort of a class's ranges short.
constexpr size_t kRangesPerMerge = 1 << 14;

bool knows_unicode(char32_t point, Flags flags) { return point >= 0x80 && (flags & kUnicode) != 0; }

// One representative for all the characters that are equal when case is ignored.
char32_t fold(char32_t point, Flags flags) {
  if (!knows_unicode(point, flags)) return lower(point, flags);
  point = lower(point, flags);
  switch (point) {
    // These pairs share a capital form of several characters.
    case 0x1FD3:
      return 0x390;
    case 0x1FE3:
      return 0x3B0;
    case 0xFB05:
      return 0xFB06;
    default:
      unicode::Mapping capital = unicode::full_case(point, unicode::Case::Upper);
      return capital.size() == 1 ? lower(capital.points[0], flags) : point;
  }
}

ByteSet category_bytes(Category category, Flags flags) {
  constexpr ByteSet kUnicodeSpaces = kSpaceBytes | ByteSet::between(0x1C, 0x1F);
  const ByteSet sets[] = {kDigitBytes, (flags & kUnicode) != 0 ? kUnicodeSpaces : kSpaceBytes,
                          kWordBytes};
  auto index = static_cast<unsigned>(category);
  return index % 2 == 0 ? sets[index / 2] : ~sets[index / 2];
}

bool in_category(char32_t point, Category category, Flags flags) {
  if (!knows_unicode(point, flags)) {
    return category_bytes(category, flags).has(std::min<char32_t>(point, 0xFF));
  }
  auto index = static_cast<unsigned>(category);
  bool member = category <= Category::NotDigit   ? unicode::is_decimal(point)
                : category <= Category::NotSpace ? unicode::is_space(point)
                                                 : is_word(point, flags);
  return member == (index % 2 == 0);
}

Category lowest_category(unsigned categories) {
  return static_cast<Category>(std::countr_zero(categories));
}

}  // namespace

int ByteSet::sole_member() const {
  int count = 0;
  int member = -1;
  for (int i = 0; i < 4; ++i) {
    count += std::popcount(words_[i]);
    if (words_[i] != 0) member = i * 64 + std::countr_zero(words_[i]);
  }
  return count == 1 ? member : -1;
}

bool is_word(char32_t point, Flags flags) {
  if (knows_unicode(point, flags)) return unicode::is_alphanumeric(point);
  return point < 0x80 && kWordBytes.has(point);
}

char32_t lower(char32_t point, Flags flags) {
  if (knows_unicode(point, flags)) return unicode::to_lower(point);
  return point >= 'A' && point <= 'Z' ? point + ('a' - 'A') : point;
}

bool is_cased(char32_t point, Flags flags) {
  if (knows_unicode(point, flags)) return unicode::is_cased(point) || fold(point, flags) != point;
  return point < 0x80 && kLetterBytes.has(point);
}

const Range* CharClass::first_range_reaching(char32_t point) const {
  auto found = std::partition_point(ranges_.begin(), ranges_.end(),
                                    [point](Range range) { return range.high < point; });
  return found == ranges_.end() ? nullptr : &*found;
}

bool CharClass::contains(char32_t point) const {
  for (unsigned rest = categories_; rest != 0; rest &= rest - 1) {
    if (in_category(point, lowest_category(rest), flags_)) return !negated_;
  }
  if (ranges_.empty()) return negated_;
  if ((flags_ & kIgnoreCase) != 0) point = fold(point, flags_);
  const Range* range = first_range_reaching(point);
  return (range != nullptr && range->low <= point) != negated_;
}

char32_t CharClass::next_change(char32_t point) const {
  bool by_table = categories_ != 0 || ((flags_ & kIgnoreCase) != 0 && point <= kLastCased);
  if (by_table && (point < 0x80 || (flags_ & kUnicode) != 0)) return point + 1;
  const Range* range = first_range_reaching(point);
  if (range == nullptr) return utf8::kMaxCodePoint + 1;
  return range->low > point ? range->low : range->high + 1;
}

CharClassBuilder::CharClassBuilder(Arena& arena, Flags flags, Alphabet alphabet)
    : arena_(arena), alphabet_(alphabet), ranges_(arena.meter()) {
  class_.flags_ = flags;
}

Status CharClassBuilder::add(Range range) {
  auto push = [this](Range added) -> Status {
    TRY(ranges_.push(added));
    if (ranges_.size() % kRangesPerMerge == 0) return merge_ranges();
    return {};
  };
  TRY(push(range));
  Flags flags = class_.flags_;
  if ((flags & kIgnoreCase) == 0) return {};
  char32_t last = std::min<char32_t>(range.high, (flags & kUnicode) != 0 ? kLastCased : 'Z');
  for (char32_t point = range.low; point <= last; ++point) {
    TRY(arena_.meter().charge(4));
    char32_t folded = fold(point, flags);
    if (folded < range.low || folded > range.high) TRY(push({folded, folded}));
  }
  return {};
}

Status CharClassBuilder::merge_ranges() {
  TRY(arena_.meter().charge(uint64_t{ranges_.size()} * std::bit_width(ranges_.size())));
  std::sort(ranges_.begin(), ranges_.end(),
            [](Range left, Range right) { return left.low < right.low; });
  size_t kept = 0;
  for (Range range : ranges_) {
    if (kept > 0 && range.low <= ranges_[kept - 1].high + 1) {
      ranges_[kept - 1].high = std::max(ranges_[kept - 1].high, range.high);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.truncate(kept);
  return {};
}

ByteSet CharClassBuilder::listed_bytes() const {
  ByteSet bytes;
  for (Range range : ranges_) {
    bytes = bytes | ByteSet::between(range.low, std::min<char32_t>(range.high, 0xFF));
  }
  if ((class_.flags_ & kIgnoreCase) != 0) {
    for (uint8_t letter = 'A'; letter <= 'Z'; ++letter) {
      if (bytes.has(letter + ('a' - 'A'))) bytes.add(letter);
    }
  }
  for (unsigned rest = class_.categories_; rest != 0; rest &= rest - 1) {
    bytes = bytes | category_bytes(lowest_category(rest), class_.flags_);
  }
  return bytes;
}

Result<const CharClass*> CharClassBuilder::finish() {
  TRY(arena_.meter().charge(32));
  TRY(merge_ranges());
  class_.ranges_ = TRY(arena_.copy(ranges_.span()));
  ByteSet listed = listed_bytes();
  class_.narrow_ = class_.negated_ ? ~listed : listed;
  if (alphabet_ == Alphabet::Bytes) {
    class_.sole_outsider_ = static_cast<int16_t>((~class_.narrow_).sole_member());
  } else {
    // The Kelvin sign, the long s and the Turkish i's fold to ASCII letters.
    bool folds_wide = (class_.flags_ & kIgnoreCase) != 0 &&
                      (listed.has('i') || listed.has('k') || listed.has('s'));
    bool lists_wide =
        folds_wide || class_.categories_ != 0 || (!ranges_.empty() && ranges_.back().high >= 0x80);
    class_.narrow_ = class_.narrow_ & kAsciiBytes;
    class_.may_be_wide_ = lists_wide || class_.negated_;
    if (class_.negated_ && !lists_wide) {
      class_.sole_outsider_ = static_cast<int16_t>(listed.sole_member());
    }
  }
  return arena_.make<CharClass>(class_);
}

}  // namespace cloche::regex
