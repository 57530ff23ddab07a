// Copies values between Python and a session, without recursion and keeping sharing and cycles.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "cloche/cloche.h"

namespace cloche::python {

namespace nb = nanobind;

// Takes over what the C API gave, or throws the error that it set.
inline nb::object checked(PyObject* made) {
  if (made == nullptr) nb::raise_python_error();
  return nb::steal(made);
}

// Text with lone surrogates crosses in both directions.
nb::object to_str(std::string_view text);
class Utf8 {
 public:
  // Of a str, or a bytes as it is. `text` must outlive this.
  explicit Utf8(nb::handle text);
  operator std::string_view() const { return view_; }

 private:
  nb::object encoded_;
  std::string_view view_;
};

// The host objects that a session's scripts hold: a dict by address, made on first use.
struct Handles {
  nb::object objects;
};

// No value when a limit stops the cell, or a key has no hash in the sandbox.
Value to_guest(Builder build, Handles& handles, nb::handle object);

class CopyTimer;

// A call's arguments, copied together so that what they share stays shared.
struct Arguments {
  nb::object args;
  nb::object keywords;  // null when there are none
  bool is_large = false;
};
Arguments to_host(const Handles& handles, const Call& call, CopyTimer& timer);
nb::object to_host(const Handles& handles, Value value, CopyTimer& timer);
// Throws std::bad_alloc past about `max_size` bytes, which is for a value that no cell has paid
// for.
nb::object to_host(const Handles& handles, Value value, size_t max_size = SIZE_MAX);

}  // namespace cloche::python
