// The cloche command lives in the extension, so that a wheel holds the engine only once.
#include "cli/command.h"

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "command.h"

namespace cloche::python {

namespace nb = nanobind;

void bind_command(nb::module_& module) {
  module.def("run_command", [](const nb::list& arguments) {
    std::vector<std::string> texts;
    for (nb::handle argument : arguments) texts.emplace_back(nb::cast<nb::bytes>(argument).c_str());
    std::vector<char*> pointers;
    pointers.reserve(texts.size());
    for (std::string& text : texts) pointers.push_back(text.data());
    return cli::run_command(pointers);
  });
}

}  // namespace cloche::python
