#include "relay.h"

#include "../isolation/graph.h"
#include "channel.h"

namespace cloche::python {

namespace {

constexpr size_t kLargestPiece = 1 << 16;
constexpr int64_t kLookInterval = 1'000'000;

}  // namespace

void Relay::print(Stream stream, std::string_view text) {
  reports.put(Report::Print, stream, text);
  if (is_output_watched) {
    reports.put(Report::Printed);
    await_grant();
  } else if (reports.size() > kLargestPiece) {
    send_frame(reports);
  }
}

void Relay::entropy(std::span<char> bytes) {
  for (char& byte : bytes) {
    if (entropy_.empty()) {
      reports.put(Report::Entropy);
      entropy_ = await_grant();
    }
    byte = entropy_.back();
    entropy_.pop_back();
  }
}

std::string Relay::time_zone(std::string_view name) {
  reports.put(Report::TimeZone, name);
  return await_grant();
}

std::string Relay::describe_tool(size_t tool) {
  reports.put(Report::ToolHelp);
  reports.put_count(tool);
  return await_grant();
}

std::string Relay::fault_in(const PlannedCall& call) {
  reports.put(Report::PlannedCall);
  for (size_t count : {call.tool, call.args.size(), call.keywords.size()}) reports.put_count(count);
  for (std::string_view keyword : call.keywords) reports.put(keyword);
  write_graph(reports, call.args, UINT64_MAX);
  return await_grant();
}

Host::Poll Relay::poll(int64_t monotonic) {
  if (monotonic < next_look_) return Poll::Continue;
  next_look_ = monotonic + kLookInterval;
  // What has been printed should reach the host even if this process dies.
  if (reports.size() > 0) send_frame(reports);
  // A host that waits for an answer sends nothing else.
  return has_frame_waiting() ? Poll::Interrupt : Poll::Continue;
}

std::string Relay::await_grant() {
  send_frame(reports);
  while (true) {
    Frame frame = receive_frame();
    Reader in(frame.view());
    if (in.choice(Command::Grant) == Command::Grant) return std::string(in.bytes());
    session->interrupt();
  }
}

}  // namespace cloche::python
