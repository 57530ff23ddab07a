// A Session with Python's values and functions. cloche/_native.pyi describes it for Python.
#pragma once

#include <atomic>

#include "call_log.h"
#include "copy_timer.h"
#include "host.h"

namespace cloche::python {

// From (time, wall, memory, output, tool_calls, recursion, steps), where None lifts one.
Limits to_limits(nb::handle fields);

class Sandbox {
 public:
  // `tools` is a cloche.Tools. The options may be None. With `is_watched`, every call
  // goes through Python.
  Sandbox(nb::object tools, nb::handle limits, nb::handle modules, nb::handle now, nb::handle seed,
          nb::object on_print, bool is_watched);

  nb::object on_print() const { return host_.on_print ? host_.on_print : nb::none(); }
  void set_on_print(nb::handle callback);

  void start(nb::handle code, nb::handle inputs, nb::handle limits);
  void start_completion(nb::handle text, nb::handle limits);
  // With `blocking`, it makes the calls that need no check. Gives a Progress.
  int advance(bool blocking);
  void interrupt();
  bool is_stopping() const { return interrupted_ || session_.stopped_by() != Stop::None; }
  bool has_news() const { return has_news_; }
  void finish();
  void pause() { session_.pause(); }
  void resume() { session_.resume(); }
  // Ends the cell under way, if there is one.
  void abandon();

  nb::object take_calls();
  nb::list cancelled() const;
  double timeout() const { return has_news_ ? 0 : session_.timeout(); }
  void mark_started(uint64_t call) { log_.mark(call, CallLog::State::Started); }
  void reply(uint64_t call, nb::handle value);
  void fail(uint64_t call, nb::handle exception);

  nb::tuple outcome() const;
  nb::tuple take_outcome();
  nb::dict variables() const;
  bool has(nb::handle name) const { return static_cast<bool>(session_.get(Utf8(name))); }
  nb::object peek(nb::handle name, size_t max_size) const;

  // For checking.cpp, with the tools that are new since the last cell.
  Session& session() {
    add_tools();
    return session_;
  }

  // For Python's cycle collector.
  int traverse(visitproc visit, void* arg) const;
  void clear();

 private:
  // Adds the tools that are new since the last time. Gives whether there was room.
  bool add_tools();
  CellOptions begin_cell(nb::handle limits);
  void set_inputs(nb::handle inputs);
  void advance_and_copy(bool blocking);
  void stop_copying(Stop reason);
  // Gives whether the call has been answered.
  bool dispatch(const Call& call, bool blocking);
  void hand_over(const Call& call, const Arguments& arguments, nb::handle awaitable);
  void raise_in_script(uint64_t call, nb::handle exception);
  nb::object error_fields() const;
  std::string_view hint() const;

  PythonHost host_;
  Limits limits_;  // of a cell that names none
  Session session_;
  Progress progress_ = Progress::Finished;
  nb::object table_;  // a list that only grows: see ToolRow in cloche/_tools.py
  Py_ssize_t tool_count_ = 0;
  bool is_watched_;
  bool has_news_ = false;  // a call has been answered since the session last advanced
  std::atomic<bool> interrupted_ = false;
  CopyTimer copy_timer_{session_, interrupted_};
  Stop copy_stopped_by_ = Stop::None;
  nb::object value_;  // of a cell that has finished, or null
  Handles handles_;
  CallLog log_;
  nb::object waiting_;  // a list of calls for Python to make, made on first use
};

}  // namespace cloche::python
