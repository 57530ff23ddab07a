// Copies the datetime types.
#pragma once

#include "values.h"

namespace cloche::python {

// Called once.
void load_date_support();

// Nothing for an object of another type.
template <class Build>
std::optional<Made<Build>> date_to_guest(Build& build, nb::handle object);
// `kind` is one of Date to TimeZone.
template <class Source>
nb::object date_to_host(Source value, Value::Kind kind);

}  // namespace cloche::python
