#include "vm/binder.h"

#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

// Room for any builtin's arguments. Clearing it would cost as much as most calls do.
class BoundArguments {
 public:
  Value* data() { return reinterpret_cast<Value*>(storage_); }

 private:
  alignas(Value) std::byte storage_[Builtin::kMaxParameters * sizeof(Value)];
};

size_t self_count(const Builtin& builtin) {
  return builtin.role == Member::Role::Function || builtin.role == Member::Role::Constructor ? 0
                                                                                             : 1;
}

// "list.append" or "len"
Result<Str*> qualified_name(Vm& vm, const Builtin& builtin) {
  if (builtin.owner != nullptr && builtin.role != Member::Role::Constructor) {
    return vm.format_message("{}.{}", {builtin.owner->name, builtin.name});
  }
  bool is_global = builtin.module == nullptr || builtin.module->view() == "builtins" ||
                   builtin.module->view().starts_with('_');
  return is_global ? builtin.name : vm.format_message("{}.{}", {builtin.module, builtin.name});
}

bool takes_keywords(const Builtin& builtin) {
  return builtin.parameters.size() > builtin.positional_only + (builtin.has_star_args ? 1U : 0U);
}

[[gnu::cold]] Failure wrong_count(Vm& vm, const Builtin& builtin, size_t count) {
  size_t self = self_count(builtin);
  Str* name = TRY(qualified_name(vm, builtin));
  if (count < self) return vm.raise(Exc::TypeError, "unbound method {}() needs an argument", name);
  size_t given = count - self;
  size_t least = builtin.required - self;
  size_t most = builtin.positional - self;
  bool too_few = given < least;
  size_t bound = too_few ? least : most;
  bool is_exact = least == most && !builtin.has_star_args;
  if (takes_keywords(builtin)) {
    bool has_keyword_only = builtin.parameters.size() > builtin.positional;
    if (most == 0)
      return vm.raise(Exc::TypeError, "{}() takes no positional arguments", builtin.name);
    return vm.raise(Exc::TypeError, "{}() takes {} {} {}argument{} ({} given)", builtin.name,
                    is_exact  ? "exactly"
                    : too_few ? "at least"
                              : "at most",
                    bound, too_few || has_keyword_only ? "positional " : "", plural(bound), given);
  }
  if (is_exact && most <= 1 && builtin.role != Member::Role::Constructor) {
    return vm.raise(Exc::TypeError, "{}() takes {} ({} given)", name,
                    most == 0 ? "no arguments" : "exactly one argument", given);
  }
  return vm.raise(Exc::TypeError, "{} expected {}{} argument{}, got {}", builtin.name,
                  is_exact  ? ""
                  : too_few ? "at least "
                            : "at most ",
                  bound, plural(bound), given);
}

Status bind_keyword(Vm& vm, const Builtin& builtin, Value* bound, Value name, Value value) {
  std::span<Builtin::Parameter> parameters = builtin.parameters.span();
  const Str* text = name.as<Str>();
  if (text == nullptr) return vm.raise(Exc::TypeError, "keywords must be strings");
  // A starred parameter keeps the stars in its name, and is filled beforehand.
  for (size_t i = builtin.positional_only; i < parameters.size(); ++i) {
    if (!parameters[i].name->same_text(*text) || text->view().starts_with('*')) continue;
    if (!bound[i].is_empty()) {
      return vm.raise(Exc::TypeError, "argument for {}() given by name ('{}') and position ({})",
                      builtin.name, text, i + 1 - self_count(builtin));
    }
    bound[i] = value;
    return {};
  }
  if (builtin.has_star_keywords) {
    Value& rest = bound[parameters.size() - 1];
    if (rest.is_none()) rest = TRY(Dict::make(vm));
    return rest.as<Dict>()->set(vm, name, value);
  }
  if (!takes_keywords(builtin)) {
    return vm.raise(Exc::TypeError, "{}() takes no keyword arguments",
                    TRY(qualified_name(vm, builtin)));
  }
  Vec<Str*, 8> known(vm.meter());
  for (size_t i = builtin.positional_only; i < parameters.size(); ++i) {
    if (!parameters[i].name->view().starts_with('*')) TRY(known.push(parameters[i].name));
  }
  if (const Str* near = TRY(nearest_name(vm, *text, known.span()))) {
    return vm.raise(Exc::TypeError,
                    "{}() got an unexpected keyword argument '{}'. Did you mean '{}'?",
                    builtin.name, text, near);
  }
  return vm.raise(Exc::TypeError, "{}() got an unexpected keyword argument '{}'", builtin.name,
                  text);
}

