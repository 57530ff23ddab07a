// What stands behind a Session: the machine, the namespace, and the cell under way.
#pragma once

#include <atomic>

#include "builtins/modules/host/exchange.h"
#include "cloche/session.h"
#include "embed/report.h"
#include "vm/machine.h"

namespace cloche {

namespace snapshot {
enum class Purpose : uint8_t;
class Reader;
struct Shell;
class Writer;
}  // namespace snapshot

class Sandbox final : public Exchange {
 public:
  Sandbox(api::Host& host, api::SessionOptions&& options);

  Machine& machine() { return machine_; }
  const api::SessionOptions& options() const { return options_; }
  const Dict* forms() const { return forms_; }
  api::Value handle(Value value) { return {this, value.bits()}; }
  api::Value handle(Result<Value> made) { return handle(made.ok() ? made.take() : Value()); }
  // Empty for no value, and for another session's.
  Value value_of(api::Value handle) const {
    return handle.sandbox_ == this ? Value::from_bits(handle.bits_) : Value();
  }

  // The plain data behind a handle, or MISSING where there is none.
  static Value open(api::Value handle);

  // --- namespace.cpp ---

  Result<Dict*> globals();
  Status add_tool(std::string_view name, api::ToolKind kind);
  Status add_error(std::string_view name, std::string_view base);
  // A builtin exception class or one from add_error(), or null.
  Type* find_error(std::string_view name);
  // As Session::fail() describes it. `depth` counts the groups around it.
  Result<Instance*> make_error(Type& type, Tuple& args, int depth = 0);
  Value get(std::string_view name) const;
  Result<Str*> make_str(std::string_view text);
  std::vector<api::Variable> variables();

  // --- cell.cpp ---

  // Compiles `source` unless there is a `program`.
  void start(std::string_view source, const Program* program, const api::CellOptions& options);
  void start_completion(std::string_view text, const api::CellOptions& options);
  api::Progress advance();
  api::Progress progress() const;
  void finish();
  void stop_clocks();
  void restart_clocks();
  void charge_time(double seconds);
  void interrupt() { interrupted_.store(true, std::memory_order_relaxed); }
  // Between cells, lifts a stop that building values has caused.
  void clear_idle_stop();

  std::span<const api::Call> calls() const { return new_calls_.span(); }
  std::span<const uint64_t> cancelled() const { return cancelled_.span(); }
  double timeout() const;
  bool answer(uint64_t id, ToolCall::State state, Value outcome);

  Value value() const { return value_; }
  const api::Error& error() const { return report_.error(); }
  Stop stopped_by() { return stage_ == Stage::Idle ? stopped_by_ : machine_.meter().stopped(); }
  const api::Usage& usage() const { return usage_; }

  // --- review.cpp ---

  std::vector<api::Problem> check(std::string_view source, api::CallChecker* checker);
  std::vector<api::Problem> review(api::Preflight level, api::CallChecker* checker);
  void refuse(std::span<const api::Problem> problems);

  // --- snapshots.cpp ---

  api::Dumped dump(const api::DumpOptions& options);
  // These two are for a new sandbox, which after a failure is good only for destroying.
  std::optional<api::SnapshotError> load_graph(std::string_view graph,
                                               const api::LoadOptions& options);
  bool copy_from(Sandbox& original);

  // For tests: sandboxes made from now on collect at every safe point.
  static inline bool collect_always = false;
  // For tests: the next advance() yields after this many safe points, if nothing comes sooner.
  static void yield_after(api::Session& session, uint64_t safe_points) {
    session.sandbox_->machine_.pause_after(safe_points);
  }

 private:
  // What the machine is running. Each stage but the script is entered only where it is needed.
  enum class Stage : uint8_t {
    Idle,
    Loaded,  // and not yet advanced
    Inputs,
    MakingCoroutine,  // of a cell that awaits at its top level
    Script,
    Repr,
    Forms,
    Report,
  };
  // Nothing means that the machine has more to run.
  using Next = std::optional<api::Progress>;
  struct Standing;

  // Far off, and small enough to add to a clock's reading.
  static constexpr int64_t kForever = int64_t{1} << 62;
  // Describing an error is not the script's own work, so a tight `steps` limit must leave room for
  // it.
  static constexpr uint64_t kStepsToReport = 10'000'000;

