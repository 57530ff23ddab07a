// Copies the datetime types.
#pragma once

#include "values.h"

namespace cloche::python {

// Called once.
void load_date_support();

// Nothing for an object of another type.
std::optional<Value> date_to_guest(Builder build, nb::handle object);
// `kind` is one of Date to TimeZone.
nb::object date_to_host(Value value, Value::Kind kind);

}  // namespace cloche::python
