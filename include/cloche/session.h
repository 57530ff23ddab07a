#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cloche/check.h"
#include "cloche/host.h"
#include "cloche/limits.h"
#include "cloche/snapshot.h"
#include "cloche/value.h"

namespace cloche::api {

class Program;

struct SessionOptions {
  Limits limits = {};
  // The only library modules that scripts may import, with their submodules. By default, all.
  std::optional<std::vector<std::string>> modules = {};
  // Pins the script's clocks, which then move only while it sleeps. Nanoseconds since 1970.
  std::optional<int64_t> now = {};
  // Pins the script's entropy.
  std::optional<uint64_t> seed = {};
};

// What becomes of a cell's last expression.
enum class LastValue : uint8_t {
  Keep,
  Repr,  // value() is its repr, or None for None
  Drop,
};

struct CellOptions {
  std::string_view filename = "<cell>";
  std::optional<Limits> limits = {};  // in place of the session's
  LastValue last_value = LastValue::Keep;
};

// Why advance() returned. The first three end the cell.
enum class Progress : uint8_t {
  Finished,  // see value()
  Failed,    // see error()
  Stopped,   // see stopped_by() and error()
  Waiting,   // see calls(), cancelled() and timeout()
  Yielded,   // because Host::poll() asked
};

enum class ToolKind : uint8_t {
  Sync,   // the script waits for the reply
  Async,  // calling it gives a coroutine, and many calls may be open at once
};

// A script's call of a tool.
struct Call {
  uint64_t id = 0;  // counts from 1 through the session
  size_t tool = 0;  // how many tools were added before this one
  std::string_view name;
  Value args;      // a tuple
  Value keywords;  // a dict, or no value
  uint32_t line = 0;
};

// Why a cell failed or stopped. A stop has no `type` and no `traceback`.
struct Error {
  std::string_view type;
  std::string_view message;
  uint32_t line = 0;  // 0 when there is none
  std::string_view source_line;
  std::string_view traceback;
  std::string_view hint;  // advice for whoever fixes the script; may be empty
  // Of a SystemExit with an int. It is 0 for a cell that finished through sys.exit().
  std::optional<int64_t> exit_code;
};

struct Variable {
  std::string_view name;
  std::string summary;  // "list of 40"
};

struct ToolSpec {
  std::string_view name;
  ToolKind kind = ToolKind::Sync;
};

struct LoadOptions {
  // Its limits bound the cell under way, whose usage so far counts. They also bound the loading,
  // which gets 5 more seconds, and one for each MB. A clock or entropy that the saved session had
  // pinned goes on from where it was.
  SessionOptions session = {};
  // As if added in this order, which gives Call::tool. They are matched to the saved tools by name.
  // A new one joins the namespace, and calling a saved one that is not here raises an error. While
  // a cell is under way, a saved tool keeps its kind.
  std::span<const ToolSpec> tools = {};
  // With a key, only a snapshot that was dumped with the same key is loaded.
  std::optional<std::string_view> key = {};
  // Handles keep their numbers instead of being dropped. Only for bytes that this host can trust.
  bool keep_handles = false;
  // In place of the session's limits: for the cell under way, and for the loading itself.
  std::optional<Limits> cell_limits = {};
  std::optional<Limits> loading_limits = {};
};

struct Loaded;

// A sandbox that keeps its variables from cell to cell, also after an error or a stop.
// One thread at a time may use it, interrupt() aside. What it gives by view or by reference is good
// until the next start() or advance().
class Session {
 public:
  // `host` must outlive the session.
  explicit Session(Host& host, SessionOptions options = {});
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // --- The namespace. What gives false has run out of memory or was given a bad argument. ---

  // A name such as "crm.find" puts the tool in a namespace, which scripts may also import.
  bool add_tool(std::string_view name, ToolKind kind = ToolKind::Sync);
  // An exception class for fail(), which scripts can catch. `base` is builtin or was added here.
  // Adding the same again, as after load(), keeps the class that is there.
  bool add_error(std::string_view name, std::string_view base = "Exception");
  // Between start() and advance(), making and setting values counts against that cell's limits.
  Builder builder();
  bool set(std::string_view name, Value value);
  // Runs no guest code, so a dataclass is Opaque here. A cell that names it gives the full value.
  Value get(std::string_view name) const;
  // All but tools, modules and names such as __name__.
  std::vector<Variable> variables() const;

