#include "builtins/types/strings/characters.h"

namespace cloche {
namespace {

using unicode::Case;

constexpr std::array<uint16_t, 256> byte_properties(std::string_view spaces,
                                                    std::string_view line_breaks) {
  using namespace unicode;
  std::array<uint16_t, 256> table{};
  constexpr uint16_t kLetter = kAlpha | kIdentifierStart | kIdentifierContinue;
  for (char byte = ' '; byte <= '~'; ++byte) table[byte] = kPrintable;
  for (char byte = 'a'; byte <= 'z'; ++byte) table[byte] |= kLetter | kLower;
  for (char byte = 'A'; byte <= 'Z'; ++byte) table[byte] |= kLetter | kUpper;
  for (char byte = '0'; byte <= '9'; ++byte)
    table[byte] |= kDecimal | kDigit | kNumeric | kIdentifierContinue;
  table['_'] |= kIdentifierStart | kIdentifierContinue;
  for (char byte : std::string_view("'.:^`")) table[byte] |= kCaseIgnorable;
  for (char byte : spaces) table[byte] |= kSpace;
  for (char byte : line_breaks) table[byte] |= kLineBreak;
  return table;
}

constexpr char32_t kCapitalSigma = 0x3A3;
constexpr char32_t kFinalSigma = 0x3C2;

// Whether the character in bytes [start, end) ends a word of cased letters.
Result<bool> ends_word(Meter& meter, Characters text, size_t start, size_t end) {
  start = TRY(skip_backwards(meter, text, start, unicode::kCaseIgnorable));
  if (start == 0 || !unicode::is_cased(text.previous(start))) return false;
  end = TRY(skip_forwards(meter, text, end, unicode::kCaseIgnorable));
  return end == text.bytes.size() || !unicode::is_cased(text.next(end));
}

Case target_case(Recasing recasing, bool first, bool after_cased, bool upper) {
  switch (recasing) {
    case Recasing::Lower:
      return Case::Lower;
    case Recasing::Upper:
      return Case::Upper;
    case Recasing::Fold:
      return Case::Fold;
    case Recasing::Swap:
      return upper ? Case::Lower : Case::Upper;
    case Recasing::Capitalize:
      return first ? Case::Title : Case::Lower;
    default:
      return after_cased ? Case::Lower : Case::Title;
  }
}

// Swaps the case of the 26 letters from `first` on, in a loop that compilers vectorise.
Status flip_letters(std::string_view bytes, char first, Text& out) {
  TRY(out.meter().charge_bytes(bytes.size()));
  char* to = TRY(out.extend(bytes.size()));
  for (char byte : bytes)
    *to++ = static_cast<char>(byte ^ (static_cast<uint8_t>(byte - first) < 26 ? 0x20 : 0));
  return {};
}

// One bit for each character up to the set's greatest, so that a test takes constant time.
class CharacterSet {
 public:
  explicit CharacterSet(Meter& meter) : words_(meter) {}

  Status add(char32_t point) {
    if (point / 64 >= words_.size()) TRY(words_.append(point / 64 + 1 - words_.size(), 0));
    words_[point / 64] |= uint64_t{1} << point % 64;
    return words_.meter().charge();
  }
  bool contains(char32_t point) const {
    return point / 64 < words_.size() && (words_[point / 64] >> point % 64 & 1) != 0;
  }

 private:
  Vec<uint64_t, 4> words_;
};

}  // namespace

constinit const std::array<uint16_t, 256> kByteProperties[2] = {
    byte_properties(" \t\n\v\f\r", "\n\r"),
    byte_properties(" \t\n\v\f\r\x1C\x1D\x1E\x1F", "\n\v\f\r\x1C\x1D\x1E"),
};

Result<size_t> skip_slowly(Meter& meter, Characters text, size_t at, unsigned properties,
                           bool wanted, bool backwards) {
  constexpr size_t kPiece = 4096;
  size_t end = backwards ? 0 : text.bytes.size();
  while (true) {
    size_t count = 0;
    for (size_t beyond = at; count < kPiece && at != end; ++count, at = beyond) {
      if (text.has_any(backwards ? text.previous(beyond) : text.next(beyond), properties) != wanted)
        break;
    }
    TRY(meter.charge(1 + count / 4));
    if (count < kPiece) return at;
  }
}

Result<bool> is_in_case(Meter& meter, const Characters& text, unicode::Property wanted) {
  size_t first = TRY(skip_forwards(meter, text, 0, unicode::kCased, false));
  if (first == text.bytes.size()) return false;
  size_t other = TRY(skip_forwards(meter, text, first, unicode::kCased & ~wanted, false));
  return other == text.bytes.size();
}

Result<bool> is_titled(Meter& meter, Characters text) {
  bool any_cased = false;
  bool after_cased = false;
  for (size_t at = 0; at < text.bytes.size();) {
    TRY(meter.charge());
    char32_t point = text.next(at);
    if (text.has_any(point, after_cased ? unicode::kUpper | unicode::kTitle : unicode::kLower))
      return false;
    after_cased = text.has_any(point, unicode::kCased);
    any_cased |= after_cased;
  }
  return any_cased;
}

Status recase(const Characters& text, Recasing recasing, Text& out) {
  bool is_uniform = recasing <= Recasing::Fold;
  char first_flipped = recasing == Recasing::Upper ? 'a' : 'A';
  if (is_uniform && !text.is_wide()) return flip_letters(text.bytes, first_flipped, out);
  bool after_cased = false;
  for (size_t at = 0; at < text.bytes.size();) {
    TRY(out.meter().charge());
    size_t start = at;
    while (is_uniform && at < text.bytes.size() && static_cast<uint8_t>(text.bytes[at]) < 0x80)
      ++at;
    if (at > start) {
      TRY(flip_letters(text.bytes.substr(start, at - start), first_flipped, out));
      continue;
    }
    char32_t point = text.next(at);
    bool upper = text.has_any(point, unicode::kUpper);
    bool lower = text.has_any(point, unicode::kLower);
    Case target = target_case(recasing, start == 0, after_cased, upper);
    after_cased = text.has_any(point, unicode::kCased);
    if (at - start == 1) {
      bool flips = target == Case::Lower || target == Case::Fold ? upper : lower;
      TRY(out.add(static_cast<char>(flips ? point ^ 0x20 : point)));
    } else if (recasing == Recasing::Swap && !upper && !lower) {
      TRY(utf8::append(out, point));
    } else if (point == kCapitalSigma && target == Case::Lower &&
               TRY(ends_word(out.meter(), text, start, at))) {
      TRY(utf8::append(out, kFinalSigma));
    } else {
      unicode::Mapping mapping = unicode::full_case(point, target);
      for (size_t i = 0; i < mapping.size(); ++i) TRY(utf8::append(out, mapping.points[i]));
    }
  }
  return {};
}

Result<std::string_view> strip_any_of(Meter& meter, const Characters& text, const Characters& set,
                                      Sides sides) {
  CharacterSet members(meter);
  for (size_t at = 0; at < set.bytes.size();) TRY(members.add(set.next(at)));
  size_t start = 0;
  size_t end = text.bytes.size();
  if ((sides & kLeft) != 0) {
    for (size_t at = 0; start < end && members.contains(text.next(at)); start = at)
      TRY(meter.charge());
  }
  if ((sides & kRight) != 0) {
    for (size_t at = end; start < end && members.contains(text.previous(at)); end = at)
      TRY(meter.charge());
  }
  return text.bytes.substr(start, end - start);
}

}  // namespace cloche
