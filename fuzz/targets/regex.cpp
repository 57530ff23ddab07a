// RE2 and the backtracker give the same matches. An input is a pattern, then optionally a subject
// and a replacement, with a NUL between each two.
// Seeds: literals re
#include "regex/regex.h"

#include "harness.h"
#include "regex/template.h"
#include "support/utf8.h"

namespace cloche::fuzz {
namespace {

using namespace regex;

constexpr uint64_t kSteps = 20'000'000;
constexpr uint64_t kBacktrackerSteps = 100'000;
constexpr uint64_t kMemory = 32 << 20;

std::string_view take_field(std::string_view& input) {
  std::string_view field = input.substr(0, input.find('\0'));
  input.remove_prefix(std::min(field.size() + 1, input.size()));
  return field;
}

struct Search {
  Cache& cache;
  const Regex& regex;
  std::string_view subject;
  const Template* replacement;

  // Describes the first few matches, or gives nothing after a stop.
  std::optional<std::string> matches(Engine engine, Query query, uint64_t steps) const {
    constexpr int kMostMatches = 8;
    cache.meter().start(steps, kMemory);
    Searcher searcher(cache, regex, subject, utf8::is_ascii(subject), engine);
    std::string text;
    for (int count = 0; count < kMostMatches; ++count, query = searcher.following()) {
      Result<bool> found = searcher.find(query);
      if (!found.ok()) return {};
      if (!found.take()) break;
      describe(searcher.captures(), text);
    }
    return text;
  }

  void describe(const Captures& captures, std::string& text) const {
    bool is_str = regex.pattern.alphabet == Alphabet::Str;
    for (uint32_t group = 0; group <= regex.syntax.group_count; ++group) {
      if (!captures.has(group)) {
        text += "none ";
        continue;
      }
      require(captures.end(group) <= subject.size(), "a group ends past the subject");
      require(!is_str || is_text(captures.text(subject, group)), "a group splits a character");
      text += std::to_string(captures.start(group)) + "-" + std::to_string(captures.end(group));
      text += ' ';
    }
    text += "last " + std::to_string(captures.last_group) + "\n";
    Meter unlimited;
    Text expanded(unlimited);
    if (replacement != nullptr && replacement->expand(subject, captures, expanded).ok()) {
      require(!is_str || is_text(expanded.view()), "a replacement is not UTF-8");
    }
  }

  void compare(Query query) const {
    auto expected = matches(Engine::BacktrackerOnly, query, kBacktrackerSteps);
    if (!expected) return;
    auto found = matches(Engine::AutomatonFirst, query, kSteps);
    if (!found || found == expected) return;
    fail("the engines disagree", "backtracker:\n" + *expected + "RE2:\n" + *found + "mode " +
                                     std::to_string(static_cast<int>(query.mode)) + " from " +
                                     std::to_string(query.start));
  }
};

void search(Meter& meter, std::string_view input) {
  Alphabet alphabet = is_text(input) ? Alphabet::Str : Alphabet::Bytes;
  std::string_view source = take_field(input);
  // Without a subject, the pattern's own text is the likeliest to match in part.
  std::string_view subject = input.empty() ? source : take_field(input);

  Cache cache(meter);
  Fault fault(meter);
  Result<const Regex*> compiled = cache.get({source, 0, alphabet}, 0, fault);
  if (!compiled.ok()) {
    require(meter.stopped() != Stop::None || !fault.message.empty(), "an error has no message");
    require(is_text(fault.message.view()), "an error is not UTF-8");
    return;
  }
  const Regex& regex = *compiled.take();
  Template replacement(meter);
  bool is_replacing = replacement.parse(input, alphabet, regex.syntax, fault).ok();
  Search search{cache, regex, subject, is_replacing ? &replacement : nullptr};
  for (Mode mode : {Mode::Search, Mode::Prefix, Mode::Whole}) search.compare({mode});
  if (subject.empty()) return;
  search.compare({Mode::Prefix, alphabet == Alphabet::Str ? utf8::width(subject[0]) : 1});
}

}  // namespace

void test(std::string_view input) {
  Meter meter;
  meter.start(kSteps, kMemory);
  search(meter, input);
  require(meter.held() == 0, "the meter still holds memory");
}

}  // namespace cloche::fuzz
