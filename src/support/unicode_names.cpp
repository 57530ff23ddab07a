// Character names. Listed names are stored in code point order, then the aliases. Each keeps some
// leading words of the name before it and adds others, coded by frequency in one or two bytes.
#include <algorithm>
#include <charconv>

#include "support/ascii.h"
#include "support/hangul.h"
#include "support/unicode.h"

namespace cloche::unicode {
namespace {

// Characters whose name is a prefix and their code point.
struct Series {
  std::string_view prefix;
  char32_t first;
  uint32_t length;
};

// Consecutive characters with listed names.
struct Run {
  char32_t first;
  uint16_t first_name;
  uint16_t length;
};

#include "support/unicode_tables/names.inc"

constexpr std::string_view kSyllablePrefix = "HANGUL SYLLABLE ";
constexpr std::string_view kLeadNames[] = {"G",  "GG", "N", "D",  "DD", "R", "M", "B", "BB", "S",
                                           "SS", "",   "J", "JJ", "C",  "K", "T", "P", "H"};
constexpr std::string_view kVowelNames[] = {"A",   "AE", "YA", "YAE", "EO", "E",  "YEO",
                                            "YE",  "O",  "WA", "WAE", "OE", "YO", "U",
                                            "WEO", "WE", "WI", "YU",  "EU", "YI", "I"};
constexpr std::string_view kTailNames[] = {
    "",   "G",  "GG", "GS", "N",  "NJ", "NH", "D",  "L", "LG", "LM", "LB", "LS", "LT",
    "LP", "LH", "M",  "B",  "BS", "S",  "SS", "NG", "J", "C",  "K",  "T",  "P",  "H"};

void append(Name& name, std::string_view text) {
  CLOCHE_CHECK(text.size() <= Name::kCapacity - name.size);
  for (char letter : text) name.letters[name.size++] = letter;
}

void capitalize(Name& name) {
  for (char& letter : std::span(name.letters, name.size)) letter = ascii::to_upper(letter);
}

std::string_view word(size_t rank) {
  const uint8_t* at = kWords + kWordGroups[rank / kGroupSize];
  for (size_t skipped = 0; skipped < rank % kGroupSize; ++skipped) at += *at + 1;
  return {reinterpret_cast<const char*>(at + 1), *at};
}

Name listed_name(size_t number) {
  size_t ranks[16] = {};
  size_t count = 0;
  const uint8_t* at = kNames + kNameGroups[number / kGroupSize];
  for (size_t read = 0; read <= number % kGroupSize; ++read) {
    count = *at >> 4;
    for (size_t added = *at++ & 15; added > 0; --added) {
      size_t code = *at++;
      ranks[count++] = code < kShortWordCodes ? code : (code - kShortWordCodes) << 8 | *at++;
    }
  }
  Name name;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) append(name, " ");
    append(name, word(ranks[i]));
  }
  return name;
}

// Removes the longest of `names` that starts `text`, and gives its position.
char32_t take_longest(std::string_view& text, std::span<const std::string_view> names) {
  char32_t best = 0;
  size_t taken = 0;
  for (char32_t i = 0; i < names.size(); ++i) {
    if (!text.starts_with(names[i]) || names[i].size() < taken) continue;
    best = i;
    taken = names[i].size();
  }
  text.remove_prefix(taken);
  return best;
}

// The only character whose computed name could be `name`.
char32_t computed_candidate(std::string_view name) {
  if (name.starts_with(kSyllablePrefix)) {
    name.remove_prefix(kSyllablePrefix.size());
    return hangul::join({take_longest(name, kLeadNames), take_longest(name, kVowelNames),
                         take_longest(name, kTailNames)});
  }
  name.remove_prefix(name.rfind('-') + 1);
  uint32_t point = kNoCharacter;
  std::from_chars(name.data(), name.data() + name.size(), point, 16);
  return point;
}

}  // namespace

Name name_of(char32_t point) {
  Name name;
  if (hangul::is_syllable(point)) {
    hangul::Parts parts = hangul::split(point);
    for (std::string_view piece : {kSyllablePrefix, kLeadNames[parts.lead],
                                   kVowelNames[parts.vowel], kTailNames[parts.tail]})
      append(name, piece);
    return name;
  }
  for (const Series& series : kSeries) {
    if (point - series.first >= series.length) continue;
    char digits[8];
    append(name, series.prefix);
    append(name, {digits, std::to_chars(digits, std::end(digits), uint32_t{point}, 16).ptr});
    capitalize(name);
    return name;
  }
  const Run* run = std::ranges::upper_bound(kRuns, point, {}, &Run::first);
  if (run == kRuns) return name;
  size_t offset = point - (--run)->first;
  return offset < run->length ? listed_name(run->first_name + offset) : name;
}

char32_t lookup(std::string_view name) {
  if (name.empty() || name.size() > Name::kCapacity) return kNoCharacter;
  Name wanted;
  append(wanted, name);
  capitalize(wanted);
  name = wanted.view();
  if (char32_t point = computed_candidate(name); name_of(point).view() == name) return point;

  const uint16_t* found = std::ranges::partition_point(
      kAlphabetical, [name](uint16_t number) { return listed_name(number).view() < name; });
  if (found == std::end(kAlphabetical) || listed_name(*found).view() != name) return kNoCharacter;
  if (*found >= kFirstAlias) return kAliases[*found - kFirstAlias];
  const Run* run = std::ranges::upper_bound(kRuns, *found, {}, &Run::first_name) - 1;
  return run->first + (*found - run->first_name);
}

}  // namespace cloche::unicode
