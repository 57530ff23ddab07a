// The containers' names in `builtins` that the VM does not know.
#include "builtins/types/containers.h"

#include "builtins/types/range.h"
#include "builtins/types/sorting.h"

namespace cloche {
namespace {

Outcome sorted(Vm& vm, Items items, Value key, bool reverse) {
  List* list = items.is_fresh ? items.owner.as<List>() : TRY(List::make(vm, items));
  if (key.is_none()) {
    if (sort_by_keys(vm, list->items.span(), list->items.span(), reverse).ok()) return list;
    if (!vm.wants_guest()) return Failure{};
  }
  return vm.defer("_prelude.sorting.sort"_library, {list, key, Value::boolean(reverse)});
}

constexpr Member kMembers[] = {
    exported(kRangeType),
    function<sorted>("sorted(iterable, /, *, key=None, reverse=False)"),
};

}  // namespace

extern constinit const Members kContainerBuiltins = kMembers;

}  // namespace cloche
