// The native half of `csv`: lines to fields, and fields to lines.
#pragma once

#include "support/utf8.h"
#include "vm/binder.h"

namespace cloche::csv {

// The values are those of the QUOTE_ constants.
enum class Quoting : uint8_t { Minimal, All, NonNumeric, None, Strings, NotNull };

constexpr char32_t kNoCharacter = 0xFFFFFFFF;

constexpr bool is_newline(char32_t point) { return point == '\n' || point == '\r'; }

// Options that have been checked.
struct Dialect : Native {
  static const TypeSpec kType;

  char32_t delimiter;
  char32_t quote;  // this and `escape` may be kNoCharacter
  char32_t escape;
  const Str* line_terminator;
  Quoting quoting;
  bool double_quote;
  bool skip_initial_space;
  bool strict;

  // False for every byte that may begin a character with a meaning, and for all beyond ASCII.
  bool is_ordinary(char byte) const {
    char32_t point = static_cast<uint8_t>(byte);
    return point < 0x80 && point != delimiter && point != quote && point != escape &&
           !is_newline(point);
  }
  // Whether an empty field without quotes stands for None.
  bool marks_none() const { return quoting == Quoting::Strings || quoting == Quoting::NotNull; }
  Result<bool> terminator_has(Vm& vm, char32_t point) const;

  void fields(auto& visit) {
    visit(delimiter, quote, escape, line_terminator, quoting, double_quote, skip_initial_space,
          strict);
  }
  bool is_sound(Vm&) const {
    auto is_character = [](char32_t point) { return point <= utf8::kMaxCodePoint; };
    return is_character(delimiter) && (quote == kNoCharacter || is_character(quote)) &&
           (escape == kNoCharacter || is_character(escape)) && quoting <= Quoting::NotNull &&
           (quote != kNoCharacter || quoting == Quoting::None);
  }
};

inline constexpr const LibraryName& kError = "csv.Error"_library;

extern const Members kReaderMembers;
extern const Members kWriterMembers;

}  // namespace cloche::csv
