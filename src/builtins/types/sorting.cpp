// Keys that are all numbers, all strings, or rows of those are sorted by 64-bit ranks, a part of
// the key at a time, with no comparison of values. Other keys go through a natural merge sort.
#include "builtins/types/sorting.h"

#include <algorithm>

#include "builtins/types/containers.h"

namespace cloche {
namespace {

struct Entry {
  uint64_t rank;
  uint32_t position;  // among the keys
};

using Entries = std::span<Entry>;

// Merges runs, in as few passes as their number allows. `less` may fail, and need not be an order.
// Below kShortestRun * 2 entries it asks what CPython asks, in the same sequence, so that
// a TypeError names the same types and NaNs end up in the same places.
template <class Less>
class MergeSort {
 public:
  MergeSort(Vm& vm, Entry* spare, Less less) : vm_(vm), spare_(spare), less_(less) {}

  Status sort(Entries entries) {
    Vec<size_t, 8> ends(vm_.meter());
    for (size_t start = 0; start < entries.size(); start = ends.back()) {
      Entries rest = entries.subspan(start);
      size_t length = TRY(leading_run(rest));
      size_t wanted = rest.size() < 2 * kShortestRun ? rest.size() : kShortestRun;
      for (; length < wanted; ++length) TRY(insert_last(rest.first(length + 1)));
      TRY(vm_.charge(length));
      TRY(ends.push(start + length));
    }
    while (ends.size() > 1) {
      size_t merged = 0;
      for (size_t i = 0, start = 0; i < ends.size(); i += 2) {
        size_t end = ends[std::min(i + 1, ends.size() - 1)];
        TRY(merge(entries.subspan(start, end - start), ends[i] - start));
        ends[merged++] = start = end;
      }
      ends.truncate(merged);
    }
    return {};
  }

 private:
  static constexpr size_t kShortestRun = 32;

  Result<size_t> end_of_ascent(Entries entries, size_t end) {
    while (end < entries.size() && !TRY(less_(entries[end], entries[end - 1]))) ++end;
    return end;
  }

  // How many of the first entries are in order, once a descent has been turned round.
  Result<size_t> leading_run(Entries entries) {
    size_t end = TRY(end_of_ascent(entries, 1));
    if (end == entries.size() || (end > 1 && TRY(less_(entries[0], entries[end - 1])))) return end;
    // Each stretch of equal entries is reversed twice, and so keeps its order.
    std::reverse(entries.data(), entries.data() + end);
    size_t equal_from = end++;
    for (; end < entries.size(); ++end) {
      if (TRY(less_(entries[end], entries[end - 1]))) {
        std::reverse(entries.data() + std::exchange(equal_from, end), entries.data() + end);
      } else if (TRY(less_(entries[end - 1], entries[end]))) {
        break;
      }
    }
    std::reverse(entries.data() + equal_from, entries.data() + end);
    std::reverse(entries.data(), entries.data() + end);
    return end_of_ascent(entries, end);
  }

  // The first position in `sorted` whose entry is greater than `entry`.
  Result<size_t> place_of(Entries sorted, const Entry& entry) {
    size_t low = 0;
    for (size_t high = sorted.size(); low < high;) {
      size_t middle = (low + high) / 2;
      bool before = TRY(less_(entry, sorted[middle]));
      high = before ? middle : high;
      low = before ? low : middle + 1;
    }
    return low;
  }

  Status insert_last(Entries entries) {
    Entry last = entries.back();
    size_t place = TRY(place_of(entries.first(entries.size() - 1), last));
    for (size_t i = entries.size() - 1; i > place; --i) entries[i] = entries[i - 1];
    entries[place] = last;
    return {};
  }

