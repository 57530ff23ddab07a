// Dump, load and fork: the roots that a Sandbox has, and the public face of src/snapshot.
#include <algorithm>
#include <set>

#include "builtins/modules/host/survey.h"
#include "cloche/internal/loading.h"
#include "cloche/internal/sealing.h"
#include "embed/sandbox.h"
#include "snapshot/envelope.h"
#include "snapshot/machine_image.h"
#include "support/utf8.h"
#include "vm/internal.h"

namespace cloche {

using api::SnapshotError;
using snapshot::MachineImage;
using snapshot::Purpose;

// What a session has used and where its clocks stand, apart from any host's limits and clocks.
struct Sandbox::Standing {
  uint64_t steps;
  uint64_t steps_before_report;
  uint64_t peak_memory;
  uint64_t output;
  uint64_t tool_calls;
  uint32_t recursion_limit;
  // In nanoseconds.
  int64_t time;
  int64_t wall;
  int64_t until_wake;  // or kForever
  int64_t script_clock;
  int64_t pinned_now;
  uint64_t seed;
  bool has_pinned_now;
  bool has_seed;

  void fields(auto& visit) {
    visit(steps, steps_before_report, peak_memory, output, tool_calls, recursion_limit, time, wall,
          until_wake, script_clock, pinned_now, seed, has_pinned_now, has_seed);
  }
  bool is_sound() const {
    auto is_span = [](int64_t span) { return span >= 0 && span <= kForever / 2; };
    return is_span(time) && is_span(wall) && (is_span(until_wake) || until_wake == kForever) &&
           script_clock >= -kForever / 2 && script_clock <= kForever / 2 &&
           recursion_limit <= INT32_MAX;
  }
};

namespace {

bool is_live_handle(const Object& object) {
  const Handle* handle = Value(&object).as<Handle>();
  return handle != nullptr && !handle->is_dropped();
}

// Part of a damaged snapshot, made fit for a message.
std::string printable(std::string_view bytes) {
  bytes = bytes.substr(0, 200);
  return std::string(bytes.substr(0, utf8::valid_prefix(bytes, utf8::Surrogates::Refused)));
}

SnapshotError to_error(snapshot::Refusal refusal) {
  static_assert(static_cast<int>(SnapshotError::Kind::Key) ==
                static_cast<int>(snapshot::Refusal::Kind::Key));
  return {static_cast<SnapshotError::Kind>(refusal.kind), std::move(refusal.message)};
}

}  // namespace

// --- Saving ---

Sandbox::Standing Sandbox::standing() {
  int64_t now = clocks_stopped_at_ ? *clocks_stopped_at_ : host_.monotonic();
  auto span = [](int64_t length) { return std::clamp<int64_t>(length, 0, kForever / 2); };
  Standing standing{.recursion_limit = machine_.recursion_limit,
                    .script_clock = std::clamp(now - skipped_, -kForever / 2, kForever / 2),
                    .pinned_now = options_.now.value_or(0),
                    .seed = options_.seed.value_or(0),
                    .has_pinned_now = options_.now.has_value(),
                    .has_seed = options_.seed.has_value()};
  if (stage_ == Stage::Idle) return standing;
  if (machine_.recursion_limit == machine_.highest_recursion_limit) {
    standing.recursion_limit = std::max(machine_.recursion_limit, wanted_recursion_limit_);
  }
  standing.steps = machine_.meter().steps();
  standing.steps_before_report = stage_ == Stage::Report ? usage_.steps : 0;
  standing.peak_memory = std::max(usage_.peak_memory, machine_.meter().peak());
  standing.output = limits_.output - output_left_;
  standing.tool_calls = limits_.tool_calls - calls_left_;
  standing.time = span(paused_at_.value_or(now) - started_);
  standing.wall = span(nanoseconds(limits_.wall) - (wall_deadline_ - now));
  if (wait_ != Wait::Nothing)
    standing.until_wake = wake_at_ - now > kForever / 2 ? kForever : span(wake_at_ - now);
  return standing;
}

Status Sandbox::write_to(snapshot::Writer& writer) {
  // What a cell that has ended left for the host is no part of the session.
  bool is_idle = stage_ == Stage::Idle;
  Value value = is_idle ? std::exchange(value_, {}) : value_;
  Dict* forms = is_idle ? std::exchange(forms_, nullptr) : forms_;
  writer(standing());
  fields(writer);
  value_ = value;
  forms_ = forms;
  writer.text(is_idle ? "" : error().hint);
  MachineImage::save(machine_, writer);
  return writer.finish();
}

api::Dumped Sandbox::dump(const api::DumpOptions& options) {
  auto refuse = [](std::string message) {
    return api::Dumped{.error = SnapshotError{SnapshotError::Kind::Limit, std::move(message)}};
  };
  if (has_unreported_stop()) {
    return refuse("the cell has been stopped, and cannot be saved until advance() has said so");
  }
  constexpr const char* kNoMemory = "there is not enough memory to save the session";
  api::Dumped dumped;
  {
    snapshot::Writer writer(machine_, Purpose::Storage);
    if (!write_to(writer).ok()) return refuse(kNoMemory);
    dumped.bytes = snapshot::seal({.annex = options.annex, .graph = writer.view()}, options.key);
    if (!writer.has_met(Handle::kType)) return dumped;
  }
  return name_holders(dumped.dropped).ok() ? std::move(dumped) : refuse(kNoMemory);
}

Status Sandbox::name_holders(std::vector<std::string>& names) {
  snapshot::Writer writer(machine_, Purpose::Fork);
  writer.note_references();
  TRY(write_to(writer));
  // Every function leads to the globals.
  TRY(writer.find_holders(is_live_handle, globals_));
  std::set<std::string_view> seen;
  auto consider = [&](const Str& name, Value value) {
    if (writer.is_holder(value) && !name.view().starts_with('.') &&
        seen.insert(name.view()).second) {
      names.emplace_back(name.view());
    }
  };
  for (const Dict::Entry& entry :
       globals_ != nullptr ? globals_->entries() : std::span<Dict::Entry>()) {
    if (const Str* name = entry.key.as<Str>()) consider(*name, entry.value);
  }
  MachineImage::for_each_local(machine_, consider);
  return {};
}

// --- Loading ---

bool Sandbox::is_sound(const MachineImage& image) const {
  bool has_code = stage_ != Stage::Idle && stage_ != Stage::Loaded;
  if (stage_ > Stage::Report || last_value_ > api::LastValue::Drop || slept_ < 0 ||
      slept_ >= kForever || image.is_running() != has_code ||
      image.is_waiting() != (wait_ != Wait::Nothing) || !has_sound_calls() ||
      (exception_ != nullptr && !is_exception(exception_))) {
    return false;
  }
  switch (stage_) {
    case Stage::Idle:
      return calls_.empty() && exception_ == nullptr && to_complete_ == nullptr;
    case Stage::Loaded:
      return exception_ != nullptr || (top_level_ != nullptr && globals_ != nullptr);
    case Stage::Inputs:
      return top_level_ != nullptr && globals_ != nullptr;
    case Stage::Forms:
      return !value_.is_empty();
    case Stage::Report:
      return exception_ != nullptr;
    default:
      return true;
  }
}

Status Sandbox::read_from(snapshot::Reader& reader, Purpose purpose, Standing& standing) {
  reader(standing);
  fields(reader);
  std::string_view hint = reader.text();
  MachineImage image(machine_, reader);
  TRY(reader.finish());
  if (purpose == Purpose::Storage) {
    snapshot::Checker checker(machine_, reader);
    TRY(checker.check_objects());
    TRY(image.check(checker));
    if (!standing.is_sound() || !is_sound(image) || !utf8::is_valid(hint)) {
      return reader.fail("the session's state is unsound");
    }
  }
  report_.set_hint(hint);
  return image.install();
}

// Lists the calls that the host had been given and has not answered.
Status Sandbox::list_open_calls() {
  for (ToolCall* call : calls_.span().first(delivered_)) {
    if (call == nullptr) continue;
    if (call->forms != nullptr && call->forms != forms_) {
      if (forms_ == nullptr) forms_ = TRY(Dict::make(machine_));
      for (const Dict::Entry& entry : *call->forms) {
        HashedKey key{entry.key, entry.hash, true};
        TRY(machine_.charge());
        if (TRY(forms_->find(machine_, key)) == nullptr)
          TRY(forms_->add(machine_, key, entry.value));
      }
    }
    TRY(list_call(*call));
  }
  return {};
}

void Sandbox::take_up(const Standing& standing) {
  int64_t now = host_.monotonic();
  skipped_ = now - standing.script_clock;
  if (standing.has_pinned_now) options_.now = standing.pinned_now;
  if (standing.has_seed) options_.seed = standing.seed;
  machine_.recursion_limit = standing.recursion_limit;
  loading_until_.reset();
  // All that was loaded is live, so the script must not pay for a collection of it.
  if (machine_.heap().wants_collection()) machine_.heap().sweep(true);
  if (stage_ == Stage::Idle) return machine_.begin(Meter::kUnlimited, options_.limits.memory);

  apply_limits(now - standing.time);
  wall_deadline_ = now + (nanoseconds(limits_.wall) - standing.wall);
  wake_at_ = now + standing.until_wake;
  output_left_ -= std::min(output_left_, standing.output);
  calls_left_ -= std::min(calls_left_, standing.tool_calls);
  if (stage_ == Stage::Report)
    machine_.begin(std::max(limits_.steps, kStepsToReport), limits_.memory);
  machine_.meter().spend(standing.steps);
  if (stage_ != Stage::Loaded) {
    paused_at_ = now;
    machine_.meter().close_reserve();
  }
  usage_ = {.steps = standing.steps_before_report, .peak_memory = standing.peak_memory};
  record_usage();
}

// Gives the saved tools the host's numbers, and adds those that are new.
Status Sandbox::match_tools(std::span<const api::ToolSpec> tools,
                            std::span<const snapshot::Shell> loaded) {
  Dict& numbers = *TRY(Dict::make(machine_, tools.size()));
  Vec<Str*, 16> names(machine_.meter());
  for (const api::ToolSpec& tool : tools) {
    TRY(names.push(TRY(make_str(tool.name))));
    TRY(numbers.set(machine_, names.back(),
                    Value::small_int(static_cast<int64_t>(names.size() - 1))));
  }
  for (const snapshot::Shell& shell : loaded) {
    Tool* tool = Value(shell.object).as<Tool>();
    if (tool == nullptr) continue;
    const Dict::Entry* known = TRY(numbers.find(machine_, tool->name));
    tool->index =
        known != nullptr ? static_cast<uint32_t>(known->value.as_small_int()) : Tool::kAbsent;
    if (known != nullptr && stage_ == Stage::Idle)
      tool->is_async = tools[tool->index].kind == api::ToolKind::Async;
  }
  for (const Tool* tool : tools_) {
    if (Dict::Entry* known = TRY(numbers.find(machine_, tool->name)))
      TRY(numbers.remove(machine_, *known));
  }
  for (const Dict::Entry& entry : numbers) {
    tool_count_ = static_cast<uint32_t>(entry.value.as_small_int());
    const api::ToolSpec& tool = tools[tool_count_];
    // A variable hides the new tool, as if it had been assigned later.
    std::string_view first_part = tool.name.substr(0, tool.name.find('.'));
    Value held = get(first_part);
    TRY(add_tool(tool.name, tool.kind));
    if (!held.is_empty()) TRY(globals_->set(machine_, TRY(make_str(first_part)), held));
  }
  tool_count_ = static_cast<uint32_t>(tools.size());
  return {};
}

SnapshotError Sandbox::explain(snapshot::Reader& reader) {
  (void)reader.fail("its tools cannot be set up");
  if (Stop stop = machine_.meter().stopped(); stop != Stop::None) {
    report_.describe_stop(stop, limits_, {});
    return {SnapshotError::Kind::Limit,
            "the snapshot could not be loaded: " + std::string(error().message)};
  }
  std::string message = "the snapshot is damaged: ";
  message += reader.fault();
  if (!reader.unknown_name().empty()) message += " (" + printable(reader.unknown_name()) + ")";
  return {SnapshotError::Kind::Damaged, std::move(message)};
}

std::optional<SnapshotError> Sandbox::load_graph(std::string_view graph,
                                                 const api::LoadOptions& options) {
  limits_ =
      options.loading_limits.value_or(internal::limits_for_loading(options_.limits, graph.size()));
  // A heap that had reached twice the limit must fit, with the library's code for its frames.
  uint64_t margin = limits_.memory / 8 + (64 << 10);
  machine_.begin(Meter::kUnlimited, std::max(limits_.memory, limits_.memory + margin));
  loading_until_ = host_.monotonic() + nanoseconds(std::min(limits_.time, limits_.wall));
  is_from_bytes_ = true;
  Standing standing{};
  {
    snapshot::Reader reader(machine_, graph, Purpose::Storage);
    if (!read_from(reader, Purpose::Storage, standing).ok() ||
        !match_tools(options.tools, reader.to_check()).ok()) {
      return explain(reader);
    }
    for (const snapshot::Shell& shell : reader.to_check()) {
      Handle* handle = Value(shell.object).as<Handle>();
      if (handle != nullptr && !options.keep_handles)
        handle->loads = std::max<uint64_t>(handle->loads + 1, 1);
    }
    for (const ToolCall* call : calls_) {
      if (call == nullptr || call->tool->index != Tool::kAbsent) continue;
      return SnapshotError{SnapshotError::Kind::MissingTool,
                           "the session is waiting for a call of " +
                               printable(call->tool->name->view()) +
                               "(), and was not given a tool of that name"};
    }
    if (!list_open_calls().ok()) return explain(reader);
  }
  limits_ = options.cell_limits.value_or(options_.limits);
  take_up(standing);
  return {};
}

bool Sandbox::copy_from(Sandbox& original) {
  if (original.has_unreported_stop()) return false;
  snapshot::Writer writer(original.machine_, Purpose::Fork);
  if (!original.write_to(writer).ok()) return false;
  limits_ = original.limits_;
  tool_count_ = original.tool_count_;
  is_from_bytes_ = original.is_from_bytes_;
  // The copy holds no more than the original does.
  loading_until_ = INT64_MAX;
  machine_.begin(Meter::kUnlimited, Meter::kUnlimited);
  Standing standing{};
  {
    snapshot::Reader reader(machine_, writer.view(), Purpose::Fork);
    if (!read_from(reader, Purpose::Fork, standing).ok() || !list_open_calls().ok()) return false;
  }
  take_up(standing);
  return true;
}

namespace api {

Dumped Session::dump(const DumpOptions& options) const { return sandbox_->dump(options); }

Loaded Session::load(Host& host, std::string_view bytes, LoadOptions options) {
  snapshot::Contents contents;
  if (auto refusal = snapshot::unseal(bytes, options.key, contents))
    return {.error = to_error(std::move(*refusal))};
  Session session(host, std::move(options.session));
  if (auto error = session.sandbox_->load_graph(contents.graph, options))
    return {.error = std::move(error)};
  return {.session = std::move(session), .annex = std::string(contents.annex)};
}

std::optional<Session> Session::fork(Host& host) const {
  Session copy(host, sandbox_->options());
  if (!copy.sandbox_->copy_from(*sandbox_)) return {};
  return copy;
}

}  // namespace api

namespace internal {

Opened open_snapshot(std::string_view bytes, std::optional<std::string_view> key) {
  snapshot::Contents contents;
  if (auto refusal = snapshot::unseal(bytes, key, contents))
    return {.error = to_error(std::move(*refusal))};
  return {.annex = contents.annex};
}

api::Dumped reseal_snapshot(std::string_view bytes, std::optional<std::string_view> old_key,
                            const api::DumpOptions& options) {
  snapshot::Contents contents;
  if (auto refusal = snapshot::unseal(bytes, old_key, contents))
    return {.error = to_error(std::move(*refusal))};
  contents.annex = options.annex;
  return {.bytes = snapshot::seal(contents, options.key)};
}

}  // namespace internal

}  // namespace cloche
