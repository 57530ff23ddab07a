// Character properties, case mappings, normalisation and names, as in CPython 3.14 (Unicode 16).
// Any char32_t is accepted: one above U+10FFFF counts as unassigned.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/vec.h"

namespace cloche::unicode {

std::string_view version();

enum Property : uint16_t {
  kIdentifierStart = 1 << 0,  // includes the underscore
  kIdentifierContinue = 1 << 1,
  kPrintable = 1 << 2,
  kAlpha = 1 << 3,
  kDecimal = 1 << 4,
  kDigit = 1 << 5,
  kNumeric = 1 << 6,
  kSpace = 1 << 7,
  kLower = 1 << 8,
  kUpper = 1 << 9,
  kTitle = 1 << 10,
  kCaseIgnorable = 1 << 11,
  kLineBreak = 1 << 12,
  kMirrored = 1 << 13,
  kCaseExpands = 1 << 14,  // some case mapping has several code points
  kDecomposes = 1 << 15,

  kCased = kLower | kUpper | kTitle,
  kAlphanumeric = kAlpha | kDecimal | kDigit | kNumeric,
};

// A set of Property bits.
uint16_t properties(char32_t point);
inline bool has_any(char32_t point, unsigned wanted) { return (properties(point) & wanted) != 0; }

inline bool is_identifier_start(char32_t point) { return has_any(point, kIdentifierStart); }
inline bool is_identifier_continue(char32_t point) { return has_any(point, kIdentifierContinue); }
inline bool is_printable(char32_t point) { return has_any(point, kPrintable); }
inline bool is_alpha(char32_t point) { return has_any(point, kAlpha); }
inline bool is_alphanumeric(char32_t point) { return has_any(point, kAlphanumeric); }
inline bool is_decimal(char32_t point) { return has_any(point, kDecimal); }
inline bool is_digit(char32_t point) { return has_any(point, kDigit); }
inline bool is_numeric(char32_t point) { return has_any(point, kNumeric); }
inline bool is_space(char32_t point) { return has_any(point, kSpace); }
inline bool is_lower(char32_t point) { return has_any(point, kLower); }
inline bool is_cased(char32_t point) { return has_any(point, kCased); }
inline bool is_case_ignorable(char32_t point) { return has_any(point, kCaseIgnorable); }
inline bool is_mirrored(char32_t point) { return has_any(point, kMirrored); }

// From 0 to 9, or -1 where the character has no such value.
int decimal_value(char32_t point);
int digit_value(char32_t point);
// Meaningful where is_numeric() holds.
double numeric_value(char32_t point);

// The abbreviations of the Unicode Character Database: "Lu", "L", "Na".
std::string_view category(char32_t point);
std::string_view bidirectional_class(char32_t point);
std::string_view east_asian_width(char32_t point);
uint8_t combining_class(char32_t point);

enum class Case : uint8_t { Lower, Upper, Title, Fold };

// The full mapping, without context: "ß" in upper case is "SS".
struct Mapping {
  char32_t points[3];  // padded with zeros
  size_t size() const { return points[2] != 0 ? 3 : points[1] != 0 ? 2 : 1; }
};
Mapping full_case(char32_t point, Case target);

// The first code point of the full mapping, which is what Python's `re` compares.
char32_t simple_case(char32_t point, Case target);
inline char32_t to_lower(char32_t point) { return simple_case(point, Case::Lower); }

enum class Form : uint8_t { NFC, NFD, NFKC, NFKD };

// Appends well-formed `text`, in `form`, to `out`, and charges the meter of `out`.
Status normalize(std::string_view text, Form form, Text& out);

// One level of decomposition, empty for none and for Hangul syllables. A compatibility
// decomposition has a tag such as "<font>".
struct Decomposition {
  std::string_view tag;
  std::span<const char32_t> parts;
};
Decomposition decomposition(char32_t point);

struct Name {
  static constexpr size_t kCapacity = 128;

  char letters[kCapacity];
  size_t size = 0;

  std::string_view view() const { return {letters, size}; }
};
// Empty where the character has none.
Name name_of(char32_t point);

constexpr char32_t kNoCharacter = 0xFFFFFFFF;
constexpr uint64_t kStepsPerLookup = 1000;
// The character with this name or alias, in any letter case, or kNoCharacter.
char32_t lookup(std::string_view name);

}  // namespace cloche::unicode
