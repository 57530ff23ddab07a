// The methods behind cloche/_check.py.
#pragma once

#include "sandbox.h"

namespace cloche::python {

template <class Session>
void define_checking(nb::class_<Sandbox<Session>>& sandbox);

}  // namespace cloche::python
