#include "lexer/lexer.h"

#include <array>

#include "support/ascii.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::syntax {
namespace {

using enum TokenKind;

constexpr size_t kMaxBrackets = 200;
constexpr size_t kMaxIndents = 100;
constexpr uint32_t kTabSize = 8;

constexpr auto kNameBytes = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    char letter = ascii::to_lower(static_cast<char>(byte));
    table[byte] = byte >= 0x80 || byte == '_' || ascii::is_digit(letter) || ascii::is_lower(letter);
  }
  return table;
}();
constexpr bool is_name_byte(char byte) { return kNameBytes[static_cast<uint8_t>(byte)]; }

struct Keyword {
  std::string_view text;
  TokenKind kind = Name;
};

constexpr size_t keyword_hash(std::string_view word) {
  return (static_cast<uint8_t>(word.front()) * 7U + static_cast<uint8_t>(word.back()) * 29U +
          word.size()) %
         256;
}

// A probed table of indices into kKeywords, whose first row stands for no keyword.
constexpr Keyword kKeywords[] = {{},
#define X(name, text) {text, name},
                                 CLOCHE_KEYWORDS(X)
#undef X
};
constexpr auto kKeywordSlots = [] {
  std::array<uint8_t, 256 + std::size(kKeywords)> slots{};
  for (size_t index = 1; index < std::size(kKeywords); ++index) {
    size_t at = keyword_hash(kKeywords[index].text);
    while (slots[at] != 0) ++at;
    slots[at] = static_cast<uint8_t>(index);
  }
  return slots;
}();

TokenKind kind_of_word(std::string_view word) {
  for (size_t at = keyword_hash(word); kKeywordSlots[at] != 0; ++at) {
    if (kKeywords[kKeywordSlots[at]].text == word) return kKeywords[kKeywordSlots[at]].kind;
  }
  return Name;
}

// Something that is open: a bracket, or a part of an f-string.
struct Opening {
  enum class Kind : uint8_t { Bracket, Field, Format, Spec };

  Kind kind;
  char symbol;      // the bracket, or the quote of the f-string
  Quoting quoting;  // of the f-string
  uint32_t start;
  uint32_t line;

  bool is_text() const { return kind >= Kind::Format; }
};

// Indentation, measured twice to find a meaning that depends on the size of a tab.
struct Margin {
  uint64_t columns;
  uint32_t characters;
};

std::string_view string_noun(Quoting quoting) {
  return quoting.is_template ? "t-string" : quoting.is_format ? "f-string" : "string";
}

class Lexer {
 public:
  Lexer(Source& source, Tokens& tokens) : source_(source), tokens_(tokens), text_(source.text()) {}

  Status run();

 private:
  // The source holds no NUL, so one stands for its end.
  char peek(uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }
  void begin_token() {
    start_ = at_;
    start_line_ = line_;
  }
  Location token_location() const { return {start_, at_, start_line_}; }
  Status add(TokenKind kind, uint32_t value = 0, Quoting quoting = {}) {
    TRY(source_.meter().charge(1 + (at_ - start_) / 4));
    return tokens_.push({kind, quoting, value, token_location()});
  }
  Failure fail_at(uint32_t at, Words message,
                  Diagnostic::Kind kind = Diagnostic::Kind::SyntaxError) {
    return source_.fail({at, at, line_}, message, kind);
  }
  Opening& innermost() { return open_[open_count_ - 1]; }
  bool inside(Opening::Kind kind) { return open_count_ > 0 && innermost().kind == kind; }

  Status token();
  Status finish();
  void skip_comment();
  Status indentation();
  Status change_margin(Margin margin);
  Status give_up(TokenKind fault);
  Status continuation();
  Status word();
  Result<StringId> unicode_name();
  Status check_name_size(size_t size);
  Failure invalid_character(uint32_t at);
  Status number();
  Status prefixed_integer(unsigned base, std::string_view noun);
  Status digits(unsigned base, std::string_view noun);
  Status end_number(TokenKind kind, std::string_view noun);
  Status string(Quoting quoting);
  bool at_closing_quote(char quote, Quoting quoting) const;
  Failure unterminated(const Opening& string);
  Status format_text();
  Status end_format_text(const Opening& format);
  Status open(Opening::Kind kind, char symbol, Quoting quoting = {});
  Status close(char symbol, char opener, TokenKind kind);
  Status punctuation();
  Status binary_operator(TokenKind kind);

