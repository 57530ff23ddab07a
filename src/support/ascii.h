// ASCII digits and letters, whatever the locale. Nothing here is metered.
#pragma once

#include <string_view>

namespace cloche::ascii {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }

constexpr char to_lower(char byte) {
  return is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte;
}
constexpr char to_upper(char byte) {
  return is_lower(byte) ? static_cast<char>(byte - 'a' + 'A') : byte;
}

constexpr bool is_one_of(char32_t point, std::string_view choices) {
  for (char choice : choices) {
    if (point == static_cast<char32_t>(choice)) return true;
  }
  return false;
}

inline constexpr std::string_view kHexDigits = "0123456789abcdef";
inline constexpr std::string_view kUpperHexDigits = "0123456789ABCDEF";

// The value of a digit or a letter, or 36 for any other byte.
constexpr unsigned digit_value(char digit) {
  if (is_digit(digit)) return digit - '0';
  char letter = static_cast<char>(digit | 0x20);
  return is_lower(letter) ? letter - 'a' + 10 : 36;
}

// The value of a hexadecimal digit, or -1.
constexpr int hex_digit_value(char digit) {
  unsigned value = digit_value(digit);
  return value < 16 ? static_cast<int>(value) : -1;
}

// How many decimal digits `text` starts with, up to `most`.
constexpr size_t count_digits(std::string_view text, size_t most = std::string_view::npos) {
  size_t count = 0;
  while (count < most && count < text.size() && is_digit(text[count])) ++count;
  return count;
}

// Removes a leading + or -, and says whether it was a minus.
constexpr bool take_sign(std::string_view& text) {
  bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

}  // namespace cloche::ascii
