// The functions of cloche.h.
#include <cloche.h>

#include <algorithm>
#include <memory>

#include "callback_host.h"
#include "cloche/cloche.h"
#include "nodes.h"

namespace api = cloche::api;

struct cloche_session {
  cloche::c::CallbackHost host;
  std::optional<api::Session> engine;  // only a session under construction has none
  api::Limits limits;
  std::string annex;
  size_t calls_taken = 0;
  size_t cancelled_taken = 0;

  cloche::c::NodeWriter nodes;
  // What the nodes may point to, besides the engine's own text.
  std::string text;
  std::vector<api::Variable> variables;
  std::vector<api::Problem> problems;

  cloche::c::NodeWriter& begin_nodes() {
    text = std::string();
    variables = std::vector<api::Variable>();
    problems = std::vector<api::Problem>();
    nodes.begin();
    return nodes;
  }

  const cloche_node* give(api::Value value) {
    if (!value) return nullptr;
    begin_nodes().value(value);
    return nodes.end();
  }

  const cloche_node* give(cloche_kind kind, std::string contents) {
    begin_nodes();
    text = std::move(contents);
    nodes.text(kind, text);
    return nodes.end();
  }

  // For whatever makes the engine's list of calls anew.
  api::Session& moving_on() {
    calls_taken = cancelled_taken = 0;
    begin_nodes();
    return *engine;
  }
};

namespace {

static_assert(CLOCHE_STOPPED == static_cast<int>(api::Progress::Stopped));
static_assert(CLOCHE_YIELDED == static_cast<int>(api::Progress::Yielded));

// There is one edition so far. With a second, a session must keep its own, and the functions that
// read or fill a caller's struct must go by it.
bool is_known(int abi) { return abi == CLOCHE_ABI; }

api::Limits to_limits(const cloche_limits& limits) {
  return {limits.time,       limits.wall,      limits.memory, limits.output,
          limits.tool_calls, limits.recursion, limits.steps};
}

api::CellOptions to_cell_options(const cloche_limits* limits, const char* filename = nullptr) {
  api::CellOptions options;
  if (limits != nullptr) options.limits = to_limits(*limits);
  if (filename != nullptr) options.filename = filename;
  return options;
}

std::optional<std::string_view> to_view(const cloche_text* text) {
  if (text == nullptr) return {};
  return std::string_view(text->data, text->size);
}

cloche_text to_text(std::string_view view) {
  return {view.empty() ? "" : view.data(), view.size()};
}

// A session that lacks only its engine, and what that is to be made with.
struct Plan {
  std::unique_ptr<cloche_session> session = std::make_unique<cloche_session>();
  api::SessionOptions options;
  std::vector<api::ToolSpec> tools;

  explicit Plan(const cloche_options* given) {
    if (given == nullptr) return;
    if (given->host != nullptr) session->host.callbacks = *given->host;
    if (given->limits != nullptr) session->limits = options.limits = to_limits(*given->limits);
    if (given->now != nullptr) options.now = *given->now;
    if (given->seed != nullptr) options.seed = *given->seed;
    if (const char* const* name = given->modules) {
      for (options.modules.emplace(); *name != nullptr; ++name)
        options.modules->emplace_back(*name);
    }
    for (const cloche_tool& tool : std::span(given->tools, given->tool_count)) {
      tools.push_back({tool.name, tool.is_async ? api::ToolKind::Async : api::ToolKind::Sync});
      session->host.help.emplace_back(tool.help != nullptr ? tool.help : "");
    }
  }
};

}  // namespace

const char* cloche_version(void) { return CLOCHE_VERSION; }

bool cloche_default_limits(int abi, cloche_limits* limits) {
  if (!is_known(abi)) return false;
  auto [time, wall, memory, output, tool_calls, recursion, steps] = api::Limits();
  *limits = {time, wall, memory, output, tool_calls, recursion, steps};
  return true;
}

