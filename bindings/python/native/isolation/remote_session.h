// A LocalSession that is in a worker process. Nothing that the worker says is trusted.
//
// Commands that give nothing wait for the next question, so a short cell is one round trip. Once
// the worker has crashed, every cell is Stopped and every question gets an empty answer until
// forget_crash(), which starts again with the tools and nothing else.
#pragma once

#include "graph.h"
#include "link.h"
#include "local_session.h"
#include "recipe.h"

namespace cloche::python {

class RemoteSession {
 public:
  struct Call {
    uint64_t id = 0;
    size_t tool = 0;
    View args;
    View keywords;
    uint32_t line = 0;
  };
  struct PlannedCall {
    size_t tool = 0;
    std::vector<View> args;
    std::vector<std::string_view> keywords;
  };
  class CallChecker {
   public:
    virtual std::string fault_in(const PlannedCall& call) = 0;

   protected:
    ~CallChecker() = default;
  };

  RemoteSession(WaitingHost& host, SessionOptions options);

  bool add_tool(std::string_view name, ToolKind kind);
  bool add_error(std::string_view name, std::string_view base);
  template <class Make>
  bool set_all(Make make) {
    put_recipe(make, Command::SetAll);
    return ask_to_set();
  }
  bool has(std::string_view name);
  // Good until the next get() or variables(), as are those names.
  View get(std::string_view name);
  std::vector<Variable> variables();

  void start(std::string_view source, const CellOptions& options);
  void start(const Program& program, const CellOptions& options) {
    start(program.source(), options);
  }
  void start_completion(std::string_view text, const CellOptions& options);
  Progress advance();
  void interrupt() { link_.interrupted.store(true, std::memory_order_relaxed); }

  std::vector<Problem> check(std::string_view source, CallChecker* checker);
  std::vector<Problem> review(Preflight level, CallChecker* checker);
  void refuse(std::span<const Problem> problems) { link_.commands.put(Command::Refuse, problems); }
  void refuse_missing_imports() { link_.commands.put(Command::RefuseMissingImports); }

  std::span<const Call> calls() const { return calls_; }
  std::span<const uint64_t> cancelled() const { return cancelled_; }
  double timeout() const;
  template <class Make>
  void answer(uint64_t call, Make make) {
    put_recipe(make, Command::Return, call);
  }
  template <class Make>
  void raise(uint64_t call, std::string_view type, Make make) {
    put_recipe(make, Command::Raise, call, type);
  }
  void finish();
  void pause();
  void resume();
  void charge_time(double seconds);

  Progress progress() const { return progress_; }
  View value() const { return value_; }
  const Error& error() const { return error_; }
  Stop stopped_by();
  const Usage& usage() const { return usage_; }
  void update_usage() {}

  // The key stays in the host, which reads nothing of a snapshot but its envelope.
  Dumped dump(const DumpOptions& options);
  Restored restore(Host& host, std::string_view bytes, const LoadOptions& options);
  std::optional<SnapshotError> copy(Host& host, RemoteSession& other);

  // Whether that is why the latest cell was Stopped.
  bool ended_in_crash() const { return is_crash_outcome_; }
  void forget_crash();
  // Gives up the worker. Nothing but the destructor may follow.
  void close() { link_.release(); }
  // 0 while it has no worker.
  pid_t pid() const { return link_.pid(); }

 private:
  template <class Make, class... Parts>
  void put_recipe(Make make, const Parts&... command) {
    Recipe recipe(host_, limits_.memory);
    Slot root = make(recipe);
    link_.commands.put(command...);
    recipe.write(link_.commands, root);
    has_unsent_values_ = true;
  }
  // Gives whether there was an answer, which `read` has then been given.
  template <class Read>
  bool ask(const Terms& terms, Frame& frame, Read read);
  void ask_plainly(Command question);
  bool ask_to_set();
  std::vector<Problem> ask_for_problems(double seconds, CallChecker* checker);
  Dumped ask_to_dump();
  std::optional<SnapshotError> ask_to_load(std::string_view bytes, const Limits& cell_limits,
                                           bool is_fork);

  bool has_crashed() const { return !crash_.empty(); }
  void open();
  bool define(const Writer& command, std::string_view name);
  void begin_cell(const Limits& limits);
  bool is_under_way() const { return progress_ >= Progress::Waiting; }
  Terms terms_of_cell() const;
  // For a question that runs none of the script, but may follow values that are yet to be built.
  Terms terms_of_aside() const { return {has_unsent_values_ ? seconds_for_bulk() : 0}; }
  double seconds_for_bulk() const { return 10 * link_.grace(); }
  double now() const { return static_cast<double>(host_.monotonic()) / 1e9; }
  void read_state(Reader& in);
  void read_progress(Reader& in);
  void read_calls(Reader& in);
  void drop_progress();
  void crash(const std::string& what);
  Progress end_crashed();

  WaitingHost& host_;
  SessionOptions options_;
  Link link_;
  Writer definitions_;  // the commands that add the tools and errors
  std::vector<std::pair<std::string, ToolKind>> tools_;
  uint64_t sure_room_ = 0;  // bytes that definitions can take with no need to ask
  std::string crash_;
  bool is_crash_outcome_ = false;

  Limits limits_;  // of the latest cell
  uint64_t calls_left_ = 0;
  uint64_t last_call_ = 0;
  bool has_unsent_values_ = false;
  // In seconds on the host's clock.
  std::optional<double> wall_deadline_;  // from the cell's first answer on
  std::optional<double> paused_at_;
  double wake_at_ = 0;

  Stop stopped_by_ = Stop::None;
  Usage usage_;
  Progress progress_ = Progress::Finished;
  Frame progress_frame_;  // holds the bytes of the next five
  Graph graph_;
  std::vector<Call> calls_;
  std::vector<uint64_t> cancelled_;
  View value_;
  Error error_;
  Frame peek_frame_;
  Graph peek_graph_;
};

}  // namespace cloche::python
