// len(), subscripts and `in`.
#include "support/search.h"
#include "vm/internal.h"

namespace cloche {
namespace {

// Empty when the class lacks the method or has turned it off with None.
Value special(Vm& vm, const Type& type, Slot slot) {
  Value method = type.slot(vm, slot);
  return method.is_none() ? Value() : method;
}

// The dict that `object` is or holds, unless its class overrides the method in `slot`.
Dict* plain_dict(Vm& vm, Value object, Slot slot) {
  const Instance* instance = object.as<Instance>();
  if (instance == nullptr) return object.as<Dict>();
  Dict* dict = instance->payload.as<Dict>();
  bool is_inherited =
      dict != nullptr && instance->type().slot(vm, slot) == vm.type(CoreType::Dict).slot(vm, slot);
  return is_inherited ? dict : nullptr;
}

}  // namespace

Outcome length(Vm& vm, Value value) {
  if (const List* list = value.as<List>()) return make_unsigned(vm, list->items.size());
  if (const Str* text = value.as<Str>()) return Value::small_int(text->length);
  const Type& type = vm.type_of(value);
  Value method = special(vm, type, Slot::Len);
  if (method.is_empty()) return vm.raise(Exc::TypeError, "object of type '{}' has no len()", type);
  return call_checked(vm, ResultCheck::Length, method, value);
}

Outcome get_item(Vm& vm, Value object, Value key) {
  if (const Dict* dict = plain_dict(vm, object, Slot::GetItem)) {
    Result<Dict::Entry*> entry = dict->find(vm, key);
    if (entry.ok() && entry.take() != nullptr) return entry.take()->value;
  }
  if (const Str* text = object.as<Str>(); text != nullptr && key.is_small_int()) {
    return text->character(vm,
                           TRY(wrap_index(vm, key.as_small_int(), text->length, "string index")));
  }
  if (const Str* text = object.as<Str>(); text != nullptr && key.is<Slice>() && text->is_ascii()) {
    const Slice& bounds = *key.as<Slice>();
    if (bounds.step.is_none() && !bounds.start.is_object() && !bounds.stop.is_object()) {
      SliceRange range = TRY(bounds.resolve(vm, text->size));
      auto start = static_cast<size_t>(range.start);
      return text->substring(vm, start, start + range.count);
    }
  }
  const Type& type = vm.type_of(object);
  Value method = special(vm, type, Slot::GetItem);
  if (!method.is_empty()) return call_special(vm, method, object, {key});
  Type* generic = object.as<Type>();
  if (generic == nullptr) return vm.raise(Exc::TypeError, "'{}' object is not subscriptable", type);
  if (generic == &vm.type(CoreType::Type)) {
    return vm.defer("_prelude.generic.alias"_library, {object, key});
  }
  method = generic->lookup(*"__class_getitem__"_s);
  if (method.is_empty() || method.is_none()) {
    return vm.raise(Exc::TypeError, "type '{}' is not subscriptable", *generic);
  }
  return vm.defer("_prelude.operations.subscript_class"_library, {object, key});
}

Outcome set_item(Vm& vm, Value object, Value key, Value value) {
  if (Dict* dict = plain_dict(vm, object, Slot::SetItem)) {
    Status stored = dict->set(vm, key, value);
    if (stored.ok() || !vm.wants_guest()) return stored;
  }
  const Type& type = vm.type_of(object);
  Value method = special(vm, type, Slot::SetItem);
  if (!method.is_empty()) return call_special(vm, method, object, {key, value});
  // In CPython, a class that has one of the two methods is asked for the other.
  if (!type.slot(vm, Slot::DelItem).is_empty()) return vm.raise(Exc::AttributeError, "__setitem__");
  return vm.raise(Exc::TypeError, "'{}' object does not support item assignment", type);
}

Outcome delete_item(Vm& vm, Value object, Value key) {
  const Type& type = vm.type_of(object);
  Value method = special(vm, type, Slot::DelItem);
  if (!method.is_empty()) return call_special(vm, method, object, {key});
  if (!type.slot(vm, Slot::SetItem).is_empty()) return vm.raise(Exc::AttributeError, "__delitem__");
  bool is_sequence = key.is_small_int() && !type.slot(vm, Slot::Len).is_empty();
  return vm.raise(Exc::TypeError, "'{}' object {} support item deletion", type,
                  is_sequence ? "doesn't" : "does not");
}

Outcome contains(Vm& vm, Value container, Value item) {
  if (const Dict* dict = plain_dict(vm, container, Slot::Contains)) {
    Result<Dict::Entry*> entry = dict->find(vm, item);
    if (entry.ok()) return Value::boolean(entry.take() != nullptr);
  } else if (const AnySet* set = container.as<AnySet>()) {
    Result<bool> found = set->contains(vm, item);
    if (found.ok()) return Value::boolean(found.take());
  } else if (container.is<Str>() && item.is<Str>()) {
    size_t at = TRY(find_first(vm.meter(), container.as<Str>()->view(), item.as<Str>()->view()));
    return Value::boolean(at != kNotFound);
  }
  const Type& type = vm.type_of(container);
  Value method = type.slot(vm, Slot::Contains);
  if (method.is_none()) return vm.raise(Exc::TypeError, "'{}' object is not a container", type);
  if (!method.is_empty()) return call_checked(vm, ResultCheck::Truth, method, container, {item});
  if (special(vm, type, Slot::Iter).is_empty() && special(vm, type, Slot::GetItem).is_empty()) {
    return vm.raise(Exc::TypeError, "argument of type '{}' is not a container or iterable", type);
  }
  return vm.defer("_prelude.operations.search"_library, {container, item});
}

Result<size_t> wrap_index(Vm& vm, int64_t index, size_t size, std::string_view what) {
  uint64_t position = static_cast<uint64_t>(index) + (index < 0 ? size : 0);
  if (position >= size) return vm.raise(Exc::IndexError, "{} out of range", what);
  return static_cast<size_t>(position);
}

}  // namespace cloche
