#include "support/codec.h"

#include <iterator>

#include "support/ascii.h"

namespace cloche::codec {
namespace {

#include "support/unicode_tables/code_pages.inc"

using enum Encoding::Scheme;
using enum Encoding::Order;

constexpr Encoding kEncodings[] = {
    {"utf-8", " utf_8 utf8 utf u8 cp65001 ", Utf8},
    {"ascii", " ascii us_ascii us 646 ansi_x3.4_1968 ", Ascii},
    {"iso8859-1", " latin_1 latin1 latin l1 iso_8859_1 iso8859_1 iso8859 8859 cp819 ", Latin1},
    {"utf-8-sig", " utf_8_sig ", Utf8, Marked},
    {"utf-16", " utf_16 utf16 u16 ", Utf16, Marked},
    {"utf-16-le", " utf_16_le utf_16le ", Utf16, Little},
    {"utf-16-be", " utf_16_be utf_16be ", Utf16, Big},
    {"utf-32", " utf_32 utf32 u32 ", Utf32, Marked},
    {"utf-32-le", " utf_32_le utf_32le ", Utf32, Little},
    {"utf-32-be", " utf_32_be utf_32be ", Utf32, Big},
    {"unicode-escape", " unicode_escape ", Escaped},
    {"raw-unicode-escape", " raw_unicode_escape ", RawEscaped},
    {"cp437", " cp437 437 ibm437 ", CodePage, Little, kCp437},
    {"cp850", " cp850 850 ibm850 ", CodePage, Little, kCp850},
    {"cp866", " cp866 866 ibm866 ", CodePage, Little, kCp866},
    {"cp1250", " cp1250 1250 windows_1250 ", CodePage, Little, kCp1250},
    {"cp1251", " cp1251 1251 windows_1251 ", CodePage, Little, kCp1251},
    {"cp1252", " cp1252 1252 windows_1252 ", CodePage, Little, kCp1252},
    {"iso8859-2", " iso8859_2 iso_8859_2 latin2 l2 ", CodePage, Little, kIso88592},
    {"iso8859-5", " iso8859_5 iso_8859_5 cyrillic ", CodePage, Little, kIso88595},
    {"iso8859-15", " iso8859_15 iso_8859_15 latin9 l9 ", CodePage, Little, kIso885915},
    {"koi8-r", " koi8_r cskoi8r ", CodePage, Little, kKoi8R},
    {"mac-roman", " mac_roman macroman macintosh ", CodePage, Little, kMacRoman},
};

constexpr std::string_view kHandlerNames[] = {
    "strict",      "ignore",          "replace",       "backslashreplace", "xmlcharrefreplace",
    "namereplace", "surrogateescape", "surrogatepass",
};

}  // namespace

const Encoding* find_encoding(std::string_view name) {
  constexpr size_t kLongestName = 40;
  if (name.size() > kLongestName) return nullptr;
  char key[kLongestName + 2] = {' '};
  size_t size = 1;
  bool separated = false;
  for (char letter : name) {
    letter = ascii::to_lower(letter);
    bool kept = ascii::is_lower(letter) || ascii::is_digit(letter) || letter == '.';
    if (kept && separated && size > 1) key[size++] = '_';
    if (kept) key[size++] = letter;
    separated = !kept;
  }
  key[size++] = ' ';
  for (const Encoding& encoding : kEncodings) {
    if (encoding.aliases.find({key, size}) != std::string_view::npos) return &encoding;
  }
  return nullptr;
}

const Encoding& default_encoding() { return kEncodings[0]; }

Handler find_handler(std::string_view name) {
  size_t index = 0;
  while (index < std::size(kHandlerNames) && kHandlerNames[index] != name) ++index;
  return static_cast<Handler>(index);
}

}  // namespace cloche::codec