  Source& source_;
  Tokens& tokens_;
  std::string_view text_;
  uint32_t at_ = 0;
  uint32_t line_ = 1;
  uint32_t start_ = 0;
  uint32_t start_line_ = 1;
  size_t open_count_ = 0;
  size_t margin_count_ = 0;
  Opening open_[kMaxBrackets];
  Margin margins_[kMaxIndents];
};

Status Lexer::run() {
  margins_[margin_count_++] = {0, 0};
  TRY(indentation());
  while (true) {
    if (open_count_ > 0 && innermost().is_text()) {
      TRY(format_text());
      continue;
    }
    while (peek() == ' ') ++at_;
    begin_token();
    if (at_ == text_.size()) return finish();
    TRY(token());
  }
}

Status Lexer::token() {
  char first = peek();
  if (ascii::is_digit(first) || (first == '.' && ascii::is_digit(peek(1)))) return number();
  if (is_name_byte(first)) return word();
  switch (first) {
    case '\t':
    case '\f':
      ++at_;
      return {};
    case '#':
      skip_comment();
      return source_.meter().charge();
    case '\\':
      return continuation();
    case '"':
    case '\'':
      return string({});
    case '\n':
      if (open_count_ == 0) TRY(add(Newline));
      ++at_;
      ++line_;
      return open_count_ == 0 ? indentation() : source_.meter().charge();
    default:
      return punctuation();
  }
}

Status Lexer::finish() {
  if (open_count_ > 0) {
    Opening& last = innermost();
    char symbol = last.kind == Opening::Kind::Field ? '{' : last.symbol;
    return fail_at(last.start, {"'", {&symbol, 1}, "' was never closed"});
  }
  if (!tokens_.empty() && tokens_.back().kind != Newline) TRY(add(Newline));
  for (; margin_count_ > 1; --margin_count_) TRY(add(Dedent));
  return add(End);
}

void Lexer::skip_comment() {
  size_t end = text_.find('\n', at_);
  at_ = static_cast<uint32_t>(end == std::string_view::npos ? text_.size() : end);
}

// Skips blank lines and measures the first that holds code.
Status Lexer::indentation() {
  Margin margin{0, 0};
  // The first backslash that is indented settles the margin of the lines that it joins.
  Margin joined{0, 0};
  for (;; ++at_) {
    if (peek() == '#') skip_comment();
    switch (peek()) {
      case ' ':
        margin = {margin.columns + 1, margin.characters + 1};
        break;
      case '\t':
        margin = {(margin.columns / kTabSize + 1) * kTabSize, margin.characters + 1};
        break;
      case '\\':
        if (joined.columns == 0) joined = {margin.columns, static_cast<uint32_t>(margin.columns)};
        begin_token();
        TRY(continuation());
        --at_;
        break;
      case '\n':
        TRY(source_.meter().charge());
        ++line_;
        joined = {0, 0};
        [[fallthrough]];
      case '\f':
        margin = {0, 0};
        break;
      case '\0':
        return {};
      default:
        return change_margin(joined.columns != 0 ? joined : margin);
    }
  }
}

Status Lexer::change_margin(Margin margin) {
  begin_token();
  Margin current = margins_[margin_count_ - 1];
  bool is_consistent = margin.characters > current.characters;
  if (margin.columns > current.columns) {
    if (margin_count_ == kMaxIndents)
      return fail_at(at_, {"too many levels of indentation"}, Diagnostic::Kind::IndentationError);
    margins_[margin_count_++] = margin;
    TRY(tokens_.push({Indent, {}, 0, {at_ - 1, at_, line_}}));
  } else {
    for (; margin.columns < current.columns; current = margins_[--margin_count_ - 1])
      TRY(add(Dedent));
    if (margin.columns != current.columns) return give_up(BadDedent);
    is_consistent = margin.characters == current.characters;
  }
  return is_consistent ? Status{} : give_up(BadTab);
}

Status Lexer::give_up(TokenKind fault) {
  while (!tokens_.empty() && (tokens_.back().kind == Indent || tokens_.back().kind == Dedent))
    tokens_.pop();
  TRY(add(fault));
  at_ = static_cast<uint32_t>(text_.size());
  return {};
}

