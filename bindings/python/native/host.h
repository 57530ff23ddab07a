#pragma once

#include <exception>
#include <string>

#include "isolation/link.h"
#include "values.h"

namespace cloche::python {

// Keeps what a script prints, and shares the process while it runs: it lets go of the GIL and
// heeds Ctrl-C.
class PythonHost final : public WaitingHost {
 public:
  // The one thread in which Python runs signal handlers.
  static inline unsigned long main_thread = 0;

  // As the session's. They throw what `on_print` or a signal handler raised, with the cell stopped.
  void start(auto& session, std::string_view source, const CellOptions& options) {
    begin_slice();
    is_in_engine_ = true;
    session.start(source, options);
    leave_engine(session);
  }
  Progress advance(auto& session) {
    is_in_engine_ = true;
    Progress progress = Progress::Stopped;
    try {
      progress = session.advance();
    } catch (...) {  // no worker could be started
      is_in_engine_ = false;
      throw;
    }
    leave_engine(session);
    return progress;
  }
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
  void let_go() override;
  void take_back() override;
  bool watches_output() const override { return static_cast<bool>(on_print); }

  void leave_engine(auto& session) {
    is_in_engine_ = false;
    take_back();
    if (!failure_) return;
    session.interrupt();
    session.advance();
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  template <class Action>
  void guarded(Action action);

  std::string output_[2];
  std::exception_ptr failure_;
  PyThreadState* released_ = nullptr;  // while another thread may hold the GIL
  int64_t slice_began_ = 0;            // at its first poll
  bool is_in_engine_ = false;
};

}  // namespace cloche::python
