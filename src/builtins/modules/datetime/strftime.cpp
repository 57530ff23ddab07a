// strftime(), with the flags, widths and extra directives that CPython gets from glibc.
#include "builtins/modules/datetime/text.h"

namespace cloche::dates {
namespace {

// "%", flags, a width, "E" or "O", and a letter.
struct Directive {
  std::string_view source;
  char letter = 0;   // 0 when the format ends first
  char padding = 0;  // '-', '_' or '0'; 0 for the letter's own
  bool upper = false;
  bool swap_case = false;
  size_t width = 0;

  bool is_plain() const { return source.size() == 2; }
};

Result<Directive> read_directive(Vm& vm, std::string_view format) {
  constexpr size_t kWidest = 1 << 16;
  Directive directive;
  size_t at = 1;
  auto next_is = [&](std::string_view choices) {
    return at < format.size() && choices.find(format[at]) != std::string_view::npos;
  };
  // Most directives are one letter, and are spared the searches.
  if (at < format.size() && (format[at] < 'a' || format[at] > 'z')) {
    for (; next_is("-_0^#"); ++at) {
      TRY(vm.charge());
      directive.upper |= format[at] == '^';
      directive.swap_case |= format[at] == '#';
      if (next_is("-_0")) directive.padding = format[at];
    }
    for (; next_is("0123456789"); ++at) {
      TRY(vm.charge());
      directive.width = directive.width * 10 + static_cast<size_t>(format[at] - '0');
      if (directive.width > kWidest) directive.width = kWidest;
    }
    if (next_is("EO")) ++at;
  }
  if (at < format.size()) directive.letter = format[at++];
  directive.source = format.substr(0, at);
  return directive;
}

// The format that a letter stands for, if it is an abbreviation.
std::string_view expansion_of(char letter) {
  switch (letter) {
    case 'c':
      return "%a %b %e %H:%M:%S %-Y";
    case 'D':
    case 'x':
      return "%m/%d/%y";
    case 'F':
      return "%Y-%m-%d";
    case 'r':
      return "%I:%M:%S %p";
    case 'R':
      return "%H:%M";
    case 'T':
    case 'X':
      return "%H:%M:%S";
    default:
      return {};
  }
}

struct Number {
  int64_t value;
  size_t width;
  char padding = '0';
};

class Formatter {
 public:
  Formatter(Vm& vm, const BrokenTime& time, const Subject* subject)
      : vm_(vm), time_(time), subject_(subject), out_(vm.meter()) {}

  std::string_view text() const { return out_.view(); }

  Status write(std::string_view format) {
    while (true) {
      std::string_view literal = format.substr(0, format.find('%'));
      TRY(out_.add(literal));
      format.remove_prefix(literal.size());
      if (format.empty()) return {};
      if (subject_ != nullptr && format.starts_with("%:z")) {
        TRY(write_offset(out_, TRY(subject_->ask(vm_))));
        TRY(vm_.charge());
        format.remove_prefix(3);
        continue;
      }
      Directive directive = TRY(read_directive(vm_, format));
      TRY(vm_.charge(directive.source.size() + directive.width));
      TRY(write(directive));
      format.remove_prefix(directive.source.size());
    }
  }

