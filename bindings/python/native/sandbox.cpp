#include "sandbox.h"

namespace cloche::python {

namespace {

constexpr const char* kNotCopied = "a key in it cannot be hashed in the sandbox";

nb::handle item(nb::handle tuple, size_t index) { return PyTuple_GET_ITEM(tuple.ptr(), index); }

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
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return nb::steal(exception);
}

nb::list to_list(std::span<const uint64_t> calls) {
  nb::list list;
  for (uint64_t call : calls) list.append(call);
  return list;
}

SessionOptions to_options(nb::handle limits, nb::handle modules, nb::handle now, nb::handle seed) {
  SessionOptions options;
  if (!limits.is_none()) options.limits = to_limits(limits);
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

Sandbox::Sandbox(nb::object tools, nb::handle limits, nb::handle modules, nb::handle now,
                 nb::handle seed, nb::object on_print)
    : session_(host_, to_options(limits, modules, now, seed)), tools_(std::move(tools)) {
  static const nb::handle kDefinitions = PyUnicode_InternFromString("_definitions");
  if (!on_print.is_none()) host_.on_print = std::move(on_print);
  nb::object definitions = nb::getattr(tools_, kDefinitions);
  table_ = nb::borrow(item(definitions, 0));
  bool fits = true;
  for (nb::handle row : nb::borrow<nb::tuple>(table_)) {
    ToolKind kind = item(row, 1).ptr() == Py_True ? ToolKind::Async : ToolKind::Sync;
    fits = fits && session_.add_tool(Utf8(item(row, 0)), kind);
  }
  for (nb::handle row : nb::borrow<nb::tuple>(item(definitions, 1))) {
    fits = fits && session_.add_error(Utf8(item(row, 0)), Utf8(item(row, 1)));
  }
  if (!fits) throw nb::value_error("the memory limit has no room for the tools");
}

void Sandbox::start(nb::handle code, nb::handle inputs, nb::handle limits) {
  failed_calls_.clear();
  CellOptions options;
  if (!limits.is_none()) options.limits = to_limits(limits);
  if (PyUnicode_Check(code.ptr()) || PyBytes_Check(code.ptr())) {
    session_.start(Utf8(code), options);
  } else {
    session_.start(nb::cast<const Program&>(code), options);
  }
  if (!inputs.is_none()) set_inputs(inputs);
}

void Sandbox::set_inputs(nb::handle inputs) {
  // They are copied as one dict so that what they share stays shared.
  Value copy = to_guest(session_.builder(), handles_, inputs);
  if (!copy && session_.stopped_by() == Stop::None) {
    nb::raise_type_error("an input cannot be copied: %s", kNotCopied);
  }
  for (auto entry = copy.begin(); entry != copy.end(); ++entry) {
    session_.set((*entry).as_text(), entry.mapped());
  }
}

int Sandbox::advance(bool blocking) {
  host_.begin_slice(!blocking);
  for (bool goes_on = true; goes_on;) {
    progress_ = host_.advance(session_);
    goes_on = false;
    for (const Call& call : session_.calls()) goes_on = dispatch(call, blocking);
    goes_on = goes_on && !waiting_ && session_.cancelled().empty();
  }
  return static_cast<int>(progress_);
}

void Sandbox::abandon() {
  session_.interrupt();
  session_.advance();
  waiting_.reset();
  take_outcome();
}

bool Sandbox::dispatch(const Call& call, bool blocking) {
  nb::handle row = item(table_, call.tool);
  Arguments arguments = to_host(handles_, call);
  log(call, arguments);
  if (!blocking || item(row, 1).ptr() == Py_True) {
    hand_over(call.id, row, arguments.args, or_none(arguments.keywords));
    return false;
  }
  nb::object result =
      nb::steal(PyObject_Call(item(row, 2).ptr(), arguments.args.ptr(), arguments.keywords.ptr()));
  if (!result) {
    if (PyErr_ExceptionMatches(PyExc_Exception) == 0) nb::raise_python_error();
    fail(call.id, take_exception());
  } else if (PyCoro_CheckExact(result.ptr())) {
    hand_over(call.id, result, Py_None, Py_None);
    return false;
  } else {
    reply(call.id, result);
  }
  return true;
}

void Sandbox::log(const Call& call, const Arguments& arguments) {
  nb::object args = arguments.args;
  nb::object keywords = nb::borrow(or_none(arguments.keywords));
  if (arguments.is_large) {
    nb::object shorten = nb::module_::import_("cloche._values").attr("short_arguments");
    nb::object both = shorten(args, keywords);
    args = both[0];
    keywords = both[1];
  }
  append(log_, nb::make_tuple(call.id, call.tool, call.line, args, keywords));
}

void Sandbox::hand_over(uint64_t call, nb::handle awaitable_or_tool, nb::handle args,
                        nb::handle keywords) {
  append(waiting_, nb::make_tuple(call, awaitable_or_tool, args, keywords));
}

nb::object Sandbox::take_calls() { return waiting_ ? std::exchange(waiting_, {}) : nb::list(); }

nb::list Sandbox::cancelled() const { return to_list(session_.cancelled()); }

void Sandbox::reply(uint64_t call, nb::handle value) {
  try {
    if (Value copy = to_guest(session_.builder(), handles_, value)) {
      session_.reply(call, copy);
    } else {
      session_.fail(call, "TypeError", std::string("the result cannot be copied: ") + kNotCopied);
    }
  } catch (nb::python_error& error) {
    // A property of the result has failed, say, which to the script is the tool failing.
    if (!error.matches(PyExc_Exception)) throw;
    error.restore();
    fail(call, take_exception());
  }
}

void Sandbox::fail(uint64_t call, nb::handle exception) {
  failed_calls_.push_back(call);
  nb::object described = tools_.attr("_describe")(exception);
  Utf8 type(item(described, 0));
  Value copy = to_guest(session_.builder(), handles_, item(described, 1));
  std::vector<Value> args;
  for (Value argument : copy) args.push_back(argument);
  // The host's Python may have a builtin class that the sandbox lacks.
  if (!session_.fail(call, type, args)) session_.fail(call, "Exception", args);
}

nb::object Sandbox::error_fields() const {
  const Error& error = session_.error();
  return nb::make_tuple(to_str(name_of(session_.stopped_by())), to_str(error.type),
                        to_str(error.message), error.line, to_str(error.source_line),
                        to_str(error.traceback), to_str(error.hint), variables(),
                        to_list(failed_calls_));
}

nb::tuple Sandbox::take_outcome() {
  bool finished = progress_ == Progress::Finished;
  const Usage& usage = session_.usage();
  return nb::make_tuple(to_host(handles_, session_.value()), host_.take_output(Stream::Stdout),
                        host_.take_output(Stream::Stderr), finished ? nb::none() : error_fields(),
                        or_none(std::exchange(log_, {})), usage.time, usage.steps,
                        usage.peak_memory);
}

nb::dict Sandbox::variables() const {
  nb::dict summaries;
  for (const Variable& variable : session_.variables()) {
    summaries[to_str(variable.name)] = to_str(variable.summary);
  }
  return summaries;
}

int Sandbox::traverse(visitproc visit, void* arg) const {
  for (const nb::object* held :
       {&tools_, &table_, &handles_.objects, &log_, &waiting_, &host_.on_print}) {
    Py_VISIT(held->ptr());
  }
  return 0;
}

void Sandbox::clear() {
  for (nb::object* held :
       {&tools_, &table_, &handles_.objects, &log_, &waiting_, &host_.on_print}) {
    held->reset();
  }
}

}  // namespace cloche::python
