// The host of the stored snapshots, for the tests that write, finish and damage them.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "cloche/session.h"
#include "cloche/system_host.h"
#include "snapshot/envelope.h"

namespace cloche::stored {

// `pause` and `later` give back their first argument, and `connect` gives a handle.
constexpr api::ToolSpec kTools[] = {{"pause"}, {"later", api::ToolKind::Async}, {"connect"}};

inline std::string read(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// A script, and the cell after its line "# After loading:".
struct Scenario {
  explicit Scenario(std::filesystem::path script) : path(std::move(script)), source(read(path)) {
    size_t split = std::min(source.find("# After loading:"), source.size());
    next_cell = source.substr(split);
    source.resize(split);
  }

  static std::vector<Scenario> all_under(const std::filesystem::path& folder) {
    std::vector<Scenario> found;
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(folder)) {
      if (file.extension() == ".py" &&
          file.parent_path().filename().string().starts_with("format")) {
        found.emplace_back(file);
      }
    }
    std::ranges::sort(found, {}, &Scenario::path);
    return found;
  }
  std::filesystem::path beside(const char* extension) const {
    return std::filesystem::path(path).replace_extension(extension);
  }

  std::filesystem::path path;
  std::string source;
  std::string next_cell;
};

// Its clock moves only when a script waits.
struct Host : api::SystemHost {
  void print(api::Stream, std::string_view text) override { printed += text; }
  int64_t monotonic() override { return elapsed; }
  Poll poll(int64_t) override { return wish; }

  void serve(api::Session& session) {
    for (const api::Call& call : session.calls()) {
      api::Builder make = session.builder();
      api::Value first = call.args.size() > 0 ? call.args[0] : make.none();
      session.reply(call.id, call.name == "connect" ? make.handle(7, "Connection") : first);
    }
    if (session.calls().empty())
      elapsed += static_cast<int64_t>(std::ceil(session.timeout() * 1e9));
  }
  api::Progress finish(api::Session& session) {
    api::Progress progress = session.progress();
    for (; progress >= api::Progress::Waiting; progress = session.advance()) serve(session);
    return progress;
  }

  std::string printed;
  int64_t elapsed = 0;
  Poll wish = Poll::Continue;
};

inline std::string graph_of(std::string_view bytes) {
  snapshot::Contents contents;
  return snapshot::unseal(bytes, {}, contents) ? "" : std::string(contents.graph);
}

}  // namespace cloche::stored
