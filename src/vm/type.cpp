#include "vm/type.h"

#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

Result<Shape*> first_shape(Vm& vm, Type& type, uint32_t count) {
  Shape* shape = TRY(vm.make<Shape>());
  shape->type = &type;
  shape->count = count;
  return shape;
}

bool is_dunder(std::string_view name) { return name.starts_with("__") && name.ends_with("__"); }

}  // namespace

Str* name_of(Slot slot) {
  static constexpr Str* kNames[] = {
#define X(name, symbol, stem) "__" stem "__"_s,
    CLOCHE_COMPARISONS(X)
#undef X
#define X(name, stem) "__" stem "__"_s,
        CLOCHE_OTHER_SLOTS(X)
#undef X
#define X(name, symbol, stem) "__" stem "__"_s, "__r" stem "__"_s, "__i" stem "__"_s,
            CLOCHE_BINARY_OPERATORS(X)
#undef X
  };
  return kNames[static_cast<size_t>(slot)];
}

Result<Type*> Type::make(Vm& vm, Type& metatype, Str& name, Tuple& bases, Values ancestors,
                         Dict& dict, Type& layout) {
  Type* type = TRY(vm.make<Type>());
  type->metatype = &metatype;
  type->name = type->qualified_name = &name;
  type->bases = &bases;
  type->dict = &dict;
  type->layout = &layout;
  type->instances_have_dict = true;
  type->mro = TRY(Tuple::allocate(vm, ancestors.size() + 1));
  type->mro->items()[0] = type;
  std::ranges::copy(ancestors, type->mro->items().begin() + 1);
  TRY(type->make_shapes(vm));
  return type;
}

Status Type::make_shapes(Vm& vm) {
  root_shape = TRY(first_shape(vm, *this, 0));
  dictionary_shape = TRY(first_shape(vm, *this, 2));
  return {};
}

Values Type::search_order() const {
  if (Heap::is_large(*mro)) [[unlikely]]
    Heap::spend_on(*mro, mro->size);
  return mro->items();
}

bool Type::inherits(const Type& other) const {
  Values order = search_order();
  return std::ranges::find(order, Value(&other)) != order.end();
}

Value Type::lookup(const Str& wanted) const {
  for (Value ancestor : search_order()) {
    if (Dict::Entry* entry = ancestor.as<Type>()->dict->find(wanted)) return entry->value;
  }
  return {};
}

// MISSING marks a slot that has not been looked up.
Value Type::find_slot(Vm& vm, Slot which) const {
  if (epoch_ != vm.epoch()) std::ranges::fill(slots_, Value::missing());
  epoch_ = vm.epoch();
  vm.meter().spend(mro->size);
  const Str& name = *name_of(which);
  Value method = lookup(name);
  if (const Builtin* builtin = method.as<Builtin>();
      builtin != nullptr && !builtin->name->same_text(name)) {
    const_cast<Type*>(this)->flags |= kRenamesBuiltin;
  }
  return slots_[static_cast<size_t>(which)] = method;
}

// Starts from the only base's slots where it can, since every builtin type is filled in each
// process.
void Type::fill_slots(Vm& vm) const {
  constexpr uint64_t kForEver = UINT64_MAX;
  if (epoch_ == kForEver) return;
  epoch_ = kForEver;
  if (bases->size != 1) {
    for (size_t i = 0; i < std::size(slots_); ++i) {
      slots_[i] = lookup(*name_of(static_cast<Slot>(i)));
    }
    return;
  }
  const Type& base = *bases->at(0).as<Type>();
  base.fill_slots(vm);
  std::ranges::copy(base.slots_, slots_);
  for (const Dict::Entry& entry : *dict) {
    const Str* key = entry.key.as<Str>();
    if (key == nullptr || !is_dunder(key->view())) continue;
    for (size_t i = 0; i < std::size(slots_); ++i) {
      const Str& slot_name = *name_of(static_cast<Slot>(i));
      if (slot_name.known_hash == entry.hash && slot_name.same_text(*key)) slots_[i] = entry.value;
    }
  }
}

Status set_class_attribute(Vm& vm, Type& type, const Str& name, Value value) {
  if (type.frozen()) {
    return vm.raise(Exc::TypeError, "cannot set {} attribute of immutable type '{}'", Value(&name),
                    type);
  }
  Dict::Entry* entry = type.dict->find(name);
  if (entry == nullptr && value.is_missing()) {
    return vm.raise(Exc::AttributeError, "type object '{}' has no attribute '{}'", type, name);
  }
  // Caches point at plain data rather than copy it, so a counter on a class leaves them true.
  if (entry != nullptr && !value.is_missing() && !is_dunder(name.view()) &&
      !is_descriptor(vm, entry->value) && !is_descriptor(vm, value)) {
    entry->value = value;
    return {};
  }
  Status status =
      value.is_missing() ? type.dict->remove(vm, *entry) : type.dict->set(vm, &name, value);
  vm.forget_caches();
  return status;
}

}  // namespace cloche