Status Lexer::continuation() {
  ++at_;
  if (peek() != '\0' && !accept('\n'))
    return fail_at(at_, {"unexpected character after line continuation character"});
  if (peek() == '\0' && open_count_ == 0) return fail_at(start_, {"unexpected EOF while parsing"});
  ++line_;
  return source_.meter().charge();
}

// Whether `prefix` may stand before a quote. Fills in what it means.
bool read_prefix(std::string_view prefix, Quoting& quoting) {
  if (prefix.size() > 2) return false;
  if (prefix.size() == 2 &&
      (ascii::to_lower(prefix[0]) == 'r') == (ascii::to_lower(prefix[1]) == 'r'))
    return false;
  for (char byte : prefix) {
    char letter = ascii::to_lower(byte);
    if (letter == 'u') return prefix.size() == 1;
    if (letter != 'r' && letter != 'b' && letter != 'f' && letter != 't') return false;
    quoting.is_raw |= letter == 'r';
    quoting.is_bytes |= letter == 'b';
    quoting.is_template |= letter == 't';
    quoting.is_format |= letter == 'f' || letter == 't';
  }
  return true;
}

Status Lexer::word() {
  uint8_t bits = 0;
  uint32_t end = at_;
  while (end < text_.size() && is_name_byte(text_[end])) bits |= static_cast<uint8_t>(text_[end++]);
  at_ = end;
  TRY(check_name_size(end - start_));
  if (bits >= 0x80) return add(Name, TRY(unicode_name()));

  std::string_view text = source_.text(token_location());
  if (Quoting quoting{}; (peek() == '"' || peek() == '\'') && read_prefix(text, quoting))
    return string(quoting);
  TokenKind kind = kind_of_word(text);
  return add(kind, kind == Name ? TRY(source_.strings().intern(text)) : 0);
}

Result<StringId> Lexer::unicode_name() {
  for (size_t next = start_; next < at_;) {
    auto at = static_cast<uint32_t>(next);
    char32_t point = utf8::next(text_, next);
    bool is_valid =
        at == start_ ? unicode::is_identifier_start(point) : unicode::is_identifier_continue(point);
    if (!is_valid) return invalid_character(at);
    TRY(source_.meter().charge());
  }
  Text normal(source_.meter());
  TRY(unicode::normalize(source_.text(token_location()), unicode::Form::NFKC, normal));
  TRY(check_name_size(normal.size()));
  return source_.strings().intern_copy(normal.view());
}

Status Lexer::check_name_size(size_t size) {
  if (size > kLongestName) return source_.fail(token_location(), {"name is too long"});
  return {};
}

Failure Lexer::invalid_character(uint32_t at) {
  size_t end = at;
  char32_t point = utf8::next(text_, end);
  Digits code(point, 16, 4);
  if (!unicode::is_printable(point))
    return fail_at(at, {"invalid non-printable character U+", code});
  if (point < 0x80) return source_.fail({at, at + 1, line_}, {"invalid syntax"});
  return fail_at(at, {"invalid character '", text_.substr(at, end - at), "' (U+", code, ")"});
}

Status Lexer::number() {
  if (peek() == '0') {
    char letter = ascii::to_lower(peek(1));
    if (letter == 'x') return prefixed_integer(16, "hexadecimal");
    if (letter == 'o') return prefixed_integer(8, "octal");
    if (letter == 'b') return prefixed_integer(2, "binary");
  }
  TokenKind kind = Integer;
  if (peek() != '.') TRY(digits(10, "decimal"));
  if (accept('.')) {
    kind = Float;
    if (ascii::is_digit(peek())) TRY(digits(10, "decimal"));
  }
  if (bool has_sign = peek(1) == '+' || peek(1) == '-';
      ascii::to_lower(peek()) == 'e' && (has_sign || ascii::is_digit(peek(1)))) {
    kind = Float;
    at_ += has_sign ? 2 : 1;
    TRY(digits(10, "decimal"));
  }
  if (accept('j') || accept('J')) return end_number(Imaginary, "imaginary");
  if (kind == Integer && text_[start_] == '0' &&
      source_.text(token_location()).find_first_not_of("0_") != std::string_view::npos) {
    return fail_at(start_, {"leading zeros in decimal integer literals are not permitted; "
                            "use an 0o prefix for octal integers"});
  }
  return end_number(kind, "decimal");
}

