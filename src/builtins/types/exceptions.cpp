// The exception classes and tracebacks.
#include "builtins/library.h"
#include "builtins/types/classes.h"

namespace cloche {
namespace {

// --- BaseException ---

// The arguments are the binder's own tuple, or the shared empty one.
Tuple* kept(const Tuple& arguments) { return const_cast<Tuple*>(&arguments); }

Result<Instance*> exception_new(Vm& vm, Value cls, const Tuple& arguments, const Dict*) {
  Type& type = *TRY(class_to_instantiate(vm, cls, vm.type(Exc::BaseException)));
  return make_exception(vm, type, *kept(arguments));
}

Result<ExceptionState*> state_of(Vm& vm, Value self) {
  if (ExceptionState* state = exception_state(self)) return state;
  return vm.raise(Exc::TypeError,
                  "descriptor requires a 'BaseException' object but received a '{}'",
                  vm.type_of(self));
}

Result<ExceptionState*> writable_state_of(Vm& vm, Value self) {
  ExceptionState* state = TRY(state_of(vm, self));
  TRY(vm.check_writable(*state));
  return state;
}

Status exception_init(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords) {
  if (keywords != nullptr)
    return vm.raise(Exc::TypeError, "{}() takes no keyword arguments", vm.type_of(self));
  TRY(writable_state_of(vm, self))->args = kept(arguments);
  return {};
}

Outcome exception_str(Vm& vm, const ExceptionState& self) {
  if (self.args->size == 0) return ""_s;
  auto level = TRY(vm.descend(" while getting the str of an object"));
  return to_str(vm, self.args->size == 1 ? self.args->at(0) : self.args);
}

Result<Str*> exception_repr(Vm& vm, Value self) {
  const Tuple& arguments = *TRY(state_of(vm, self))->args;
  auto level = TRY(vm.descend(" while getting the repr of an object"));
  Text text(vm.meter());
  TRY(text.add(vm.type_of(self).name->view()));
  TRY(text.add('('));
  for (size_t i = 0; i < arguments.size; ++i) {
    if (i > 0) TRY(text.add(", "));
    TRY(write_repr(vm, text, arguments.at(i)));
  }
  TRY(text.add(')'));
  return Str::make(vm, text.view());
}

template <auto kField>
Value get_field(Vm&, const ExceptionState& self) {
  return or_none(self.*kField);
}

Status set_args(Vm& vm, ExceptionState& self, Value value) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "args may not be deleted");
  self.args = TRY(Tuple::make(vm, items_of(TRY(drain(vm, value)))));
  return {};
}

Status set_traceback(Vm& vm, ExceptionState& self, Value value) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "__traceback__ may not be deleted");
  if (!value.is_none() && !value.is<Traceback>())
    return vm.raise(Exc::TypeError, "__traceback__ must be a traceback or None");
  self.traceback = value.as<Traceback>();
  return {};
}

Result<Value> with_traceback(Vm& vm, Value self, Value traceback) {
  TRY(set_traceback(vm, *TRY(writable_state_of(vm, self)), traceback));
  return self;
}

Result<Instance*> chained(Vm& vm, Value value, const char* what) {
  if (value.is_missing()) return vm.raise(Exc::TypeError, "__{}__ may not be deleted", what);
  if (value.is_none() || exception_state(value) != nullptr) return value.as<Instance>();
  return vm.raise(Exc::TypeError, "exception {} must be None or derive from BaseException", what);
}

Status set_context(Vm& vm, ExceptionState& self, Value value) {
  self.context = TRY(chained(vm, value, "context"));
  return {};
}

Status set_cause(Vm& vm, ExceptionState& self, Value value) {
  self.cause = TRY(chained(vm, value, "cause"));
  self.suppress_context = true;
  return {};
}

bool get_suppress_context(Vm&, const ExceptionState& self) { return self.suppress_context; }

Status set_suppress_context(Vm& vm, ExceptionState& self, Value value) {
  if (!value.is_bool()) return vm.raise(Exc::TypeError, "attribute value type must be bool");
  self.suppress_context = value.is_true();
  return {};
}

