// Calling from native code, and what follows a call.
#include "vm/internal.h"

namespace cloche {
namespace {

Outcome call_with_self(Vm& vm, const Builtin& builtin, Value self, Values rest,
                       const Tuple* names) {
  auto level = TRY(vm.descend(" while calling a Python object"));
  if (names == nullptr && rest.size() <= 2 && 1 + rest.size() == builtin.positional &&
      builtin.positional == builtin.parameters.size()) {
    Value arguments[] = {self, rest.empty() ? self : rest.front(),
                         rest.empty() ? self : rest.back()};
    return call_bound(vm, builtin, arguments);
  }
  Vec<Value, 6> arguments(vm.meter());
  TRY(arguments.push(self));
  TRY(arguments.append(rest));
  return call_builtin(vm, builtin, arguments.span(), names);
}

Result<Value> checked_length(Vm& vm, Value result) {
  if (TRY(to_clamped_int64(vm, result)) < 0) {
    return vm.raise(Exc::ValueError, "__len__() should return >= 0");
  }
  return make_int(vm, TRY(to_position(vm, result, Exc::OverflowError)));
}

Result<Value> checked_hash(Vm& vm, Value result) {
  result = unwrap(result);
  if (!is_int(result) && !result.is_bool()) {
    return vm.raise(Exc::TypeError, "__hash__ method should return an integer");
  }
  int64_t code = TRY(to_clamped_int64(vm, result));
  if (code != INT64_MAX && code != INT64_MIN && code != -1 && !result.is_bool()) return result;
  return make_int(vm, TRY(hash(vm, result)));
}

Result<Value> checked_iterator(Vm& vm, Value result) {
  const Type& type = vm.type_of(result);
  if (!type.slot(vm, Slot::Next).is_empty()) return result;
  return vm.raise(Exc::TypeError, "iter() returned non-iterator of type '{}'", type);
}

Outcome check_result(Vm& vm, ResultCheck check, Value self, Value result) {
  Value plain = unwrap(result);
  switch (check) {
    case ResultCheck::Bool:
      if (result.is_bool()) return result;
      return vm.raise(Exc::TypeError, "__bool__ should return bool, returned {}",
                      vm.type_of(result));
    case ResultCheck::Truth:
      return to_bool(vm, result);
    case ResultCheck::Length:
    case ResultCheck::Nonempty:
      if (!is_int(plain) && !plain.is_bool()) {
        return vm.then(index_of(vm, result), {Sequel::Kind::CheckResult,
                                              Value::small_int(static_cast<int>(check)), self});
      }
      result = TRY(checked_length(vm, plain));
      return check == ResultCheck::Length ? result : Value::boolean(result != Value::small_int(0));
    case ResultCheck::Hash:
      return checked_hash(vm, result);
    case ResultCheck::Repr:
    case ResultCheck::Str:
      if (plain.is<Str>()) return plain;
      return vm.raise(Exc::TypeError, "__{}__ returned non-string (type {})",
                      check == ResultCheck::Repr ? "repr" : "str", vm.type_of(result));
    case ResultCheck::Format:
      if (plain.is<Str>()) return plain;
      return vm.raise(Exc::TypeError, "__format__ must return a str, not {}", vm.type_of(result));
    case ResultCheck::Index:
      if (is_int(plain) || plain.is_bool()) return to_index(vm, plain);
      return vm.raise(Exc::TypeError, "__index__ returned non-int (type {})", vm.type_of(result));
    case ResultCheck::Float:
      if (is_float(plain)) return plain;
      return vm.raise(Exc::TypeError, "{}.__float__ returned non-float (type {})", vm.type_of(self),
                      vm.type_of(result));
    case ResultCheck::Iterator:
      return checked_iterator(vm, result);
    case ResultCheck::Source:
      return as_source(vm, result);
    case ResultCheck::Awaited:
      if (vm.type_of(result).slot(vm, Slot::Next).is_empty()) {
        return vm.raise(Exc::TypeError, "__await__() returned non-iterator of type '{}'",
                        vm.type_of(result));
      }
      return delegate_for(vm, result);
  }
  return result;
}

}  // namespace

Outcome call(Vm& vm, Value callee, Values arguments, const Tuple* names) {
  if (const Builtin* builtin = callee.as<Builtin>()) {
    auto level = TRY(vm.descend(" while calling a Python object"));
    return call_builtin(vm, *builtin, arguments, names);
  }
  if (const Method* method = callee.as<Method>();
      method != nullptr && method->function.is<Builtin>()) {
    return call_with_self(vm, *method->function.as<Builtin>(), method->self, arguments, names);
  }
  if (names == nullptr) return vm.defer(callee, {}, arguments);
  Dict* keywords = TRY(Dict::make(vm, names->size));
  size_t count = arguments.size() - names->size;
  for (size_t i = 0; i < names->size; ++i)
    TRY(keywords->set(vm, names->at(i), arguments[count + i]));
  return vm.defer(callee, {}, arguments.first(count), keywords);
}

Outcome call_special(Vm& vm, Value method, Value self, std::initializer_list<Value> arguments) {
  Values rest(arguments.begin(), arguments.size());
  if (!is_plain_method(method)) {
    return vm.defer(TRY(vm.resolve("_prelude.operations.call_descriptor"_library)), {method, self},
                    rest);
  }
  const Builtin* builtin = method.as<Builtin>();
  bool may_have_own_class = self.is<Instance>() || self.is<Type>();
  if (builtin != nullptr &&
      (!may_have_own_class || (vm.type_of(self).flags & kRenamesBuiltin) == 0)) {
    return call_with_self(vm, *builtin, self, rest, nullptr);
  }
  return vm.defer(method, {self}, rest);
}

Outcome call_checked(Vm& vm, ResultCheck check, Value method, Value self,
                     std::initializer_list<Value> arguments) {
  return vm.then(call_special(vm, method, self, arguments),
                 {Sequel::Kind::CheckResult, Value::small_int(static_cast<int>(check)), self});
}

bool is_callable(Vm& vm, Value value) {
  return value.is<Function>() || value.is<Builtin>() || value.is<Method>() || value.is<Type>() ||
         !vm.type_of(value).slot(vm, Slot::Call).is_empty();
}

Outcome run_sequel(Vm& vm, const Sequel& sequel, Value result) {
  Type* type = sequel.first.as<Type>();
  switch (sequel.kind) {
    case Sequel::Kind::CheckResult:
      return check_result(vm, static_cast<ResultCheck>(sequel.first.as_small_int()), sequel.second,
                          result);
    case Sequel::Kind::TryNextMethod:
      return try_next_method(vm, sequel, result);
    case Sequel::Kind::RetryBuiltin:
      return retry_builtin(vm, sequel, result);
    case Sequel::Kind::WrapPayload:
      if (type == nullptr) break;
      return Instance::make(vm, *type, unwrap(result));
    case Sequel::Kind::Initialize: {
      const Tuple* arguments = sequel.second.as<Tuple>();
      const Tuple* names = sequel.third.as<Tuple>();
      if (type == nullptr || arguments == nullptr) break;
      if (names != nullptr && names->size > arguments->size) break;
      return initialize(vm, *type, result, arguments->items(), names);
    }
    case Sequel::Kind::Discard:
      return Value::none();
    case Sequel::Kind::KeepInstance:
      if (result.is_none()) return sequel.first;
      return vm.raise(Exc::TypeError, "__init__() should return None, not '{}'",
                      vm.type_of(result));
  }
  return vm.raise(Exc::SystemError, "a call has no sequel");
}

}  // namespace cloche
