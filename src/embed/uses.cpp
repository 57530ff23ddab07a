// Follows modules and tools through the bytecode of a cell, to the places where they are used.
#include "compiler/opcode_table.h"
#include "embed/doubts.h"
#include "embed/sandbox.h"
#include "support/utf8.h"
#include "vm/internal.h"

namespace cloche {

namespace {

// Whether the instruction at `position` may be part of making globals that no statement names.
bool may_invent_globals(const Code& code, uint32_t position) {
  const Str* operand = name_in(code, code.instructions[position]);
  std::string_view name = operand != nullptr ? operand->view() : "";
  if (name == "vars" || name == "locals") {
    return code.shape.scope == ScopeKind::Module &&
           code.instructions[position + 1] == instruction(Op::Call, 0);
  }
  return name == "globals" || name == "exec" || name == "eval" || name == "global_enum";
}

// What each variable holds, wherever in the cell it is read: a module or a tool if that is all it
// is ever given, and otherwise None.
class Bindings {
 public:
  Bindings(Vm& vm, const Dict& session, const Dict& builtins, Dict& cell)
      : vm_(vm), session_(session), builtins_(builtins), cell_(cell) {}

  static void merge(Value& held, Value given) {
    held = held.is_empty() || held == given ? followed(given) : Value::none();
  }

  Status bind(const Str& name, Value value) {
    Value held = cell_.get(name);
    if (held.is_empty()) held = session_.get(name);
    merge(held, value);
    return cell_.set(vm_, &name, held);
  }

  Status bind_all_of(const Module* module) {
    if (module == nullptr) {
      are_open_ = true;
      return {};
    }
    Values listed = listed_names(*module);
    TRY(vm_.charge(module->dict->size() + listed.size()));
    for (const Dict::Entry& entry : *module->dict) {
      const Str* name = entry.key.as<Str>();
      if (name != nullptr && !name->view().starts_with('_')) TRY(bind(*name, entry.value));
    }
    for (Value name : listed) TRY(bind(*name.as<Str>(), module->dict->get(*name.as<Str>())));
    return {};
  }

  // The functions and methods of earlier cells may assign globals when this one calls them.
  Status add_earlier_code() {
    for (const Dict::Entry& entry : session_) {
      TRY(add_function(entry.value));
      const Type* type = entry.value.as<Type>();
      if (type == nullptr || type->frozen()) continue;
      for (const Dict::Entry& member : *type->dict) TRY(add_function(member.value));
    }
    return {};
  }

  void note_tricks(const Code& code, uint32_t position) {
    are_open_ = are_open_ || may_invent_globals(code, position);
  }

  // Empty for a name that nothing defines.
  Value find(const Str& name) const {
    if (are_open_) return Value::none();
    for (const Dict* names : {static_cast<const Dict*>(&cell_), &session_, &builtins_}) {
      if (Value found = names->get(name); !found.is_empty()) return followed(found);
    }
    return {};
  }
  Dict& of_cell() const { return cell_; }

 private:
  static Value followed(Value value) {
    return value.is<Module>() || value.is<Tool>() ? value : Value::none();
  }

  Status add_function(Value value) {
    TRY(vm_.charge());
    const Function* function = value.as<Function>();
    if (function == nullptr || function->code->globals != &session_) return {};
    return for_each_unit({*function->code}, [this](const NestedCode& unit) -> Status {
      const Code& code = unit.code;
      for (uint32_t at = 0; at < code.instructions.size(); ++at) {
        note_tricks(code, at);
        Instruction word = code.instructions[at];
        if (op_of(word) == Op::StoreGlobal) TRY(bind(*name_in(code, word), {}));
      }
      return vm_.charge(code.instructions.size());
    });
  }

  Vm& vm_;
  const Dict& session_;
  const Dict& builtins_;
  Dict& cell_;
  bool are_open_ = false;  // any global may exist, with any value
};

// Runs through code with a stack of what is known of each operand. The first pass over a cell
// gathers its bindings, and the second judges its uses.
class Walk {
 public:
  Walk(Sandbox& sandbox, Bindings& globals, api::CallChecker* checker, Doubts& doubts)
      : sandbox_(sandbox), globals_(globals), checker_(checker), doubts_(doubts) {}

  Status run(const Code& top_level) {
    stored_attributes_ = TRY(Dict::make(vm_));
    for (bool judges : {false, true}) {
      judges_ = judges;
      first_local_ = 0;
      TRY(for_each_unit({top_level}, [this](const NestedCode& unit) { return walk(unit); }));
    }
    return {};
  }