  Status merge(Entries entries, size_t middle) {
    if (middle == entries.size()) return {};
    TRY(vm_.charge(entries.size()));
    Entry* right = entries.data() + middle;
    Entry* right_end = entries.data() + entries.size();
    Entry* to = entries.data() + TRY(place_of(entries.first(middle), *right));
    Entry* left = spare_;
    Entry* left_end = std::copy(to, right, spare_);
    while (left != left_end && right != right_end) {
      bool take_right = TRY(less_(*right, *left));
      *to++ = *(take_right ? right : left);
      right += take_right ? 1 : 0;
      left += take_right ? 0 : 1;
    }
    std::copy(left, left_end, to);
    return {};
  }

  Vm& vm_;
  Entry* spare_;
  Less less_;
};

// A counting sort on each digit of the ranks in which they differ, from the lowest.
[[gnu::noinline]] Status radix_sort(Vm& vm, Entries entries, Entry* spare) {
  constexpr int kDigitBits = 11;
  constexpr uint64_t kDigitMask = (1 << kDigitBits) - 1;
  uint64_t lowest = UINT64_MAX;
  for (const Entry& entry : entries) lowest = std::min(lowest, entry.rank);
  uint64_t varying = 0;
  for (const Entry& entry : entries) varying |= entry.rank - lowest;
  Entries from = entries;
  Entries to{spare, entries.size()};
  while (varying != 0) {
    TRY(vm.charge(entries.size()));
    int shift = std::countr_zero(varying);
    varying &= ~(kDigitMask << shift);
    auto digit = [&](const Entry& entry) { return (entry.rank - lowest) >> shift & kDigitMask; };
    uint32_t starts[kDigitMask + 1] = {};
    for (const Entry& entry : from) ++starts[digit(entry)];
    uint32_t total = 0;
    for (uint32_t& start : starts) total += std::exchange(start, total);
    for (const Entry& entry : from) to[starts[digit(entry)]++] = entry;
    std::swap(from, to);
  }
  if (from.data() == spare) std::copy(from.begin(), from.end(), entries.begin());
  return {};
}

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr size_t kRankedBytes = 7;

bool rank_int(Value value, uint64_t& rank) {
  if (value.is_bool()) value = Value::small_int(value.is_true() ? 1 : 0);
  rank = static_cast<uint64_t>(value.as_small_int()) ^ kSignBit;
  return value.is_small_int();
}

bool rank_real(Value value, uint64_t& rank) {
  constexpr int64_t kExact = int64_t{1} << 53;
  double number = 0;
  if (is_float(value)) {
    number = float_of(value) + 0.0;  // the two zeros are equal
  } else if (value.is_small_int() && std::abs(value.as_small_int()) <= kExact) {
    number = static_cast<double>(value.as_small_int());
  } else {
    return false;
  }
  auto bits = std::bit_cast<uint64_t>(number);
  rank = (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  return !__builtin_isnan(number);
}

// The bytes from `offset`, and then how many there are, or kRankedBytes + 1 if there are more.
// UTF-8 sorts as its code points do.
bool rank_text(Value value, size_t offset, uint64_t& rank) {
  const Str* text = value.as<Str>();
  if (text == nullptr) return false;
  size_t left = text->size - offset;
  rank = std::min(left, kRankedBytes + 1);
  for (size_t i = 0; i < std::min(left, kRankedBytes); ++i) {
    rank |= uint64_t{static_cast<uint8_t>(text->data[offset + i])} << (56 - 8 * i);
  }
  return true;
}

// The class of `key` if it compares as a list or tuple does, item by item; otherwise null.
const Type* row_type_of(Vm& vm, Value key) {
  Value plain = unwrap(key);
  if (!plain.is<Tuple>() && !plain.is<List>()) return nullptr;
  const Type& type = vm.type_of(key);
  return type.slot(vm, Slot::Less) == vm.type_of(plain).slot(vm, Slot::Less) ? &type : nullptr;
}

class Sorter {
 public:
  // How much of their keys the entries of a group are known to share.
  struct Shared {
    size_t columns = 0;  // of a row
    size_t bytes = 0;    // of the string in the next column
    size_t depth = 0;
  };

  Sorter(Vm& vm, Values keys, Entry* spare)
      : vm_(vm), keys_(keys), spare_(spare), row_type_(row_type_of(vm, keys[0])) {}

  Status sort(Entries group, Shared shared) {
    if (shared.depth == kDeepest) return sort_by_comparing(group);
    bool is_text = TRY(rank_all(group, shared, [&](Value value, uint64_t& rank) {
      return rank_text(value, shared.bytes, rank);
    }));
    if (!is_text && !TRY(rank_all(group, shared, rank_int)) &&
        !TRY(rank_all(group, shared, rank_real))) {
      return sort_by_comparing(group);
    }
    TRY(sort_by_rank(group));
    if (!is_text && row_type_ == nullptr) return {};
    for (size_t start = 0, end = 0; start < group.size(); start = end) {
      uint64_t rank = group[start].rank;
      while (end < group.size() && group[end].rank == rank) ++end;
      if (end - start == 1) continue;
      Entries tied = group.subspan(start, end - start);
      if (is_text && (rank & 0xFF) > kRankedBytes) {
        TRY(sort(tied, {shared.columns, shared.bytes + kRankedBytes, shared.depth + 1}));
      } else if (row_type_ != nullptr) {
        TRY(sort(tied, {shared.columns + 1, 0, shared.depth + 1}));
      }
    }
    return {};
  }

 private:
  static constexpr size_t kDeepest = 16;
  static constexpr size_t kSmallestForRadix = 400;

  bool is_row(Value key) const {
    if (!key.is_object() || key.object()->kind != keys_[0].object()->kind) return false;
    const Instance* instance = key.as<Instance>();
    return instance == nullptr || (&instance->type() == row_type_ && unwrap(key) != key);
  }

  template <class Rank>
  Result<bool> rank_all(Entries group, Shared shared, Rank rank) {
    for (Entry& entry : group) {
      TRY(vm_.charge());
      Value key = keys_[entry.position];
      if (row_type_ != nullptr) {
        if (!is_row(key)) return false;
        Values row = row_of(unwrap(key));
        if (shared.columns >= row.size()) return false;
        key = row[shared.columns];
      }
      if (!rank(key, entry.rank)) return false;
    }
    return true;
  }

  Status sort_by_rank(Entries group) {
    size_t descents = 0;
    for (size_t i = 1; i < group.size(); ++i) descents += group[i].rank < group[i - 1].rank ? 1 : 0;
    if (descents == 0) return {};
    bool has_few_runs = descents < 8 || descents == group.size() - 1;
    if (group.size() >= kSmallestForRadix && !has_few_runs) return radix_sort(vm_, group, spare_);
    auto less = [](const Entry& left, const Entry& right) -> Result<bool> {
      return left.rank < right.rank;
    };
    return MergeSort(vm_, spare_, less).sort(group);
  }

  Status sort_by_comparing(Entries group) {
    auto less = [this](const Entry& left, const Entry& right) -> Result<bool> {
      return is_less(vm_, keys_[left.position], keys_[right.position]);
    };
    return MergeSort(vm_, spare_, less).sort(group);
  }

  Vm& vm_;
  Values keys_;
  Entry* spare_;
  const Type* row_type_;
};

}  // namespace

Status sort_by_keys(Vm& vm, std::span<Value> items, Values keys, bool reverse) {
  size_t size = items.size();
  CLOCHE_CHECK(keys.size() == size);
  if (size < 2) return {};
  Vec<Entry, 64> space(vm.meter());
  Entries entries{TRY(space.extend(2 * size)), size};
  // Reversing before and after keeps equal keys in their first order.
  auto turned = [&](size_t index) { return reverse ? size - 1 - index : index; };
  for (size_t i = 0; i < size; ++i) entries[i] = {0, static_cast<uint32_t>(turned(i))};
  TRY(Sorter(vm, keys, entries.data() + size).sort(entries, {}));
  TRY(vm.charge(size));
  for (Entry& entry : entries) entry.rank = items[entry.position].bits();
  for (size_t i = 0; i < size; ++i) items[turned(i)] = Value::from_bits(entries[i].rank);
  return {};
}

}  // namespace cloche
