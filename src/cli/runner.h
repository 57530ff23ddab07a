// A session whose cells print to the terminal, or into one JSON object.
#pragma once

#include "cli/options.h"
#include "cli/trimmer.h"

namespace cloche::cli {

class Runner final : SystemHost {
 public:
  // Ctrl-C interrupts its cells.
  explicit Runner(const Options& options);

  // Says what is wrong and gives false when the JSON is not valid.
  bool set_input(const Input& input);
  // Runs a cell, shows how it ended, and gives the exit code.
  int run(std::string_view source, const CellOptions& cell);
  // Whether the last cell ended by asking to exit.
  bool exited() const {
    return session_.error().exit_code || session_.error().type == "SystemExit";
  }

 private:
  void print(Stream stream, std::string_view text) override;
  Poll poll(int64_t monotonic) override;

  Progress finish();
  void show_text(Progress progress);
  void show_json(Progress progress);

  bool json_;
  std::string stdout_;
  std::string stderr_;
  int64_t flushed_at_ = 0;
  Trimmer trimmer_;
  Session session_;
};

}  // namespace cloche::cli
