#pragma once

#include "../isolation/wire.h"

namespace cloche::python {

// The Host of a worker's session. It has the clocks, and asks the real host for all else.
class Relay final : public SystemHost, public CallChecker {
 public:
  Writer reports;  // not yet sent
  Session* session = nullptr;
  bool is_output_watched = false;

 private:
  void print(Stream stream, std::string_view text) override;
  void entropy(std::span<char> bytes) override;
  std::string time_zone(std::string_view name) override;
  std::string describe_tool(size_t tool) override;
  Poll poll(int64_t monotonic) override;
  std::string fault_in(const PlannedCall& call) override;

  // Sends the reports, of which the last asks for something, and gives that.
  std::string await_grant();

  std::string entropy_;
  int64_t next_look_ = 0;
};

}  // namespace cloche::python
