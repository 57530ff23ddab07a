#include "builtins/modules/decimal/context.h"

#include "builtins/modules/decimal/calculation.h"
#include "builtins/modules/decimal/construction.h"
#include "builtins/modules/host/exchange.h"

namespace cloche::decimals {
namespace {

constexpr Str* kContextKey = "context"_s;
// In the cell's state: the loop and task that last used a context, and that context. The library
// resets it when another loop runs, or a task is given another contextvars.Context.
constexpr Str* kLatestKey = "decimal"_s;
// The slot of a contextvars.Context that holds its decimal context.
constexpr Str* kDecimalSlot = "._decimal"_s;
constexpr Str* kRoundingNames[] = {"ROUND_UP"_s,        "ROUND_DOWN"_s,    "ROUND_CEILING"_s,
                                   "ROUND_FLOOR"_s,     "ROUND_HALF_UP"_s, "ROUND_HALF_DOWN"_s,
                                   "ROUND_HALF_EVEN"_s, "ROUND_05UP"_s};

Result<Context*> make_context(Vm& vm, const Settings& settings) {
  Context* made = TRY(vm.make<Context>());
  made->settings = settings;
  return made;
}

Value stored(const Dict& state, const Str* key) {
  const Dict::Entry* entry = state.find_identical(key);
  return entry != nullptr ? entry->value : state.get(*key);
}

Value running_loop(const Dict& cell) {
  Value loop = stored(cell, "loop"_s);
  return loop.is_empty() ? Value::none() : loop;
}

// None when there is no loop.
Value loop_attribute(Value loop, const Str& name) {
  const Instance* instance = loop.as<Instance>();
  Value found = instance != nullptr ? instance->get(name) : Value();
  return found.is_empty() ? Value::none() : found;
}

Value running_task(Value loop) { return loop_attribute(loop, *"_current"_s); }

// As holder() in prelude/contexts.py, which arithmetic cannot call.
Result<Instance*> holder(Vm& vm, const Dict& cell) {
  Type& type = *TRY(vm.resolve("_prelude.contexts.Outside"_library)).as<Type>();
  Dict* state = TRY(vm.overlay(type));
  Instance* outside = state->get(*"outside"_s).as<Instance>();
  if (outside == nullptr) {
    outside = TRY(Instance::make(vm, type));
    TRY(state->set(vm, "outside"_s, outside));
  }
  Value loop = running_loop(cell);
  Instance* task = running_task(loop).as<Instance>();
  bool has_own =
      task != nullptr && !task->frozen() && loop_attribute(loop, *"_cell_task"_s) != task;
  return has_own ? task : outside;
}

// The current contextvars.Context.
Result<Instance*> variables_of(Vm& vm, const Dict& cell) {
  Type& type = *TRY(vm.resolve("contextvars.Context"_library)).as<Type>();
  Instance& owner = *TRY(holder(vm, cell));
  Instance* known = owner.get(*"_context"_s).as<Instance>();
  if (known != nullptr && !known->frozen() && known->type().inherits(type)) return known;
  Instance* made = TRY(Instance::make(vm, type));
  TRY(made->set(vm, *"._values"_s, TRY(Dict::make(vm))));
  TRY(made->set(vm, *"._is_entered"_s, Value::boolean(false)));
  TRY(made->set(vm, *kDecimalSlot, Value::none()));
  TRY(owner.set(vm, *"_context"_s, made));
  return made;
}

// A context of the library, such as DefaultContext, stands for a copy in each sandbox.
Result<Context*> own_copy(Vm& vm, const Context& frozen) {
  Dict* state = TRY(vm.overlay(frozen));
  if (Context* known = stored(*state, kContextKey).as<Context>()) return known;
  Context* copy = TRY(make_context(vm, frozen.settings));
  TRY(state->set(vm, kContextKey, copy));
  return copy;
}

Result<Rounding> rounding_named(Vm& vm, Value name) {
  if (const Str* text = unwrap(name).as<Str>()) {
    for (size_t i = std::size(kRoundingNames); i-- > 0;) {
      if (text->same_text(*kRoundingNames[i])) return static_cast<Rounding>(i);
    }
  }
  return vm.raise(Exc::TypeError,
                  "valid values for rounding are:\n"
                  "  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
                  "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n"
                  "   ROUND_05UP]");
}

Failure raise_trapped(Vm& vm, unsigned trapped) {
  const Tuple& classes = *TRY(vm.resolve("decimal.CONDITIONS"_library)).as<Tuple>();
  List* causes = TRY(List::make(vm));
  for (size_t i = 0; i < classes.size; ++i) {
    if ((trapped >> i & 1) != 0) TRY(causes->items.push(vm, classes.at(i)));
  }
  int first = (trapped & kAnyInvalid) != 0 ? 0 : std::countr_zero(trapped);
  Type& type = *classes.at(static_cast<size_t>(first)).as<Type>();
  return vm.raise(*TRY(make_exception(vm, type, *TRY(Tuple::of(vm, {causes})))));
}

// --- Members ---

Result<Context*> context_new(Vm& vm, Value model) {
  return make_context(vm, model.is_missing() ? Settings() : *TRY(settings_of(vm, model)));
}

Result<Value> default_context(Vm& vm) {
  Type& type = *TRY(vm.resolve("decimal.Context"_library)).as<Type>();
  Context* payload = TRY(context_new(vm, TRY(vm.resolve("decimal.DefaultContext"_library))));
  payload->settings.flags = 0;
  return Value(TRY(Instance::make(vm, type, payload)));
}

Status check_not_deleted(Vm& vm, Value value) {
  if (!value.is_missing()) return {};
  return vm.raise(Exc::AttributeError, "context attributes cannot be deleted");
}

template <auto kField>
int64_t get_setting(Vm&, Settings& self) {
  return self.*kField;
}

template <auto kField, int64_t kLowest, int64_t kHighest, Literal kComplaint>
Status set_setting(Vm& vm, Settings& self, Value value) {
  TRY(check_not_deleted(vm, value));
  if (as_int(value).is_empty()) return vm.raise(Exc::TypeError, "an integer is required");
  int64_t number = TRY(to_int64(vm, as_int(value)));
  if (number < kLowest || number > kHighest) return vm.raise(Exc::ValueError, kComplaint.view());
  self.*kField = static_cast<std::remove_reference_t<decltype(self.*kField)>>(number);
  return {};
}

Value get_rounding(Vm&, Settings& self) {
  return kRoundingNames[static_cast<size_t>(self.rounding)];
}

Status set_rounding(Vm& vm, Settings& self, Value name) {
  TRY(check_not_deleted(vm, name));
  self.rounding = TRY(rounding_named(vm, name));
  return {};
}

int64_t tiny_exponent(Vm&, Settings& self) { return self.tiny_exponent(); }
int64_t top_exponent(Vm&, Settings& self) { return self.top_exponent(); }

template <auto kOperation>
Result<Value> calculate_pair(Vm& vm, Settings& self, Number left, Number right) {
  return calculate<kOperation>(vm, self, left, right);
}

template <auto kOperation>
Result<Value> calculate_one(Vm& vm, Settings& self, Number operand) {
  return calculate<kOperation>(vm, self, operand);
}

#define CLOCHE_SETTING(name, field, lowest, highest, complaint) \
  getter<get_setting<&Settings::field>>(name),                  \
      setter<set_setting<&Settings::field, lowest, highest, complaint>>(name)

constexpr Member kMembers[] = {
    constructor<context_new>("BaseContext(model=?, /)"),
    CLOCHE_SETTING("prec", precision, 1, kMaxPrecision, "valid range for prec is [1, MAX_PREC]"),
    CLOCHE_SETTING("Emin", min_exponent, -kMaxExponent, 0, "valid range for Emin is [MIN_EMIN, 0]"),
    CLOCHE_SETTING("Emax", max_exponent, 0, kMaxExponent, "valid range for Emax is [0, MAX_EMAX]"),
    CLOCHE_SETTING("capitals", capitals, 0, 1, "valid values for capitals are 0 or 1"),
    CLOCHE_SETTING("clamp", clamp, 0, 1, "valid values for clamp are 0 or 1"),
    CLOCHE_SETTING("_flags", flags, 0, kAllConditions, "invalid flags"),
    CLOCHE_SETTING("_traps", traps, 0, kAllConditions, "invalid traps"),
    getter<get_rounding>("rounding"),
    setter<set_rounding>("rounding"),
    method<tiny_exponent>("Etiny(self, /)"),
    method<top_exponent>("Etop(self, /)"),
    method<construct_rounded>("create_decimal(self, num='0', /)"),
    method<calculate_one<&Calculation::plus>>("plus(self, x, /)"),
    method<calculate_one<&Calculation::minus>>("minus(self, x, /)"),
    method<calculate_one<&Calculation::absolute>>("abs(self, x, /)"),
    method<calculate_pair<&Calculation::add>>("add(self, x, y, /)"),
    method<calculate_pair<&Calculation::subtract>>("subtract(self, x, y, /)"),
    method<calculate_pair<&Calculation::multiply>>("multiply(self, x, y, /)"),
    method<calculate_pair<&Calculation::divide>>("divide(self, x, y, /)"),
    method<calculate_pair<&Calculation::divide_whole>>("divide_int(self, x, y, /)"),
    method<calculate_pair<&Calculation::remainder>>("remainder(self, x, y, /)"),
    method<calculate_pair<&Calculation::divide_with_remainder>>("divmod(self, x, y, /)"),
};

}  // namespace

constinit const TypeSpec Context::kType{.name = "decimal.BaseContext",
                                        .members = kMembers,
                                        .layout = layout_of<Context>(),
                                        .subclassable = true};

Result<Value> current_context(Vm& vm) {
  if (vm.host() == nullptr) return default_context(vm);
  Dict& cell = *TRY(TRY(Exchange::of(vm))->cell_state(vm));
  const Tuple* latest = stored(cell, kLatestKey).as<Tuple>();
  if (latest != nullptr && latest->at(1) == running_task(latest->at(0))) return latest->at(2);
  Value context = TRY(variables_of(vm, cell))->get(*kDecimalSlot);
  if (!unwrap(context.is_empty() ? Value::none() : context).is<Context>()) {
    context = TRY(default_context(vm));
  }
  TRY(set_current_context(vm, context));
  return context;
}

Status set_current_context(Vm& vm, Value context) {
  if (!unwrap(context).is<Context>()) return vm.raise(Exc::TypeError, "argument must be a context");
  Dict& cell = *TRY(TRY(Exchange::of(vm))->cell_state(vm));
  Instance& variables = *TRY(variables_of(vm, cell));
  TRY(cell.set(vm, kLatestKey, Value::none()));
  TRY(variables.set(vm, *kDecimalSlot, context));
  Value loop = running_loop(cell);
  return cell.set(vm, kLatestKey, TRY(Tuple::of(vm, {loop, running_task(loop), context})));
}

Result<Settings*> settings_of(Vm& vm, Value context) {
  if (context.is_none()) context = TRY(current_context(vm));
  Context* found = unwrap(context).as<Context>();
  if (found == nullptr) return vm.raise(Exc::TypeError, "optional argument must be a context");
  if (found->frozen()) found = TRY(own_copy(vm, *found));
  return &found->settings;
}

Result<Rounding> rounding_or(Vm& vm, Value name, Rounding fallback) {
  return name.is_none() ? fallback : rounding_named(vm, name);
}

Status signal_conditions(Vm& vm, Settings& settings, unsigned conditions) {
  settings.flags |= static_cast<uint16_t>(conditions);
  if ((conditions & settings.traps) == 0) return {};
  return raise_trapped(vm, conditions & settings.traps);
}

}  // namespace cloche::decimals
