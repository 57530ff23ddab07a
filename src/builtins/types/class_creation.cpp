// type.__new__: from a name, bases and a namespace to a class.
#include "builtins/types/classes.h"
#include "support/scan.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche {
namespace {

// Every class holds its whole mro, so a longer chain of them would take quadratic memory.
constexpr size_t kLongestMro = 2000;

// The C3 merge of the bases' mros and the bases themselves.
class Linearizer {
 public:
  explicit Linearizer(Vm& vm) : vm_(vm), chains_(vm.meter()) {}

  Status run(const Tuple& bases, Vec<Value, 8>& order) {
    for (Value base : bases.items()) TRY(chains_.push(base.as<Type>()->mro->items()));
    TRY(chains_.push(bases.items()));
    while (true) {
      Value next = TRY(choose());
      if (next.is_empty()) return {};
      TRY(order.push(next));
      for (Values& chain : chains_) {
        if (!chain.empty() && chain.front() == next) chain = chain.subspan(1);
      }
    }
  }

 private:
  // The first head that no chain has further back. Empty when all are used up.
  Result<Value> choose() {
    bool any_left = false;
    for (Values chain : chains_) {
      if (chain.empty()) continue;
      any_left = true;
      if (!TRY(is_in_a_tail(chain.front()))) return chain.front();
    }
    if (any_left) return inconsistent();
    return Value();
  }

  Result<bool> is_in_a_tail(Value type) {
    for (Values chain : chains_) {
      TRY(vm_.charge(chain.size() + 1));
      for (size_t i = 1; i < chain.size(); ++i) {
        if (chain[i] == type) return true;
      }
    }
    return false;
  }

  Failure inconsistent() {
    Text names(vm_.meter());
    for (size_t i = 0; i < chains_.size(); ++i) {
      TRY(vm_.charge(i));
      bool skip = chains_[i].empty();
      for (size_t earlier = 0; earlier < i && !skip; ++earlier) {
        skip = !chains_[earlier].empty() && chains_[earlier].front() == chains_[i].front();
      }
      if (skip) continue;
      if (!names.empty()) TRY(names.add(", "));
      TRY(names.add(chains_[i].front().as<Type>()->name->view()));
    }
    return vm_.raise(Exc::TypeError,
                     "Cannot create a consistent method resolution order (MRO) for bases {}",
                     names.view());
  }

  Vm& vm_;
  Vec<Values, 4> chains_;
};

Status find_ancestors(Vm& vm, const Tuple& bases, Vec<Value, 8>& ancestors) {
  for (size_t i = 1; i < bases.size; ++i) {
    TRY(vm.charge(i));
    for (Value earlier : bases.items().first(i)) {
      if (earlier == bases.at(i))
        return vm.raise(Exc::TypeError, "duplicate base class {}", earlier.as<Type>()->name);
    }
  }
  TRY(bases.size == 1 ? ancestors.append(bases.at(0).as<Type>()->mro->items())
                      : Linearizer(vm).run(bases, ancestors));
  if (ancestors.size() < kLongestMro) return {};
  return vm.raise(Exc::RecursionError, "a class may have at most {} ancestors", kLongestMro - 1);
}

// Removes an entry and gives its value, or an empty one.
Result<Value> take(Vm& vm, Dict& dict, const Str& name) {
  Dict::Entry* entry = dict.find(name);
  if (entry == nullptr) return Value();
  Value value = entry->value;
  TRY(dict.remove(vm, *entry));
  return value;
}

template <class Wrapper>
Status wrap_function(Vm& vm, Dict& dict, const Str& name) {
  Dict::Entry* entry = dict.find(name);
  if (entry == nullptr || !entry->value.is<Function>()) return {};
  Wrapper* wrapper = TRY(vm.make<Wrapper>());
  wrapper->function = entry->value;
  entry->value = wrapper;
  return {};
}

Status add_implicit_attributes(Vm& vm, Dict& dict) {
  if (dict.find(*"__module__"_s) == nullptr) {
    const Code* caller = guest_frame(vm).code;
    Value module = caller != nullptr ? caller->globals->get(*"__name__"_s) : Value();
    if (!module.is_empty()) TRY(dict.set(vm, "__module__"_s, module));
  }
  if (dict.find(*"__doc__"_s) == nullptr) TRY(dict.set(vm, "__doc__"_s, Value::none()));
  if (dict.find(*"__eq__"_s) != nullptr && dict.find(*"__hash__"_s) == nullptr)
    TRY(dict.set(vm, "__hash__"_s, Value::none()));
  TRY(wrap_function<StaticMethod>(vm, dict, *"__new__"_s));
  TRY(wrap_function<ClassMethod>(vm, dict, *"__init_subclass__"_s));
  return wrap_function<ClassMethod>(vm, dict, *"__class_getitem__"_s);
}

bool is_identifier(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    bool first = at == 0;
    char32_t point = utf8::next(text, at);
    if (point == '_') continue;
    if (!(first ? unicode::is_identifier_start(point) : unicode::is_identifier_continue(point)))
      return false;
  }
  return !text.empty();
}

