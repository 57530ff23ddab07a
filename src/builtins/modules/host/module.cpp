// Tools as scripts call them, and `_host`, the library's requests to the host.
#include <limits>

#include "builtins/modules/host/dates.h"
#include "builtins/modules/host/exchange.h"
#include "builtins/modules/host/survey.h"
#include "vm/binder.h"

namespace cloche {

namespace {

Result<bool> has_plain_arguments(Vm& vm, const Tuple& arguments, const Dict* keywords) {
  if (keywords == nullptr) return TRY(survey(vm, arguments.items(), nullptr)) == nullptr;
  const Value roots[] = {&arguments, keywords};
  return TRY(survey(vm, roots, nullptr)) == nullptr;
}

[[gnu::always_inline]] inline Result<ToolCall*> make_call(Vm& vm, const Tool& tool,
                                                          const Tuple& arguments,
                                                          const Dict* keywords) {
  ToolCall* call = TRY(vm.make<ToolCall>());
  call->tool = &tool;
  call->arguments = &arguments;
  call->keywords = keywords;
  FrameView frame = guest_frame(vm);
  call->line = frame.line;
  call->filename = frame.code != nullptr ? frame.code->filename : nullptr;
  return call;
}

Outcome tool_call(Vm& vm, const Tool& self, const Tuple& arguments, const Dict* keywords) {
  ToolCall* call = TRY(make_call(vm, self, arguments, keywords));
  Exchange* exchange = TRY(Exchange::of(vm));
  if (self.is_async) return vm.defer("_prelude.tools.call_watched"_library, {call});
  if (!TRY(has_plain_arguments(vm, arguments, keywords))) {
    return vm.defer("_prelude.tools.call"_library, {call});
  }
  call->surveyed = true;
  TRY(exchange->open(vm, *call, nullptr));
  return exchange->result(vm, *call);
}

// `await tool(...)`, which models write for sync tools too.
Outcome tool_awaited_call(Vm& vm, const Tool& self, const Tuple& arguments, const Dict* keywords) {
  ToolCall* call = TRY(make_call(vm, self, arguments, keywords));
  if (self.is_async) return vm.defer("_prelude.tools.call_async"_library, {call});
  return vm.defer("_prelude.tools.call_awaited"_library, {call});
}

Result<Str*> tool_repr(Vm& vm, const Tool& self) {
  return vm.format_message("<tool {}>", {self.name});
}

Result<Str*> tool_name(Vm& vm, const Tool& self) {
  return Str::make(vm, self.name->view().substr(self.name->view().rfind('.') + 1));
}

Str* tool_qualified_name(Vm&, const Tool& self) { return self.name; }

bool tool_is_async(Vm&, const Tool& self) { return self.is_async; }

constexpr Member kToolMembers[] = {
    method<tool_call>("__call__(self, /, *args, **keywords)"),
    method<tool_awaited_call>("__awaited_call__(self, /, *args, **keywords)"),
    method<tool_repr>("__repr__(self, /)"),
    getter<tool_name>("__name__"),
    getter<tool_qualified_name>("__qualname__"),
    getter<tool_is_async>("is_async"),
};

Result<Tuple*> call_arguments(Vm& vm, const ToolCall& self) {
  auto or_none = [](const Object* object) { return object != nullptr ? object : Value::none(); };
  return Tuple::of(vm, {or_none(self.arguments), or_none(self.keywords)});
}

constexpr Member kCallMembers[] = {getter<call_arguments>("arguments")};

Result<Str*> handle_repr(Vm& vm, const Handle& self) {
  return vm.format_message("<{}handle to a host {}>",
                           {self.is_dropped() ? "dropped " : "", self.type_name});
}

Value handle_equal(Vm&, const Handle& self, Value other) {
  const Handle* handle = other.as<Handle>();
  if (handle == nullptr) return Value::not_implemented();
  return Value::boolean(handle->number == self.number && handle->loads == self.loads);
}

int64_t handle_hash(Vm&, const Handle& self) { return static_cast<int64_t>(self.number >> 1); }

constexpr Member kHandleMembers[] = {
    method<handle_repr>("__repr__(self, /)"),
    method<handle_equal>("__eq__(self, value, /)"),
    method<handle_hash>("__hash__(self, /)"),
};

Result<int64_t> host_now(Vm& vm) { return TRY(Exchange::of(vm))->now(); }

Result<int64_t> host_monotonic(Vm& vm) { return TRY(Exchange::of(vm))->monotonic(); }

Result<Bytes*> host_entropy(Vm& vm, int64_t size) {
  constexpr size_t kPiece = 4096;
  if (size < 0) return vm.raise(Exc::ValueError, "negative argument not allowed");
  Exchange* exchange = TRY(Exchange::of(vm));
  Bytes* bytes = TRY(Bytes::allocate(vm, static_cast<uint64_t>(size)));
  for (std::span rest(bytes->writable(), bytes->size); !rest.empty();) {
    std::span piece = rest.first(rest.size() < kPiece ? rest.size() : kPiece);
    TRY(vm.charge(100 + piece.size()));
    exchange->entropy(piece);
    rest = rest.subspan(piece.size());
  }
  return bytes;
}

Result<Value> host_time_zone(Vm& vm, const Str& name) {
  if (!is_zone_name(name.view())) return Value::none();
  TRY(vm.charge(Meter::kStepsPerPoll / 2));
  return TRY(Exchange::of(vm))->time_zone(name.view());
}

Result<Str*> host_describe(Vm& vm, const Tool& tool) {
  TRY(vm.charge(Meter::kStepsPerPoll / 2));
  return TRY(Exchange::of(vm))->describe(tool);
}

Outcome host_sleep(Vm& vm, double seconds) {
  if (__builtin_isnan(seconds)) {
    return vm.raise(Exc::ValueError, "Invalid value NaN (not a number)");
  }
  if (seconds < 0) return vm.raise(Exc::ValueError, "sleep length must be non-negative");
  return TRY(Exchange::of(vm))->sleep(vm, seconds);
}

Status host_start(Vm& vm, ToolCall& call, const Dict* forms) {
  return TRY(Exchange::of(vm))->open(vm, call, forms);
}

Status host_watch(Vm& vm, ToolCall& call, Value coroutine) {
  const Generator* generator = coroutine.as<Generator>();
  if (generator == nullptr) return vm.raise(Exc::TypeError, "a coroutine was expected");
  return TRY(Exchange::of(vm))->expect_open(vm, call, *generator);
}

Status host_cancel(Vm& vm, ToolCall& call) { return TRY(Exchange::of(vm))->cancel(vm, call); }

Outcome host_result(Vm& vm, ToolCall& call) { return TRY(Exchange::of(vm))->result(vm, call); }

Outcome host_wait(Vm& vm, std::optional<double> timeout) {
  double seconds = timeout.value_or(std::numeric_limits<double>::infinity());
  return TRY(Exchange::of(vm))->wait(vm, seconds > 0 ? seconds : 0);
}

Result<size_t> host_open_calls(Vm& vm) { return TRY(Exchange::of(vm))->open_calls(); }

Result<Dict*> host_cell_state(Vm& vm) { return TRY(Exchange::of(vm))->cell_state(vm); }

Result<List*> host_survey(Vm& vm, Value value, const Dict& forms) {
  List* formless = TRY(survey(vm, {&value, 1}, &forms));
  return formless != nullptr ? formless : List::make(vm);
}

constexpr Member kMembers[] = {
    exported(Tool::kType, "Tool"),
    exported(ToolCall::kType, "Call"),
    exported(Handle::kType, "Handle"),
    function<host_now>("now()"),
    function<host_monotonic>("monotonic()"),
    function<host_entropy>("entropy(size, /)"),
    function<host_time_zone>("time_zone(name, /)"),
    function<host_describe>("describe(tool, /)"),
    function<host_sleep>("sleep(seconds, /)"),
    function<host_start>("start(call, forms, /)"),
    function<host_watch>("watch(call, coroutine, /)"),
    function<host_cancel>("cancel(call, /)"),
    function<host_result>("result(call, /)"),
    function<host_wait>("wait(timeout=None, /)"),
    function<host_open_calls>("open_calls()"),
    function<host_cell_state>("cell_state()"),
    function<host_survey>("survey(value, forms, /)"),
    function<become>("become(blank, made, /)"),
    function<insert_now>("insert(container, key, item, /)"),
};

}  // namespace

constinit const TypeSpec Tool::kType{
    .name = "tool", .members = kToolMembers, .layout = layout_of<Tool>()};
constinit const TypeSpec ToolCall::kType{
    .name = "tool_call", .members = kCallMembers, .layout = layout_of<ToolCall>()};
constinit const TypeSpec Handle::kType{
    .name = "handle", .members = kHandleMembers, .layout = layout_of<Handle>()};

extern constinit const ModuleSpec kHostModule{.name = "_host", .members = kMembers};

}  // namespace cloche
