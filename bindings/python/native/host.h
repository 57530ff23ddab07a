#pragma once

#include <exception>
#include <string>

#include "values.h"

namespace cloche::python {

// Keeps what a script prints, and shares the process while it runs: it lets go of the GIL and
// heeds Ctrl-C.
class PythonHost final : public SystemHost {
 public:
  // The one thread in which Python runs signal handlers.
  static inline unsigned long main_thread = 0;

  // As the session's. They throw what `on_print` or a signal handler raised, with the cell stopped.
  void start(Session& session, std::string_view source, const CellOptions& options);
  Progress advance(Session& session);
  // Starts the short time for which the engine keeps the GIL.
  void begin_slice() { slice_began_ = 0; }
  // What has been printed since clear_output().
  nb::object output(Stream stream) const;
  void clear_output();

  nb::object tools;     // a cloche.Tools
  nb::object on_print;  // or null

 private:
  void print(Stream stream, std::string_view text) override;
  std::string describe_tool(size_t tool) override;
  Poll poll(int64_t monotonic) override;

  void leave_engine(Session& session);
  void take_gil();
  template <class Action>
  void guarded(Action action);

  std::string output_[2];
  std::exception_ptr failure_;
  PyThreadState* released_ = nullptr;  // while another thread may hold the GIL
  int64_t slice_began_ = 0;            // at its first poll
  bool is_in_engine_ = false;
};

}  // namespace cloche::python
