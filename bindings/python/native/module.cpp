// cloche._native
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

int traverse_sandbox(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  return nb::inst_ready(self) ? nb::inst_ptr<Sandbox>(self)->traverse(visit, arg) : 0;
}

int clear_sandbox(PyObject* self) {
  if (nb::inst_ready(self)) nb::inst_ptr<Sandbox>(self)->clear();
  return 0;
}

void define(nb::module_& module) {
  static PyType_Slot slots[] = {{Py_tp_traverse, reinterpret_cast<void*>(traverse_sandbox)},
                                {Py_tp_clear, reinterpret_cast<void*>(clear_sandbox)},
                                {0, nullptr}};
  const auto any = nb::arg().none();

  nb::set_leak_warnings(false);
  load_date_support();
  PythonHost::main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));

  module.attr("WAITING") = static_cast<int>(Progress::Waiting);
  nb::class_<Program>(module, "Program");
  module.def("compile", compile);
  define_checking(module);
  nb::class_<Sandbox>(module, "Sandbox", nb::type_slots(slots))
      .def(nb::init<nb::object, nb::handle, nb::handle, nb::handle, nb::handle, nb::object, bool>(),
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
      .def("has", &Sandbox::has);
}

}  // namespace

}  // namespace cloche::python

NB_MODULE(_native, module) {
  cloche::python::define(module);
  cloche::python::bind_command(module);
}
