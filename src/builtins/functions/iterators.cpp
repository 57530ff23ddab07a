// The builtins that make and step iterators: iter, next, enumerate, zip, map, filter and reversed.
#include "builtins/functions/sources.h"
#include "support/utf8.h"

namespace cloche {

Result<Tuple*> sources_of(Vm& vm, Values iterables) {
  Tuple* sources = TRY(Tuple::make(vm, iterables));
  for (Value& source : sources->items()) {
    Result<Value> made = iterate(vm, source);
    if (!made.ok()) return vm.wants_guest() ? vm.needs_guest() : Failure{};
    source = made.take();
  }
  return sources;
}

bool are_native(const Tuple& sources) {
  for (Value source : sources.items()) {
    if (!is_native_iterator(source)) return false;
  }
  return true;
}

namespace {

constinit const TypeSpec kCallableIteratorType{.name = "callable_iterator", .is_iterator = true};

Outcome builtin_iter(Vm& vm, Value object, Value sentinel) {
  if (sentinel.is_missing()) return get_iterator(vm, object);
  if (!is_callable(vm, object)) return vm.raise(Exc::TypeError, "iter(v, w): v must be callable");
  return start_adapter(vm, kCallableIteratorType, "_prelude.iterators.call_until"_library,
                       {object, sentinel});
}

// --- enumerate ---

struct Enumerate : Native {
  static const TypeSpec kType;
  Value source;
  int64_t index;

  Result<Value> next(Vm& vm) {
    Value item = TRY(step(vm, source));
    if (item.is_empty()) return item;
    return Tuple::of(vm, {TRY(make_int(vm, index++)), item});
  }
  void fields(auto& visit) { visit(source, index); }
  bool is_sound(Vm&) const { return index < Value::kMaxInt + Value::kMaxInt / 2; }
};

Result<Value> enumerate_new(Vm& vm, Source source, Integer start) {
  if (!is_native_iterator(source.iterator) || !start.value.is_small_int()) {
    return start_adapter(vm, Enumerate::kType, "_prelude.iterators.number"_library,
                         {source.iterator, start.value});
  }
  Enumerate* made = TRY(vm.make<Enumerate>());
  made->source = source.iterator;
  made->index = start.value.as_small_int();
  return made;
}

constexpr Member kEnumerateMembers[] = {constructor<enumerate_new>("enumerate(iterable, start=0)")};

constinit const TypeSpec Enumerate::kType{.name = "enumerate",
                                          .members = kEnumerateMembers,
                                          .layout = layout_of<Enumerate>(),
                                          .subclassable = true,
                                          .is_generic = true};

// --- zip ---

// For strict=True, where the source at `position` is "shorter" or "longer" than those before it.
Result<Value> raise_unequal(Vm& vm, const Str& function, int64_t position, const Str& how) {
  return vm.raise(Exc::ValueError, "{}() argument {} is {} than argument{}{}", function,
                  static_cast<uint64_t>(position) + 1, how, position == 1 ? " " : "s 1-", position);
}

struct Zip : Native {
  static const TypeSpec kType;
  const Tuple* sources;
  const Str* strict_function;  // who is named when the lengths differ; null when they may

  Result<Value> next(Vm& vm) {
    if (sources->size == 0) return Value();
    Tuple* row = TRY(Tuple::allocate(vm, sources->size));
    for (uint32_t position = 0; position < row->size; ++position) {
      Value item = TRY(step(vm, sources->items()[position]));
      if (item.is_empty()) return strict_function != nullptr ? end_strictly(vm, position) : item;
      row->items()[position] = item;
    }
    return row;
  }

  Result<Value> end_strictly(Vm& vm, uint32_t ended) const {
    if (ended > 0) return raise_unequal(vm, *strict_function, ended, *"shorter"_s);
    for (uint32_t position = 1; position < sources->size; ++position) {
      if (!TRY(step(vm, sources->at(position))).is_empty()) {
        return raise_unequal(vm, *strict_function, position, *"longer"_s);
      }
    }
    return Value();
  }
  void fields(auto& visit) { visit(sources, maybe(strict_function)); }
};

Result<Value> make_zip(Vm& vm, const Tuple& sources, const Str* strict_function) {
  if (are_native(sources)) {
    Zip* made = TRY(vm.make<Zip>());
    made->sources = &sources;
    made->strict_function = strict_function;
    return made;
  }
  if (sources.size == 2 && strict_function == nullptr) {
    return start_adapter(vm, Zip::kType, "_prelude.iterators.zip_two"_library,
                         {sources.at(0), sources.at(1)});
  }
  return start_adapter(vm, Zip::kType, "_prelude.iterators.zip_many"_library,
                       {&sources, strict_function != nullptr ? strict_function : Value::none()});
}

Result<Value> zip_new(Vm& vm, const Tuple& iterables, bool strict) {
  return make_zip(vm, *TRY(sources_of(vm, iterables.items())), strict ? "zip"_s : nullptr);
}

constexpr Member kZipMembers[] = {
    constructor<zip_new>("zip(*iterables, strict=False)")
        .or_else("_prelude.iterators.zip_guests"_library),
};

constinit const TypeSpec Zip::kType{
    .name = "zip", .members = kZipMembers, .layout = layout_of<Zip>(), .subclassable = true};

// --- map and filter ---

Result<Value> map_new(Vm& vm, Value function, const Tuple& iterables, bool strict);
Result<Value> filter_new(Vm& vm, Value function, Source source);

constexpr Member kMapMembers[] = {
    constructor<map_new>("map(function=?, /, *iterables, strict=False)")
        .or_else("_prelude.iterators.map_guests"_library),
};
constexpr Member kFilterMembers[] = {constructor<filter_new>("filter(function, iterable, /)")};

constinit const TypeSpec kMapType{
    .name = "map", .members = kMapMembers, .subclassable = true, .is_iterator = true};
constinit const TypeSpec kFilterType{
    .name = "filter", .members = kFilterMembers, .subclassable = true, .is_iterator = true};

Result<Value> map_new(Vm& vm, Value function, const Tuple& iterables, bool strict) {
  if (iterables.size == 0) {
    return vm.raise(Exc::TypeError, "map() must have at least two arguments.");
  }
  const Tuple& sources = *TRY(sources_of(vm, iterables.items()));
  if (sources.size == 1) {
    return start_adapter(vm, kMapType, "_prelude.iterators.map_one"_library,
                         {function, sources.at(0)});
  }
  Value rows = TRY(make_zip(vm, sources, strict ? "map"_s : nullptr));
  return start_adapter(vm, kMapType, "_prelude.iterators.map_rows"_library, {function, rows});
}

Result<Value> filter_new(Vm& vm, Value function, Source source) {
  if (function.is_none() || function == Value(&vm.type(CoreType::Bool))) {
    return start_adapter(vm, kFilterType, "_prelude.iterators.keep_true"_library,
                         {source.iterator});
  }
  return start_adapter(vm, kFilterType, "_prelude.iterators.keep_accepted"_library,
                       {function, source.iterator});
}

// --- reversed ---

// Over exactly a tuple, str or bytes.
struct Reversed : Native {
  static const TypeSpec kType;
  Value sequence;
  size_t left;  // items, or bytes of a str

