// Numbers, strings, f-strings and t-strings.
#include "parser/escapes.h"
#include "parser/grammar.h"
#include "support/ascii.h"
#include "support/float_text.h"
#include "support/natural.h"
#include "support/utf8.h"

namespace cloche::syntax {
namespace {

// So many digits of any base fit an int64_t.
constexpr size_t kSmallDigits = 15;
constexpr size_t kMaxDecimalDigits = 4300;

unsigned take_base(std::string_view& digits) {
  char letter = digits.size() > 2 ? static_cast<char>(digits[1] | 0x20) : '\0';
  unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  if (base != 10) digits.remove_prefix(2);
  return base;
}

Status read_large_integer(Source& source, std::string_view digits, unsigned base, Literal& out) {
  uint32_t count = 0;
  for (char digit : digits) count += digit != '_' ? 1 : 0;
  if (base == 10 && count > kMaxDecimalDigits) {
    return source.fail(
        out.where,
        {"Exceeds the limit (4300 digits) for integer string conversion: value has ", Digits(count),
         " digits; use sys.set_int_max_str_digits() to increase the limit - Consider "
         "hexadecimal for huge integer literals to avoid decimal conversion limits."});
  }
  natural::Buffer number(source.meter());
  TRY(natural::parse(number, digits, base));
  if (natural::bit_length(number.span()) < 64) {
    out.integer = static_cast<int64_t>(natural::low_bits(number.span()));
    return {};
  }
  Text bytes(source.meter());
  for (natural::Limb limb : number) {
    for (unsigned shift = 0; shift < natural::kLimbBits; shift += 8)
      TRY(bytes.add(static_cast<char>(limb >> shift)));
  }
  out.type = Literal::Type::BigInt;
  out.string = TRY(source.strings().intern_copy(bytes.view()));
  return {};
}

}  // namespace

Result<Literal*> Parser::make_literal(Literal::Type type, Location where) {
  auto* node = TRY(make<Literal>(Kind::Literal, where));
  node->is_constant = true;
  node->type = type;
  return node;
}

Result<Node*> Parser::keyword_literal(Literal::Type type) {
  return make_literal(type, (token_++)->where);
}

Result<Node*> Parser::integer() {
  Literal* node = TRY(make_literal(Literal::Type::Int, (token_++)->where));
  std::string_view digits = source_.text(node->where);
  unsigned base = take_base(digits);
  if (digits.size() > kSmallDigits) {
    TRY(read_large_integer(source_, digits, base, *node));
    return node;
  }
  for (char digit : digits) {
    if (digit != '_') node->integer = node->integer * base + ascii::digit_value(digit);
  }
  return node;
}

Result<Node*> Parser::real() {
  auto type = at(Tok::Float) ? Literal::Type::Float : Literal::Type::Imaginary;
  Literal* node = TRY(make_literal(type, (token_++)->where));
  Text digits(source_.meter());
  for (char digit : source_.text(node->where)) {
    if (digit != '_') TRY(digits.add(digit));
  }
  double number = 0;
  float_text::parse_prefix(digits.view(), number);
  node->real = number;
  return node;
}

// Adjacent strings of any kind.
Result<Node*> Parser::strings() {
  Location first = here();
  Quoting quoting = token_->quoting;
  Text text(source_.meter());
  Sequence* parts = nullptr;
  while (at(Tok::String) || at(Tok::FormatStart)) {
    const Token& token = *token_++;
    if (token.quoting.is_template != quoting.is_template) {
      return source_.fail(since(first),
                          {"cannot mix t-string literals with string or bytes literals"});
    }
    if (token.quoting.is_bytes != quoting.is_bytes)
      return source_.fail(since(first), {"cannot mix bytes and nonbytes literals"});
    if (token.kind == Tok::String) {
      TRY(append_contents(text, token));
      continue;
    }
    if (parts == nullptr)
      parts = TRY(make<Sequence>(quoting.is_template ? Kind::Template : Kind::FormatString, first));
    TRY(format_parts(*parts, text, token.quoting));
    TRY(expect(Tok::FormatEnd));
  }
  if (parts != nullptr) {
    TRY(flush_text(*parts, text));
    return finish(parts);
  }
  auto type = quoting.is_bytes ? Literal::Type::Bytes : Literal::Type::Str;
  Literal* node = TRY(make_literal(type, since(first)));
  node->string = TRY(source_.strings().intern_copy(text.view()));
  return node;
}

Status Parser::append_contents(Text& text, const Token& token) {
  Location inside = token.where;
  if (token.kind == Tok::String)
    inside = {token.value, inside.end - (token.quoting.is_triple ? 3 : 1), inside.line};
  std::string_view contents = source_.text(inside);
  if (token.quoting.is_bytes && !utf8::is_ascii(contents))
    return source_.fail(token.where, {"bytes can only contain ASCII literal characters"});
  if (token.quoting.is_raw) return text.add(contents);
  return append_unescaped(source_, token.where, contents, token.quoting.is_bytes, text);
}

// Literal text gathers in `text` until a field or the end comes.
Status Parser::format_parts(Sequence& out, Text& text, Quoting quoting) {
  while (at(Tok::FormatText) || at(Tok::LeftBrace))
    TRY(at(Tok::FormatText) ? append_contents(text, *token_++) : field(out, text, quoting));
  return {};
}

Status Parser::flush_text(Sequence& out, Text& text) {
  if (text.empty()) return {};
  Literal* node = TRY(make_literal(Literal::Type::Str, out.where));
  node->string = TRY(source_.strings().intern_copy(text.view()));
  out.items.add(node);
  text.clear();
  return {};
}

Status Parser::field(Sequence& out, Text& text, Quoting quoting) {
  std::string_view noun = quoting.is_template ? "t-string" : "f-string";
  auto at_end = [this] { return at(Tok::Exclamation) || at(Tok::Colon) || at(Tok::RightBrace); };
  auto* node = TRY(start<Field>(Kind::Field));
  Location inside{(token_++)->where.end, 0, 0};
  if (at_end() || at(Tok::Assign))
    return fail({noun, ": valid expression required before '", source_.text(here()), "'"});
  if (at(Tok::Lambda))
    return fail({noun, ": lambda expressions are not allowed without parentheses"});
  if (!at_expression() && !at(Tok::Yield))
    return fail({noun, ": expecting a valid expression after '{'"});
  node->value = TRY(expressions_or_yield());
  node->value_text = since(inside);
  if (at_expression()) return close(Tok::RightBrace, node->value);

  bool shows_text = accept(Tok::Assign);
  if (!at_end())
    return fail({noun, ": expecting ", shows_text ? "" : "'=', or ", "'!', or ':', or '}'"});
  if (shows_text) TRY(text.add(source_.text({inside.start, here().start, 0})));
  TRY(flush_text(out, text));
  if (accept(Tok::Exclamation)) node->conversion = TRY(conversion(noun));
  if (accept(Tok::Colon)) {
    node->spec = TRY(start<Sequence>(Kind::FormatString));
    TRY(format_parts(*node->spec, text, quoting));
    TRY(flush_text(*node->spec, text));
  }
  if (!accept(Tok::RightBrace)) return fail({noun, ": expecting ':' or '}'"});
  if (shows_text && node->conversion == 0 && node->spec == nullptr) node->conversion = 'r';
  out.items.add(finish(node));
  return {};
}

Result<char> Parser::conversion(std::string_view noun) {
  if (at(Tok::Colon) || at(Tok::RightBrace)) return fail({noun, ": missing conversion character"});
  if (!at(Tok::Name)) return fail({noun, ": invalid conversion character"});
  if (here().start != token_[-1].where.end)
    return fail({noun, ": conversion type must come right after the exclamation mark"});
  std::string_view letter = source_.text(here());
  if (letter != "r" && letter != "s" && letter != "a") {
    return fail({noun, ": invalid conversion character '", letter, "': expected 's', 'r', or 'a'"});
  }
  ++token_;
  return letter[0];
}

}  // namespace cloche::syntax
