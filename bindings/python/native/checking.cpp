#include "checking.h"

#include <exception>

namespace cloche::python {

namespace {

// Asks `judge(tool, args, keywords)`, with Ellipsis for each argument that is not a literal.
template <class Session>
class PythonChecker final : public Session::CallChecker {
 public:
  explicit PythonChecker(nb::handle judge) : judge_(judge) {}

  // No exception may pass through the engine, so it waits for this.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // Copying is not timed here, so a large container is left for the real call to check.
  nb::object literal(const auto& value) const {
    constexpr size_t kLargest = 1 << 14;
    try {
      return value ? to_host(no_handles_, value, nullptr, kLargest) : nb::ellipsis();
    } catch (const std::bad_alloc&) {
      return nb::ellipsis();
    }
  }

  std::string fault_in(const typename Session::PlannedCall& call) override {
    if (failure_) return {};
    try {
      nb::list args;
      nb::dict keywords;
      size_t positional = call.args.size() - call.keywords.size();
      for (size_t i = 0; i < call.args.size(); ++i) {
        nb::object value = literal(call.args[i]);
        if (i < positional) {
          args.append(value);
        } else {
          keywords[to_str(call.keywords[i - positional])] = value;
        }
      }
      nb::object fault = judge_(call.tool, args, keywords);
      return std::string(Utf8(fault));
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return {};
    }
  }

  nb::handle judge_;
  Handles no_handles_;
  std::exception_ptr failure_;
};

// Gives (type, message, line, hint) for each problem that `find` gives.
template <class Session, class Find>
nb::list problems_from(nb::handle judge, Find find) {
  PythonChecker<Session> checker(judge);
  std::vector<Problem> problems = find(checker);
  checker.rethrow();
  nb::list rows;
  for (const Problem& each : problems) {
    rows.append(
        nb::make_tuple(to_str(each.type), to_str(each.message), each.line, to_str(each.hint)));
  }
  return rows;
}

template <class Session>
nb::list check(Sandbox<Session>& sandbox, nb::handle source, nb::handle judge) {
  return problems_from<Session>(
      judge, [&](auto& checker) { return sandbox.session().check(Utf8(source), &checker); });
}

template <class Session>
nb::list review(Sandbox<Session>& sandbox, nb::handle judge) {
  return problems_from<Session>(
      judge, [&](auto& checker) { return sandbox.session().review(Preflight::Names, &checker); });
}

template <class Session>
void refuse(Sandbox<Session>& sandbox, nb::handle rows) {
  std::vector<Problem> problems;
  for (nb::handle row : rows) {
    auto text = [&](size_t index) { return std::string(Utf8(nb::object(row[index]))); };
    problems.push_back({text(0), text(1), nb::cast<uint32_t>(row[2]), text(3)});
  }
  sandbox.session().refuse(problems);
}

template <class Session>
void refuse_missing_imports(Sandbox<Session>& sandbox) {
  sandbox.session().refuse_missing_imports();
}

}  // namespace

template <class Session>
void define_checking(nb::class_<Sandbox<Session>>& sandbox) {
  sandbox.def("check", check<Session>)
      .def("review", review<Session>)
      .def("refuse", refuse<Session>)
      .def("refuse_missing_imports", refuse_missing_imports<Session>);
}

template void define_checking(nb::class_<Sandbox<LocalSession>>&);
template void define_checking(nb::class_<Sandbox<RemoteSession>>&);

}  // namespace cloche::python
