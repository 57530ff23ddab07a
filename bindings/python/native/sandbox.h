// A Session with Python's values and functions. cloche/_native.pyi describes it for Python.
#pragma once

#include "host.h"

namespace cloche::python {

// From (time, wall, memory, output, tool_calls, recursion, steps), where None lifts one.
Limits to_limits(nb::handle fields);

class Sandbox {
 public:
  // `tools` is a cloche.Tools. The options but `limits` may be None.
  Sandbox(nb::object tools, nb::handle limits, nb::handle modules, nb::handle now, nb::handle seed,
          nb::object on_print);

  void start(nb::handle code, nb::handle inputs, nb::handle limits);
  // With `blocking`, sync tools run here and it never yields. Gives a Progress.
  int advance(bool blocking);
  void interrupt() { session_.interrupt(); }
  // Ends the cell under way, if there is one.
  void abandon();

  nb::object take_calls();
  nb::list cancelled() const;
  double timeout() const { return session_.timeout(); }
  void reply(uint64_t call, nb::handle value);
  void fail(uint64_t call, nb::handle exception);

  nb::tuple take_outcome();
  nb::dict variables() const;
  bool has(nb::handle name) const { return static_cast<bool>(session_.get(Utf8(name))); }

  // For Python's cycle collector.
  int traverse(visitproc visit, void* arg) const;
  void clear();

 private:
  void set_inputs(nb::handle inputs);
  // Gives whether the call has been answered.
  bool dispatch(const Call& call, bool blocking);
  void log(const Call& call, const Arguments& arguments);
  void hand_over(uint64_t call, nb::handle awaitable_or_tool, nb::handle args, nb::handle keywords);
  nb::object error_fields() const;

  PythonHost host_;
  Session session_;
  Progress progress_ = Progress::Finished;
  nb::object tools_;
  nb::object table_;  // (name, is_async, function) for each tool
  Handles handles_;
  std::vector<uint64_t> failed_calls_;
  nb::object log_;      // a list, made on first use, like the next
  nb::object waiting_;  // calls for Python to make
};

}  // namespace cloche::python
