// The itertools module. An iterator that calls, compares or tests its items is an adapter from
// _prelude.itertools; the others are native as long as their sources are.
#include "builtins/functions/sources.h"
#include "builtins/modules/itertools/combinatorics.h"

namespace cloche {
namespace itertools {
namespace {

template <class T>
constexpr TypeSpec native_type(std::string_view name, Members members, bool is_generic = false) {
  return {.name = name,
          .members = members,
          .layout = layout_of<T>(),
          .subclassable = true,
          .is_generic = is_generic};
}

// --- count ---

struct Count : Native {
  static const TypeSpec kType;
  Value current;  // this and `stride` are exactly ints or floats
  Value stride;

  Result<Value> next(Vm& vm) {
    Value following = current.is_small_int() && stride.is_small_int()
                          ? TRY(make_int(vm, current.as_small_int() + stride.as_small_int()))
                          : TRY(vm.immediate(binary(vm, BinaryOp::Add, current, stride)));
    return std::exchange(current, following);
  }
  void fields(auto& visit) { visit(current, stride); }
  bool is_sound(Vm&) const {
    return (is_int(current) || is_float(current)) && (is_int(stride) || is_float(stride));
  }
};

Result<Value> count_new(Vm& vm, Value start, Value stride) {
  bool is_plain = true;
  for (Value number : {start, stride}) {
    if (is_int(number) || is_float(number)) continue;
    is_plain = false;
    Type& type = vm.type_of(number);
    if (!has_index(vm, number) && type.slot(vm, Slot::Float).is_empty() &&
        type.lookup(*"__int__"_s).is_empty() && type.lookup(*"__complex__"_s).is_empty()) {
      return vm.raise(Exc::TypeError, "a number is required");
    }
  }
  if (!is_plain) {
    return start_adapter(vm, Count::kType, "_prelude.itertools.count"_library, {start, stride});
  }
  Count* made = TRY(vm.make<Count>());
  made->current = start;
  made->stride = stride;
  return made;
}

Result<Str*> count_repr(Vm& vm, Value self) {
  const Count* count = unwrap(self).as<Count>();
  if (count == nullptr) return vm.format_message("{}(...)", {*vm.type_of(self).name});
  return vm.format_message(count->stride == Value::small_int(1) ? "{}({})" : "{}({}, {})",
                           {*vm.type_of(self).name, count->current, count->stride});
}

constexpr Member kCountMembers[] = {
    constructor<count_new>("count(start=0, step=1)"),
    method<count_repr>("__repr__(self, /)"),
};
constinit const TypeSpec Count::kType = native_type<Count>("itertools.count", kCountMembers);

// --- repeat ---

struct Repeat : Native {
  static const TypeSpec kType;
  Value item;
  int64_t left;  // negative for no end

  Result<Value> next(Vm&) {
    if (left == 0) return Value();
    if (left > 0) --left;
    return item;
  }
  void fields(auto& visit) { visit(item, left); }
};

Result<Value> repeat_new(Vm& vm, Value item, Value times) {
  int64_t count = times.is_missing() ? -1 : TRY(to_int64(vm, times));
  Repeat* made = TRY(vm.make<Repeat>());
  made->item = item;
  made->left = count < 0 && !times.is_missing() ? 0 : count;
  return made;
}

Result<int64_t> repeat_length_hint(Vm& vm, const Repeat& self) {
  if (self.left < 0) return vm.raise(Exc::TypeError, "len() of unsized object");
  return self.left;
}

Outcome repeat_repr(Vm& vm, const Repeat& self) {
  return vm.defer("_prelude.itertools.describe_repeat"_library,
                  {self.item, TRY(make_int(vm, self.left))});
}

constexpr Member kRepeatMembers[] = {
    constructor<repeat_new>("repeat(object, times=?)"),
    method<repeat_length_hint>("__length_hint__(self, /)"),
    method<repeat_repr>("__repr__(self, /)"),
};
constinit const TypeSpec Repeat::kType = native_type<Repeat>("itertools.repeat", kRepeatMembers);

// --- chain ---

struct Chain : Native {
  static const TypeSpec kType;
  // Past this many chains inside each other, as `items = chain(items, more)` makes in a loop, the
  // prelude takes over, since it needs no native stack.
  static constexpr uint32_t kDeepest = 32;

  const Tuple* iterables;
  uint32_t opened;
  uint32_t depth;
  Value source;  // empty between iterables

