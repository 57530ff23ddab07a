#include "regex/regex.h"

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "support/utf8.h"

namespace cloche::regex {
namespace {

class Sandbox {
 public:
  const Regex* compile(std::string_view source, Alphabet alphabet = Alphabet::Str) {
    Fault fault(meter);
    Result<const Regex*> regex = cache.get({source, 0, alphabet}, source.size(), fault);
    message = fault.message.view();
    return regex.ok() ? regex.take() : nullptr;
  }

  // Every match in turn: the span of each group, and the last group.
  std::string matches(const Regex& regex, std::string_view subject, Engine engine,
                      Query query = {}) {
    Searcher searcher(cache, regex, subject, utf8::is_ascii(subject), engine);
    std::string text;
    for (;; query = searcher.following()) {
      Result<bool> found = searcher.find(query);
      if (!found.ok()) return "stopped";
      automaton_answers += searcher.used_automaton() ? 1 : 0;
      if (!found.take()) return text;
      const Captures& captures = searcher.captures();
      for (uint32_t group = 0; group <= regex.syntax.group_count; ++group) {
        text += captures.has(group) ? std::to_string(captures.start(group)) + "-" +
                                          std::to_string(captures.end(group)) + " "
                                    : "none ";
      }
      text += "last " + std::to_string(captures.last_group) + ";";
    }
  }

  std::string matches(std::string_view source, std::string_view subject) {
    const Regex* regex = compile(source);
    return regex == nullptr ? message : matches(*regex, subject, Engine::Automatic);
  }

  Meter meter;
  Cache cache{meter};
  std::string message;
  int automaton_answers = 0;
};

class Generator {
 public:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

  std::string pattern(int depth) {
    std::string text = pieces(depth);
    while (below(4) == 0) text += "|" + pieces(depth);
    return text;
  }

  std::string subject() {
    bool wide = below(16) == 0;
    std::string text;
    for (size_t count = below(9); count > 0; --count) {
      text += wide && below(3) == 0 ? pick({"é", "É", "€", "\xED\xA0\x80"})
                                    : pick({"a", "a", "a", "b", "b", "A", "1", " ", "\n"});
    }
    return text;
  }

 private:
  std::string pieces(int depth) {
    std::string text;
    for (size_t count = below(4); count > 0; --count) {
      if (below(10) == 0) {
        text += pick({"^", "$", "\\b", "\\B", "\\Z", "(?m:^)", "(?m:$)"});
        continue;
      }
      if (depth > 0 && below(3) == 0) {
        text += pick({"(", "(", "(", "(", "(?:", "(?:", "(?i:", "(?s:", "(?>", "(?=", "(?!"});
        text += pattern(depth - 1) + ")";
      } else {
        text +=
            pick({"a", "a", "b", "A", "é", ".", "[ab]", "[Aa]", "[^a]", "(?a:\\w)", "(?a:\\S)"});
      }
      if (below(2) == 0) {
        text += pick({"*", "+", "?", "*?", "+?", "??", "{2}", "{,2}", "{1,3}?", "{2,}", "*+"});
      }
    }
    return text;
  }

  std::mt19937 random_{2026};
};

}  // namespace

TEST_CASE("RE2 and the backtracker give the same matches") {
  Sandbox sandbox;
  Generator generator;
  for (int round = 0; round < 600; ++round) {
    std::string source = generator.pattern(2);
    const Regex* regex = sandbox.compile(source, round % 4 == 0 ? Alphabet::Bytes : Alphabet::Str);
    REQUIRE(regex != nullptr);
    for (int trial = 0; trial < 8; ++trial) {
      std::string subject = generator.subject();
      Query query = {static_cast<Mode>(generator.below(3)), subject.starts_with('b') ? 1U : 0U};
      INFO(source, " on ", subject);
      CHECK(sandbox.matches(*regex, subject, Engine::AutomatonFirst, query) ==
            sandbox.matches(*regex, subject, Engine::BacktrackerOnly, query));
    }
  }
  CHECK(sandbox.automaton_answers > 4000);
}

TEST_CASE("matches are Python's, at byte offsets") {
  Sandbox sandbox;
  CHECK(sandbox.matches("(\\w+) (?=\\d)", "é€ñu 1") == "5-9 5-8 last 1;");
  CHECK(sandbox.matches("(a*)*", "b") == "0-0 0-0 last 1;1-1 1-1 last 1;");
  CHECK(sandbox.matches("|a", "a") == "0-0 last 0;0-1 last 0;1-1 last 0;");
  CHECK(sandbox.matches("(?<=é)(.)\\1", "ébb") == "2-4 2-3 last 1;");
  CHECK(sandbox.matches("(?i)k", "\u212A") == "0-3 last 0;");
}

TEST_CASE("RE2 takes over from a backtracker that is lost") {
  Sandbox sandbox;
  sandbox.meter.start(1'000'000, Meter::kUnlimited);
  std::string subject = std::string(64, 'a') + "!";
  CHECK(sandbox.matches("(a+)+$", subject).empty());
  CHECK(sandbox.matches("(?:(?=\\w)\\w+\\s?)+$", subject).empty());
  CHECK(sandbox.matches("(a+)+b|(!)", subject) == "64-65 none 64-65 last 2;");
  CHECK(sandbox.automaton_answers == 3);
}

TEST_CASE("the meter stops what no engine can finish") {
  Sandbox sandbox;
  sandbox.meter.start(1'000'000, Meter::kUnlimited);
  CHECK(sandbox.matches("(a+)+\\1$", std::string(64, 'a') + "!") == "stopped");
  CHECK(sandbox.meter.stopped() == Stop::Steps);

  sandbox.cache.clear();
  sandbox.meter.start(Meter::kUnlimited, 1 << 20);
  CHECK(sandbox.matches("(?:(a)|.)*$", std::string(1 << 20, 'a')) == "stopped");
  CHECK(sandbox.meter.stopped() == Stop::Memory);
}

TEST_CASE("nesting is bounded") {
  Sandbox sandbox;
  auto nested = [](size_t depth) { return std::string(depth, '(') + std::string(depth, ')'); };
  CHECK(sandbox.compile(nested(kMaxNesting)) != nullptr);
  CHECK(sandbox.compile(nested(kMaxNesting + 1)) == nullptr);
  CHECK(sandbox.message == "too many nested groups");
}

TEST_CASE("the cache is bounded, and gives back all its memory") {
  Sandbox sandbox;
  const Regex* first = sandbox.compile("a+");
  CHECK(sandbox.compile("a+") == first);
  for (int i = 0; i < 4000; ++i) REQUIRE(sandbox.compile("a+" + std::to_string(i)) != nullptr);
  CHECK(sandbox.meter.peak() < 2 << 20);
  CHECK(sandbox.matches("(a+)+$", std::string(64, 'a') + "!").empty());
  sandbox.cache.clear();
  CHECK(sandbox.meter.held() == 0);
}

}  // namespace cloche::regex
