#include "snapshot/names.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "builtins/library.h"
#include "builtins/modules/re/objects.h"
#include "vm/number.h"

namespace cloche::snapshot {
namespace {

constexpr char kSeparator = ':';

// --- Builtin types ---

// Every TypeSpec that the tables lead to. Listing them builds none.
class Catalogue {
 public:
  static const Catalogue& instance() {
    static const auto* const kCatalogue = new Catalogue(builtin_library());
    return *kCatalogue;
  }

  std::map<std::string_view, const TypeSpec*> by_name;
  std::unordered_map<const TypeSpec*, std::string_view> names;

 private:
  explicit Catalogue(const Library& library) {
#define X(name) add(*library.core_types[static_cast<size_t>(CoreType::name)]);
    CLOCHE_CORE_TYPES(X)
#undef X
#define X(name, base) add(library.exceptions[static_cast<size_t>(Exc::name)]);
    CLOCHE_EXCEPTIONS(X)
#undef X
    for (const ModuleSpec* module : library.native_modules) add(module->members);
  }

  void add(const TypeSpec& spec, std::string_view name = {}) {
    if (name.empty()) name = spec.name;
    if (!names.emplace(&spec, name).second) return;
    // A second type of one name needs another in its unexported() row.
    CLOCHE_CHECK(by_name.emplace(name, &spec).second);
    add(spec.members);
  }

  void add(Members members) {
    for (const Member& member : std::span(members.data, members.size)) {
      if (member.role == Member::Role::Include) add(*member.included);
      if (member.role == Member::Role::Type) add(*member.type);
      if (member.role == Member::Role::Unexported) add(*member.type, member.signature);
    }
  }
};

// --- Steps ---

using VisitMember = std::function<void(std::string_view step, Value member)>;

void for_each_entry(const Dict* dict, const VisitMember& visit) {
  if (dict == nullptr) return;
  for (const Dict::Entry& entry : *dict) {
    const Str* key = entry.key.as<Str>();
    if (key != nullptr && key->view().find(kSeparator) == std::string_view::npos) {
      visit(key->view(), entry.value);
    }
  }
}

void for_each_attribute(const Instance& instance, const VisitMember& visit) {
  if (instance.shape->is_dictionary()) {
    for (Value table : std::span(instance.slots, 2)) for_each_entry(table.as<Dict>(), visit);
    return;
  }
  for (const Shape* shape = instance.shape; shape->count > 0; shape = shape->parent) {
    visit(shape->name->view(), instance.slots[shape->count - 1]);
  }
}

// Some of the members are empty.
void for_each_member(Value owner, const VisitMember& visit) {
  if (const Module* module = owner.as<Module>()) {
    visit("<globals>", module->globals);
    for_each_entry(module->globals, visit);
  } else if (const Type* type = owner.as<Type>()) {
    visit("<constructor>", type->constructor);
    for_each_entry(type->dict, visit);
    if (type->spec == nullptr) visit("<base>", type->bases->at(0));
  } else if (const Builtin* builtin = owner.as<Builtin>()) {
    visit("<setter>", builtin->setter);
  } else if (const Instance* instance = owner.as<Instance>()) {
    visit("<payload>", instance->payload);
    visit("<class>", &instance->type());
    for_each_attribute(*instance, visit);
  } else if (const Function* function = owner.as<Function>()) {
    for_each_entry(function->dict, visit);
  } else if (const Property* property = owner.as<Property>()) {
    visit("fget", property->getter);
    visit("fset", property->setter);
    visit("fdel", property->deleter);
  } else if (const ClassMethod* class_method = owner.as<ClassMethod>()) {
    visit("__func__", class_method->function);
  } else if (const StaticMethod* static_method = owner.as<StaticMethod>()) {
    visit("__func__", static_method->function);
  }
}

// Modules and builtin types, which are named for themselves and never as members.
bool is_root(Value value) {
  return value.is<Module>() || (value.is<Type>() && value.as<Type>()->spec != nullptr);
}

// A pattern is copied, since a saved match must find the groups that it had.
bool may_have_name(Value value) {
  if (value.is<re::Pattern>()) return false;
  if (const Str* text = value.as<Str>()) return text->size > 1;
  return value.is_object() && !value.is<Bytes>() && !value.is<BigInt>() &&
         !value.is<ExceptionState>() && value != Tuple::empty();
}

// --- The index ---

// Each object has the shortest name in the module that made it. That is the first to have it, since
// a module is finished after those that it imports, so no name depends on what else a process uses.
class Index {
 public:
  static Index& instance() {
    static auto* const kIndex = new Index;
    return *kIndex;
  }

