// The replacement of `re.sub` and `Match.expand`: text with references to groups.
#pragma once

#include <cstdint>
#include <string_view>

#include "regex/match.h"
#include "regex/syntax.h"

namespace cloche::regex {

class Cursor;

class Template {
 public:
  explicit Template(Meter& meter) : text_(meter), references_(meter) {}

  // Called once. `syntax` is the pattern whose groups `source` refers to.
  Status parse(std::string_view source, Alphabet alphabet, const Syntax& syntax, Fault& fault);
  // Adds to `out` the replacement for a match of that pattern.
  Status expand(std::string_view subject, const Captures& captures, Text& out) const;
  bool refers_to_groups() const { return !references_.empty(); }

 private:
  struct Reference {
    size_t offset;  // in text_
    uint32_t group;
  };

  Status parse_escape(Cursor& cursor, Alphabet alphabet, const Syntax& syntax);
  Status parse_bracketed(Cursor& cursor, const Syntax& syntax);
  Status add_numbered(Cursor& cursor, std::string_view digits, const Syntax& syntax);

  Text text_;
  Vec<Reference, 8> references_;
};

}  // namespace cloche::regex
