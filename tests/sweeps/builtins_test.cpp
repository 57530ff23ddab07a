// Calls every builtin in the library's tables with the awkward values of arguments.py.
// CLOCHE_SWEEP_ONLY narrows it to some types and modules: see is_listed().
#include <algorithm>
#include <set>

#include "builtins/library.h"
#include "cloche/program.h"
#include "harness.h"
#include "vm/machine.h"

namespace cloche::sweeps {
namespace {

constexpr api::Limits kSmallLimits{.memory = 4 << 20, .steps = 20'000};
constexpr int kCombinationsPerParameter = 60;

// A type or a module.
struct Owner {
  std::string name;
  const Dict* members;
  const Builtin* constructor = nullptr;

  bool is_private() const { return name.starts_with('_'); }
};

// Every native module, and every builtin type that has been met.
class Catalogue {
 public:
  Catalogue() {
    const Library& library = builtin_library();
    for (const ModuleSpec* spec : library.native_modules) {
      const Module& module = *load_module(vm_, *spec).take();
      owners_.push_back({std::string(spec->name), module.dict});
      for (const Dict::Entry& entry : *module.dict) {
        if (const Type* type = entry.value.as<Type>()) add(*type);
      }
    }
#define X(name) add(vm_.type(CoreType::name));
    CLOCHE_CORE_TYPES(X)
#undef X
  }

  const std::vector<Owner>& owners() const { return owners_; }
  const Type& type_of(Value value) const { return vm_.type_of(value); }

  void add(const Type& type) {
    if (type.spec == nullptr || !types_.insert(&type).second) return;
    owners_.push_back({std::string(type.spec->name) + " type", type.dict, type.constructor});
  }

 private:
  Machine vm_{builtin_library(), nullptr};
  std::vector<Owner> owners_;
  std::set<const Type*> types_;
};

// A parameter, or one more item of *args.
struct Place {
  std::string keyword;  // empty for a positional one
  bool is_required;
};

std::vector<Place> places_of(const Builtin& builtin) {
  std::vector<Place> places;
  for (size_t i = 0; i < builtin.parameters.size(); ++i) {
    const Builtin::Parameter& parameter = builtin.parameters[i];
    std::string name(parameter.name->view());
    if (name.starts_with("**")) {
      places.push_back({"name", false});
    } else if (name.starts_with('*')) {
      places.insert(places.end(), 3, {"", false});
    } else {
      places.push_back({i < builtin.positional ? "" : name, parameter.fallback.is_empty()});
    }
  }
  return places;
}

Value inside(api::Value handle) { return Value::from_bits(handle.identity()); }

// One session that makes many calls. A choice is an index into the script's MAKERS.
class Sweeper {
 public:
  using Choices = std::vector<size_t>;

  explicit Sweeper(Catalogue& catalogue) : catalogue_(catalogue) {
    session_.add_tool("tool");
    session_.add_tool("async_tool", api::ToolKind::Async);
    session_.set("handle", session_.builder().handle(1, "Thing"));
    std::string source = read_file("sweeps/arguments.py");
    require_to_run(session_, host_, source);
    for (api::Value maker : session_.get("MAKERS")) {
      names_.push_back(line_of(source, inside(maker).as<Function>()->code->shape.first_line));
    }
    for (api::Value example : session_.get("EXAMPLES")) meet(inside(example));
    // Scripts cannot name it, but the library passes it around.
    session_.builder().add(session_.get("missing"), session_.builder().none());
    inside(session_.get("missing")).as<List>()->items[0] = Value::missing();
  }

  void sweep(const Owner& owner) {
    is_private_ = owner.is_private();
    attempts_ = successes_ = 0;
    if (owner.constructor != nullptr) sweep(*owner.constructor);
    for (const Dict::Entry& entry : *owner.members) {
      const Builtin* builtin = entry.value.as<Builtin>();
      if (builtin == nullptr) continue;
      sweep(*builtin);
      if (builtin->setter != nullptr) sweep(*builtin->setter);
    }
    CHECK_MESSAGE((attempts_ == 0 || successes_ > 0), "arguments.py has no value for it");
    require_to_run(session_, host_, "print(sorted({'b': 1, 'a': 2}))");
    CHECK(host_.printed == "['a', 'b']\n");
  }

 private:
  // What MAKERS starts with: a value that no parameter has a use for.
  static constexpr size_t kFiller = 0;

  static std::string line_of(std::string_view source, uint32_t line) {
    while (--line > 0) source.remove_prefix(source.find('\n') + 1);
    source = source.substr(0, source.find(",\n"));
    return std::string(source.substr(source.find(':') + 2));
  }

  // Tries every value in each place, behind values that the earlier places accept, and then random
  // combinations of the accepted ones.
  void sweep(const Builtin& builtin) {
    builtin_ = &builtin;
    places_ = places_of(builtin);
    faults_.clear();
    std::vector<Choices> accepted;
    attempt({});
    for (size_t place = 0; place < places_.size(); ++place) {
      Choices taken;
      for (size_t choice = 0; choice < names_.size(); ++choice) {
        Choices choices = pick(accepted, place);
        choices.push_back(choice);
        if (attempt(filled(choices))) taken.push_back(choice);
      }
      if (taken.empty()) taken.push_back(kFiller);
      accepted.push_back(taken);
    }
    for (size_t count = 2; count <= places_.size(); ++count) {
      for (int i = 0; i < kCombinationsPerParameter; ++i) {
        Choices choices = pick(accepted, count);
        if (i % 4 == 0) choices[1 + random_() % (count - 1)] = choices[0];
        attempt(filled(choices));
      }
    }
  }

  Choices pick(const std::vector<Choices>& accepted, size_t count) {
    Choices choices;
    for (size_t i = 0; i < count; ++i)
      choices.push_back(accepted[i][random_() % accepted[i].size()]);
    return choices;
  }

  Choices filled(Choices choices) const {
    while (choices.size() < places_.size() && places_[choices.size()].is_required) {
      choices.push_back(kFiller);
    }
    return choices;
  }

  // Gives false when the call raised a TypeError that is not about a filler.
  bool attempt(const Choices& choices) {
    INFO(describe(choices));
    api::Builder build = session_.builder();
    api::Value arguments = build.list();
    api::Value keywords = build.dict();
    for (size_t i = 0; i < choices.size(); ++i) {
      api::Value choice = build.integer(static_cast<int64_t>(choices[i]));
      const std::string& keyword = places_[i].keyword;
      keyword.empty() ? build.add(arguments, choice)
                      : build.put(keywords, build.str(keyword), choice);
    }
    api::Value call = build.list({build.none(), arguments, keywords});
    inside(call).as<List>()->items[0] = builtin_;
    session_.set("call", call);

    ++attempts_;
    host_.printed.clear();
    session_.start(attempt_, {.limits = kSmallLimits, .last_value = api::LastValue::Drop});
    api::Progress progress = session_.advance();
    if (progress == api::Progress::Failed) report(choices, session_.error().traceback);
    if (progress != api::Progress::Finished) return true;

    std::string_view error = session_.get("error").as_text();
    if (error.starts_with("SystemError") && !is_private_ && !uses_missing(choices)) {
      report(choices, error);
    }
    if (!error.starts_with("TypeError")) ++successes_;
    if (error.empty()) {
      Value result = inside(session_.get("result"));
      if (result.is_empty()) report(choices, "it gave no value");
      if (result.is_missing() && !is_private_ && !uses_missing(choices)) {
        report(choices, "it gave MISSING");
      }
      if (!result.is_empty() && meet(result) && !uses_missing(choices)) {
        names_.push_back(describe(choices));
        require_to_run(session_, host_, "learn(*call)");
      }
    }
    return !error.starts_with("TypeError") || error.find("Filler") != error.npos;
  }

  static bool uses_missing(const Choices& choices) {
    constexpr size_t kMissing = 1;
    return std::ranges::find(choices, kMissing) != choices.end();
  }

  // Gives true for the first value of a builtin type.
  bool meet(Value value) {
    const Type& type = catalogue_.type_of(value);
    catalogue_.add(type);
    return type.spec != nullptr && met_.insert(&type).second;
  }

  std::string describe(const Choices& choices) const {
    std::string text(
        (builtin_->owner != nullptr ? builtin_->owner->name : builtin_->module)->view());
    text.append(".").append(builtin_->name->view()).append("(");
    for (size_t i = 0; i < choices.size(); ++i) {
      if (i != 0) text += ", ";
      if (!places_[i].keyword.empty()) text += places_[i].keyword + "=";
      text += names_[choices[i]];
    }
    return text + ")";
  }

  void report(const Choices& choices, std::string_view fault) {
    if (faults_.emplace(fault).second) FAIL_CHECK(describe(choices), ": ", std::string(fault));
  }

  Catalogue& catalogue_;
  VirtualHost host_;
  api::Session session_{host_};
  api::Program attempt_ = api::Program::compile("attempt(*call)");
  std::mt19937 random_ = seeded_random();
  std::vector<std::string> names_;  // by choice
  std::set<const Type*> met_;

  // Of the owner and the builtin under way.
  bool is_private_ = false;
  size_t attempts_ = 0;
  size_t successes_ = 0;  // attempts that got past the checks of types
  const Builtin* builtin_ = nullptr;
  std::vector<Place> places_;
  std::set<std::string> faults_;
};

// `list` is like "math,str type", or like "-math,str type" for all but those.
bool is_listed(const std::string& name, const std::string& list) {
  bool is_inverted = list.starts_with('-');
  std::string names = "," + list.substr(is_inverted ? 1 : 0) + ",";
  return (names.find("," + name + ",") != std::string::npos) != is_inverted;
}

TEST_SUITE("builtins") {
  TEST_CASE("no builtin crashes or raises SystemError, whatever its arguments") {
    Catalogue catalogue;
    Sweeper sweeper(catalogue);
    const char* only = std::getenv("CLOCHE_SWEEP_ONLY");
    // A call may give a value of a type that no table exports, which joins the list.
    for (size_t i = 0; i < catalogue.owners().size(); ++i) {
      Owner owner = catalogue.owners()[i];
      if (only != nullptr && !is_listed(owner.name, only)) continue;
      INFO(owner.name);
      sweeper.sweep(owner);
    }
  }
}

}  // namespace
}  // namespace cloche::sweeps