// `name` as the body of `owner` would spell it: __x becomes _Owner__x.
Result<Str*> mangle(Vm& vm, const Type& owner, Str& name) {
  std::string_view prefix = owner.name->view();
  if (!name.view().starts_with("__") || name.view().ends_with("__")) return &name;
  size_t start = TRY(skip_while(vm.meter(), prefix, 0, [](char byte) { return byte == '_'; }));
  if (start == prefix.size()) return &name;
  return vm.format_message("_{}{}", {prefix.substr(start), name});
}

Status add_slot(Vm& vm, Type& type, Str& written) {
  Str* name = TRY(mangle(vm, type, written));
  Value taken = type.dict->get(*name);
  if (!taken.is_empty() && !taken.is<SlotMember>())
    return vm.raise(Exc::ValueError, "'{}' in __slots__ conflicts with class variable", name);
  SlotMember* member = TRY(vm.make<SlotMember>());
  member->owner = &type;
  member->name = name;
  member->key = TRY(vm.format_message(".{}", {name}));
  return type.dict->set(vm, name, member);
}

Status add_slots(Vm& vm, Type& type, Value declared) {
  type.instances_have_dict = false;
  for (Value base : type.bases->items())
    type.instances_have_dict |= base.as<Type>()->instances_have_dict;
  Values names = unwrap(declared).is<Str>() ? Values(&declared, 1)
                                            : items_of(TRY(drain(vm, unwrap(declared))));
  for (Value item : names) {
    Str* name = unwrap(item).as<Str>();
    if (name == nullptr)
      return vm.raise(Exc::TypeError, "__slots__ items must be strings, not '{}'",
                      vm.type_of(item));
    TRY(vm.charge(name->size + 1));
    if (!is_identifier(name->view()))
      return vm.raise(Exc::TypeError, "__slots__ must be identifiers");
    if (name->view() == "__dict__") {
      type.instances_have_dict = true;
    } else if (name->view() != "__weakref__") {
      TRY(add_slot(vm, type, *name));
    }
  }
  return {};
}

Status fill_class_cell(Vm& vm, Type& type, Value holder) {
  Cell* cell = holder.as<Cell>();
  if (cell == nullptr)
    return vm.raise(Exc::TypeError, "__classcell__ must be a nonlocal cell, not {}",
                    Value(&vm.type_of(holder)));
  TRY(vm.check_writable(*cell));
  cell->value = &type;
  return {};
}

