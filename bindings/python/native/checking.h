// The functions behind cloche/_check.py.
#pragma once

#include "values.h"

namespace cloche::python {

void define_checking(nb::module_& module);

}  // namespace cloche::python
