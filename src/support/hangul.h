// Hangul syllables are numbered by their leading consonant, vowel and optional trailing consonant,
// so their names and decompositions are computed.
#pragma once

#include <span>

namespace cloche::hangul {

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kFirstLead = 0x1100;
constexpr char32_t kFirstVowel = 0x1161;
constexpr char32_t kNoTail = 0x11A7;  // the tails follow it
constexpr char32_t kLeads = 19;
constexpr char32_t kVowels = 21;
constexpr char32_t kTails = 28;

// Each counted from 0. Tail 0 is none.
struct Parts {
  char32_t lead, vowel, tail;
};

constexpr bool is_syllable(char32_t point) {
  return point - kFirstSyllable < kLeads * kVowels * kTails;
}

constexpr Parts split(char32_t syllable) {
  char32_t number = syllable - kFirstSyllable;
  return {number / (kVowels * kTails), number / kTails % kVowels, number % kTails};
}

// The two or three letters of a syllable, kept in `storage`.
using Letters = char32_t[3];
constexpr std::span<const char32_t> spell(char32_t syllable, Letters& storage) {
  Parts parts = split(syllable);
  storage[0] = kFirstLead + parts.lead;
  storage[1] = kFirstVowel + parts.vowel;
  storage[2] = kNoTail + parts.tail;
  return {storage, parts.tail == 0 ? size_t{2} : size_t{3}};
}

constexpr char32_t join(Parts parts) {
  return kFirstSyllable + (parts.lead * kVowels + parts.vowel) * kTails + parts.tail;
}

}  // namespace cloche::hangul
