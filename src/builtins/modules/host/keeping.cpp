#include "builtins/modules/host/keeping.h"

#include "builtins/modules/host/survey.h"
#include "builtins/types/bytearray.h"

namespace cloche {
namespace {

// Keys and the items of sets are hashable, and are kept as they are.
class Copier {
 public:
  Copier(Vm& vm, const Dict* forms) : vm_(vm), forms_(forms) {}

  // Empty for a value that cannot change.
  Value changeable_form(Value value) const {
    if (!value.is_object() || value.is<Str>()) return {};
    Value form = plain_form(vm_, value, forms_);
    bool is_container = form.is<List>() || form.is<Dict>() || form.is<Set>() ||
                        form.is<ByteArray>() || (form.is<Tuple>() && form.as<Tuple>()->size > 0);
    return is_container ? form : Value();
  }

  Result<Value> copy(Value root) {
    TRY(replace(root));
    while (!unfinished_.empty()) {
      Value next = unfinished_.pop();
      if (const Dict* dict = next.as<Dict>()) {
        for (Dict::Entry& entry : *dict) TRY(replace(entry.value));
      }
      for (const Value& item : items_of(next)) TRY(replace(const_cast<Value&>(item)));
    }
    return root;
  }

 private:
  Status replace(Value& place) {
    TRY(vm_.charge());
    Value form = changeable_form(place);
    if (form.is_empty()) return {};
    if (copies_ == nullptr) copies_ = TRY(Dict::make(vm_));
    HashedKey key{place, static_cast<int64_t>(place.bits() >> 4), true};
    if (const Dict::Entry* known = TRY(copies_->find(vm_, key))) {
      place = known->value;
      return {};
    }
    place = TRY(shallow_copy(form));
    TRY(copies_->add(vm_, key, place));
    return unfinished_.push(place);
  }

  Result<Value> shallow_copy(Value form) {
    if (const Dict* dict = form.as<Dict>()) return dict->copy(vm_);
    if (const ByteArray* array = form.as<ByteArray>()) return ByteArray::make(vm_, array->bytes());
    if (form.is<List>()) return List::make(vm_, items_of(form));
    if (form.is<Tuple>()) return Tuple::make(vm_, items_of(form));
    Set* set = TRY(vm_.make<Set>());
    TRY(set->merge(vm_, *form.as<Set>()));
    return set;
  }

  Vm& vm_;
  const Dict* forms_;
  Dict* copies_ = nullptr;  // by the original's address
  Vec<Value, 8> unfinished_{vm_.meter()};
};

}  // namespace

Status keep_arguments(Vm& vm, ToolCall& call) {
  Copier copier(vm, call.forms);
  TRY(vm.charge(call.arguments->size + (call.keywords != nullptr ? call.keywords->size() : 0)));
  bool may_change = false;
  for (Value argument : call.arguments->items())
    may_change |= !copier.changeable_form(argument).is_empty();
  if (call.keywords != nullptr) {
    for (const Dict::Entry& entry : *call.keywords)
      may_change |= !copier.changeable_form(entry.value).is_empty();
  }
  if (!may_change) return {};
  call.arguments = TRY(copier.copy(call.arguments)).as<Tuple>();
  call.keywords = TRY(copier.copy(call.keywords)).as<Dict>();
  return {};
}

}  // namespace cloche
