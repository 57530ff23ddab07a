// The unicodedata module.
#include "builtins/types/strings/subject.h"
#include "support/escape.h"
#include "support/hangul.h"

namespace cloche {
namespace {

// A str of length one.
struct Character {
  char32_t point;
};

}  // namespace

template <>
struct binder::Parameter<Character> {
  static Result<Character> from(const Argument& in) {
    const Str* text = unwrap(in.value).as<Str>();
    if (text == nullptr)
      return wrong_type(in.vm, in.value, in.builtin, in.position, "a unicode character");
    if (text->length != 1) {
      return in.vm.raise(Exc::TypeError,
                         "{}(): argument{} must be a unicode character, not a string of length {}",
                         in.builtin.name, in.builtin.positional > 1 ? " 1" : "", text->length);
    }
    size_t at = 0;
    return Character{utf8::next(text->view(), at)};
  }
};

namespace {

Result<Value> absent(Vm& vm, Value fallback, const char* complaint) {
  if (fallback.is_missing()) return vm.raise(Exc::ValueError, complaint);
  return fallback;
}

Result<Value> name(Vm& vm, Character character, Value fallback) {
  unicode::Name found = unicode::name_of(character.point);
  TRY(vm.charge(found.size));
  if (found.size == 0) return absent(vm, fallback, "no such name");
  return Str::make(vm, found.view());
}

Result<Str*> lookup(Vm& vm, const Str& wanted) {
  constexpr size_t kLongestName = 256;
  TRY(vm.charge(unicode::kStepsPerLookup));
  if (wanted.size > kLongestName) return vm.raise(Exc::KeyError, "name too long");
  char32_t point = unicode::lookup(wanted.view());
  if (point != unicode::kNoCharacter) return Str::from_code_point(vm, point);
  return vm.raise(Exc::KeyError, "undefined character name '{}'", wanted);
}

Result<Value> decimal(Vm& vm, Character character, Value fallback) {
  int value = unicode::decimal_value(character.point);
  return value >= 0 ? Value::small_int(value) : absent(vm, fallback, "not a decimal");
}

Result<Value> digit(Vm& vm, Character character, Value fallback) {
  int value = unicode::digit_value(character.point);
  return value >= 0 ? Value::small_int(value) : absent(vm, fallback, "not a digit");
}

Result<Value> numeric(Vm& vm, Character character, Value fallback) {
  if (!unicode::is_numeric(character.point)) return absent(vm, fallback, "not a numeric character");
  return make_float(vm, unicode::numeric_value(character.point));
}

template <auto kProperty>
Result<Str*> abbreviation(Vm& vm, Character character) {
  return Str::make(vm, kProperty(character.point));
}

int combining(Vm&, Character character) { return unicode::combining_class(character.point); }
int mirrored(Vm&, Character character) { return unicode::is_mirrored(character.point) ? 1 : 0; }

Result<Str*> decomposition(Vm& vm, Character character) {
  unicode::Decomposition found = unicode::decomposition(character.point);
  hangul::Letters letters;
  if (hangul::is_syllable(character.point)) found.parts = hangul::spell(character.point, letters);
  Text digits(vm.meter());
  for (char32_t part : found.parts) {
    if (!digits.empty() || !found.tag.empty()) TRY(digits.add(' '));
    TRY(append_hex(digits, part, part > 0xFFFF ? 5 : 4));
  }
  Text out(vm.meter());
  TRY(out.add(found.tag));
  TRY(recase({digits.view(), Alphabet::Ascii}, Recasing::Upper, out));
  return Str::make(vm, out.view());
}

Result<const Str*> normalize(Vm& vm, const Str& form, const Str& text) {
  constexpr std::string_view kForms[] = {"NFC", "NFD", "NFKC", "NFKD"};
  size_t index = 0;
  while (index < std::size(kForms) && kForms[index] != form.view()) ++index;
  if (index == std::size(kForms) && text.size > 0)
    return vm.raise(Exc::ValueError, "invalid normalization form");
  if (text.is_ascii()) return &text;
  Text out(vm.meter());
  TRY(unicode::normalize(text.view(), static_cast<unicode::Form>(index), out));
  return Str::make(vm, out.view());
}

Result<bool> is_normalized(Vm& vm, const Str& form, const Str& text) {
  return TRY(normalize(vm, form, text))->same_text(text);
}

Result<Str*> version(Vm& vm) { return Str::make(vm, unicode::version()); }

constexpr Member kMembers[] = {
    function<name>("name(chr, default=?, /)"),
    function<lookup>("lookup(name, /)"),
    function<decimal>("decimal(chr, default=?, /)"),
    function<digit>("digit(chr, default=?, /)"),
    function<numeric>("numeric(chr, default=?, /)"),
    function<abbreviation<unicode::category>>("category(chr, /)"),
    function<abbreviation<unicode::bidirectional_class>>("bidirectional(chr, /)"),
    function<abbreviation<unicode::east_asian_width>>("east_asian_width(chr, /)"),
    function<combining>("combining(chr, /)"),
    function<mirrored>("mirrored(chr, /)"),
    function<decomposition>("decomposition(chr, /)"),
    function<normalize>("normalize(form, unistr, /)"),
    function<is_normalized>("is_normalized(form, unistr, /)"),
    constant<version>("unidata_version"),
};

}  // namespace

extern constinit const ModuleSpec kUnicodeDataModule{.name = "unicodedata", .members = kMembers};

}  // namespace cloche
