// printf-style formatting and str.format().
//
// Each formats natively, and gives up with no effect where a field needs guest code. The prelude
// then resolves the fields, with the help of the parsers that are exported here.
#pragma once

#include "builtins/types/strings/subject.h"

namespace cloche {

// Appends format(value, spec) for a str, or the str inside an instance of a subclass.
Status write_formatted_str(Vm& vm, Text& out, Value value, std::string_view spec);
// Appends ascii(value).
Status write_ascii(Vm& vm, Text& out, Value value);

// self % values
Result<Value> percent_format(Vm& vm, Subject self, Value values);
// One (conversion, key, value) for each value that `pattern % values` reads. The key is MISSING
// unless the value must be looked up in `values`. A width or precision has the conversion "*".
Result<List*> percent_requests(Vm& vm, Value pattern, Value values);
// Formats with the answers to those requests: numbers, and text that is ready to be padded.
Result<Value> percent_finish(Vm& vm, Value pattern, const Tuple& answers);

Result<Str*> brace_format(Vm& vm, const Str& self, const Tuple& arguments, const Dict* keywords);
Result<Str*> brace_format_map(Vm& vm, const Str& self, Value mapping);
// The (literal, name, spec, conversion) tuples of string.Formatter.parse().
Result<List*> parse_braces(Vm& vm, const Str& pattern);
// A field's name as its first part, an int or a str, and a list of (is_attribute, key).
Result<Tuple*> parse_field_name(Vm& vm, const Str& name);

}  // namespace cloche
