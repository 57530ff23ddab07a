// The normalisation forms of Unicode Standard Annex 15: decompose, order the marks, compose.
#include <algorithm>
#include <utility>

#include "support/hangul.h"
#include "support/unicode.h"
#include "support/unicode_compositions.h"
#include "support/utf8.h"

namespace cloche::unicode {
namespace {

constexpr uint64_t kStepsPerPoint = 4;

using Points = Vec<char32_t, 64>;

// The data bounds the recursion at a few levels.
Status decompose(char32_t point, bool compatibility, Points& out) {
  TRY(out.meter().charge(kStepsPerPoint));
  if (hangul::Letters letters; hangul::is_syllable(point))
    return out.append(hangul::spell(point, letters));
  Decomposition found = decomposition(point);
  if (found.parts.empty() || (!compatibility && !found.tag.empty())) return out.push(point);
  for (char32_t part : found.parts) TRY(decompose(part, compatibility, out));
  return {};
}

// A stable counting sort by combining class, since a run of marks may be as long as the text.
Status sort_marks(std::span<char32_t> marks, Meter& meter) {
  size_t starts[257] = {};
  TRY(meter.charge(std::size(starts) / 4));
  Points unsorted(meter);
  TRY(unsorted.append(marks));
  for (char32_t mark : unsorted) ++starts[combining_class(mark) + 1];
  for (size_t i = 1; i < std::size(starts); ++i) starts[i] += starts[i - 1];
  for (char32_t mark : unsorted) {
    TRY(meter.charge());
    marks[starts[combining_class(mark)]++] = mark;
  }
  return {};
}

Status order_marks(Points& points) {
  for (size_t start = 0, end = 0; start < points.size(); start = ++end) {
    bool ordered = true;
    for (uint8_t previous = 0; end < points.size(); ++end) {
      TRY(points.meter().charge());
      uint8_t current = combining_class(points[end]);
      if (current == 0) break;
      ordered &= std::exchange(previous, current) <= current;
    }
    if (!ordered) TRY(sort_marks(points.span().subspan(start, end - start), points.meter()));
  }
  return {};
}

char32_t composite_of(char32_t first, char32_t second) {
  if (first - hangul::kFirstLead < hangul::kLeads && second - hangul::kFirstVowel < hangul::kVowels)
    return hangul::join({first - hangul::kFirstLead, second - hangul::kFirstVowel, 0});
  if (hangul::is_syllable(first) && hangul::split(first).tail == 0 && second > hangul::kNoTail &&
      second < hangul::kNoTail + hangul::kTails)
    return first + (second - hangul::kNoTail);
  return listed_composite(first, second);
}

Status compose(Points& points) {
  size_t kept = 0;
  char32_t* starter = nullptr;
  int last_mark = -1;  // the class of the last mark kept since the starter
  for (char32_t point : points) {
    TRY(points.meter().charge(kStepsPerPoint));
    int mark = combining_class(point);
    if (starter != nullptr && last_mark < mark && point >= 0x80) {
      if (char32_t composite = composite_of(*starter, point); composite != kNoCharacter) {
        *starter = composite;
        continue;
      }
    }
    if (mark == 0) starter = &points[kept];
    last_mark = mark == 0 ? -1 : mark;
    points[kept++] = point;
  }
  points.truncate(kept);
  return {};
}

}  // namespace

Decomposition decomposition(char32_t point) {
  if (!has_any(point, kDecomposes) || hangul::is_syllable(point)) return {};
  return listed_decomposition(point);
}

Status normalize(std::string_view text, Form form, Text& out) {
  TRY(out.meter().charge_bytes(text.size()));
  if (utf8::is_ascii(text)) return out.add(text);
  Points points(out.meter());
  for (size_t at = 0; at < text.size();)
    TRY(decompose(utf8::next(text, at), form == Form::NFKC || form == Form::NFKD, points));
  TRY(order_marks(points));
  if (form == Form::NFC || form == Form::NFKC) TRY(compose(points));
  for (char32_t point : points) {
    TRY(out.meter().charge());
    TRY(utf8::append(out, point));
  }
  return {};
}

}  // namespace cloche::unicode
