// Compiled patterns, the cache that owns them, and searching with them.
#pragma once

#include <cstdint>
#include <string_view>

#include "regex/automaton.h"
#include "regex/backtracker.h"
#include "regex/match.h"
#include "regex/program.h"
#include "regex/syntax.h"

namespace cloche::regex {

struct Regex {
  explicit Regex(Meter& meter) : arena(meter) {}

  Pattern pattern;
  uint64_t hash = 0;
  Syntax syntax;
  Program program;
  Arena arena;  // holds all of the above
};

// The compiled patterns of one sandbox, charged to its meter. When full it starts afresh.
class Cache {
 public:
  explicit Cache(Meter& meter) : meter_(meter), automaton_(meter) {}
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache() { clear(); }

  // The result is good until the next get() or clear(). `hash` is any hash of the source.
  Result<const Regex*> get(Pattern pattern, uint64_t hash, Fault& fault);
  void clear();

  Meter& meter() const { return meter_; }
  Automaton& automaton() { return automaton_; }

 private:
  static constexpr size_t kSlots = 1024;
  static constexpr size_t kMaxEntries = kSlots / 2;
  static constexpr uint64_t kMaxBytes = uint64_t{64} << 20;

  Result<const Regex*> add(Pattern pattern, uint64_t hash, Fault& fault);
  void destroy(Regex* regex);

  Meter& meter_;
  Automaton automaton_;
  Regex* slots_[kSlots] = {};
  size_t entries_ = 0;
  uint64_t bytes_ = 0;
};

enum class Engine : uint8_t {
  // The backtracker, which is quicker on everyday input, until it has spent a budget that is
  // linear in the subject. Then RE2, and then the backtracker for whatever RE2 left undecided.
  Automatic,
  BacktrackerOnly,
  AutomatonFirst,
};

// Matches one pattern against one subject, any number of times.
class Searcher {
 public:
  // For tests: the engine of every search that names none. Set it before any sandbox runs.
  static inline Engine default_engine = Engine::Automatic;

  // `regex` is one of `cache`'s. `is_ascii` may be false when it is not known.
  Searcher(Cache& cache, const Regex& regex, std::string_view subject, bool is_ascii,
           Engine engine = default_engine);

  // The query starts at a character of the subject, or at its end.
  Result<bool> find(Query query);
  // The search for the next match of a series, after a find() that succeeded.
  Query following() const {
    return {Mode::Search, captures_.end(0), captures_.start(0) == captures_.end(0)};
  }
  const Captures& captures() const { return captures_; }
  // Whether RE2 gave the last answer.
  bool used_automaton() const { return used_automaton_; }

 private:
  Cache& cache_;
  const Regex& regex_;
  std::string_view subject_;
  bool is_narrow_;
  bool used_automaton_ = false;
  Engine engine_;
  Captures captures_;
  Backtracker backtracker_;
};

}  // namespace cloche::regex
