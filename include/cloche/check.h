// What can be seen of a cell without running it. See Session::check().
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cloche/value.h"

namespace cloche::api {

// The exception that a line would raise if it were reached.
struct Problem {
  std::string type;  // empty when a limit stopped the check
  std::string message;
  uint32_t line = 0;      // 0 when there is none
  std::string hint = {};  // may be empty
};

// How much Session::review() looks for.
enum class Preflight : uint8_t {
  Imports,  // missing modules, and missing names in `from ... import`
  Names,    // also unknown names, missing module attributes and wrong tool calls
};

// A call of a tool as it is written, with no `*` or `**` argument.
struct PlannedCall {
  size_t tool = 0;  // how many tools were added before this one
  std::string_view name;
  // The literals among the arguments, and no value for each of the others.
  std::span<const Value> args;
  std::span<const std::string_view> keywords;  // the names of the last arguments
};

// Knows the signatures of the tools, which the engine does not.
class CallChecker {
 public:
  // The message of the TypeError that the call would raise, or nothing. Must not use the session.
  virtual std::string fault_in(const PlannedCall& call) = 0;

 protected:
  ~CallChecker() = default;
};

}  // namespace cloche::api
