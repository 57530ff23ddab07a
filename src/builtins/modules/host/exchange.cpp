#include "builtins/modules/host/exchange.h"

#include <limits>

namespace cloche {
namespace {

// An attribute that is not stored has not been changed, so nothing is allocated.
void put_back_attribute(Vm& vm, Value owner, const Str& name, Value value) {
  if (Instance* instance = owner.as<Instance>(); instance != nullptr && !instance->frozen()) {
    const SlotMember* slot = instance->type().lookup(name).as<SlotMember>();
    const Str& key = slot != nullptr ? *slot->key : name;
    if (!instance->get(key).is_empty()) (void)instance->set(vm, key, value);
  } else if (const Module* module = owner.as<Module>(); module != nullptr && module->frozen()) {
    Dict* assigned = vm.find_overlay(*module);
    Dict::Entry* entry = assigned != nullptr ? assigned->find(name) : nullptr;
    if (entry != nullptr) entry->value = value;
  }
}

}  // namespace

bool ToolCall::is_sound(Vm& vm) const {
  switch (state) {
    case State::Fresh:
      return arguments != nullptr;
    case State::Open:
      return arguments != nullptr && Exchange::of(vm).take()->is_open(*this);
    case State::Returned:
      return !outcome.is_empty();
    case State::Raised:
      return outcome.is<Instance>() && exception_state(outcome) != nullptr;
    default:
      return state == State::Cancelled;
  }
}

Result<Exchange*> Exchange::of(Vm& vm) {
  if (vm.host() == nullptr) return vm.raise(Exc::SystemError, "a module's body has no host");
  return static_cast<Exchange*>(vm.host());
}

Status Exchange::expect_open(Vm& vm, ToolCall& call, const Generator& coroutine) {
  if (unawaited_.size() >= 2 * still_unawaited_) forget_awaited_calls();
  call.coroutine = &coroutine;
  return unawaited_.push(vm, &call);
}

void Exchange::forget_awaited_calls() {
  still_unawaited_ = 0;
  for (ToolCall* call : unawaited_) {
    if (call->coroutine->state == Generator::State::Fresh) unawaited_[still_unawaited_++] = call;
  }
  unawaited_.truncate(still_unawaited_);
}

Status Exchange::open(Vm& vm, ToolCall& call, const Dict* forms) {
  if (call.state != ToolCall::State::Fresh) {
    return vm.raise(Exc::RuntimeError, "the call of {}() has started already", call.tool->name);
  }
  if (call.tool->index == Tool::kAbsent) {
    return vm.raise(Exc::RuntimeError,
                    "the tool {}() is no longer available: the session was loaded without it",
                    call.tool->name);
  }
  if (calls_left_ == 0) return vm.meter().stop(Stop::ToolCalls);
  if (forms != nullptr) TRY(add_forms(vm, *forms));
  if (open_calls_ == 0) forget_closed_calls();
  TRY(calls_.push(vm, &call));
  call.id = first_id_ + calls_.size() - 1;
  call.state = ToolCall::State::Open;
  ++open_calls_;
  --calls_left_;
  return {};
}

Status Exchange::add_forms(Vm& vm, const Dict& forms) {
  if (forms_ == nullptr) forms_ = TRY(Dict::make(vm));
  for (const Dict::Entry& entry : forms) TRY(forms_->set(vm, entry.key, entry.value));
  return {};
}

void Exchange::close(ToolCall& call, ToolCall::State state) {
  calls_[call.id - first_id_] = nullptr;
  call.state = state;
  call.arguments = nullptr;
  call.keywords = call.forms = nullptr;
  --open_calls_;
}

void Exchange::forget_closed_calls() {
  first_id_ += calls_.size();
  calls_.truncate(0);
  delivered_ = 0;
}

Status Exchange::cancel(Vm& vm, ToolCall& call) {
  if (call.state != ToolCall::State::Open) return {};
  if (find_call(call.id) != nullptr) TRY(cancelled_.push(vm, call.id));
  close(call, ToolCall::State::Cancelled);
  return {};
}

ToolCall* Exchange::find_call(uint64_t id) const {
  return id - first_id_ < delivered_ ? calls_[id - first_id_] : nullptr;
}

Status Exchange::settle(Vm& vm, ToolCall& call, ToolCall::State state, Value outcome) {
  if (call.tool->is_async && &call != awaited_) TRY(settled_.push(vm, &call));
  call.outcome = outcome;
  close(call, state);
  return {};
}

Outcome Exchange::suspend(Vm& vm, Wait wait, double seconds) {
  wait_ = wait;
  wait_seconds_ = seconds;
  return vm.suspend();
}

Outcome Exchange::result(Vm& vm, ToolCall& call) {
  if (call.state == ToolCall::State::Open) {
    awaited_ = &call;
    return suspend(vm, Wait::Call, std::numeric_limits<double>::infinity());
  }
  if (!arrivals_.empty()) {
    return vm.defer("_prelude.tools.receive_result"_library, {arrivals_.take(), &call});
  }
  if (call.state == ToolCall::State::Returned) return call.outcome;
  if (call.state == ToolCall::State::Raised) return vm.raise(*call.outcome.as<Instance>());
  return vm.raise(Exc::RuntimeError, "the call of {}() was cancelled", call.tool->name);
}

Outcome Exchange::wait(Vm& vm, double seconds) {
  bool has_news = delivered_ < calls_.size() || !cancelled_.empty();
  bool is_over = !settled_.empty() || (seconds <= 0 && open_calls_ == 0);
  if (is_over && !has_news) return take_settled(vm);
  return suspend(vm, Wait::AnyCall, is_over ? 0 : seconds);
}

Outcome Exchange::sleep(Vm& vm, double seconds) {
  return seconds > 0 ? suspend(vm, Wait::Sleep, seconds) : Value::none();
}

bool Exchange::answered() const {
  if (wait_ == Wait::Call) return awaited_->state != ToolCall::State::Open;
  return wait_ == Wait::AnyCall && !settled_.empty();
}

Outcome Exchange::wake(Vm& vm) {
  Wait wait = std::exchange(wait_, Wait::Nothing);
  if (wait == Wait::Call) return result(vm, *std::exchange(awaited_, nullptr));
  return wait == Wait::AnyCall ? take_settled(vm) : Value::none();
}

Result<Value> Exchange::take_settled(Vm& vm) {
  List* calls = TRY(List::make(vm, settled_.span()));
  settled_.truncate(0);
  return calls;
}

Result<Dict*> Exchange::cell_state(Vm& vm) {
  if (cell_state_ == nullptr) cell_state_ = TRY(Dict::make(vm));
  return cell_state_;
}

void Exchange::put_back(Vm& vm) {
  const Dict* listed =
      cell_state_ != nullptr ? cell_state_->get(*"protected"_s).as<Dict>() : nullptr;
  if (listed == nullptr) return;
  // The oldest values come last, and so they stay.
  for (size_t at = listed->entries().size(); at-- > 0;) {
    const Dict::Entry& entry = listed->entries()[at];
    const Tuple* saved = entry.key.is_empty() ? nullptr : entry.value.as<Tuple>();
    const Dict* values = saved != nullptr && saved->size == 2 ? saved->at(1).as<Dict>() : nullptr;
    if (values == nullptr) continue;
    for (const Dict::Entry& each : *values) {
      if (const Str* name = each.key.as<Str>())
        put_back_attribute(vm, saved->at(0), *name, each.value);
    }
  }
}

void Exchange::abandon_calls() {
  for (ToolCall* call : calls_) {
    if (call != nullptr) close(*call, ToolCall::State::Cancelled);
  }
  forget_closed_calls();
  cancelled_.clear();
  settled_.clear();
  awaited_ = nullptr;
  unawaited_.clear();
  still_unawaited_ = 0;
  cell_state_ = nullptr;
  wait_ = Wait::Nothing;
}

bool Exchange::has_sound_calls() const {
  size_t open = 0;
  for (size_t position = 0; position < calls_.size(); ++position) {
    const ToolCall* call = calls_[position];
    if (call == nullptr) continue;
    if (call->state != ToolCall::State::Open || call->id != first_id_ + position) return false;
    ++open;
  }
  for (const ToolCall* call : unawaited_) {
    if (call->coroutine == nullptr) return false;
  }
  return open == open_calls_ && delivered_ <= calls_.size() && first_id_ >= 1 &&
         first_id_ <= Value::kMaxInt && wait_ <= Wait::Sleep &&
         (wait_ == Wait::Call) == (awaited_ != nullptr);
}

}  // namespace cloche
