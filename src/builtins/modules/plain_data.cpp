// _plain_data: the fast path of copy.deepcopy, for data made of the builtin containers alone.
#include "vm/binder.h"

namespace cloche {
namespace {

bool is_scalar(Value value) {
  return !value.is_object() || value.is<Str>() || value.is<Bytes>() || value.is<Float>() ||
         value.is<BigInt>();
}

// Needs guest code for any other type, and for a key that holds anything mutable.
class Copier {
 public:
  Copier(Vm& vm, Dict& copies) : vm_(vm), copies_(copies) {}

  Result<Value> copy(Value original) {
    TRY(vm_.charge());
    if (is_scalar(original)) return original;
    if (const Dict::Entry* known = TRY(copies_.find(vm_, key_for(original)))) return known->value;
    // The general way goes deeper than native code may.
    Result<Vm::Level> level = vm_.descend("");
    if (!level.ok())
      return vm_.catch_exception(Exc::RecursionError) ? vm_.needs_guest() : Failure{};
    if (const List* list = original.as<List>()) return copy_list(*list);
    if (const Dict* dict = original.as<Dict>()) return copy_dict(*dict);
    if (const Tuple* tuple = original.as<Tuple>()) return copy_tuple(*tuple);
    if (const Set* set = original.as<Set>()) return copy_set(*set);
    return vm_.needs_guest();
  }

 private:
  HashedKey key_for(Value original) {
    uint32_t serial = vm_.serial_of(*original.object());
    return {original, serial, true};
  }

  Status check_key(Value key) { return TRY(copy(key)) == key ? Status{} : vm_.needs_guest(); }

  Result<Value> copy_list(const List& list) {
    List* result = TRY(List::make(vm_, list.items.span()));
    TRY(copies_.add(vm_, key_for(&list), result));
    for (Value& item : result->items) item = TRY(copy(item));
    return result;
  }

  Result<Value> copy_dict(const Dict& dict) {
    Dict* result = TRY(dict.copy(vm_));
    TRY(copies_.add(vm_, key_for(&dict), result));
    for (Dict::Entry& entry : *result) {
      TRY(check_key(entry.key));
      entry.value = TRY(copy(entry.value));
    }
    return result;
  }

  Result<Value> copy_set(const Set& set) {
    Set* result = TRY(vm_.make<Set>());
    TRY(copies_.add(vm_, key_for(&set), result));
    TRY(vm_.charge(set.table.size()));
    for (const AnySet::Entry& entry : set.table) {
      if (!entry.live()) continue;
      TRY(check_key(entry.key));
      TRY(result->add(vm_, {entry.key, entry.hash}));
    }
    return result;
  }

  // A tuple is its own copy if each item is.
  Result<Value> copy_tuple(const Tuple& tuple) {
    Tuple* changed = nullptr;
    bool is_flat = true;
    for (size_t i = 0; i < tuple.size; ++i) {
      Value item = TRY(copy(tuple.at(i)));
      is_flat = is_flat && is_scalar(item);
      if (item == tuple.at(i)) continue;
      if (changed == nullptr) changed = TRY(Tuple::make(vm_, tuple.items()));
      changed->items()[i] = item;
    }
    if (is_flat) return Value(&tuple);
    // An item that leads back to this tuple has copied it on the way.
    if (const Dict::Entry* known = TRY(copies_.find(vm_, key_for(&tuple)))) return known->value;
    Value result = changed != nullptr ? changed : &tuple;
    TRY(copies_.add(vm_, key_for(&tuple), result));
    return result;
  }

  Vm& vm_;
  Dict& copies_;  // by the identity of the original
};

Result<Value> deep_copy(Vm& vm, Value original) {
  return Copier(vm, *TRY(Dict::make(vm))).copy(original);
}

constexpr Member kMembers[] = {
    function<deep_copy>("deep_copy(original, /)").or_else("copy._deep_copy_slowly"_library),
};

}  // namespace

extern constinit const ModuleSpec kPlainDataModule{.name = "_plain_data", .members = kMembers};

}  // namespace cloche
