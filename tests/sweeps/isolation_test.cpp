// What one sandbox can reach of the library that all sandboxes share, and what it can do to it.
#include <algorithm>
#include <map>

#include "builtins/library.h"
#include "harness.h"
#include "vm/machine.h"

namespace cloche::sweeps {
namespace {

bool is_private(std::string_view module) {
  return (module.starts_with('_') && module != "__future__") || module.find("._") != module.npos;
}

std::vector<const ModuleSpec*> all_modules() {
  const Library& library = builtin_library();
  std::vector<const ModuleSpec*> specs(library.native_modules.begin(),
                                       library.native_modules.end());
  for (const ModuleSpec& spec : *library.source_modules) specs.push_back(&spec);
  return specs;
}

// A session that has run reaching.py.
struct Explorer {
  VirtualHost host;
  api::Session session{host};

  Explorer() {
    api::Builder build = session.builder();
    api::Value public_names = build.list();
    api::Value private_names = build.list();
    for (const ModuleSpec* spec : all_modules()) {
      build.add(is_private(spec->name) ? private_names : public_names, build.str(spec->name));
    }
    session.set("PUBLIC_MODULES", public_names);
    session.set("PRIVATE_MODULES", private_names);
    evaluate(read_file("sweeps/reaching.py"));
  }

  api::Value evaluate(std::string_view source) {
    require_to_run(session, host, source);
    return session.value();
  }

  std::vector<std::string> survey() {
    std::vector<std::string> lines;
    for (api::Value line : evaluate("survey()")) lines.emplace_back(line.as_text());
    return lines;
  }
};

// What no script may hold, by its bits.
std::map<uint64_t, std::string> list_secrets() {
  // The other private modules also hold public functions, for modules written in Python to export.
  constexpr std::string_view kPrimitives[] = {"_classes",    "_containers", "_core",
                                              "_exceptions", "_generators", "_iterators",
                                              "_plain_data", "_reductions", "_syntax"};
  Machine vm(builtin_library(), nullptr);
  std::map<uint64_t, std::string> secrets;
  for (const ModuleSpec* spec : all_modules()) {
    std::string name(spec->name);
    Result<Module*> loaded = load_module(vm, *spec);
    REQUIRE_MESSAGE(loaded.ok(), name);
    const Module* module = loaded.take();
    if (is_private(name)) secrets[Value(module).bits()] = "the module " + name;
    if (is_private(name) || module->globals != module->dict) {
      secrets[Value(module->globals).bits()] = "the globals of " + name;
    }
    if (std::ranges::find(kPrimitives, name) == std::end(kPrimitives)) continue;
    for (const Dict::Entry& entry : *module->dict) {
      // The library's generic classes have this one as their __class_getitem__.
      if (!entry.value.is<Builtin>() || entry.key.as<Str>()->view() == "generic_alias") continue;
      secrets[entry.value.bits()] = name + "." + std::string(entry.key.as<Str>()->view());
    }
  }
  return secrets;
}

TEST_SUITE("isolation") {
  TEST_CASE("no sandbox sees what another has done to the library") {
    std::vector<std::string> before = Explorer().survey();
    Explorer vandal;
    CHECK(vandal.evaluate("tamper()").as_int() > 0);
    std::vector<std::string> after = Explorer().survey();
    REQUIRE(after.size() == before.size());
    for (size_t i = 0; i < after.size(); ++i) CHECK(after[i] == before[i]);
  }

  TEST_CASE("no script reaches a private module, the library's globals or a primitive") {
    std::map<uint64_t, std::string> secrets = list_secrets();
    Explorer explorer;
    api::Value reached = explorer.evaluate("reach([*modules(), *loot()])");
    CHECK(reached.size() > 1000);
    for (api::Value pair : reached) {
      auto found = secrets.find(pair[1].identity());
      if (found == secrets.end()) continue;
      FAIL_CHECK(std::string(pair[0].as_text()), " is ", found->second);
    }
  }
}

}  // namespace
}  // namespace cloche::sweeps
