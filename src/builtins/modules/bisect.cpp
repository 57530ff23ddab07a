// bisect.
#include "builtins/types/containers.h"

namespace cloche {
namespace {

// Which side of the items that equal it a new one goes.
enum class Side : uint8_t { Left, Right };

// Needs guest code for all but a plain search within a list or tuple.
template <Side kSide>
Result<int64_t> search(Vm& vm, Value sequence, Value item, int64_t low, std::optional<int64_t> end,
                       Value key) {
  if (low < 0) return vm.raise(Exc::ValueError, "lo must be non-negative");
  if (!key.is_none() || !(sequence.is<List>() || sequence.is<Tuple>())) return vm.needs_guest();
  Values items = items_of(sequence);
  auto size = static_cast<int64_t>(items.size());
  int64_t high = end.value_or(-1) == -1 ? size : *end;
  if (high > size) return vm.needs_guest();
  while (low < high) {
    int64_t middle = (low + high) / 2;
    Value probe = items[static_cast<size_t>(middle)];
    bool is_after =
        kSide == Side::Left ? TRY(is_less(vm, probe, item)) : !TRY(is_less(vm, item, probe));
    low = is_after ? middle + 1 : low;
    high = is_after ? high : middle;
  }
  return low;
}

template <Side kSide>
Outcome insert(Vm& vm, Value sequence, Value item, int64_t low, std::optional<int64_t> end,
               Value key) {
  int64_t position = TRY(search<kSide>(vm, sequence, item, low, end, key));
  if (!sequence.is<List>()) return vm.needs_guest();
  Value arguments[] = {sequence, TRY(make_int(vm, position)), item};
  return call(vm, vm.type(CoreType::List).lookup(*"insert"_s), arguments);
}

constexpr Member kMembers[] = {
    function<search<Side::Left>>("bisect_left(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.search_left"_library),
    function<search<Side::Right>>("bisect_right(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.search_right"_library),
    function<search<Side::Right>>("bisect(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.search_right"_library),
    function<insert<Side::Left>>("insort_left(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.insert_left"_library),
    function<insert<Side::Right>>("insort_right(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.insert_right"_library),
    function<insert<Side::Right>>("insort(a, x, lo=0, hi=None, *, key=None)")
        .or_else("_prelude.bisection.insert_right"_library),
};

}  // namespace

extern constinit const ModuleSpec kBisectModule{.name = "bisect", .members = kMembers};

}  // namespace cloche