  Result<Value> next(Vm& vm) {
    if (left == 0) return Value();
    if (const Tuple* tuple = sequence.as<Tuple>()) return tuple->at(--left);
    if (const Str* text = sequence.as<Str>()) {
      return Str::from_code_point(vm, utf8::previous(text->view(), left));
    }
    return Value::small_int(static_cast<uint8_t>(sequence.as<Bytes>()->view()[--left]));
  }
  void fields(auto& visit) { visit(sequence, left); }
  bool is_sound(Vm&) const {
    if (const Tuple* tuple = sequence.as<Tuple>()) return left <= tuple->size;
    if (const Str* text = sequence.as<Str>()) return utf8::is_boundary(text->view(), left);
    return sequence.is<Bytes>() && left <= sequence.as<Bytes>()->size;
  }
};

Result<Value> make_reversed(Vm& vm, Value sequence, size_t size) {
  Reversed* made = TRY(vm.make<Reversed>());
  made->sequence = sequence;
  made->left = size;
  return made;
}

Outcome reversed_new(Vm& vm, Value sequence) {
  if (const Tuple* tuple = sequence.as<Tuple>()) return make_reversed(vm, sequence, tuple->size);
  if (const Str* text = sequence.as<Str>()) return make_reversed(vm, sequence, text->size);
  if (const Bytes* bytes = sequence.as<Bytes>()) return make_reversed(vm, sequence, bytes->size);

  Type& type = vm.type_of(sequence);
  Value method = type.lookup(*"__reversed__"_s);
  if (method.is_empty() && !type.slot(vm, Slot::GetItem).is_empty()) {
    return vm.defer("_prelude.iterators.reverse_sequence"_library, {sequence});
  }
  if (method.is_empty() || method.is_none()) {
    return vm.raise(Exc::TypeError, "'{}' object is not reversible", type);
  }
  return call_special(vm, method, sequence);
}

Result<Value> reversed_length_hint(Vm& vm, Value self) {
  const Reversed* walk = unwrap(self).as<Reversed>();
  if (walk == nullptr) return Value::not_implemented();
  const Str* text = walk->sequence.as<Str>();
  return make_unsigned(vm, text != nullptr ? TRY(text->index_at(vm, walk->left)) : walk->left);
}

constexpr Member kReversedMembers[] = {
    constructor<reversed_new>("reversed(sequence, /)"),
    method<reversed_length_hint>("__length_hint__(self, /)"),
};

constinit const TypeSpec Reversed::kType{.name = "reversed",
                                         .members = kReversedMembers,
                                         .layout = layout_of<Reversed>(),
                                         .subclassable = true};

constexpr Member kFunctions[] = {
    function<length>("len(obj, /)"),
    function<builtin_iter>("iter(object, sentinel=?, /)"),
    function<next_item>("next(iterator, default=?, /)"),
    in_prelude(Member::Role::Function, "aiter(async_iterable, /)",
               "_prelude.iterators.get_async_iterator"_library),
    in_prelude(Member::Role::Function, "anext(aiterator, default=?, /)",
               "_prelude.iterators.next_async_item"_library),
    exported(Enumerate::kType),
    exported(Zip::kType),
    exported(kMapType),
    exported(kFilterType),
    exported(Reversed::kType),
};

constexpr Member kPrimitives[] = {
    function<raise_unequal>("raise_unequal(function, position, how, /)"),
    unexported(kCallableIteratorType),
};

}  // namespace

extern constinit const Members kIteratorFunctions = kFunctions;
extern constinit const ModuleSpec kIteratorsModule{.name = "_iterators", .members = kPrimitives};

}  // namespace cloche
