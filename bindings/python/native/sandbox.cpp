#include "sandbox.h"

namespace cloche::python {

namespace {

nb::object definitions_of(nb::handle tools) {
  static const nb::handle kName = PyUnicode_InternFromString("_definitions");
  return nb::getattr(tools, kName);
}

nb::handle or_none(const nb::object& object) { return object ? object.ptr() : Py_None; }

void append(nb::object& list, nb::handle entry) {
  if (!list) list = nb::list();
  if (PyList_Append(list.ptr(), entry.ptr()) != 0) nb::raise_python_error();
}

// Before Python 3.12, an error that C code set may have no exception object yet.
nb::object take_exception() {
  PyObject* type = nullptr;
  PyObject* exception = nullptr;
  PyObject* traceback = nullptr;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  if (traceback != nullptr) PyException_SetTraceback(exception, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return nb::steal(exception);
}

SessionOptions to_options(nb::handle limits, nb::handle modules, nb::handle now, nb::handle seed) {
  SessionOptions options{limits.is_none() ? Limits() : to_limits(limits)};
  if (!modules.is_none()) {
    options.modules.emplace();
    for (nb::handle name : modules) options.modules->emplace_back(Utf8(name));
  }
  if (!now.is_none()) options.now = nb::cast<int64_t>(now);
  if (!seed.is_none()) options.seed = nb::cast<uint64_t>(seed);
  return options;
}

}  // namespace

Limits to_limits(nb::handle fields) {
  auto read = [&]<class T>(size_t index, T lifted) {
    return fields[index].is_none() ? lifted : nb::cast<T>(fields[index]);
  };
  return {read(0, Limits::kForever),   read(1, Limits::kForever),   read(2, Limits::kUnlimited),
          read(3, Limits::kUnlimited), read(4, Limits::kUnlimited), read(5, Limits::kUnlimited),
          read(6, Limits::kUnlimited)};
}

template <class Session>
Sandbox<Session>::Sandbox(nb::object tools, nb::handle limits, nb::handle modules, nb::handle now,
                          nb::handle seed, nb::handle on_print, bool is_watched)
    : options_(to_options(limits, modules, now, seed)),
      session_(host_, options_),
      is_watched_(is_watched) {
  set_on_print(on_print);
  host_.tools = std::move(tools);
  table_ = nb::borrow(item(definitions_of(host_.tools), 0));
  if (!add_tools() || !add_errors()) throw nb::value_error(kNoRoom);
}

template <class Session>
bool Sandbox<Session>::add_errors() {
  for (nb::handle row : nb::borrow<nb::tuple>(item(definitions_of(host_.tools), 1))) {
    if (!session_.add_error(Utf8(item(row, 0)), Utf8(item(row, 1)))) return false;
  }
  return true;
}

template <class Session>
void Sandbox<Session>::set_on_print(nb::handle callback) {
  host_.on_print = callback.is_none() ? nb::object() : nb::borrow(callback);
}

template <class Session>
bool Sandbox<Session>::add_tools() {
  for (; tool_count_ < PyList_GET_SIZE(table_.ptr()); ++tool_count_) {
    ToolSpec added = tool(tool_count_).spec();
    if (!session_.add_tool(added.name, added.kind)) return false;
  }
  return true;
}

template <class Session>
CellOptions Sandbox<Session>::begin_cell(nb::handle limits) {
  // A session that is full must still run the cell that frees memory, so new tools may wait.
  add_tools();
  interrupted_.store(false, std::memory_order_relaxed);
  CellOptions options;
  if (!limits.is_none()) options.limits = to_limits(limits);
  copy_timer_.begin_cell(options.limits.value_or(options_.limits));
  copy_stopped_by_ = Stop::None;
  return options;
}

template <class Session>
void Sandbox<Session>::start_completion(nb::handle text, nb::handle limits) {
  session_.start_completion(Utf8(text), begin_cell(limits));
}

template <class Session>
void Sandbox<Session>::start(nb::handle code, nb::handle inputs, nb::handle limits) {
  CellOptions options = begin_cell(limits);
  if (PyUnicode_Check(code.ptr()) || PyBytes_Check(code.ptr())) {
    host_.start(session_, Utf8(code), options);
  } else {
    session_.start(nb::cast<const Program&>(code), options);
  }
  if (!inputs.is_none()) set_inputs(inputs);
}

template <class Session>
void Sandbox<Session>::set_inputs(nb::handle inputs) {
  // They are copied as one dict so that what they share stays shared.
  if (!session_.set_all(copier_of(inputs))) {
    nb::raise_type_error("an input cannot be copied: %s", kNotCopied);
  }
}

template <class Session>
int Sandbox<Session>::advance(bool blocking) {
  try {
    advance_and_copy(blocking);
  } catch (const CopyTimer::Stopped& stopped) {
    stop_copying(stopped.reason);
  }
  return static_cast<int>(progress_);
}

template <class Session>
void Sandbox<Session>::advance_and_copy(bool blocking) {
  host_.begin_slice();
  for (bool goes_on = true; goes_on;) {
    progress_ = host_.advance(session_);
    goes_on = has_news_ = false;
    for (const Call& call : session_.calls()) goes_on = dispatch(call, blocking);
    if (copy_timer_.spent() > 0) session_.charge_time(copy_timer_.take_spent());
    goes_on = goes_on && !waiting_ && session_.cancelled().empty();
  }
  if (progress_ == Progress::Finished) value_ = to_host(handles_, session_.value(), &copy_timer_);
}

template <class Session>
void Sandbox<Session>::stop_copying(Stop reason) {
  // A cell that waits for a call ends at that call's line.
  session_.interrupt();
  host_.advance(session_);
  waiting_.reset();
  copy_stopped_by_ = reason;
  progress_ = Progress::Stopped;
}

template <class Session>
void Sandbox<Session>::interrupt() {
  interrupted_ = true;
  session_.interrupt();
}

template <class Session>
void Sandbox<Session>::finish() {
  session_.finish();
  progress_ = Progress::Finished;
}

template <class Session>
void Sandbox<Session>::abandon() {
  finish();
  waiting_.reset();
  value_.reset();
  host_.clear_output();
  log_.clear();
}

template <class Session>
Arguments Sandbox<Session>::receive(const Call& call, CopyTimer& timer) {
  Arguments arguments = to_host(handles_, call.args, call.keywords, timer);
  log_.add(call.id, call.tool, call.line, arguments);
  return arguments;
}

template <class Session>
bool Sandbox<Session>::dispatch(const Call& call, bool blocking) {
  ToolRow row = tool(call.tool);
  Arguments arguments = receive(call, copy_timer_);
  if (!blocking || is_watched_ || waiting_ || is_stopping() || !row.has_pattern_for(arguments)) {
    hand_over(call, arguments, Py_None);
    return false;
  }
  nb::object result = nb::steal(
      PyObject_Call(row.function().ptr(), arguments.args.ptr(), arguments.keywords.ptr()));
  if (!result) {
    if (PyErr_ExceptionMatches(PyExc_Exception) == 0) nb::raise_python_error();
    fail(call.id, take_exception());
  } else if (PyAsyncMethods* methods = Py_TYPE(result.ptr())->tp_as_async;
             methods != nullptr && methods->am_await != nullptr) {
    hand_over(call, arguments, result);
    return false;
  } else {
    reply(call.id, result);
  }
  return true;
}

template <class Session>
void Sandbox<Session>::hand_over(const Call& call, const Arguments& arguments,
                                 nb::handle awaitable) {
  append(waiting_, nb::make_tuple(call.id, call.tool, call.line, arguments.args,
                                  or_none(arguments.keywords), awaitable, arguments.has_handle));
}

template <class Session>
nb::object Sandbox<Session>::take_calls() {
  return waiting_ ? std::exchange(waiting_, {}) : nb::list();
}

template <class Session>
nb::list Sandbox<Session>::cancelled() const {
  nb::list list;
  for (uint64_t call : session_.cancelled()) list.append(call);
  return list;
}

template <class Session>
void Sandbox<Session>::reply(uint64_t call, nb::handle value) {
  log_.mark(call, CallLog::State::Done);
  has_news_ = true;
  try {
    session_.answer(call, copier_of(value));
  } catch (nb::python_error& error) {
    // A property of the result has failed, say, which to the script is the tool failing.
    if (!error.matches(PyExc_Exception)) throw;
    error.restore();
    raise_in_script(call, take_exception());
  }
}

template <class Session>
void Sandbox<Session>::fail(uint64_t call, nb::handle exception) {
  log_.mark(call, CallLog::State::NotDone);
  has_news_ = true;
  raise_in_script(call, exception);
}

template <class Session>
void Sandbox<Session>::raise_in_script(uint64_t call, nb::handle exception) {
  nb::object described = host_.tools.attr("_describe")(exception);
  session_.raise(call, Utf8(item(described, 0)), copier_of(item(described, 1)));
}

template <class Session>
nb::object Sandbox<Session>::error_fields() {
  const Error& error = session_.error();
  Stop stop = copy_stopped_by_ != Stop::None ? copy_stopped_by_ : session_.stopped_by();
  nb::object message = to_str(error.message);
  std::string_view reason = name_of(stop);
  if (session_.ended_in_crash()) {
    reason = "crash";
  } else if (copy_stopped_by_ == Stop::Time) {
    message = nb::str("the time limit of {:g} s was reached while copying a value to the host")
                  .format(copy_timer_.limit());
  } else if (copy_stopped_by_ == Stop::Interrupt) {
    message = to_str("the host interrupted the script");
  }
  return nb::make_tuple(to_str(reason), to_str(error.type), message, error.line,
                        to_str(error.source_line), to_str(error.traceback), variables(),
                        error.exit_code ? nb::cast(*error.exit_code) : nb::none());
}

template <class Session>
std::string_view Sandbox<Session>::hint() const {
  bool is_slow_copy = copy_stopped_by_ == Stop::Time && !session_.ended_in_crash();
  return is_slow_copy ? "Hand over less data at a time." : session_.error().hint;
}

template <class Session>
nb::tuple Sandbox<Session>::outcome() {
  bool has_failed = progress_ == Progress::Failed || progress_ == Progress::Stopped;
  const Usage& usage = session_.usage();
  return nb::make_tuple(or_none(value_), host_.output(Stream::Stdout), host_.output(Stream::Stderr),
                        has_failed ? error_fields() : nb::none(), log_.to_python(), to_str(hint()),
                        usage.time + copy_timer_.spent(), usage.steps, usage.peak_memory);
}

template <class Session>
nb::tuple Sandbox<Session>::take_outcome() {
  nb::tuple taken = outcome();
  value_.reset();
  host_.clear_output();
  log_.clear();
  if (session_.ended_in_crash()) session_.forget_crash();
  return taken;
}

template <class Session>
nb::object Sandbox<Session>::peek(nb::handle name, size_t max_size) {
  CopyTimer timer(options_.limits);
  try {
    return to_host(handles_, session_.get(Utf8(name)), &timer, max_size);
  } catch (const CopyTimer::Stopped&) {
    PyErr_Format(PyExc_TimeoutError, "the time limit was reached while copying %R", name.ptr());
    nb::raise_python_error();
  }
}

template <class Session>
nb::dict Sandbox<Session>::variables() {
  nb::dict summaries;
  for (const Variable& variable : session_.variables()) {
    summaries[to_str(variable.name)] = to_str(variable.summary);
  }
  return summaries;
}

template <class Session>
int Sandbox<Session>::traverse(visitproc visit, void* arg) const {
  for (const nb::object* held : {&host_.tools, &table_, &handles_.objects, &handles_.numbers,
                                 &waiting_, &value_, &host_.on_print}) {
    Py_VISIT(held->ptr());
  }
  return log_.traverse(visit, arg);
}

template <class Session>
void Sandbox<Session>::clear() {
  log_.clear();
  for (nb::object* held : {&host_.tools, &table_, &handles_.objects, &handles_.numbers, &waiting_,
                           &value_, &host_.on_print}) {
    held->reset();
  }
}

template class Sandbox<LocalSession>;
template class Sandbox<RemoteSession>;

}  // namespace cloche::python
