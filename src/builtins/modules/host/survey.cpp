#include "builtins/modules/host/survey.h"

#include "builtins/modules/host/dates.h"
#include "builtins/modules/host/exchange.h"
#include "builtins/types/bytearray.h"
#include "builtins/types/number_methods.h"

namespace cloche {

namespace {

bool is_plain(Value value) {
  if (!value.is_object()) {
    return value.is_small_int() || value.is_small_float() || value.is_none() || value.is_bool();
  }
  switch (value.object()->kind) {
    case Kind::Float:
    case Kind::BigInt:
    case Kind::Str:
    case Kind::Bytes:
    case Kind::Tuple:
    case Kind::List:
    case Kind::Dict:
    case Kind::Set:
    case Kind::FrozenSet:
      return true;
    default:
      if (const Handle* handle = value.as<Handle>()) return !handle->is_dropped();
      return value.is<Complex>() || value.is<ByteArray>();
  }
}

// A breadth-first walk. It borrows the collector's marks, which are clear between instructions.
class Survey {
 public:
  Survey(Vm& vm, const Dict* forms) : vm_(vm), forms_(forms) {}
  ~Survey() {
    for (Object* object : reached_) {
      if (!object->frozen()) object->mark = Mark::None;
    }
  }

  Result<List*> run(Values roots) {
    for (Value root : roots) TRY(reach(root));
    for (size_t next = 0; next < reached_.size(); ++next) TRY(visit(reached_[next]));
    return formless_;
  }

 private:
  // Making a host object costs several steps' time.
  static constexpr uint64_t kStepsPerItem = 8;

  Status reach(Value value) {
    if (value.is_empty()) return {};
    TRY(vm_.charge(kStepsPerItem));
    if (!value.is_object()) return is_plain(value) ? Status{} : add_formless(value);
    Object* object = value.object();
    if (object->mark == Mark::Reached) return {};
    if (object->frozen()) {
      if (value.is<Str>()) return {};
      TRY(vm_.charge(frozen_.size()));
      for (const Object* known : frozen_) {
        if (known == object) return {};
      }
      TRY(frozen_.push(object));
    }
    TRY(reached_.push(object));
    if (!object->frozen()) object->mark = Mark::Reached;
    return {};
  }

  Status visit(Value object) {
    Value value = plain_form(vm_, object, forms_);
    if (value.is_empty()) {
      Value form = find_form(vm_, object, forms_);
      return form.is_empty() ? add_formless(object) : reach(form);
    }
    if (const Dict* dict = value.as<Dict>()) {
      for (const Dict::Entry& entry : *dict) {
        TRY(reach(entry.key));
        TRY(reach(entry.value));
      }
    } else if (const AnySet* set = value.as<AnySet>()) {
      TRY(vm_.charge(set->table.size() - set->size()));
      for (const AnySet::Entry& entry : set->table) TRY(reach(entry.key));
    } else if (value.is<List>() || value.is<Tuple>()) {
      for (Value item : items_of(value)) TRY(reach(item));
    } else if (const Str* text = value.as<Str>()) {
      return count_text(text->view());
    } else if (std::string_view bytes; get_bytes(value, bytes)) {
      return count_text(bytes);
    } else if (const BigInt* number = value.as<BigInt>()) {
      return vm_.charge(number->size);
    } else if (const dates::Moment* moment = moment_of(value)) {
      return visit(moment->zone);
    } else if (const auto* zone = value.as<dates::FixedZone>(); zone != nullptr && zone->name) {
      return count_text(zone->name->view());
    }
    return {};
  }

  // Strings may share their bytes here, but will not in the host.
  Status count_text(std::string_view text) {
    text_bytes_ += text.size();
    if (text_bytes_ > vm_.meter().memory_limit()) return vm_.meter().stop(Stop::Memory);
    return vm_.charge_bytes(text.size());
  }

  Status add_formless(Value value) {
    if (formless_ == nullptr) formless_ = TRY(List::make(vm_));
    return formless_->items.push(vm_, value);
  }

  Vm& vm_;
  const Dict* forms_;
  Vec<Object*, 16> reached_{vm_.meter()};
  Vec<const Object*, 4> frozen_{vm_.meter()};
  List* formless_ = nullptr;
  uint64_t text_bytes_ = 0;
};

// Out of line, so that the check for scalars alone sets up no Survey.
[[gnu::noinline]] Result<List*> run_survey(Vm& vm, Values roots, const Dict* forms) {
  return Survey(vm, forms).run(roots);
}

}  // namespace

Value find_form(Vm& vm, Value value, const Dict* forms) {
  if (forms == nullptr) return {};
  Result<Value> id = identity(vm, value);
  if (!id.ok()) return {};
  Result<Dict::Entry*> entry = forms->find(vm, id.take());
  return entry.ok() && entry.take() != nullptr ? entry.take()->value : Value();
}

Value plain_form(Vm& vm, Value value, const Dict* forms) {
  if (is_plain(unwrap(value)) || is_plain_date(value)) return unwrap(value);
  Value form = find_form(vm, value, forms);
  if (form.is_empty()) return {};
  return form.is<Dict>() || form.is<List>() || is_plain_date(form) ? unwrap(form) : Value();
}

Result<List*> survey(Vm& vm, Values roots, const Dict* forms) {
  bool is_trivial = true;
  for (Value root : roots) is_trivial = is_trivial && !root.is_object() && is_plain(root);
  if (is_trivial) return static_cast<List*>(nullptr);
  return run_survey(vm, roots, forms);
}

}  // namespace cloche
