// What the two directions of conversion share.
#pragma once

#include "isolation/identity_map.h"

#include "values.h"

namespace cloche::python {

// These live as long as the process.
struct ValueSupport {
  nb::handle opaque;
  nb::handle fields_of;
  nb::handle zone_key;
  nb::handle fixed_zone;
  nb::handle named_zone;
  nb::handle enumeration;
  nb::handle fraction;
  nb::handle decimal;
  nb::handle uuid;
};
// Imports them on first use, since most runs need none.
const ValueSupport& support();

inline uint64_t address_of(nb::handle object) { return reinterpret_cast<uintptr_t>(object.ptr()); }

inline nb::handle class_of(PyTypeObject& type) { return reinterpret_cast<PyObject*>(&type); }

}  // namespace cloche::python
