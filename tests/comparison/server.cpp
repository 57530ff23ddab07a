// Runs cells in one session for the tests beside this file.
//
//   comparison_server [automatic | backtracker | automaton]
//
// The argument chooses the engine of `re`. A request is a line of source. Its reply is a line with
// the steps that it took, a space, and what it printed or why it failed.
#include <algorithm>
#include <iostream>
#include <string>

#include "cloche/session.h"
#include "cloche/system_host.h"
#include "regex/regex.h"

namespace {

namespace api = cloche::api;
using cloche::regex::Engine;

class RecordingHost : public api::SystemHost {
 public:
  void print(api::Stream /*stream*/, std::string_view text) override { printed.append(text); }

  std::string printed;
};

}  // namespace

int main(int count, char** arguments) {
  std::string_view engine = count > 1 ? arguments[1] : "automatic";
  if (engine == "backtracker") {
    cloche::regex::Searcher::default_engine = Engine::BacktrackerOnly;
  } else if (engine == "automaton") {
    cloche::regex::Searcher::default_engine = Engine::AutomatonFirst;
  } else if (engine != "automatic") {
    return 2;
  }

  RecordingHost host;
  api::Session session(host);
  for (std::string source; std::getline(std::cin, source); host.printed.clear()) {
    session.start(source, {.last_value = api::LastValue::Drop});
    if (session.advance() != api::Progress::Finished) {
      host.printed.assign(session.error().traceback).append(session.error().message);
    }
    std::ranges::replace(host.printed, '\n', ' ');
    std::cout << session.usage().steps << ' ' << host.printed << '\n' << std::flush;
  }
}
