// The program that runs isolated sessions, one after another. isolation/wire.h has its protocol.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "../isolation/graph.h"
#include "../isolation/local_session.h"
#include "../isolation/recipe.h"
#include "channel.h"
#include "confinement.h"
#include "relay.h"
#include "scrubbing.h"

namespace cloche::python {

namespace {

// Does a RemoteSession's commands.
class Server {
 public:
  explicit Server(const SessionOptions& options)
      : session_(relay_, options), memory_(options.limits.memory) {
    relay_.session = &session_;
  }

  // Gives false once the session is closed.
  bool serve(Reader in) {
    while (!in.empty()) {
      Command command = in.choice(Command::Load);
      if (command == Command::Close) return false;
      if (command < Command::Sync) {
        obey(command, in);
      } else {
        answer(command, in);
        send_frame(out_);
      }
    }
    return true;
  }

 private:
  static auto recipe_in(Reader& in) {
    return [&in](Builder build) { return Recipe::follow(in, build); };
  }

  CellOptions cell_options(Reader& in) {
    auto limits = in.get<Limits>();
    memory_ = std::max(memory_, limits.memory);
    return {.limits = limits};
  }

  void obey(Command command, Reader& in) {
    if (command == Command::AddTool) {
      std::string_view name = in.bytes();
      was_defined_ = session_.add_tool(name, in.choice(ToolKind::Async));
    } else if (command == Command::AddError) {
      std::string_view name = in.bytes();
      was_defined_ = session_.add_error(name, in.bytes());
    } else if (command == Command::Start) {
      CellOptions options = cell_options(in);
      session_.start(in.bytes(), options);
    } else if (command == Command::StartCompletion) {
      CellOptions options = cell_options(in);
      session_.start_completion(in.bytes(), options);
    } else if (command == Command::Refuse) {
      session_.refuse(in.problems());
    } else if (command == Command::RefuseMissingImports) {
      session_.refuse_missing_imports();
    } else if (command == Command::Return) {
      session_.answer(in.get<uint64_t>(), recipe_in(in));
    } else if (command == Command::Raise) {
      auto call = in.get<uint64_t>();
      session_.raise(call, in.bytes(), recipe_in(in));
    } else if (command == Command::ChargeTime) {
      session_.charge_time(in.get<double>());
    } else {
      require(command == Command::Interrupt, "command");
      session_.interrupt();
    }
  }

  // The engine may send reports while it works, so each case begins its answer after that.
  void answer(Command question, Reader& in) {
    switch (question) {
      case Command::Sync:
        return begin_answer().put(was_defined_);
      case Command::SetAll: {
        bool is_done = session_.set_all(recipe_in(in));
        return begin_answer().put(is_done);
      }
      case Command::Advance:
        relay_.is_output_watched = in.flag();
        return advance();
      case Command::Variables:
        begin_answer();
        for (const Variable& each : session_.variables()) out_.put(each.name, each.summary);
        return;
      case Command::Has:
        return begin_answer().put(session_.has(in.bytes()));
      case Command::Get: {
        Value value = session_.get(in.bytes());
        write_graph(begin_answer(), {&value, 1}, wire_size_for(memory_));
        return;
      }
      case Command::Check:
        return answer_with(session_.check(in.bytes(), &relay_));
      case Command::Review:
        return answer_with(session_.review(in.choice(Preflight::Names), &relay_));
      case Command::Dump:
        return dump();
      case Command::Load:
        return load(in);
      case Command::Finish:
        session_.finish();
        break;
      case Command::Pause:
        session_.pause();
        break;
      default:
        session_.resume();
    }
    begin_answer();
  }

  Writer& begin_answer() {
    out_.put(Report::Answer, session_.stopped_by(), session_.usage(), session_.timeout(),
             is_heap_scrubbed());
    return out_;
  }

  void answer_with(const std::vector<Problem>& problems) { begin_answer().put(problems); }

  void advance() {
    while (true) {
      if (session_.advance() == Progress::Waiting) session_.update_usage();
      size_t start = out_.size();
      if (put_progress(begin_answer())) return;
      // The arguments of many calls together can be more than any one is allowed.
      out_.truncate(start);
      require(session_.progress() == Progress::Waiting, "value");
      exhaust_memory(session_.builder());
    }
  }

  // Gives false if the values are too large.
  bool put_progress(Writer& out) {
    Progress progress = session_.progress();
    std::vector<Value> roots;
    out.put(progress);
    if (progress == Progress::Waiting) {
      out.put_count(session_.cancelled().size());
      for (uint64_t call : session_.cancelled()) out.put(call);
      out.put_count(session_.calls().size());
      for (const Call& call : session_.calls()) {
        out.put(call.id);
        out.put_count(call.tool);
        out.put(call.line);
        roots.insert(roots.end(), {call.args, call.keywords});
      }
    } else if (progress != Progress::Yielded) {
      const Error& error = session_.error();
      out.put(error.type, error.message, error.line, error.source_line, error.traceback, error.hint,
              error.exit_code.has_value(), error.exit_code.value_or(0));
      if (progress == Progress::Finished) roots.push_back(session_.value());
    }
    return write_graph(out, roots, wire_size_for(memory_));
  }

  void dump() {
    Dumped dumped = session_.dump();
    begin_answer().put(dumped.error, dumped.bytes);
    for (const std::string& name : dumped.dropped) out_.put(name);
  }

  void load(Reader& in) {
    LoadOptions options{.session = in.options()};
    options.cell_limits = cell_options(in).limits;
    if (bool is_fork = in.flag(); is_fork) {
      options.keep_handles = true;
      // The host bounds its time and its address space.
      options.loading_limits = {Limits::kForever, Limits::kForever, Limits::kUnlimited};
    }
    std::string_view bytes = in.bytes();
    std::vector<ToolSpec> tools;
    while (!in.empty()) tools.push_back({in.bytes(), in.choice(ToolKind::Async)});
    options.tools = tools;
    Restored restored = session_.restore(relay_, bytes, options);
    begin_answer().put(restored.error);
    if (!restored.error) require(put_progress(out_), "snapshot");
  }

  Relay relay_;
  Writer& out_ = relay_.reports;
  LocalSession session_;
  uint64_t memory_;          // the highest limit so far
  bool was_defined_ = true;  // the latest tool or error
};

[[gnu::noinline]] void serve_session() {
  Frame frame = receive_frame();
  Reader in(frame.view());
  require(in.choice(Command::Load) == Command::Open, "command");
  Server server(in.options());
  for (; server.serve(in); in = Reader(frame.view())) frame = receive_frame();
}

int run() {
  struct stat channel{};
  if (fstat(kChannel, &channel) != 0 || !S_ISSOCK(channel.st_mode)) {
    std::fputs("This program is started by cloche, for Session(isolation=\"process\").\n", stderr);
    return 2;
  }
  std::string trouble = confine();
  Writer greeting;
  greeting.put(kGreeting, trouble);
  send_frame(greeting);
  while (trouble.empty()) {
    serve_session();
    scrub_stack();
  }
  return 1;
}

}  // namespace

}  // namespace cloche::python

// The usual ways out make system calls that the filter forbids.
int main() {
  try {
    _exit(cloche::python::run());
  } catch (const std::bad_alloc&) {
    _exit(cloche::python::kExitOutOfMemory);
  } catch (...) {
    _exit(cloche::python::kExitBadCommand);
  }
}
