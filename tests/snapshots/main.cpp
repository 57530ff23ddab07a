// The stored snapshots, and the library's names.
//
//   snapshot_tests finish FOLDER       loads each snapshot, finishes it, and compares the output
//   snapshot_tests damage FOLDER STEP  changes every STEP-th byte of each, then loads and runs it
//   snapshot_tests write FOLDER        saves each script that has no snapshot yet
//   snapshot_tests names               lists what later releases must keep
#include <iostream>
#include <set>

#include "builtins/library.h"
#include "scenario.h"
#include "snapshot/names.h"
#include "vm/machine.h"

namespace cloche::stored {
namespace {

using api::Progress;

// Empty if both the cell under way and the next one finish.
std::string finish(Host& host, api::Session& session, const Scenario& scenario) {
  if (host.finish(session) == Progress::Finished) session.start(scenario.next_cell);
  if (host.finish(session) == Progress::Finished) return {};
  return std::string(session.error().traceback).append(session.error().message);
}

// What the script prints after loading, or what went wrong.
std::string output_of(const Scenario& scenario, std::string_view bytes) {
  Host host;
  api::Loaded loaded = api::Session::load(host, bytes, {.tools = kTools});
  std::string fault =
      loaded.error ? loaded.error->message : finish(host, *loaded.session, scenario);
  return host.printed + fault;
}

bool finishes(const Scenario& scenario) {
  std::string printed = output_of(scenario, read(scenario.beside(".snapshot")));
  if (!printed.empty() && printed == read(scenario.beside(".out"))) return true;
  std::cout << "FAILED " << scenario.path << "\n" << printed << "\n";
  return false;
}

// Says which native types no stored snapshot has.
bool covers_every_type(const std::vector<Scenario>& scenarios) {
  std::string all;
  for (const Scenario& scenario : scenarios) all += read(scenario.beside(".snapshot"));
  bool is_covered = true;
  Machine vm(builtin_library(), nullptr);
  auto look_for = [&](std::string_view name, Value value) {
    const Type* type = value.as<Type>();
    if (type == nullptr || type->spec == nullptr || type->spec->layout.archive == nullptr ||
        name.substr(1) != snapshot::type_name(*type->spec)) {
      return;
    }
    // Its one object is saved by name.
    if (name == ":functools._PlaceholderType") return;
    if (all.find(static_cast<char>(name.size() - 1) + std::string(name.substr(1))) != all.npos)
      return;
    std::cout << "FAILED: no stored snapshot has a " << name.substr(1) << "\n";
    is_covered = false;
  };
  return snapshot::for_each_name(vm, look_for).ok() && is_covered;
}

// What a script can get hold of through `object`, other than through a native type.
std::vector<Value> parts_of(Value object) {
  std::vector<Value> parts(items_of(object).begin(), items_of(object).end());
  if (const Dict* dict = object.as<Dict>()) {
    for (const Dict::Entry& entry : *dict) parts.insert(parts.end(), {entry.key, entry.value});
  } else if (const AnySet* set = object.as<AnySet>()) {
    for (const AnySet::Entry& entry : set->table) parts.push_back(entry.key);
  } else if (const Type* type = object.as<Type>()) {
    parts = {type->mro, type->metatype, type->dict};
  } else if (const Instance* instance = object.as<Instance>()) {
    parts.assign(instance->slots, instance->slots + instance->shape->count);
    parts.insert(parts.end(), {&instance->type(), instance->payload});
  } else if (const Function* function = object.as<Function>()) {
    parts.assign(function->cells().begin(), function->cells().end());
    parts.insert(parts.end(), {function->defaults, function->keyword_defaults, function->dict});
  } else if (const Method* method = object.as<Method>()) {
    parts = {method->function, method->self};
  } else if (const Cell* cell = object.as<Cell>()) {
    parts = {cell->value};
  }
  return parts;
}

// Whether a key's hash depends on the order in which its module made things.
bool has_passing_hash(Vm& vm, Value key) {
  if (const Function* function = key.as<Function>()) {
    return function->code->qualified_name->view().find('<') != std::string_view::npos;
  }
  if (key.is<Instance>()) {
    return vm.type_of(key).slot(vm, Slot::Hash) == vm.type(CoreType::Object).slot(vm, Slot::Hash);
  }
  return std::ranges::any_of(items_of(key), [&](Value item) { return has_passing_hash(vm, item); });
}

// A loaded session keeps the id() that such a key had, and would not find it in a later library.
bool has_lasting_keys(Vm& vm, Value table) {
  auto passes = [&](const auto& entry) { return has_passing_hash(vm, entry.key); };
  if (const Dict* dict = table.as<Dict>()) return std::ranges::none_of(dict->entries(), passes);
  return !table.is<AnySet>() || std::ranges::none_of(table.as<AnySet>()->table, passes);
}

// What has no name is saved as a copy, which will not do for an object that is told by identity.
bool names_every_identity() {
  Machine vm(builtin_library(), nullptr);
  std::vector<std::pair<std::string, Value>> pending;
  auto add = [&](std::string_view name, Value value) { pending.emplace_back(name, value); };
  bool holds = snapshot::for_each_name(vm, add).ok();
  std::set<const Object*> seen;
  while (!pending.empty()) {
    auto [name, value] = pending.back();
    pending.pop_back();
    if (!value.is_object() || !seen.insert(value.object()).second) continue;
    bool has_identity = value.is<Type>() || (value.is<Instance>() && has_passing_hash(vm, value)) ||
                        value.is<Builtin>() || value.is<Module>();
    if (has_identity && snapshot::name_of(*value.object()).empty()) {
      std::cout << "FAILED: a " << vm.type_of(value).name->view() << " inside " << name
                << " has no name\n";
      holds = false;
    }
    if (!has_lasting_keys(vm, value)) {
      std::cout << "FAILED: a key inside " << name << " is hashed by a number that may change\n";
      holds = false;
    }
    for (Value part : parts_of(value)) add(name, part);
  }
  return holds;
}

bool write(const Scenario& scenario) {
  if (std::filesystem::exists(scenario.beside(".snapshot"))) return true;
  Host host;
  if (scenario.source.starts_with("# Saved between time slices")) host.wish = Host::Poll::Yield;
  api::Session session(host, {.now = 0, .seed = 1});
  for (const api::ToolSpec& tool : kTools) session.add_tool(tool.name, tool.kind);
  session.add_error("Refused");
  session.start(scenario.source, {.last_value = api::LastValue::Drop});
  while (session.advance() == Progress::Waiting &&
         std::ranges::count(session.calls(), "pause", &api::Call::name) == 0) {
    host.serve(session);
  }
  std::string bytes = session.dump().bytes;
  // What is expected comes from the session that was never loaded, unless it has a handle to lose.
  bool loses_handles = !session.dump().dropped.empty();
  host.printed.clear();
  std::string fault = finish(host, session, scenario);
  if (!fault.empty()) {
    std::cout << "FAILED " << scenario.path << "\n" << fault << "\n";
    return false;
  }
  std::ofstream(scenario.beside(".snapshot"), std::ios::binary) << bytes;
  std::ofstream(scenario.beside(".out"), std::ios::binary)
      << (loses_handles ? output_of(scenario, bytes) : host.printed);
  return finishes(scenario);
}

// A crash is the failure. So that the test cannot pass idly, some changes must load and some not.
bool survives_damage(const Scenario& scenario, size_t step) {
  constexpr api::Limits kLimits{
      .memory = 8 << 20, .output = 1 << 16, .tool_calls = 100, .steps = 100'000};
  std::string graph = graph_of(read(scenario.beside(".snapshot")));
  size_t loaded_count = 0;
  size_t refused_count = 0;
  std::cout << scenario.path.filename().string() << std::flush;
  for (size_t at = 0; at < graph.size(); at += step) {
    char original = graph[at];
    // The next and previous number, the next and previous object, an empty value, None, and more.
    for (int changed : {original + 1, original - 1, original + 4, original - 4, 3, 7, 0, 127}) {
      graph[at] = static_cast<char>(changed);
      Host host;
      api::Loaded loaded = api::Session::load(host, snapshot::seal({.graph = graph}, {}),
                                              {.session = {kLimits}, .tools = kTools});
      ++(loaded.session ? loaded_count : refused_count);
      if (!loaded.session) continue;
      loaded.session->add_error("Refused");
      finish(host, *loaded.session, scenario);
      loaded.session->dump();
    }
    graph[at] = original;
  }
  std::cout << ": " << loaded_count << " ran, " << refused_count << " refused\n";
  return loaded_count > 0 && refused_count > 0;
}

// After a space each: how many arguments a function needs, and its positional parameters.
std::string parameters_of(Value value) {
  std::string text;
  if (const Builtin* builtin = value.as<Builtin>()) {
    text = " " + std::to_string(builtin->required);
    for (const Builtin::Parameter& each : builtin->parameters)
      text.append(" ").append(each.name->view());
  } else if (const Function* function = value.as<Function>()) {
    uint32_t count = function->code->shape.positional;
    text = " " +
           std::to_string(count - (function->defaults != nullptr ? function->defaults->size : 0));
    for (const Str* name : function->code->local_names.span().first(count))
      text.append(" ").append(name->view());
  }
  return text;
}

// The attributes that a method stores are the fields of its class's instances.
bool list_names() {
  Machine vm(builtin_library(), nullptr);
  std::set<std::string> names;
  auto add = [&](std::string_view name, Value value) {
    names.emplace(name);
    // A script's subclass saves the whole order.
    if (const Type* type = value.as<Type>(); type != nullptr && snapshot::name_of(*type) == name) {
      std::string order = ":<order=" + std::string(type->metatype->name->view());
      for (Value ancestor : type->mro->items().subspan(1))
        order.append(",").append(ancestor.as<Type>()->name->view());
      names.insert(std::string(name) + order + ">");
    }
    const Function* function = value.as<Function>();
    if (function == nullptr || std::ranges::count(name, ':') != 2) return;
    for (Instruction word : function->code->instructions) {
      if (op_of(word) != Op::StoreAttr) continue;
      std::string owner(name.substr(0, name.rfind(':')));
      names.insert(owner + ":." +
                   std::string(function->code->site_names[argument_of(word)]->view()));
    }
  };
  std::vector<std::pair<std::string, Value>> all;
  auto collect = [&](std::string_view name, Value value) { all.emplace_back(name, value); };
  if (!snapshot::for_each_name(vm, collect).ok()) return false;
  for (const auto& [name, value] : all) {
    add(name, value);
    std::string parameters = parameters_of(value);
    if (!parameters.empty() && snapshot::name_of(*value.object()) == name)
      names.insert(name + parameters);
  }
  for (const std::string& name : names) std::cout << name << "\n";
  return true;
}

bool run(const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments[0] == "names") return list_names();
  if (arguments.size() < 2) return false;
  const std::string& verb = arguments[0];
  std::vector<Scenario> scenarios = Scenario::all_under(arguments[1]);
  bool has_passed = !scenarios.empty();
  for (const Scenario& scenario : scenarios) {
    if (verb == "damage" && arguments.size() == 3) {
      has_passed &= survives_damage(scenario, std::stoul(arguments[2]));
    } else {
      has_passed &= verb == "write" ? write(scenario) : verb == "finish" && finishes(scenario);
    }
  }
  return (verb != "finish" || (covers_every_type(scenarios) && names_every_identity())) &&
         has_passed;
}

}  // namespace
}  // namespace cloche::stored

int main(int count, char** arguments) {
  return cloche::stored::run({arguments + 1, arguments + count}) ? 0 : 1;
}
