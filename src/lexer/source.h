// The text being compiled, and what every pass shares: the arena, the strings and error reports.
#pragma once

#include <initializer_list>
#include <string_view>

#include "lexer/string_table.h"
#include "support/arena.h"
#include "support/diagnostic.h"

namespace cloche::syntax {

// A range of bytes in the source, and the line that a traceback shows for it.
struct Location {
  uint32_t start;
  uint32_t end;
  uint32_t line;
};

// The pieces of an error message.
using Words = std::initializer_list<std::string_view>;

// A number as a piece of a message.
class Digits {
 public:
  explicit Digits(uint32_t number, uint32_t base = 10, size_t width = 1);
  operator std::string_view() const { return {digits_ + start_, sizeof digits_ - start_}; }

 private:
  char digits_[12];
  size_t start_ = sizeof digits_;
};

class Source {
 public:
  Source(Arena& arena, Diagnostic& diagnostic)
      : arena_(arena),
        diagnostic_(diagnostic),
        strings_(arena),
        stack_base_(reinterpret_cast<uintptr_t>(__builtin_frame_address(0))) {}

  // Drops a BOM, ends lines in \n, and refuses NUL and invalid UTF-8.
  Status load(std::string_view bytes);

  Arena& arena() const { return arena_; }
  Meter& meter() const { return arena_.meter(); }
  StringTable& strings() { return strings_; }
  std::string_view text() const { return text_; }
  std::string_view text(Location where) const {
    return text_.substr(where.start, where.end - where.start);
  }

  // Interns the concatenation of `words`.
  Result<StringId> intern(Words words);

  Failure fail(Location where, Words message,
               Diagnostic::Kind kind = Diagnostic::Kind::SyntaxError);
  Failure fail_too_complex(Location where);

  // Each pass calls this for every node that it may recurse from. It counts a step and bounds the
  // native stack, whose frames differ tenfold in size between builds.
  Status visit(Location where) {
    auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (frame + kStackBytes < stack_base_) [[unlikely]]
      return fail_too_complex(where);
    return meter().charge();
  }

 private:
  static constexpr uintptr_t kStackBytes = 320 * 1024;

  Result<std::string_view> join(Words words);
  Status normalize_newlines();
  Status check_encoding();

  Arena& arena_;
  Diagnostic& diagnostic_;
  StringTable strings_;
  std::string_view text_;
  uintptr_t stack_base_;
};

}  // namespace cloche::syntax