  void update() {
    std::scoped_lock lock(mutex_);
    // Read first, so that every type which these modules use is seen to be built.
    const ModuleSpec* latest = latest_module();
    std::erase_if(unbuilt_, [this](const auto& row) {
      Type* built = __atomic_load_n(&row.second->built, __ATOMIC_ACQUIRE);
      if (built != nullptr) add(*built, kSeparator + std::string(row.first));
      return built != nullptr;
    });
    std::vector<const ModuleSpec*> fresh;
    for (const ModuleSpec* spec = latest; spec != latest_; spec = spec->built_after)
      fresh.push_back(spec);
    for (; !fresh.empty(); fresh.pop_back())
      add(*fresh.back()->built, std::string(fresh.back()->name));
    latest_ = latest;
  }

  std::string_view name_of(const Object& frozen) {
    std::scoped_lock lock(mutex_);
    auto found = names_.find(&frozen);
    return found != names_.end() ? found->second : std::string_view();
  }

  void for_each(const VisitMember& visit) {
    std::scoped_lock lock(mutex_);
    for (const auto& [object, name] : names_) {
      Value owner = object;
      if (!owner.is<Str>()) visit(name, owner);
      if (!owner.is<Module>() && !owner.is<Type>()) continue;
      for_each_member(owner, [&, &prefix = name](std::string_view step, Value member) {
        if (!member.is_empty()) visit(prefix + kSeparator + std::string(step), member);
      });
    }
  }

 private:
  Index() : unbuilt_(Catalogue::instance().by_name.begin(), Catalogue::instance().by_name.end()) {}

  void add(const Object& root, std::string name) {
    names_.emplace(&root, std::move(name));
    std::vector<const Object*> owners{&root};
    for (size_t next = 0; next < owners.size(); ++next) {
      const std::string& prefix = names_[owners[next]];
      for_each_member(owners[next], [&](std::string_view step, Value member) {
        if (member.is<Str>() && step.starts_with("__")) return;
        if (!may_have_name(member) || is_root(member) || names_.contains(member.object())) return;
        names_.emplace(member.object(), (prefix + kSeparator).append(step));
        owners.push_back(member.object());
      });
    }
  }

  std::mutex mutex_;
  std::vector<std::pair<std::string_view, const TypeSpec*>> unbuilt_;
  const ModuleSpec* latest_ = nullptr;
  std::unordered_map<const Object*, std::string> names_;
};

std::string_view take_step(std::string_view& name) {
  std::string_view step = name.substr(0, name.find(kSeparator));
  name.remove_prefix(std::min(step.size() + 1, name.size()));
  return step;
}

Result<Value> find_root(Vm& vm, std::string_view& name) {
  if (std::string_view module = take_step(name); !module.empty()) {
    const ModuleSpec* spec = vm.library().find_module(module);
    return spec != nullptr ? TRY(load_module(vm, *spec)) : Value();
  }
  const TypeSpec* spec = find_type(take_step(name));
  return spec != nullptr ? &vm.type(*spec) : Value();
}

}  // namespace

std::string_view type_name(const TypeSpec& spec) {
  const auto& names = Catalogue::instance().names;
  auto found = names.find(&spec);
  return found != names.end() ? found->second : std::string_view();
}

const TypeSpec* find_type(std::string_view name) {
  const auto& specs = Catalogue::instance().by_name;
  auto found = specs.find(name);
  return found != specs.end() ? found->second : nullptr;
}

void index_library() { Index::instance().update(); }

std::string_view name_of(const Object& frozen) { return Index::instance().name_of(frozen); }

Result<Object*> find_named(Vm& vm, std::string_view name) {
  constexpr uint64_t kStepsPerSearch = 256;
  Value found = TRY(find_root(vm, name));
  while (!name.empty() && !found.is_empty()) {
    TRY(vm.charge(kStepsPerSearch));
    std::string_view wanted = take_step(name);
    for_each_member(std::exchange(found, {}), [&](std::string_view step, Value member) {
      if (step == wanted) found = member;
    });
  }
  return found.is_object() && !found.is<ExceptionState>() ? found.object() : nullptr;
}

Status for_each_name(Vm& vm, const VisitMember& visit) {
  for (const auto& [name, spec] : Catalogue::instance().by_name) vm.type(*spec);
  for (const ModuleSpec* spec : vm.library().native_modules) TRY(load_module(vm, *spec));
  for (const ModuleSpec& spec : *vm.library().source_modules) TRY(load_module(vm, spec));
  index_library();
  Index::instance().for_each(visit);
  return {};
}

}  // namespace cloche::snapshot
