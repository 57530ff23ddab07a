#include "lexer/source.h"

#include "support/ascii.h"
#include "support/utf8.h"

namespace cloche::syntax {
namespace {

constexpr size_t kMaxSourceBytes = size_t{16} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
  size_t line_start = 0;
};

Position locate(std::string_view text, size_t offset) {
  Position position;
  for (size_t at = 0; at < offset && at < text.size(); ++at) {
    // The end of the text belongs to the last line, even after its newline.
    if (text[at] == '\n' && at + 1 < text.size()) {
      position = {position.line + 1, 1, at + 1};
    } else if (!utf8::is_continuation(text[at])) {
      ++position.column;
    }
  }
  return position;
}

}  // namespace

Digits::Digits(uint32_t number, uint32_t base, size_t width) {
  while (number != 0 || sizeof digits_ - start_ < width) {
    digits_[--start_] = ascii::kUpperHexDigits[number % base];
    number /= base;
  }
}

Status Source::load(std::string_view bytes) {
  if (bytes.size() > kMaxSourceBytes) {
    return fail({}, {"source is too long: the limit is ", Digits(kMaxSourceBytes >> 20), " MiB"});
  }
  TRY(meter().charge(bytes.size() / 4));
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  text_ = bytes;

  uint8_t unusual = 0;
  for (char byte : bytes) {
    auto value = static_cast<uint8_t>(byte);
    unusual |= static_cast<uint8_t>((value == 0) | (value == '\r') | (value >= 0x80));
  }
  if (unusual == 0) return {};
  if (text_.find('\r') != std::string_view::npos) TRY(normalize_newlines());
  return check_encoding();
}

Status Source::normalize_newlines() {
  auto* out = static_cast<char*>(TRY(arena_.allocate(text_.size())));
  size_t size = 0;
  char previous = 0;
  for (char byte : text_) {
    if (byte != '\n' || previous != '\r') out[size++] = byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  text_ = {out, size};
  return {};
}

Status Source::check_encoding() {
  auto valid = static_cast<uint32_t>(utf8::valid_prefix(text_, utf8::Surrogates::Refused));
  if (size_t null = text_.substr(0, valid).find('\0'); null != std::string_view::npos) {
    auto at = static_cast<uint32_t>(null);
    return fail({at, at, 0}, {"source code cannot contain null bytes"});
  }
  if (valid == text_.size()) return {};
  auto byte = static_cast<uint8_t>(text_[valid]);
  const char hex[] = {ascii::kHexDigits[byte >> 4], ascii::kHexDigits[byte & 15]};
  return fail({valid, valid, 0}, {"Non-UTF-8 code starting with '\\x",
                                  {hex, 2},
                                  "' on line ",
                                  Digits(locate(text_, valid).line),
                                  "; source must be UTF-8"});
}

Result<std::string_view> Source::join(Words words) {
  size_t size = 0;
  for (std::string_view word : words) size += word.size();
  TRY(meter().charge_bytes(size));
  auto* out = static_cast<char*>(TRY(arena_.allocate(size)));
  size_t at = 0;
  for (std::string_view word : words) at += word.copy(out + at, word.size());
  return std::string_view(out, size);
}

Result<StringId> Source::intern(Words words) { return strings_.intern(TRY(join(words))); }

Failure Source::fail(Location where, Words message, Diagnostic::Kind kind) {
  // The parser may word a fault once for each open bracket, and its line may be the whole text.
  TRY(meter().charge_bytes(text_.size()));
  Position start = locate(text_, where.start);
  Position end = locate(text_, where.end);
  std::string_view line = text_.substr(start.line_start);
  for (char end_of_line : {'\n', '\0'}) line = line.substr(0, line.find(end_of_line));
  line = line.substr(0, utf8::valid_prefix(line, utf8::Surrogates::Refused));
  std::string_view joined = TRY(join(message));
  diagnostic_ = {kind, joined, line, start.line, start.column, end.line, end.column};
  return {};
}

Failure Source::fail_too_complex(Location where) {
  return fail(where, {"source is nested too deeply to compile"});
}

}  // namespace cloche::syntax
