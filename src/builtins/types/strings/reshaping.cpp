// The methods of str, bytes and bytearray that classify characters, change their case, or pad.
#include "builtins/types/strings/reshaping.h"

namespace cloche {
namespace {

template <unicode::Property kCase>
Result<bool> has_case(Vm& vm, Subject self) {
  return is_in_case(vm.meter(), self, kCase);
}

Result<bool> istitle(Vm& vm, Subject self) { return is_titled(vm.meter(), self); }

Result<bool> is_all_ascii(Vm& vm, Subject self) {
  if (self.is_text()) return !self.is_wide();
  TRY(vm.charge_bytes(self.length));
  return utf8::is_ascii(self.bytes);
}

Result<std::string_view> fill_of(Vm& vm, const Subject& self, Value value, const char* method) {
  if (value.is_missing()) return std::string_view(" ");
  StringOperand fill{};
  bool suits = fill.take(value, self.is_text());
  if (suits && fill.length == 1) return fill.bytes;
  const Type& type = vm.type_of(value);
  if (self.is_text()) {
    return vm.raise(Exc::TypeError,
                    suits ? "The fill character must be exactly one character long"
                          : "The fill character must be a unicode character, not {}",
                    type);
  }
  return vm.raise(Exc::TypeError,
                  suits ? "{}(): argument 2 must be a byte string of length 1, not a {} object of "
                          "length {}"
                        : "{}() argument 2 must be a byte string of length 1, not {}",
                  method, type, fill.length);
}

// Puts `before` fills at byte `offset`, and `after` more at the end.
Result<Value> padded(Vm& vm, const Subject& self, std::string_view fill, uint64_t before,
                     uint64_t after, size_t offset = 0) {
  size_t padding = TRY(vm.meter().multiply(before + after, fill.size()));
  size_t size = TRY(vm.meter().add(self.bytes.size(), padding));
  Blank result = TRY(self.allocate(vm, size, self.length + before + after));
  result.write(self.bytes.substr(0, offset));
  result.repeat(fill, before);
  result.write(self.bytes.substr(offset));
  result.repeat(fill, after);
  return result.value;
}

// `kSides` is where the padding goes.
template <Sides kSides>
Result<Value> justify(Vm& vm, Subject self, int64_t width, Value with) {
  const char* name = kSides == kLeft ? "rjust" : kSides == kRight ? "ljust" : "center";
  std::string_view fill = TRY(fill_of(vm, self, with, name));
  if (width <= static_cast<int64_t>(self.length)) return self.unchanged(vm);
  uint64_t missing = static_cast<uint64_t>(width) - self.length;
  // When centring, an odd width puts the odd fill on the left.
  uint64_t before = kSides == kLeft    ? missing
                    : kSides == kRight ? 0
                                       : missing / 2 + (missing & width & 1);
  return padded(vm, self, fill, before, missing - before);
}

Result<Value> zfill(Vm& vm, Subject self, int64_t width) {
  if (width <= static_cast<int64_t>(self.length)) return self.unchanged(vm);
  bool has_sign = self.bytes.starts_with('+') || self.bytes.starts_with('-');
  return padded(vm, self, "0", static_cast<uint64_t>(width) - self.length, 0, has_sign ? 1 : 0);
}

Result<Value> expandtabs(Vm& vm, Subject self, Clamped given) {
  int64_t tab_size = given.value;
  TRY(require_int32(vm, tab_size));
  Text out(vm.meter());
  uint64_t column = 0;
  for (char byte : self.bytes) {
    TRY(vm.charge());
    if (byte != '\t') {
      TRY(out.add(byte));
      if (!self.is_wide() || !utf8::is_continuation(byte)) ++column;
      if (byte == '\n' || byte == '\r') column = 0;
    } else if (tab_size > 0) {
      TRY(out.append(tab_size - column % tab_size, ' '));
      column = 0;
    }
  }
  return self.make(vm, out.view());
}

constexpr Member kMembers[] = {
    method<consists_of<unicode::kAlpha>>("isalpha(self, /)"),
    method<consists_of<unicode::kAlphanumeric>>("isalnum(self, /)"),
    method<consists_of<unicode::kDigit>>("isdigit(self, /)"),
    method<consists_of<unicode::kSpace>>("isspace(self, /)"),
    method<has_case<unicode::kLower>>("islower(self, /)"),
    method<has_case<unicode::kUpper>>("isupper(self, /)"),
    method<istitle>("istitle(self, /)"),
    method<is_all_ascii>("isascii(self, /)"),
    method<recased<Recasing::Lower>>("lower(self, /)"),
    method<recased<Recasing::Upper>>("upper(self, /)"),
    method<recased<Recasing::Swap>>("swapcase(self, /)"),
    method<recased<Recasing::Capitalize>>("capitalize(self, /)"),
    method<recased<Recasing::Title>>("title(self, /)"),
    method<justify<kRight>>("ljust(self, width, fillchar=?, /)"),
    method<justify<kLeft>>("rjust(self, width, fillchar=?, /)"),
    method<justify<kBothSides>>("center(self, width, fillchar=?, /)"),
    method<zfill>("zfill(self, width, /)"),
    method<expandtabs>("expandtabs(self, /, tabsize=8)"),
};

}  // namespace

Result<Value> make_recased(Vm& vm, const Subject& self, Recasing recasing) {
  Text out(vm.meter());
  TRY(recase(self, recasing, out));
  if (out.view() == self.bytes) return self.unchanged(vm);
  if (self.alphabet == Alphabet::Ascii) return Str::make(vm, out.view(), out.size());
  return self.make(vm, out.view());
}

constinit const Members kStringReshaping = kMembers;

}  // namespace cloche
