#include "regex/regex.h"

#include <algorithm>
#include <new>

namespace cloche::regex {
namespace {

// The backtracker's budget. The fixed part is about what a translation for RE2 costs, which is
// far more when its classes must cover all of Unicode.
constexpr uint64_t kNarrowSteps = 50'000;
constexpr uint64_t kWideSteps = 2'000'000;
constexpr uint64_t kStepsPerByte = 16;

Status build(Regex& regex, Pattern pattern, Fault& fault) {
  regex.pattern = pattern;
  if (pattern.source.size() <= kMaxPatternBytes) {
    regex.pattern.source = TRY(regex.arena.copy(pattern.source));
  }
  Result<Syntax> syntax = parse(regex.arena, regex.pattern, fault);
  if (!fault.name.empty()) {
    // The copy that the name points into is about to be freed.
    size_t offset = fault.name.data() - regex.pattern.source.data();
    fault.name = pattern.source.substr(offset, fault.name.size());
  }
  regex.syntax = TRY(syntax);
  regex.program = TRY(compile(regex.arena, regex.syntax));
  return {};
}

}  // namespace

Result<const Regex*> Cache::get(Pattern pattern, uint64_t hash, Fault& fault) {
  for (size_t slot = hash % kSlots; slots_[slot] != nullptr; slot = (slot + 1) % kSlots) {
    const Regex* regex = slots_[slot];
    const Pattern& known = regex->pattern;
    if (regex->hash != hash || known.flags != pattern.flags) continue;
    TRY(meter_.charge_bytes(pattern.source.size()));
    if (known.alphabet == pattern.alphabet && known.source == pattern.source) return regex;
  }
  return add(pattern, hash, fault);
}

Result<const Regex*> Cache::add(Pattern pattern, uint64_t hash, Fault& fault) {
  if (entries_ == kMaxEntries || bytes_ > std::min(kMaxBytes, meter_.memory_limit() / 8)) clear();
  uint64_t held = meter_.held();
  auto* regex = new (TRY(meter_.allocate(sizeof(Regex)))) Regex(meter_);
  if (!build(*regex, pattern, fault).ok()) {
    destroy(regex);
    return Failure{};
  }
  regex->hash = hash;
  size_t slot = hash % kSlots;
  while (slots_[slot] != nullptr) slot = (slot + 1) % kSlots;
  slots_[slot] = regex;
  ++entries_;
  bytes_ += meter_.held() - held;
  return regex;
}

void Cache::destroy(Regex* regex) {
  regex->~Regex();
  meter_.free(regex, sizeof(Regex));
}

void Cache::clear() {
  automaton_.clear();
  for (Regex*& slot : slots_) {
    if (slot != nullptr) destroy(std::exchange(slot, nullptr));
  }
  entries_ = 0;
  bytes_ = 0;
}

Searcher::Searcher(Cache& cache, const Regex& regex, std::string_view subject, bool is_ascii,
                   Engine engine)
    : cache_(cache),
      regex_(regex),
      subject_(subject),
      is_narrow_(is_ascii || regex.pattern.alphabet == Alphabet::Bytes),
      engine_(engine),
      captures_(cache.meter()),
      backtracker_(regex.program, subject, captures_) {}

Result<bool> Searcher::find(Query query) {
  using Outcome = Backtracker::Outcome;
  CLOCHE_CHECK(query.start <= subject_.size());
  if (captures_.offsets.empty()) TRY(captures_.offsets.append(regex_.program.register_count, 0));
  used_automaton_ = false;
  if (engine_ == Engine::Automatic) {
    uint64_t budget =
        (is_narrow_ ? kNarrowSteps : kWideSteps) + kStepsPerByte * (subject_.size() - query.start);
    Outcome outcome = TRY(backtracker_.run(query, budget));
    if (outcome != Outcome::GaveUp) return outcome == Outcome::Match;
  }
  if (engine_ != Engine::BacktrackerOnly) {
    Automaton::Verdict verdict =
        TRY(cache_.automaton().run(regex_.syntax, subject_, is_narrow_, query, captures_));
    used_automaton_ = verdict != Automaton::Verdict::Undecided;
    if (used_automaton_) return verdict == Automaton::Verdict::Match;
  }
  return TRY(backtracker_.run(query, Meter::kUnlimited)) == Outcome::Match;
}

}  // namespace cloche::regex
