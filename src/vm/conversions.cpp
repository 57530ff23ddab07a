// Values as truths, numbers, hashes and text.
#include <bit>
#include <charconv>
#include <cmath>

#include "support/float_text.h"
#include "support/natural.h"
#include "vm/fieldwise.h"
#include "vm/internal.h"

namespace cloche {
namespace {

// The value of a conversion, or else a request that the prelude's `converter` do it.
Result<Value> converted(Vm& vm, Outcome outcome, Value value, const LibraryName& converter) {
  if (outcome.done()) return outcome.value();
  return outcome.failed() ? Failure{} : vm.needs_conversion(value, &converter);
}

// Gives false, with the nearest bound in `number`, when `value` does not fit.
bool fits_int64(Value value, int64_t& number) {
  const BigInt* big = value.as<BigInt>();
  if (big == nullptr) {
    number = value.as_small_int();
    return true;
  }
  uint64_t magnitude = natural::low_bits(big->limbs());
  bool fits = big->size <= 2 && magnitude <= uint64_t{INT64_MAX} + (big->negative ? 1 : 0);
  if (fits) {
    number = static_cast<int64_t>(big->negative ? 0 - magnitude : magnitude);
  } else {
    number = big->negative ? INT64_MIN : INT64_MAX;
  }
  return fits;
}

Result<double> int_to_double(Vm& vm, Value value) {
  const BigInt* big = value.as<BigInt>();
  if (big == nullptr) return static_cast<double>(value.as_small_int());
  double magnitude = natural::to_double(big->limbs());
  if (std::isinf(magnitude))
    return vm.raise(Exc::OverflowError, "int too large to convert to float");
  return big->negative ? -magnitude : magnitude;
}

// Writes a value whose str() and repr() are the same and quick. Gives false for any other.
Result<bool> write_scalar(Text& out, Value value) {
  if (value.is_small_int()) {
    char digits[24];
    TRY(out.add({digits, std::to_chars(digits, std::end(digits), value.as_small_int()).ptr}));
  } else if (is_float(value)) {
    TRY(float_text::append_repr(out, float_of(value)));
  } else if (value.is_bool() || value.is_none()) {
    TRY(out.add(value.is_none() ? "None" : value.is_true() ? "True" : "False"));
  } else {
    return false;
  }
  return true;
}

Outcome to_text(Vm& vm, Value value, Slot slot, ResultCheck check) {
  Text text(vm.meter());
  if (TRY(write_scalar(text, value))) return Str::make(vm, text.view(), text.size());
  return call_checked(vm, check, vm.type_of(value).slot(vm, slot), value);
}

Status write_text(Vm& vm, Text& out, Value value, Outcome (*convert)(Vm&, Value)) {
  if (TRY(write_scalar(out, value))) return vm.charge(4);
  auto level = TRY(vm.descend(" while getting the repr of an object"));
  const Str& text = *TRY(vm.immediate(convert(vm, value))).as<Str>();
  TRY(vm.charge_bytes(text.size));
  return out.add(text.view());
}

// Hashes a value of a core type that holds no others. Gives false for any other.
bool hash_directly(Vm& vm, Value value, int64_t& code) {
  constexpr int64_t kNoneHash = 0xFCA86420;
  if (value.is<Instance>() || value.is<Tuple>()) return false;
  if (value.is_small_int()) {
    code = hash_int(value.as_small_int());
  } else if (value.is<Str>() || value.is<Bytes>()) {
    const auto& text = *static_cast<Chars*>(value.object());
    if (text.known_hash == 0) vm.meter().spend(text.size / Meter::kBytesPerStep);
    code = text.hash();
  } else if (is_float(value)) {
    code = std::isnan(float_of(value)) ? hash_identity(vm, value) : hash_float(float_of(value));
  } else if (value.is_bool() || value.is_none()) {
    code = value.is_none() ? kNoneHash : static_cast<int64_t>(value.is_true());
  } else if (const BigInt* big = value.as<BigInt>()) {
    vm.meter().spend(big->size);
    code = hash_int(*big);
  } else {
    return false;
  }
  return true;
}

Outcome call_hash(Vm& vm, Value value) {
  const Type& type = vm.type_of(value);
  Value method = type.slot(vm, Slot::Hash);
  if (method.is_none()) return vm.raise(Exc::TypeError, "unhashable type: '{}'", type);
  return call_checked(vm, ResultCheck::Hash, method, value);
}

}  // namespace

// --- Truth ---

Outcome to_bool(Vm& vm, Value value) {
  if (value.is_bool()) return value;
  if (value.is_small_int()) return Value::boolean(value.as_small_int() != 0);
  if (value.is_small_float()) return Value::boolean(value.as_small_float() != 0);
  if (value.is_none()) return Value::boolean(false);
  if (const Str* text = value.as<Str>()) return Value::boolean(text->size != 0);
  if (const List* list = value.as<List>()) return Value::boolean(!list->items.empty());
  if (const Dict* dict = value.as<Dict>()) return Value::boolean(!dict->empty());

  if (const AnySet* set = value.as<AnySet>()) return Value::boolean(set->size() != 0);
  const Type& type = vm.type_of(value);
  if (Value method = type.slot(vm, Slot::Bool); !method.is_empty()) {
    return call_checked(vm, ResultCheck::Bool, method, value);
  }
  if (Value method = type.slot(vm, Slot::Len); !method.is_empty()) {
    return call_checked(vm, ResultCheck::Nonempty, method, value);
  }
  return Value::boolean(true);
}

Result<bool> truth(Vm& vm, Value value) {
  return TRY(converted(vm, to_bool(vm, value), value, "_prelude.arguments.truth"_library))
      .is_true();
}

// --- Numbers ---

Outcome index_of(Vm& vm, Value value) {
  Value plain = unwrap(value);
  if (is_int(plain)) return plain;
  if (plain.is_bool()) return Value::small_int(plain.is_true() ? 1 : 0);
  const Type& type = vm.type_of(value);
  Value method = type.slot(vm, Slot::Index);
  if (!method.is_empty()) return call_checked(vm, ResultCheck::Index, method, value);
  return vm.raise(Exc::TypeError, "'{}' object cannot be interpreted as an integer", type);
}

Result<Value> to_index(Vm& vm, Value value) {
  if (is_int(value)) return value;
  return converted(vm, index_of(vm, value), value, "_prelude.arguments.index"_library);
}

Status require_int32(Vm& vm, int64_t number) {
  if (number >= INT32_MIN && number <= INT32_MAX) return {};
  return vm.raise(Exc::OverflowError, "Python int too large to convert to C int");
}

Result<int64_t> to_int64(Vm& vm, Value value) {
  int64_t number = 0;
  if (fits_int64(TRY(to_index(vm, value)), number)) return number;
  return vm.raise(Exc::OverflowError, "Python int too large to convert to C ssize_t");
}

Result<int64_t> to_clamped_int64(Vm& vm, Value value) {
  int64_t number = 0;
  fits_int64(TRY(to_index(vm, value)), number);
  return number;
}

Result<int64_t> to_position(Vm& vm, Value value, Exc overflow) {
  if (value.is_small_int()) return value.as_small_int();
  int64_t number = 0;
  if (fits_int64(TRY(to_index(vm, value)), number)) return number;
  return vm.raise(overflow, "cannot fit '{}' into an index-sized integer", vm.type_of(value));
}

bool has_index(Vm& vm, Value value) {
  return value.is_small_int() || !vm.type_of(value).slot(vm, Slot::Index).is_empty();
}

// Gives a float or an int.
Outcome real_of(Vm& vm, Value value) {
  if (is_float(unwrap(value))) return unwrap(value);
  if (is_int(value)) return value;
  const Type& type = vm.type_of(value);
  Value method = type.slot(vm, Slot::Float);
  if (!method.is_empty()) return call_checked(vm, ResultCheck::Float, method, value);
  if (has_index(vm, value)) return index_of(vm, value);
  return vm.raise(Exc::TypeError, "must be real number, not {}", type);
}

Result<double> to_double(Vm& vm, Value value) {
  Value real = TRY(converted(vm, real_of(vm, value), value, "_prelude.arguments.real"_library));
  return is_float(real) ? float_of(real) : int_to_double(vm, real);
}

bool get_bytes(Value value, std::string_view& bytes) {
  value = unwrap(value);
  if (const Bytes* plain = value.as<Bytes>()) {
    bytes = plain->view();
    return true;
  }
  const Native* native = value.as<Native>();
  if (native == nullptr || native->spec->layout.bytes == nullptr) return false;
  bytes = native->spec->layout.bytes(*native);
  return true;
}

// --- Hashes ---

int64_t hash_identity(Vm& vm, Value value) {
  return value.is_object() ? vm.serial_of(*value.object())
                           : static_cast<int64_t>(value.bits() >> 2);
}

// An object's id is a multiple of 16, which no other value's bits are.
Result<Value> identity(Vm& vm, Value value) {
  return make_unsigned(
      vm, value.is_object() ? uint64_t{vm.serial_of(*value.object())} * 16 : value.bits());
}

Result<int64_t> hash(Vm& vm, Value value) {
  int64_t code = 0;
  if (hash_directly(vm, value, code)) return code;
  if (const Tuple* tuple = value.as<Tuple>()) return hash_items(vm, tuple->items());
  if (const Instance* instance = value.as<Instance>()) {
    const Function* method = instance->type().slot(vm, Slot::Hash).as<Function>();
    if (method != nullptr) return hash_fieldwise(vm, *method, *instance);
  }
  return to_int64(vm, TRY(vm.immediate(call_hash(vm, value))));
}

Outcome to_hash(Vm& vm, Value value) {
  int64_t code = 0;
  if (hash_directly(vm, value, code)) return make_int(vm, code);
  if (const Tuple* tuple = value.as<Tuple>()) {
    Result<int64_t> hashed = hash_items(vm, tuple->items());
    if (hashed.ok()) return make_int(vm, hashed.take());
    if (!vm.wants_guest()) return Failure{};
  }
  return call_hash(vm, value);
}

// One xxHash64 round for each item.
Result<int64_t> hash_items(Vm& vm, Values items) {
  constexpr uint64_t kPrime1 = 11400714785074694791U;
  constexpr uint64_t kPrime2 = 14029467366897019727U;
  constexpr uint64_t kPrime5 = 2870177450012600261U;
  TRY(vm.charge(items.size()));
  uint64_t sum = kPrime5;
  for (Value item : items) {
    int64_t code = item.as_small_int();
    if (!item.is_small_int() || static_cast<uint64_t>(code) > UINT32_MAX) {
      auto level = TRY(vm.descend(" while hashing"));
      code = TRY(hash(vm, item));
    }
    sum = std::rotl(sum + static_cast<uint64_t>(code) * kPrime2, 31) * kPrime1;
  }
  sum += items.size() ^ (kPrime5 ^ 3527539);
  return sum == UINT64_MAX ? 1546275796 : static_cast<int64_t>(sum);
}

// --- Text ---

Outcome to_repr(Vm& vm, Value value) { return to_text(vm, value, Slot::Repr, ResultCheck::Repr); }

Outcome to_str(Vm& vm, Value value) {
  if (value.is<Str>()) return value;
  return to_text(vm, value, Slot::Str, ResultCheck::Str);
}

Outcome to_formatted(Vm& vm, Value value, const Str& spec) {
  if (spec.size == 0 && (!value.is_object() || value.is<Str>())) return to_str(vm, value);
  return call_checked(vm, ResultCheck::Format, vm.type_of(value).slot(vm, Slot::Format), value,
                      {&spec});
}

Status write_repr(Vm& vm, Text& out, Value value) { return write_text(vm, out, value, to_repr); }

Status write_str(Vm& vm, Text& out, Value value) { return write_text(vm, out, value, to_str); }

Status write_address(Vm& vm, Text& out, Value value) {
  char digits[16];
  auto address = static_cast<uint64_t>(hash_identity(vm, value)) * 16;
  TRY(out.add("0x"));
  return out.add({digits, std::to_chars(digits, std::end(digits), address, 16).ptr});
}

Status write_default_repr(Vm& vm, Text& out, Value value) {
  const Type& type = vm.type_of(value);
  TRY(out.add('<'));
  Value module = type.dict->get(*"__module__"_s);
  if (!module.is_empty() && module.is<Str>() && module.as<Str>()->view() != "builtins") {
    TRY(out.add(module.as<Str>()->view()));
    TRY(out.add('.'));
  }
  TRY(out.add(type.spec != nullptr ? type.spec->name : type.qualified_name->view()));
  TRY(out.add(" object at "));
  TRY(write_address(vm, out, value));
  return out.add('>');
}

}  // namespace cloche
