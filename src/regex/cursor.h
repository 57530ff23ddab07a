// Reading a pattern or a template token by token, and reporting its faults. A token is one
// character, or a backslash and the character after it.
#pragma once

#include <initializer_list>
#include <string_view>

#include "regex/char_class.h"
#include "regex/pattern.h"

namespace cloche::regex {

constexpr ByteSet kOctalBytes = ByteSet::between('0', '7');

// The value of `digits`, which stops growing at UINT32_MAX.
uint32_t number(std::string_view digits, unsigned base);
bool is_number(std::string_view text);
// The character that `\n` and its like stand for, given the letter.
std::optional<char32_t> control_escape(char letter);

class Cursor {
 public:
  // The pieces of a message.
  using Words = std::initializer_list<std::string_view>;
  static constexpr size_t kNowhere = SIZE_MAX;

  // What an escape of digits stands for, outside a character class.
  struct Numbered {
    bool is_group;
    uint32_t value;
  };

  Cursor(std::string_view source, Alphabet alphabet, Fault& fault);

  size_t offset() const { return at_; }
  // The offset that is as many characters back as `pieces` have.
  size_t back_by(Words pieces) const;
  bool at_end() const { return at_ == source_.size(); }
  std::string_view since(size_t start) const { return source_.substr(start, at_ - start); }
  // Both give an empty token at the end.
  std::string_view peek() const;
  std::string_view take();
  bool accept(char expected);
  bool accept(const char* expected);
  // Takes up to `most` characters that are in `allowed`.
  std::string_view take_while(const ByteSet& allowed, size_t most = SIZE_MAX);
  void rewind(size_t offset) { at_ = offset; }
  // The character of a token, without any backslash.
  char32_t character(std::string_view token) const;

  // Takes a name and the `closer` after it. `what` says what is being named.
  Result<std::string_view> take_name(std::string_view closer, std::string_view what);
  // Fails unless `name`, which take_name() gave, can name a group.
  Status check_group_name(std::string_view name);
  // Each finishes an escape that began at `start` and whose first digit has been taken.
  Result<char32_t> finish_octal(size_t start);
  Result<Numbered> finish_numbered(size_t start);
  // Fails if the cursor has reached a last backslash, which escapes nothing.
  Status check_last_backslash();

  Failure fail(size_t offset, Words words, Fault::Kind kind = Fault::Kind::PatternError);
  // The message is `before`, the repr of `name` and then `after`.
  Failure fail_naming(size_t offset, std::string_view before, std::string_view name,
                      Words after = {}, Fault::Kind kind = Fault::Kind::PatternError);
  // `digits` is a piece of the source.
  Failure fail_group_number(std::string_view digits);
  size_t offset_of(std::string_view piece) const { return piece.data() - source_.data(); }

 private:
  Status report(size_t offset, Words words, Fault::Kind kind);
  Status add_words(Words words);
  bool is_identifier(std::string_view name) const;

  std::string_view source_;
  Alphabet alphabet_;
  Fault& fault_;
  size_t at_ = 0;
  size_t last_backslash_ = kNowhere;
};

}  // namespace cloche::regex