[[gnu::noinline]] Status bind(Vm& vm, const Builtin& builtin, Values arguments, const Tuple* names,
                              Value* bound) {
  std::span<Builtin::Parameter> parameters = builtin.parameters.span();
  size_t count = arguments.size() - (names != nullptr ? names->size : 0);
  size_t taken = std::min<size_t>(count, builtin.positional);
  for (size_t i = 0; i < parameters.size(); ++i) bound[i] = i < taken ? arguments[i] : Value();
  if (builtin.has_star_args) {
    bound[builtin.positional] = TRY(Tuple::make(vm, arguments.subspan(taken, count - taken)));
  } else if (count > taken) {
    return wrong_count(vm, builtin, count);
  }
  if (builtin.has_star_keywords) bound[parameters.size() - 1] = Value::none();
  for (size_t i = count; i < arguments.size(); ++i) {
    TRY(bind_keyword(vm, builtin, bound, names->at(i - count), arguments[i]));
  }
  for (size_t i = taken; i < parameters.size(); ++i) {
    if (!bound[i].is_empty()) continue;
    bound[i] = parameters[i].fallback;
    if (!bound[i].is_empty()) continue;
    if (i < builtin.positional_only || i < self_count(builtin)) {
      return wrong_count(vm, builtin, count);
    }
    return vm.raise(Exc::TypeError, "{}() missing required argument '{}' (pos {})", builtin.name,
                    parameters[i].name, i + 1 - self_count(builtin));
  }
  return {};
}

}  // namespace

Outcome call_builtin(Vm& vm, const Builtin& builtin, Values arguments, const Tuple* names) {
  BoundArguments storage;
  Value* bound = storage.data();
  size_t named = std::min<size_t>(arguments.size(), builtin.positional);
  bool has_surplus = named != arguments.size();
  // The usual call has no keywords, and only defaults to fill in.
  bool is_usual = names == nullptr && (!has_surplus || builtin.has_star_args);
  const Builtin::Parameter* parameters = builtin.parameters.data();
  for (size_t i = 0, count = builtin.parameters.size(); is_usual && i < count; ++i) {
    bound[i] = i < named ? arguments[i] : parameters[i].fallback;
    is_usual = !bound[i].is_empty();
  }
  if (!is_usual) {
    TRY(bind(vm, builtin, arguments, names, bound));
  } else if (has_surplus) {
    bound[named] = TRY(Tuple::make(vm, arguments.subspan(named)));
  }
  return call_bound(vm, builtin, bound);
}

Failure raise_misapplied(Vm& vm, const Str& name, MessagePart owner, Value object) {
  return vm.raise(Exc::TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object",
                  name, owner, vm.type_of(object));
}

Failure blame_argument(Vm& vm, size_t position) {
  vm.conversion_.position = static_cast<int>(position);
  return {};
}