 private:
  struct Operand {
    Value value;  // empty where it is not known
    uint32_t pushed_at;
  };
  // Of a place that jumps or exceptions lead to.
  struct Landing {
    uint32_t depth;
    uint32_t first_source;
  };
  static constexpr uint32_t kNowhere = UINT32_MAX;

  const Code& code() const { return unit_->code; }
  Operand& operand(uint32_t from_top) { return stack_[depth_ - 1 - from_top]; }
  Instruction origin(const Operand& of) const { return code().instructions[of.pushed_at]; }
  Value& local(uint32_t slot) { return locals_[first_local_ + slot]; }

  [[gnu::noinline]] Status walk(const NestedCode& unit) {
    unit_ = &unit;
    TRY(prepare());
    bool is_reached = true;
    for (position_ = 0; position_ < code().instructions.size(); ++position_) {
      TRY(vm_.charge());
      if (landings_[position_].first_source != kNowhere) {
        land(landings_[position_]);
        is_reached = true;
      }
      if (!is_reached) continue;
      TRY(step(code().instructions[position_]));
      is_reached = falls_through(op_of(code().instructions[position_]));
    }
    first_local_ += code().local_names.size();
    return {};
  }

  Status prepare() {
    const CodeShape& shape = code().shape;
    if (!judges_) {
      size_t parameters = size_t{shape.positional} + shape.keyword_only +
                          (shape.has_star_args ? 1 : 0) + (shape.has_star_keywords ? 1 : 0);
      TRY(locals_.append(parameters, Value::none()));
      TRY(locals_.append(code().local_names.size() - parameters, Value()));
    }
    depth_ = 0;
    stack_.clear();
    landings_.clear();
    TRY(stack_.append(shape.max_stack, {}));
    TRY(landings_.append(code().instructions.size(), {0, kNowhere}));
    for (const Handler& handler : code().handlers) {
      add_landing(handler.target, {handler.depth + 1, handler.start});
    }
    return {};
  }

  void add_landing(uint32_t target, Landing landing) {
    if (landing.first_source < landings_[target].first_source) landings_[target] = landing;
  }

  // Only what was pushed before the paths parted is the same on all of them.
  void land(Landing landing) {
    depth_ = landing.depth;
    vm_.meter().spend(depth_);
    for (Operand& each : stack_.span().first(depth_)) {
      if (each.pushed_at >= landing.first_source) each.value = {};
    }
  }

  Status step(Instruction word) {
    Op op = op_of(word);
    uint32_t argument = argument_of(word);
    const OpcodeRow& row = row_of(op);
    if (op == Op::Copy) {
      stack_[depth_] = {operand(argument - 1).value, position_};
      ++depth_;
      return {};
    }
    if (row.operand == cloche::Operand::Forward) {
      add_landing(position_ + 1 + argument, {depth_after_jump(op, depth_), position_});
    }
    if (!judges_) TRY(gather(word));
    Value result = TRY(evaluate(word));
    depth_ -= row.pops(argument);
    for (uint32_t left = row.pushes(argument); left > 0; --left) {
      stack_[depth_++] = {std::exchange(result, {}), position_};
    }
    return {};
  }

  Status gather(Instruction word) {
    globals_.note_tricks(code(), position_);
    if (is_intrinsic(word, Intrinsic::PublicNames)) {
      return globals_.bind_all_of(operand(0).value.as<Module>());
    }
    if (is_intrinsic(word, Intrinsic::RecordAnnotation)) {
      return globals_.bind(*"__annotations__"_s, {});
    }
    if (op_of(word) == Op::StoreLocal) Bindings::merge(local(argument_of(word)), operand(0).value);
    if (op_of(word) == Op::StoreAttr) {
      return stored_attributes_->set(vm_, name_in(code(), word), Value::none());
    }
    if (op_of(word) != Op::StoreGlobal) return {};
    return globals_.bind(*name_in(code(), word), operand(0).value);
  }

  // The lowest of the values that the instruction pushes.
  Result<Value> evaluate(Instruction word) {
    uint32_t argument = argument_of(word);
    switch (op_of(word)) {
      case Op::LoadConst:
        return code().constants[argument];
      case Op::LoadLocal:
        return judges_ ? local(argument) : Value();
      case Op::LoadGlobal:
        return judges_ ? global(*name_in(code(), word)) : Value();
      case Op::LoadAttr:
      case Op::LoadMethod:
        return judges_ ? attribute(operand(0).value, *name_in(code(), word)) : Value();
      case Op::Call:
      case Op::CallMethod:
        return call(row_of(op_of(word)).pops(argument), argument, nullptr);
      case Op::CallNamed:
      case Op::CallMethodNamed:
        return call(row_of(op_of(word)).pops(argument), argument, operand(0).value.as<Tuple>());
      default:
        return Value();
    }
  }

