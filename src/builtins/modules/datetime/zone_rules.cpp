#include "builtins/modules/datetime/zone_rules.h"

#include "support/ascii.h"
#include "support/utf8.h"

namespace cloche::dates {
namespace {

using Period = RuleZone::Period;
using Transition = RuleZone::Transition;
using YearlyChange = RuleZone::YearlyChange;

constexpr int32_t kUsualSaving = 3600;
constexpr int64_t kFarthest = int64_t{1} << 60;

// Seconds from 1970 to the change in `year`, on the clock before it.
int64_t local_time_of(const YearlyChange& change, int64_t year) {
  int64_t ordinal = ordinal_of(year, 1, 1) + change.day;
  if (change.form == YearlyChange::Form::WeekOfMonth) {
    int64_t first = ordinal_of(year, change.month, 1);
    int64_t days = floor_modulo(change.day - first, 7) + (change.week - 1) * 7;
    ordinal = first + (days < days_in_month(year, change.month) ? days : days - 7);
  } else if (change.form == YearlyChange::Form::DayWithoutLeap) {
    if (!is_leap(year) || change.day < 60) --ordinal;
  }
  return (ordinal - kEpochOrdinal) * kSecondsPerDay + change.time;
}

class TzifReader {
 public:
  TzifReader(Vm& vm, std::string_view data, RuleZone& zone) : vm_(vm), rest_(data), zone_(zone) {}

  Status read() {
    if (!rest_.starts_with("TZif")) {
      return vm_.raise(Exc::ValueError, "Invalid TZif file: magic not found");
    }
    TRY(vm_.charge(rest_.size()));
    TRY(read_header());
    if (!is_modern_) return read_block(4);
    TRY(take(block_size(4)));
    TRY(read_header());
    TRY(read_block(8));
    if (!skip('\n')) return malformed();
    rest_ = rest_.substr(0, rest_.find('\n'));
    return rest_.empty() ? Status{} : read_footer();
  }

 private:
  // In the header's order.
  enum Count : uint8_t { kUtcFlags, kStandardFlags, kLeapSeconds, kTimes, kPeriods, kNameBytes };

  Failure malformed() { return vm_.raise(Exc::ValueError, "Invalid TZif file"); }

