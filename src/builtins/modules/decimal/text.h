// Writing decimal numbers.
#pragma once

#include "builtins/modules/decimal/context.h"

namespace cloche::decimals {

enum class Notation : bool { Scientific, Engineering };

// As str() or to_eng_string() does.
Status write_decimal(Vm& vm, Text& out, const Number& number, bool capitals,
                     Notation notation = Notation::Scientific);
// As format() does.
Status write_formatted(Vm& vm, Text& out, Number number, std::string_view spec,
                       const Settings& settings);

}  // namespace cloche::decimals