  // --- Running a cell ---

  // Drops any cell under way, and compiles. A fault in the source is reported by advance().
  void start(std::string_view source, const CellOptions& options = {});
  void start(const Program& program, const CellOptions& options = {});
  // Starts a cell whose value is a sorted list of what the dotted name at the end of `text` may
  // become. Looking up attributes can run a script's properties, so give it tight limits.
  void start_completion(std::string_view text, const CellOptions& options = {});
  Progress advance();
  // What advance() last gave. It is Yielded for a cell that has been started and not advanced.
  Progress progress() const;
  // Stops the cell under way. Safe from any thread and from a signal handler. A host that is
  // waiting must still call advance().
  void interrupt();

  // --- Checking before running ---

  // Every problem that can be seen without running `source`, by line. Like start(), it drops any
  // cell under way. Tool calls are judged only with a `checker`.
  std::vector<Problem> check(std::string_view source, CallChecker* checker = nullptr);
  // The same for the cell that was started and not yet advanced, without compiling it again. A
  // syntax error or a stop is left for advance(). Values that were built and not set are lost.
  std::vector<Problem> review(Preflight level, CallChecker* checker = nullptr);
  // If there are any `problems`, makes that cell fail with them and run nothing.
  void refuse(std::span<const Problem> problems);

  // --- While Waiting: answer at least one call or let timeout() pass, then advance() ---

  // The calls made since advance() last returned.
  std::span<const Call> calls() const;
  // Earlier calls whose replies are no longer wanted. Nor is any, once the cell has ended.
  std::span<const uint64_t> cancelled() const;
  // Seconds until a sleep ends or the `wall` limit is reached. May be Limits::kForever.
  double timeout() const;
  // These give false, and do nothing, for a call that is not open.
  bool reply(uint64_t call, Value value);
  // Raises type(*args) in the script. Also false unless `type` is builtin or from add_error().
  // The `args` of an exception group are its message and a list of (type, args) for its members.
  bool fail(uint64_t call, std::string_view type, std::span<const Value> args);
  bool fail(uint64_t call, std::string_view type, std::string_view message);
  // Ends the cell here as Finished, with the value None. No `except` or `finally` runs.
  void finish();
  // The time between these two counts toward no limit, sleep or timer of the script, so a person
  // may take days over a call. Resume before answering or advancing.
  void pause();
  void resume();
  // Counts `seconds` of this wait toward `time`, for work that the script has caused in the host.
  void charge_time(double seconds);

  // --- Once the cell has ended ---

  Value value() const;
  // A cell that finished has at most a hint, about a coroutine that was not awaited.
  const Error& error() const;
  // Also says, before advance() does, that building values has passed a limit.
  Stop stopped_by() const;
  // Also good after pause().
  const Usage& usage() const;

  // --- Snapshots, at any time that advance() is not running ---
  //
  // A loaded or forked session has the same progress(), or Finished with no value if the cell had
  // ended. Its calls() lists every call that is still open. It is not paused, and the time that it
  // spent as bytes counts toward no limit, sleep or timer.

  // Changes nothing, and counts toward no limit.
  Dumped dump(const DumpOptions& options = {}) const;
  // Safe for bytes from anyone. `host` must outlive the session.
  static Loaded load(Host& host, std::string_view bytes, LoadOptions options = {});
  // An independent copy with the same options, tools and handles. Nothing if memory has run out or
  // the cell has been stopped and advance() has yet to say so.
  std::optional<Session> fork(Host& host) const;

 private:
  friend class cloche::Sandbox;

  std::unique_ptr<Sandbox> sandbox_;
};

// Has either a session or an error.
struct Loaded {
  std::optional<Session> session;
  std::string annex;
  std::optional<SnapshotError> error;
};

}  // namespace cloche::api
