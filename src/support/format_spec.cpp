#include "support/format_spec.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "support/ascii.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche {
namespace {

Status add_all(Text& out, std::initializer_list<std::string_view> pieces) {
  for (std::string_view piece : pieces) TRY(out.add(piece));
  return {};
}

Status append_quoted_code(Text& out, char32_t code) {
  char text[8] = {static_cast<char>(code)};
  if (code > ' ' && code < 0x80) return add_all(out, {"'", {text, 1}, "'"});
  char* end = std::to_chars(text, std::end(text), uint32_t{code}, 16).ptr;
  return add_all(out, {"'\\x", {text, end}, "'"});
}

class SpecParser {
 public:
  SpecParser(Meter& meter, std::string_view text, FormatSpec& spec)
      : meter_(meter), rest_(text), spec_(spec) {}

  // Reads everything before the type. Gives the message of an error, or nothing.
  Result<std::string_view> read_options() {
    bool has_fill = read_fill();
    char align = take_one_of(kAlignments);
    spec_.sign = take_one_of("+- ");
    spec_.no_negative_zero = take('z');
    spec_.alternate = take('#');
    if (!has_fill && take('0')) {
      spec_.fill = '0';
      if (spec_.align == '>') spec_.align = '=';
    }
    if (align != 0) spec_.align = align;
    if (!TRY(read_count(spec_.width))) return kTooManyDigits;
    if (!read_grouping(spec_.grouping)) return kBothSeparators;
    if (!take('.')) return std::string_view();
    if (!TRY(read_count(spec_.precision))) return kTooManyDigits;
    if (!read_grouping(spec_.fraction_grouping)) return kBothSeparators;
    if (spec_.precision == FormatSpec::kNoPrecision && spec_.fraction_grouping == 0) {
      return kNoPrecision;
    }
    return std::string_view();
  }

  // False when more than a type is left.
  bool read_type() {
    size_t at = 0;
    if (!rest_.empty()) spec_.type = utf8::next(rest_, at);
    return at == rest_.size();
  }

 private:
  static constexpr std::string_view kAlignments = "<>^=";
  static constexpr std::string_view kTooManyDigits = "Too many decimal digits in format string";
  static constexpr std::string_view kNoPrecision = "Format specifier missing precision";
  static constexpr std::string_view kBothSeparators = "Cannot specify both ',' and '_'.";

  bool take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  char take_one_of(std::string_view choices) {
    for (char choice : choices) {
      if (take(choice)) return choice;
    }
    return 0;
  }

  bool read_fill() {
    if (rest_.empty()) return false;
    size_t at = 0;
    char32_t first = utf8::next(rest_, at);
    if (at == rest_.size() || !ascii::is_one_of(rest_[at], kAlignments)) return false;
    spec_.fill = first;
    rest_.remove_prefix(at);
    return true;
  }

  // In the digits of any script. Leaves `count` alone when none follows. False on overflow.
  Result<bool> read_count(int64_t& count) {
    for (int64_t number = 0; !rest_.empty(); count = number) {
      size_t size = 0;
      int digit = unicode::decimal_value(utf8::next(rest_, size));
      if (digit < 0) break;
      if (number > (INT64_MAX - digit) / 10) return false;
      TRY(meter_.charge());
      number = number * 10 + digit;
      rest_.remove_prefix(size);
    }
    return true;
  }

  bool read_grouping(char& separator) {
    separator = take_one_of(",_");
    return separator == 0 || !take(separator == ',' ? '_' : ',');
  }

  Meter& meter_;
  std::string_view rest_;
  FormatSpec& spec_;
};

bool groups_by_four(char32_t type) { return ascii::is_one_of(type, "boxX"); }

// The separator that the spec's type does not allow, or 0.
char refused_separator(const FormatSpec& spec) {
  bool allowed = spec.grouping == 0 || spec.type == 0 || ascii::is_one_of(spec.type, "deEfFgG%") ||
                 (spec.grouping == '_' && groups_by_four(spec.type));
  if (!allowed) return spec.grouping;
  return spec.type == 'n' ? spec.fraction_grouping : '\0';
}

Status append_fill(Text& out, char32_t fill, uint64_t count) {
  if (count == 0) return {};
  char bytes[4];
  size_t size = utf8::encode(fill, bytes);
  size_t total = TRY(out.meter().multiply(count, size));
  char* to = TRY(out.extend(total));
  TRY(out.meter().charge_bytes(total));
  if (size == 1) {
    std::memset(to, bytes[0], total);
  } else {
    std::memcpy(to, bytes, size);
    for (size_t done = size; done < total; done *= 2)
      std::memcpy(to + done, to, std::min(done, total - done));
  }
  return {};
}

struct Padding {
  uint64_t before = 0;
  uint64_t after = 0;

