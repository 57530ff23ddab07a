#include "support/float_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "support/ascii.h"
#include "support/scan.h"

#ifdef __wasm__
#include <fmt/format.h>

#include <cstdio>
#endif

namespace cloche::float_text {
namespace {

// A double has no non-zero digit past this place, nor this many digits in all.
constexpr uint32_t kMostPlaces = 1074;
constexpr int kMostWholeDigits = 309;
constexpr size_t kBufferSize = kMostWholeDigits + kMostPlaces + 16;
// repr() switches to an exponent at 1e16.
constexpr int kReprWholeDigits = 16;

constexpr uint64_t kPowersOfTen[] = {1,
                                     10,
                                     100,
                                     1'000,
                                     10'000,
                                     100'000,
                                     1'000'000,
                                     10'000'000,
                                     100'000'000,
                                     1'000'000'000,
                                     10'000'000'000,
                                     100'000'000'000,
                                     1'000'000'000'000};

// Sets `scaled` to magnitude * 10**places, rounded exactly, when both are of everyday size.
// Then `scaled` is below 2**53.
bool scale_exactly(double magnitude, uint64_t places, uint64_t& scaled) {
  if (places >= std::size(kPowersOfTen) || magnitude < 0x1p-60) return false;
  if (magnitude * static_cast<double>(kPowersOfTen[places]) >= 0x1p51) return false;
  using Wide = unsigned __int128;
  constexpr uint64_t kHiddenBit = uint64_t{1} << 52;
  auto bits = std::bit_cast<uint64_t>(magnitude);
  auto shift = static_cast<unsigned>(1075 - (bits >> 52));
  Wide product = Wide{bits % kHiddenBit + kHiddenBit} * kPowersOfTen[places];
  Wide just_under_half = (Wide{1} << (shift - 1)) - 1;
  scaled = static_cast<uint64_t>((product + just_under_half + (product >> shift & 1)) >> shift);
  return true;
}

// 0.digits * 10**point. Any digit beyond those given is zero.
struct Decimal {
  std::string_view digits;
  int64_t point;