  Result<std::string_view> take(uint64_t size) {
    if (size > rest_.size()) return malformed();
    std::string_view taken = rest_.substr(0, static_cast<size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Big-endian and signed.
  static int64_t number_in(std::string_view bytes) {
    uint64_t number = (bytes[0] & 0x80) != 0 ? UINT64_MAX : 0;
    for (char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
    return static_cast<int64_t>(number);
  }

  Status read_header() {
    is_modern_ = TRY(take(20))[4] != 0;
    for (uint64_t& count : counts_) count = static_cast<uint32_t>(number_in(TRY(take(4))));
    return {};
  }

  uint64_t block_size(size_t time_size) const {
    return counts_[kTimes] * (time_size + 1) + counts_[kPeriods] * 6 + counts_[kNameBytes] +
           counts_[kLeapSeconds] * (time_size + 4) + counts_[kStandardFlags] + counts_[kUtcFlags];
  }

  Result<uint16_t> add_period(std::string_view name, int64_t offset, int64_t saving) {
    if (offset <= -kSecondsPerDay || offset >= kSecondsPerDay || !utf8::is_ascii(name)) {
      return malformed();
    }
    TRY(zone_.periods.push(vm_, {TRY(Str::make(vm_, name)), static_cast<int32_t>(offset),
                                 static_cast<int32_t>(saving)}));
    return static_cast<uint16_t>(zone_.periods.size() - 1);
  }

  Status read_block(size_t time_size) {
    if (counts_[kPeriods] == 0 || counts_[kPeriods] > 256) return malformed();
    std::string_view after = rest_;
    std::string_view times = TRY(take(counts_[kTimes] * time_size));
    std::string_view choices = TRY(take(counts_[kTimes]));
    std::string_view records = TRY(take(counts_[kPeriods] * 6));
    std::string_view names = TRY(take(counts_[kNameBytes]));
    rest_ = after;
    TRY(take(block_size(time_size)));

    bool is_summer[256] = {};
    for (size_t index = 0; index < counts_[kPeriods]; ++index) {
      std::string_view record = records.substr(index * 6, 6);
      size_t start = static_cast<uint8_t>(record[5]);
      if (start > names.size()) return malformed();
      is_summer[index] = record[4] != 0;
      TRY(add_period(names.substr(start, names.find('\0', start) - start),
                     number_in(record.substr(0, 4)), 0));
    }
    while (is_summer[zone_.earliest] && zone_.earliest + 1U < counts_[kPeriods]) ++zone_.earliest;

    uint16_t before = zone_.earliest;
    for (size_t index = 0; index < choices.size(); ++index) {
      int64_t at = number_in(times.substr(index * time_size, time_size));
      uint16_t chosen = static_cast<uint8_t>(choices[index]);
      if (chosen >= counts_[kPeriods] || at < -kFarthest || at > kFarthest) return malformed();
      TRY(zone_.transitions.push(vm_, {at, std::exchange(before, chosen), chosen}));
    }
    infer_savings(is_summer);
    return {};
  }

  // The format says only whether a period is daylight saving. How much is the difference from the
  // standard time just before or after it.
  void infer_savings(const bool* is_summer) {
    std::span<Transition> transitions = zone_.transitions.span();
    for (size_t index = 1; index < transitions.size(); ++index) {
      if (!is_summer[transitions[index].after]) continue;
      Period& period = zone_.periods[transitions[index].after];
      auto compare_with = [&](uint16_t other) {
        if (period.saving != 0 || is_summer[other]) return;
        period.saving = period.offset - zone_.periods[other].offset;
      };
      compare_with(transitions[index].before);
      if (index + 1 < transitions.size()) compare_with(transitions[index + 1].after);
    }
    for (size_t index = 0; index < zone_.periods.size(); ++index) {
      int32_t& saving = zone_.periods[index].saving;
      if (is_summer[index] && saving == 0) saving = kUsualSaving;
    }
  }

  // --- The footer, such as "CET-1CEST,M3.5.0,M10.5.0/3" ---

  bool skip(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Result<int32_t> read_number(int32_t lowest, int32_t highest) {
    int32_t number = 0;
    size_t size = 0;
    for (; size < 3 && size < rest_.size() && ascii::is_digit(rest_[size]); ++size) {
      number = number * 10 + (rest_[size] - '0');
    }
    if (size == 0 || number < lowest || number > highest) return malformed();
    rest_.remove_prefix(size);
    return number;
  }

  Result<int32_t> read_duration() {
    bool negative = !skip('+') && skip('-');
    int32_t seconds = TRY(read_number(0, 167)) * 3600;
    if (skip(':')) seconds += TRY(read_number(0, 59)) * 60;
    if (skip(':')) seconds += TRY(read_number(0, 59));
    return negative ? -seconds : seconds;
  }

  Result<std::string_view> read_name() {
    bool quoted = skip('<');
    std::string_view name = TRY(take(rest_.find_first_of(quoted ? ">" : "+-,0123456789")));
    if (quoted) skip('>');
    return name;
  }

  Status read_change(uint16_t after) {
    if (!skip(',')) return malformed();
    YearlyChange change{.after = after};
    if (skip('M')) {
      change.month = static_cast<uint8_t>(TRY(read_number(1, 12)));
      if (!skip('.')) return malformed();
      change.week = static_cast<uint8_t>(TRY(read_number(1, 5)));
      if (!skip('.')) return malformed();
      change.day = static_cast<uint16_t>(TRY(read_number(0, 6)));
    } else {
      bool julian = skip('J');
      change.form = julian ? YearlyChange::Form::DayWithoutLeap : YearlyChange::Form::DayFromZero;
      change.day = static_cast<uint16_t>(TRY(read_number(julian ? 1 : 0, 365)));
    }
    change.time = skip('/') ? TRY(read_duration()) : 2 * 3600;
    return zone_.yearly.push(vm_, change);
  }

  Status read_footer() {
    std::string_view name = TRY(read_name());
    int32_t offset = -TRY(read_duration());
    uint16_t standard = TRY(add_period(name, offset, 0));
    if (rest_.empty()) {
      (zone_.transitions.empty() ? zone_.earliest : zone_.transitions.back().after) = standard;
      return {};
    }
    name = TRY(read_name());
    int32_t summer_offset = rest_.starts_with(',') ? offset + kUsualSaving : -TRY(read_duration());
    TRY(read_change(TRY(add_period(name, summer_offset, summer_offset - offset))));
    TRY(read_change(standard));
    return rest_.empty() ? Status{} : malformed();
  }

  Vm& vm_;
  std::string_view rest_;
  RuleZone& zone_;
  uint64_t counts_[6] = {};
  bool is_modern_ = false;
};

}  // namespace

Result<RuleZone*> RuleZone::parse(Vm& vm, std::string_view data) {
  RuleZone* zone = TRY(vm.make<RuleZone>());
  zone->key = Value::none();
  TRY(TzifReader(vm, data, *zone).read());
  return zone;
}

bool RuleZone::is_sound(Vm&) const {
  auto is_within = [](int64_t number, int64_t bound) {
    return number >= -bound && number <= bound;
  };
  bool holds = earliest < periods.size() && (yearly.empty() || yearly.size() == 2);
  for (const Period& period : periods) {
    holds &= is_within(period.offset, kSecondsPerDay - 1) &&
             is_within(period.saving, 2 * kSecondsPerDay);
  }
  for (const Transition& change : transitions) {
    holds &=
        is_within(change.at, kFarthest) && std::max(change.before, change.after) < periods.size();
  }
  for (const YearlyChange& change : yearly) {
    holds &= change.after < periods.size() && change.month <= 12;
  }
  return holds;
}

// The first time on `scale` that lies after `transition`.
int64_t RuleZone::threshold(const Transition& transition, Scale scale) const {
  if (scale == Scale::Utc) return transition.at;
  int32_t before = periods[transition.before].offset;
  int32_t after = periods[transition.after].offset;
  return transition.at + ((before > after) == (scale == Scale::FirstFold) ? before : after);
}

std::optional<Transition> RuleZone::latest_transition(int64_t time, Scale scale) const {
  size_t passed = 0;
  for (size_t end = transitions.size(); passed < end;) {
    size_t middle = passed + (end - passed) / 2;
    if (threshold(transitions[middle], scale) <= time) {
      passed = middle + 1;
    } else {
      end = middle;
    }
  }
  std::optional<Transition> latest;
  if (passed > 0) latest = transitions[passed - 1];
  if (passed < transitions.size() || yearly.empty()) return latest;

  int64_t year = CivilDate::from_ordinal(floor_divide(time, kSecondsPerDay) + kEpochOrdinal).year;
  for (int64_t near = year - 1; near <= year + 1; ++near) {
    for (size_t index = 0; index < 2; ++index) {
      uint16_t before = yearly[1 - index].after;
      Transition change{local_time_of(yearly[index], near) - periods[before].offset, before,
                        yearly[index].after};
      if (threshold(change, scale) <= time && (!latest || change.at >= latest->at)) latest = change;
    }
  }
  return latest;
}

const Period& RuleZone::at_local(int64_t local, bool fold) const {
  auto latest = latest_transition(local, fold ? Scale::SecondFold : Scale::FirstFold);
  return periods[latest ? latest->after : earliest];
}

const Period& RuleZone::at_utc(int64_t utc, bool& fold) const {
  auto latest = latest_transition(utc, Scale::Utc);
  if (!latest) return periods[earliest];
  fold = utc - latest->at < periods[latest->before].offset - periods[latest->after].offset;
  return periods[latest->after];
}

}  // namespace cloche::dates
