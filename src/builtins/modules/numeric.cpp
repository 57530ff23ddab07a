// _numeric: primitives for the numeric modules that are written in Python.
#include "builtins/types/number_methods.h"

namespace cloche {
namespace {

// (type, precision, alternate, no_negative_zero), with "" and -1 for what was not given.
Result<Tuple*> parse_spec(Vm& vm, const Str& text, const Str& type_name) {
  FormatSpec spec = TRY(parse_number_spec(vm, text.view(), type_name.view()));
  Value type = spec.type == 0 ? ""_s : TRY(Str::from_code_point(vm, spec.type));
  Value precision = TRY(make_int(vm, spec.precision));
  return Tuple::of(
      vm, {type, precision, Value::boolean(spec.alternate), Value::boolean(spec.no_negative_zero)});
}

// Gives decimal text such as "-1234.5e+07" the sign, separators and padding of a format spec.
Result<Str*> lay_out(Vm& vm, const Str& number, const Str& spec_text) {
  FormatSpec spec = TRY(parse_number_spec(vm, spec_text.view(), "number"));
  TRY(vm.charge(number.size));
  Text text(vm.meter());
  TRY(append_number(text, NumberParts::split(number.view()), spec));
  return Str::make(vm, text.view());
}

constexpr Member kMembers[] = {
    function<int_max_str_digits>("get_int_max_str_digits()"),
    function<set_int_max_str_digits>("set_int_max_str_digits(maxdigits)"),
    function<parse_spec>("parse_spec(spec, type_name, /)"),
    function<lay_out>("lay_out(number, spec, /)"),
};

}  // namespace

extern constinit const ModuleSpec kNumericModule{.name = "_numeric", .members = kMembers};

}  // namespace cloche
