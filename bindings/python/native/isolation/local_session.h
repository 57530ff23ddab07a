// A Session with the package's few larger steps. It runs in the host, or in a worker behind a
// RemoteSession, which has the same methods.
#pragma once

#include <algorithm>

#include "cloche/cloche.h"

namespace cloche::python {

constexpr const char* kNotCopied = "a key in it cannot be hashed in the sandbox";

struct Restored {
  std::string annex;
  std::optional<SnapshotError> error;
};

class LocalSession : public Session {
 public:
  using Call = api::Call;
  using PlannedCall = api::PlannedCall;
  using CallChecker = api::CallChecker;
  using Session::Session;

  // Each of these three takes what `make(builder)` gives, which is no value if building failed.

  // Sets a variable for each entry of a dict. False if it failed and no limit was the reason.
  template <class Make>
  bool set_all(Make make) {
    Value inputs = make(builder());
    for (auto entry = inputs.begin(); entry != inputs.end(); ++entry) {
      set((*entry).as_text(), entry.mapped());
    }
    return inputs || stopped_by() != Stop::None;
  }
  template <class Make>
  void answer(uint64_t call, Make make) {
    if (Value result = make(builder())) {
      reply(call, result);
    } else {
      fail(call, "TypeError", std::string("the result cannot be copied: ") + kNotCopied);
    }
  }
  // From a tuple of the exception's arguments.
  template <class Make>
  void raise(uint64_t call, std::string_view type, Make make) {
    std::vector<Value> args;
    for (Value argument : make(builder())) args.push_back(argument);
    // The host's Python may have a builtin class that the sandbox lacks.
    if (!fail(call, type, args)) fail(call, "Exception", args);
  }

  bool has(std::string_view name) const { return static_cast<bool>(get(name)); }
  void refuse_missing_imports() { refuse(review(Preflight::Imports)); }
  // Brings the usage of a waiting cell up to date.
  void update_usage() {
    pause();
    resume();
  }

  // These two put another session in this one's place, or else change nothing.
  Restored restore(Host& host, std::string_view bytes, LoadOptions options) {
    Loaded loaded = load(host, bytes, std::move(options));
    if (loaded.session) Session::operator=(std::move(*loaded.session));
    return {std::move(loaded.annex), std::move(loaded.error)};
  }
  std::optional<SnapshotError> copy(Host& host, const LocalSession& other) {
    std::optional<Session> forked = other.fork(host);
    if (!forked) return SnapshotError{SnapshotError::Kind::Limit, "there is no memory for a fork"};
    Session::operator=(std::move(*forked));
    return {};
  }

  // Only a worker can crash, or be given up.
  static constexpr bool ended_in_crash() { return false; }
  void forget_crash() {}
  void close() {}
  static constexpr int pid() { return 0; }
};

}  // namespace cloche::python