[[gnu::noinline]] Outcome recover_builtin(Vm& vm, const Builtin& builtin, Value* arguments) {
  if (!vm.wants_guest()) return Failure{};
  Vm::Conversion wanted = std::exchange(vm.conversion_, {});
  Values bound(arguments, builtin.parameters.size());
  if (wanted.position < 0 || wanted.converter == nullptr) {
    if (builtin.fallback != nullptr) return vm.defer(TRY(vm.resolve(*builtin.fallback)), {}, bound);
    // The last place to look is `self`, which may well be the key of its own dict.
    auto found = std::ranges::find(bound.subspan(self_count(builtin)), wanted.argument);
    if (found == bound.end()) found = std::ranges::find(bound, wanted.argument);
    if (found == bound.end() || wanted.converter == nullptr) {
      return vm.raise(Exc::SystemError, "{}() cannot run a script's code for these arguments",
                      TRY(qualified_name(vm, builtin)));
    }
    wanted.position = static_cast<int>(found - bound.begin());
  }
  Sequel retry{Sequel::Kind::RetryBuiltin, &builtin, TRY(Tuple::make(vm, bound)),
               Value::small_int(wanted.position)};
  return vm.then(vm.defer(*wanted.converter, {wanted.argument, wanted.context}), retry);
}

Outcome retry_builtin(Vm& vm, const Sequel& sequel, Value converted) {
  const Builtin* builtin = sequel.first.as<Builtin>();
  const Tuple* saved = sequel.second.as<Tuple>();
  auto position = static_cast<uint64_t>(sequel.third.as_small_int());
  if (builtin == nullptr || saved == nullptr || saved->size > builtin->parameters.size() ||
      position >= saved->size) {
    return vm.raise(Exc::SystemError, "a call cannot be repeated");
  }
  BoundArguments arguments;
  for (size_t i = 0; i < saved->size; ++i) {
    arguments.data()[i] = i == position ? converted : saved->items()[i];
  }
  // The release that saved this call may have had fewer parameters.
  for (size_t i = saved->size; i < builtin->parameters.size(); ++i) {
    arguments.data()[i] = builtin->parameters[i].fallback;
    if (arguments.data()[i].is_empty())
      return vm.raise(Exc::SystemError, "a call cannot be repeated");
  }
  return call_bound(vm, *builtin, arguments.data());
}

namespace binder {

Failure wrong_type(Vm& vm, Value value, const Builtin& builtin, size_t position,
                   std::string_view expected) {
  const Type& type = vm.type_of(value);
  size_t self = self_count(builtin);
  if (position < self && builtin.owner != nullptr) {
    return raise_misapplied(vm, *builtin.name, *builtin.owner, value);
  }
  if (expected.empty()) {
    return vm.raise(Exc::TypeError, "a bytes-like object is required, not '{}'", type);
  }
  Str* which = ""_s;
  if (position >= builtin.positional_only) {
    which = TRY(vm.format_message(" '{}'", {builtin.parameters[position].name}));
  } else if (builtin.parameters.size() > self + 1) {
    which = TRY(vm.format_message(" {}", {position + 1 - self}));
  }
  return vm.raise(Exc::TypeError, "{}() argument{} must be {}, not {}", builtin.name, which,
                  expected, value.is_none() ? MessagePart("None") : MessagePart(type));
}

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::Str:
      return "str";
    case Kind::Bytes:
      return "bytes";
    case Kind::Tuple:
      return "tuple";
    case Kind::List:
      return "list";
    case Kind::Dict:
      return "dict";
    case Kind::Set:
      return "set";
    case Kind::FrozenSet:
      return "frozenset";
    case Kind::Slice:
      return "slice";
    case Kind::Type:
      return "type";
    case Kind::Function:
      return "function";
    case Kind::Generator:
      return "generator";
    case Kind::Module:
      return "module";
    case Kind::Traceback:
      return "traceback";
    case Kind::ExceptionState:
      return "BaseException";
    default:
      return "another type";
  }
}

// The list takes the argument's place, so that a second attempt finds the items.
Result<Items> drain_argument(Vm& vm, Value& value) {
  Value sequence = TRY(drain(vm, value));
  bool is_fresh = sequence != value;
  value = sequence;
  return Items{items_of(sequence), sequence, is_fresh};
}

}  // namespace binder
}  // namespace cloche
