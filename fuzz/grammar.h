// Turns any bytes into a valid program, by the rules in fuzz/grammar.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cloche::fuzz {

// The notation is described at the top of fuzz/grammar/statements.txt.
class Grammar {
 public:
  // A portable program is pure computation, and stays clear of the known differences from CPython.
  enum class Dialect : bool { Portable, Wild };

  explicit Grammar(Dialect dialect);

  // Each line of `input` makes the choices for one statement, so a mutation disturbs no other.
  std::string program(std::string_view input) const;

 private:
  using Flags = uint32_t;
  struct Rule;
  class Expansion;

  // Literal text, and then perhaps a rule to expand under other flags.
  struct Part {
    std::string text;
    const Rule* rule = nullptr;
    Flags raised = 0;
    Flags lowered = 0;
  };
  using Alternative = std::vector<Part>;
  struct Row {
    Flags needed = 0;
    Flags refused = 0;
    std::vector<Alternative> alternatives;
  };
  struct Rule {
    std::vector<Row> rows;
  };

  void read(std::string_view text);
  Row parse_row(std::string_view text);
  Alternative parse_alternative(std::string_view text);
  Flags flag(std::string_view name);

  std::map<std::string, Rule> rules_;
  std::vector<std::string> flag_names_;
};

}  // namespace cloche::fuzz