  bool is_zero() const { return digits.find_first_not_of('0') == std::string_view::npos; }
};

// These write as std::to_chars does, and give the end. In WebAssembly, its tables would be a tenth
// of the download.
#ifdef __wasm__
char* write_rounded(char* buffer, double magnitude, std::chars_format format, int places) {
  const char* pattern = format == std::chars_format::fixed ? "%.*f" : "%.*e";
  return buffer + std::snprintf(buffer, kBufferSize, pattern, places, magnitude);
}

char* write_shortest(char* buffer, double magnitude) {
  auto [significand, exponent] = fmt::detail::dragonbox::to_decimal(magnitude);
  char* end = std::to_chars(buffer + 1, buffer + kBufferSize, significand).ptr;
  exponent += static_cast<int>(end - buffer) - 2;
  buffer[0] = std::exchange(buffer[1], '.');
  if (end == buffer + 2) --end;
  *end++ = 'e';
  *end++ = exponent < 0 ? '-' : '+';
  if (std::abs(exponent) < 10) *end++ = '0';
  return std::to_chars(end, buffer + kBufferSize, std::abs(exponent)).ptr;
}
#else
char* write_rounded(char* buffer, double magnitude, std::chars_format format, int places) {
  return std::to_chars(buffer, buffer + kBufferSize, magnitude, format, places).ptr;
}

char* write_shortest(char* buffer, double magnitude) {
  return std::to_chars(buffer, buffer + kBufferSize, magnitude, std::chars_format::scientific).ptr;
}
#endif

// The digits of `magnitude`, rounded to `places` after the point.
Decimal fixed_digits(char* buffer, double magnitude, uint32_t places) {
  uint64_t scaled = 0;
  char* end = nullptr;
  places = std::min(places, kMostPlaces);
  if (scale_exactly(magnitude, places, scaled)) {
    end = std::to_chars(buffer, buffer + kBufferSize, scaled).ptr;
  } else {
    end = write_rounded(buffer, magnitude, std::chars_format::fixed, static_cast<int>(places));
    end = std::remove(buffer, end, '.');
  }
  return {{buffer, end}, end - buffer - int64_t{places}};
}

// The first `count` significant digits of `magnitude`, or the fewest that identify it for 0.
Decimal significant_digits(char* buffer, double magnitude, uint64_t count) {
  int places = static_cast<int>(std::min<uint64_t>(count, kMostPlaces)) - 1;
  char* end = count == 0 ? write_shortest(buffer, magnitude)
                         : write_rounded(buffer, magnitude, std::chars_format::scientific, places);
  char* mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + 2, end, exponent);
  if (buffer[1] == '.') {
    buffer[1] = buffer[0];
    ++buffer;
  }
  return {{buffer, mark}, (mark[1] == '-' ? -exponent : exponent) + 1};
}

// Appends the digits at positions [from, to), which may lie on either side of those given.
Status append_digits(Text& out, std::string_view digits, int64_t from, int64_t to) {
  auto size = static_cast<int64_t>(digits.size());
  int64_t first = std::clamp<int64_t>(0, from, to);
  int64_t last = std::clamp(size, first, to);
  TRY(out.append(first - from, '0'));
  if (first < last) TRY(out.add(digits.substr(first, last - first)));
  TRY(out.meter().charge_bytes(to - from));
  return out.append(to - last, '0');
}

Status append_positional(Text& out, Decimal number, int64_t places, bool keep_point) {
  TRY(number.point > 0 ? append_digits(out, number.digits, 0, number.point) : out.add('0'));
  if (places > 0 || keep_point) TRY(out.add('.'));
  return append_digits(out, number.digits, number.point, number.point + places);
}

Status append_scientific(Text& out, Decimal number, int64_t places, bool keep_point, bool upper) {
  TRY(append_positional(out, {number.digits, 1}, places, keep_point));
  TRY(out.add(upper ? 'E' : 'e'));
  TRY(out.add(number.point > 0 ? '+' : '-'));
  int64_t exponent = std::abs(number.point - 1);
  if (exponent < 10) TRY(out.add('0'));
  char digits[4];
  return out.add({digits, std::to_chars(digits, std::end(digits), exponent).ptr});
}

Result<std::string_view> take_digits(Meter& meter, std::string_view& text) {
  size_t size = TRY(skip_while(meter, text, 0, [](char byte) { return ascii::is_digit(byte); }));
  return std::exchange(text, text.substr(size)).substr(0, size);
}

Result<std::string_view> without_leading_zeros(Meter& meter, std::string_view digits) {
  return digits.substr(TRY(skip_while(meter, digits, 0, [](char byte) { return byte == '0'; })));
}

// Takes "e-12" or the like, or gives 0. One that is far out of any range is cut down.
Result<int64_t> take_exponent(Meter& meter, std::string_view& text) {
  constexpr size_t kMostDigits = 13;
  if (text.empty() || (text[0] | 0x20) != 'e') return int64_t{0};
  std::string_view rest = text.substr(1);
  bool negative = ascii::take_sign(rest);
  std::string_view digits = TRY(take_digits(meter, rest));
  if (!digits.empty()) text = rest;
  digits = TRY(without_leading_zeros(meter, digits)).substr(0, kMostDigits);
  int64_t exponent = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  return negative ? -exponent : exponent;
}

// Writes a short number that rounds as the one at the front of `text` does, and gives the size of
// that. Gives 0 if it has no digits.
Result<size_t> abridge(std::string_view text, Text& out) {
  Meter& meter = out.meter();
  std::string_view rest = text;
  TRY(out.add(ascii::take_sign(rest) ? "-0.0" : "0.0"));
  std::string_view whole = TRY(take_digits(meter, rest));
  std::string_view fraction;
  if (rest.starts_with('.')) fraction = TRY(take_digits(meter, rest = rest.substr(1)));
  if (whole.empty() && fraction.empty()) return size_t{0};

  whole = TRY(without_leading_zeros(meter, whole));
  std::string_view places = whole.empty() ? TRY(without_leading_zeros(meter, fraction)) : fraction;
  int64_t exponent = TRY(take_exponent(meter, rest)) + 1 + static_cast<int64_t>(whole.size()) -
                     static_cast<int64_t>(fraction.size() - places.size());
  // Of the later digits, all that matters is whether any is not zero.
  size_t room = kMostPlaces;
  bool is_inexact = false;
  for (std::string_view digits : {whole, places}) {
    size_t kept = std::min(room, digits.size());
    room -= kept;
    TRY(out.add(digits.substr(0, kept)));
    is_inexact |= !TRY(without_leading_zeros(meter, digits.substr(kept))).empty();
  }
  TRY(out.add(is_inexact ? "1e" : "e"));
  char digits[24];
  TRY(out.add({digits, std::to_chars(digits, std::end(digits), exponent).ptr}));
  return text.size() - rest.size();
}

}  // namespace

