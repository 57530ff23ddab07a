// Generators, coroutines and async generators.
#include "builtins/library.h"
#include "builtins/types/callables.h"

namespace cloche {
namespace {

// The bit of Generator::flags that lets `await` take a plain generator.
constexpr uint8_t kAwaitableGenerator = 1;

// What coroutine.__await__() gives.
struct CoroutineWrapper : Native {
  static const TypeSpec kType;
  Generator* coroutine;

  void fields(auto& visit) { visit(coroutine); }
};

// The `self` of a method: a frame at rest of the kind that the method is for.
struct Resumable {
  Generator* generator;
};

}  // namespace

template <>
struct binder::Parameter<Resumable> {
  static Result<Resumable> from(const Argument& in) {
    const Type* owner = in.builtin.owner;
    const auto* wrapper = in.value.as<CoroutineWrapper>();
    Generator* generator = wrapper != nullptr ? wrapper->coroutine : in.value.as<Generator>();
    if (generator == nullptr || (owner != nullptr && &in.vm.type_of(in.value) != owner)) {
      return wrong_type(in.vm, in.value, in.builtin, in.position,
                        owner != nullptr ? owner->name->view() : "generator");
    }
    TRY(in.vm.check_writable(*generator));
    return Resumable{generator};
  }
};

namespace {

Outcome send(Vm& vm, Resumable self, Value value) {
  return vm.resume(*self.generator, Resumption::Send, value);
}

Outcome send_none(Vm& vm, Resumable self) { return send(vm, self, Value::none()); }

Outcome throw_into(Vm& vm, Resumable self, Value exception, Value value, Value traceback) {
  if (exception_state(exception) != nullptr && value.is_none() && traceback.is_none())
    return vm.resume(*self.generator, Resumption::Throw, exception);
  return vm.needs_guest();
}

Outcome close(Vm& vm, Resumable self) {
  Generator& generator = *self.generator;
  if (generator.state == Generator::State::Fresh) {
    generator.state = Generator::State::Finished;
    generator.saved = 0;
  }
  if (generator.state == Generator::State::Finished) return Value::none();
  return vm.defer("_prelude.generators.close"_library, {&generator});
}

Value get_name(Vm&, Resumable self) { return &function_name(*self.generator->function); }

Value get_qualified_name(Vm&, Resumable self) {
  return &function_qualified_name(*self.generator->function);
}

template <Generator::State... kStates>
bool is_in(Vm&, Resumable self) {
  return ((self.generator->state == kStates) || ...);
}

Result<Str*> repr(Vm& vm, Resumable self) {
  return vm.format_message(
      "<{} object {} at {}>",
      {vm.type_of(self.generator), function_qualified_name(*self.generator->function),
       TRY(address_of(vm, self.generator))});
}

Result<CoroutineWrapper*> coroutine_await(Vm& vm, Resumable self) {
  CoroutineWrapper* wrapper = TRY(vm.make<CoroutineWrapper>());
  wrapper->coroutine = self.generator;
  return wrapper;
}

Outcome async_send(Vm& vm, Resumable self, Value value) {
  return vm.defer("_prelude.generators.async_send"_library, {self.generator, value});
}

Outcome async_next(Vm& vm, Resumable self) { return async_send(vm, self, Value::none()); }

Outcome async_throw(Vm& vm, Resumable self, Value exception, Value value, Value traceback) {
  return vm.defer("_prelude.generators.async_throw"_library,
                  {self.generator, exception, value, traceback});
}

Outcome async_close(Vm& vm, Resumable self) {
  return vm.defer("_prelude.generators.async_close"_library, {self.generator});
}

Value make_awaitable(Vm&, Resumable self) {
  self.generator->flags |= kAwaitableGenerator;
  return self.generator;
}

using enum Generator::State;

constexpr Member kNamingMembers[] = {
    method<repr>("__repr__(self, /)"),
    getter<get_name>("__name__"),
    getter<get_qualified_name>("__qualname__"),
};
constexpr Members kNaming{kNamingMembers};

constexpr Member kDrivingMembers[] = {
    method<send>("send(self, value, /)"),
    method<throw_into>("throw(self, type, value=None, traceback=None, /)")
        .or_else("_prelude.generators.throw_parts"_library),
    method<close>("close(self, /)"),
};
constexpr Members kDriving{kDrivingMembers};

constexpr Member kGeneratorMembers[] = {
    include(kNaming),
    include(kDriving),
    method<itself>("__iter__(self, /)"),
    method<send_none>("__next__(self, /)"),
    getter<is_in<Running>>("gi_running"),
    getter<is_in<Yielded, Delegating>>("gi_suspended"),
};

constexpr Member kCoroutineMembers[] = {
    include(kNaming),
    include(kDriving),
    method<coroutine_await>("__await__(self, /)"),
    getter<is_in<Running>>("cr_running"),
    getter<is_in<Yielded, Delegating>>("cr_suspended"),
};

constexpr Member kWrapperMembers[] = {
    include(kDriving),
    method<itself>("__iter__(self, /)"),
    method<send_none>("__next__(self, /)"),
};

constexpr Member kAsyncGeneratorMembers[] = {
    include(kNaming),
    method<itself>("__aiter__(self, /)"),
    method<async_next>("__anext__(self, /)"),
    method<async_send>("asend(self, value, /)"),
    method<async_throw>("athrow(self, type, value=None, traceback=None, /)"),
    method<async_close>("aclose(self, /)"),
    getter<is_in<Running, Delegating>>("ag_running"),
    getter<is_in<Yielded, Delegating>>("ag_suspended"),
};

// These take a frame at rest of any kind.
constexpr Member kPrimitives[] = {
    function<send>("send(generator, value, /)"),
    function<throw_into>("throw(generator, exception, value=None, traceback=None, /)"),
    function<is_in<Delegating>>("is_awaiting(generator, /)"),
    function<is_in<Finished>>("is_finished(generator, /)"),
    function<make_awaitable>("make_awaitable(generator, /)"),
    unexported(CoroutineWrapper::kType),
};

constinit const TypeSpec CoroutineWrapper::kType{.name = "coroutine_wrapper",
                                                 .members = kWrapperMembers,
                                                 .layout = layout_of<CoroutineWrapper>()};

}  // namespace

constinit const TypeSpec kGeneratorType{
    .name = "generator", .members = kGeneratorMembers, .is_generic = true};
constinit const TypeSpec kCoroutineType{
    .name = "coroutine", .members = kCoroutineMembers, .is_generic = true};
constinit const TypeSpec kAsyncGeneratorType{
    .name = "async_generator", .members = kAsyncGeneratorMembers, .is_generic = true};

extern constinit const ModuleSpec kGeneratorsModule{.name = "_generators", .members = kPrimitives};

}  // namespace cloche
