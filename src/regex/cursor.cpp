#include "regex/cursor.h"

#include <algorithm>

#include "support/ascii.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::regex {

uint32_t number(std::string_view digits, unsigned base) {
  uint64_t value = 0;
  for (char digit : digits) {
    value = std::min<uint64_t>(value * base + ascii::digit_value(digit), UINT32_MAX);
  }
  return static_cast<uint32_t>(value);
}

bool is_number(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return kDigitBytes.has(byte); });
}

std::optional<char32_t> control_escape(char letter) {
  size_t index = std::string_view("abfnrtv\\").find(letter);
  if (index == std::string_view::npos) return std::nullopt;
  return "\a\b\f\n\r\t\v\\"[index];
}

Cursor::Cursor(std::string_view source, Alphabet alphabet, Fault& fault)
    : source_(source), alphabet_(alphabet), fault_(fault) {
  size_t backslashes = source.size() - (source.find_last_not_of('\\') + 1);
  if (backslashes % 2 == 1) last_backslash_ = source.size() - 1;
}

std::string_view Cursor::peek() const {
  if (at_end()) return source_.substr(at_);
  size_t escape = source_[at_] == '\\' && at_ + 1 < source_.size() ? 1 : 0;
  size_t width = alphabet_ == Alphabet::Bytes ? 1 : utf8::width(source_[at_ + escape]);
  return source_.substr(at_, escape + width);
}

std::string_view Cursor::take() {
  std::string_view token = peek();
  at_ += token.size();
  return token;
}

bool Cursor::accept(char expected) {
  if (at_end() || source_[at_] != expected) return false;
  ++at_;
  return true;
}

bool Cursor::accept(const char* expected) {
  std::string_view text = expected;
  if (!source_.substr(at_).starts_with(text)) return false;
  at_ += text.size();
  return true;
}

std::string_view Cursor::take_while(const ByteSet& allowed, size_t most) {
  size_t start = at_;
  while (!at_end() && at_ - start < most && allowed.has(source_[at_])) ++at_;
  return since(start);
}

char32_t Cursor::character(std::string_view token) const {
  size_t at = token.size() > 1 && token[0] == '\\' ? 1 : 0;
  return alphabet_ == Alphabet::Bytes ? static_cast<uint8_t>(token[at]) : utf8::next(token, at);
}

size_t Cursor::back_by(Words pieces) const {
  size_t at = at_;
  for (std::string_view piece : pieces) {
    if (alphabet_ == Alphabet::Bytes) {
      at -= piece.size();
      continue;
    }
    for (size_t count = utf8::length(piece); count > 0; --count) utf8::previous(source_, at);
  }
  return at;
}

Result<std::string_view> Cursor::take_name(std::string_view closer, std::string_view what) {
  size_t start = at_;
  while (!at_end() && peek() != closer) {
    TRY(fault_.message.meter().charge(4));
    take();
  }
  std::string_view name = since(start);
  bool closed = !take().empty();
  if (name.empty()) return fail(start, {"missing ", what});
  if (!closed) return fail(start, {"missing ", closer, ", unterminated name"});
  return name;
}

bool Cursor::is_identifier(std::string_view name) const {
  if (alphabet_ == Alphabet::Bytes && !utf8::is_ascii(name)) return false;
  for (size_t at = 0; at < name.size();) {
    bool first = at == 0;
    char32_t point = utf8::next(name, at);
    bool allowed =
        first ? unicode::is_identifier_start(point) : unicode::is_identifier_continue(point);
    if (!allowed) return false;
  }
  return true;
}

Status Cursor::check_group_name(std::string_view name) {
  if (is_identifier(name)) return {};
  return fail_naming(offset_of(name), "bad character in group name ", name);
}

Result<char32_t> Cursor::finish_octal(size_t start) {
  take_while(kOctalBytes, start + 4 - at_);
  uint32_t value = number(since(start + 1), 8);
  if (value <= 0xFF) return static_cast<char32_t>(value);
  return fail(start, {"octal escape value ", since(start), " outside of range 0-0o377"});
}

Result<Cursor::Numbered> Cursor::finish_numbered(size_t start) {
  rewind(start + 1);
  std::string_view octal = take_while(kOctalBytes, 3);
  if (octal.size() == 3 || octal.starts_with('0')) return Numbered{false, TRY(finish_octal(start))};
  rewind(start + 1);
  return Numbered{true, number(take_while(kDigitBytes, 2), 10)};
}

Status Cursor::check_last_backslash() {
  if (at_ < last_backslash_) return {};
  TRY(report(last_backslash_, {"bad escape (end of pattern)"}, Fault::Kind::PatternError));
  return Failure{};
}

Status Cursor::add_words(Words words) {
  for (std::string_view word : words) {
    for (char letter : word) {
      auto byte = static_cast<uint8_t>(letter);
      const char escaped[] = {'\\', 'x', ascii::kHexDigits[byte >> 4],
                              ascii::kHexDigits[byte & 15]};
      bool plain = byte < 0x80 || alphabet_ == Alphabet::Str;
      TRY(plain ? fault_.message.add(letter) : fault_.message.append(escaped));
    }
  }
  return {};
}

Status Cursor::report(size_t offset, Words words, Fault::Kind kind) {
  TRY(add_words(words));
  if (offset != kNowhere) {
    std::string_view before = source_.substr(0, offset);
    fault_.position = alphabet_ == Alphabet::Bytes ? offset : utf8::length(before);
  }
  fault_.kind = kind;
  return {};
}

// CPython reads one token ahead, so a last backslash hides any fault just before it.
Failure Cursor::fail(size_t offset, Words words, Fault::Kind kind) {
  TRY(check_last_backslash());
  TRY(report(offset, words, kind));
  return {};
}

Failure Cursor::fail_naming(size_t offset, std::string_view before, std::string_view name,
                            Words after, Fault::Kind kind) {
  TRY(check_last_backslash());
  TRY(add_words({before}));
  fault_.name = name;
  fault_.name_at = before.size();
  return fail(offset, after, kind);
}

Failure Cursor::fail_group_number(std::string_view digits) {
  size_t zeros = std::min(digits.find_first_not_of('0'), digits.size() - 1);
  return fail(offset_of(digits), {"invalid group reference ", digits.substr(zeros)});
}

}  // namespace cloche::regex
