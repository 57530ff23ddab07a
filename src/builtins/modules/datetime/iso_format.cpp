// isoformat() and fromisoformat().
#include <charconv>

#include "builtins/modules/datetime/text.h"
#include "support/ascii.h"
#include "support/scan.h"
#include "support/utf8.h"

namespace cloche::dates {

Status write_number(Text& out, int64_t number, size_t width) {
  char digits[24];
  auto size = static_cast<size_t>(std::to_chars(digits, digits + 24, number).ptr - digits);
  if (size < width) TRY(out.append(width - size, '0'));
  return out.add({digits, size});
}

Status write_iso_date(Text& out, CivilDate date) {
  TRY(write_number(out, date.year, 4));
  TRY(out.add('-'));
  TRY(write_number(out, date.month, 2));
  TRY(out.add('-'));
  return write_number(out, date.day, 2);
}

namespace {

// By how many of the clock's parts they show.
constexpr std::string_view kTimespecs[] = {"hours", "minutes", "seconds", "milliseconds",
                                           "microseconds"};
enum Precision : uint8_t { kHours, kMinutes, kSeconds, kMilliseconds, kMicroseconds };

Status write_clock(Text& out, ClockTime clock, size_t precision, std::string_view separator) {
  TRY(write_number(out, clock.hour, 2));
  if (precision < kMinutes) return {};
  TRY(out.add(separator));
  TRY(write_number(out, clock.minute, 2));
  if (precision < kSeconds) return {};
  TRY(out.add(separator));
  TRY(write_number(out, clock.second, 2));
  if (precision < kMilliseconds) return {};
  TRY(out.add('.'));
  return precision == kMilliseconds ? write_number(out, clock.microsecond / 1000, 3)
                                    : write_number(out, clock.microsecond, 6);
}

// Each of these takes what it reads off the front of `rest`.

bool skip(std::string_view& rest, char wanted) {
  if (!rest.starts_with(wanted)) return false;
  rest.remove_prefix(1);
  return true;
}

bool read_digits(std::string_view& rest, size_t count, int64_t& number) {
  if (rest.size() < count) return false;
  number = 0;
  for (char digit : rest.substr(0, count)) {
    if (!ascii::is_digit(digit)) return false;
    number = number * 10 + (digit - '0');
  }
  rest.remove_prefix(count);
  return true;
}

struct ClockParts {
  int64_t hour = 0;
  int64_t minute = 0;
  int64_t second = 0;
  int64_t microsecond = 0;
};

// All of `rest`, except that a zone may be set off by one character, or by any after a fraction
// of six digits.
bool read_clock(std::string_view rest, bool zone_follows, ClockParts& parts) {
  bool has_colons = rest.size() > 2 && rest[2] == ':';
  for (int64_t* part : {&parts.hour, &parts.minute, &parts.second}) {
    if (part != &parts.hour && has_colons && !skip(rest, ':')) return false;
    if (!read_digits(rest, 2, *part)) return false;
    if (rest.empty()) return true;
    if (rest.size() == 1) return zone_follows && rest[0] != '.' && rest[0] != ',';
  }
  if (!skip(rest, '.') && !skip(rest, ',') && has_colons) return false;
  size_t count = rest.size() < 6 ? rest.size() : 6;
  if (!read_digits(rest, count, parts.microsecond)) return false;
  for (; count < 6; ++count) parts.microsecond *= 10;
  return zone_follows || ascii::count_digits(rest) == rest.size();
}

// Where the date ends in a datetime. Any character may come next, even a digit, which leaves the
// week forms open to doubt.
size_t date_size(std::string_view text) {
  if (text.size() <= 7) return text.size();
  if (text[4] == '-') {
    if (text[5] != 'W') return 10;
    bool has_day =
        text.size() > 8 && text[8] == '-' && (text.size() <= 10 || !ascii::is_digit(text[10]));
    return has_day ? 10 : 8;
  }
  if (text[4] != 'W') return 8;
  size_t end = 7;
  while (end < text.size() && ascii::is_digit(text[end])) ++end;
  return end < 9 ? end : 7 + end % 2;
}

class IsoParser {
 public:
  IsoParser(Vm& vm, const Str& text) : vm_(vm), text_(text) {}