cloche_session* cloche_new(int abi, const cloche_options* options) {
  if (!is_known(abi)) return nullptr;
  Plan plan(options);
  api::Session& engine = plan.session->engine.emplace(plan.session->host, std::move(plan.options));
  for (const api::ToolSpec& tool : plan.tools) {
    if (!engine.add_tool(tool.name, tool.kind)) return nullptr;
  }
  return plan.session.release();
}

void cloche_free(cloche_session* session) { delete session; }

bool cloche_add_error(cloche_session* session, const char* name, const char* base) {
  return session->engine->add_error(name, base);
}

void cloche_start(cloche_session* session, const char* source, size_t size,
                  const cloche_limits* limits, const char* filename) {
  session->engine->start({source, size}, to_cell_options(limits, filename));
  session->moving_on();
}

void cloche_start_completion(cloche_session* session, const char* text, size_t size,
                             const cloche_limits* limits) {
  session->engine->start_completion({text, size}, to_cell_options(limits));
  session->moving_on();
}

void cloche_preflight(cloche_session* session, cloche_preflight_level level) {
  api::Session& engine = *session->engine;
  bool only_imports = level == CLOCHE_PREFLIGHT_IMPORTS;
  engine.refuse(engine.review(only_imports ? api::Preflight::Imports : api::Preflight::Names));
}

cloche_progress cloche_advance(cloche_session* session) {
  return static_cast<cloche_progress>(session->moving_on().advance());
}

cloche_progress cloche_get_progress(const cloche_session* session) {
  return static_cast<cloche_progress>(session->engine->progress());
}

void cloche_interrupt(cloche_session* session) { session->engine->interrupt(); }

const cloche_node* cloche_value(cloche_session* session) {
  return session->give(session->engine->value());
}

void cloche_get_report(const cloche_session* session, cloche_report* report) {
  const api::Error& error = session->engine->error();
  const api::Usage& usage = session->engine->usage();
  *report = {.stopped_by = to_text(name_of(session->engine->stopped_by())),
             .type = to_text(error.type),
             .message = to_text(error.message),
             .source_line = to_text(error.source_line),
             .traceback = to_text(error.traceback),
             .hint = to_text(error.hint),
             .line = error.line,
             .time = usage.time,
             .steps = usage.steps,
             .peak_memory = usage.peak_memory};
}

bool cloche_next_call(cloche_session* session, cloche_call* call) {
  std::span<const api::Call> calls = session->engine->calls();
  if (session->calls_taken >= calls.size()) return false;
  const api::Call& next = calls[session->calls_taken++];
  cloche::c::NodeWriter& nodes = session->begin_nodes();
  nodes.value(next.args);
  next.keywords ? nodes.value(next.keywords) : nodes.close(nodes.open(CLOCHE_DICT, 0));
  const cloche_node* args = nodes.end();
  *call = {next.id, next.tool, next.line, args, args != nullptr ? cloche_skip(args) : nullptr};
  return true;
}

uint64_t cloche_next_cancelled(cloche_session* session) {
  std::span<const uint64_t> ids = session->engine->cancelled();
  return session->cancelled_taken < ids.size() ? ids[session->cancelled_taken++] : 0;
}

double cloche_timeout(const cloche_session* session) { return session->engine->timeout(); }

bool cloche_reply(cloche_session* session, uint64_t call, const cloche_node* value, size_t count) {
  api::Session& engine = *session->engine;
  return engine.reply(call, cloche::c::build_value(engine.builder(), {value, count}));
}

bool cloche_fail(cloche_session* session, uint64_t call, const char* type, const char* message,
                 size_t size) {
  return session->engine->fail(call, type, std::string_view(message, size));
}

void cloche_finish(cloche_session* session) { session->moving_on().finish(); }

void cloche_pause(cloche_session* session) { session->engine->pause(); }

void cloche_resume(cloche_session* session) { session->engine->resume(); }

