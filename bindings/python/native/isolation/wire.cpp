#include "wire.h"

#include <algorithm>

namespace cloche::python {

namespace {

// The length of the character of several bytes that `text` starts with, or 0 for none.
size_t sequence_length(std::string_view text) {
  auto byte = [&](size_t at) { return at < text.size() ? static_cast<uint8_t>(text[at]) : 0; };
  if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
  size_t length = byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
  for (size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xC0) != 0x80) return 0;
  }
  bool is_overlong = (byte(0) == 0xE0 && byte(1) < 0xA0) || (byte(0) == 0xF0 && byte(1) < 0x90);
  return is_overlong || (byte(0) == 0xF4 && byte(1) > 0x8F) ? 0 : length;
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    uint64_t word = 0x80;
    if (text.size() >= sizeof word) std::memcpy(&word, text.data(), sizeof word);
    size_t length = sizeof word;
    if ((word & 0x8080808080808080) != 0) {
      length = static_cast<uint8_t>(text.front()) < 0x80 ? 1 : sequence_length(text);
    }
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

bool is_zone_name(std::string_view name) {
  constexpr std::string_view kAllowed =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-/";
  return !name.empty() && name.size() <= 64 && name.find_first_not_of(kAllowed) == name.npos &&
         name.front() != '/' && name != "localtime";
}

uint64_t wire_size_for(uint64_t memory) {
  return 4 * std::min(memory, uint64_t{1} << 56) + (1 << 20);
}

void Writer::put_count(uint64_t count) {
  for (; count >= 0x80; count >>= 7) bytes_.push_back(static_cast<char>(count | 0x80));
  bytes_.push_back(static_cast<char>(count));
}

std::string_view Writer::frame() {
  uint64_t length = size();
  std::memcpy(bytes_.data(), &length, sizeof length);
  return bytes_;
}

void Writer::clear() {
  constexpr size_t kLargestKept = 1 << 17;
  truncate(0);
  if (bytes_.capacity() > kLargestKept) bytes_.shrink_to_fit();
}

void Writer::put_one(const SessionOptions& options) {
  put(options.limits, options.now.has_value(), options.now.value_or(0), options.seed.has_value(),
      options.seed.value_or(0), options.modules.has_value());
  if (!options.modules) return;
  put_count(options.modules->size());
  for (const std::string& name : *options.modules) put(name);
}

void Writer::put_one(std::span<const Problem> problems) {
  put_count(problems.size());
  for (const Problem& each : problems) put(each.type, each.message, each.line, each.hint);
}

void Writer::put_one(const std::optional<SnapshotError>& error) {
  put(error.has_value());
  if (error) put(error->message);
}

uint64_t Reader::count() {
  uint64_t count = 0;
  for (int shift = 0;; shift += 7) {
    require(shift < 64, "count");
    uint64_t byte = get<uint8_t>();
    count |= (byte & 0x7F) << shift;
    if (byte < 0x80) return count;
  }
}

std::string_view Reader::text() {
  std::string_view text = bytes();
  require(is_utf8(text), "text");
  return text;
}

SessionOptions Reader::options() {
  SessionOptions options{get<Limits>()};
  auto optional = [&]<class T>(std::optional<T>& field) {
    bool is_there = flag();
    if (auto number = get<T>(); is_there) field = number;
  };
  optional(options.now);
  optional(options.seed);
  if (!flag()) return options;
  options.modules.emplace();
  for (uint64_t left = count(); left > 0; --left) options.modules->emplace_back(bytes());
  return options;
}

std::vector<Problem> Reader::problems() {
  constexpr uint64_t kMost = 1000;
  uint64_t size = count();
  require(size <= kMost, "number of problems");
  std::vector<Problem> problems(size);
  for (Problem& each : problems) {
    each = {std::string(text()), std::string(text()), get<uint32_t>(), std::string(text())};
  }
  return problems;
}

std::optional<SnapshotError> Reader::snapshot_error() {
  if (!flag()) return {};
  return SnapshotError{.message = std::string(bytes())};
}

void put_moment(Writer& out, const DateTime& parts) {
  out.put(parts.year, parts.month, parts.day, parts.hour, parts.minute, parts.second,
          parts.microsecond, parts.fold);
}

DateTime get_moment(Reader& in) {
  return {in.get<int>(), in.get<int>(), in.get<int>(), in.get<int>(),
          in.get<int>(), in.get<int>(), in.get<int>(), in.flag()};
}

void put_zone(Writer& out, const TimeZone& zone) {
  out.put(zone.offset, zone.key, zone.name.has_value(), zone.name.value_or(""));
}

TimeZone get_zone(Reader& in) {
  TimeZone zone{.offset = in.get<int64_t>(), .key = in.text()};
  bool has_name = in.flag();
  if (std::string_view name = in.text(); has_name) zone.name = name;
  return zone;
}

}  // namespace cloche::python
