// heapq. Each operation makes all its comparisons before it moves an item, so that it can hand over
// to the prelude when one needs guest code. Ties fall as in CPython, since programs print heaps.
#include "builtins/types/containers.h"

namespace cloche {
namespace {

enum class Top : uint8_t { Least, Greatest };

template <Top kTop>
Result<bool> outranks(Vm& vm, Value item, Value other) {
  return kTop == Top::Least ? is_less(vm, item, other) : is_less(vm, other, item);
}

size_t parent_of(size_t position) { return (position - 1) / 2; }

// Puts `item` in the place of the one at `root`. The better child moves up all the way to a leaf,
// and `item` climbs back from there: it usually belongs near the bottom.
template <Top kTop>
Status replace_at(Vm& vm, std::span<Value> heap, size_t root, Value item) {
  size_t place = root;
  for (size_t child = 2 * root + 1; child < heap.size(); child = 2 * place + 1) {
    bool goes_right =
        child + 1 < heap.size() && !TRY(outranks<kTop>(vm, heap[child], heap[child + 1]));
    place = child + (goes_right ? 1 : 0);
  }
  while (place > root && TRY(outranks<kTop>(vm, item, heap[place]))) place = parent_of(place);
  for (; place > root; place = parent_of(place)) std::swap(item, heap[place]);
  heap[root] = item;
  return {};
}

template <Top kTop>
Status push(Vm& vm, List& heap, Value item) {
  size_t last = heap.items.size();
  size_t place = last;
  while (place > 0 && TRY(outranks<kTop>(vm, item, heap.items[parent_of(place)]))) {
    place = parent_of(place);
  }
  TRY(heap.items.push(vm, item));
  for (; last > place; last = parent_of(last)) heap.items[last] = heap.items[parent_of(last)];
  heap.items[place] = item;
  return {};
}

template <Top kTop>
Result<Value> replace(Vm& vm, List& heap, Value item) {
  if (heap.items.empty()) return vm.raise(Exc::IndexError, "index out of range");
  Value top = heap.items[0];
  TRY(replace_at<kTop>(vm, heap.items.span(), 0, item));
  return top;
}

template <Top kTop>
Result<Value> pop(Vm& vm, List& heap) {
  if (heap.items.empty()) return vm.raise(Exc::IndexError, "index out of range");
  Value top = heap.items[0];
  size_t rest = heap.items.size() - 1;
  TRY(replace_at<kTop>(vm, heap.items.span().first(rest > 0 ? rest : 1), 0, heap.items.back()));
  heap.items.truncate(rest);
  return top;
}

template <Top kTop>
Result<Value> push_pop(Vm& vm, List& heap, Value item) {
  if (heap.items.empty() || !TRY(outranks<kTop>(vm, heap.items[0], item))) return item;
  return replace<kTop>(vm, heap, item);
}

template <Top kTop>
Status heapify(Vm& vm, List& heap) {
  for (size_t root = heap.items.size() / 2; root-- > 0;) {
    TRY(replace_at<kTop>(vm, heap.items.span(), root, heap.items[root]));
  }
  return {};
}

// `outcome`; or, if that failed for want of guest code, what slow(*arguments, is_max_heap) gives.
template <Top kTop, class... Arguments>
Outcome or_slowly(Vm& vm, Outcome outcome, const LibraryName& slow, Arguments... arguments) {
  if (outcome.done() || !vm.wants_guest()) return outcome;
  return vm.defer(slow, {arguments..., Value::boolean(kTop == Top::Greatest)});
}

template <Top kTop>
Outcome heap_push(Vm& vm, List& heap, Value item) {
  return or_slowly<kTop>(vm, push<kTop>(vm, heap, item), "_prelude.heaps.push"_library, &heap,
                         item);
}

template <Top kTop>
Outcome heap_pop(Vm& vm, List& heap) {
  return or_slowly<kTop>(vm, pop<kTop>(vm, heap), "_prelude.heaps.pop"_library, &heap);
}

template <Top kTop>
Outcome heap_replace(Vm& vm, List& heap, Value item) {
  return or_slowly<kTop>(vm, replace<kTop>(vm, heap, item), "_prelude.heaps.replace"_library, &heap,
                         item);
}

template <Top kTop>
Outcome heap_push_pop(Vm& vm, List& heap, Value item) {
  return or_slowly<kTop>(vm, push_pop<kTop>(vm, heap, item), "_prelude.heaps.push_pop"_library,
                         &heap, item);
}

template <Top kTop>
Outcome heap_heapify(Vm& vm, List& heap) {
  return or_slowly<kTop>(vm, heapify<kTop>(vm, heap), "_prelude.heaps.heapify"_library, &heap);
}

constexpr Member kMembers[] = {
    function<heap_push<Top::Least>>("heappush(heap, item, /)"),
    function<heap_pop<Top::Least>>("heappop(heap, /)"),
    function<heap_replace<Top::Least>>("heapreplace(heap, item, /)"),
    function<heap_push_pop<Top::Least>>("heappushpop(heap, item, /)"),
    function<heap_heapify<Top::Least>>("heapify(heap, /)"),
    function<heap_push<Top::Greatest>>("heappush_max(heap, item, /)"),
    function<heap_pop<Top::Greatest>>("heappop_max(heap, /)"),
    function<heap_replace<Top::Greatest>>("heapreplace_max(heap, item, /)"),
    function<heap_push_pop<Top::Greatest>>("heappushpop_max(heap, item, /)"),
    function<heap_heapify<Top::Greatest>>("heapify_max(heap, /)"),
    in_prelude(Member::Role::Function, "nsmallest(n, iterable, key=None)",
               "_prelude.heaps.smallest"_library),
    in_prelude(Member::Role::Function, "nlargest(n, iterable, key=None)",
               "_prelude.heaps.largest"_library),
    in_prelude(Member::Role::Function, "merge(*iterables, key=None, reverse=False)",
               "_prelude.heaps.merge"_library),
    // Private in CPython, but widely used.
    function<heap_pop<Top::Greatest>>("_heappop_max(heap, /)"),
    function<heap_replace<Top::Greatest>>("_heapreplace_max(heap, item, /)"),
    function<heap_heapify<Top::Greatest>>("_heapify_max(heap, /)"),
    in_prelude(Member::Role::Function, "_siftup(heap, pos, is_max=False, /)",
               "_prelude.heaps.settle"_library),
    in_prelude(Member::Role::Function, "_siftdown(heap, startpos, pos, is_max=False, /)",
               "_prelude.heaps.climb"_library),
};

}  // namespace

extern constinit const ModuleSpec kHeapqModule{.name = "heapq", .members = kMembers};

}  // namespace cloche
