// What calls of functools.partial and of a cached function do. functools.py derives the public
// classes from these types, so that their instances have attributes of their own.
#include "vm/binder.h"

namespace cloche {
namespace {

// --- partial ---

struct PlaceholderMark : Native {
  static const TypeSpec kType;

  void fields(auto&) {}
};

Result<Value> make_placeholder(Vm& vm) { return vm.make<PlaceholderMark>(); }
Str* placeholder_repr(Vm&, const PlaceholderMark&) { return "Placeholder"_s; }

constexpr Member kPlaceholderMembers[] = {method<placeholder_repr>("__repr__(self, /)")};
constinit const TypeSpec PlaceholderMark::kType{.name = "functools._PlaceholderType",
                                                .members = kPlaceholderMembers,
                                                .layout = layout_of<PlaceholderMark>()};

struct Partial : Native {
  static const TypeSpec kType;
  Value callee;
  const Tuple* arguments;
  Dict* keywords;
  uint32_t placeholders;

  void fields(auto& visit) { visit(callee, arguments, keywords, placeholders); }
};

// Appends `stored` to `out`, each placeholder giving way to one of `given` while they last, and
// then the rest of `given`.
Status merge_arguments(Vm& vm, Values stored, Values given, Vec<Value, 8>& out) {
  TRY(vm.charge(stored.size() + given.size()));
  size_t used = 0;
  for (Value argument : stored) {
    bool is_open = used < given.size() && argument.is<PlaceholderMark>();
    TRY(out.push(is_open ? given[used++] : argument));
  }
  return out.append(given.subspan(used));
}

Result<Dict*> merge_keywords(Vm& vm, const Dict& stored, const Dict* given) {
  Dict* merged = TRY(stored.copy(vm));
  if (given == nullptr) return merged;
  TRY(vm.charge(given->size()));
  for (const Dict::Entry& entry : *given) TRY(merged->set(vm, entry.key, entry.value));
  return merged;
}

// A partial of a plain partial becomes one of the inner function.
const Partial* flattenable(Vm& vm, Value callee) {
  const Instance* instance = callee.as<Instance>();
  if (instance == nullptr || instance->shape->count != 0) return nullptr;
  bool calls_as_partial =
      instance->type().slot(vm, Slot::Call) == vm.type(Partial::kType).slot(vm, Slot::Call);
  return calls_as_partial ? unwrap(callee).as<Partial>() : nullptr;
}

Result<Value> partial_new(Vm& vm, Value callee, const Tuple& arguments, const Dict* keywords) {
  if (callee.is_missing()) {
    return vm.raise(Exc::TypeError, "type 'partial' takes at least one argument");
  }
  if (!is_callable(vm, callee)) {
    return vm.raise(Exc::TypeError, "the first argument must be callable");
  }
  if (arguments.size > 0 && arguments.items().back().is<PlaceholderMark>()) {
    return vm.raise(Exc::TypeError, "trailing Placeholders are not allowed");
  }
  const Partial* inner = flattenable(vm, callee);
  Partial* made = TRY(vm.make<Partial>());
  made->callee = inner != nullptr ? inner->callee : callee;
  made->keywords =
      TRY(merge_keywords(vm, inner != nullptr ? *inner->keywords : *TRY(Dict::make(vm)), keywords));
  for (const Dict::Entry& entry : *made->keywords) {
    if (entry.value.is<PlaceholderMark>()) {
      return vm.raise(Exc::TypeError, "Placeholder cannot be passed as a keyword argument");
    }
  }
  Vec<Value, 8> merged(vm.meter());
  Values stored = inner != nullptr ? inner->arguments->items() : Values();
  TRY(merge_arguments(vm, stored, arguments.items(), merged));
  made->arguments = TRY(Tuple::make(vm, merged.span()));
  for (Value argument : merged) made->placeholders += argument.is<PlaceholderMark>() ? 1 : 0;
  return made;
}

Outcome partial_call(Vm& vm, const Partial& self, const Tuple& arguments, const Dict* keywords) {
  if (arguments.size < self.placeholders) {
    return vm.raise(Exc::TypeError,
                    "missing positional arguments in 'partial' call; expected at least {}, got {}",
                    self.placeholders, arguments.size);
  }
  if (!self.keywords->empty()) {
    keywords =
        keywords == nullptr ? self.keywords : TRY(merge_keywords(vm, *self.keywords, keywords));
  }
  Vec<Value, 8> merged(vm.meter());
  TRY(merge_arguments(vm, self.arguments->items(), arguments.items(), merged));
  return vm.defer(self.callee, {}, merged.span(), keywords);
}

Value partial_function(Vm&, const Partial& self) { return self.callee; }
Value partial_arguments(Vm&, const Partial& self) { return self.arguments; }
Value partial_keywords(Vm&, const Partial& self) { return self.keywords; }

constexpr Member kPartialMembers[] = {
    constructor<partial_new>("partial(func=?, /, *args, **keywords)"),
    method<partial_call>("__call__(self, /, *args, **keywords)"),
    getter<partial_function>("func"),
    getter<partial_arguments>("args"),
    getter<partial_keywords>("keywords"),
};
constinit const TypeSpec Partial::kType{.name = "functools.partial",
                                        .members = kPartialMembers,
                                        .layout = layout_of<Partial>(),
                                        .subclassable = true,
                                        .is_generic = true};

// --- lru_cache ---

struct Cache : Native {
  static const TypeSpec kType;
  static constexpr int64_t kUnbounded = -1;

