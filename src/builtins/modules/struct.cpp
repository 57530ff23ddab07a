// struct. A format is cheap to read, so it is read afresh at each use, also by a Struct.
#include <algorithm>
#include <cmath>

#include "builtins/modules/packing.h"
#include "builtins/types/containers.h"
#include "builtins/types/number_methods.h"
#include "support/ascii.h"

namespace cloche {
namespace {

constexpr const LibraryName& kError = "struct.error"_library;

struct Field {
  char code;
  ByteOrder order;
  uint64_t offset;
  uint64_t size;
};

// A format may describe more than memory can hold.
struct Extent {
  uint64_t bytes = 0;
  uint64_t values = 0;
};

struct Struct : Native {
  static const TypeSpec kType;
  const Str* format;

  void fields(auto& visit) { visit(format); }
  bool is_sound(Vm&) const { return format->is_ascii(); }
};

// A parameter that takes a str, bytes or Struct.
struct Format {
  std::string_view text;
};

}  // namespace

template <>
struct binder::Parameter<Format> {
  static Result<Format> from(const Argument& in) {
    Value value = unwrap(in.value);
    if (const Struct* compiled = value.as<Struct>()) return Format{compiled->format->view()};
    if (const Str* text = value.as<Str>()) return Format{text->view()};
    if (const Bytes* bytes = value.as<Bytes>()) return Format{bytes->view()};
    return in.vm.raise(Exc::TypeError, "Struct() argument 1 must be a str or bytes object, not {}",
                       in.vm.type_of(in.value));
  }
};

namespace {

bool is_among(char code, std::string_view codes) { return codes.find(code) != codes.npos; }

// 0 for a code that does not exist.
size_t size_of(char code, bool is_native) {
  if (is_among(code, "xcbB?sp")) return 1;
  if (is_among(code, "hHe")) return 2;
  if (is_among(code, "iIf")) return 4;
  if (is_among(code, "lL")) return is_native ? 8 : 4;
  if (is_among(code, "qQdF") || (is_native && is_among(code, "nNP"))) return 8;
  return code == 'D' ? 16 : 0;
}

bool is_complex(char code) { return code == 'F' || code == 'D'; }

// Calls visit(field, count) for each run of like fields.
template <class Visit>
Result<Extent> read_format(Vm& vm, Format format, Visit visit) {
  constexpr uint64_t kLargest = UINT64_MAX / 32;
  std::string_view text = format.text;
  TRY(vm.charge_bytes(text.size()));
  if (is_among('\0', text)) return vm.raise(kError, "embedded null character");
  char mode = '@';
  size_t at = 0;
  if (!text.empty() && is_among(text[0], "@=<>!")) mode = text[at++];
  ByteOrder order = mode == '>' || mode == '!' ? ByteOrder::Big : ByteOrder::Little;
  Extent extent;
  for (; at < text.size(); ++at) {
    TRY(vm.charge(2));
    if (is_among(text[at], " \t\n\r\f\v")) continue;
    uint64_t count = 0;
    size_t start = at;
    for (; at < text.size() && ascii::is_digit(text[at]); ++at) {
      TRY(vm.charge());
      count = count * 10 + static_cast<uint64_t>(text[at] - '0');
      if (count > kLargest) return vm.raise(kError, "total struct size too long");
    }
    if (at == text.size()) return vm.raise(kError, "repeat count given without format specifier");
    uint64_t repeats = at == start ? 1 : count;
    Field field{text[at], order, extent.bytes, size_of(text[at], mode == '@')};
    if (field.size == 0) return vm.raise(kError, "bad char in struct format");
    uint64_t alignment = mode != '@' ? 1 : is_complex(field.code) ? field.size / 2 : field.size;
    field.offset = (field.offset + alignment - 1) / alignment * alignment;
    extent.bytes = field.offset + field.size * repeats;
    if (extent.bytes > kLargest) return vm.raise(kError, "total struct size too long");
    if (field.code == 'x') continue;
    if (field.code == 's' || field.code == 'p') field.size = std::exchange(repeats, 1);
    extent.values += repeats;
    TRY(visit(field, repeats));
  }
  return extent;
}

Result<Extent> measure(Vm& vm, Format format) {
  return read_format(vm, format, [](const Field&, uint64_t) { return Status{}; });
}

// Calls visit(field, index) for each value.
template <class Visit>
Status each_field(Vm& vm, Format format, Visit visit) {
  size_t index = 0;
  TRY(read_format(vm, format, [&](Field field, uint64_t count) -> Status {
    for (; count > 0; --count, field.offset += field.size) {
      TRY(vm.charge());
      TRY(visit(field, index++));
    }
    return {};
  }));
  return {};
}

bool is_signed(char code) { return is_among(code, "bhilqn"); }

// --- Packing ---

Status pack_integer(Vm& vm, const Field& field, Value value, char* to) {
  if (!has_index(vm, value)) return vm.raise(kError, "required argument is not an integer");
  uint64_t bits = 0;
  Value number = TRY(to_index(vm, value));
  bool has_sign =
      is_signed(field.code) || (field.code == 'P' && TRY(to_clamped_int64(vm, number)) < 0);
  if (!integer_to_bits(number, field.size, has_sign, bits)) {
    uint64_t highest = UINT64_MAX >> (64 - 8 * field.size + (has_sign ? 1 : 0));
    return vm.raise(kError, "'{}' format requires {} <= number <= {}",
                    std::string_view(&field.code, 1), has_sign ? ~highest : 0,
                    TRY(make_unsigned(vm, highest)));
  }
  store_bits(to, field.size, field.order, bits);
  return {};
}

Status store_real(Vm& vm, double number, size_t size, ByteOrder order, char* to) {
  uint64_t bits = real_to_bits(number, size);
  if (std::isfinite(number) && std::isinf(real_from_bits(bits, size))) {
    return vm.raise(Exc::OverflowError, "float too large to pack with {} format",
                    size == 2 ? "e" : "f");
  }
  store_bits(to, size, order, bits);
  return {};
}

// `converted`, with any exception turned into the complaint that it is not `what`.
template <class T>
Result<T> required(Vm& vm, Result<T> converted, std::string_view what) {
  if (converted.ok() || !vm.catch_exception(Exc::Exception)) return converted;
  return vm.raise(kError, "required argument is not {}", what);
}

Status pack_real(Vm& vm, const Field& field, Value value, char* to) {
  double number = TRY(required(vm, to_double(vm, value), "a float"));
  return store_real(vm, number, field.size, field.order, to);
}

Status pack_complex(Vm& vm, const Field& field, Value value, char* to) {
  ComplexNumber number = TRY(required(vm, to_complex(vm, value), "a complex"));
  size_t half = field.size / 2;
  TRY(store_real(vm, number.real, half, field.order, to));
  return store_real(vm, number.imag, half, field.order, to + half);
}

Status pack_bytes(Vm& vm, const Field& field, Value value, char* to) {
  std::string_view bytes;
  bool is_bytes = get_bytes(value, bytes);
  if (field.code == 'c' && (!is_bytes || bytes.size() != 1)) {
    return vm.raise(kError, "char format requires a bytes object of length 1");
  }
  if (!is_bytes) {
    return vm.raise(kError, "argument for '{}' must be a bytes object",
                    std::string_view(&field.code, 1));
  }
  size_t prefix = field.code == 'p' && field.size > 0 ? 1 : 0;
  size_t copied = bytes.copy(to + prefix, field.size - prefix);
  if (prefix != 0) *to = static_cast<char>(std::min<size_t>(copied, 255));
  return {};
}

Status pack_field(Vm& vm, const Field& field, Value value, char* to) {
  if (is_among(field.code, "csp")) return pack_bytes(vm, field, value, to);
  if (is_among(field.code, "efd")) return pack_real(vm, field, value, to);
  if (is_complex(field.code)) return pack_complex(vm, field, value, to);
  if (field.code != '?') return pack_integer(vm, field, value, to);
  *to = TRY(truth(vm, value)) ? 1 : 0;
  return {};
}

Result<Bytes*> pack_as(Vm& vm, std::string_view caller, Format format, const Tuple& values) {
  Extent extent = TRY(measure(vm, format));
  if (values.size != extent.values) {
    return vm.raise(kError, "{} expected {} items for packing (got {})", caller, extent.values,
                    values.size);
  }
  Bytes* packed = TRY(Bytes::allocate(vm, extent.bytes));
  std::fill_n(packed->writable(), extent.bytes, 0);
  TRY(each_field(vm, format, [&](const Field& field, size_t index) -> Status {
    if (pack_field(vm, field, values.at(index), packed->writable() + field.offset).ok()) return {};
    if (!vm.wants_guest()) return Failure{};
    Value code = TRY(Str::make(vm, {&field.code, 1}));
    return vm.needs_conversion(&values, &"_prelude.packing.convert_value"_library,
                               TRY(Tuple::of(vm, {TRY(make_unsigned(vm, index)), code})));
  }));
  return packed;
}

Result<Bytes*> pack(Vm& vm, Format format, const Tuple& values) {
  return pack_as(vm, "pack", format, values);
}

// Where `size` bytes at `offset` start, in a buffer of `available`.
Result<size_t> locate(Vm& vm, bool is_packing, int64_t offset, uint64_t size, size_t available) {
  auto end = static_cast<int64_t>(available);
  if (offset < 0) {
    if (offset + static_cast<int64_t>(size) > 0) {
      return vm.raise(kError, "{} {} bytes at offset {}",
                      is_packing ? "no space to pack" : "not enough data to unpack", size, offset);
    }
    if (offset + end < 0) {
      return vm.raise(kError, "offset {} out of range for {}-byte buffer", offset, available);
    }
    offset += end;
  }
  if (end - offset >= static_cast<int64_t>(size)) return static_cast<size_t>(offset);
  return vm.raise(kError,
                  "{} requires a buffer of at least {} bytes for {} {} bytes at offset {} (actual "
                  "buffer size is {})",
                  is_packing ? "pack_into" : "unpack_from",
                  TRY(make_unsigned(vm, static_cast<uint64_t>(offset) + size)),
                  is_packing ? "packing" : "unpacking", size, offset, available);
}

Status pack_into(Vm& vm, Format format, Value buffer, int64_t offset, const Tuple& values) {
  const Bytes* packed = TRY(pack_as(vm, "pack_into", format, values));
  std::string_view bytes;
  if (unwrap(buffer).is<Bytes>() || !get_bytes(buffer, bytes)) {
    return vm.raise(Exc::TypeError, "argument must be read-write bytes-like object, not {}",
                    vm.type_of(buffer));
  }
  TRY(vm.check_writable(*unwrap(buffer).object()));
  size_t start = TRY(locate(vm, true, offset, packed->size, bytes.size()));
  std::copy_n(packed->data, packed->size, const_cast<char*>(bytes.data()) + start);
  return {};
}

// --- Unpacking ---

double load_real(std::string_view bytes, ByteOrder order) {
  return real_from_bits(load_bits(bytes.data(), bytes.size(), order), bytes.size());
}

Result<Value> unpack_field(Vm& vm, const Field& field, std::string_view bytes) {
  if (field.code == 'p' && !bytes.empty()) bytes = bytes.substr(1, static_cast<uint8_t>(bytes[0]));
  if (is_among(field.code, "csp")) return Bytes::make(vm, bytes);
  if (is_among(field.code, "efd")) return make_float(vm, load_real(bytes, field.order));
  if (is_complex(field.code)) {
    size_t half = field.size / 2;
    return Complex::make(vm, {load_real(bytes.substr(0, half), field.order),
                              load_real(bytes.substr(half), field.order)});
  }
  uint64_t bits = load_bits(bytes.data(), field.size, field.order);
  if (field.code == '?') return Value::boolean(bits != 0);
  return integer_from_bits(vm, bits, field.size, is_signed(field.code));
}

Result<Tuple*> unpack_from(Vm& vm, Format format, BytesLike bytes, int64_t offset) {
  Extent extent = TRY(measure(vm, format));
  size_t start = TRY(locate(vm, false, offset, extent.bytes, bytes.size()));
  Tuple* values = TRY(Tuple::allocate(vm, extent.values));
  TRY(each_field(vm, format, [&](const Field& field, size_t index) -> Status {
    std::string_view part = bytes.substr(start + field.offset, field.size);
    values->items()[index] = TRY(unpack_field(vm, field, part));
    return {};
  }));
  return values;
}

Result<uint64_t> calculate_size(Vm& vm, Format format) { return TRY(measure(vm, format)).bytes; }

Result<Tuple*> unpack(Vm& vm, Format format, BytesLike bytes) {
  uint64_t size = TRY(calculate_size(vm, format));
  if (size != bytes.size()) return vm.raise(kError, "unpack requires a buffer of {} bytes", size);
  return unpack_from(vm, format, bytes, 0);
}

struct UnpackIterator : Native {
  static const TypeSpec kType;
  const Bytes* format;
  const Bytes* data;
  uint32_t offset;
  uint32_t stride;

