// strptime(). A format becomes a list of tokens, which are matched with backtracking, since "%H%M"
// must read "930". No directive may come twice, and that bounds the depth of the search.
#include "builtins/modules/datetime/text.h"
#include "builtins/types/strings/characters.h"
#include "support/ascii.h"
#include "support/scan.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::dates {
namespace {

struct NumberForm {
  uint8_t fewest_digits;
  uint8_t most_digits;  // 0 for a directive that is no number
  int lowest;
  int highest;
  bool may_have_space = false;
};

NumberForm number_form(char letter) {
  switch (letter) {
    case 'd':
      return {1, 2, 1, 31, true};
    case 'f':
      return {1, 6, 0, 999999};
    case 'H':
      return {1, 2, 0, 23, true};
    case 'I':
      return {1, 2, 1, 12, true};
    case 'j':
      return {1, 3, 1, 366};
    case 'm':
      return {1, 2, 1, 12};
    case 'M':
      return {1, 2, 0, 59};
    case 'S':
      return {1, 2, 0, 61};
    case 'u':
      return {1, 1, 1, 7};
    case 'U':
    case 'V':
    case 'W':
      return {1, 2, 0, 53};
    case 'w':
      return {1, 1, 0, 6};
    case 'y':
      return {2, 2, 0, 99};
    case 'G':
    case 'Y':
      return {4, 4, 0, 9999};
    default:
      return {};
  }
}

constexpr std::string_view kHalves[] = {"AM", "PM"};
constexpr std::string_view kZoneNames[] = {"UTC", "GMT"};

std::span<const std::string_view> words_of(char letter) {
  switch (letter) {
    case 'a':
    case 'A':
      return kDayNames;
    case 'b':
    case 'B':
      return kMonthNames;
    case 'p':
      return kHalves;
    case 'Z':
      return kZoneNames;
    default:
      return {};
  }
}

// The format that a letter stands for, if it is an abbreviation or another name.
std::string_view expansion_of(char letter) {
  switch (letter) {
    case 'c':
      return "%a %b %d %H:%M:%S %Y";
    case 'e':
      return "%d";
    case 'k':
      return "%H";
    case 'l':
      return "%I";
    case 'P':
      return "%p";
    case 'r':
      return "%I:%M:%S %p";
    case 'R':
      return "%H:%M";
    case 'T':
    case 'X':
      return "%H:%M:%S";
    case 'x':
      return "%m/%d/%y";
    default:
      return {};
  }
}

int number_in(std::string_view digits) {
  int number = 0;
  for (char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

int microseconds_in(std::string_view fraction) {
  int number = number_in(fraction);
  for (size_t size = fraction.size(); size < 6; ++size) number *= 10;
  return number;
}

// The size in bytes of the white space at the front.
Result<size_t> count_space(Vm& vm, std::string_view text) {
  return skip_forwards(vm.meter(), {text, Alphabet::Unicode}, 0, unicode::kSpace);
}

bool starts_with_any_case(std::string_view text, std::string_view word) {
  if (text.size() < word.size()) return false;
  for (size_t at = 0; at < word.size(); ++at) {
    if (ascii::to_lower(text[at]) != ascii::to_lower(word[at])) return false;
  }
  return true;
}

// The size of ":30" or "30" at the front, or 0.
size_t count_sexagesimal(std::string_view text) {
  size_t colon = text.starts_with(':') ? 1 : 0;
  return ascii::count_digits(text.substr(colon), 2) == 2 && text[colon] <= '5' ? colon + 2 : 0;
}

struct Token {
  static constexpr char kLiteral = 0;
  static constexpr char kSpace = ' ';

  char letter;
  std::string_view text;  // a literal's own, or what a directive has matched
  int number;             // what that stands for
};

class Parser {
 public:
  Parser(Vm& vm, const Str& text, const Str& format)
      : vm_(vm), text_(text), format_(format), tokens_(vm.meter()) {}

  Result<BrokenTime> parse() {
    TRY(compile(format_.view()));
    if (!TRY(match(0, text_.view()))) {
      return vm_.raise(Exc::ValueError, "time data {} does not match format {}", Value(&text_),
                       Value(&format_));
    }
    if (!unread_.empty()) {
      return vm_.raise(Exc::ValueError, "unconverted data remains: {}", unread_);
    }
    for (const Token& token : tokens_) TRY(take(token));
    TRY(check_iso_directives());
    TRY(settle_date());
    return time_;
  }

 private:
  static uint64_t bit_of(char letter) { return uint64_t{1} << (letter - 'A'); }
  bool has(char letter) const { return (letters_ & bit_of(letter)) != 0; }

  Status compile(std::string_view format) {
    while (!format.empty()) {
      size_t size = TRY(count_space(vm_, format));
      if (size > 0) {
        TRY(tokens_.push({Token::kSpace}));
      } else if (format[0] == '%') {
        size = TRY(compile_directive(format));
      } else {
        size = utf8::width(format[0]);
        TRY(tokens_.push({Token::kLiteral, format.substr(0, size)}));
      }
      TRY(vm_.charge(size));
      format.remove_prefix(size);
    }
    return {};
  }

  // Gives its size. The flags and widths of strftime() are passed over.
  Result<size_t> compile_directive(std::string_view format) {
    size_t at = 1;
    if (at < format.size() && (format[at] < 'A' || format[at] == '_' || format[at] == '^')) {
      auto is_flag = [](char byte) {
        return ascii::is_one_of(static_cast<uint8_t>(byte), "-_0^#");
      };
      at = TRY(skip_while(vm_.meter(), format, at, is_flag));
      at =
          TRY(skip_while(vm_.meter(), format, at, [](char byte) { return ascii::is_digit(byte); }));
    }
    if (at >= format.size() || TRY(count_space(vm_, format.substr(at))) > 0) {
      return vm_.raise(Exc::ValueError, "stray % in format '{}'", format_);
    }
    char letter = format[at];
    if (letter == '%') {
      TRY(tokens_.push({Token::kLiteral, "%"}));
    } else if (std::string_view expansion = expansion_of(letter); !expansion.empty()) {
      TRY(compile(expansion));
    } else if (number_form(letter).most_digits > 0 || !words_of(letter).empty() || letter == 'z') {
      if (has(letter)) {
        return vm_.raise("re.PatternError"_library, "redefinition of group name '{}'",
                         format.substr(at, 1));
      }
      letters_ |= bit_of(letter);
      TRY(tokens_.push({letter}));
    } else {
      size_t size = utf8::width(letter);
      if ((letter == 'E' || letter == 'O') && at + 1 < format.size()) {
        size += utf8::width(format[at + 1]);
      }
      return vm_.raise(Exc::ValueError, "'{}' is a bad directive in format '{}'",
                       format.substr(at, size), format_);
    }
    return at + 1;
  }

  // Whether the tokens from `index` on match the front of `rest`.
  Result<bool> match(size_t index, std::string_view rest) {
    for (; index < tokens_.size(); ++index) {
      Token& token = tokens_[index];
      size_t size = token.text.size();
      if (token.letter == Token::kSpace) {
        size = TRY(count_space(vm_, rest));
        if (size == 0) return false;
      } else if (token.letter != Token::kLiteral) {
        return match_directive(index, rest);
      } else if (!starts_with_any_case(rest, token.text)) {
        return false;
      }
      TRY(vm_.charge(size));
      rest.remove_prefix(size);
    }
    unread_ = rest;
    return true;
  }

  // Tries each way of reading the directive, the longest first.
  Result<bool> match_directive(size_t index, std::string_view rest) {
    TRY(vm_.charge(4));
    Token& token = tokens_[index];
    auto attempt = [&](size_t size, int number) {
      token.text = rest.substr(0, size);
      token.number = number;
      return match(index + 1, rest.substr(size));
    };

    if (NumberForm form = number_form(token.letter); form.most_digits > 0) {
      size_t space = form.may_have_space && rest.starts_with(' ') ? 1 : 0;
      std::string_view digits = rest.substr(space);
      size_t count = ascii::count_digits(digits, space > 0 ? 1 : form.most_digits);
      for (; count >= form.fewest_digits; --count) {
        int number = number_in(digits.substr(0, count));
        if (number < form.lowest || number > form.highest) continue;
        if (TRY(attempt(space + count, number))) return true;
      }
      return false;
    }
    if (token.letter != 'z') {
      int position = 0;
      for (std::string_view word : words_of(token.letter)) {
        if (token.letter == 'a' || token.letter == 'b') word = word.substr(0, 3);
        if (starts_with_any_case(rest, word)) return attempt(word.size(), position);
        ++position;
      }
      return false;
    }

    if (rest.starts_with('Z')) return attempt(1, 0);
    if (!rest.starts_with('+') && !rest.starts_with('-')) return false;
    if (ascii::count_digits(rest.substr(1), 2) < 2) return false;
    size_t minutes_end = 3 + count_sexagesimal(rest.substr(3));
    if (minutes_end == 3) return false;
    size_t seconds_end = minutes_end + count_sexagesimal(rest.substr(minutes_end));
    if (seconds_end > minutes_end) {
      bool has_point = rest.substr(seconds_end).starts_with('.');
      size_t count = has_point ? ascii::count_digits(rest.substr(seconds_end + 1), 6) : 0;
      for (; count > 0; --count) {
        if (TRY(attempt(seconds_end + 1 + count, 0))) return true;
      }
      if (TRY(attempt(seconds_end, 0))) return true;
    }
    return attempt(minutes_end, 0);
  }

  Result<int64_t> offset_in(std::string_view text) {
    if (text == "Z") return 0;
    size_t colon = text[3] == ':' ? 1 : 0;
    int64_t offset =
        number_in(text.substr(1, 2)) * kHour + number_in(text.substr(3 + colon, 2)) * kMinute;
    if (std::string_view rest = text.substr(5 + colon); !rest.empty()) {
      if (rest.starts_with(':') != (colon > 0)) {
        return vm_.raise(Exc::ValueError, "Inconsistent use of : in {}", text);
      }
      offset += number_in(rest.substr(colon, 2)) * kSecond;
      if (rest.size() > colon + 2) offset += microseconds_in(rest.substr(colon + 3));
    }
    return text[0] == '-' ? -offset : offset;
  }

  bool is_afternoon() const {
    for (const Token& token : tokens_) {
      if (token.letter == 'p') return token.number == 1;
    }
    return false;
  }

  // Where two directives say the same thing, the later one counts.
  Status take(const Token& token) {
    int number = token.number;
    auto small = static_cast<uint8_t>(number);
    switch (token.letter) {
      case 'y':
        year_ = number + (number <= 68 ? 2000 : 1900);
        break;
      case 'Y':
        year_ = number;
        break;
      case 'G':
        iso_year_ = number;
        break;
      case 'm':
        time_.date.month = small;
        break;
      case 'b':
      case 'B':
        time_.date.month = small + 1;
        break;
      case 'd':
        time_.date.day = small;
        break;
      case 'j':
        day_of_year_ = number;
        break;
      case 'U':
      case 'W':
        week_ = token;
        break;
      case 'V':
        iso_week_ = number;
        break;
      case 'a':
      case 'A':
        weekday_ = number;
        break;
      case 'u':
      case 'w':
        weekday_ = (number + 6) % 7;
        break;
      case 'H':
        time_.clock.hour = small;
        break;
      case 'I':
        time_.clock.hour = small % 12 + (is_afternoon() ? 12 : 0);
        break;
      case 'M':
        time_.clock.minute = small;
        break;
      case 'S':
        time_.clock.second = small;
        break;
      case 'f':
        time_.clock.microsecond = static_cast<uint32_t>(microseconds_in(token.text));
        break;
      case 'z':
        time_.offset = TRY(offset_in(token.text));
        break;
      case 'Z':
        time_.zone_name = TRY(Str::make(vm_, token.text));
        break;
      default:
        break;
    }
    return {};
  }

  Status check_iso_directives() {
    constexpr std::string_view kAndWeekday = "and a weekday directive ('%A', '%a', '%w', or '%u').";
    if (has('G') && has('j')) {
      return vm_.raise(Exc::ValueError,
                       "Day of the year directive '%j' is not compatible with ISO year directive "
                       "'%G'. Use '%Y' instead.");
    }
    if (has('G') && (!has('V') || !weekday_)) {
      return vm_.raise(Exc::ValueError,
                       "ISO year directive '%G' must be used with the ISO week directive '%V' {}",
                       kAndWeekday);
    }
    if (has('G') || !has('V')) return {};
    if (year_ && weekday_) {
      return vm_.raise(Exc::ValueError,
                       "ISO week directive '%V' is incompatible with the year directive '%Y'. Use "
                       "the ISO year '%G' instead.");
    }
    return vm_.raise(Exc::ValueError,
                     "ISO week directive '%V' must be used with the ISO year directive '%G' {}",
                     kAndWeekday);
  }

  // Week 1 starts on the year's first Sunday for %U, and on its first Monday for %W.
  static int64_t day_of_year_by_week(int64_t year, const Token& week, int weekday) {
    int shift = week.letter == 'U' ? 1 : 0;
    int first = (weekday_of(ordinal_of(year, 1, 1)) + shift) % 7;
    int wanted = (weekday + shift) % 7;
    if (week.number == 0) return 1 + wanted - first;
    return 1 + (7 - first) % 7 + 7 * (week.number - 1) + wanted;
  }

  Status settle_date() {
    CivilDate& date = time_.date;
    // February 29 with no year is worked out in a leap year, but is still said to be in 1900.
    bool borrows_year = !year_ && date.month == 2 && date.day == 29;
    int64_t year = year_.value_or(borrows_year ? 1904 : 1900);
    if (day_of_year_ || (week_ && weekday_)) {
      TRY(checked_date(vm_, year, 1, 1));
      int64_t day = day_of_year_ ? *day_of_year_ : day_of_year_by_week(year, *week_, *weekday_);
      date = CivilDate::from_ordinal(ordinal_of(year, 1, day));
      year = date.year;
      if (day > 0) day_of_year_ = day;
    } else if (has('G') && weekday_) {
      date = TRY(checked_iso_date(vm_, iso_year_, iso_week_, *weekday_ + 1));
      year = date.year;
    }
    date = TRY(checked_date(vm_, year, date.month, date.day));
    time_.day_of_year = day_of_year_ ? *day_of_year_ : date.day_of_year();
    time_.weekday = weekday_ ? *weekday_ : date.weekday();
    if (borrows_year) date.year = 1900;
    return {};
  }

  Vm& vm_;
  const Str& text_;
  const Str& format_;
  Vec<Token, 24> tokens_;
  uint64_t letters_ = 0;
  std::string_view unread_;

  BrokenTime time_;
  std::optional<int> year_;
  std::optional<int> day_of_year_;
  std::optional<int> weekday_;
  std::optional<Token> week_;
  int iso_year_ = 0;
  int iso_week_ = 0;
};

}  // namespace

Result<BrokenTime> parse_time(Vm& vm, const Str& text, const Str& format) {
  return Parser(vm, text, format).parse();
}

}  // namespace cloche::dates