constexpr Member kBaseExceptionMembers[] = {
    function<exception_new>("__new__(cls, /, *args, **kwargs)"),
    method<exception_init>("__init__(self, /, *args, **kwargs)"),
    method<exception_str>("__str__(self, /)"),
    method<exception_repr>("__repr__(self, /)").or_else("_prelude.exceptions.represent"_library),
    method<with_traceback>("with_traceback(self, tb, /)"),
    prelude_method("add_note(self, note, /)", "_prelude.exceptions.add_note"_library),
    prelude_method("__reduce__(self, /)", "_prelude.exceptions.reduce"_library),
    prelude_method("__setstate__(self, state, /)", "_prelude.exceptions.set_state"_library),
    getter<get_field<&ExceptionState::args>>("args"),
    setter<set_args>("args"),
    getter<get_field<&ExceptionState::traceback>>("__traceback__"),
    setter<set_traceback>("__traceback__"),
    getter<get_field<&ExceptionState::context>>("__context__"),
    setter<set_context>("__context__"),
    getter<get_field<&ExceptionState::cause>>("__cause__"),
    setter<set_cause>("__cause__"),
    getter<get_suppress_context>("__suppress_context__"),
    setter<set_suppress_context>("__suppress_context__"),
};

// --- The attributes of particular classes ---

// Gives an attribute that was never assigned. May give an empty value for None.
using Derivation = Value (*)(const ExceptionState&);

Value nothing(const ExceptionState&) { return {}; }

// The argument at kIndex, when there are between kFewest and kMost.
template <size_t kIndex, size_t kFewest = kIndex + 1, size_t kMost = SIZE_MAX>
Value argument(const ExceptionState& state) {
  size_t count = state.args->size;
  return count >= kFewest && count <= kMost ? state.args->at(kIndex) : Value();
}

Value exit_code(const ExceptionState& state) {
  return state.args->size > 1 ? state.args : argument<0>(state);
}

Value wanted(const ExceptionState& state) { return state.wanted; }

Value imported_module(const ExceptionState& state) {
  const Module* module = or_none(state.searched).as<Module>();
  return module != nullptr ? module->name : state.wanted;
}

// Part of a SyntaxError's second argument.
template <size_t kIndex>
Value location(const ExceptionState& state) {
  const Tuple* parts = or_none(argument<1, 2, 2>(state)).as<Tuple>();
  return parts != nullptr && kIndex < parts->size ? parts->at(kIndex) : Value();
}

template <Literal kName, Derivation kDerive>
Value get_detail(Vm&, const ExceptionState& self) {
  Value assigned = entry_of(self.details, kConstantStr<kName>);
  return or_none(assigned.is_empty() ? kDerive(self) : assigned);
}

Status assign_detail(Vm& vm, ExceptionState& self, const Str& name, Value value) {
  return set_entry(vm, self.details, name, or_none(value));
}

template <Literal kName>
Status set_detail(Vm& vm, ExceptionState& self, Value value) {
  return assign_detail(vm, self, kConstantStr<kName>, value);
}

// Other errors note what they searched too, and that may be the dict behind a mappingproxy.
Value get_searched(Vm& vm, Value self) {
  const ExceptionState* state = exception_state(self);
  if (state == nullptr || !has_type(vm, self, vm.type(Exc::AttributeError))) return Value::none();
  Value assigned = entry_of(state->details, *"obj"_s);
  return or_none(assigned.is_empty() ? state->searched : assigned);
}

template <Literal kName, Derivation kDerive>
constexpr Member kAccessors[] = {
    getter<get_detail<kName, kDerive>>(kName.view()),
    setter<set_detail<kName>>(kName.view()),
};
template <Literal kName, Derivation kDerive>
constexpr Members kAttribute{kAccessors<kName, kDerive>};

template <Literal kName, Derivation kDerive = nothing>
constexpr Member attribute() {
  return include(kAttribute<kName, kDerive>);
}

// An __init__ whose keywords become the attributes kNames.
template <Literal kClass, Literal... kNames>
Status init_with_keywords(Vm& vm, ExceptionState& self, const Tuple& arguments,
                          const Dict* keywords) {
  self.args = kept(arguments);
  if (keywords == nullptr) return {};
  for (const Dict::Entry& entry : *keywords) {
    const Str* name = unwrap(entry.key).as<Str>();
    if (name == nullptr || ((name->view() != kNames.view()) && ...))
      return vm.raise(Exc::TypeError, "{}() got an unexpected keyword argument {}", kClass.view(),
                      entry.key);
    TRY(assign_detail(vm, self, *name, entry.value));
  }
  return {};
}

Outcome key_error_str(Vm& vm, const ExceptionState& self) {
  return self.args->size == 1 ? to_repr(vm, self.args->at(0)) : exception_str(vm, self);
}

