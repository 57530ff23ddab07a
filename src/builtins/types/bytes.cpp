// The bytes type, and the methods that it shares with bytearray alone.
#include "builtins/types/strings/encoding.h"
#include "builtins/types/strings/subject.h"
#include "support/ascii.h"
#include "support/escape.h"

namespace cloche {
namespace {

Outcome decode(Vm& vm, Subject self, OptionalStr encoding, OptionalStr errors) {
  return decode_with_registry(vm, self.bytes, encoding.text, errors.text);
}

Result<char> hex_separator(Vm& vm, Value value) {
  StringOperand separator{};
  if (!separator.take(value, unwrap(value).is<Str>())) {
    // CPython asks for the length first, so that is the complaint about what has none.
    if (vm.type_of(value).slot(vm, Slot::Len).is_empty()) TRY(vm.immediate(length(vm, value)));
    return vm.raise(Exc::TypeError, "sep must be str or bytes.");
  }
  if (separator.length != 1) return vm.raise(Exc::ValueError, "sep must be length 1.");
  if (!utf8::is_ascii(separator.bytes)) return vm.raise(Exc::ValueError, "sep must be ASCII.");
  return separator.bytes[0];
}

// Groups are counted from the right, or from the left for a negative size.
Result<Str*> hex(Vm& vm, Subject self, Value between, int64_t group_size) {
  char separator = between.is_missing() ? '\0' : TRY(hex_separator(vm, between));
  uint64_t group = group_size < 0 ? -static_cast<uint64_t>(group_size) : group_size;
  bool grouped = !between.is_missing() && group > 0;
  Text out(vm.meter());
  for (size_t i = 0; i < self.length; ++i) {
    if (grouped && i > 0 && (group_size < 0 ? i : self.length - i) % group == 0)
      TRY(out.add(separator));
    TRY(append_hex(out, static_cast<uint8_t>(self.bytes[i]), 2));
  }
  return Str::make(vm, out.view(), out.size());
}

Outcome fromhex(Vm& vm, Value type, Value source) {
  StringOperand digits{};
  if (!digits.take(source, unwrap(source).is<Str>())) {
    return vm.raise(Exc::TypeError, "fromhex() argument must be str or bytes-like, not {}",
                    vm.type_of(source));
  }
  Characters text{digits.bytes, Alphabet::Bytes};
  auto refuse = [&](size_t at) {
    return vm.raise(Exc::ValueError, "non-hexadecimal number found in fromhex() arg at position {}",
                    at);
  };
  if (digits.is_wide()) {
    size_t at = 0;
    while (static_cast<uint8_t>(text.bytes[at]) < 0x80) ++at;
    TRY(vm.charge_bytes(at));
    return refuse(at);
  }
  Text out(vm.meter());
  for (size_t at = 0;; at += 2) {
    TRY(vm.charge());
    at = TRY(skip_forwards(vm.meter(), text, at, unicode::kSpace));
    if (at == text.bytes.size()) break;
    int high = ascii::hex_digit_value(text.bytes[at]);
    if (high < 0) return refuse(at);
    if (at + 1 == text.bytes.size()) {
      return vm.raise(Exc::ValueError,
                      "fromhex() arg must contain an even number of hexadecimal digits");
    }
    int low = ascii::hex_digit_value(text.bytes[at + 1]);
    if (low < 0) return refuse(at + 1);
    TRY(out.add(static_cast<char>(high << 4 | low)));
  }
  Value bytes = TRY(Bytes::make(vm, out.view()));
  return type == Value(&vm.type(kBytesType)) ? Outcome(bytes) : vm.defer(type, {bytes});
}

constexpr size_t kTableSize = 256;

Result<Bytes*> maketrans(Vm& vm, BytesLike from, BytesLike to) {
  if (from.size() != to.size())
    return vm.raise(Exc::ValueError, "maketrans arguments must have same length");
  TRY(vm.charge(from.size() / 4));
  char table[kTableSize];
  for (size_t i = 0; i < kTableSize; ++i) table[i] = static_cast<char>(i);
  for (size_t i = 0; i < from.size(); ++i) table[static_cast<uint8_t>(from[i])] = to[i];
  return Bytes::make(vm, {table, kTableSize});
}

Result<Value> translate(Vm& vm, Subject self, std::optional<BytesLike> table, BytesLike deleted) {
  if (table && table->size() != kTableSize)
    return vm.raise(Exc::ValueError, "translation table must be 256 characters long");
  TRY(vm.charge(deleted.size() / 4));
  bool is_deleted[kTableSize] = {};
  for (char byte : deleted) is_deleted[static_cast<uint8_t>(byte)] = true;
  Text out(vm.meter());
  for (char byte : self.bytes) {
    TRY(vm.charge());
    auto index = static_cast<uint8_t>(byte);
    if (!is_deleted[index]) TRY(out.add(table ? (*table)[index] : byte));
  }
  return self.make(vm, out.view());
}

constexpr Member kSharedMembers[] = {
    include(kStringOperators),
    include(kStringSearching),
    include(kStringSplitting),
    include(kStringReshaping),
    method<replace_matches>("replace(self, old, new, count=-1, /)"),
    method<decode>("decode(self, /, encoding=?, errors=?)"),
    method<hex>("hex(self, /, sep=?, bytes_per_sep=1)"),
    class_method<fromhex>("fromhex(cls, string, /)"),
    function<maketrans>("maketrans(frm, to, /)"),
    method<translate>("translate(self, table, /, delete=b'')"),
};

Outcome bytes_new(Vm& vm, ByteSource source, OptionalStr encoding, OptionalStr errors) {
  Value value = source.value();
  if (encoding.text == nullptr && errors.text == nullptr) {
    if (value.is<Bytes>()) return value;
    if (value.is<Instance>() && !vm.type_of(value).lookup(*"__bytes__"_s).is_empty())
      return vm.defer("_prelude.text.to_bytes"_library, {value});
  } else if (const Str* text = unwrap(value).as<Str>();
             text != nullptr && encoding.text != nullptr) {
    return encode_with_registry(vm, *text, encoding.text, errors.text);
  }
  return Bytes::make(vm, TRY(initial_bytes(vm, source, encoding.text, errors.text, kBytesType)));
}

Value bytes_bytes(Vm&, const Bytes& self) { return &self; }

Result<Tuple*> bytes_getnewargs(Vm& vm, const Bytes& self) { return Tuple::of(vm, {&self}); }

Result<Str*> bytes_repr(Vm& vm, const Bytes& self) {
  Text out(vm.meter());
  TRY(out.add('b'));
  TRY(append_quoted(out, self.view(), Quoted::Bytes));
  return Str::make(vm, out.view(), out.size());
}

Result<int64_t> bytes_hash(Vm& vm, const Bytes& self) { return hash(vm, &self); }

constexpr Member kMembers[] = {
    constructor<bytes_new>("bytes(source=?, encoding=?, errors=?)"),
    include(kBinaryMethods),
    method<bytes_bytes>("__bytes__(self, /)"),
    method<bytes_repr>("__repr__(self, /)"),
    method<bytes_repr>("__str__(self, /)"),
    method<bytes_getnewargs>("__getnewargs__(self, /)"),
    method<bytes_hash>("__hash__(self, /)"),
};

}  // namespace

Result<std::string_view> initial_bytes(Vm& vm, ByteSource source, const Str* encoding,
                                       const Str* errors, const TypeSpec& type) {
  Value value = source.value();
  if (const Str* text = unwrap(value).as<Str>()) {
    if (encoding == nullptr) return vm.raise(Exc::TypeError, "string argument without an encoding");
    return TRY(encode_text(vm, *text, encoding, errors))->view();
  }
  if (encoding != nullptr || errors != nullptr) {
    return vm.raise(Exc::TypeError, "{} without a string argument",
                    encoding != nullptr ? "encoding" : "errors");
  }
  if (value.is_missing()) return std::string_view("");
  if (has_index(vm, value)) {
    int64_t count = TRY(to_position(vm, value, Exc::OverflowError));
    if (count < 0) return vm.raise(Exc::ValueError, "negative count");
    Bytes* zeros = TRY(Bytes::allocate(vm, count));
    std::memset(zeros->writable(), 0, zeros->size);
    return zeros->view();
  }
  if (!looks_iterable(vm, value))
    return vm.raise(Exc::TypeError, "cannot convert '{}' object to {}", vm.type_of(value),
                    type.name);
  return source.read(vm, &type == &kBytesType ? "bytes" : "byte");
}

constinit const Members kBinaryMethods = kSharedMembers;
constinit const TypeSpec kBytesType{.name = "bytes",
                                    .members = kMembers,
                                    .subclassable = true,
                                    .doc = "An immutable sequence of bytes."};

}  // namespace cloche
