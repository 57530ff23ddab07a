// Answers to what the engine asks of its host.
#include "embed/sandbox.h"
#include "support/utf8.h"

namespace cloche {

namespace {

// SplitMix64.
uint64_t next_random(uint64_t& state) {
  uint64_t word = state += 0x9E3779B97F4A7C15;
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
  word = (word ^ word >> 27) * 0x94D049BB133111EB;
  return word ^ word >> 31;
}

}  // namespace

Status Sandbox::write(Stream stream, std::string_view text) {
  TRY(machine_.charge(1 + text.size() / Meter::kBytesPerStep));
  bool fits = text.size() <= output_left_;
  if (!fits) {
    auto size = static_cast<size_t>(output_left_);
    while (size > 0 && utf8::is_continuation(text[size])) --size;
    text = text.substr(0, size);
  }
  output_left_ -= text.size();
  if (!text.empty()) {
    host_.print(stream == Stream::Stdout ? api::Stream::Stdout : api::Stream::Stderr, text);
  }
  return fits ? Status{} : machine_.meter().stop(Stop::Output);
}

Status Sandbox::warn_of_unawaited() {
  constexpr size_t kMostLines = 5;
  forget_awaited_calls();
  const ToolCall* shown[kMostLines];
  size_t lines = 0;
  size_t left_out = 0;
  for (const ToolCall* call : unawaited_) {
    bool is_repeat = false;
    for (const ToolCall* known : std::span(shown, lines)) {
      is_repeat |= known->tool->index == call->tool->index && known->line == call->line;
    }
    if (is_repeat) continue;
    if (lines < kMostLines) {
      shown[lines++] = call;
    } else {
      ++left_out;
    }
  }
  for (const ToolCall* call : std::span(shown, lines)) {
    TRY(write(Stream::Stderr, call->filename != nullptr ? call->filename->view() : "<cell>"));
    TRY(write(Stream::Stderr, ":" + std::to_string(call->line) + ": RuntimeWarning: coroutine '" +
                                  std::string(call->tool->name->view()) +
                                  "' was never awaited, so the tool was not called\n"));
  }
  if (left_out == 0) return {};
  return write(Stream::Stderr, "RuntimeWarning: and " + std::to_string(left_out) + " more\n");
}

bool Sandbox::allows_module(std::string_view name) {
  if (!options_.modules) return true;
  auto is_within = [](std::string_view inner, std::string_view outer) {
    return inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '.');
  };
  for (const std::string& allowed : *options_.modules) {
    if (is_within(name, allowed) || is_within(allowed, name)) return true;
  }
  return false;
}

void Sandbox::trace(Tracer& visit) { fields(visit); }

int64_t Sandbox::now() {
  if (!options_.now) return host_.now();
  int64_t moved = 0;
  return __builtin_add_overflow(*options_.now, slept_, &moved) ? INT64_MAX : moved;
}

int64_t Sandbox::monotonic() { return options_.now ? slept_ : host_.monotonic() - skipped_; }

void Sandbox::entropy(std::span<char> bytes) {
  if (!options_.seed) return host_.entropy(bytes);
  for (char& byte : bytes) byte = static_cast<char>(next_random(*options_.seed));
}

Result<Value> Sandbox::time_zone(std::string_view name) {
  std::string data = host_.time_zone(name);
  if (data.empty()) return Value::none();
  return Bytes::make(machine_, data);
}

Result<Str*> Sandbox::describe(const Tool& tool) {
  std::string text = tool.index != Tool::kAbsent ? host_.describe_tool(tool.index) : "";
  text.resize(utf8::valid_prefix(text, utf8::Surrogates::Allowed));
  return Str::make(machine_, text);
}

}  // namespace cloche
