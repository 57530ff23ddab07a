#pragma once

#include "values.h"

namespace cloche::python {

// A view of one ToolRow of cloche/_tools.py.
class ToolRow {
 public:
  explicit ToolRow(nb::handle row) : row_(row) {}

  // The name of a tool is an identifier, so its text is the str's own.
  ToolSpec spec() const {
    return {Utf8(item(row_, 0)), item(row_, 1).ptr() == Py_True ? ToolKind::Async : ToolKind::Sync};
  }
  nb::handle function() const { return item(row_, 2); }
  // Whether arguments of these types have passed the tool's checks before.
  bool has_pattern_for(const Arguments& arguments) const;

 private:
  nb::handle row_;
};

}  // namespace cloche::python