bool cloche_set(cloche_session* session, const cloche_node* dict, size_t count) {
  api::Session& engine = *session->engine;
  api::Value made = cloche::c::build_value(engine.builder(), {dict, count});
  if (!made || made.kind() != api::Value::Kind::Dict) return false;
  for (api::Value name : made) {
    if (name.kind() != api::Value::Kind::Str) return false;
  }
  for (auto entry = made.begin(); entry != made.end(); ++entry) {
    if (!engine.set((*entry).as_text(), entry.mapped())) return false;
  }
  return true;
}

const cloche_node* cloche_get(cloche_session* session, const char* name) {
  return session->give(session->engine->get(name));
}

const cloche_node* cloche_variables(cloche_session* session) {
  cloche::c::NodeWriter& nodes = session->begin_nodes();
  session->variables = session->engine->variables();
  size_t dict = nodes.open(CLOCHE_DICT, 2 * session->variables.size());
  for (const api::Variable& variable : session->variables) {
    nodes.text(CLOCHE_STR, variable.name);
    nodes.text(CLOCHE_STR, variable.summary);
  }
  nodes.close(dict);
  return nodes.end();
}

const cloche_node* cloche_check(cloche_session* session, const char* source, size_t size) {
  std::vector<api::Problem> problems = session->engine->check({source, size});
  session->moving_on();
  session->problems = std::move(problems);
  cloche::c::NodeWriter& nodes = session->nodes;
  size_t list = nodes.open(CLOCHE_LIST, session->problems.size());
  for (const api::Problem& problem : session->problems) {
    size_t row = nodes.open(CLOCHE_TUPLE, 4);
    nodes.text(CLOCHE_STR, problem.type);
    nodes.text(CLOCHE_STR, problem.message);
    nodes.integer(problem.line);
    nodes.text(CLOCHE_STR, problem.hint);
    nodes.close(row);
  }
  nodes.close(list);
  return nodes.end();
}

const cloche_node* cloche_disassemble(cloche_session* session, const char* source, size_t size) {
  api::Program program = api::Program::compile({source, size}, session->limits);
  return session->give(CLOCHE_STR, program.disassemble());
}

const cloche_node* cloche_dump(cloche_session* session, const cloche_text* key,
                               const cloche_text* annex) {
  api::Dumped dumped = session->engine->dump({to_view(key), to_view(annex).value_or("")});
  if (dumped.error) return session->give(CLOCHE_STR, std::move(dumped.error->message));
  return session->give(CLOCHE_BYTES, std::move(dumped.bytes));
}

cloche_session* cloche_load(int abi, const cloche_options* options, const char* snapshot,
                            size_t size, const cloche_text* key, char* error, size_t error_size) {
  auto refuse = [&](std::string_view reason) {
    if (error_size > 0) error[reason.copy(error, error_size - 1)] = '\0';
    return nullptr;
  };
  if (!is_known(abi)) return refuse("this libcloche does not know the program's CLOCHE_ABI");
  Plan plan(options);
  api::Loaded loaded = api::Session::load(plan.session->host, {snapshot, size},
                                          {std::move(plan.options), plan.tools, to_view(key)});
  if (loaded.error) return refuse(loaded.error->message);
  plan.session->engine = std::move(loaded.session);
  plan.session->annex = std::move(loaded.annex);
  return plan.session.release();
}

const cloche_node* cloche_annex(cloche_session* session) {
  session->begin_nodes().text(CLOCHE_BYTES, session->annex);
  return session->nodes.end();
}

cloche_session* cloche_fork(const cloche_session* session, const cloche_host* host) {
  auto copy = std::make_unique<cloche_session>();
  copy->host.callbacks = host != nullptr ? *host : session->host.callbacks;
  copy->host.help = session->host.help;
  copy->limits = session->limits;
  copy->engine = session->engine->fork(copy->host);
  return copy->engine ? copy.release() : nullptr;
}