  Padding(const FormatSpec& spec, uint64_t length) {
    auto width = static_cast<uint64_t>(spec.width);
    uint64_t total = width > length ? width - length : 0;
    before = spec.align == '<' ? 0 : spec.align == '^' ? total / 2 : total;
    after = total - before;
  }
};

// Appends `count` digits, the first of which are zeros if `digits` is shorter. A separator comes
// after the first `lead` of them, and then after every `group`.
Status append_grouped(Text& out, std::string_view digits, uint64_t count, char separator,
                      uint64_t lead, uint64_t group) {
  size_t size = TRY(out.meter().add(count, count > lead ? (count - lead + group - 1) / group : 0));
  char* to = TRY(out.extend(size));
  uint64_t zeros = count - digits.size();
  for (uint64_t at = 0; at < count; ++at) {
    if (at == lead) {
      TRY(out.meter().charge());
      *to++ = separator;
      lead += group;
    }
    *to++ = at < zeros ? '0' : digits[at - zeros];
  }
  return {};
}

}  // namespace

Result<bool> parse_format_spec(std::string_view text, FormatSubject subject, FormatSpec& spec,
                               Text& error) {
  TRY(error.meter().charge_bytes(text.size()));
  spec = {.align = subject.default_align, .type = static_cast<char32_t>(subject.default_type)};
  SpecParser parser(error.meter(), text, spec);
  if (std::string_view message = TRY(parser.read_options()); !message.empty()) {
    TRY(error.add(message));
  } else if (!parser.read_type()) {
    TRY(add_all(error, {"Invalid format specifier '", text, "' for object of type '",
                        subject.type_name, "'"}));
  } else if (char separator = refused_separator(spec); separator != 0) {
    TRY(add_all(error, {"Cannot specify '", {&separator, 1}, "' with "}));
    TRY(append_quoted_code(error, spec.type));
    TRY(error.add('.'));
  } else {
    return true;
  }
  return false;
}

Status describe_unknown_format_code(Text& error, char32_t type, std::string_view type_name) {
  TRY(error.add("Unknown format code "));
  TRY(append_quoted_code(error, type));
  return add_all(error, {" for object of type '", type_name, "'"});
}

Status append_padded(Text& out, std::string_view body, size_t length, const FormatSpec& spec) {
  Padding padding(spec, length);
  TRY(append_fill(out, spec.fill, padding.before));
  TRY(out.meter().charge_bytes(body.size()));
  TRY(out.add(body));
  return append_fill(out, spec.fill, padding.after);
}

NumberParts NumberParts::split(std::string_view text) {
  bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  size_t count = ascii::count_digits(text);
  return {negative, {}, text.substr(0, count), text.substr(count)};
}

Status append_number(Text& out, NumberParts number, const FormatSpec& spec) {
  constexpr uint64_t kFractionGroup = 3;
  char sign = number.negative ? '-' : spec.sign == '-' ? '\0' : spec.sign;
  uint64_t length = (sign != 0 ? 1 : 0) + number.prefix.size() + number.rest.size();
  std::string_view fraction;
  if (spec.fraction_grouping != 0 && number.rest.starts_with('.')) {
    fraction = number.rest.substr(1, ascii::count_digits(number.rest.substr(1)));
    if (!fraction.empty()) length += (fraction.size() - 1) / kFractionGroup;
  }

  bool is_grouped = spec.grouping != 0 && !number.digits.empty();
  uint64_t group = groups_by_four(spec.type) ? 4 : 3;
  uint64_t count = number.digits.size();
  auto width = static_cast<uint64_t>(spec.width);
  if (is_grouped && spec.fill == '0' && spec.align == '=' && width > length) {
    // Padding with zeros is grouped too, and never starts with a separator.
    uint64_t room = width - length;
    count = std::max(count, room - (room - 1) / (group + 1));
  }
  length += count + (is_grouped ? (count - 1) / group : 0);

  Padding padding(spec, length);
  if (spec.align != '=') TRY(append_fill(out, spec.fill, padding.before));
  if (sign != 0) TRY(out.add(sign));
  TRY(out.add(number.prefix));
  if (spec.align == '=') TRY(append_fill(out, spec.fill, padding.before));
  TRY(is_grouped
          ? append_grouped(out, number.digits, count, spec.grouping, (count - 1) % group + 1, group)
          : out.add(number.digits));
  if (!fraction.empty()) {
    TRY(out.add('.'));
    TRY(append_grouped(out, fraction, fraction.size(), spec.fraction_grouping, kFractionGroup,
                       kFractionGroup));
    number.rest.remove_prefix(1 + fraction.size());
  }
  TRY(out.add(number.rest));
  return append_fill(out, spec.fill, padding.after);
}

}  // namespace cloche
