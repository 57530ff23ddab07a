#include "support.h"

namespace cloche::python {

const ValueSupport& support() {
  // The GIL guards it. An initialiser's own lock could deadlock with the imports.
  static ValueSupport loaded;
  if (loaded.uuid) return loaded;
  auto keep = [](const char* module, const char* name) {
    return nb::getattr(nb::module_::import_(module), name).release();
  };
  auto own = [&](const char* name) { return keep("cloche._values", name); };
  loaded = {keep("cloche._records", "Opaque"),
            own("fields_of"),
            own("zone_key"),
            own("fixed_zone"),
            own("named_zone"),
            keep("enum", "Enum"),
            keep("fractions", "Fraction"),
            keep("decimal", "Decimal"),
            keep("uuid", "UUID")};
  return loaded;
}

uint64_t Handles::number_of(nb::handle object) {
  if (!objects) {
    objects = nb::list();
    numbers = nb::dict();
  }
  nb::int_ next(nb::len(objects));
  nb::handle number =
      PyDict_SetDefault(numbers.ptr(), nb::int_(address_of(object)).ptr(), next.ptr());
  if (!number) nb::raise_python_error();
  if (number.equal(next)) nb::borrow<nb::list>(objects).append(object);
  return nb::cast<uint64_t>(number);
}

nb::object Handles::find(uint64_t number) const {
  if (!objects || number >= nb::len(objects)) return {};
  return objects[number];
}

nb::object to_str(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogatepass"));
}

Utf8::Utf8(nb::handle text) {
  PyObject* bytes = text.ptr();
  if (!PyBytes_Check(bytes)) {
    Py_ssize_t size = 0;
    if (const char* data = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) {
      view_ = {data, static_cast<size_t>(size)};
      return;
    }
    PyErr_Clear();
    encoded_ = checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
    bytes = encoded_.ptr();
  }
  view_ = {PyBytes_AS_STRING(bytes), static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
}

}  // namespace cloche::python