  Value function;
  Dict* results;  // from the least to the most recently used
  int64_t capacity;
  int64_t hits;
  int64_t misses;
  bool typed;

  void fields(auto& visit) { visit(function, results, capacity, hits, misses, typed); }
  bool is_sound(Vm&) const { return Value::fits(hits) && Value::fits(misses); }
};

Result<Value> cache_new(Vm& vm, Value function, std::optional<Clamped> capacity, bool typed) {
  Cache* made = TRY(vm.make<Cache>());
  made->function = function;
  made->results = TRY(Dict::make(vm));
  made->capacity = capacity ? capacity->value : Cache::kUnbounded;
  made->typed = typed;
  return made;
}

Result<Value> make_key(Vm& vm, const Cache& self, const Tuple& arguments, const Dict* keywords) {
  if (keywords == nullptr && !self.typed) {
    bool stands_alone =
        arguments.size == 1 && (is_int(arguments.at(0)) || arguments.at(0).is<Str>());
    return stands_alone ? arguments.at(0) : Value(&arguments);
  }
  Vec<Value, 16> parts(vm.meter());
  auto add = [&](Value argument) -> Status {
    TRY(vm.charge());
    TRY(parts.push(argument));
    return self.typed ? parts.push(&vm.type_of(argument)) : Status{};
  };
  for (Value argument : arguments.items()) TRY(add(argument));
  if (keywords != nullptr) {
    TRY(parts.push(&vm.type(Cache::kType)));  // sets the keywords apart
    for (const Dict::Entry& entry : *keywords) {
      TRY(parts.push(entry.key));
      TRY(add(entry.value));
    }
  }
  return Tuple::make(vm, parts.span());
}

// hash_key(), but an unhashable argument is reported with no word of the dict.
[[gnu::always_inline]] inline Result<HashedKey> hash_arguments(Vm& vm, const Cache& self,
                                                               Value key) {
  if (!key.is<ResolvedKey>()) {
    Result<int64_t> hashed =
        key.is<Tuple>() ? hash_items(vm, key.as<Tuple>()->items()) : hash(vm, key);
    if (hashed.ok()) return HashedKey{key, hashed.take()};
    if (!vm.wants_guest()) return Failure{};
  }
  return hash_key(vm, *self.results, key);
}

// The result for `key`, or MISSING. Counts the hit or miss.
Result<Value> recall(Vm& vm, Cache& self, Value key) {
  Dict::Entry* entry = nullptr;
  if (self.capacity != 0) entry = TRY(self.results->find(vm, TRY(hash_arguments(vm, self, key))));
  if (entry == nullptr) {
    ++self.misses;
    return Value::missing();
  }
  ++self.hits;
  Dict::Entry found = *entry;
  if (self.capacity != Cache::kUnbounded && entry != &self.results->entries().back()) {
    TRY(self.results->remove(vm, *entry));
    TRY(self.results->add(vm, {found.key, found.hash}, found.value));
  }
  return found.value;
}

// Gives `result`. A call that recursed may have stored one already, which then stays.
Result<Value> remember(Vm& vm, Cache& self, Value key, Value result) {
  if (self.capacity == 0) return result;
  Dict& results = *self.results;
  HashedKey hashed = TRY(hash_key(vm, results, key));
  if (TRY(results.find(vm, hashed)) != nullptr) return result;
  if (static_cast<int64_t>(results.size()) == self.capacity) {
    TRY(results.remove(vm, results.front()));
  }
  TRY(results.add(vm, hashed, result));
  return result;
}

Outcome cache_call(Vm& vm, Cache& self, const Tuple& arguments, const Dict* keywords) {
  Value key = TRY(make_key(vm, self, arguments, keywords));
  Result<Value> known = recall(vm, self, key);
  if (known.ok() ? !known.take().is_missing() : !vm.wants_guest()) return known;
  if (!known.ok()) {
    return vm.defer("_prelude.caching.recall_or_compute"_library,
                    {&self, key, self.function, &arguments,
                     keywords != nullptr ? keywords : TRY(Dict::make(vm))});
  }
  Sequel storing{Sequel::Kind::RetryBuiltin, TRY(vm.resolve("_functools.remember"_library)),
                 TRY(Tuple::of(vm, {&self, key, Value::none()})), Value::small_int(2)};
  return vm.then(vm.defer(self.function, {}, arguments.items(), keywords), storing);
}

Result<Value> cache_statistics(Vm& vm, const Cache& self) {
  Value capacity =
      self.capacity == Cache::kUnbounded ? Value::none() : TRY(make_int(vm, self.capacity));
  return Tuple::of(vm, {TRY(make_int(vm, self.hits)), TRY(make_int(vm, self.misses)), capacity,
                        TRY(make_unsigned(vm, self.results->size()))});
}

Status cache_clear(Vm& vm, Cache& self) {
  self.hits = self.misses = 0;
  return self.results->clear(vm);
}

Result<Value> bind_to_instance(Vm& vm, Value self, Value instance, Value) {
  if (instance.is_none()) return self;
  return Method::make(vm, self, instance);
}

constexpr Member kCacheMembers[] = {
    constructor<cache_new>("Cache(user_function, maxsize, typed, /)"),
    method<cache_call>("__call__(self, /, *args, **keywords)"),
    method<bind_to_instance>("__get__(self, instance, owner=None, /)"),
    method<cache_clear>("cache_clear(self, /)"),
};
constinit const TypeSpec Cache::kType{.name = "functools._lru_cache_wrapper",
                                      .members = kCacheMembers,
                                      .layout = layout_of<Cache>(),
                                      .subclassable = true};

constexpr Member kMembers[] = {
    constant<make_placeholder>("Placeholder"),
    exported(Partial::kType, "Partial"),
    exported(Cache::kType, "Cache"),
    function<bind_to_instance>("bind_to_instance(function, instance, owner=None, /)"),
    function<recall>("recall(cache, key, /)"),
    function<remember>("remember(cache, key, result, /)"),
    function<cache_statistics>("cache_statistics(cache, /)"),
    in_prelude(Member::Role::Function, "reduce(function, iterable, /, initial=?)",
               "_prelude.reductions.fold"_library),
    unexported(PlaceholderMark::kType),
};

}  // namespace

extern constinit const ModuleSpec kFunctoolsModule{.name = "_functools", .members = kMembers};

}  // namespace cloche
