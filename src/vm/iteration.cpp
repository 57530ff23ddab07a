#include "vm/iteration.h"

#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

bool is_source(Value value) {
  const Generator* generator = value.as<Generator>();
  if (generator == nullptr) return is_native_iterator(value);
  return generator->code_kind() == CodeKind::Generator;
}

Result<Value> make_adapter(Vm& vm, Type& type, const LibraryName& name, Values arguments) {
  Function* function = TRY(vm.resolve(name)).as<Function>();
  if (function == nullptr || op_of(function->code->instructions[0]) != Op::MakeGenerator ||
      function->code->shape.positional != arguments.size()) {
    return vm.raise(Exc::SystemError, "{} cannot be an adapter", name.path);
  }
  Generator* generator = TRY(make_generator(vm, *function, arguments, 1));
  generator->disguise = &type;
  return generator;
}

}  // namespace

Result<Generator*> make_generator(Vm& vm, Function& function, Values locals, size_t position) {
  const Code& code = *function.code;
  Generator* generator = TRY(vm.make<Generator>(code.frame_size() * sizeof(Value)));
  generator->function = &function;
  generator->handled = Value::none();
  generator->position = static_cast<uint32_t>(position);
  generator->saved = static_cast<uint32_t>(code.local_names.size());
  for (size_t i = 0; i < generator->saved; ++i) {
    generator->slots()[i] = i < locals.size() ? locals[i] : Value();
  }
  return generator;
}

Result<Value> start_adapter(Vm& vm, const TypeSpec& type, const LibraryName& function,
                            std::initializer_list<Value> arguments) {
  return make_adapter(vm, vm.type(type), function, {arguments.begin(), arguments.size()});
}

bool is_native_iterator(Value value) {
  if (const Native* native = value.as<Native>()) return native->spec->layout.next != nullptr;
  return value.is<ListIterator>() || value.is<TupleIterator>() || value.is<RangeIterator>();
}

Result<Value> next_native(Vm& vm, Value iterator) {
  TRY(vm.charge());
  if (auto* items = iterator.as<ListIterator>()) return step(*items);
  if (auto* numbers = iterator.as<RangeIterator>()) return step(*numbers);
  if (auto* items = iterator.as<TupleIterator>()) return step(*items);
  Native* native = iterator.as<Native>();
  if (native == nullptr || native->spec->layout.next == nullptr) {
    return vm.raise(Exc::TypeError, "'{}' object is not an iterator", vm.type_of(iterator));
  }
  auto level = TRY(vm.descend(" while iterating"));
  return native->spec->layout.next(vm, *native);
}

Outcome get_iterator(Vm& vm, Value value) {
  if (const List* list = value.as<List>()) {
    auto* iterator = TRY(vm.make<ListIterator>());
    iterator->list = list;
    return iterator;
  }
  if (const Tuple* tuple = value.as<Tuple>()) {
    auto* iterator = TRY(vm.make<TupleIterator>());
    iterator->tuple = tuple;
    return iterator;
  }
  if (is_source(value)) return value;
  const Type& type = vm.type_of(value);
  Value method = type.slot(vm, Slot::Iter);
  if (method.is_empty() && !type.slot(vm, Slot::GetItem).is_empty()) {
    return vm.defer("_prelude.operations.by_index"_library, {value});
  }
  if (method.is_empty() || method.is_none()) {
    return vm.raise(Exc::TypeError, "'{}' object is not iterable", type);
  }
  return call_checked(vm, ResultCheck::Iterator, method, value);
}