  static int64_t nanoseconds(double seconds);

  void fields(auto& visit) {
    Exchange::fields(visit);
    visit(maybe(globals_), maybe(namespaces_), maybe(errors_), tools_, slept_, stage_, last_value_,
          maybe(top_level_), maybe(to_complete_), maybe(value_), maybe(exception_),
          cached(report_));
  }

  // --- requests.cpp ---

  Status write(Stream stream, std::string_view text) override;
  // Writes to stderr about the async calls that the cell made and never started.
  Status warn_of_unawaited();
  Result<Module*> find_module(std::string_view name) override;
  bool allows_module(std::string_view name) override;
  void trace(Tracer& visit) override;
  int64_t now() override;
  int64_t monotonic() override;
  void entropy(std::span<char> bytes) override;
  Result<Value> time_zone(std::string_view name) override;
  Result<Str*> describe(const Tool& tool) override;

  Result<Dict*> namespace_for(std::string_view dotted_name);

  bool is_ready_to_run();
  // Rows for the doubts that hold, or null if the cell has failed or stopped.
  const List* confirm(List& doubts);

  Status load(std::string_view source, const Program* program, std::string_view filename);
  Stop poll();
  Next resume();
  Next enter_script();
  Next after(Halt halt);
  Next after_return(Value result);
  Next after_failure();
  Next enter(Stage stage, const LibraryName& function, std::initializer_list<Value> arguments);
  Next deliver_value();
  Next wait_for_host();
  Status deliver_calls();
  Status list_call(ToolCall& call);
  Status keep_open_calls();
  void apply_limits(int64_t started);
  api::Progress pause(api::Progress progress);
  api::Progress end_stopped();
  void record_usage();
  api::Progress end(api::Progress progress);

  bool has_unreported_stop() {
    return stage_ != Stage::Idle && machine_.meter().stopped() != Stop::None;
  }
  Standing standing();
  Status write_to(snapshot::Writer& writer);
  Status name_holders(std::vector<std::string>& names);
  bool is_sound(const snapshot::MachineImage& image) const;
  Status read_from(snapshot::Reader& reader, snapshot::Purpose purpose, Standing& standing);
  Status match_tools(std::span<const api::ToolSpec> tools, std::span<const snapshot::Shell> loaded);
  Status list_open_calls();
  void take_up(const Standing& standing);
  api::SnapshotError explain(snapshot::Reader& reader);

  api::Host& host_;
  api::SessionOptions options_;
  Machine machine_;
  Dict* globals_ = nullptr;
  Dict* namespaces_ = nullptr;
  Dict* errors_ = nullptr;
  Buffer<Tool*> tools_;  // all that were ever added, also by the hosts before this one
  uint32_t tool_count_ = 0;
  int64_t slept_ = 0;    // what a pinned clock has moved by
  int64_t skipped_ = 0;  // how long the clocks have been stopped for in all
  std::atomic<bool> interrupted_ = false;
  std::optional<int64_t> loading_until_;  // a deadline, while a snapshot is being read

  Stage stage_ = Stage::Idle;
  api::Progress progress_ = api::Progress::Finished;
  api::Limits limits_;
  api::LastValue last_value_ = api::LastValue::Keep;
  uint64_t output_left_ = 0;
  uint32_t wanted_recursion_limit_ = 0;
  // On the host's monotonic clock. `started_` moves forward by the length of each wait.
  int64_t started_ = 0;
  int64_t time_limit_ = 0;
  int64_t wall_deadline_ = 0;
  int64_t wake_at_ = 0;
  std::optional<int64_t> paused_at_;
  std::optional<int64_t> clocks_stopped_at_;
  Vec<api::Call, 1> new_calls_{machine_.meter()};

  Function* top_level_ = nullptr;
  bool is_from_bytes_ = false;  // so the cell's code need not be as the compiler would make it
  Str* to_complete_ = nullptr;
  Value value_;
  Instance* exception_ = nullptr;
  Report report_;
  Stop stopped_by_ = Stop::None;
  api::Usage usage_;
};

}  // namespace cloche
