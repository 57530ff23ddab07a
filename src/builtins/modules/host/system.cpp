// `_system`: the primitives under `sys`, tracebacks and hints.
#include "vm/binder.h"

namespace cloche {

namespace {

Result<uint32_t> system_write(Vm& vm, bool is_error, const Str& text) {
  TRY(vm.write(is_error ? Stream::Stderr : Stream::Stdout, text.view()));
  return text.length;
}

Value system_exception(Vm& vm) { return vm.handled(); }

uint32_t system_get_recursion_limit(Vm& vm) { return vm.recursion_limit; }

Status system_set_recursion_limit(Vm& vm, int64_t limit) {
  TRY(require_int32(vm, limit));
  if (limit < 1)
    return vm.raise(Exc::ValueError, "recursion limit must be greater or equal than 1");
  auto wanted = static_cast<uint32_t>(limit);
  vm.recursion_limit = wanted < vm.highest_recursion_limit ? wanted : vm.highest_recursion_limit;
  return {};
}

// (filename, line, function, source)
Result<Tuple*> describe_frame(Vm& vm, const Code& code, uint32_t line) {
  Str* source = code.source != nullptr ? code.source : ""_s;
  return Tuple::of(vm, {code.filename, Value::small_int(line), code.name, source});
}

// The running frame that is `depth` calls out from the innermost, or None.
Result<Value> system_caller(Vm& vm, int64_t depth) {
  if (depth < 0 || depth > vm.highest_recursion_limit) return Value::none();
  TRY(vm.charge(static_cast<uint64_t>(depth)));
  FrameView frame = guest_frame(vm, static_cast<size_t>(depth));
  if (frame.code == nullptr) return Value::none();
  return TRY(describe_frame(vm, *frame.code, frame.line));
}

// The innermost frame comes last.
Result<List*> system_frames(Vm& vm, const Traceback* traceback) {
  List* frames = TRY(List::make(vm));
  for (; traceback != nullptr; traceback = traceback->next) {
    TRY(vm.charge(4));
    TRY(frames->items.push(vm, TRY(describe_frame(vm, *traceback->code, traceback->line))));
  }
  return frames;
}

// The local and global names of the innermost frame.
Result<List*> system_names_in_scope(Vm& vm, const Traceback* traceback) {
  List* names = TRY(List::make(vm));
  if (traceback == nullptr) return names;
  for (; traceback->next != nullptr; traceback = traceback->next) TRY(vm.charge());
  const Code& code = *traceback->code;
  TRY(vm.charge(code.local_names.size() + code.globals->size()));
  for (Str* name : code.local_names) TRY(names->items.push(vm, name));
  for (const Dict::Entry& entry : *code.globals) TRY(names->items.push(vm, entry.key));
  return names;
}

// (hint, wanted, searched), each MISSING where the exception has none.
Result<Tuple*> system_clues(Vm& vm, Value exception) {
  const ExceptionState* state = exception_state(exception);
  if (state == nullptr) return vm.raise(Exc::TypeError, "an exception is required");
  return Tuple::of(
      vm, {or_missing(state->hint), or_missing(state->wanted), or_missing(state->searched)});
}

// The library modules that this sandbox's scripts may import.
Result<List*> system_module_names(Vm& vm) {
  List* names = TRY(List::make(vm));
  auto add = [&](std::string_view name) -> Status {
    if (name.starts_with('_') || (vm.host() != nullptr && !vm.host()->allows_module(name)))
      return {};
    return names->items.push(vm, TRY(Str::make(vm, name)));
  };
  for (const ModuleSpec* spec : vm.library().native_modules) TRY(add(spec->name));
  for (const ModuleSpec& spec : *vm.library().source_modules) TRY(add(spec.name));
  return names;
}

bool system_has_module(Vm& vm, const Str& name) {
  return !name.view().starts_with('_') && vm.library().find_module(name.view()) != nullptr;
}

constexpr Member kMembers[] = {
    function<system_write>("write(is_error, text, /)"),
    function<system_exception>("exception()"),
    function<system_get_recursion_limit>("getrecursionlimit()"),
    function<system_set_recursion_limit>("setrecursionlimit(limit, /)"),
    function<system_caller>("caller(depth, /)"),
    function<system_frames>("frames(traceback, /)"),
    function<system_names_in_scope>("names_in_scope(traceback, /)"),
    function<system_clues>("clues(exception, /)"),
    function<system_module_names>("module_names()"),
    function<system_has_module>("has_module(name, /)"),
};

}  // namespace

extern constinit const ModuleSpec kSystemModule{.name = "_system", .members = kMembers};

}  // namespace cloche
