// cloche._native
#include <system_error>

#include "checking.h"
#include "command.h"
#include "dates.h"
#include "sandbox.h"

namespace cloche::python {

namespace {

Program compile(nb::handle source) {
  Utf8 text(source);
  Program program = [&] {
    nb::gil_scoped_release released;
    return Program::compile(text);
  }();
  if (program.ok()) return program;
  const SyntaxError* fault = program.error();
  if (fault == nullptr) throw std::bad_alloc();
  nb::object type = nb::module_::import_("builtins").attr(to_str(fault->type));
  nb::tuple place = nb::make_tuple("<cell>", fault->line, fault->column, to_str(fault->source_line),
                                   fault->end_line, fault->end_column);
  PyErr_SetObject(type.ptr(), nb::make_tuple(to_str(fault->message), place).ptr());
  nb::raise_python_error();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const SnapshotError& error) {
    nb::object type = nb::module_::import_("cloche._snapshots").attr("SnapshotError");
    // A message may quote the blob.
    nb::object message = checked(
        PyUnicode_DecodeUTF8(error.message.data(), std::ssize(error.message), "backslashreplace"));
    PyErr_SetObject(type.ptr(), message.ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(
        PyExc_OSError,
        nb::make_tuple(error.code().value(), nb::steal(PyUnicode_DecodeFSDefault(error.what())))
            .ptr());
  }
}

template <class Sandbox>
int traverse_sandbox(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  return nb::inst_ready(self) ? nb::inst_ptr<Sandbox>(self)->traverse(visit, arg) : 0;
}

template <class Sandbox>
int clear_sandbox(PyObject* self) {
  if (nb::inst_ready(self)) nb::inst_ptr<Sandbox>(self)->clear();
  return 0;
}

template <class Sandbox>
void define_sandbox(nb::module_& module, const char* name) {
  static PyType_Slot slots[] = {
      {Py_tp_traverse, reinterpret_cast<void*>(traverse_sandbox<Sandbox>)},
      {Py_tp_clear, reinterpret_cast<void*>(clear_sandbox<Sandbox>)},
      {0, nullptr}};
  const auto any = nb::arg().none();
  nb::class_<Sandbox> sandbox(module, name, nb::type_slots(slots));
  define_checking(sandbox);
  sandbox
      .def(nb::init<nb::object, nb::handle, nb::handle, nb::handle, nb::handle, nb::handle, bool>(),
           any, any, any, any, any, any, nb::arg())
      .def_prop_rw("on_print", &Sandbox::on_print, &Sandbox::set_on_print, nb::for_setter(any))
      .def("start", &Sandbox::start, any, any, any)
      .def("start_completion", &Sandbox::start_completion)
      .def("advance", &Sandbox::advance)
      .def("interrupt", &Sandbox::interrupt)
      .def("is_stopping", &Sandbox::is_stopping)
      .def("has_news", &Sandbox::has_news)
      .def("finish", &Sandbox::finish)
      .def("pause", &Sandbox::pause)
      .def("resume", &Sandbox::resume)
      .def("mark_started", &Sandbox::mark_started)
      .def("outcome", &Sandbox::outcome)
      .def("peek", &Sandbox::peek)
      .def("abandon", &Sandbox::abandon)
      .def("take_calls", &Sandbox::take_calls)
      .def("cancelled", &Sandbox::cancelled)
      .def("timeout", &Sandbox::timeout)
      .def("reply", &Sandbox::reply, nb::arg(), any)
      .def("fail", &Sandbox::fail)
      .def("take_outcome", &Sandbox::take_outcome)
      .def("variables", &Sandbox::variables)
      .def("has", &Sandbox::has)
      .def("dump", &Sandbox::dump, any, nb::arg())
      .def("load", &Sandbox::load, nb::arg(), any)
      .def("copy", &Sandbox::copy)
      .def("has_handles", &Sandbox::has_handles)
      .def("has_cell", &Sandbox::has_cell)
      .def("close", &Sandbox::close)
      .def("worker_pid", &Sandbox::worker_pid);
}

// Left until it is needed, so that importing the package does not pay for it.
void set_up_isolation(nb::handle program, size_t most_idle) {
  Worker::configure(std::string(Utf8(program)), most_idle);
  nb::module_ module = nb::module_::import_("cloche._native");
  if (!nb::hasattr(module, "IsolatedSandbox")) {
    define_sandbox<Sandbox<RemoteSession>>(module, "IsolatedSandbox");
  }
}

void define(nb::module_& module) {
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  load_date_support();
  PythonHost::main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));

  module.attr("WAITING") = static_cast<int>(Progress::Waiting);
  nb::class_<Program>(module, "Program");
  module.def("compile", compile);
  module.def("set_up_isolation", set_up_isolation);
  define_sandbox<Sandbox<LocalSession>>(module, "Sandbox");
}

}  // namespace

}  // namespace cloche::python

NB_MODULE(_native, module) {
  cloche::python::define(module);
  cloche::python::bind_command(module);
}