  Result<Value> global(const Str& name) {
    Value found = globals_.find(name);
    if (found.is_empty() && !TRY(is_class_variable(name))) {
      TRY(doubts_.add(Doubts::Kind::Name, *unit_, position_, &globals_.of_cell(), name));
    }
    return found;
  }

  // A class body stores its variables under constant keys, and falls back on the globals.
  Result<bool> is_class_variable(const Str& name) {
    if (position_ == 0 || op_of(code().instructions[position_ - 1]) != Op::JumpIfFound)
      return false;
    if (code().shape.scope != ScopeKind::Namespace) return true;
    TRY(vm_.charge(code().constants.size()));
    for (Value constant : code().constants) {
      if (constant.is<Str>() && constant.as<Str>()->view() == name.view()) return true;
    }
    return false;
  }

  Result<Value> attribute(Value owner, const Str& name) {
    const Module* module = owner.as<Module>();
    if (module == nullptr) return Value();
    Value found = TRY(peek_attribute(vm_, *module, name));
    if (found.is_empty()) TRY(doubts_.add(Doubts::Kind::Attribute, *unit_, position_, owner, name));
    return stored_attributes_->get(name).is_empty() ? found : Value();
  }

  // The call takes `size` operands: the callee first, and `count` arguments before any `keywords`.
  Result<Value> call(uint32_t size, uint32_t count, const Tuple* keywords) {
    const Operand& callee = operand(size - 1);
    if (is_intrinsic(origin(callee), Intrinsic::ImportModule)) {
      Value error;
      Module* module = TRY(try_import(vm_, *operand(0).value.as<Str>(), error));
      return module != nullptr ? Value(module) : Value();
    }
    if (is_intrinsic(origin(callee), Intrinsic::ImportFrom) && operand(1).value.is<Module>()) {
      return peek_attribute(vm_, *operand(1).value.as<Module>(), *operand(0).value.as<Str>());
    }
    const Tool* tool = callee.value.as<Tool>();
    if (judges_ && tool != nullptr && checker_ != nullptr) {
      size_t end = depth_ - (keywords != nullptr ? 1 : 0);
      TRY(judge_call(*tool, stack_.span().subspan(end - count, count), keywords));
    }
    return Value();
  }

  Status judge_call(const Tool& tool, std::span<const Operand> arguments, const Tuple* keywords) {
    if (tool.index == Tool::kAbsent) return {};
    // The host's checker is likely to be slow, and the meter reads the clock only so often.
    constexpr uint64_t kStepsPerCall = 100;
    TRY(vm_.charge(kStepsPerCall + arguments.size()));
    Vec<api::Value, 8> literals(vm_.meter());
    for (const Operand& each : arguments) {
      bool is_literal = op_of(origin(each)) == Op::LoadConst && !each.value.is_empty();
      TRY(literals.push(is_literal ? sandbox_.handle(each.value) : api::Value()));
    }
    Vec<std::string_view, 8> names(vm_.meter());
    for (Value name : keywords != nullptr ? keywords->items() : Values()) {
      TRY(names.push(name.as<Str>()->view()));
    }
    std::string fault =
        checker_->fault_in({tool.index, tool.name->view(), literals.span(), names.span()});
    if (fault.empty()) return {};
    fault.resize(utf8::valid_prefix(fault, utf8::Surrogates::Allowed));
    return doubts_.add(Doubts::Kind::Call, *unit_, position_, &tool, *TRY(Str::make(vm_, fault)));
  }

  Sandbox& sandbox_;
  Vm& vm_ = sandbox_.machine();
  Bindings& globals_;
  api::CallChecker* checker_;
  Doubts& doubts_;
  bool judges_ = false;
  Dict* stored_attributes_ = nullptr;   // their names, whatever the object
  Vec<Value, 32> locals_{vm_.meter()};  // of every unit, in the order of the walk
  size_t first_local_ = 0;

  const NestedCode* unit_ = nullptr;
  uint32_t position_ = 0;
  uint32_t depth_ = 0;
  Vec<Operand, 32> stack_{vm_.meter()};
  Vec<Landing, 128> landings_{vm_.meter()};
};

}  // namespace

Status doubt_uses(Sandbox& sandbox, const Code& top_level, api::CallChecker* checker,
                  Doubts& doubts) {
  Vm& vm = sandbox.machine();
  Bindings globals(vm, *top_level.globals, *TRY(builtins_of(vm)), *TRY(Dict::make(vm)));
  TRY(globals.add_earlier_code());
  return Walk(sandbox, globals, checker, doubts).run(top_level);
}

}  // namespace cloche
