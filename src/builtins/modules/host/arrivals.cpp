#include "builtins/modules/host/arrivals.h"

namespace cloche {

Status Arrivals::add_step(Vm& vm, std::initializer_list<Value> step) {
  if (steps_ == nullptr) steps_ = TRY(List::make(vm));
  return steps_->items.push(vm, TRY(Tuple::of(vm, step)));
}

Result<Value> Arrivals::add_blank(Vm& vm, const LibraryName& type, Str& text) {
  Type* made = TRY(vm.resolve(type)).as<Type>();
  Instance* blank = TRY(Instance::make(vm, *made));
  TRY(add_step(vm, {blank, &text}));
  return blank;
}

// A dict must keep its order, and a key may hold a frozenset that is not yet full.
Result<bool> Arrivals::must_wait(Vm& vm, Value container, Value key) const {
  if (held_back_ == nullptr) return false;
  if (key.is<Tuple>() || key.is<FrozenSet>()) return true;
  return TRY(held_back_->find(vm, TRY(identity(vm, container)))) != nullptr;
}

Status Arrivals::insert(Vm& vm, Value container, Value key, Value item) {
  if (!TRY(must_wait(vm, container, key))) {
    if (insert_now(vm, container, key, item).ok()) return {};
    if (empty() || !vm.wants_guest()) return Failure{};
  }
  if (held_back_ == nullptr) held_back_ = TRY(Dict::make(vm));
  TRY(held_back_->set(vm, TRY(identity(vm, container)), Value::none()));
  return add_step(vm, {container, key, item});
}

Status become(Vm& vm, Instance& blank, Instance& made) {
  if (&blank.type() != &made.type()) {
    return vm.raise(Exc::TypeError, "a '{}' cannot become a '{}'", blank.type(), made.type());
  }
  if (!blank.payload.is_empty()) return vm.raise(Exc::TypeError, "the instance is not blank");
  blank.payload = made.payload;
  if (made.shape->is_dictionary()) return blank.replace_dict(vm, *TRY(made.dict(vm)));
  Vec<const Str*, 8> names(vm.meter());
  for (const Shape* shape = made.shape; shape->count > 0; shape = shape->parent) {
    TRY(names.push(shape->name));
  }
  while (!names.empty()) {
    const Str& name = *names.pop();
    TRY(blank.set(vm, name, made.get(name)));
  }
  return {};
}

Status insert_now(Vm& vm, Value container, Value key, Value item) {
  if (Dict* dict = container.as<Dict>()) return dict->set(vm, key, item);
  AnySet* set = container.as<AnySet>();
  if (set == nullptr) return vm.raise(Exc::TypeError, "a dict or set is required");
  TRY(vm.check_writable(*set));
  return set->add(vm, key);
}

}  // namespace cloche
