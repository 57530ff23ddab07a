#include "regex/template.h"

#include "regex/cursor.h"
#include "support/utf8.h"

namespace cloche::regex {
namespace {

inline Status add_charged(Text& out, std::string_view text) {
  TRY(out.meter().charge(1 + text.size() / Meter::kBytesPerStep));
  return out.add(text);
}

}  // namespace

Status Template::parse(std::string_view source, Alphabet alphabet, const Syntax& syntax,
                       Fault& fault) {
  Cursor cursor(source, alphabet, fault);
  while (!cursor.at_end()) {
    std::string_view rest = source.substr(cursor.offset());
    std::string_view plain = rest.substr(0, rest.find('\\'));
    TRY(add_charged(text_, plain));
    cursor.rewind(cursor.offset() + plain.size());
    if (!cursor.at_end()) TRY(parse_escape(cursor, alphabet, syntax));
  }
  return {};
}

Status Template::parse_escape(Cursor& cursor, Alphabet alphabet, const Syntax& syntax) {
  size_t start = cursor.offset();
  std::string_view token = cursor.take();
  TRY(cursor.check_last_backslash());
  char letter = token[1];
  if (letter == 'g') return parse_bracketed(cursor, syntax);
  std::optional<char32_t> point = control_escape(letter);
  if (kDigitBytes.has(letter)) {
    auto [is_group, value] = TRY(cursor.finish_numbered(start));
    if (is_group) return add_numbered(cursor, cursor.since(start + 1), syntax);
    point = value;
  }
  if (point) {
    if (alphabet == Alphabet::Str) return utf8::append(text_, *point);
    return text_.add(static_cast<char>(*point));
  }
  if (kLetterBytes.has(letter)) return cursor.fail(start, {"bad escape ", token});
  return text_.add(token);
}

Status Template::parse_bracketed(Cursor& cursor, const Syntax& syntax) {
  if (!cursor.accept('<')) return cursor.fail(cursor.offset(), {"missing <"});
  std::string_view name = TRY(cursor.take_name(">", "group name"));
  if (is_number(name)) return add_numbered(cursor, name, syntax);
  TRY(cursor.check_group_name(name));
  TRY(text_.meter().charge(syntax.names.size()));
  if (uint32_t group = syntax.group_named(name)) return references_.push({text_.size(), group});
  return cursor.fail_naming(Cursor::kNowhere, "unknown group name ", name, {},
                            Fault::Kind::IndexError);
}

Status Template::add_numbered(Cursor& cursor, std::string_view digits, const Syntax& syntax) {
  uint32_t group = number(digits, 10);
  if (group > syntax.group_count) return cursor.fail_group_number(digits);
  return references_.push({text_.size(), group});
}

Status Template::expand(std::string_view subject, const Captures& captures, Text& out) const {
  size_t done = 0;
  for (Reference reference : references_) {
    TRY(add_charged(out, text_.view().substr(done, reference.offset - done)));
    TRY(add_charged(out, captures.text(subject, reference.group)));
    done = reference.offset;
  }
  return add_charged(out, text_.view().substr(done));
}

}  // namespace cloche::regex
