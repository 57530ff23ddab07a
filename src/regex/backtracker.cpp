#include "regex/backtracker.h"

#include <algorithm>
#include <cstring>

#include "support/utf8.h"

namespace cloche::regex {
namespace {

constexpr size_t kStepsPerCharge = 2048;
// A scan is cut into pieces of this many bytes, with a charge after each.
constexpr size_t kPiece = 1 << 14;
constexpr size_t kScannedBytesPerStep = 4;
constexpr size_t kUnset = Captures::kUnset;

const uint8_t* advanced(const uint8_t* at, const uint8_t* limit, size_t count) {
  return at + std::min<size_t>(limit - at, count);
}

const uint8_t* find_byte(const uint8_t* at, const uint8_t* limit, int byte) {
  const void* found = std::memchr(at, byte, limit - at);
  return found == nullptr ? limit : static_cast<const uint8_t*>(found);
}

// Most literals are a few bytes long, and most comparisons fail early.
bool starts_with(const uint8_t* at, const uint8_t* limit, std::string_view bytes) {
  if (static_cast<size_t>(limit - at) < bytes.size()) return false;
  for (char byte : bytes) {
    if (*at++ != static_cast<uint8_t>(byte)) return false;
  }
  return true;
}

size_t most_of(const Instruction& repeat) {
  return repeat.max == kUnbounded ? SIZE_MAX : repeat.max;
}

}  // namespace

Backtracker::Backtracker(const Program& program, std::string_view subject, Captures& captures)
    : program_(program),
      code_(program.code.data()),
      // A null position means failure, so even an empty subject needs an address.
      subject_(subject.empty() ? "" : subject),
      begin_(reinterpret_cast<Position>(subject_.data())),
      end_(begin_ + subject_.size()),
      captures_(captures),
      stack_(captures.offsets.meter()) {}

// Metering

inline Status Backtracker::work(size_t steps) {
  unsettled_ += steps;
  if (unsettled_ < kStepsPerCharge) [[likely]]
    return {};
  return settle();
}

// Fails when the meter stops the run, and also when the budget is spent.
[[gnu::noinline]] Status Backtracker::settle() {
  size_t steps = std::exchange(unsettled_, 0);
  TRY(stack_.meter().charge(steps));
  if (steps > budget_) return Failure{};
  budget_ -= steps;
  return {};
}

// Reading the subject

char32_t Backtracker::next_character(size_t& offset) const {
  return program_.alphabet == Alphabet::Bytes ? begin_[offset++] : utf8::next(subject_, offset);
}

Backtracker::Position Backtracker::take_wide(const CharClass& members, Position at) const {
  size_t after = offset(at);
  return members.contains(utf8::next(subject_, after)) ? begin_ + after : nullptr;
}

inline Backtracker::Position Backtracker::take_one(const CharClass& members, Position at) const {
  if (at == end_) return nullptr;
  if (members.narrow().has(*at)) return at + 1;
  return *at >= 0x80 && members.may_be_wide() ? take_wide(members, at) : nullptr;
}

// The end of the longest run of `least` to `most` members, or null.
[[gnu::always_inline]] inline Result<Backtracker::Position> Backtracker::take(
    const CharClass& members, Position at, size_t least, size_t most) {
  // Only runs that outlast this are worth a call.
  constexpr size_t kShortRun = 24;
  Position limit = advanced(at, end_, std::min(most, kShortRun));
  Position stop = at;
  while (stop != limit && members.narrow().has(*stop)) ++stop;
  size_t count = stop - at;
  unsettled_ += count / kScannedBytesPerStep;
  if (count == most || stop == end_ || (stop != limit && *stop < 0x80)) [[likely]]
    return count >= least ? stop : nullptr;
  return take_slowly(members, stop, least - std::min(least, count), most - count);
}

Result<Backtracker::Position> Backtracker::take_slowly(const CharClass& members, Position at,
                                                       size_t least, size_t most) {
  bool needs_no_count = least == 0 && most >= static_cast<size_t>(end_ - at);
  if (needs_no_count && members.sole_outsider() >= 0) {
    while (at != end_ && *at != members.sole_outsider()) {
      Position stop = find_byte(at, advanced(at, end_, kPiece), members.sole_outsider());
      TRY(work(1 + (stop - at) / Meter::kBytesPerStep));
      at = stop;
    }
    return at;
  }
  size_t count = 0;
  while (count < most) {
    Position limit = advanced(at, end_, std::min(most - count, kPiece));
    Position stop = at;
    while (stop != limit && members.narrow().has(*stop)) ++stop;
    TRY(work(2 + (stop - at) / kScannedBytesPerStep));
    count += stop - at;
    at = stop;
    Position after = count < most ? take_one(members, at) : nullptr;
    if (after == nullptr) break;
    at = after;
    ++count;
  }
  return count >= least ? at : nullptr;
}

Result<Backtracker::Position> Backtracker::take_group_text(const Instruction& reference,
                                                           Position at) {
  size_t group = reference.slot / 2;
  if (!captures_.has(group)) return static_cast<Position>(nullptr);
  size_t after = offset(at);
  for (size_t from = captures_.start(group); from < captures_.end(group);) {
    TRY(work(1));
    if (after == subject_.size()) return static_cast<Position>(nullptr);
    char32_t wanted = next_character(from);
    char32_t found = next_character(after);
    if (wanted == found) continue;
    if ((reference.flags & kIgnoreCase) == 0 ||
        lower(wanted, reference.flags) != lower(found, reference.flags)) {
      return static_cast<Position>(nullptr);
    }
  }
  return begin_ + after;
}

Result<Backtracker::Position> Backtracker::step_back(Position at, size_t count) {
  if (count > offset(at)) return static_cast<Position>(nullptr);
  if (program_.alphabet == Alphabet::Bytes) return at - count;
  while (count > 0 && at != begin_) {
    TRY(work(1));
    if (!utf8::is_continuation(static_cast<char>(*--at))) --count;
  }
  return count == 0 ? at : nullptr;
}

inline bool Backtracker::at_boundary(Position at, Flags flags) const {
  uint8_t before = at == begin_ ? 0 : at[-1];
  uint8_t after = at == end_ ? 0 : *at;
  if ((before | after) < 0x80 || (flags & kUnicode) == 0) {
    return kWordBytes.has(before) != kWordBytes.has(after);
  }
  size_t left = offset(at);
  size_t right = left;
  return (at != begin_ && is_word(utf8::previous(subject_, left), flags)) !=
         (at != end_ && is_word(utf8::next(subject_, right), flags));
}

inline bool Backtracker::holds(const Instruction& anchor, Position at) const {
  switch (anchor.anchor) {
    case Anchor::TextStart:
      return at == begin_;
    case Anchor::TextEnd:
      return at == end_;
    case Anchor::LastLineEnd:
      return at == end_ || (at + 1 == end_ && *at == '\n');
    case Anchor::LineStart:
      return at == begin_ || at[-1] == '\n';
    case Anchor::LineEnd:
      return at == end_ || *at == '\n';
    case Anchor::Boundary:
      return at_boundary(at, anchor.flags);
    case Anchor::NotBoundary:
      return !at_boundary(at, anchor.flags);
  }
  return false;
}

// The stack. While it is empty, failure ends the attempt, so nothing need be remembered.

inline Status Backtracker::push(Frame::Kind kind, const Instruction* instruction, Position at,
                                size_t second) {
  return stack_.push({kind, static_cast<uint32_t>(instruction - code_), offset(at), second});
}

inline Status Backtracker::mark(uint32_t slot, Position at) {
  size_t old = std::exchange(registers_[slot], offset(at));
  if (stack_.empty()) return {};
  return stack_.push({Frame::Kind::RestoreMark, slot, old, captures_.last_group});
}

inline Status Backtracker::set_loop(uint32_t slot, size_t count, size_t last_round) {
  Frame old = {Frame::Kind::RestoreLoop, slot, std::exchange(registers_[slot], count),
               std::exchange(registers_[slot + 1], last_round)};
  if (stack_.empty()) return {};
  return stack_.push(old);
}

inline void Backtracker::undo(const Frame& frame) {
  if (frame.kind < Frame::Kind::RestoreMark) return;
  registers_[frame.index] = frame.first;
  if (frame.kind == Frame::Kind::RestoreMark) {
    captures_.last_group = static_cast<uint32_t>(frame.second);
  } else {
    registers_[frame.index + 1] = frame.second;
  }
}

void Backtracker::commit(size_t height) {
  unsettled_ += stack_.size() - height;
  Frame* from = stack_.begin() + height;
  Frame* kept = height == 0 ? from : std::remove_if(from, stack_.end(), [](const Frame& frame) {
    return frame.kind < Frame::Kind::RestoreMark;
  });
  stack_.truncate(kept - stack_.begin());
}

void Backtracker::unwind(size_t height) {
  while (stack_.size() > height) undo(stack_.pop());
}

// Choices

inline Status Backtracker::start_round(const Instruction& loop, Position at) {
  return set_loop(loop.slot, registers_[loop.slot] + 1, offset(at));
}

// An optional round that matched nothing is kept, but it is the last.
inline Result<const Instruction*> Backtracker::test_loop(const Instruction& loop, Position at) {
  const Instruction* body = &loop + 1;
  const Instruction* exit = code_ + loop.target;
  size_t count = registers_[loop.slot];
  size_t last_round = registers_[loop.slot + 1];
  if (count < loop.min) {
    TRY(set_loop(loop.slot, count + 1, last_round));
    return body;
  }
  if (count >= most_of(loop) || last_round == offset(at) || !may_start(*body, at)) return exit;
  if (loop.op == Op::LazyLoop) {
    TRY(push(Frame::Kind::AnotherRound, &loop, at));
    return exit;
  }
  if (may_start(*exit, at)) TRY(push(Frame::Kind::Resume, exit, at));
  TRY(start_round(loop, at));
  return body;
}

inline Result<Backtracker::Position> Backtracker::give_back(Frame& frame) {
  const ByteSet& wanted = code_[frame.index + 1].first;
  while (frame.first > frame.second) {
    size_t limit = frame.first - std::min(frame.first - frame.second, kPiece);
    size_t at = frame.first - 1;
    while (at != limit && !wanted.has(begin_[at])) --at;
    TRY(work(1 + (std::exchange(frame.first, at) - at) / kScannedBytesPerStep));
    if (wanted.has(begin_[at])) return begin_ + at;
  }
  return static_cast<Position>(nullptr);
}

// Takes one character, and then more until the rest of the pattern may start.
inline Result<Backtracker::Position> Backtracker::take_more(const Instruction& run, Position at,
                                                            size_t& spare) {
  const Instruction& rest = *(&run + 1);
  for (size_t left = spare; left > 0;) {
    at = take_one(*run.members, at);
    if (at == nullptr) break;
    if (--left % 4 == 0) TRY(work(2));
    if (may_start(rest, at)) {
      spare = left;
      return at;
    }
  }
  return static_cast<Position>(nullptr);
}

inline Result<Backtracker::Thread> Backtracker::backtrack() {
  for (; !stack_.empty(); stack_.pop()) {
    Frame& frame = stack_.back();
    switch (frame.kind) {
      case Frame::Kind::Resume: {
        Frame choice = stack_.pop();
        return Thread{code_ + choice.index, begin_ + choice.first};
      }
      case Frame::Kind::GiveBack:
        if (Position at = TRY(give_back(frame))) return Thread{code_ + frame.index + 1, at};
        break;
      case Frame::Kind::TakeMore:
        if (Position at = TRY(take_more(code_[frame.index], begin_ + frame.first, frame.second))) {
          frame.first = offset(at);
          return Thread{code_ + frame.index + 1, at};
        }
        break;
      case Frame::Kind::AnotherRound: {
        Frame choice = stack_.pop();
        TRY(start_round(code_[choice.index], begin_ + choice.first));
        return Thread{code_ + choice.index + 1, begin_ + choice.first};
      }
      case Frame::Kind::RestoreMark:
      case Frame::Kind::RestoreLoop:
        undo(frame);
        break;
    }
  }
  return Thread{nullptr, nullptr};
}

// An instruction fails by leaving a null position.
Result<Backtracker::Outcome> Backtracker::attempt(Position start, const Query& query) {
  for (uint32_t group = 1; group <= program_.group_count; ++group) {
    registers_[2 * group] = registers_[2 * group + 1] = kUnset;
  }
  unsettled_ += program_.group_count / 4;
  captures_.last_group = 0;
  const Instruction* next = code_;
  Position at = start;
  for (;;) {
    TRY(work(1));
    const Instruction& current = *next++;
    switch (current.op) {
      case Op::Literal:
        unsettled_ += current.min / kScannedBytesPerStep;
        at = starts_with(at, end_, {current.bytes, current.min}) ? at + current.min : nullptr;
        break;
      case Op::Class:
        at = take_one(*current.members, at);
        break;
      case Op::PossessiveRun:
        at = TRY(take(*current.members, at, current.min, most_of(current)));
        break;
      case Op::GreedyRun: {
        Position shortest = TRY(take(*current.members, at, current.min, current.min));
        at = shortest;
        if (at == nullptr) break;
        at = TRY(take(*current.members, at, 0, most_of(current) - current.min));
        if (at != shortest) TRY(push(Frame::Kind::GiveBack, &current, at, offset(shortest)));
        break;
      }
      case Op::LazyRun:
        at = TRY(take(*current.members, at, current.min, current.min));
        if (at == nullptr) break;
        TRY(push(Frame::Kind::TakeMore, &current, at, most_of(current) - current.min));
        break;
      case Op::Anchor:
        if (!holds(current, at)) at = nullptr;
        break;
      case Op::Open:
        TRY(mark(current.slot, at));
        continue;
      case Op::Close:
        TRY(mark(current.slot + 1, at));
        captures_.last_group = current.slot / 2;
        continue;
      case Op::Jump:
        next = code_ + current.target;
        continue;
      case Op::PreferNext:
      case Op::PreferTarget: {
        const Instruction* other = code_ + current.target;
        if (current.op == Op::PreferTarget) std::swap(next, other);
        if (!may_start(*next, at)) {
          next = other;
        } else if (may_start(*other, at)) {
          TRY(push(Frame::Kind::Resume, other, at));
        }
        continue;
      }
      case Op::StartLoop:
        TRY(set_loop(current.slot, 0, kUnset));
        continue;
      case Op::GreedyLoop:
      case Op::LazyLoop:
        next = TRY(test_loop(current, at));
        continue;
      case Op::Enter:
      case Op::EnterNot:
        registers_[current.slot] = stack_.size();
        registers_[current.slot + 1] = offset(at);
        if (current.op == Op::EnterNot) TRY(push(Frame::Kind::Resume, code_ + current.target, at));
        continue;
      case Op::CommitLook:
        at = begin_ + registers_[current.slot + 1];
        [[fallthrough]];
      case Op::Commit:
        commit(registers_[current.slot]);
        continue;
      case Op::Reject:
        unwind(registers_[current.slot]);
        at = nullptr;
        break;
      case Op::StepBack:
        at = TRY(step_back(at, current.min));
        break;
      case Op::BackReference:
        at = TRY(take_group_text(current, at));
        break;
      case Op::IfUnmatched:
        if (!captures_.has(current.slot / 2)) next = code_ + current.target;
        continue;
      case Op::Match:
        if ((query.mode == Mode::Whole && at != end_) || (query.must_advance && at == start)) {
          at = nullptr;
          break;
        }
        registers_[0] = offset(start);
        registers_[1] = offset(at);
        return Outcome::Match;
    }
    if (at != nullptr) [[likely]]
      continue;
    Thread thread = TRY(backtrack());
    if (thread.at == nullptr) return Outcome::NoMatch;
    next = thread.next;
    at = thread.at;
  }
}

// Searching

// The first position before `limit` where a match may start, or else `limit`.
inline Backtracker::Position Backtracker::find_candidate(Position from, Position limit) const {
  if (program_.sole_first_byte < 0) {
    while (from != limit && !code_->first.has(*from)) ++from;
    return from;
  }
  // A long prefix is left to the attempt, which charges for it.
  std::string_view prefix = program_.prefix.substr(0, 8);
  for (;; ++from) {
    from = find_byte(from, limit, program_.sole_first_byte);
    if (from == limit || starts_with(from, end_, prefix)) return from;
  }
}

Result<Backtracker::Outcome> Backtracker::search(Query& query) {
  const Instruction* run = program_.leading_run;
  for (Position at = begin_ + query.start;;) {
    Position limit = advanced(at, end_, kPiece);
    Position candidate = find_candidate(at, limit);
    TRY(work(1 + (candidate - at) / kScannedBytesPerStep));
    at = candidate;
    if (at == limit && at != end_) continue;
    if (static_cast<size_t>(end_ - at) < program_.least_width) return Outcome::NoMatch;
    // A run that gives nothing back can be ruled out by the byte after it, without an attempt.
    bool is_settled = run != nullptr && run->op == Op::PossessiveRun;
    Position run_end = is_settled ? TRY(take(*run->members, at, 0, SIZE_MAX)) : at;
    if (!is_settled || may_start(*(run + 1), run_end)) {
      if (offset(at) != query.start) query = {query.mode, offset(at), false};
      if (TRY(attempt(at, query)) == Outcome::Match) return Outcome::Match;
      if (at == end_) return Outcome::NoMatch;
    }
    if (run != nullptr && !is_settled) run_end = TRY(take(*run->members, at, 0, SIZE_MAX));
    at = std::max(at + 1, run_end);
  }
}

Result<Backtracker::Outcome> Backtracker::run(Query& query, uint64_t budget) {
  budget_ = budget;
  registers_ = captures_.offsets.data();
  stack_.clear();
  bool one_attempt = query.mode != Mode::Search || program_.anchored;
  Result<Outcome> outcome = one_attempt ? attempt(begin_ + query.start, query) : search(query);
  TRY(stack_.meter().charge(std::exchange(unsettled_, 0)));
  return outcome.ok() ? outcome : Outcome::GaveUp;
}

}  // namespace cloche::regex