// The numbers are Linux's.
Exc class_for_error_number(int64_t number) {
  switch (number) {
    case 1:
    case 13:
      return Exc::PermissionError;
    case 2:
      return Exc::FileNotFoundError;
    case 3:
      return Exc::ProcessLookupError;
    case 4:
      return Exc::InterruptedError;
    case 10:
      return Exc::ChildProcessError;
    case 11:
    case 114:
    case 115:
      return Exc::BlockingIOError;
    case 17:
      return Exc::FileExistsError;
    case 20:
      return Exc::NotADirectoryError;
    case 21:
      return Exc::IsADirectoryError;
    case 32:
    case 108:
      return Exc::BrokenPipeError;
    case 103:
      return Exc::ConnectionAbortedError;
    case 104:
      return Exc::ConnectionResetError;
    case 110:
      return Exc::TimeoutError;
    case 111:
      return Exc::ConnectionRefusedError;
    default:
      return Exc::OSError;
  }
}

Result<Instance*> os_error_new(Vm& vm, Value cls, const Tuple& arguments, const Dict*) {
  Type* type = TRY(class_to_instantiate(vm, cls, vm.type(Exc::OSError)));
  const Type& root = vm.type(Exc::OSError);
  // A subclass with its own __init__ has no arguments until it passes some on.
  if (type->slot(vm, Slot::Init) != root.slot(vm, Slot::Init) &&
      type->slot(vm, Slot::New) == root.slot(vm, Slot::New))
    return make_exception(vm, *type, *Tuple::empty());
  if (type == &root && arguments.size >= 2 && arguments.size <= 5 && arguments.at(0).is_small_int())
    type = &vm.type(class_for_error_number(arguments.at(0).as_small_int()));
  return make_exception(vm, *type, *kept(arguments));
}

Status os_error_init(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords) {
  TRY(exception_init(vm, self, arguments, keywords));
  ExceptionState& state = *exception_state(self);
  Value filename = or_none(argument<2, 3, 5>(state));
  if (filename.is_none()) return {};
  TRY(set_detail<"filename">(vm, state, filename));
  TRY(set_detail<"filename2">(vm, state, argument<4, 5, 5>(state)));
  state.args = TRY(Tuple::make(vm, arguments.items().first(2)));
  return {};
}

template <size_t kCount>
Status init_with_exactly(Vm& vm, Value self, const Tuple& arguments, const Dict* keywords) {
  TRY(exception_init(vm, self, arguments, keywords));
  if (arguments.size == kCount) return {};
  return vm.raise(Exc::TypeError, "function takes exactly {} arguments ({} given)", kCount,
                  arguments.size);
}

constexpr Member kStopIterationMembers[] = {attribute<"value", argument<0>>()};

constexpr Member kSystemExitMembers[] = {attribute<"code", exit_code>()};

constexpr Member kKeyErrorMembers[] = {method<key_error_str>("__str__(self, /)")};

constexpr Member kNameErrorMembers[] = {
    method<init_with_keywords<"NameError", "name">>("__init__(self, /, *args, **kwargs)"),
    attribute<"name", wanted>(),
};

constexpr Member kAttributeErrorMembers[] = {
    method<init_with_keywords<"AttributeError", "name", "obj">>(
        "__init__(self, /, *args, **kwargs)"),
    attribute<"name", wanted>(),
    getter<get_searched>("obj"),
    setter<set_detail<"obj">>("obj"),
};

constexpr Member kImportErrorMembers[] = {
    method<init_with_keywords<"ImportError", "name", "path", "name_from">>(
        "__init__(self, /, *args, **kwargs)"),
    attribute<"msg", argument<0, 1, 1>>(),
    attribute<"name", imported_module>(),
    attribute<"name_from">(),
    attribute<"path">(),
};

constexpr Member kOSErrorMembers[] = {
    function<os_error_new>("__new__(cls, /, *args, **kwargs)"),
    method<os_error_init>("__init__(self, /, *args, **kwargs)"),
    prelude_method("__str__(self, /)", "_prelude.exceptions.describe_os_error"_library),
    attribute<"errno", argument<0, 2, 5>>(),
    attribute<"strerror", argument<1, 2, 5>>(),
    attribute<"filename", argument<2, 3, 5>>(),
    attribute<"filename2">(),
};

constexpr Member kSyntaxErrorMembers[] = {
    prelude_method("__str__(self, /)", "_prelude.exceptions.describe_syntax_error"_library),
    attribute<"msg", argument<0>>(),
    attribute<"filename", location<0>>(),
    attribute<"lineno", location<1>>(),
    attribute<"offset", location<2>>(),
    attribute<"text", location<3>>(),
    attribute<"end_lineno", location<4>>(),
    attribute<"end_offset", location<5>>(),
    attribute<"print_file_and_line">(),
};

