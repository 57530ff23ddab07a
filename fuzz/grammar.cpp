#include "grammar.h"

#include <algorithm>
#include <random>

#include "harness.h"

namespace cloche::fuzz {
namespace {

// Removes and gives what comes before `separator`, which it drops.
std::string_view take(std::string_view& text, std::string_view separator) {
  std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + separator.size(), text.size()));
  return piece;
}

}  // namespace

class Grammar::Expansion {
 public:
  Expansion(std::string_view dice, std::string& out) : dice_(dice), out_(out), start_(out.size()) {
    // Only the end decides what follows the dice, so that changing one keeps most of the rest.
    uint32_t seed = 1;
    for (char byte : dice.substr(dice.size() - std::min<size_t>(dice.size(), 3))) {
      seed = seed * 257 + static_cast<uint8_t>(byte);
    }
    random_.seed(seed * 2'654'435'761U);
  }

  void expand(const Rule& rule, Flags flags, size_t depth) {
    const Row& row = choose_row(rule, flags, depth);
    if (&row != rule.rows.data()) ++depth;
    size_t line_start = out_.rfind('\n') + 1;
    size_t indent = std::min(out_.find_first_not_of(' ', line_start), out_.size()) - line_start;
    for (const Part& part : row.alternatives[roll(row.alternatives.size())]) {
      for (char each : part.text) {
        out_ += each;
        if (each == '\n') out_.append(indent, ' ');
      }
      if (part.rule != nullptr) expand(*part.rule, (flags & ~part.lowered) | part.raised, depth);
    }
  }

 private:
  static constexpr size_t kDeepest = 7;
  static constexpr size_t kLongestStatement = 1500;

  size_t roll(size_t sides) {
    if (sides == 1) return 0;
    if (dice_.empty()) return (random_() >> 8) % sides;
    size_t number = static_cast<uint8_t>(dice_[0]);
    dice_.remove_prefix(1);
    return number % sides;
  }

  // The deeper it is, the likelier the first row.
  const Row& choose_row(const Rule& rule, Flags flags, size_t depth) {
    const std::vector<Row>& rows = rule.rows;
    if (rows.size() == 1 || out_.size() > start_ + kLongestStatement) return rows[0];
    if (depth > 1 && roll(kDeepest) < depth) return rows[0];
    auto is_open = [flags](const Row& row) {
      return (row.needed & ~flags) == 0 && (row.refused & flags) == 0;
    };
    size_t skipped = roll(std::ranges::count_if(rows, is_open));
    return *std::ranges::find_if(rows,
                                 [&](const Row& row) { return is_open(row) && skipped-- == 0; });
  }

  std::string_view dice_;
  std::string& out_;
  size_t start_;
  std::minstd_rand random_;
};

Grammar::Grammar(Dialect dialect) {
  for (std::string name : {"statements", "values", "library"}) {
    read(read_file("grammar/" + name + ".txt"));
  }
  if (dialect == Dialect::Wild) read(read_file("grammar/wild.txt"));
  for (const auto& [name, rule] : rules_) {
    require(!rule.rows.empty(), "the grammar lacks a rule", name);
    require((rule.rows[0].needed | rule.rows[0].refused) == 0, "a first row has a condition", name);
  }
}

std::string Grammar::program(std::string_view input) const {
  constexpr int kMostStatements = 12;
  std::string text;
  for (int count = 0; count < kMostStatements && !input.empty(); ++count) {
    Expansion(take(input, "\n"), text).expand(rules_.at("top"), 0, 0);
    text += '\n';
  }
  return text;
}

void Grammar::read(std::string_view text) {
  Rule* rule = nullptr;
  while (!text.empty()) {
    std::string line(take(text, "\n"));
    if (line.empty() || line[0] == '#') continue;
    if (line[0] != '|' && line.back() == ':') {
      rule = &rules_[line.substr(0, line.size() - 1)];
      continue;
    }
    require(rule != nullptr && line.starts_with("| "), "a stray line in the grammar", line);
    while (text.starts_with("  ")) line.append("\n").append(take(text, "\n").substr(2));
    rule->rows.push_back(parse_row(std::string_view(line).substr(2)));
  }
}

Grammar::Row Grammar::parse_row(std::string_view text) {
  Row row;
  while (text.starts_with("if+") || text.starts_with("if-")) {
    std::string_view condition = take(text, " ");
    (condition[2] == '+' ? row.needed : row.refused) |= flag(condition.substr(3));
  }
  while (!text.empty()) {
    row.alternatives.push_back(parse_alternative(take(text, " ;;")));
    if (!text.empty()) text.remove_prefix(1);
  }
  return row;
}

Grammar::Alternative Grammar::parse_alternative(std::string_view text) {
  Alternative parts;
  while (!text.empty()) {
    bool is_last = text.find('$') == std::string_view::npos;
    Part& part = parts.emplace_back(Part{.text = std::string(take(text, "$"))});
    if (is_last) break;
    if (text.starts_with('$')) {
      part.text += '$';
      text.remove_prefix(1);
    } else if (text.starts_with('{')) {
      std::string_view words = take(text, "}").substr(1);
      part.rule = &rules_[std::string(take(words, " "))];
      while (!words.empty()) {
        std::string_view change = take(words, " ");
        (change[0] == '+' ? part.raised : part.lowered) |= flag(change.substr(1));
      }
    } else {
      std::string_view name = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
      part.rule = &rules_[std::string(name)];
      text.remove_prefix(name.size());
    }
  }
  return parts;
}

Grammar::Flags Grammar::flag(std::string_view name) {
  size_t index = std::ranges::find(flag_names_, name) - flag_names_.begin();
  if (index == flag_names_.size()) flag_names_.emplace_back(name);
  return Flags{1} << index;
}

}  // namespace cloche::fuzz
