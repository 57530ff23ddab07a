// _syntax: the intrinsics that compiled code calls often. compiler/intrinsics.h lists them all.
#include "vm/internal.h"

namespace cloche {
namespace {

// --- Unpacking ---

Status extend_list(Vm& vm, List& list, Value iterable) {
  if (!is_iterable(vm, iterable))
    return vm.raise(Exc::TypeError, "Value after * must be an iterable, not {}",
                    vm.type_of(iterable));
  Values items = items_of(TRY(drain(vm, iterable)));
  TRY(vm.charge(items.size()));
  return list.items.append(vm, items);
}

// `items`, with all but the first `before` and the last `after` replaced by `middle`.
Result<Tuple*> gather(Vm& vm, Values items, size_t before, size_t after, Value middle) {
  TRY(vm.charge(before + after));
  Tuple* parts = TRY(Tuple::allocate(vm, before + 1 + after));
  Value* next = parts->items().data();
  for (Value item : items.first(before)) *next++ = item;
  *next++ = middle;
  for (Value item : items.last(after)) *next++ = item;
  return parts;
}

Result<List*> middle_of(Vm& vm, Values items, size_t before, size_t after) {
  return List::make(vm, items.subspan(before, items.size() - before - after));
}

Result<Tuple*> unpack_starred(Vm& vm, Value iterable, int64_t before, int64_t after) {
  if (!is_iterable(vm, iterable))
    return vm.raise(Exc::TypeError, "cannot unpack non-iterable {} object", vm.type_of(iterable));
  Values items = items_of(TRY(drain(vm, iterable)));
  auto size = static_cast<int64_t>(items.size());
  if (before < 0 || after < 0 || before > size - after) {
    return vm.raise(Exc::ValueError, "not enough values to unpack (expected at least {}, got {})",
                    static_cast<uint64_t>(before) + static_cast<uint64_t>(after), size);
  }
  auto first = static_cast<size_t>(before);
  auto last = static_cast<size_t>(after);
  return gather(vm, items, first, last, TRY(middle_of(vm, items, first, last)));
}

// Setting an entry twice does no harm, so the prelude may start again.
Status update_dict(Vm& vm, Dict& target, Value mapping) {
  const Dict* source = mapping.as<Dict>();
  if (source == nullptr || source == &target) return vm.needs_guest();
  TRY(target.reserve(vm, source->size()));
  for (const Dict::Entry& entry : *source) {
    TRY(vm.charge());
    TRY(target.set(vm, HashedKey{entry.key, entry.hash}, entry.value));
  }
  return {};
}

Status merge_keywords(Vm& vm, Value /*callee*/, Dict& keywords, Value mapping) {
  const Dict* source = mapping.as<Dict>();
  if (source == nullptr) return vm.needs_guest();
  for (const Dict::Entry& entry : *source) {
    TRY(vm.charge());
    const Str* name = entry.key.as<Str>();
    if (name == nullptr || keywords.find(*name) != nullptr) return vm.needs_guest();
  }
  return update_dict(vm, keywords, mapping);
}

// --- Context managers ---

Result<Tuple*> context_methods(Vm& vm, Value manager, bool is_async) {
  Type& type = vm.type_of(manager);
  Value enter = type.lookup(is_async ? *"__aenter__"_s : *"__enter__"_s);
  Value exit = type.lookup(is_async ? *"__aexit__"_s : *"__exit__"_s);
  if (enter.is_empty() || exit.is_empty()) return vm.needs_guest();
  exit = TRY(vm.immediate(bind_descriptor(vm, exit, manager, type)));
  enter = TRY(vm.immediate(bind_descriptor(vm, enter, manager, type)));
  return Tuple::of(vm, {enter, exit});
}

// --- Patterns. Each gives the parts of the subject for the subpatterns, or None. ---

// Whether only its abstract base classes can tell if this is a sequence or a mapping.
bool may_be_container(Vm& vm, Value subject) {
  return (subject.is<Instance>() || subject.is<Native>()) &&
         !vm.type_of(subject).slot(vm, Slot::GetItem).is_empty();
}

// `star` is the position of the starred subpattern, or negative.
Result<Value> match_sequence(Vm& vm, Value subject, int64_t count, int64_t star, bool keeps_rest) {
  if (!subject.is<List>() && !subject.is<Tuple>()) {
    if (may_be_container(vm, subject)) return vm.needs_guest();
    return Value::none();
  }
  Values items = items_of(subject);
  auto size = static_cast<int64_t>(items.size());
  if (star < 0) return size == count ? subject : Value::none();
  if (star >= count || size < count - 1) return Value::none();
  auto before = static_cast<size_t>(star);
  auto after = static_cast<size_t>(count - star - 1);
  Value rest = keeps_rest ? TRY(middle_of(vm, items, before, after)) : Value::none();
  return gather(vm, items, before, after, rest);
}

Result<Value> match_mapping(Vm& vm, Value subject, const Tuple& keys, bool keeps_rest) {
  const Dict* dict = subject.as<Dict>();
  if (dict == nullptr && !may_be_container(vm, subject)) return Value::none();
  if (dict == nullptr || keeps_rest) return vm.needs_guest();
  if (dict->size() < keys.size) return Value::none();
  Vec<Value, 8> values(vm.meter());
  for (size_t at = 0; at < keys.size; ++at) {
    TRY(vm.charge(at + 1));
    for (Value earlier : keys.items().first(at)) {
      if (TRY(equal(vm, earlier, keys.at(at)))) return vm.needs_guest();
    }
    const Dict::Entry* entry = dict->find_identical(keys.at(at));
    if (entry == nullptr) entry = TRY(dict->find(vm, keys.at(at)));
    if (entry == nullptr) return Value::none();
    TRY(values.push(entry->value));
  }
  return Tuple::make(vm, values.span());
}

bool matches_itself(const Type& type) {
  for (std::string_view name : {"int", "str", "float", "bool", "list", "dict", "tuple", "set",
                                "frozenset", "bytes", "bytearray"}) {
    if (type.layout->name->view() == name) return true;
  }
  return false;
}

// Fills `all` with the attributes that the subpatterns of a class pattern match. None stands for
// the subject.
Status list_attributes(Vm& vm, const Type& type, int64_t positional, const Tuple& keywords,
                       Vec<Value, 8>& all) {
  if (positional <= 0) {
    TRY(vm.charge(keywords.size));
    return all.append(keywords.items());
  }
  Value declared = type.lookup(*"__match_args__"_s);
  const Tuple* names = declared.is_empty() ? nullptr : declared.as<Tuple>();
  if (!declared.is_empty() && names == nullptr) {
    return vm.raise(Exc::TypeError, "{}.__match_args__ must be a tuple (got {})", type,
                    vm.type_of(declared));
  }
  int64_t allowed = names != nullptr ? names->size : matches_itself(type) ? 1 : 0;
  if (positional > allowed) {
    return vm.raise(Exc::TypeError, "{}() accepts {} positional sub-pattern{} ({} given)", type,
                    allowed, plural(allowed), positional);
  }
  auto count = static_cast<size_t>(positional);
  if (names == nullptr) TRY(all.push(Value::none()));
  for (size_t at = all.size(); at < count + keywords.size; ++at) {
    Value name = at < count ? names->at(at) : keywords.at(at - count);
    if (!name.is<Str>()) {
      return vm.raise(Exc::TypeError, "__match_args__ elements must be strings (got {})",
                      vm.type_of(name));
    }
    for (Value earlier : all) {
      TRY(vm.charge(1 + name.as<Str>()->size / Meter::kBytesPerStep));
      if (earlier.is<Str>() && earlier.as<Str>()->same_text(*name.as<Str>()))
        return vm.raise(Exc::TypeError, "{}() got multiple sub-patterns for attribute {}", type,
                        name);
    }
    TRY(all.push(name));
  }
  return {};
}

Result<Tuple*> pattern_attributes(Vm& vm, const Type& type, int64_t positional,
                                  const Tuple& keywords) {
  Vec<Value, 8> names(vm.meter());
  TRY(list_attributes(vm, type, positional, keywords, names));
  return Tuple::make(vm, names.span());
}

Result<Value> match_class(Vm& vm, Value subject, Value cls, int64_t positional,
                          const Tuple& keywords) {
  const Type* type = cls.as<Type>();
  if (type == nullptr) return vm.raise(Exc::TypeError, "called match pattern must be a class");
  if (&vm.type_of(subject) != type) {
    if (type->metatype != &vm.type(CoreType::Type)) return vm.needs_guest();
    if (!has_type(vm, subject, *type)) return Value::none();
  }
  if (positional == 1 && keywords.size == 0 && type->layout == type && matches_itself(*type)) {
    return Tuple::of(vm, {subject});
  }
  Vec<Value, 8> parts(vm.meter());
  TRY(list_attributes(vm, *type, positional, keywords, parts));
  for (Value& part : parts) {
    TRY(vm.charge());
    const Str* name = part.as<Str>();
    part = name == nullptr
               ? subject
               : TRY(vm.immediate(get_attribute_or(vm, subject, *name, Value::missing())));
    if (part.is_missing()) return Value::none();
  }
  return Tuple::make(vm, parts.span());
}

constexpr Member kMembers[] = {
    function<extend_list>("extend_list(list, iterable, /)"),
    function<unpack_starred>("unpack_starred(iterable, before, after, /)"),
    function<update_dict>("update_dict(target, mapping, /)")
        .or_else("_prelude.syntax.update_dict"_library),
    function<merge_keywords>("merge_keywords(callee, keywords, mapping, /)")
        .or_else("_prelude.syntax.merge_keywords"_library),
    function<context_methods>("context_methods(manager, is_async, /)")
        .or_else("_prelude.syntax.context_methods"_library),
    function<match_sequence>("match_sequence(subject, count, star, keeps_rest, /)")
        .or_else("_prelude.patterns.match_sequence"_library),
    function<match_mapping>("match_mapping(subject, keys, keeps_rest, /)")
        .or_else("_prelude.patterns.match_mapping"_library),
    function<match_class>("match_class(subject, cls, positional, keywords, /)")
        .or_else("_prelude.patterns.match_class"_library),
    function<pattern_attributes>("pattern_attributes(cls, positional, keywords, /)"),
};

}  // namespace

extern constinit const ModuleSpec kSyntaxModule{.name = "_syntax", .members = kMembers};

}  // namespace cloche
