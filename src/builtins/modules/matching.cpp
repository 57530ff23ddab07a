// _matching: the inner loop of difflib.
#include <algorithm>

#include "vm/binder.h"

namespace cloche {
namespace {

// The common run that ends at one position of the second sequence, and at `row` of the first.
struct Run {
  int64_t row;
  int64_t size;
};

// The longest run that a[a_low:a_high] and b[b_low:b_high] share, as (start in a, start in b,
// size). Among equals it is the earliest in a, and then in b. `places[i]` is the ascending list of
// the positions at which a[i] occurs in b, or None.
Result<Tuple*> longest_run(Vm& vm, const List& places, int64_t a_low, int64_t a_high, int64_t b_low,
                           int64_t b_high) {
  if (a_low < 0 || b_low < 0 || a_high > static_cast<int64_t>(places.items.size())) {
    return vm.raise(Exc::IndexError, "list index out of range");
  }
  Vec<Run, 64> runs(vm.meter());
  if (b_high > b_low)
    TRY(runs.append(TRY(vm.meter().add(static_cast<uint64_t>(b_high - b_low), 1)), Run{}));
  auto position_of = [](Value place) { return place.is_small_int() ? place.as_small_int() : -1; };
  auto is_in_range = [&](Value place) { return position_of(place) < b_high; };
  int64_t best_row = a_low - 1, best_column = b_low - 1, best_size = 0;
  for (int64_t row = a_low; row < a_high; ++row) {
    TRY(vm.charge());
    const List* columns = places.items[static_cast<size_t>(row)].as<List>();
    if (columns == nullptr) continue;
    // Going backwards, each run still finds the one that it extends from the row before.
    Value* first = columns->items.begin();
    for (Value* at = std::partition_point(first, columns->items.end(), is_in_range); at != first;) {
      int64_t column = position_of(*--at);
      if (column < b_low || column >= b_high) break;
      TRY(vm.charge());
      auto index = static_cast<size_t>(column - b_low);
      int64_t size = runs[index].row == row - 1 ? runs[index].size + 1 : 1;
      runs[index + 1] = {row, size};
      if (size > best_size || (size == best_size && row == best_row)) {
        best_row = row, best_column = column, best_size = size;
      }
    }
  }
  return Tuple::of(vm,
                   {TRY(make_int(vm, best_row - best_size + 1)),
                    TRY(make_int(vm, best_column - best_size + 1)), Value::small_int(best_size)});
}

constexpr Member kMembers[] = {
    function<longest_run>("longest_run(places, a_low, a_high, b_low, b_high, /)"),
};

}  // namespace

extern constinit const ModuleSpec kMatchingModule{.name = "_matching", .members = kMembers};

}  // namespace cloche
