#include "parser/escapes.h"

#include "support/ascii.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::syntax {
namespace {

class Unescaper {
 public:
  Unescaper(Source& source, Location where, std::string_view text, bool is_bytes, Text& out)
      : source_(source), where_(where), text_(text), is_bytes_(is_bytes), out_(out) {}

  Status run() {
    while (true) {
      start_ = text_.find('\\', at_);
      if (start_ == std::string_view::npos || start_ + 1 == text_.size())
        return out_.add(text_.substr(at_));
      TRY(source_.meter().charge(2));
      TRY(out_.add(text_.substr(at_, start_ - at_)));
      at_ = start_ + 2;
      TRY(escape(text_[start_ + 1]));
    }
  }

 private:
  Status escape(char letter) {
    constexpr std::string_view kLetters = "ntr\\'\"abfv";
    constexpr std::string_view kMeanings = "\n\t\r\\'\"\a\b\f\v";
    if (size_t index = kLetters.find(letter); index != std::string_view::npos)
      return out_.add(kMeanings[index]);
    if (letter == '\n') return {};
    if (letter >= '0' && letter <= '7') return octal();
    if (letter == 'x') return hexadecimal("\\xXX");
    if (letter == 'u' && !is_bytes_) return hexadecimal("\\uXXXX");
    if (letter == 'U' && !is_bytes_) return hexadecimal("\\UXXXXXXXX");
    if (letter == 'N' && !is_bytes_) return named();
    --at_;
    return out_.add('\\');
  }

  bool at_digit(unsigned base) const {
    return at_ < text_.size() && ascii::digit_value(text_[at_]) < base;
  }

  Status add(char32_t point) {
    return is_bytes_ ? out_.add(static_cast<char>(point)) : utf8::append(out_, point);
  }

  Status octal() {
    char32_t point = 0;
    for (--at_; at_ < start_ + 4 && at_digit(8); ++at_)
      point = point * 8 + ascii::digit_value(text_[at_]);
    return add(point);
  }

  Status hexadecimal(std::string_view form) {
    char32_t point = 0;
    for (; at_ < start_ + form.size(); ++at_) {
      if (!at_digit(16)) {
        if (!is_bytes_) return fail("truncated ", form, " escape");
        return source_.fail(where_, {"(value error) invalid \\x escape at position ",
                                     Digits(static_cast<uint32_t>(start_))});
      }
      point = point * 16 + ascii::digit_value(text_[at_]);
    }
    return point > utf8::kMaxCodePoint ? fail("illegal Unicode character") : add(point);
  }

  Status named() {
    size_t end = text_.find('}', at_);
    if (end == std::string_view::npos || text_[at_] != '{')
      return fail("malformed \\N character escape");
    std::string_view name = text_.substr(at_ + 1, end - at_ - 1);
    at_ = end + 1;
    TRY(source_.meter().charge(unicode::kStepsPerLookup));
    char32_t point = unicode::lookup(name);
    return point == unicode::kNoCharacter ? fail("unknown Unicode character name") : add(point);
  }

  Failure fail(std::string_view first, std::string_view second = {}, std::string_view third = {}) {
    return source_.fail(
        where_, {"(unicode error) 'unicodeescape' codec can't decode bytes in position ",
                 Digits(static_cast<uint32_t>(start_)), "-", Digits(static_cast<uint32_t>(at_ - 1)),
                 ": ", first, second, third});
  }

  Source& source_;
  Location where_;
  std::string_view text_;
  bool is_bytes_;
  Text& out_;
  size_t start_ = 0;  // of the current escape
  size_t at_ = 0;
};

}  // namespace

Status append_unescaped(Source& source, Location where, std::string_view contents, bool is_bytes,
                        Text& out) {
  return Unescaper(source, where, contents, is_bytes, out).run();
}

}  // namespace cloche::syntax
