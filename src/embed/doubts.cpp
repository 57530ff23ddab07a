#include "embed/doubts.h"

#include "vm/internal.h"

namespace cloche {

namespace {

constexpr Exc kErrors[] = {Exc::ImportError, Exc::ImportError, Exc::AttributeError, Exc::NameError,
                           Exc::TypeError};

// The name that the import whose intrinsic is loaded at `position` asks for.
const Str& imported_name(const Code& code, uint32_t position) {
  while (op_of(code.instructions[position]) != Op::LoadConst) ++position;
  return *code.constants[argument_of(code.instructions[position])].as<Str>();
}

[[gnu::noinline]] Status doubt_imports_in(Vm& vm, const NestedCode& unit, Doubts& doubts) {
  const Code& code = unit.code;
  Module* module = nullptr;
  for (uint32_t at = 0; at < code.instructions.size(); ++at) {
    if (op_of(code.instructions[at]) != Op::LoadIntrinsic) continue;
    auto intrinsic = static_cast<Intrinsic>(argument_of(code.instructions[at]));
    if (intrinsic == Intrinsic::ImportModule) {
      Value error;
      const Str* name = &imported_name(code, at);
      module = TRY(try_import(vm, *name, error));
      if (module != nullptr) continue;
      // `import a.b` asks for both, and both lack `a`.
      if (const Str* wanted = exception_state(error)->wanted.as<Str>()) name = wanted;
      TRY(doubts.add(Doubts::Kind::Module, unit, at, error, *name));
    } else if (intrinsic == Intrinsic::ImportFrom && module != nullptr) {
      const Str& name = imported_name(code, at);
      if (TRY(peek_attribute(vm, *module, name)).is_empty()) {
        TRY(doubts.add(Doubts::Kind::Export, unit, at, module, name));
      }
    }
  }
  return vm.charge_bytes(code.instructions.size());
}

}  // namespace

Status Doubts::add(Kind kind, const NestedCode& unit, uint32_t position, Value subject,
                   const Str& name) {
  if (list_ != nullptr && list_->items.size() == kMost) return {};
  if (TRY(is_guarded(vm_, unit, position, kErrors[static_cast<size_t>(kind)]))) return {};
  bool is_attribute = kind == Kind::Export || kind == Kind::Attribute;
  if (is_attribute && TRY(may_set_attribute(vm_, unit.top_level(), name))) return {};

  if (list_ == nullptr) list_ = TRY(List::make(vm_));
  Value number = Value::small_int(static_cast<int>(kind));
  uint32_t line = unit.code.line_at(position);
  for (Value item : list_->items) {
    const Tuple& earlier = *item.as<Tuple>();
    Traceback& place = *earlier.at(1).as<Traceback>();
    if (earlier.at(0) != number || earlier.at(3).as<Str>()->view() != name.view()) continue;
    if (is_attribute ? earlier.at(2) != subject : kind == Kind::Call && place.line != line)
      continue;
    if (line < place.line) {
      place.code = &unit.code;
      place.line = line;
    }
    return {};
  }
  Traceback* place = TRY(vm_.make<Traceback>());
  place->code = &unit.code;
  place->line = line;
  return list_->items.push(vm_, TRY(Tuple::of(vm_, {number, place, subject, &name})));
}

Result<Module*> try_import(Vm& vm, const Str& name, Value& error) {
  Result<Module*> module = import_module(vm, name.view());
  if (module.ok()) return module;
  error = vm.raised();
  if (!vm.catch_exception(Exc::ImportError)) return Failure{};
  return nullptr;
}

Result<Value> peek_attribute(Vm& vm, const Module& module, const Str& name) {
  const Dict* overlay = module.frozen() ? vm.find_overlay(module) : nullptr;
  if (Value assigned = overlay != nullptr ? overlay->get(name) : Value(); !assigned.is_empty()) {
    return assigned.is_missing() ? Value() : assigned;
  }
  if (Value own = module.dict->get(name); !own.is_empty()) return own;
  // A script may have given one of the host's namespaces a __getattr__.
  if (!module.frozen())
    return module.dict->get(*"__getattr__"_s).is_empty() ? Value() : Value::none();

  Text path(vm.meter());
  for (std::string_view part : {module.name->view(), std::string_view("."), name.view()}) {
    TRY(path.add(part));
  }
  if (!name.view().starts_with('_') && vm.library().find_module(path.view()) != nullptr) {
    return Value(TRY(import_for_library(vm, path.view())));
  }
  for (Value listed : listed_names(module)) {
    if (listed.as<Str>()->view() == name.view()) return Value::none();
  }
  return Value();
}

Values listed_names(const Module& module) {
  Value listed = module.frozen() ? module.dict->get(*"__all__"_s) : Value();
  return listed.is<List>() || listed.is<Tuple>() ? items_of(listed) : Values();
}

Status doubt_imports(Vm& vm, const Code& top_level, Doubts& doubts) {
  return for_each_unit({top_level},
                       [&](const NestedCode& unit) { return doubt_imports_in(vm, unit, doubts); });
}

}  // namespace cloche
