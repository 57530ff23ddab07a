// _armor: bytes as printable text, and checksums, for binascii, base64 and urllib.parse.
#include <array>

#include "builtins/types/numbers.h"
#include "support/ascii.h"
#include "support/crc32.h"
#include "support/pieces.h"
#include "vm/binder.h"

namespace cloche {
namespace {

constexpr const LibraryName& kError = "binascii.Error"_library;

// A parameter that takes bytes and the like, or an ASCII str.
struct Ascii : std::string_view {};

}  // namespace

template <>
struct binder::Parameter<Ascii> {
  static Result<Ascii> from(const Argument& in) {
    if (const Str* text = unwrap(in.value).as<Str>()) {
      if (text->is_ascii()) return Ascii{text->view()};
      return in.vm.raise(Exc::ValueError, "string argument should contain only ASCII characters");
    }
    if (Ascii bytes; get_bytes(in.value, bytes)) return bytes;
    return in.vm.raise(Exc::TypeError, "argument should be bytes, buffer or ASCII string, not '{}'",
                       in.vm.type_of(in.value));
  }
};

namespace {

// Calls `step(byte)`, which gives a Status, for each byte.
Status for_each_byte(Vm& vm, std::string_view bytes, auto step) {
  return in_pieces(vm.meter(), bytes, [&](std::string_view piece) -> Status {
    for (uint8_t byte : piece) TRY(step(byte));
    return {};
  });
}

// The byte that two hexadecimal digits stand for, or -1.
int hex_pair_value(const char* digits) {
  int high = ascii::hex_digit_value(digits[0]), low = ascii::hex_digit_value(digits[1]);
  return high < 0 || low < 0 ? -1 : high << 4 | low;
}

Result<Bytes*> as_ascii(Vm& vm, Ascii text) { return Bytes::make(vm, text); }
Result<Bytes*> as_bytes(Vm& vm, BytesLike data) { return Bytes::make(vm, data); }

// --- Base64 ---

constexpr char kBase64Digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr auto kBase64Values = [] {
  std::array<int16_t, 256> values;
  values.fill(-1);
  for (int16_t value = 0; value < 64; ++value)
    values[static_cast<uint8_t>(kBase64Digits[value])] = value;
  return values;
}();

Result<Bytes*> encode_base64(Vm& vm, BytesLike data, bool newline) {
  Bytes* out = TRY(Bytes::allocate(vm, (uint64_t{data.size()} + 2) / 3 * 4 + newline));
  char* to = out->writable();
  TRY(in_pieces(vm.meter(), data, [&](std::string_view piece) {
    for (size_t at = 0; at < piece.size(); at += 3) {
      size_t left = piece.size() - at;
      uint32_t group = 0;
      for (size_t i = 0; i < 3; ++i)
        group = group << 8 | (i < left ? static_cast<uint8_t>(piece[at + i]) : 0);
      for (size_t i = 0; i < 4; ++i)
        *to++ = i <= left ? kBase64Digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return Status{};
  }));
  if (newline) *to = '\n';
  return out;
}

Result<Bytes*> decode_base64(Vm& vm, Ascii text, bool is_strict) {
  Text out(vm.meter());
  char* to = TRY(out.extend(text.size() / 4 * 3 + 2));
  size_t digits = 0;
  size_t pads = 0;  // since the latest digit
  uint32_t bits = 0;
  auto is_padded = [&] { return digits % 4 + pads >= 4; };
  auto refuse_stray_digit = [&] {
    return vm.raise(kError,
                    "Invalid base64-encoded string: number of data characters ({}) cannot be 1 "
                    "more than a multiple of 4",
                    digits);
  };
  TRY(for_each_byte(vm, text, [&](uint8_t byte) -> Status {
    if (int value = kBase64Values[byte]; value >= 0) [[likely]] {
      if (pads > 0 && is_strict) {
        return vm.raise(kError, is_padded() ? "Excess data after padding"
                                            : "Discontinuous padding not allowed");
      }
      pads = 0;
      bits = bits << 6 | static_cast<uint32_t>(value);
      if (size_t place = digits++ % 4; place > 0)
        *to++ = static_cast<char>(bits >> (6 - 2 * place));
      return {};
    }
    if (is_strict) {
      if (byte != '=') return vm.raise(kError, "Only base64 data is allowed");
      if (digits == 0) return vm.raise(kError, "Leading padding not allowed");
      if (digits % 4 == 1) return refuse_stray_digit();
      if (digits % 4 == 0 || is_padded()) return vm.raise(kError, "Excess padding not allowed");
    }
    pads += byte == '=';
    return {};
  }));
  if (digits % 4 == 1) return refuse_stray_digit();
  if (digits % 4 != 0 && !is_padded()) return vm.raise(kError, "Incorrect padding");
  return Bytes::make(vm, {out.data(), to});
}

// --- Hexadecimal and percent escapes ---

Result<Bytes*> decode_hex(Vm& vm, Ascii text) {
  if (text.size() % 2 != 0) return vm.raise(kError, "Odd-length string");
  Bytes* out = TRY(Bytes::allocate(vm, text.size() / 2));
  for (size_t i = 0; i < out->size; ++i) {
    TRY(vm.charge());
    int value = hex_pair_value(&text[2 * i]);
    if (value < 0) return vm.raise(kError, "Non-hexadecimal digit found");
    out->writable()[i] = static_cast<char>(value);
  }
  return out;
}

// Escapes all but RFC 3986's unreserved characters and the ASCII ones in `safe`.
Result<Str*> encode_percent(Vm& vm, BytesLike data, BytesLike safe) {
  bool is_kept[256] = {};
  for (uint8_t byte : std::string_view(kBase64Digits, 62)) is_kept[byte] = true;
  for (uint8_t byte : {'-', '.', '_', '~'}) is_kept[byte] = true;
  TRY(for_each_byte(vm, safe, [&](uint8_t byte) {
    is_kept[byte] = byte < 0x80;
    return Status{};
  }));
  Text out(vm.meter());
  TRY(for_each_byte(vm, data, [&](uint8_t byte) {
    if (is_kept[byte]) return out.add(static_cast<char>(byte));
    const char escape[] = {'%', ascii::kUpperHexDigits[byte >> 4],
                           ascii::kUpperHexDigits[byte & 15]};
    return out.append(escape);
  }));
  return Str::make(vm, out.view(), out.size());
}

// A `%` that two hexadecimal digits do not follow stands for itself.
Result<Bytes*> decode_percent(Vm& vm, BytesLike text) {
  Text out(vm.meter());
  for (size_t at = 0; at < text.size();) {
    TRY(vm.charge());
    int value = text[at] == '%' && text.size() - at > 2 ? hex_pair_value(&text[at + 1]) : -1;
    TRY(out.add(value < 0 ? text[at] : static_cast<char>(value)));
    at += value < 0 ? 1 : 3;
  }
  return Bytes::make(vm, out.view());
}

// --- Checksums ---

uint32_t wrapped(Integer number) {
  IntView view(number.value);
  auto magnitude = static_cast<uint32_t>(natural::low_bits(view.limbs));
  return view.negative ? 0 - magnitude : magnitude;
}

Result<uint32_t> crc32(Vm& vm, BytesLike data, Integer start) {
  constexpr size_t kPiece = 16 << 10;
  uint32_t crc = wrapped(start);
  for (size_t at = 0; at < data.size(); at += kPiece) {
    std::string_view piece = data.substr(at, kPiece);
    TRY(vm.charge(piece.size() / 4));
    crc = crc32_of(piece, crc);
  }
  return crc;
}

// The polynomial is x^16 + x^12 + x^5 + 1.
Result<uint32_t> crc_ccitt(Vm& vm, BytesLike data, Integer start) {
  uint32_t crc = wrapped(start);
  TRY(for_each_byte(vm, data, [&](uint8_t byte) {
    uint32_t quotient = (crc >> 8 ^ byte) & 0xFF;
    quotient ^= quotient >> 4;
    crc = crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient;
    return Status{};
  }));
  return crc & 0xFFFF;
}

constexpr Member kMembers[] = {
    function<as_ascii>("as_ascii(text, /)"),
    function<encode_base64>("b2a_base64(data, /, *, newline=True)"),
    function<decode_base64>("a2b_base64(data, /, *, strict_mode=False)"),
    function<decode_hex>("a2b_hex(hexstr, /)"),
    function<decode_hex>("unhexlify(hexstr, /)"),
    function<encode_percent>("encode_percent(data, safe, /)"),
    function<decode_percent>("decode_percent(text, /)"),
    function<crc32>("crc32(data, crc=0, /)"),
    function<crc_ccitt>("crc_hqx(data, crc, /)"),
    function<as_bytes>("as_bytes(data, /)"),
};

}  // namespace

extern constinit const ModuleSpec kArmorModule{.name = "_armor", .members = kMembers};

}  // namespace cloche
