#include "sandbox.h"

namespace cloche::python {

namespace {

constexpr const char* kNoRoom = "the memory limit has no room for the tools";

nb::handle item(nb::handle tuple, size_t index) { return PyTuple_GET_ITEM(tuple.ptr(), index); }

nb::object definitions_of(nb::handle tools) {
  static const nb::handle kName = PyUnicode_InternFromString("_definitions");
  return nb::getattr(tools, kName);
}

nb::handle or_none(const nb::object& object) { return object ? object.ptr() : Py_None; }

ToolKind kind_of(nb::handle row) {
  return item(row, 1).ptr() == Py_True ? ToolKind::Async : ToolKind::Sync;
}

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

nb::handle type_of(PyObject* object) { return reinterpret_cast<PyObject*>(Py_TYPE(object)); }

// A pattern is the type of each positional argument, and then the name and type of each keyword.
bool matches(nb::handle pattern, const Arguments& arguments) {
  PyObject* keywords = arguments.keywords.ptr();
  Py_ssize_t positional = PyTuple_GET_SIZE(arguments.args.ptr());
  Py_ssize_t named = keywords != nullptr ? PyDict_GET_SIZE(keywords) : 0;
  if (PyTuple_GET_SIZE(pattern.ptr()) != positional + 2 * named) return false;
  Py_ssize_t at = 0;
  for (; at < positional; ++at) {
    if (!item(pattern, at).is(type_of(item(arguments.args, at).ptr()))) return false;
  }
  PyObject* name = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t next = 0; named > 0 && PyDict_Next(keywords, &next, &name, &value) != 0;
       at += 2) {
    PyObject* known = item(pattern, at).ptr();
    if (!PyUnicode_Check(known) || !PyUnicode_Check(name) || PyUnicode_Compare(known, name) != 0 ||
        !item(pattern, at + 1).is(type_of(value))) {
      return false;
    }
  }
  return true;
}

bool matches_any(nb::handle patterns, const Arguments& arguments) {
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(patterns.ptr()); ++i) {
    if (matches(PyList_GET_ITEM(patterns.ptr(), i), arguments)) return true;
  }
  return false;
}

std::optional<std::string_view> to_key(nb::handle key) {
  if (key.is_none()) return {};
  return Utf8(key);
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
    nb::handle row = PyList_GET_ITEM(table_.ptr(), tool_count_);
    if (!session_.add_tool(Utf8(item(row, 0)), kind_of(row))) return false;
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
bool Sandbox<Session>::dispatch(const Call& call, bool blocking) {
  nb::handle row = PyList_GET_ITEM(table_.ptr(), call.tool);
  Arguments arguments = to_host(handles_, call.args, call.keywords, copy_timer_);
  log_.add(call.id, call.tool, call.line, arguments);
  if (!blocking || is_watched_ || waiting_ || is_stopping() ||
      !matches_any(item(row, 3), arguments)) {
    hand_over(call, arguments, Py_None);
    return false;
  }
  nb::object result =
      nb::steal(PyObject_Call(item(row, 2).ptr(), arguments.args.ptr(), arguments.keywords.ptr()));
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
  // It is no part of the paused cell, so it has a time of its own and heeds no interrupt.
  const std::atomic<bool> never = false;
  CopyTimer timer([] { return 0.0; }, never);
  timer.begin_cell(options_.limits);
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
nb::tuple Sandbox<Session>::dump(nb::handle key, nb::handle annex) {
  DumpOptions options{to_key(key), Utf8(annex)};
  Dumped dumped = [&] {
    Unlocked unlocked(host_);
    return session_.dump(options);
  }();
  if (dumped.error) throw SnapshotError(*dumped.error);
  nb::list dropped;
  for (const std::string& name : dumped.dropped) dropped.append(to_str(name));
  return nb::make_tuple(nb::bytes(dumped.bytes.data(), dumped.bytes.size()), dropped);
}

template <class Session>
nb::bytes Sandbox<Session>::load(nb::handle bytes, nb::handle key) {
  std::vector<ToolSpec> tools;
  for (Py_ssize_t index = 0; index < tool_count_; ++index) {
    nb::handle row = PyList_GET_ITEM(table_.ptr(), index);
    // The name of a tool is an identifier, so its text is the str's own.
    tools.push_back({Utf8(item(row, 0)), kind_of(row)});
  }
  LoadOptions options{.session = options_, .tools = tools, .key = to_key(key)};
  Utf8 blob(bytes);
  Restored restored = [&] {
    Unlocked unlocked(host_);
    return session_.restore(host_, blob, options);
  }();
  if (restored.error) throw SnapshotError(*restored.error);
  if (!add_errors()) throw SnapshotError{SnapshotError::Kind::Limit, kNoRoom};
  copy_timer_.begin_cell(options_.limits);
  take_up_cell();
  return nb::bytes(restored.annex.data(), restored.annex.size());
}

template <class Session>
void Sandbox<Session>::copy(Sandbox& other) {
  if (auto error = session_.copy(host_, other.session_)) throw SnapshotError(*error);
  tool_count_ = other.tool_count_;
  if (other.handles_.objects) {
    handles_ = {other.handles_.objects.attr("copy")(), other.handles_.numbers.attr("copy")()};
  }
  copy_timer_.begin_cell({.time = other.copy_timer_.limit(), .wall = Limits::kForever});
  take_up_cell();
}

template <class Session>
void Sandbox<Session>::take_up_cell() {
  progress_ = session_.progress();
  if (!has_cell()) return;
  try {
    for (const Call& call : session_.calls()) dispatch(call, false);
  } catch (const CopyTimer::Stopped&) {
    throw SnapshotError{SnapshotError::Kind::Limit,
                        "the time limit was reached while copying a pending call's arguments"};
  }
  session_.pause();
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
