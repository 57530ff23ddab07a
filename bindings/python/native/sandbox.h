// A LocalSession or a RemoteSession with Python's values and functions. cloche/_native.pyi
// describes it for Python.
#pragma once

#include <atomic>

#include "call_log.h"
#include "copy_timer.h"
#include "host.h"
#include "isolation/remote_session.h"
#include "tool_row.h"

namespace cloche::python {

constexpr const char* kNoRoom = "the memory limit has no room for the tools";

// From (time, wall, memory, output, tool_calls, recursion, steps), where None lifts one.
Limits to_limits(nb::handle fields);

template <class Session>
class Sandbox {
 public:
  // `tools` is a cloche.Tools. The options may be None. With `is_watched`, every call
  // goes through Python.
  Sandbox(nb::object tools, nb::handle limits, nb::handle modules, nb::handle now, nb::handle seed,
          nb::handle on_print, bool is_watched);

  nb::object on_print() const { return host_.on_print ? host_.on_print : nb::none(); }
  void set_on_print(nb::handle callback);

  void start(nb::handle code, nb::handle inputs, nb::handle limits);
  void start_completion(nb::handle text, nb::handle limits);
  // With `blocking`, it makes the calls that need no check. Gives a Progress.
  int advance(bool blocking);
  void interrupt();
  bool is_stopping() { return interrupted_ || session_.stopped_by() != Stop::None; }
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

  nb::tuple outcome();
  nb::tuple take_outcome();
  nb::dict variables();
  bool has(nb::handle name) { return session_.has(Utf8(name)); }
  nb::object peek(nb::handle name, size_t max_size);

  // These are in snapshots.cpp, and throw a SnapshotError. `key` is bytes or None.

  // Gives the bytes, and the names of the variables that held handles.
  nb::tuple dump(nb::handle key, nb::handle annex);
  // This and the next are for a new sandbox. A cell that was under way is then paused, and
  // take_calls() has its open calls. Gives the annex.
  nb::bytes load(nb::handle bytes, nb::handle key);
  void copy(Sandbox& other);
  bool has_handles() const { return handles_.objects.is_valid(); }
  bool has_cell() const { return progress_ >= Progress::Waiting; }

  void close() { session_.close(); }
  int worker_pid() const { return session_.pid(); }

  // For checking.cpp, with the tools that are new since the last cell.
  Session& session() {
    add_tools();
    return session_;
  }

  // For Python's cycle collector.
  int traverse(visitproc visit, void* arg) const;
  void clear();

 private:
  using Call = typename Session::Call;

  // Adds the tools that are new since the last time. Gives whether there was room.
  bool add_tools();
  bool add_errors();
  ToolRow tool(size_t index) const { return ToolRow(PyList_GET_ITEM(table_.ptr(), index)); }
  void take_up_cell(const Limits& copy_limits);
  auto copier_of(nb::handle object) {
    return [this, object](auto&& build) { return to_guest(build, handles_, object); };
  }
  CellOptions begin_cell(nb::handle limits);
  void set_inputs(nb::handle inputs);
  void advance_and_copy(bool blocking);
  Arguments receive(const Call& call, CopyTimer& timer);
  void stop_copying(Stop reason);
  // Gives whether the call has been answered.
  bool dispatch(const Call& call, bool blocking);
  void hand_over(const Call& call, const Arguments& arguments, nb::handle awaitable);
  void raise_in_script(uint64_t call, nb::handle exception);
  nb::object error_fields();
  std::string_view hint() const;

  PythonHost host_;
  SessionOptions options_;
  Session session_;
  Progress progress_ = Progress::Finished;
  nb::object table_;  // a list of ToolRow that only grows
  Py_ssize_t tool_count_ = 0;
  bool is_watched_;
  bool has_news_ = false;  // a call has been answered since the session last advanced
  std::atomic<bool> interrupted_ = false;
  CopyTimer copy_timer_{[this] {
                          session_.update_usage();
                          return session_.usage().time;
                        },
                        interrupted_};
  Stop copy_stopped_by_ = Stop::None;
  nb::object value_;  // of a cell that has finished, or null
  Handles handles_;
  CallLog log_;
  nb::object waiting_;  // a list of calls for Python to make, made on first use
};

extern template class Sandbox<LocalSession>;
extern template class Sandbox<RemoteSession>;

}  // namespace cloche::python
