#pragma once

#include <exception>
#include <string>

#include "values.h"

namespace cloche::python {

// Keeps what a script prints, and shares the process while it runs: it lets go of the GIL, heeds
// Ctrl-C, and can hand control back to an event loop.
class PythonHost final : public SystemHost {
 public:
  // The one thread in which Python runs signal handlers.
  static inline unsigned long main_thread = 0;

  // session.advance(). Throws what `on_print` or a signal handler raised, with the cell stopped.
  Progress advance(Session& session);
  // With `yields`, advance() gives Yielded once a slice is used.
  void begin_slice(bool yields);
  // What has been printed since clear_output().
  nb::object output(Stream stream) const;
  void clear_output();

  nb::object tools;     // a cloche.Tools
  nb::object on_print;  // or null

 private:
  void print(Stream stream, std::string_view text) override;
  std::string describe_tool(size_t tool) override;
  Poll poll(int64_t monotonic) override;

  void take_gil();
  template <class Action>
  void guarded(Action action);

  std::string output_[2];
  std::exception_ptr failure_;
  PyThreadState* released_ = nullptr;  // while another thread may hold the GIL
  int64_t slice_began_ = 0;            // at its first poll
  bool yields_ = false;
  bool is_advancing_ = false;
};

}  // namespace cloche::python