// Names the properties of `type`, and says whether any other attribute wants to know its name.
Result<bool> name_properties(Vm& vm, const Type& type) {
  bool others = false;
  for (const Dict::Entry& entry : *type.dict) {
    TRY(vm.charge());
    if (Property* property = entry.value.as<Property>()) {
      if (!property->frozen()) property->name = entry.key;
    } else if (!entry.value.is<Function>() && !others) {
      others = !vm.type_of(entry.value).lookup(*"__set_name__"_s).is_empty();
    }
  }
  return others;
}

bool has_subclass_hook(Values ancestors) {
  for (Value ancestor : ancestors) {
    const Type& type = *ancestor.as<Type>();
    if (type.spec == nullptr && type.dict->find(*"__init_subclass__"_s) != nullptr) return true;
  }
  return false;
}

}  // namespace

Result<Type*> most_derived_metaclass(Vm& vm, Type& metatype, const Tuple& bases) {
  Type* winner = &metatype;
  for (Value base : bases.items()) {
    TRY(vm.charge());
    Type& candidate = vm.type_of(base);
    if (winner->inherits(candidate)) continue;
    if (!candidate.inherits(*winner))
      return vm.raise(Exc::TypeError,
                      "metaclass conflict: the metaclass of a derived class must be a "
                      "(non-strict) subclass of the metaclasses of all its bases");
    winner = &candidate;
  }
  return winner;
}

Result<Type*> best_base(Vm& vm, const Tuple& bases) {
  Type* best = nullptr;
  for (Value item : bases.items()) {
    TRY(vm.charge());
    Type* base = item.as<Type>();
    if (base == nullptr) return vm.raise(Exc::TypeError, "bases must be types");
    if (base->spec != nullptr && !base->spec->subclassable)
      return vm.raise(Exc::TypeError, "type '{}' is not an acceptable base type", *base);
    if (best != nullptr && best->layout->inherits(*base->layout)) continue;
    if (best != nullptr && !base->layout->inherits(*best->layout))
      return vm.raise(Exc::TypeError, "multiple bases have instance lay-out conflict");
    best = base;
  }
  return best;
}

Outcome make_class(Vm& vm, Type& metatype, Str& name, Tuple& given_bases, const Dict& attributes,
                   const Dict* keywords) {
  TRY(vm.charge_bytes(name.size));
  if (name.view().find('\0') != std::string_view::npos)
    return vm.raise(Exc::ValueError, "type name must not contain null characters");
  Tuple& bases =
      given_bases.size > 0 ? given_bases : *TRY(Tuple::of(vm, {&vm.type(CoreType::Object)}));
  Type& layout = *TRY(best_base(vm, bases))->layout;
  Vec<Value, 8> ancestors(vm.meter());
  TRY(find_ancestors(vm, bases, ancestors));

  Dict& dict = *TRY(attributes.copy(vm));
  Value qualified_name = TRY(take(vm, dict, *"__qualname__"_s));
  Value cell = TRY(take(vm, dict, *"__classcell__"_s));
  Type& type = *TRY(Type::make(vm, metatype, name, bases, ancestors.span(), dict, layout));
  if (!qualified_name.is_empty()) {
    Str* text = unwrap(qualified_name).as<Str>();
    if (text == nullptr)
      return vm.raise(Exc::TypeError, "type __qualname__ must be a str, not {}",
                      vm.type_of(qualified_name));
    type.qualified_name = text;
  }
  if (Value slots = dict.get(*"__slots__"_s); !slots.is_empty()) TRY(add_slots(vm, type, slots));
  TRY(add_implicit_attributes(vm, dict));
  if (!type.lookup(*"__class__"_s).is<Builtin>()) type.flags |= kOverridesClass;
  if (!cell.is_empty()) TRY(fill_class_cell(vm, type, cell));

  bool wants_names = TRY(name_properties(vm, type));
  if (!wants_names && keywords == nullptr && !has_subclass_hook(ancestors.span())) return &type;
  return vm.defer("_prelude.classes.announce"_library,
                  {&type, Value::boolean(wants_names), or_none(keywords)});
}

}  // namespace cloche
