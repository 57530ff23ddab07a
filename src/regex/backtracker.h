// The matcher that runs every pattern, with Python's order of choices. Its stack is metered
// memory and all its work is charged, so a pattern that takes for ever is stopped like any loop.
#pragma once

#include <cstdint>
#include <string_view>

#include "regex/match.h"
#include "regex/program.h"

namespace cloche::regex {

class Backtracker {
 public:
  enum class Outcome : uint8_t { NoMatch, Match, GaveUp };

  // `captures` must already have the program's number of registers.
  Backtracker(const Program& program, std::string_view subject, Captures& captures);

  // Gives up after about `budget` steps. It then leaves in `query` what is still to be searched.
  Result<Outcome> run(Query& query, uint64_t budget);

 private:
  using Position = const uint8_t*;

  // A choice that is still open, or what must be undone on the way back to one.
  struct Frame {
    enum class Kind : uint8_t {
      Resume,        // instruction `index` at offset `first`
      GiveBack,      // the greedy run `index` ends at `first`, and may shrink to `second`
      TakeMore,      // the lazy run `index` ends at `first`, and may take `second` more
      AnotherRound,  // of the lazy loop `index`, at `first`
      RestoreMark,   // register `index` held `first`, and the last group was `second`
      RestoreLoop,   // registers `index` and `index + 1` held `first` and `second`
    };

    Kind kind;
    uint32_t index;
    size_t first;
    size_t second;
  };

  // Where matching goes on.
  struct Thread {
    const Instruction* next;
    Position at;
  };

  Result<Outcome> search(Query& query);
  Position find_candidate(Position from, Position limit) const;
  Result<Outcome> attempt(Position start, const Query& query);
  // These give a null position when there is nothing left to try.
  Result<Thread> backtrack();
  Result<Position> give_back(Frame& frame);
  Result<Position> take_more(const Instruction& run, Position at, size_t& spare);

  Result<Position> take(const CharClass& members, Position at, size_t least, size_t most);
  Result<Position> take_slowly(const CharClass& members, Position at, size_t least, size_t most);
  Position take_one(const CharClass& members, Position at) const;
  Position take_wide(const CharClass& members, Position at) const;
  Result<Position> take_group_text(const Instruction& reference, Position at);
  Result<Position> step_back(Position at, size_t count);
  bool holds(const Instruction& anchor, Position at) const;
  bool at_boundary(Position at, Flags flags) const;
  char32_t next_character(size_t& offset) const;

  Status push(Frame::Kind kind, const Instruction* instruction, Position at, size_t second = 0);
  Status mark(uint32_t slot, Position at);
  Status set_loop(uint32_t slot, size_t count, size_t last_round);
  Status start_round(const Instruction& loop, Position at);
  Result<const Instruction*> test_loop(const Instruction& loop, Position at);
  void undo(const Frame& frame);
  void commit(size_t height);
  void unwind(size_t height);

  bool may_start(const Instruction& instruction, Position at) const {
    return at == end_ || instruction.first.has(*at);
  }
  size_t offset(Position at) const { return at - begin_; }
  Status work(size_t steps);
  Status settle();

  const Program& program_;
  const Instruction* code_;
  std::string_view subject_;
  Position begin_;
  Position end_;
  Captures& captures_;
  size_t* registers_ = nullptr;
  Vec<Frame, 32> stack_;
  size_t unsettled_ = 0;  // steps that the meter has not been told of
  uint64_t budget_ = 0;
};

}  // namespace cloche::regex
