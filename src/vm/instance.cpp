// An instance's own attributes: in slots that a shape names, or past that, in dicts.
#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

constexpr size_t kMostChildren = 32;

bool same_name(const Str& left, const Str& right) {
  return left.hash() == right.hash() && left.same_text(right);
}

// The shape that adds `name` to `shape`; null when the class's instances vary too much for shapes.
Result<Shape*> extended(Vm& vm, Shape& shape, const Str& name) {
  size_t children = 0;
  for (Shape* child = shape.first_child; child != nullptr; child = child->next_sibling) {
    if (same_name(*child->name, name)) return child;
    ++children;
  }
  Dict* overlay = shape.frozen() ? TRY(vm.overlay(shape)) : nullptr;
  if (overlay != nullptr) {
    if (Dict::Entry* entry = overlay->find(name)) return entry->value.as<Shape>();
    children += overlay->size();
  }
  if (shape.count >= Shape::kMostAttributes || children >= kMostChildren) return nullptr;
  Shape* child = TRY(vm.make<Shape>());
  child->type = shape.type;
  child->parent = &shape;
  child->name = &name;
  child->count = shape.count + 1;
  if (overlay != nullptr) {
    TRY(overlay->set(vm, &name, child));
  } else {
    child->next_sibling = std::exchange(shape.first_child, child);
  }
  if (Type& type = *shape.type; !type.frozen() && child->count > type.usual_attribute_count) {
    type.usual_attribute_count = static_cast<uint8_t>(child->count);
  }
  return child;
}

bool is_slot_key(const Str& name) { return name.view().starts_with('.'); }

// Adds the attributes that belong in __dict__, or else those of __slots__, oldest first.
Status copy_attributes(Vm& vm, const Shape& shape, const Value* slots, bool slot_keys, Dict& to) {
  const Str* names[Shape::kMostAttributes];
  for (const Shape* at = &shape; at->count > 0; at = at->parent) names[at->count - 1] = at->name;
  for (size_t i = 0; i < shape.count; ++i) {
    if (is_slot_key(*names[i]) == slot_keys) TRY(to.set(vm, names[i], slots[i]));
  }
  return {};
}

}  // namespace

int Shape::slot_of(const Str& wanted) const {
  for (const Shape* at = this; at->name != nullptr; at = at->parent) {
    if (same_name(*at->name, wanted)) return static_cast<int>(at->count) - 1;
  }
  return -1;
}

Result<Instance*> Instance::make(Vm& vm, Type& type, Value payload) {
  // Cells come in steps of two slots.
  size_t capacity = (type.usual_attribute_count + 1U) & ~1U;
  Instance* instance = TRY(vm.make<Instance>(capacity * sizeof(Value)));
  instance->flags = static_cast<uint8_t>(capacity);
  instance->shape = type.root_shape;
  instance->payload = payload;
  instance->slots = reinterpret_cast<Value*>(instance + 1);
  return instance;
}

Dict& Instance::table_for(const Str& name) const {
  return *slots[is_slot_key(name) ? 1 : 0].as<Dict>();
}

Status Instance::make_room(Vm& vm, size_t count) {
  if (count <= capacity()) return {};
  size_t roomy = 2 * count + 1;
  auto* moved = TRY(Blob::make(vm, roomy, sizeof(Value)))->data<Value>();
  std::copy_n(slots, shape->count, moved);
  slots = moved;
  flags = static_cast<uint8_t>(roomy);
  return {};
}

Status Instance::become_dictionary(Vm& vm) {
  if (shape->is_dictionary()) return {};
  Dict* visible = TRY(Dict::make(vm));
  Dict* hidden = TRY(Dict::make(vm));
  TRY(copy_attributes(vm, *shape, slots, false, *visible));
  TRY(copy_attributes(vm, *shape, slots, true, *hidden));
  TRY(make_room(vm, 2));
  slots[0] = visible;
  slots[1] = hidden;
  shape = type().dictionary_shape;
  return {};
}

Value Instance::get(const Str& name) const {
  if (shape->is_dictionary()) return table_for(name).get(name);
  int slot = shape->slot_of(name);
  return slot >= 0 ? slots[slot] : Value();
}

Status Instance::set(Vm& vm, const Str& name, Value value) {
  TRY(vm.check_writable(*this));
  if (!shape->is_dictionary()) {
    if (int slot = shape->slot_of(name); slot >= 0) {
      slots[slot] = value;
      return {};
    }
    if (Shape* next = TRY(extended(vm, *shape, name))) {
      TRY(make_room(vm, next->count));
      slots[shape->count] = value;
      shape = next;
      return {};
    }
    TRY(become_dictionary(vm));
  }
  return table_for(name).set(vm, HashedKey{&name, name.hash()}, value);
}

Result<bool> Instance::remove(Vm& vm, const Str& name) {
  TRY(vm.check_writable(*this));
  if (get(name).is_empty()) return false;
  TRY(become_dictionary(vm));
  Dict& table = table_for(name);
  TRY(table.remove(vm, *table.find(name)));
  return true;
}

Result<Dict*> Instance::dict(Vm& vm) {
  if (!frozen()) {
    TRY(become_dictionary(vm));
    return slots[0].as<Dict>();
  }
  if (shape->is_dictionary()) return slots[0].as<Dict>()->copy(vm);
  Dict* copy = TRY(Dict::make(vm));
  TRY(copy_attributes(vm, *shape, slots, false, *copy));
  return copy;
}

Status Instance::replace_dict(Vm& vm, Dict& dict) {
  TRY(vm.check_writable(*this));
  TRY(become_dictionary(vm));
  slots[0] = &dict;
  return {};
}

Status Instance::replace_type(Vm& vm, Type& type) {
  TRY(vm.check_writable(*this));
  TRY(become_dictionary(vm));
  shape = type.dictionary_shape;
  // A cache may hold this instance as a class's plain data, which a descriptor is not.
  if (is_descriptor(vm, this)) vm.forget_caches();
  return {};
}

}  // namespace cloche