size_t parse_prefix(std::string_view text, double& number) {
  size_t start = text.starts_with('+') ? 1 : 0;
  size_t body = text.starts_with('-') ? 1 : start;
  if (body == text.size() || text[body] == '-' || text[body] == '+') return 0;
  // fast_float would also take C's "nan(payload)".
  if ((text[body] | 0x20) == 'n') text = text.substr(0, body + 3);
  auto [end, error] =
      fast_float::from_chars(text.data() + start, text.data() + text.size(), number);
  return error == std::errc::invalid_argument ? 0 : end - text.data();
}

Result<size_t> parse_prefix(Meter& meter, std::string_view text, double& number) {
  constexpr size_t kLongestUnmetered = 4096;
  if (text.size() <= kLongestUnmetered) [[likely]]
    return parse_prefix(text, number);
  Text shorter(meter);
  size_t size = TRY(abridge(text, shorter));
  if (size == 0) return parse_prefix(text, number);
  parse_prefix(shorter.view(), number);
  return size;
}

Status append(Text& out, double number, Style style) {
  bool upper = style.type < 'a';
  if (std::isnan(number)) return out.add(upper ? "NAN" : "nan");
  if (std::isinf(number)) {
    if (number < 0) TRY(out.add('-'));
    return out.add(upper ? "INF" : "inf");
  }

  char type = static_cast<char>(style.type | 0x20);
  int64_t precision = style.precision;
  int64_t count = type == 'e' ? precision + 1 : type == 'g' ? std::max<int64_t>(precision, 1) : 0;
  char buffer[kBufferSize];
  Decimal decimal = type == 'f' ? fixed_digits(buffer, std::fabs(number), style.precision)
                                : significant_digits(buffer, std::fabs(number), count);
  if (std::signbit(number) && !(style.no_negative_zero && decimal.is_zero())) TRY(out.add('-'));
  if (type == 'f') return append_positional(out, decimal, precision, style.alternate);
  if (type == 'e') return append_scientific(out, decimal, precision, style.alternate, upper);

  int64_t most_whole_digits = type == 'r' ? kReprWholeDigits : count - (style.add_dot_zero ? 1 : 0);
  if (type == 'r' || !style.alternate) {
    count = std::max<int64_t>(static_cast<int64_t>(decimal.digits.find_last_not_of('0') + 1), 1);
  }
  if (decimal.point <= -4 || decimal.point > most_whole_digits) {
    return append_scientific(out, decimal, count - 1, style.alternate, upper);
  }
  int64_t places = std::max<int64_t>(count - decimal.point, style.add_dot_zero ? 1 : 0);
  return append_positional(out, decimal, places, style.alternate);
}

double round_to_places(double number, int64_t places) {
  if (!std::isfinite(number) || number == 0 || places >= kMostPlaces) return number;
  if (places < -kMostWholeDigits) return std::copysign(0.0, number);
  double magnitude = std::fabs(number);
  uint64_t scaled = 0;
  if (places >= 0 && scale_exactly(magnitude, places, scaled)) {
    return std::copysign(static_cast<double>(scaled) / static_cast<double>(kPowersOfTen[places]),
                         number);
  }

  // Rounds the exact expansion as text. The leading zero absorbs a carry.
  char buffer[kBufferSize + 1] = {'0'};
  Decimal exact = fixed_digits(buffer + 1, magnitude, kMostPlaces);
  if (exact.point + places < 0) return std::copysign(0.0, number);
  std::string_view dropped = exact.digits.substr(exact.point + places);
  char* last = buffer + exact.point + places;
  char* end = last + 1;
  bool is_tie = dropped[0] == '5' && Decimal{dropped.substr(1), 0}.is_zero();
  if (is_tie ? *last % 2 == 1 : dropped[0] >= '5') {
    while (*last == '9') *last-- = '0';
    ++*last;
  }
  *end = 'e';
  end = std::to_chars(end + 1, std::end(buffer), -places).ptr;
  parse_prefix({buffer, end}, magnitude);
  return std::copysign(magnitude, number);
}

}  // namespace cloche::float_text
