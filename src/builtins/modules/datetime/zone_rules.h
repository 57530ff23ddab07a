// A time zone whose offset has a history, read from the TZif format of RFC 8536.
#pragma once

#include "builtins/modules/datetime/values.h"

namespace cloche::dates {

// The base of zoneinfo.ZoneInfo. All its times and offsets are in seconds, counted from 1970.
struct RuleZone : Native {
  static const TypeSpec kType;

  // One way of setting the clocks.
  struct Period {
    const Str* name;
    int32_t offset;
    int32_t saving;  // the part of `offset` that is daylight saving

    void fields(auto& visit) { visit(name, offset, saving); }
  };
  struct Transition {
    int64_t at;       // in UTC
    uint16_t before;  // both index `periods`
    uint16_t after;

    void fields(auto& visit) { visit(at, before, after); }
  };
  // A transition that comes every year, as a POSIX TZ string gives it.
  struct YearlyChange {
    enum class Form : uint8_t { WeekOfMonth, DayWithoutLeap, DayFromZero };

    Form form;
    uint8_t month;
    uint8_t week;    // 5 is the last
    uint16_t day;    // of the week from Sunday, or of the year
    int32_t time;    // on the clock before the change
    uint16_t after;  // indexes `periods`

    void fields(auto& visit) { visit(form, month, week, day, time, after); }
  };

  Value key;
  Buffer<Period> periods;
  Buffer<Transition> transitions;
  Buffer<YearlyChange> yearly;  // for after the last transition: two, or none
  uint16_t earliest;            // the period before the first transition

  // Raises ValueError when `data` is malformed.
  static Result<RuleZone*> parse(Vm& vm, std::string_view data);

  bool is_fixed() const { return transitions.empty() && yearly.empty(); }
  // In a gap or a repeated hour, `fold` chooses the period after the transition.
  const Period& at_local(int64_t local, bool fold) const;
  // Sets `fold` when the clocks have shown this time before.
  const Period& at_utc(int64_t utc, bool& fold) const;

  void fields(auto& visit) { visit(key, periods, transitions, yearly, earliest); }
  bool is_sound(Vm&) const;

 private:
  enum class Scale : uint8_t { Utc, FirstFold, SecondFold };

  int64_t threshold(const Transition& transition, Scale scale) const;
  std::optional<Transition> latest_transition(int64_t time, Scale scale) const;
};

}  // namespace cloche::dates
