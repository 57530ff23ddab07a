#include "source_mutator.h"

#include <algorithm>
#include <cctype>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace cloche::fuzz {
namespace {

constexpr std::string_view kValues[] = {"0",
                                        "1",
                                        "-1",
                                        "2",
                                        "255",
                                        "70000",
                                        "(2**31)",
                                        "(2**62)",
                                        "(2**63-1)",
                                        "(-2**63)",
                                        "(2**64)",
                                        "(10**400)",
                                        "-0.0",
                                        "1e308",
                                        "5e-324",
                                        "1e999",
                                        "(1e999*0)",
                                        "1j",
                                        "None",
                                        "True",
                                        "...",
                                        "NotImplemented",
                                        "''",
                                        "'é'",
                                        "'\\ud800'",
                                        "'\\0'",
                                        "('aß\\U0001f600 '*99)",
                                        "b''",
                                        "b'\\xff'",
                                        "bytearray(b'ab')",
                                        "()",
                                        "[]",
                                        "{}",
                                        "{0}",
                                        "[[]]",
                                        "{'a':1}",
                                        "range(3)",
                                        "range(10**20)",
                                        "slice(None,None,-1)",
                                        "iter([1])",
                                        "(_ for _ in 'ab')",
                                        "object()",
                                        "object",
                                        "type",
                                        "int",
                                        "len",
                                        "(lambda*a,**k:a)",
                                        "echo",
                                        "echo(1)",
                                        "globals()",
                                        "ValueError()"};
constexpr std::string_view kOperators[] = {"+",  "-", "*", "/", "//", "%",  "**", "<<",
                                           ">>", "&", "|", "^", "<",  ">=", "==", " in "};

enum class Kind : uint8_t { Name, Attribute, Literal, Operator, Line };
constexpr size_t kKinds = 5;

struct Piece {
  size_t start;
  size_t size;
};

bool is_word(char byte) {
  return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

bool is_keyword(std::string_view word) {
  constexpr std::string_view kKeywords =
      " and as assert async await break case class continue def del elif else except finally for"
      " from global if import in is lambda match nonlocal not or pass raise return try while with"
      " yield ";
  return kKeywords.find(" " + std::string(word) + " ") != std::string_view::npos;
}

// Where the things of one kind are. A rough reading does no harm here.
std::vector<Piece> find_all(std::string_view text, Kind wanted) {
  std::vector<Piece> pieces;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    char first = text[at];
    end = at + 1;
    Kind kind = Kind::Literal;
    if (wanted == Kind::Line) {
      at = std::min(text.find_first_not_of(' ', at), text.size() - 1);
      end = std::min(text.find('\n', at), text.size() - 1) + 1;
      kind = Kind::Line;
    } else if (is_word(first)) {
      while (end < text.size() && is_word(text[end])) ++end;
      if (is_keyword(text.substr(at, end - at))) continue;
      if (first < '0' || first > '9') {
        kind = at > 0 && text[at - 1] == '.' ? Kind::Attribute : Kind::Name;
      }
    } else if (first == '"' || first == '\'') {
      end = std::min(text.find(first, end), text.size() - 1) + 1;
    } else if (std::string_view("+-*/%&|^<>").find(first) != std::string_view::npos) {
      kind = Kind::Operator;
    } else {
      continue;
    }
    if (kind == wanted) pieces.push_back({at, end - at});
  }
  return pieces;
}

class Mutation {
 public:
  explicit Mutation(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }

  // False when `text` has nothing of the kind that was chosen.
  bool apply(std::string& text) {
    auto kind = static_cast<Kind>(below(kKinds));
    std::vector<Piece> pieces = find_all(text, kind);
    if (pieces.empty()) return false;
    Piece target = pieces[below(pieces.size())];
    Piece donor = pieces[below(pieces.size())];
    std::string old = text.substr(target.start, target.size);
    std::string other = text.substr(donor.start, donor.size);
    if (below(4) == 0) other = exchange(kind, other);
    text.replace(target.start, target.size, replacement(kind, std::move(old), std::move(other)));
    return true;
  }

 private:
  std::string pick(std::span<const std::string_view> choices) {
    return std::string(choices[below(choices.size())]);
  }

  // Trades `piece` for one from an earlier input, which lets programs borrow from each other.
  std::string exchange(Kind kind, const std::string& piece) {
    constexpr size_t kKept = 512;
    static std::vector<std::string> kept[kKinds];
    std::vector<std::string>& pool = kept[static_cast<size_t>(kind)];
    if (pool.size() < kKept) pool.push_back(piece);
    return std::exchange(pool[below(pool.size())], piece);
  }

  std::string replacement(Kind kind, std::string old, std::string other) {
    switch (kind) {
      case Kind::Operator:
        return pick(kOperators);
      case Kind::Name:
        return below(3) == 0 ? pick(kValues) : other;
      case Kind::Literal:
        if (below(3) == 0 && old.size() > 2) return mutate_inside(std::move(old));
        return below(3) == 0 ? other : pick(kValues);
      default:
        return other;
    }
  }

  // Keeps the quotes.
  static std::string mutate_inside(std::string literal) {
    constexpr size_t kGrowth = 16;
    char last = literal.back();
    size_t size = literal.size() - 2;
    literal.resize(literal.size() + kGrowth);
    size = LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&literal[1]), size, size + kGrowth);
    literal.resize(size + 1);
    return literal + last;
  }

  std::mt19937 random_;
};

}  // namespace

size_t mutate_source(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Mutation mutation(seed);
  std::string text(data, data + size);
  if (mutation.below(8) == 0 || !mutation.apply(text) || text.size() > capacity) {
    return LLVMFuzzerMutate(data, size, capacity);
  }
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace cloche::fuzz
