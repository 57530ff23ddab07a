#include "vm/fieldwise.h"

#include "vm/internal.h"

namespace cloche {
namespace {

// Keys of Function::details that no script can spell.
const Str& hashed_key() { return *".hashed"_s; }
const Str& compared_key() { return *".compared"_s; }

Status declare(Vm& vm, Function& method, const Str& key, const Tuple& names) {
  if (method.details == nullptr) method.details = TRY(Dict::make(vm));
  return method.details->set(vm, &key, &names);
}

// Null for any other method, and for a class that hooks the reading of attributes.
const Tuple* declared(Vm& vm, const Function& method, const Str& key, const Type& type) {
  const Tuple* names = method.details != nullptr ? method.details->get(key).as<Tuple>() : nullptr;
  return names != nullptr && has_default(vm, type, Slot::GetAttribute) ? names : nullptr;
}

// The name under which instances of `type` store a field. Null if a descriptor computes it.
const Str* stored_as(Vm& vm, const Type& type, Value field) {
  const Str* name = field.as<Str>();
  if (name == nullptr) return nullptr;
  vm.meter().spend(type.mro->size + name->size / Meter::kBytesPerStep);
  Value inherited = type.lookup(*name);
  if (inherited.is_empty() || !is_data_descriptor(vm, inherited)) return name;
  const SlotMember* member = inherited.as<SlotMember>();
  return member != nullptr && type.inherits(*member->owner) ? member->key : nullptr;
}

// Hashing or comparing one of these neither recurses nor raises.
bool is_scalar(Value value) {
  if (!value.is_object()) return !value.is_empty();
  return value.is<Str>() || value.is<Bytes>() || value.is<Float>() || value.is<BigInt>();
}

}  // namespace

Status declare_fieldwise_hash(Vm& vm, Function& method, const Tuple& names) {
  return declare(vm, method, hashed_key(), names);
}

Status declare_fieldwise_equality(Vm& vm, Function& method, const Tuple& names) {
  return declare(vm, method, compared_key(), names);
}

Result<int64_t> hash_fieldwise(Vm& vm, const Function& method, const Instance& self) {
  const Tuple* names = declared(vm, method, hashed_key(), self.type());
  if (names == nullptr) return vm.needs_guest();
  Vec<Value, 8> values(vm.meter());
  for (Value field : names->items()) {
    TRY(vm.charge());
    const Str* name = stored_as(vm, self.type(), field);
    Value value = name != nullptr ? self.get(*name) : Value();
    if (!is_scalar(value)) return vm.needs_guest();
    TRY(values.push(value));
  }
  return hash_items(vm, values.span());
}

Result<bool> equal_fieldwise(Vm& vm, const Function& method, const Instance& self,
                             const Instance& other) {
  const Type& type = self.type();
  const Tuple* names = declared(vm, method, compared_key(), type);
  if (names == nullptr || &other.type() != &type) return vm.needs_guest();
  if (&self == &other) return true;
  // The method compares their __class__, which a class may define for itself.
  const Builtin* class_getter = type.lookup(*"__class__"_s).as<Builtin>();
  if (class_getter == nullptr || class_getter->owner != &vm.type(CoreType::Object) ||
      class_getter->role != Member::Role::Getter) {
    return vm.needs_guest();
  }
  for (Value field : names->items()) {
    TRY(vm.charge());
    const Str* name = stored_as(vm, type, field);
    if (name == nullptr) return vm.needs_guest();
    Value mine = self.get(*name);
    Value theirs = other.get(*name);
    if (!is_scalar(mine) || !is_scalar(theirs)) return vm.needs_guest();
    bool is_same = mine == theirs && !mine.is<Float>();  // a NaN does not equal itself
    if (!is_same && !TRY(holds(vm, Comparison::Equal, mine, theirs))) return false;
  }
  return true;
}

}  // namespace cloche
