// What a host and its worker send each other. Both come from one build, so numbers have the
// machine's own layout and nothing here is ever stored.
//
// A frame is its length in eight bytes, and then messages. The host's frame is a batch of commands,
// of which only the last may be a question. The worker then sends reports until one is an Answer.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "cloche/cloche.h"
#include "descriptors.h"

namespace cloche::python {

// The worker's first frame is this text, and then what kept it from confining itself, if anything.
constexpr std::string_view kGreeting = "cloche worker " CLOCHE_VERSION;

enum class Command : uint8_t {
  Open,
  Close,
  AddTool,
  AddError,
  Start,
  StartCompletion,
  Refuse,
  RefuseMissingImports,
  Return,
  Raise,
  ChargeTime,
  Interrupt,  // may also come as a frame of its own while the worker is busy
  Grant,      // a frame of its own, with what a report has asked for
  // The questions.
  Sync,
  SetAll,
  Advance,
  Finish,
  Pause,
  Resume,
  Variables,
  Has,
  Get,
  Check,
  Review,
  Dump,
  Load,
};

enum class Report : uint8_t {
  Answer,
  Print,
  // Each of these ends its frame, and waits for a Grant.
  Printed,
  Entropy,
  TimeZone,
  ToolHelp,
  PlannedCall,
};

// The bytes that one Report::Entropy asks for.
constexpr size_t kEntropyBytes = 4096;

// Thrown when the other side has broken the protocol, or is gone.
struct Fault {
  std::string what;
};

// Throws a Fault about a bad `what` unless `holds`.
inline void require(bool holds, const char* what) {
  if (!holds) throw Fault{std::string("sent a bad ") + what};
}

// Lone surrogates are allowed.
bool is_utf8(std::string_view text);
// Whether it is a name that Host::time_zone() may be given.
bool is_zone_name(std::string_view name);
// The most bytes that the values of a session with this `memory` limit take as messages.
uint64_t wire_size_for(uint64_t memory);

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Limits> ||
                std::is_same_v<T, Usage>;

struct Frame {
  std::unique_ptr<char[]> data;
  size_t size = 0;

  std::string_view view() const { return {data.get(), size}; }
};

class Writer {
 public:
  template <class... Parts>
  void put(const Parts&... parts) {
    (put_one(parts), ...);
  }
  void put_count(uint64_t count);
  void put_raw(std::string_view bytes) { bytes_.append(bytes); }

  size_t size() const { return bytes_.size() - sizeof(uint64_t); }
  std::string_view view() const { return std::string_view(bytes_).substr(sizeof(uint64_t)); }
  // With its length before it.
  std::string_view frame();
  void truncate(size_t size) { bytes_.resize(sizeof(uint64_t) + size); }
  void clear();

 private:
  template <Plain T>
  void put_one(const T& part) {
    bytes_.append(reinterpret_cast<const char*>(&part), sizeof part);
  }
  void put_one(std::string_view bytes) {
    put_count(bytes.size());
    put_raw(bytes);
  }
  void put_one(const SessionOptions& options);
  void put_one(std::span<const Problem> problems);
  void put_one(const std::optional<SnapshotError>& error);

  std::string bytes_ = std::string(sizeof(uint64_t), '\0');
};

// Every method throws a Fault rather than give what is out of range.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  template <Plain T>
    requires(!std::is_enum_v<T> && !std::is_same_v<T, bool>)
  T get() {
    T part;
    std::memcpy(&part, raw(sizeof part).data(), sizeof part);
    return part;
  }
  // An enumerator up to `last`.
  template <class T>
  T choice(T last) {
    auto number = get<uint8_t>();
    require(number <= static_cast<uint8_t>(last), "tag");
    return static_cast<T>(number);
  }
  bool flag() { return choice(true); }
  uint64_t count();
  std::string_view raw(uint64_t size) {
    require(size <= rest_.size(), "length");
    std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::string_view bytes() { return raw(count()); }
  std::string_view text();

  SessionOptions options();
  std::vector<Problem> problems();
  std::optional<SnapshotError> snapshot_error();

 private:
  std::string_view rest_;
};

// A value where a container or a message names it: a small one in full, or a numbered one.
struct Slot {
  enum class Tag : uint8_t { Nothing, None, Bool, Int, Float, Numbered };
  static constexpr size_t kSize = 1 + sizeof(uint64_t);

  Tag tag = Tag::Nothing;
  uint64_t bits = 0;

  explicit operator bool() const { return tag != Tag::Nothing; }
  void write(Writer& out) const { out.put(tag, bits); }
  static Slot read(Reader& in) { return {in.choice(Tag::Numbered), in.get<uint64_t>()}; }
};

// A DateTime but for its zone.
void put_moment(Writer& out, const DateTime& parts);
DateTime get_moment(Reader& in);

// A DateTime whose zone is another kind of value, and hides the one that it inherits.
template <class Zone>
struct Moment : DateTime {
  std::optional<Zone> zone = {};
};

void put_zone(Writer& out, const TimeZone& zone);
TimeZone get_zone(Reader& in);

}  // namespace cloche::python