Outcome next_item(Vm& vm, Value iterator, Value fallback) {
  if (is_native_iterator(iterator)) {
    Value item = TRY(next_native(vm, iterator));
    if (!item.is_empty()) return item;
    return fallback.is_missing() ? vm.raise_with(Exc::StopIteration, {}) : Outcome(fallback);
  }
  if (is_source(iterator)) {
    Generator& generator = *iterator.as<Generator>();
    return fallback.is_missing() ? vm.resume(generator, Resumption::Send, Value::none())
                                 : vm.resume(generator, Resumption::NextOrDefault, fallback);
  }
  const Type& type = vm.type_of(iterator);
  Value method = type.slot(vm, Slot::Next);
  if (method.is_empty()) return vm.raise(Exc::TypeError, "'{}' object is not an iterator", type);
  if (fallback.is_missing()) return call_special(vm, method, iterator);
  return vm.defer("_prelude.operations.next_or"_library, {iterator, fallback});
}

Result<Value> as_source(Vm& vm, Value iterator) {
  if (is_source(iterator)) return iterator;
  return make_adapter(vm, vm.type(CoreType::Generator), "_prelude.operations.pull"_library,
                      {&iterator, 1});
}

Outcome source_of(Vm& vm, Value iterable) {
  Outcome iterator = get_iterator(vm, iterable);
  if (iterator.done()) return as_source(vm, iterator.value());
  return vm.then(iterator, {Sequel::Kind::CheckResult,
                            Value::small_int(static_cast<int>(ResultCheck::Source))});
}

Result<Value> iterate(Vm& vm, Value iterable) {
  Outcome source = source_of(vm, iterable);
  if (source.done()) return source.value();
  if (source.failed()) return Failure{};
  return vm.needs_conversion(iterable, &"_prelude.arguments.iterate"_library);
}

Result<Value> drain(Vm& vm, Value iterable) {
  if (iterable.is<List>() || iterable.is<Tuple>()) return iterable;
  if (const Str* text = iterable.as<Str>(); text != nullptr && text->is_ascii()) {
    List* characters = TRY(List::make(vm));
    TRY(vm.charge(text->size));
    std::ranges::transform(text->view(), TRY(characters->items.extend(vm, text->size)), Str::ascii);
    return characters;
  }
  Outcome source = get_iterator(vm, iterable);
  if (source.failed()) return Failure{};
  if (!source.done() || !is_native_iterator(source.value())) {
    return vm.needs_conversion(iterable, &"_prelude.arguments.drain"_library);
  }
  List* list = TRY(List::make(vm));
  if (const auto* numbers = source.value().as<RangeIterator>()) {
    TRY(list->items.reserve(vm, numbers->remaining));
  }
  for (;;) {
    Value item = TRY(next_native(vm, source.value()));
    if (item.is_empty()) return list;
    TRY(list->items.push(vm, item));
  }
}

Values items_of(Value sequence) {
  if (const List* list = sequence.as<List>()) return list->items.span();
  const Tuple* tuple = sequence.as<Tuple>();
  return tuple != nullptr ? tuple->items() : Values();
}

Outcome delegate_for(Vm& vm, Value iterable) {
  // An adapter passes as a plain iterator, which nothing can be sent to or thrown into.
  const Generator* generator = iterable.as<Generator>();
  if (generator != nullptr && generator->disguise == nullptr && is_source(iterable))
    return iterable;
  return vm.defer("_prelude.operations.delegate"_library, {iterable});
}

Outcome awaitable_for(Vm& vm, Value awaitable) {
  if (const Generator* generator = awaitable.as<Generator>()) {
    bool is_coroutine = generator->code_kind() == CodeKind::Coroutine;
    if (is_coroutine && generator->state == Generator::State::Delegating) {
      return vm.raise(Exc::RuntimeError, "coroutine is being awaited already");
    }
    if (is_coroutine || generator->flags != 0) return awaitable;
  }
  const Type& type = vm.type_of(awaitable);
  Value method = type.slot(vm, Slot::Await);
  if (method.is_empty()) return vm.raise(Exc::TypeError, "'{}' object can't be awaited", type);
  return call_checked(vm, ResultCheck::Awaited, method, awaitable);
}

}  // namespace cloche