  Result<Value> next(Vm& vm) {
    while (true) {
      if (!source.is_empty()) {
        Value item = TRY(step(vm, source));
        if (!item.is_empty()) return item;
        source = {};
      }
      if (opened == iterables->size) return Value();
      source = TRY(iterate(vm, iterables->at(opened++)));
    }
  }
  void fields(auto& visit) { visit(iterables, opened, depth, maybe(source)); }
  bool is_sound(Vm&) const { return opened <= iterables->size && depth <= kDeepest; }
};

// Whether `iterable` gives a native iterator, now and at any later time.
Result<bool> is_always_native(Vm& vm, Value iterable) {
  if (iterable.is<List>() || iterable.is<Tuple>()) return true;
  if (iterable.is<Instance>() || iterable.is<Type>()) return false;
  Result<Value> source = iterate(vm, iterable);
  if (source.ok()) return is_native_iterator(source.take());
  if (vm.wants_guest() || vm.catch_exception(Exc::TypeError)) return false;
  return Failure{};
}

Result<Value> start_chain(Vm& vm, Value iterables) {
  return start_adapter(vm, Chain::kType, "_prelude.itertools.chain"_library,
                       {iterables, Tuple::empty()});
}

Outcome chain_from_iterable(Vm& vm, const Type& type, Source iterables) {
  Value items = TRY(start_chain(vm, iterables.iterator));
  return type.spec == &Chain::kType ? items : vm.defer(&type, {items});
}

Result<Value> chain_new(Vm& vm, const Tuple& iterables) {
  Chain* made = TRY(vm.make<Chain>());
  for (Value iterable : iterables.items()) {
    const Chain* inner = iterable.as<Chain>();
    if (inner != nullptr && inner->depth >= made->depth) made->depth = inner->depth + 1;
    if (made->depth > Chain::kDeepest || !TRY(is_always_native(vm, iterable))) {
      return start_chain(vm, TRY(iterate(vm, &iterables)));
    }
  }
  made->iterables = &iterables;
  return made;
}

constexpr Member kChainMembers[] = {
    constructor<chain_new>("chain(*iterables)"),
    class_method<chain_from_iterable>("from_iterable(cls, iterable, /)"),
};
constinit const TypeSpec Chain::kType = native_type<Chain>("itertools.chain", kChainMembers, true);

// --- islice ---

struct Islice : Native {
  static const TypeSpec kType;
  // A Native source may make garbage of any size, so the prelude skips more of its items than this.
  // It also takes strides over such sources, where slices of slices would multiply them.
  static constexpr int64_t kLongestSkip = 4;

  Value source;
  int64_t skip;  // before the next item
  int64_t stride;
  int64_t left;  // how many more items may be taken from `source`, skipped ones included

  Result<Value> next(Vm& vm) {
    for (; left > 0; --skip) {
      int64_t after = std::exchange(left, 0) - 1;  // a failure ends the slice
      Value item = TRY(step(vm, source));
      if (item.is_empty()) break;
      left = after;
      if (skip == 0) {
        skip = stride - 1;
        return item;
      }
    }
    return Value();
  }
  void fields(auto& visit) { visit(source, skip, stride, left); }
  bool is_sound(Vm&) const { return skip >= 0 && stride >= 1; }
};

// `fallback` for None, and -1 for anything that is no index or is out of range.
Result<int64_t> slice_bound(Vm& vm, Value bound, int64_t fallback) {
  if (bound.is_none() || bound.is_missing()) return fallback;
  if (!has_index(vm, bound)) return -1;
  Result<int64_t> number = to_int64(vm, bound);
  if (!number.ok() && vm.catch_exception(Exc::OverflowError)) return -1;
  return number;
}

Result<Value> islice_new(Vm& vm, Source source, Value first, Value second, Value third) {
  int64_t start = second.is_missing() ? 0 : TRY(slice_bound(vm, first, 0));
  int64_t stop = TRY(slice_bound(vm, second.is_missing() ? first : second, INT64_MAX));
  int64_t stride = TRY(slice_bound(vm, third, 1));
  if (stop == -1 || start < 0 || stop < 0) {
    return vm.raise(Exc::ValueError,
                    "{} for islice() must be None or an integer: 0 <= x <= sys.maxsize.",
                    stop == -1 ? "Stop argument" : "Indices");
  }
  if (stride < 1) {
    return vm.raise(Exc::ValueError, "Step for islice() must be a positive integer or None.");
  }
  if (stop < start) stop = start;
  if (!is_native_iterator(source.iterator) ||
      (source.iterator.is<Native>() && (start > Islice::kLongestSkip || stride > 1))) {
    return start_adapter(vm, Islice::kType, "_prelude.itertools.islice"_library,
                         {source.iterator, TRY(make_int(vm, start)), TRY(make_int(vm, stride - 1)),
                          TRY(make_int(vm, stop < Value::kMaxInt ? stop : Value::kMaxInt))});
  }
  Islice* made = TRY(vm.make<Islice>());
  made->source = source.iterator;
  made->skip = start;
  made->stride = stride;
  made->left = stop;
  return made;
}

constexpr Member kIsliceMembers[] = {
    constructor<islice_new>("islice(iterable, start, stop=?, step=?, /)"),
};
constinit const TypeSpec Islice::kType = native_type<Islice>("itertools.islice", kIsliceMembers);

// --- zip_longest ---

struct ZipLongest : Native {
  static const TypeSpec kType;
  Buffer<Value> sources;  // None in place of each that has ended
  uint32_t active;
  Value filler;

