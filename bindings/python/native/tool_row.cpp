#include "tool_row.h"

namespace cloche::python {

namespace {

nb::handle type_of(PyObject* object) { return reinterpret_cast<PyObject*>(Py_TYPE(object)); }

// A pattern is the type of each positional argument, and then the name and type of each keyword.
bool matches(nb::handle pattern, const Arguments& arguments) {
  PyObject* keywords = arguments.keywords.ptr();
  Py_ssize_t positional = PyTuple_GET_SIZE(arguments.args.ptr());
  Py_ssize_t named = keywords != nullptr ? PyDict_GET_SIZE(keywords) : 0;
  if (PyTuple_GET_SIZE(pattern.ptr()) != positional + 2 * named) return false;
  Py_ssize_t at = 0;
  for (; at < positional; ++at) {
    if (!item(pattern, at).is(type_of(item(arguments.args, at).ptr()))) return false;
  }
  PyObject* name = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t next = 0; named > 0 && PyDict_Next(keywords, &next, &name, &value) != 0;
       at += 2) {
    PyObject* known = item(pattern, at).ptr();
    if (!PyUnicode_Check(known) || !PyUnicode_Check(name) || PyUnicode_Compare(known, name) != 0 ||
        !item(pattern, at + 1).is(type_of(value))) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool ToolRow::has_pattern_for(const Arguments& arguments) const {
  PyObject* patterns = item(row_, 3).ptr();
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(patterns); ++i) {
    if (matches(PyList_GET_ITEM(patterns, i), arguments)) return true;
  }
  return false;
}

}  // namespace cloche::python