Status Lexer::prefixed_integer(unsigned base, std::string_view noun) {
  at_ += 2;
  accept('_');
  TRY(digits(base, noun));
  return end_number(Integer, noun);
}

// One or more digits, with single underscores between them.
Status Lexer::digits(unsigned base, std::string_view noun) {
  do {
    uint32_t first = at_;
    while (ascii::digit_value(peek()) < base) ++at_;
    if (ascii::is_digit(peek()))
      return fail_at(at_, {"invalid digit '", text_.substr(at_, 1), "' in ", noun, " literal"});
    if (at_ == first) return fail_at(at_ - 1, {"invalid ", noun, " literal"});
  } while (accept('_'));
  return {};
}

Status Lexer::end_number(TokenKind kind, std::string_view noun) {
  if (!is_name_byte(peek()) || static_cast<uint8_t>(peek()) >= 0x80) return add(kind);
  for (std::string_view keyword : {"and", "else", "for", "if", "in", "is", "not", "or"}) {
    if (text_.substr(at_).starts_with(keyword)) return add(kind);
  }
  return fail_at(at_ - 1, {"invalid ", noun, " literal"});
}

bool Lexer::at_closing_quote(char quote, Quoting quoting) const {
  return peek() == quote && (!quoting.is_triple || (peek(1) == quote && peek(2) == quote));
}

Status Lexer::string(Quoting quoting) {
  char quote = peek();
  quoting.is_triple = peek(1) == quote && peek(2) == quote;
  uint32_t quote_size = quoting.is_triple ? 3 : 1;
  at_ += quote_size;
  if (quoting.is_format) {
    TRY(open(Opening::Kind::Format, quote, quoting));
    return add(FormatStart, 0, quoting);
  }
  uint32_t contents = at_;
  for (; !at_closing_quote(quote, quoting); ++at_) {
    bool is_escaped = accept('\\');
    if (peek() == '\0' || (peek() == '\n' && !is_escaped && !quoting.is_triple))
      return unterminated({Opening::Kind::Format, quote, quoting, start_, start_line_});
    if (peek() == '\n') ++line_;
  }
  at_ += quote_size;
  return add(String, contents, quoting);
}

Failure Lexer::unterminated(const Opening& string) {
  if (inside(Opening::Kind::Field) && innermost().symbol == string.symbol)
    return fail_at(string.start, {string_noun(innermost().quoting), ": expecting '}'"});
  uint32_t line = peek() == '\0' && text_.ends_with('\n') ? line_ - 1 : line_;
  const char escaped_quote[] = {'\\', string.symbol};
  bool suggests =
      !string.quoting.is_triple && !string.quoting.is_format &&
      text_.substr(string.start, at_ - string.start).find({escaped_quote, 2}) != text_.npos;
  return fail_at(string.start,
                 {"unterminated ", string.quoting.is_triple ? "triple-quoted " : "",
                  string_noun(string.quoting), " literal (detected at line ", Digits(line), ")",
                  suggests ? "; perhaps you escaped the end quote?" : ""});
}

// The literal text of an f-string or a format spec, and whatever ends it.
Status Lexer::format_text() {
  Opening format = innermost();
  begin_token();
  for (; peek() != '{' && peek() != '}'; ++at_) {
    if (at_closing_quote(format.symbol, format.quoting)) break;
    bool is_escaped = peek() == '\\' && peek(1) != '{' && peek(1) != '}' && accept('\\');
    if (is_escaped && !format.quoting.is_raw && peek() == 'N' && peek(1) == '{') {
      while (peek() != '}' && peek(1) != format.symbol && peek(1) >= ' ') ++at_;
    }
    bool ends_line = peek() == '\n' && !is_escaped && !format.quoting.is_triple;
    if (ends_line && format.kind == Opening::Kind::Spec) {
      std::string_view noun = string_noun(format.quoting);
      return fail_at(at_, {noun,
                           ": newlines are not allowed in format specifiers for single "
                           "quoted ",
                           noun, "s"});
    }
    if (peek() == '\0' || ends_line) return unterminated(format);
    if (peek() == '\n') ++line_;
  }
  if (format.kind == Opening::Kind::Format && peek() != format.symbol && peek(1) == peek()) {
    ++at_;
    TRY(add(FormatText, 0, format.quoting));
    ++at_;
    return {};
  }
  if (at_ > start_) TRY(add(FormatText, 0, format.quoting));
  return end_format_text(format);
}