  Result<Value> next(Vm& vm) {
    if (active == 0) return Value();
    TRY(vm.charge(sources.size()));
    Tuple* row = TRY(Tuple::allocate(vm, sources.size()));
    for (uint32_t position = 0; position < row->size; ++position) {
      Value& source = sources[position];
      Value item = source.is_none() ? Value() : TRY(step(vm, source));
      if (item.is_empty() && !source.is_none()) {
        source = Value::none();
        if (--active == 0) return item;
      }
      row->items()[position] = item.is_empty() ? filler : item;
    }
    return row;
  }
  void fields(auto& visit) { visit(sources, active, filler); }
};

Result<Value> zip_longest_new(Vm& vm, const Tuple& iterables, Value filler) {
  Tuple* sources = TRY(sources_of(vm, iterables.items()));
  if (!are_native(*sources)) {
    return start_adapter(
        vm, ZipLongest::kType, "_prelude.itertools.zip_longest"_library,
        {TRY(List::make(vm, sources->items())), Value::small_int(sources->size), filler});
  }
  ZipLongest* made = TRY(vm.make<ZipLongest>());
  TRY(made->sources.append(vm, sources->items()));
  made->active = sources->size;
  made->filler = filler;
  return made;
}

constexpr Member kZipLongestMembers[] = {
    constructor<zip_longest_new>("zip_longest(*iterables, fillvalue=None)")
        .or_else("_prelude.itertools.zip_longest_guests"_library),
};
constinit const TypeSpec ZipLongest::kType =
    native_type<ZipLongest>("itertools.zip_longest", kZipLongestMembers);

// --- The types that are always adapters ---

Value argument_of(Value value) { return value; }
Value argument_of(Source source) { return source.iterator; }
Value argument_of(bool truth) { return Value::boolean(truth); }

struct BatchSize {
  Value value;
};
Value argument_of(BatchSize size) { return size.value; }

// Calling the type starts the generator kBody on the arguments and one more, None.
template <Literal kName, Literal kSignature, Literal kBody, class... Parameters>
struct Adapter {
  static Result<Value> make(Vm& vm, Parameters... arguments) {
    return start_adapter(vm, kType, kLibraryName<kBody>,
                         {argument_of(arguments)..., Value::none()});
  }
  static constexpr Member kMembers[] = {constructor<make>(kSignature.view())};
  static inline constinit const TypeSpec kType{
      .name = kName.view(), .members = kMembers, .subclassable = true, .is_iterator = true};
};

}  // namespace
}  // namespace itertools

template <>
struct binder::Parameter<itertools::BatchSize> {
  static Result<itertools::BatchSize> from(const Argument& in) {
    int64_t size = TRY(Parameter<int64_t>::from(in));
    if (size < 1) return in.vm.raise(Exc::ValueError, "n must be at least one");
    return itertools::BatchSize{TRY(make_int(in.vm, size))};
  }
};

namespace itertools {
namespace {

#define ADAPTER(name, parameters, ...) \
  exported(                            \
      Adapter<"itertools." name, name parameters, "_prelude.itertools." name, __VA_ARGS__>::kType)

constexpr Member kMembers[] = {
    ADAPTER("accumulate", "(iterable, func=None, *, initial=None)", Source, Value, Value),
    ADAPTER("batched", "(iterable, n, *, strict=False)", Source, BatchSize, bool),
    ADAPTER("compress", "(data, selectors)", Source, Source),
    ADAPTER("cycle", "(iterable, /)", Source),
    ADAPTER("dropwhile", "(predicate, iterable, /)", Value, Source),
    ADAPTER("filterfalse", "(function, iterable, /)", Value, Source),
    ADAPTER("groupby", "(iterable, key=None)", Source, Value),
    ADAPTER("pairwise", "(iterable, /)", Source),
    ADAPTER("starmap", "(function, iterable, /)", Value, Source),
    ADAPTER("takewhile", "(predicate, iterable, /)", Value, Source),
    exported(Chain::kType),
    exported(Count::kType),
    exported(Islice::kType),
    exported(Repeat::kType),
    exported(ZipLongest::kType),
    exported(kCombinationsType),
    exported(kCombinationsWithReplacementType),
    exported(kPermutationsType),
    exported(kProductType),
    in_prelude(Member::Role::Function, "tee(iterable, n=2, /)", "_prelude.itertools.tee"_library),
};

#undef ADAPTER

constinit const TypeSpec kGrouperType{.name = "itertools._grouper", .is_iterator = true};

constexpr Member kPrimitives[] = {exported(kGrouperType, "Grouper")};

}  // namespace
}  // namespace itertools

extern constinit const ModuleSpec kItertoolsModule{.name = "itertools",
                                                   .members = itertools::kMembers};
extern constinit const ModuleSpec kItertoolsPrimitivesModule{.name = "_itertools",
                                                             .members = itertools::kPrimitives};

}  // namespace cloche
