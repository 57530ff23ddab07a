// What the bytecode of a cell suggests will fail. _prelude.checking confirms and words each doubt.
#pragma once

#include "embed/guards.h"

namespace cloche {

class Sandbox;

namespace api {
class CallChecker;
}

class Doubts {
 public:
  // In the order of _prelude.checking's.
  enum class Kind : uint8_t {
    Module,     // the subject is the exception that importing it raised
    Export,     // of `from subject import name`
    Attribute,  // of the module that is the subject
    Name,       // the subject has, as its keys, the names that the cell binds
    Call,       // of the tool that is the subject; `name` is the fault
  };
  static constexpr size_t kMost = 50;

  explicit Doubts(Vm& vm) : vm_(vm) {}

  // Notes a doubt unless the script is ready for it. One that repeats keeps its first line.
  Status add(Kind kind, const NestedCode& unit, uint32_t position, Value subject, const Str& name);
  // Tuples of kind, place (a traceback), subject and name. Null if there are none.
  List* list() const { return list_; }

 private:
  Vm& vm_;
  List* list_ = nullptr;
};

// The module that a script's import would give. Failing that null, and the exception in `error`.
Result<Module*> try_import(Vm& vm, const Str& name, Value& error);
// An attribute of a module: None where only running code would give its value, and empty where it
// seems to be missing.
Result<Value> peek_attribute(Vm& vm, const Module& module, const Str& name);
// The `__all__` of a library module: strs, or nothing.
Values listed_names(const Module& module);

// Allocates nothing for a cell whose imports are sound.
Status doubt_imports(Vm& vm, const Code& top_level, Doubts& doubts);
// Names, module attributes and, with a `checker`, tool calls.
Status doubt_uses(Sandbox& sandbox, const Code& top_level, api::CallChecker* checker,
                  Doubts& doubts);

}  // namespace cloche