 private:
  std::optional<Number> number_for(const Directive& directive) const {
    const CivilDate& date = time_.date;
    const ClockTime& clock = time_.clock;
    // Only datetime pads a year.
    size_t year_width = subject_ != nullptr && directive.is_plain() ? 4 : 1;
    int from_sunday = (time_.weekday + 1) % 7;
    auto iso = [&] { return iso_week_of(date.year, time_.day_of_year, time_.weekday); };
    switch (directive.letter) {
      case 'C':
        return Number{floor_divide(date.year, 100), year_width == 4 ? 2U : 1U};
      case 'd':
        return Number{date.day, 2};
      case 'e':
        return Number{date.day, 2, ' '};
      case 'g':
        return Number{floor_modulo(iso().year, 100), 2};
      case 'G':
        return Number{iso().year, year_width};
      case 'H':
        return Number{clock.hour, 2};
      case 'I':
        return Number{(clock.hour + 11) % 12 + 1, 2};
      case 'j':
        return Number{time_.day_of_year, 3};
      case 'k':
        return Number{clock.hour, 2, ' '};
      case 'l':
        return Number{(clock.hour + 11) % 12 + 1, 2, ' '};
      case 'm':
        return Number{date.month, 2};
      case 'M':
        return Number{clock.minute, 2};
      case 's':
        return Number{
            (date.ordinal() - kEpochOrdinal) * kSecondsPerDay + clock.since_midnight() / kSecond, 1,
            ' '};
      case 'S':
        return Number{clock.second, 2};
      case 'u':
        return Number{time_.weekday + 1, 1};
      case 'U':
        return Number{(time_.day_of_year + 6 - from_sunday) / 7, 2};
      case 'V':
        return Number{iso().week, 2};
      case 'w':
        return Number{from_sunday, 1};
      case 'W':
        return Number{(time_.day_of_year + 6 - time_.weekday) / 7, 2};
      case 'y':
        return Number{floor_modulo(date.year, 100), 2};
      case 'Y':
        return Number{date.year, year_width};
      default:
        return std::nullopt;
    }
  }

  Status write_words(const Directive& directive) {
    if (std::string_view format = expansion_of(directive.letter); !format.empty()) {
      return write(format);
    }
    switch (directive.letter) {
      case 'a':
        return out_.add(kDayNames[time_.weekday].substr(0, 3));
      case 'A':
        return out_.add(kDayNames[time_.weekday]);
      case 'b':
      case 'h':
        return out_.add(kMonthNames[time_.date.month - 1].substr(0, 3));
      case 'B':
        return out_.add(kMonthNames[time_.date.month - 1]);
      case 'n':
        return out_.add('\n');
      case 'p':
      case 'P':
        return out_.add(time_.clock.hour < 12 ? "AM" : "PM");
      case 't':
        return out_.add('\t');
      case 'z':
        return write_offset(out_, subject_ != nullptr ? TRY(subject_->ask(vm_)) : time_.offset, "");
      case 'Z': {
        const Str* name = subject_ != nullptr ? TRY(subject_->zone_name(vm_)) : time_.zone_name;
        if (name == nullptr) return {};
        TRY(vm_.charge(name->size));
        return out_.add(name->view());
      }
      case '%':
        return out_.add('%');
      default:
        if (subject_ != nullptr && directive.source == "%f") {
          return write_number(out_, time_.clock.microsecond, 6);
        }
        return out_.add(directive.source);
    }
  }

  Status write(const Directive& directive) {
    size_t start = out_.size();
    size_t width = directive.width;
    char padding = ' ';
    if (std::optional<Number> number = number_for(directive)) {
      TRY(write_number(out_, number->value));
      if (directive.padding != '-' && number->width > width) width = number->width;
      if (directive.padding == 0) padding = number->padding;
    } else {
      TRY(write_words(directive));
      change_case(directive, start);
    }
    size_t size = out_.size() - start;
    if (size >= width) return {};
    TRY(out_.extend(width - size));
    char* field = out_.data() + start;
    std::memmove(field + width - size, field, size);
    std::memset(field, directive.padding == '0' ? '0' : padding, width - size);
    return {};
  }

  void change_case(const Directive& directive, size_t start) {
    auto swaps = [&](std::string_view letters) {
      return directive.swap_case && letters.find(directive.letter) != std::string_view::npos;
    };
    bool lower = directive.letter == 'P' || swaps("pZ");
    if (!lower && !directive.upper && !swaps("aAbBh")) return;
    for (char& character : out_.span().subspan(start)) {
      if (character >= (lower ? 'A' : 'a') && character <= (lower ? 'Z' : 'z')) character ^= 0x20;
    }
  }

  Vm& vm_;
  const BrokenTime& time_;
  const Subject* subject_;
  Text out_;
};

}  // namespace

Result<Str*> format_time(Vm& vm, std::string_view format, const BrokenTime& time,
                         const Subject* subject) {
  Formatter formatter(vm, time, subject);
  TRY(formatter.write(format));
  return Str::make(vm, formatter.text());
}

}  // namespace cloche::dates
