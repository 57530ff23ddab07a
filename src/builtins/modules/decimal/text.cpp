#include "builtins/modules/decimal/text.h"

#include <algorithm>
#include <charconv>

#include "support/ascii.h"
#include "support/utf8.h"

namespace cloche::decimals {
namespace {

Status write_zeros(Text& out, int64_t count) {
  if (count <= 0) return {};
  size_t size = TRY(out.meter().add(static_cast<uint64_t>(count), 0));
  char* zeros = TRY(out.extend(size));
  TRY(out.meter().charge_bytes(size));
  std::memset(zeros, '0', size);
  return {};
}

Status write_small(Text& out, int64_t number) {
  char digits[20];
  return out.add({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

// Unlike an int's, a coefficient's digits have no limit.
Status write_coefficient(Text& out, Value coefficient) {
  if (coefficient.is_small_int()) return write_small(out, coefficient.as_small_int());
  return natural::append_digits(out, IntView(coefficient).limbs, 10);
}

Status write_special(Text& out, const Number& number) {
  TRY(out.add(number.is_infinite() ? "Infinity" : number.is_signaling() ? "sNaN" : "NaN"));
  return integer::is_zero(number.coefficient) ? Status{}
                                              : write_coefficient(out, number.coefficient);
}

// How the digits of a finite number are laid out.
struct Layout {
  int64_t shown_exponent = 0;  // what follows the 'E'
  bool has_exponent = false;
  int64_t least_places = 0;
  bool keeps_point = false;
  bool capitals = true;
};

Status write_finite(Text& out, const Number& number, const Layout& layout) {
  Text digits(out.meter());
  TRY(write_coefficient(digits, number.coefficient));
  auto count = static_cast<int64_t>(digits.size());
  int64_t places = layout.shown_exponent - number.exponent;
  auto whole = static_cast<size_t>(std::clamp<int64_t>(count - places, 0, count));
  TRY(out.add(whole == 0 ? "0" : digits.view().substr(0, whole)));
  if (!number.is_zero()) TRY(write_zeros(out, -places));
  if (places > 0 || layout.least_places > 0 || layout.keeps_point) TRY(out.add('.'));
  TRY(write_zeros(out, places - count));
  TRY(out.add(digits.view().substr(whole)));
  TRY(write_zeros(out, layout.least_places - std::max<int64_t>(places, 0)));
  if (!layout.has_exponent) return {};
  TRY(out.add(layout.capitals ? 'E' : 'e'));
  if (layout.shown_exponent >= 0) TRY(out.add('+'));
  return write_small(out, layout.shown_exponent);
}

// Shows an exponent only where the number would otherwise need zeros after it or many before it.
Result<Layout> general_layout(Vm& vm, const Number& number) {
  constexpr int64_t kLeastPlain = -6;
  int64_t adjusted = TRY(adjusted_exponent(vm, number));
  if (number.exponent <= 0 && adjusted >= kLeastPlain) return Layout{};
  return Layout{.shown_exponent = adjusted, .has_exponent = true};
}

// Rounds `number` for a presentation type in lower case.
Result<Layout> round_for(Vm& vm, Number& number, char type, int64_t precision, Rounding rounding) {
  bool has_precision = precision != FormatSpec::kNoPrecision;
  if (type == 'f' || type == '%') {
    if (type == '%') number.exponent += 2;
    if (has_precision && number.exponent < -precision) {
      TRY(rescale(vm, number, -precision, rounding));
    }
    return Layout{.least_places = precision};
  }
  if (has_precision) {
    int64_t digits = type == 'e' ? precision + 1 : std::max<int64_t>(precision, 1);
    TRY(shorten(vm, number, digits, rounding));
  }
  if (type != 'e') return general_layout(vm, number);
  int64_t shown = TRY(adjusted_exponent(vm, number));
  if (has_precision && number.is_zero()) shown += precision;
  return Layout{.shown_exponent = shown, .has_exponent = true, .least_places = precision};
}

// The size of the fill and alignment with which `spec` starts.
size_t alignment_size(std::string_view spec) {
  if (spec.empty()) return 0;
  size_t second = 0;
  char32_t first = utf8::next(spec, second);
  if (second < spec.size() && ascii::is_one_of(static_cast<uint8_t>(spec[second]), "<>^=")) {
    return second + 1;
  }
  return ascii::is_one_of(first, "<>^=") ? 1 : 0;
}

}  // namespace

Status write_decimal(Vm& vm, Text& out, const Number& number, bool capitals, Notation notation) {
  if (number.negative) TRY(out.add('-'));
  if (!number.is_finite()) return write_special(out, number);
  Layout layout = TRY(general_layout(vm, number));
  layout.capitals = capitals;
  if (notation == Notation::Engineering && layout.has_exponent) {
    // Down to a multiple of three; but up for a zero, which then shows more places.
    int64_t& shown = layout.shown_exponent;
    if (number.is_zero()) shown += 2;
    shown -= (shown % 3 + 3) % 3;
    layout.has_exponent = shown != 0;
  }
  return write_finite(out, number, layout);
}

Status write_formatted(Vm& vm, Text& out, Number number, std::string_view text,
                       const Settings& settings) {
  FormatSpec spec;
  Text body(vm.meter());
  bool is_valid =
      TRY(parse_format_spec(text, {"Decimal", '>', settings.capitals ? 'G' : 'g'}, spec, body));
  size_t aligned = alignment_size(text);
  size_t width_at = is_valid ? text.find_first_not_of("+- z#", aligned) : text.npos;
  bool pads_with_zeros = width_at != text.npos && text[width_at] == '0';
  if (!is_valid || !ascii::is_one_of(spec.type, "eEfFgGnN%") || (pads_with_zeros && aligned != 0) ||
      spec.precision > kMaxPrecision) {
    return vm.raise(Exc::ValueError, "invalid format string");
  }
  auto type = static_cast<char>(spec.type | 0x20);
  if (number.is_finite()) {
    Layout layout = TRY(round_for(vm, number, type, spec.precision, settings.rounding));
    layout.keeps_point = spec.alternate;
    layout.capitals = spec.type < 'a';
    if (spec.no_negative_zero && number.is_zero()) number.negative = false;
    TRY(write_finite(body, number, layout));
  } else {
    if (pads_with_zeros) {
      spec.fill = ' ';
      spec.align = '>';
    }
    TRY(write_special(body, number));
  }
  if (type == '%') TRY(body.add('%'));
  NumberParts parts = NumberParts::split(body.view());
  parts.negative = number.negative;
  return append_number(out, parts, spec);
}

}  // namespace cloche::decimals
