// A pattern handed to RE2, whose time is linear in the subject. Where RE2 cannot say what Python
// means, it gets a looser pattern, which still shows where no match can start.
#pragma once

#include <cstdint>
#include <string_view>

#include "regex/match.h"
#include "regex/syntax.h"

namespace re2 {
class RE2;
}

namespace cloche::regex {

// RE2 allocates for itself, so an Automaton holds a fixed share of the meter's memory for it.
class Automaton {
 public:
  enum class Verdict : uint8_t {
    NoMatch,
    Match,
    Undecided,  // it is up to the backtracker, from where the query now starts
  };

  explicit Automaton(Meter& meter) : meter_(meter) {}
  Automaton(const Automaton&) = delete;
  Automaton& operator=(const Automaton&) = delete;
  ~Automaton() { clear(); }

  // RE2 cannot be stopped, so it runs only when its worst case fits the steps left and a quarter
  // of a second. The last pattern's translation is kept: clear() must come before `syntax` dies.
  // `is_narrow` promises that every character of the subject is one byte.
  Result<Verdict> run(const Syntax& syntax, std::string_view subject, bool is_narrow, Query& query,
                      Captures& captures);
  void clear();

 private:
  // What a translation was made for.
  struct Key {
    const Syntax* syntax = nullptr;
    bool is_narrow = false;
    bool ends_in_newline = false;

    bool operator==(const Key&) const = default;
  };

  Status build(Key key);

  Meter& meter_;
  Key key_;
  re2::RE2* compiled_ = nullptr;  // null when RE2 cannot take the pattern
  bool exact_ = false;
};

}  // namespace cloche::regex
