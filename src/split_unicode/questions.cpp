// Takes the place of unicode_names.cpp and unicode_compositions.cpp, and asks unicode.wasm instead.
#include <string>
#include <unordered_map>

#include "split_unicode/exchange.h"

extern "C" __attribute__((import_module("cloche"), import_name("ask_unicode"))) bool ask_unicode(
    Exchange* exchange, size_t size);

namespace cloche::unicode {

namespace {

using Question = Exchange::Question;

// False if the module cannot be read. The host then stops the script.
bool ask(Exchange& exchange) { return ask_unicode(&exchange, sizeof exchange); }

}  // namespace

Name name_of(char32_t point) {
  Exchange exchange{Question::Name, {point}};
  return ask(exchange) ? exchange.text : Name{};
}

char32_t lookup(std::string_view name) {
  if (name.size() > Name::kCapacity) return kNoCharacter;
  Exchange exchange{Question::Lookup};
  exchange.text.size = name.copy(exchange.text.letters, name.size());
  return ask(exchange) ? exchange.points[0] : kNoCharacter;
}

char32_t listed_composite(char32_t first, char32_t second) {
  Exchange exchange{Question::Composite, {first, second}};
  return ask(exchange) ? exchange.points[0] : kNoCharacter;
}

Decomposition listed_decomposition(char32_t point) {
  // What it gives are views, so the answers are kept. There are some six thousand at most.
  static std::unordered_map<char32_t, std::pair<std::string, std::u32string>> known;
  auto found = known.find(point);
  if (found == known.end()) {
    Exchange exchange{Question::Decomposition, {point}};
    if (!ask(exchange)) return {};
    std::u32string parts(exchange.points, exchange.count);
    found = known.try_emplace(point, exchange.text.view(), std::move(parts)).first;
  }
  return {found->second.first, found->second.second};
}

}  // namespace cloche::unicode
