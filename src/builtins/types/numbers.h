// Integer arithmetic on Values, and numbers to and from text, for use by any builtin.
#pragma once

#include "support/format_spec.h"
#include "support/natural.h"
#include "vm/protocols.h"

namespace cloche {

// The exact int that an int, a bool or an instance of a subclass stands for; otherwise empty.
inline Value as_int(Value value) {
  if (value.is_small_int()) return value;
  if (value.is_bool()) return Value::small_int(value.is_true() ? 1 : 0);
  value = unwrap(value);
  return is_int(value) ? value : Value();
}

// The sign and magnitude of an exact int of either size.
class IntView {
 public:
  explicit IntView(Value number);
  IntView(const IntView&) = delete;

  bool negative;
  natural::View limbs;

 private:
  natural::Limb own_[2];
};

// Every operand is an exact int, and errors are those of the Python operators.
namespace integer {

struct Division {
  Value quotient;
  Value remainder;
};

inline bool is_negative(Value number) {
  return number.is_small_int() ? number.as_small_int() < 0 : number.as<BigInt>()->negative;
}
inline bool is_zero(Value number) { return number == Value::small_int(0); }
// Negative, zero or positive.
int compare(Value left, Value right);
// Exact, however large either is. `right` is not a NaN.
Result<int> compare(Vm& vm, Value left, double right);

Result<Value> negate(Vm& vm, Value number);
Result<Value> absolute(Vm& vm, Value number);
Result<Value> add(Vm& vm, Value left, Value right);
Result<Value> subtract(Vm& vm, Value left, Value right);
Result<Value> multiply(Vm& vm, Value left, Value right);
Result<Division> divide(Vm& vm, Value left, Value right);
Result<Value> floor_divide(Vm& vm, Value left, Value right);
Result<Value> modulo(Vm& vm, Value left, Value right);
// These two give a float: the first always, the second for a negative exponent.
Result<Value> true_divide(Vm& vm, Value left, Value right);
Result<Value> power(Vm& vm, Value base, Value exponent);
Result<Value> power_modulo(Vm& vm, Value base, Value exponent, Value modulus);
Result<Value> shift_left(Vm& vm, Value number, Value count);
Result<Value> shift_right(Vm& vm, Value number, Value count);
Result<Value> bit_and(Vm& vm, Value left, Value right);
Result<Value> bit_or(Vm& vm, Value left, Value right);
Result<Value> bit_xor(Vm& vm, Value left, Value right);

// Rounds toward zero, as int() does.
Result<Value> from_double(Vm& vm, double number);

enum class ByteOrder : bool { Little, Big };
Result<Value> from_bytes(Vm& vm, std::string_view bytes, ByteOrder order, bool is_signed);
// Fills `out`. Gives false, with nothing raised, when the number does not fit.
Result<bool> to_bytes(Vm& vm, Value number, std::span<char> out, ByteOrder order, bool is_signed);

}  // namespace integer

// base ** exponent for floats. The result is complex for a negative base and a fractional exponent.
Result<Value> float_power(Vm& vm, double base, double exponent);

struct Ratio {
  Value numerator;
  Value denominator;
};
// In lowest terms. Raises for a NaN or an infinity.
Result<Ratio> exact_ratio(Vm& vm, double number);

// --- Text ---

// The most decimal digits that an int may be converted to or from; 0 for no limit. These are
// sys.get_int_max_str_digits() and sys.set_int_max_str_digits().
int64_t int_max_str_digits(Vm& vm);
Status set_int_max_str_digits(Vm& vm, int64_t limit);

// As int() reads UTF-8 `text`, in `base` 0 or 2 to 36. Empty when it is malformed.
Result<Value> parse_int(Vm& vm, std::string_view text, unsigned base = 10);
// As float() reads it. False when it is malformed.
Result<bool> parse_float(Vm& vm, std::string_view text, double& number);

// repr() of an exact int. For a float's, see float_text::append_repr().
Status write_int(Vm& vm, Text& out, Value number);
// The digits of its magnitude alone, in base 2, 8, 10 or 16 and lower case.
Status write_digits(Vm& vm, Text& out, Value number, unsigned base);

// parse_format_spec() for a number, raising ValueError.
Result<FormatSpec> parse_number_spec(Vm& vm, std::string_view text, std::string_view type_name,
                                     char default_type = 0);
// As format() writes an exact int or a float. `type_name` is for messages.
Status write_formatted_int(Vm& vm, Text& out, Value number, const FormatSpec& spec,
                           std::string_view type_name = "int");
Status write_formatted_float(Vm& vm, Text& out, double number, const FormatSpec& spec,
                             std::string_view type_name = "float");

}  // namespace cloche