  Result<Value> next(Vm& vm) {
    if (offset >= data->size) return Value();
    Value values = TRY(unpack_from(vm, {format->view()}, {data->view()}, offset));
    offset += stride;
    return values;
  }
  void fields(auto& visit) { visit(format, data, offset, stride); }
};

Result<UnpackIterator*> unpack_each(Vm& vm, Format format, BytesLike bytes) {
  uint64_t size = TRY(calculate_size(vm, format));
  if (size == 0) return vm.raise(kError, "cannot iteratively unpack with a struct of length 0");
  if (bytes.size() % size != 0) {
    return vm.raise(kError, "iterative unpacking requires a buffer of a multiple of {} bytes",
                    size);
  }
  UnpackIterator* iterator = TRY(vm.make<UnpackIterator>());
  iterator->format = TRY(Bytes::make(vm, format.text));
  iterator->data = TRY(Bytes::make(vm, bytes));
  iterator->stride = static_cast<uint32_t>(size);
  return iterator;
}

// --- Struct ---

Result<Struct*> struct_new(Vm& vm, Format format) {
  TRY(measure(vm, format));  // which also proves it ASCII
  Struct* compiled = TRY(vm.make<Struct>());
  compiled->format = TRY(Str::make(vm, format.text));
  return compiled;
}

Value struct_format(Vm&, const Struct& self) { return self.format; }

Result<Str*> struct_repr(Vm& vm, Receiver<const Struct> self) {
  return vm.format_message("{}({})", {vm.type_of(self.value).name, Value(self.object->format)});
}

constexpr Member kStructMembers[] = {
    constructor<struct_new>("Struct(format)"),
    getter<struct_format>("format"),
    getter<calculate_size>("size"),
    method<struct_repr>("__repr__(self, /)"),
    method<pack>("pack(self, /, *values)"),
    method<pack_into>("pack_into(self, buffer, offset, /, *values)"),
    method<unpack>("unpack(self, buffer, /)"),
    method<unpack_from>("unpack_from(self, /, buffer, offset=0)"),
    method<unpack_each>("iter_unpack(self, buffer, /)"),
};

constinit const TypeSpec Struct::kType{.name = "_struct.Struct",
                                       .members = kStructMembers,
                                       .layout = layout_of<Struct>(),
                                       .subclassable = true};
constinit const TypeSpec UnpackIterator::kType{.name = "_struct.unpack_iterator",
                                               .layout = layout_of<UnpackIterator>()};

constexpr Member kMembers[] = {
    exported(Struct::kType),
    function<calculate_size>("calcsize(format, /)"),
    function<pack>("pack(format, /, *values)"),
    function<pack_into>("pack_into(format, buffer, offset, /, *values)"),
    function<unpack>("unpack(format, buffer, /)"),
    function<unpack_from>("unpack_from(format, /, buffer, offset=0)"),
    function<unpack_each>("iter_unpack(format, buffer, /)"),
    unexported(UnpackIterator::kType),
};

}  // namespace

extern constinit const ModuleSpec kStructModule{.name = "_struct", .members = kMembers};

}  // namespace cloche
