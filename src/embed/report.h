// Why a cell failed or stopped, in words.
#pragma once

#include <string>

#include "cloche/session.h"
#include "vm/protocols.h"

namespace cloche {

// Whether `exception` is a SystemExit that means success.
bool is_clean_exit(Vm& vm, Instance& exception);

// An api::Error and the text that it points to.
class Report {
 public:
  const api::Error& error() const { return error_; }
  void clear();

  // `parts` is what _prelude.errors.report gave. Without them, only what takes no guest code is
  // said.
  void describe_error(Vm& vm, Instance& exception, Value parts);
  void describe_clean_exit() { error_.exit_code = 0; }
  void set_hint(std::string_view hint) { error_.hint = hint_ = hint; }
  void describe_value(Value value);
  void describe_unawaited(const Str& tool, uint32_t line);
  void describe_stop(Stop stop, const api::Limits& limits, const FrameView& frame);
  // The first problem is the error, and the hint lists the others.
  void describe_refusal(std::span<const api::Problem> problems, const Code& cell);

  void fields(auto& visit) { visit(parts_); }

 private:
  bool take_parts(Value parts);
  void describe_briefly(Vm& vm, Instance& exception);
  void point_at(const Code& code, uint32_t line);

  api::Error error_;
  const Tuple* parts_ = nullptr;
  // Each of a bounded size.
  std::string type_;
  std::string message_;
  std::string source_line_;
  std::string traceback_;
  std::string hint_;
};

}  // namespace cloche
