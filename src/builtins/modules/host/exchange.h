// A script's dealings with its host: tool calls, waits, clocks and entropy.
#pragma once

#include "builtins/modules/host/arrivals.h"
#include "vm/function.h"

namespace cloche {

// A host function, as a script holds it.
struct Tool : Native {
  static const TypeSpec kType;

  // The index of a tool that a loaded session's host does not have.
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Str* name;  // with its namespace: "crm.find"
  uint32_t index;
  bool is_async;

  void fields(auto& visit) { visit(name, index, is_async); }
};

struct ToolCall : Native {
  static const TypeSpec kType;

  enum class State : uint8_t { Fresh, Open, Returned, Raised, Cancelled };

  const Tool* tool;
  // These three are dropped once the call is closed, and the last two may be null before.
  const Tuple* arguments;
  const Dict* keywords;
  const Dict* forms;  // with which the host read them
  Value outcome;
  const Generator* coroutine;  // of an async call that was not awaited on the spot; or null
  const Str* filename;         // or null
  uint64_t id;
  uint32_t line;
  State state;
  bool surveyed;  // and no guest code has run since

  void fields(auto& visit) {
    visit(tool, maybe(arguments), maybe(keywords), maybe(forms), maybe(outcome), maybe(coroutine),
          maybe(filename), id, line, state, cached(surveyed));
  }
  bool is_sound(Vm& vm) const;
};

// An object of the host, which a script can only hold and pass back.
struct Handle : Native {
  static const TypeSpec kType;

  uint64_t number;
  Str* type_name;
  uint64_t loads;  // how often it has been loaded by a host that does not know it

  bool is_dropped() const { return loads != 0; }
  void fields(auto& visit) { visit(number, type_name, loads); }
};

// Every Host that runs scripts is an Exchange.
class Exchange : public Host {
 public:
  // Fails in the sandbox that builds the library, which has no host.
  static Result<Exchange*> of(Vm& vm);

  // The script's clocks, in nanoseconds.
  virtual int64_t now() = 0;
  virtual int64_t monotonic() = 0;
  virtual void entropy(std::span<char> bytes) = 0;
  // TZif bytes, or None.
  virtual Result<Value> time_zone(std::string_view name) = 0;
  // The host's text for help(), which may be empty.
  virtual Result<Str*> describe(const Tool& tool) = 0;

  // Watches an async call, for a warning if the cell ends and its coroutine has not started.
  Status expect_open(Vm& vm, ToolCall& call, const Generator& coroutine);
  // Opens a fresh call, which reaches the host at the next wait. See survey.h for `forms`.
  Status open(Vm& vm, ToolCall& call, const Dict* forms);
  Status cancel(Vm& vm, ToolCall& call);
  // What the call returned or raised, after waiting if need be.
  Outcome result(Vm& vm, ToolCall& call);
  // The async calls settled since the last time, after waiting up to `seconds` if there is none.
  Outcome wait(Vm& vm, double seconds);
  Outcome sleep(Vm& vm, double seconds);
  Arrivals& arrivals() { return arrivals_; }
  size_t open_calls() const { return open_calls_; }
  bool is_open(const ToolCall& call) const {
    return call.id - first_id_ < calls_.size() &&
           calls_[static_cast<size_t>(call.id - first_id_)] == &call;
  }
  // The library's dict for the running cell, which is dropped however the cell ends.
  Result<Dict*> cell_state(Vm& vm);

 protected:
  enum class Wait : uint8_t { Nothing, Call, AnyCall, Sleep };

  ~Exchange() = default;

  // Null unless that call is open and the host has seen it.
  ToolCall* find_call(uint64_t id) const;
  Status settle(Vm& vm, ToolCall& call, ToolCall::State state, Value outcome);
  // Whether a reply has ended the wait.
  bool answered() const;
  // Ends the wait, with the waiting builtin's result.
  Outcome wake(Vm& vm);
  Status add_forms(Vm& vm, const Dict& forms);
  // Leaves in `unawaited_` the calls whose coroutines were not started, closed or cancelled.
  void forget_awaited_calls();
  // After a stop, restores the attributes that prelude/stops.py has listed. It cannot fail.
  void put_back(Vm& vm);
  void abandon_calls();
  void fields(auto& visit) {
    visit(maybe(calls_), delivered_, cancelled_, maybe(forms_), unawaited_, wait_, wait_seconds_,
          first_id_, open_calls_, maybe(awaited_), settled_, maybe(cell_state_), arrivals_);
  }
  bool has_sound_calls() const;

  Buffer<ToolCall*> calls_;  // by id, from `first_id_`; null once closed
  size_t delivered_ = 0;     // how many of them the host has seen
  Buffer<uint64_t> cancelled_;
  Dict* forms_ = nullptr;  // of the values that the host is about to read
  Buffer<ToolCall*> unawaited_;
  uint64_t calls_left_ = 0;
  Wait wait_ = Wait::Nothing;
  double wait_seconds_ = 0;

 private:
  Outcome suspend(Vm& vm, Wait wait, double seconds);
  void close(ToolCall& call, ToolCall::State state);
  void forget_closed_calls();
  Result<Value> take_settled(Vm& vm);

  uint64_t first_id_ = 1;
  size_t open_calls_ = 0;
  size_t still_unawaited_ = 0;  // at the last count
  ToolCall* awaited_ = nullptr;
  Buffer<Value> settled_;
  Dict* cell_state_ = nullptr;
  Arrivals arrivals_;
};

}  // namespace cloche