  Result<CivilDate> date(std::string_view rest) {
    int64_t year = 0;
    int64_t middle = 0;  // the month or week
    int64_t day = 1;
    if (!read_digits(rest, 4, year)) return invalid();
    bool has_dashes = skip(rest, '-');
    bool by_week = skip(rest, 'W');
    if (!read_digits(rest, 2, middle)) return invalid();
    if (!by_week || !rest.empty()) {
      if (has_dashes && !skip(rest, '-')) return invalid();
      if (!read_digits(rest, by_week ? 1 : 2, day) || !rest.empty()) return invalid();
    }
    if (!by_week) return checked_date(vm_, year, middle, day);
    Result<CivilDate> found = checked_iso_date(vm_, year, middle, day);
    return found.ok() || !vm_.catch_exception(Exc::ValueError) ? found : invalid();
  }

  // Sets the zone. The clock's ranges are checked later, after the date's.
  Result<ClockParts> time(std::string_view rest, Reading& reading) {
    auto is_of_clock = [](char byte) { return byte != 'Z' && byte != '+' && byte != '-'; };
    size_t zone_start = TRY(skip_while(vm_.meter(), rest, 0, is_of_clock));
    bool has_zone = zone_start < rest.size();
    ClockParts parts;
    if (!read_clock(rest.substr(0, zone_start), has_zone, parts)) return invalid();
    if (has_zone) reading.zone = TRY(zone(rest.substr(zone_start)));
    return parts;
  }

 private:
  Failure invalid() {
    return vm_.raise(Exc::ValueError, "Invalid isoformat string: {}", Value(&text_));
  }

  Result<Value> zone(std::string_view rest) {
    ClockParts parts;
    if (rest != "Z" && (rest[0] == 'Z' || !read_clock(rest.substr(1), false, parts))) {
      return invalid();
    }
    int64_t offset =
        parts.hour * kHour + parts.minute * kMinute + parts.second * kSecond + parts.microsecond;
    return FixedZone::make(vm_, rest[0] == '-' ? -offset : offset);
  }

  Vm& vm_;
  const Str& text_;
};

}  // namespace

Status write_iso_clock(Vm& vm, Text& out, ClockTime clock, std::string_view timespec) {
  if (timespec == "auto") {
    return write_clock(out, clock, clock.microsecond != 0 ? kMicroseconds : kSeconds, ":");
  }
  for (size_t precision = kHours; precision <= kMicroseconds; ++precision) {
    if (kTimespecs[precision] == timespec) return write_clock(out, clock, precision, ":");
  }
  return vm.raise(Exc::ValueError, "Unknown timespec value");
}

Status write_offset(Text& out, Offset offset, std::string_view separator) {
  if (!offset) return {};
  TRY(out.add(*offset < 0 ? '-' : '+'));
  ClockTime clock = ClockTime::after_midnight(*offset < 0 ? -*offset : *offset);
  Precision precision = clock.second != 0 ? kSeconds : kMinutes;
  return write_clock(out, clock, clock.microsecond != 0 ? kMicroseconds : precision, separator);
}

template <class T>
Result<Reading> parse_iso(Vm& vm, const Str& text) {
  TRY(vm.charge(text.size));
  IsoParser parser(vm, text);
  std::string_view rest = text.view();
  Reading reading;
  ClockParts parts;
  if constexpr (std::is_same_v<T, Time>) {
    skip(rest, 'T');
    parts = TRY(parser.time(rest, reading));
  } else if constexpr (std::is_same_v<T, Date>) {
    // CPython takes ten characters for a date even when the compact form needs only eight.
    if (rest.size() == 10 && rest[4] != '-') rest.remove_suffix(2);
    reading.date = TRY(parser.date(rest));
  } else {
    size_t size = date_size(rest);
    // A character that straddles the end of the date leaves that invalid.
    if (size < rest.size() && !utf8::is_continuation(rest[size])) {
      parts = TRY(parser.time(rest.substr(size + utf8::width(rest[size])), reading));
    }
    reading.date = TRY(parser.date(rest.substr(0, size)));
  }
  if (parts.hour == 24) {
    if (parts.minute + parts.second + parts.microsecond != 0) {
      return vm.raise(Exc::ValueError, "minute, second, and microsecond must be 0 when hour is 24");
    }
    parts.hour = 0;
    if constexpr (std::is_same_v<T, DateTime>) {
      reading.date = TRY(checked_ordinal(vm, reading.date.ordinal() + 1));
    }
  }
  reading.clock = TRY(checked_clock(vm, parts.hour, parts.minute, parts.second, parts.microsecond));
  return reading;
}

template Result<Reading> parse_iso<Date>(Vm&, const Str&);
template Result<Reading> parse_iso<Time>(Vm&, const Str&);
template Result<Reading> parse_iso<DateTime>(Vm&, const Str&);

}  // namespace cloche::dates
