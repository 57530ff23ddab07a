// _containers: the primitives under the prelude's versions of container methods.
#include "builtins/types/containers.h"

#include "builtins/types/dict_views.h"
#include "builtins/types/sorting.h"
#include "vm/loans.h"

namespace cloche {
namespace {

Status sort_natively(Vm& vm, List& items, const List& keys, bool reverse) {
  if (keys.items.size() != items.items.size()) {
    return vm.raise(Exc::ValueError, "there must be one key for each item");
  }
  return sort_by_keys(vm, items.items.span(), keys.items.span(), reverse);
}

Outcome compare_by_number(Vm& vm, Value left, Value right, int64_t op) {
  if (op < 0 || op > static_cast<int64_t>(Comparison::GreaterEqual)) {
    return vm.raise(Exc::ValueError, "no such comparison");
  }
  return compare(vm, static_cast<Comparison>(op), left, right);
}

template <Comparison kOp>
int number_of(Vm&) {
  return static_cast<int>(kOp);
}

// What hash_items() gives for items that have these hashes.
Result<int64_t> combine_hashes(Vm& vm, const List& hashes) {
  constexpr uint64_t kFirst = 11400714785074694791U;
  constexpr uint64_t kSecond = 14029467366897019727U;
  constexpr uint64_t kSeed = 2870177450012600261U;
  TRY(vm.charge(hashes.items.size()));
  uint64_t mixed = kSeed;
  for (Value hash : hashes.items) {
    mixed =
        std::rotl(mixed + static_cast<uint64_t>(TRY(to_int64(vm, hash))) * kSecond, 31) * kFirst;
  }
  mixed += hashes.items.size() ^ kSeed ^ 3527539;
  return mixed == UINT64_MAX ? 1546275796 : static_cast<int64_t>(mixed);
}

Status reserve_set(Vm& vm, Set& set, Value keys) {
  if (const Dict* dict = keys.as<Dict>()) return set.reserve(vm, dict->size());
  const AnySet* other = keys.as<AnySet>();
  return other != nullptr ? set.reserve(vm, other->size()) : Status{};
}

Status tidy_set(Vm& vm, Set& set) { return set.tidy(vm); }

Status move_set(Vm& vm, Set& from, Set& to) { return to.take(vm, from); }

Result<FrozenSet*> freeze_set(Vm& vm, Set& set) {
  FrozenSet* frozen = TRY(vm.make<FrozenSet>());
  TRY(frozen->take(vm, set));
  return frozen;
}

Result<Set*> set_of_view(Vm& vm, Value view) {
  const Dict* dict = dict_of_keys(view);
  Set* set = TRY(vm.make<Set>());
  if (dict != nullptr) TRY(set->reserve(vm, dict->size()));
  return set;
}

constexpr Member kMembers[] = {
    constant<number_of<Comparison::Equal>>("EQUAL"),
    constant<number_of<Comparison::NotEqual>>("NOT_EQUAL"),
    function<compare_by_number>("compare_by(left, right, op, /)"),
    function<combine_hashes>("combine_hashes(hashes, /)"),
    function<borrow_items>("borrow_items(owner, /)"),
    function<return_items>("return_items()"),
    function<sort_natively>("sort_by_keys(items, keys, reverse, /)")
        .or_else("_prelude.sorting.merge_sort"_library),
    function<reserve_set>("reserve_set(set, keys, /)"),
    function<tidy_set>("tidy_set(set, /)"),
    function<move_set>("move_set(source, target, /)"),
    function<freeze_set>("freeze_set(set, /)"),
    function<set_of_view>("empty_set_for(view, /)"),
};

}  // namespace

extern constinit const ModuleSpec kContainersModule{.name = "_containers", .members = kMembers};

}  // namespace cloche