constexpr Member kCodecErrorMembers[] = {
    method<init_with_exactly<5>>("__init__(self, /, *args, **kwargs)"),
    prelude_method("__str__(self, /)", "_prelude.exceptions.describe_unicode_error"_library),
    attribute<"encoding", argument<0, 5>>(),
    attribute<"object", argument<1, 5>>(),
    attribute<"start", argument<2, 5>>(),
    attribute<"end", argument<3, 5>>(),
    attribute<"reason", argument<4, 5>>(),
};

constexpr Member kTranslateErrorMembers[] = {
    method<init_with_exactly<4>>("__init__(self, /, *args, **kwargs)"),
    prelude_method("__str__(self, /)", "_prelude.exceptions.describe_unicode_error"_library),
    attribute<"encoding">(),
    attribute<"object", argument<0, 4>>(),
    attribute<"start", argument<1, 4>>(),
    attribute<"end", argument<2, 4>>(),
    attribute<"reason", argument<3, 4>>(),
};

constexpr Member kGroupMembers[] = {
    in_prelude(Member::Role::Function, "__new__(cls, /, *args, **kwargs)",
               "_prelude.exception_groups.new"_library),
    prelude_method("__str__(self, /)", "_prelude.exception_groups.describe"_library),
    prelude_method("__repr__(self, /)", "_prelude.exception_groups.represent"_library),
    prelude_method("derive(self, excs, /)", "_prelude.exception_groups.derive"_library),
    prelude_method("split(self, condition, /)", "_prelude.exception_groups.split"_library),
    prelude_method("subgroup(self, condition, /)", "_prelude.exception_groups.subgroup"_library),
    getter<get_detail<"message", argument<0>>>("message"),
    getter<get_detail<"exceptions", argument<1>>>("exceptions"),
};

constexpr Members members_of(Exc type) {
  switch (type) {
    case Exc::BaseException:
      return kBaseExceptionMembers;
    case Exc::BaseExceptionGroup:
      return kGroupMembers;
    case Exc::StopIteration:
      return kStopIterationMembers;
    case Exc::SystemExit:
      return kSystemExitMembers;
    case Exc::KeyError:
      return kKeyErrorMembers;
    case Exc::NameError:
      return kNameErrorMembers;
    case Exc::AttributeError:
      return kAttributeErrorMembers;
    case Exc::ImportError:
      return kImportErrorMembers;
    case Exc::OSError:
      return kOSErrorMembers;
    case Exc::SyntaxError:
      return kSyntaxErrorMembers;
    case Exc::UnicodeDecodeError:
    case Exc::UnicodeEncodeError:
      return kCodecErrorMembers;
    case Exc::UnicodeTranslateError:
      return kTranslateErrorMembers;
    default:
      return {};
  }
}

// --- Tracebacks ---

Value get_next(Vm&, const Traceback& self) { return or_none(self.next); }

uint32_t get_line(Vm&, const Traceback& self) { return self.line; }

constexpr Member kTracebackMembers[] = {
    getter<get_next>("tb_next"),
    getter<get_line>("tb_lineno"),
};

constexpr Member kPrimitives[] = {
    function<assign_detail>("assign_detail(exception, name, value, /)"),
};

}  // namespace

#define SPEC(name) kExceptionTypes[static_cast<size_t>(Exc::name)]

#define X(type, parent) Exc::type,
constexpr Exc kEveryException[] = {CLOCHE_EXCEPTIONS(X)};
#undef X

constinit const TypeSpec kExceptionTypes[std::size(kEveryException)] = {
#define X(type, parent)                                                          \
  {.name = #type,                                                                \
   .members = members_of(Exc::type),                                             \
   .base = Exc::type == Exc::BaseException ? nullptr : &SPEC(parent),            \
   .second_base = Exc::type == Exc::ExceptionGroup ? &SPEC(Exception) : nullptr, \
   .subclassable = true,                                                         \
   .is_generic = Exc::type == Exc::BaseExceptionGroup},
    CLOCHE_EXCEPTIONS(X)
#undef X
};

constexpr Member kExported[] = {exported(SPEC(OSError), "EnvironmentError"),
                                exported(SPEC(OSError), "IOError"),
#define X(type, parent) exported(SPEC(type)),
                                CLOCHE_EXCEPTIONS(X)
#undef X
};

#undef SPEC

constinit const TypeSpec kTracebackType{.name = "traceback", .members = kTracebackMembers};

extern constinit const Members kBuiltinExceptions{kExported};
extern constinit const ModuleSpec kExceptionsModule{.name = "_exceptions", .members = kPrimitives};

}  // namespace cloche
