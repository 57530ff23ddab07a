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

inline nb::handle item(nb::handle tuple, size_t index) {
  return PyTuple_GET_ITEM(tuple.ptr(), index);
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

// The host objects that a session's scripts hold. A script learns no address from their numbers.
struct Handles {
  uint64_t number_of(nb::handle object);
  // Null for a number that was never given out.
  nb::object find(uint64_t number) const;

  // Both are made on first use.
  nb::object objects;  // a list
  nb::object numbers;  // a dict by address
};

// In what follows, `Build` is a Builder or a Recipe, and `Source` a Value or a View.

template <class Build>
using Made = decltype(std::declval<Build&>().none());

// No value when a limit stops the cell, or a key has no hash in the sandbox.
template <class Build>
Made<Build> to_guest(Build& build, Handles& handles, nb::handle object);

class CopyTimer;

// A call's arguments, copied together so that what they share stays shared.
struct Arguments {
  nb::object args;
  nb::object keywords;  // null when there are none
  bool is_large = false;
  bool has_handle = false;
};
template <class Source>
Arguments to_host(const Handles& handles, Source args, Source keywords, CopyTimer& timer);
// Throws std::bad_alloc past about `max_size` bytes, which is for a value that no cell has paid
// for. The timer may be null.
template <class Source>
nb::object to_host(const Handles& handles, Source value, CopyTimer* timer,
                   size_t max_size = SIZE_MAX);

}  // namespace cloche::python
