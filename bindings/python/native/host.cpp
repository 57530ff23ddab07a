#include "host.h"

namespace cloche::python {

namespace {

// Shorter runs keep the GIL, since getting it back from a busy thread takes milliseconds.
constexpr int64_t kTimeWithGil = 500'000;
constexpr int64_t kSignalInterval = 5'000'000;

}  // namespace

void PythonHost::let_go() {
  if (released_ == nullptr) released_ = PyEval_SaveThread();
}

void PythonHost::take_back() {
  if (released_ != nullptr) PyEval_RestoreThread(std::exchange(released_, nullptr));
}

// No exception may pass through the engine.
template <class Action>
void PythonHost::guarded(Action action) {
  if (failure_) return;
  try {
    action();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void PythonHost::print(Stream stream, std::string_view text) {
  guarded([&] {
    output_[static_cast<size_t>(stream)].append(text);
    if (!on_print) return;
    take_back();
    on_print(stream == Stream::Stdout ? "stdout" : "stderr", to_str(text));
  });
}

std::string PythonHost::describe_tool(size_t tool) {
  std::string text;
  guarded([&] {
    take_back();
    nb::object help = tools.attr("_help")(tool);
    text = Utf8(help);
  });
  return text;
}

Host::Poll PythonHost::poll(int64_t monotonic) {
  if (!is_in_engine_) return Poll::Continue;
  if (slice_began_ == 0) slice_began_ = monotonic;
  int64_t elapsed = monotonic - slice_began_;
  if (elapsed > kSignalInterval && PyThread_get_thread_ident() == main_thread) {
    take_back();
    guarded([] {
      if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    });
    slice_began_ = this->monotonic() - kTimeWithGil;
  }
  if (failure_) return Poll::Interrupt;
  if (elapsed > kTimeWithGil) let_go();
  return Poll::Continue;
}

nb::object PythonHost::output(Stream stream) const {
  return to_str(output_[static_cast<size_t>(stream)]);
}

void PythonHost::clear_output() {
  for (std::string& text : output_) std::string().swap(text);
}

}  // namespace cloche::python
