#include "remote_session.h"

#include <algorithm>

#include "cloche/internal/sealing.h"

namespace cloche::python {

namespace {

using Kind = Value::Kind;

constexpr std::string_view kCrashHint =
    "All variables, functions and imports of this session were lost. Its tools are still there: "
    "define again what you need.";
// A worker that has grown past this is not worth keeping.
constexpr uint64_t kLargestReused = 32 << 20;

SnapshotError lost_error(const std::string& crash) {
  return {SnapshotError::Kind::Limit, crash + ", and the session's variables are lost"};
}

}  // namespace

RemoteSession::RemoteSession(WaitingHost& host, SessionOptions options)
    : host_(host), options_(std::move(options)), link_(host), limits_(options_.limits) {
  open();
  sure_room_ = options_.limits.memory;
}

void RemoteSession::open() {
  link_.memory = options_.limits.memory;
  link_.is_reusable = true;
  link_.commands.put(Command::Open, options_);
  link_.commands.put_raw(definitions_.view());
  last_call_ = 0;
}

// --- Questions and crashes ---

template <class Read>
bool RemoteSession::ask(const Terms& terms, Frame& frame, Read read) {
  has_unsent_values_ = false;
  sure_room_ = 0;
  if (has_crashed()) {
    link_.commands.clear();
    return false;
  }
  bool had_worker = pid() != 0;
  double asked_at = now();
  try {
    Reader in = link_.ask(terms, frame);
    read_state(in);
    read(in);
    require(in.empty(), "answer");
    return true;
  } catch (const Fault& fault) {
    usage_.time += now() - asked_at;
    crash(fault.what);
    return false;
  } catch (const std::exception&) {
    // With no worker there was nothing to lose, and the next question tries again.
    crash("was given up when the host ran out of memory");
    if (!had_worker) forget_crash();
    throw;
  }
}

void RemoteSession::ask_plainly(Command question) {
  Frame frame;
  link_.commands.put(question);
  ask(terms_of_aside(), frame, [](Reader&) {});
}

void RemoteSession::read_state(Reader& in) {
  stopped_by_ = in.choice(Stop::Interrupt);
  auto usage = in.get<Usage>();
  auto timeout = in.get<double>();
  require(usage.time >= 0 && usage.time < Limits::kForever && timeout >= 0, "time");
  usage_ = usage;
  bool is_clean = in.flag();
  link_.is_reusable = link_.is_reusable && is_clean && usage.peak_memory <= kLargestReused;
  double time = now();
  wake_at_ = time + timeout;
  if (!wall_deadline_) wall_deadline_ = time + limits_.wall;
}

void RemoteSession::crash(const std::string& what) {
  link_.kill();
  crash_ = "the session's worker process " + what;
}

Progress RemoteSession::end_crashed() {
  drop_progress();
  error_.message = crash_;
  error_.hint = kCrashHint;
  is_crash_outcome_ = true;
  return progress_ = Progress::Stopped;
}

void RemoteSession::forget_crash() {
  drop_progress();
  progress_ = Progress::Finished;
  stopped_by_ = Stop::None;
  crash_.clear();
  link_.commands.clear();
  open();
}

// --- The namespace ---

bool RemoteSession::define(const Writer& command, std::string_view name) {
  // Far more than a name and its namespaces take in a heap.
  uint64_t size = (16384 + 4 * name.size()) * (1 + std::ranges::count(name, '.'));
  link_.commands.put_raw(command.view());
  if (size <= sure_room_) {
    sure_room_ -= size;
  } else {
    Frame frame;
    bool fits = true;
    link_.commands.put(Command::Sync);
    ask({}, frame, [&](Reader& in) { fits = in.flag(); });
    if (!fits) return false;
  }
  definitions_.put_raw(command.view());
  return true;
}

bool RemoteSession::add_tool(std::string_view name, ToolKind kind) {
  Writer command;
  command.put(Command::AddTool, name, kind);
  if (!define(command, name)) return false;
  tools_.emplace_back(name, kind);
  link_.tool_count = tools_.size();
  return true;
}

bool RemoteSession::add_error(std::string_view name, std::string_view base) {
  Writer command;
  command.put(Command::AddError, name, base);
  return define(command, name);
}

bool RemoteSession::ask_to_set() {
  Frame frame;
  bool is_done = true;
  ask(terms_of_cell(), frame, [&](Reader& in) { is_done = in.flag(); });
  return is_done;
}

bool RemoteSession::has(std::string_view name) {
  Frame frame;
  bool is_there = false;
  link_.commands.put(Command::Has, name);
  return ask({}, frame, [&](Reader& in) { is_there = in.flag(); }) && is_there;
}

View RemoteSession::get(std::string_view name) {
  bool fits = true;
  link_.commands.put(Command::Get, name);
  bool is_answered = ask({seconds_for_bulk()}, peek_frame_, [&](Reader& in) {
    fits = !in.empty();
    if (fits) peek_graph_.read(in, 1);
  });
  if (!fits) throw std::bad_alloc();
  return is_answered ? peek_graph_.root(0) : View();
}

std::vector<Variable> RemoteSession::variables() {
  std::vector<Variable> found;
  link_.commands.put(Command::Variables);
  bool is_answered = ask({}, peek_frame_, [&](Reader& in) {
    while (!in.empty()) {
      require(found.size() <= link_.memory / 16, "number of variables");
      found.push_back({in.text(), std::string(in.text())});
    }
  });
  if (!is_answered) found.clear();
  return found;
}

// --- Cells ---

void RemoteSession::begin_cell(const Limits& limits) {
  drop_progress();
  progress_ = Progress::Yielded;
  limits_ = limits;
  link_.memory = std::max(link_.memory, limits.memory);
  link_.output_left = limits.output;
  link_.interrupted.store(false, std::memory_order_relaxed);
  calls_left_ = limits.tool_calls;
  stopped_by_ = Stop::None;
  usage_ = {};
  wall_deadline_.reset();
  paused_at_.reset();
}

void RemoteSession::start(std::string_view source, const CellOptions& options) {
  begin_cell(options.limits.value_or(options_.limits));
  link_.commands.put(Command::Start, limits_, source);
}

void RemoteSession::start_completion(std::string_view text, const CellOptions& options) {
  begin_cell(options.limits.value_or(options_.limits));
  link_.commands.put(Command::StartCompletion, limits_, text);
}

Terms RemoteSession::terms_of_cell() const {
  double wall_left = wall_deadline_ ? *wall_deadline_ - now() : limits_.wall;
  return {std::max(0.0, std::min(limits_.time - usage_.time, wall_left)), true};
}

Progress RemoteSession::advance() {
  if (!is_under_way()) return progress_;
  bool is_interrupted = link_.interrupted.load(std::memory_order_relaxed);
  bool is_overdue = wall_deadline_ && now() >= *wall_deadline_ + link_.grace();
  if (is_interrupted) link_.commands.put(Command::Interrupt);
  link_.commands.put(Command::Advance, host_.watches_output());
  drop_progress();
  bool is_answered = ask(terms_of_cell(), progress_frame_, [&](Reader& in) {
    read_progress(in);
    bool may_go_on = progress_ == Progress::Waiting && !is_interrupted && !is_overdue;
    if (is_under_way() && !may_go_on) throw Fault{"did not stop, and was killed"};
  });
  return is_answered ? progress_ : end_crashed();
}

void RemoteSession::finish() {
  if (!is_under_way()) return;
  drop_progress();
  ask_plainly(Command::Finish);
  progress_ = Progress::Finished;
}

void RemoteSession::drop_progress() {
  calls_.clear();
  cancelled_.clear();
  value_ = {};
  error_ = {};
  is_crash_outcome_ = false;
  graph_.clear();
  progress_frame_ = {};
  peek_graph_.clear();
  peek_frame_ = {};
}

void RemoteSession::read_progress(Reader& in) {
  progress_ = in.choice(Progress::Yielded);
  if (progress_ == Progress::Yielded) return;
  if (progress_ == Progress::Waiting) return read_calls(in);
  error_ = {in.text(), in.text(), in.get<uint32_t>(), in.text(), in.text(), in.text(), {}};
  bool has_exit_code = in.flag();
  if (auto exit_code = in.get<int64_t>(); has_exit_code) error_.exit_code = exit_code;
  if (progress_ != Progress::Finished) {
    return require((progress_ == Progress::Stopped) == (stopped_by_ != Stop::None), "stop");
  }
  graph_.read(in, 1);
  value_ = graph_.root(0);
}

void RemoteSession::read_calls(Reader& in) {
  for (uint64_t left = in.count(); left > 0; --left) cancelled_.push_back(in.get<uint64_t>());
  uint64_t count = in.count();
  require(count <= calls_left_, "number of calls");
  calls_left_ -= count;
  for (; count > 0; --count) {
    Call call{in.get<uint64_t>(), in.count(), {}, {}, in.get<uint32_t>()};
    require(call.id > last_call_, "call id");
    require(call.tool < tools_.size(), "tool");
    last_call_ = call.id;
    calls_.push_back(call);
  }
  graph_.read(in, 2 * calls_.size());
  for (size_t index = 0; index < calls_.size(); ++index) {
    View args = calls_[index].args = graph_.root(2 * index);
    View keywords = calls_[index].keywords = graph_.root(2 * index + 1);
    require(args.kind() == Kind::Tuple && (!keywords || keywords.kind() == Kind::Dict), "call");
    for (auto entry = keywords.begin(); *entry; ++entry) {
      require((*entry).kind() == Kind::Str, "keyword");
    }
  }
}

double RemoteSession::timeout() const {
  if (has_crashed() || !wall_deadline_ || link_.interrupted.load(std::memory_order_relaxed)) {
    return 0;
  }
  return std::max(0.0, std::min(wake_at_, *wall_deadline_ + link_.grace()) - now());
}

void RemoteSession::pause() {
  if (paused_at_) return;
  paused_at_ = now();
  ask_plainly(Command::Pause);
}

void RemoteSession::resume() {
  if (!paused_at_) return;
  ask_plainly(Command::Resume);
  if (wall_deadline_) *wall_deadline_ += now() - *paused_at_;
  paused_at_.reset();
}

void RemoteSession::charge_time(double seconds) {
  usage_.time += seconds;
  link_.commands.put(Command::ChargeTime, seconds);
}

Stop RemoteSession::stopped_by() {
  if (has_unsent_values_) {
    // Building them may pass a limit.
    Frame frame;
    link_.commands.put(Command::Sync);
    ask(terms_of_aside(), frame, [](Reader& in) { in.flag(); });
  }
  return has_crashed() && is_under_way() ? Stop::Interrupt : stopped_by_;
}

// --- Checking ---

std::vector<Problem> RemoteSession::ask_for_problems(double seconds, CallChecker* checker) {
  auto judge = [&](Reader& in) {
    PlannedCall call{in.count(), {}, {}};
    require(call.tool < tools_.size(), "tool");
    uint64_t count = in.count();
    uint64_t named = in.count();
    require(named <= count && count <= in.rest().size() / Slot::kSize, "call");
    for (; named > 0; --named) call.keywords.push_back(in.text());
    Graph graph;
    graph.read(in, count);
    for (size_t index = 0; index < count; ++index) call.args.push_back(graph.root(index));
    return checker->fault_in(call);
  };
  Frame frame;
  std::vector<Problem> problems;
  ask({seconds, true, judge}, frame, [&](Reader& in) { problems = in.problems(); });
  return problems;
}

std::vector<Problem> RemoteSession::check(std::string_view source, CallChecker* checker) {
  begin_cell(options_.limits);
  link_.commands.put(Command::Check, source);
  progress_ = Progress::Finished;
  std::vector<Problem> problems = ask_for_problems(terms_of_cell().seconds, checker);
  if (has_crashed()) return {{"", crash_, 0, std::string(kCrashHint)}};
  return problems;
}

std::vector<Problem> RemoteSession::review(Preflight level, CallChecker* checker) {
  link_.commands.put(Command::Review, level);
  return ask_for_problems(terms_of_cell().seconds, checker);
}

// --- Snapshots ---

Dumped RemoteSession::ask_to_dump() {
  Frame frame;
  Dumped dumped;
  link_.commands.put(Command::Dump);
  bool is_answered = ask({seconds_for_bulk()}, frame, [&](Reader& in) {
    dumped.error = in.snapshot_error();
    dumped.bytes = in.bytes();
    while (!in.empty()) {
      require(dumped.dropped.size() <= link_.memory / 16, "number of variables");
      dumped.dropped.emplace_back(in.text());
    }
  });
  return is_answered ? std::move(dumped) : Dumped{{}, {}, lost_error(crash_)};
}

Dumped RemoteSession::dump(const DumpOptions& options) {
  Dumped dumped = ask_to_dump();
  if (dumped.error) return dumped;
  Unlocked unlocked(host_);
  Dumped sealed = internal::reseal_snapshot(dumped.bytes, {}, options);
  sealed.dropped = std::move(dumped.dropped);
  return sealed;
}

std::optional<SnapshotError> RemoteSession::ask_to_load(std::string_view bytes,
                                                        const Limits& cell_limits, bool is_fork) {
  begin_cell(cell_limits);
  link_.commands.put(Command::Load, options_, cell_limits, is_fork, bytes);
  for (const auto& [name, kind] : tools_) link_.commands.put(name, kind);
  std::optional<SnapshotError> error;
  progress_ = Progress::Finished;
  // These calls were counted against the limit of the session that made them.
  calls_left_ = link_.memory;
  bool is_answered = ask({seconds_for_bulk()}, progress_frame_, [&](Reader& in) {
    error = in.snapshot_error();
    if (!error) read_progress(in);
  });
  calls_left_ = limits_.tool_calls;
  if (is_answered) return error;
  return SnapshotError{SnapshotError::Kind::Damaged, crash_ + " as it loaded the snapshot"};
}

Restored RemoteSession::restore(Host& /*host*/, std::string_view bytes,
                                const LoadOptions& options) {
  internal::Opened opened = internal::open_snapshot(bytes, options.key);
  if (opened.error) return {{}, std::move(opened.error)};
  Dumped bare = internal::reseal_snapshot(bytes, options.key, {});
  if (bare.error) return {{}, std::move(bare.error)};
  return {std::string(opened.annex), ask_to_load(bare.bytes, options_.limits, false)};
}

std::optional<SnapshotError> RemoteSession::copy(Host& /*host*/, RemoteSession& other) {
  Dumped dumped = other.ask_to_dump();
  if (dumped.error) return std::move(dumped.error);
  options_ = other.options_;
  definitions_ = other.definitions_;
  tools_ = other.tools_;
  link_.tool_count = tools_.size();
  link_.memory = other.link_.memory;
  return ask_to_load(dumped.bytes, other.limits_, true);
}

}  // namespace cloche::python