Status Lexer::end_format_text(const Opening& format) {
  begin_token();
  if (accept('{')) {
    TRY(open(Opening::Kind::Field, format.symbol, format.quoting));
    return add(LeftBrace);
  }
  --open_count_;
  if (format.kind == Opening::Kind::Spec) {
    if (accept('}')) return add(RightBrace);
    return fail_at(at_, {string_noun(format.quoting), ": expecting '}'"});
  }
  if (peek() == '}')
    return fail_at(at_, {string_noun(format.quoting), ": single '}' is not allowed"});
  at_ += format.quoting.is_triple ? 3 : 1;
  return add(FormatEnd);
}

Status Lexer::open(Opening::Kind kind, char symbol, Quoting quoting) {
  if (open_count_ == kMaxBrackets) return fail_at(start_, {"too many nested parentheses"});
  open_[open_count_++] = {kind, symbol, quoting, start_, start_line_};
  return {};
}

Status Lexer::close(char symbol, char opener, TokenKind kind) {
  std::string_view closer(&symbol, 1);
  if (open_count_ == 0) return fail_at(start_, {"unmatched '", closer, "'"});
  Opening last = open_[--open_count_];
  if (last.kind == Opening::Kind::Field) {
    if (symbol == '}') return add(kind);
    return fail_at(start_, {string_noun(last.quoting), ": unmatched '", closer, "'"});
  }
  if (last.symbol == opener) return add(kind);
  Digits line(last.line);
  bool is_far = last.line != line_;
  return fail_at(start_, {"closing parenthesis '",
                          closer,
                          "' does not match opening parenthesis '",
                          {&last.symbol, 1},
                          is_far ? "' on line " : "'",
                          is_far ? std::string_view(line) : ""});
}

Status Lexer::binary_operator(TokenKind kind) {
  return accept('=') ? add(AugmentedAssign, static_cast<uint32_t>(kind)) : add(kind);
}

Status Lexer::punctuation() {
  char symbol = text_[at_++];
  switch (symbol) {
    case '(':
    case '[':
    case '{':
      TRY(open(Opening::Kind::Bracket, symbol));
      return add(symbol == '(' ? LeftParen : symbol == '[' ? LeftBracket : LeftBrace);
    case ':':
      if (!inside(Opening::Kind::Field)) return add(accept('=') ? Walrus : Colon);
      innermost().kind = Opening::Kind::Spec;
      return add(Colon);
    case '.':
      if (peek() != '.' || peek(1) != '.') return add(Dot);
      at_ += 2;
      return add(Ellipsis);
      // clang-format off
    case ')': return close(symbol, '(', RightParen);
    case ']': return close(symbol, '[', RightBracket);
    case '}': return close(symbol, '{', RightBrace);
    case ',': return add(Comma);
    case ';': return add(Semicolon);
    case '~': return add(Tilde);
    case '=': return add(accept('=') ? Equal : Assign);
    case '!': return add(accept('=') ? NotEqual : Exclamation);
    case '+': return binary_operator(Plus);
    case '-': return accept('>') ? add(Arrow) : binary_operator(Minus);
    case '*': return binary_operator(accept('*') ? DoubleStar : Star);
    case '/': return binary_operator(accept('/') ? DoubleSlash : Slash);
    case '%': return binary_operator(Percent);
    case '@': return binary_operator(At);
    case '&': return binary_operator(Ampersand);
    case '^': return binary_operator(Caret);
    case '|': return binary_operator(Bar);
    case '<': return accept('<') ? binary_operator(ShiftLeft) : add(accept('=') ? LessEqual : Less);
    case '>':
      return accept('>') ? binary_operator(ShiftRight) : add(accept('=') ? GreaterEqual : Greater);
    default: return invalid_character(start_);
      // clang-format on
  }
}

}  // namespace

Status tokenize(Source& source, Tokens& tokens) { return Lexer(source, tokens).run(); }

}  // namespace cloche::syntax
