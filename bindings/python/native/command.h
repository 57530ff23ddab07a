#pragma once

#include <nanobind/nanobind.h>

namespace cloche::python {

void bind_command(nanobind::module_& module);

}  // namespace cloche::python
