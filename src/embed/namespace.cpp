// A session's globals, and what the host puts there.
#include "builtins/library.h"
#include "embed/sandbox.h"
#include "support/utf8.h"

namespace cloche {

namespace {

// A look-up key that lives on the stack.
Value find_in(const Dict* dict, std::string_view name) {
  if (dict == nullptr || name.size() > Chars::kMaxSize) return {};
  return dict->get(constant_str(name));
}

std::string summary_of(Vm& vm, Value value) {
  std::string summary(vm.type_of(value).name->view().substr(0, 100));
  auto of = [&](size_t size) { return summary + " of " + std::to_string(size); };
  value = unwrap(value);
  if (value.is<List>() || value.is<Tuple>()) return of(items_of(value).size());
  if (const Dict* dict = value.as<Dict>()) return of(dict->size());
  if (const AnySet* set = value.as<AnySet>()) return of(set->size());
  if (const Str* text = value.as<Str>()) return of(text->length);
  if (const Bytes* bytes = value.as<Bytes>()) return of(bytes->size);
  return value.is<Type>() ? "class" : summary;
}

}  // namespace

Result<Dict*> Sandbox::globals() {
  if (globals_ == nullptr) {
    Dict* made = TRY(Dict::make(machine_));
    TRY(made->set(machine_, "__name__"_s, "__main__"_s));
    TRY(made->set(machine_, "__doc__"_s, Value::none()));
    globals_ = made;
  }
  return globals_;
}

Result<Str*> Sandbox::make_str(std::string_view text) {
  if (utf8::valid_prefix(text, utf8::Surrogates::Allowed) != text.size()) return Failure{};
  return Str::make(machine_, text);
}

Value Sandbox::get(std::string_view name) const { return find_in(globals_, name); }

Result<Module*> Sandbox::find_module(std::string_view name) {
  Value found = find_in(namespaces_, name);
  return found.is_empty() ? nullptr : found.as<Module>();
}

// Where the last part of `dotted_name` belongs. Makes the modules on the way there.
Result<Dict*> Sandbox::namespace_for(std::string_view dotted_name) {
  Dict* names = TRY(globals());
  size_t start = 0;
  for (size_t dot; (dot = dotted_name.find('.', start)) != dotted_name.npos; start = dot + 1) {
    Module* module = TRY(find_module(dotted_name.substr(0, dot)));
    if (module == nullptr) {
      if (namespaces_ == nullptr) namespaces_ = TRY(Dict::make(machine_));
      module = TRY(machine_.make<Module>());
      module->name = TRY(make_str(dotted_name.substr(0, dot)));
      module->dict = module->globals = TRY(Dict::make(machine_));
      TRY(module->dict->set(machine_, "__name__"_s, module->name));
      TRY(namespaces_->set(machine_, module->name, module));
    }
    TRY(names->set(machine_, TRY(make_str(dotted_name.substr(start, dot - start))), module));
    names = module->dict;
  }
  return names;
}

Status Sandbox::add_tool(std::string_view name, api::ToolKind kind) {
  Tool* tool = TRY(machine_.make<Tool>());
  tool->name = TRY(make_str(name));
  tool->index = tool_count_;
  tool->is_async = kind == api::ToolKind::Async;
  size_t dot = name.rfind('.');
  Str* last_part = dot == name.npos ? tool->name : TRY(make_str(name.substr(dot + 1)));
  TRY(TRY(namespace_for(name))->set(machine_, last_part, tool));
  TRY(tools_.push(machine_, tool));
  ++tool_count_;
  return {};
}

Type* Sandbox::find_error(std::string_view name) {
  // A snapshot may have put anything there.
  Type* added = find_in(errors_, name).as<Type>();
  if (added != nullptr && added->inherits(machine_.type(Exc::BaseException))) return added;
#define X(exception, base) \
  if (name == #exception) return &machine_.type(Exc::exception);
  CLOCHE_EXCEPTIONS(X)
#undef X
  return nullptr;
}

Result<Instance*> Sandbox::make_error(Type& type, Tuple& args, int depth) {
  constexpr int kDeepestGroup = 32;
  if (!type.inherits(machine_.type(Exc::BaseExceptionGroup))) {
    return make_exception(machine_, type, args);
  }
  const List* described = args.size == 2 && args.at(0).is<Str>() ? args.at(1).as<List>() : nullptr;
  if (described == nullptr || described->items.empty() || depth == kDeepestGroup) return Failure{};
  Vec<Value, 4> members(machine_.meter());
  for (Value item : described->items) {
    TRY(machine_.charge());
    const Tuple* pair = item.as<Tuple>();
    if (pair == nullptr || pair->size != 2) return Failure{};
    const Str* name = pair->at(0).as<Str>();
    Tuple* member_args = pair->at(1).as<Tuple>();
    Type* member = name != nullptr ? find_error(name->view()) : nullptr;
    if (member == nullptr || member_args == nullptr ||
        !member->inherits(machine_.type(Exc::Exception))) {
      return Failure{};
    }
    TRY(members.push(TRY(make_error(*member, *member_args, depth + 1))));
  }
  Dict* details = TRY(Dict::make(machine_));
  TRY(details->set(machine_, "message"_s, args.at(0)));
  TRY(details->set(machine_, "exceptions"_s, TRY(Tuple::make(machine_, members.span()))));
  Tuple* given = TRY(Tuple::of(machine_, {args.at(0), TRY(List::make(machine_, members.span()))}));
  Instance* group = TRY(make_exception(machine_, type, *given));
  exception_state(group)->details = details;
  return group;
}

Status Sandbox::add_error(std::string_view name, std::string_view base_name) {
  Type* base = find_error(base_name);
  if (base == nullptr) return Failure{};
  if (const Type* known = find_in(errors_, name).as<Type>();
      known != nullptr && known->mro->size > 1 && known->mro->at(1) == base)
    return {};
  Str* text = TRY(make_str(name));
  Dict* dict = TRY(Dict::make(machine_));
  TRY(dict->set(machine_, "__module__"_s, "__main__"_s));
  Type* type = TRY(Type::make(machine_, *base->metatype, *text, *TRY(Tuple::of(machine_, {base})),
                              base->mro->items(), *dict, *base->layout));
  if (errors_ == nullptr) errors_ = TRY(Dict::make(machine_));
  TRY(errors_->set(machine_, text, type));
  return TRY(globals())->set(machine_, text, type);
}

std::vector<api::Variable> Sandbox::variables() {
  std::vector<api::Variable> found;
  if (globals_ == nullptr) return found;
  for (const Dict::Entry& entry : *globals_) {
    const Str* name = entry.key.as<Str>();
    if (name == nullptr || entry.value.is_empty() || name->view().starts_with("__")) continue;
    if (entry.value.is<Tool>() || entry.value.is<Module>()) continue;
    if (entry.value == find_in(errors_, name->view())) continue;
    found.push_back({name->view(), summary_of(machine_, entry.value)});
  }
  return found;
}

}  // namespace cloche
