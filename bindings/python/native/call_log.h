// The tool calls of one cell. It makes no Python object for a call but its arguments.
#pragma once

#include <vector>

#include "values.h"

namespace cloche::python {

class CallLog {
 public:
  // As cloche/_result.py reads them.
  enum class State : uint8_t { NotDone, Started, Done };

  // Keeps large arguments only in short form, and past a bound drops the oldest calls.
  void add(uint64_t call, size_t tool, uint32_t line, const Arguments& arguments);
  void mark(uint64_t call, State state);
  // None for no call. Otherwise the bytes of the entries, a list with the arguments and keywords of
  // each, how many of the dropped calls were done, and no earlier calls: see Log in _result.py.
  nb::object to_python() const;

  int traverse(visitproc visit, void* arg) const;
  void clear();

 private:
  struct Entry {
    uint64_t id;
    uint64_t tool;
    uint64_t line;
    uint64_t state;
  };

  void drop_oldest();

  std::vector<Entry> entries_;         // in order of id
  std::vector<nb::object> arguments_;  // two for each entry
  size_t dropped_done_ = 0;
};

}  // namespace cloche::python
