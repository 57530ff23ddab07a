// The methods of int and bool.
#include <bit>

#include "builtins/library.h"
#include "builtins/types/bytearray.h"
#include "builtins/types/number_methods.h"

namespace cloche {
namespace {

constexpr Value kZero = Value::small_int(0);
constexpr Value kOne = Value::small_int(1);

Failure raise_invalid_literal(Vm& vm, Value source, int64_t base) {
  constexpr size_t kLongestQuote = 200;
  std::string_view bytes;
  Value shown = get_bytes(source, bytes) ? TRY(Bytes::make(vm, bytes.substr(0, kLongestQuote)))
                                         : unwrap(source);
  Str* quote = TRY(vm.format_message("{}", {shown}));
  size_t size =
      quote->length > kLongestQuote ? TRY(quote->offset_of(vm, kLongestQuote)) : quote->size;
  return vm.raise(Exc::ValueError, "invalid literal for int() with base {}: {}", base,
                  quote->view().substr(0, size));
}

Result<Value> int_from_text(Vm& vm, Value source, std::string_view text, int64_t base) {
  Value number = TRY(parse_int(vm, text, static_cast<unsigned>(base)));
  if (number.is_empty()) return raise_invalid_literal(vm, source, base);
  return number;
}

Outcome int_from_object(Vm& vm, Value source) {
  if (is_float(source)) return integer::from_double(vm, float_of(source));
  if (is_int(source) || source.is_bool()) return as_int(source);
  if (!source.is<Str>()) {
    if (!vm.type_of(source).lookup(*"__int__"_s).is_empty()) {
      return vm.defer("_prelude.numeric.to_int"_library, {source});
    }
    if (has_index(vm, source)) return to_index(vm, source);
  }
  std::string_view text;
  if (get_number_text(vm, source, text)) return int_from_text(vm, source, text, 10);
  return vm.raise(Exc::TypeError,
                  "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                  vm.type_of(source));
}

Outcome int_new(Vm& vm, Value source, Value base_argument) {
  if (base_argument.is_missing()) return source.is_missing() ? kZero : int_from_object(vm, source);
  if (source.is_missing()) return vm.raise(Exc::TypeError, "int() missing string argument");
  int64_t base = TRY(to_clamped_int64(vm, base_argument));
  if (base != 0 && (base < 2 || base > 36)) {
    return vm.raise(Exc::ValueError, "int() base must be >= 2 and <= 36, or 0");
  }
  std::string_view text;
  if (is_string(source) && get_number_text(vm, source, text))
    return int_from_text(vm, source, text, base);
  return vm.raise(Exc::TypeError, "int() can't convert non-string with explicit base");
}

// --- Operators ---

template <auto kOperation, bool kReflected>
Result<Value> operate(Vm& vm, SelfInt self, Value operand) {
  Value other = as_int(operand);
  if (other.is_empty()) return Value::not_implemented();
  return kReflected ? kOperation(vm, other, self.value) : kOperation(vm, self.value, other);
}

template <Comparison kComparison>
Result<Value> compare_with(Vm& vm, SelfInt self, Value operand) {
  Value other = as_int(operand);
  if (other.is_empty()) return Value::not_implemented();
  TRY(vm.charge_bytes(IntView(other).limbs.size_bytes()));
  return Value::boolean(satisfies(kComparison, integer::compare(self.value, other)));
}

Result<Value> divide_with_remainder(Vm& vm, Value left, Value right) {
  auto [quotient, remainder] = TRY(integer::divide(vm, left, right));
  return Tuple::of(vm, {quotient, remainder});
}

template <bool kReflected>
Result<Value> int_pow(Vm& vm, SelfInt self, Value operand, Value modulus) {
  if (modulus.is_none()) return operate<integer::power, kReflected>(vm, self, operand);
  Value other = as_int(operand);
  modulus = as_int(modulus);
  if (other.is_empty() || modulus.is_empty()) return Value::not_implemented();
  return kReflected ? integer::power_modulo(vm, other, self.value, modulus)
                    : integer::power_modulo(vm, self.value, other, modulus);
}

Result<Value> int_negate(Vm& vm, SelfInt self) { return integer::negate(vm, self.value); }
Result<Value> int_absolute(Vm& vm, SelfInt self) { return integer::absolute(vm, self.value); }
Result<Value> int_invert(Vm& vm, SelfInt self) {
  return integer::subtract(vm, Value::small_int(-1), self.value);
}

// --- Conversions ---

Value int_itself(Vm&, SelfInt self) { return self.value; }
template <int64_t kNumber>
Value int_always(Vm&, SelfInt) {
  return Value::small_int(kNumber);
}
bool int_is_integer(Vm&, SelfInt) { return true; }
bool int_bool(Vm&, SelfInt self) { return !integer::is_zero(self.value); }
Result<double> int_float(Vm& vm, SelfInt self) { return to_double(vm, self.value); }
Result<int64_t> int_hash(Vm& vm, SelfInt self) { return hash(vm, self.value); }
Result<Tuple*> int_ratio(Vm& vm, SelfInt self) { return Tuple::of(vm, {self.value, kOne}); }
Result<Tuple*> int_new_arguments(Vm& vm, SelfInt self) { return Tuple::of(vm, {self.value}); }

Result<Value> int_round(Vm& vm, SelfInt self, std::optional<Clamped> digits) {
  return round_int(vm, self.value, digits);
}

Result<Str*> int_repr(Vm& vm, SelfInt self) {
  Text text(vm.meter());
  TRY(write_int(vm, text, self.value));
  return ascii_str(vm, text);
}

Outcome int_format(Vm& vm, Value self, const Str& spec_text) {
  Value number = as_int(self);
  if (number.is_empty())
    return vm.raise(Exc::TypeError, "descriptor '__format__' requires an 'int' object");
  if (spec_text.size == 0) return to_str(vm, self);
  std::string_view type_name = vm.type_of(self).name->view();
  FormatSpec spec = TRY(parse_number_spec(vm, spec_text.view(), type_name, 'd'));
  Text text(vm.meter());
  TRY(write_formatted_int(vm, text, number, spec, type_name));
  return Str::make(vm, text.view());
}

// --- Bits and bytes ---

uint64_t int_bit_length(Vm&, SelfInt self) {
  return natural::bit_length(IntView(self.value).limbs);
}

Result<uint64_t> int_bit_count(Vm& vm, SelfInt self) {
  IntView view(self.value);
  TRY(vm.charge(view.limbs.size() / 2));
  uint64_t count = 0;
  for (natural::Limb limb : view.limbs) count += std::popcount(limb);
  return count;
}

Result<integer::ByteOrder> byte_order(Vm& vm, const Str& name) {
  if (name.view() == "big") return integer::ByteOrder::Big;
  if (name.view() == "little") return integer::ByteOrder::Little;
  return vm.raise(Exc::ValueError, "byteorder must be either 'little' or 'big'");
}

Result<Bytes*> int_to_bytes(Vm& vm, SelfInt self, int64_t length, const Str& order_name,
                            bool is_signed) {
  integer::ByteOrder order = TRY(byte_order(vm, order_name));
  if (length < 0) return vm.raise(Exc::ValueError, "length argument must be non-negative");
  if (!is_signed && integer::is_negative(self.value)) {
    return vm.raise(Exc::OverflowError, "can't convert negative int to unsigned");
  }
  Bytes* bytes = TRY(Bytes::allocate(vm, length));
  if (TRY(integer::to_bytes(vm, self.value, {bytes->writable(), bytes->size}, order, is_signed)))
    return bytes;
  return vm.raise(Exc::OverflowError, "int too big to convert");
}

Outcome int_from_bytes(Vm& vm, Value cls, Value source, const Str& order_name, bool is_signed) {
  integer::ByteOrder order = TRY(byte_order(vm, order_name));
  std::string_view bytes;
  if (!get_bytes(source, bytes))
    return vm.needs_conversion(source, &"_prelude.numeric.to_bytes"_library);
  return as_class(vm, cls, TRY(integer::from_bytes(vm, bytes, order, is_signed)));
}

constexpr Member kIntMembers[] = {
    constructor<int_new>("int(x=?, /, base=?)"),
    CLOCHE_OPERATOR("add", integer::add),
    CLOCHE_OPERATOR("sub", integer::subtract),
    CLOCHE_OPERATOR("mul", integer::multiply),
    CLOCHE_OPERATOR("truediv", integer::true_divide),
    CLOCHE_OPERATOR("floordiv", integer::floor_divide),
    CLOCHE_OPERATOR("mod", integer::modulo),
    CLOCHE_OPERATOR("divmod", divide_with_remainder),
    CLOCHE_OPERATOR("lshift", integer::shift_left),
    CLOCHE_OPERATOR("rshift", integer::shift_right),
    CLOCHE_OPERATOR("and", integer::bit_and),
    CLOCHE_OPERATOR("or", integer::bit_or),
    CLOCHE_OPERATOR("xor", integer::bit_xor),
    method<int_pow<false>>("__pow__(self, value, mod=None, /)"),
    method<int_pow<true>>("__rpow__(self, value, mod=None, /)"),
    method<int_negate>("__neg__(self, /)"),
    method<int_itself>("__pos__(self, /)"),
    method<int_absolute>("__abs__(self, /)"),
    method<int_invert>("__invert__(self, /)"),
    method<int_bool>("__bool__(self, /)"),
    method<int_itself>("__int__(self, /)"),
    method<int_itself>("__index__(self, /)"),
    method<int_float>("__float__(self, /)"),
    method<int_itself>("__trunc__(self, /)"),
    method<int_itself>("__floor__(self, /)"),
    method<int_itself>("__ceil__(self, /)"),
    method<int_round>("__round__(self, ndigits=None, /)"),
    method<int_hash>("__hash__(self, /)"),
    method<int_repr>("__repr__(self, /)"),
    method<int_format>("__format__(self, format_spec, /)"),
    method<int_new_arguments>("__getnewargs__(self, /)"),
    method<int_ratio>("as_integer_ratio(self, /)"),
    method<int_bit_count>("bit_count(self, /)"),
    method<int_bit_length>("bit_length(self, /)"),
    method<int_itself>("conjugate(self, /)"),
    method<int_is_integer>("is_integer(self, /)"),
    method<int_to_bytes>("to_bytes(self, /, length=1, byteorder='big', *, signed=False)"),
    class_method<int_from_bytes>("from_bytes(cls, /, bytes, byteorder='big', *, signed=False)"),
    getter<int_itself>("real"),
    getter<int_always<0>>("imag"),
    getter<int_itself>("numerator"),
    getter<int_always<1>>("denominator"),
    CLOCHE_COMPARISONS(CLOCHE_COMPARISON)};

// --- bool ---

Outcome bool_new(Vm& vm, Value object) { return to_bool(vm, object); }
Str* bool_repr(Vm&, SelfInt self) { return integer::is_zero(self.value) ? "False"_s : "True"_s; }

// Each of these operators is commutative, so it serves as its own reflection.
template <auto kOperation>
Result<Value> bool_operate(Vm& vm, SelfInt self, Value operand) {
  Value result = TRY(operate<kOperation, false>(vm, self, operand));
  return operand.is_bool() ? Value::boolean(!integer::is_zero(result)) : result;
}

constexpr Member kBoolMembers[] = {
    constructor<bool_new>("bool(object=False, /)"),
    method<bool_repr>("__repr__(self, /)"),
    method<bool_operate<integer::bit_and>>("__and__(self, value, /)"),
    method<bool_operate<integer::bit_and>>("__rand__(self, value, /)"),
    method<bool_operate<integer::bit_or>>("__or__(self, value, /)"),
    method<bool_operate<integer::bit_or>>("__ror__(self, value, /)"),
    method<bool_operate<integer::bit_xor>>("__xor__(self, value, /)"),
    method<bool_operate<integer::bit_xor>>("__rxor__(self, value, /)"),
};

}  // namespace

Result<Value> round_int(Vm& vm, Value number, std::optional<Clamped> digits) {
  if (!digits || digits->value >= 0) return number;
  if (digits->value < -static_cast<int64_t>(natural::bit_length(IntView(number).limbs)))
    return kZero;
  Value unit = TRY(integer::power(vm, Value::small_int(10), Value::small_int(-digits->value)));
  auto [quotient, remainder] = TRY(integer::divide(vm, number, unit));
  int order = integer::compare(TRY(integer::add(vm, remainder, remainder)), unit);
  bool rounds_up = order == 0 ? TRY(integer::bit_and(vm, quotient, kOne)) == kOne : order > 0;
  Value below = TRY(integer::subtract(vm, number, remainder));
  return rounds_up ? integer::add(vm, below, unit) : below;
}

constinit const TypeSpec kIntType{.name = "int",
                                  .members = kIntMembers,
                                  .subclassable = true,
                                  .doc = "A whole number of any size."};
constinit const TypeSpec kBoolType{
    .name = "bool", .members = kBoolMembers, .base = &kIntType, .doc = "True or False."};

}  // namespace cloche
