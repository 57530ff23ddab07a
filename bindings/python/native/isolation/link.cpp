#include "link.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace cloche::python {

namespace {

constexpr double kMegabyte = 1 << 20;
// A longer gap means that the host itself was held up, and the worker perhaps with it.
constexpr double kLongestStep = 0.1;

}  // namespace

double Link::grace() const {
  return 2 + std::min(static_cast<double>(memory) / (128 * kMegabyte), 60.0);
}

Reader Link::ask(const Terms& terms, Frame& frame) {
  Unlocked unlocked(host_);
  terms_ = &terms;
  patience_ = terms.seconds + grace() + static_cast<double>(commands.size()) / (8 * kMegabyte);
  counted_until_ = host_.monotonic();
  wants_interrupt_ = has_sent_interrupt_ = false;
  try {
    return converse(frame);
  } catch (...) {
    kill();
    throw;
  }
}

Reader Link::converse(Frame& frame) {
  if (!worker_) worker_ = Worker::acquire();
  if (!worker_->has_greeted) greet();
  // The heap may reach twice the limit. The rest is for messages, snapshots and their tables.
  worker_->limit_memory(3 * wire_size_for(memory) + commands.size() / (1 << 24) * (1 << 25) +
                        (256 << 20));
  send(commands.frame());
  commands.clear();
  while (true) {
    frame = receive();
    for (Reader in(frame.view()); !in.empty();) {
      Report report = in.choice(Report::PlannedCall);
      if (report == Report::Answer) return in;
      serve(report, in);
    }
  }
}

void Link::greet() {
  constexpr double kSecondsToStart = 30;
  auto refuse = [](const std::string& why) {
    throw std::system_error(ENOEXEC, std::generic_category(), "the worker " + why);
  };
  double patience = std::exchange(patience_, kSecondsToStart);
  try {
    Frame frame = receive();
    Reader in(frame.view());
    if (in.text() != kGreeting) refuse("is of another version of cloche");
    if (std::string_view trouble = in.text(); !trouble.empty()) refuse(std::string(trouble));
  } catch (const Fault& fault) {
    refuse(fault.what + " as it started");
  }
  patience_ = patience;
  worker_->has_greeted = true;
}

void Link::serve(Report report, Reader& in) {
  if (report == Report::Print) {
    Stream stream = in.choice(Stream::Stderr);
    std::string_view text = in.text();
    require(!text.empty() && text.size() <= output_left, "amount of output");
    output_left -= text.size();
    host_.print(stream, text);
    // The time of a slow callback is not the worker's.
    if (host_.watches_output()) counted_until_ = host_.monotonic();
    return;
  }
  std::string granted;
  if (report == Report::Entropy) {
    granted.resize(kEntropyBytes);
    host_.entropy(granted);
  } else if (report == Report::TimeZone) {
    std::string_view name = in.text();
    require(is_zone_name(name), "time zone");
    granted = host_.time_zone(name);
  } else if (report == Report::ToolHelp) {
    uint64_t tool = in.count();
    require(tool < tool_count, "tool");
    granted = host_.describe_tool(tool);
  } else if (report == Report::PlannedCall) {
    require(terms_->judge != nullptr, "request");
    host_.take_back();
    granted = terms_->judge(in);
  }
  require(in.empty(), "request");
  keep_time();
  pass_on_interrupt();
  Writer grant;
  grant.put(Command::Grant, granted);
  send(grant.frame());
}

void Link::send(std::string_view bytes) {
  while (true) {
    host_.let_go();
    bytes.remove_prefix(worker_->send(bytes));
    if (bytes.empty()) return;
    keep_time();
  }
}

Frame Link::receive() {
  uint64_t size = 0;
  fill(reinterpret_cast<char*>(&size), sizeof size);
  require(size <= 2 * wire_size_for(memory), "length");
  Frame frame{std::unique_ptr<char[]>(new char[size]), size};
  fill(frame.data.get(), size);
  keep_time();
  return frame;
}

void Link::fill(char* into, size_t size) {
  for (size_t filled = 0; filled < size;) {
    if (worker_->has_greeted) pass_on_interrupt();
    host_.let_go();
    filled += worker_->receive(into + filled, size - filled);
    if (filled < size) keep_time();
  }
}

void Link::keep_time() {
  int64_t now = host_.monotonic();
  patience_ -= std::min(static_cast<double>(now - counted_until_) / 1e9, kLongestStep);
  counted_until_ = now;
  if (patience_ < 0) throw Fault{"stopped answering, and was killed"};
  wants_interrupt_ = host_.poll(now) == Host::Poll::Interrupt || wants_interrupt_;
}

void Link::pass_on_interrupt() {
  if (has_sent_interrupt_ || !terms_->can_be_interrupted) return;
  if (!wants_interrupt_ && !interrupted.load(std::memory_order_relaxed)) return;
  has_sent_interrupt_ = true;
  patience_ = std::min(patience_, grace());
  Writer message;
  message.put(Command::Interrupt);
  send(message.frame());
}

void Link::release() {
  if (worker_ && is_reusable) {
    Writer message;
    message.put(Command::Close);
    try {
      if (worker_->send(message.frame()) == message.frame().size()) {
        Worker::release(std::move(worker_));
      }
    } catch (const Fault&) {  // NOLINT(bugprone-empty-catch): it is killed below
    }
  }
  kill();
}

void Link::kill() {
  worker_.reset();
  commands.clear();
}

}  // namespace cloche::python
