#include "builtins/modules/itertools/combinatorics.h"

#include <algorithm>

#include "vm/binder.h"

namespace cloche::itertools {
namespace {

// Gives a tuple for each arrangement of `indices` that Rule steps through, in lexicographic order.
// A Rule has `pool(position)`, the items that one position chooses from, `advance()`,
// and `has_sound_order()`.
template <class Rule>
struct Selection : Native {
  Buffer<uint32_t> indices;
  uint32_t width;  // of each tuple
  bool started;
  bool ended;

  Result<Value> next(Vm& vm) {
    if (ended) return Value();
    Rule& rule = static_cast<Rule&>(*this);
    TRY(vm.charge(width));
    Tuple* chosen = TRY(Tuple::allocate(vm, width));
    if (started && !rule.advance()) {
      ended = true;
      return Value();
    }
    started = true;
    for (uint32_t position = 0; position < width; ++position) {
      chosen->items()[position] = rule.pool(position).at(indices[position]);
    }
    return chosen;
  }

  bool is_sound(Vm&) const {
    if (ended) return true;
    const Rule& rule = static_cast<const Rule&>(*this);
    if (width > indices.size() || !rule.has_sound_order()) return false;
    for (uint32_t position = 0; position < indices.size(); ++position) {
      if (indices[position] >= rule.pool(position).size) return false;
    }
    return true;
  }

  // Makes `count` indices: 0, `stride`, twice that and so on.
  Status start(Vm& vm, uint64_t count, uint32_t stride) {
    uint32_t* made = TRY(indices.extend(vm, count));
    for (uint32_t position = 0; position < count; ++position) made[position] = position * stride;
    return vm.charge(count);
  }
};

struct Product : Selection<Product> {
  static constexpr const TypeSpec& kType = kProductType;
  Buffer<const Tuple*> pools;

  const Tuple& pool(uint32_t position) const { return *pools[position]; }
  bool advance() {
    for (uint32_t position = width; position-- > 0;) {
      if (++indices[position] < pools[position]->size) return true;
      indices[position] = 0;
    }
    return false;
  }
  bool has_sound_order() const { return pools.size() == indices.size(); }
  void fields(auto& visit) { visit(indices, width, started, ended, pools); }
};

template <class Rule>
struct SelectionFromOnePool : Selection<Rule> {
  const Tuple* items;

  const Tuple& pool(uint32_t) const { return *items; }
  void fields(auto& visit) { visit(this->indices, this->width, this->started, this->ended, items); }
};

// `indices` has every index of the pool: those chosen, and then the rest in ascending order.
struct Permutations : SelectionFromOnePool<Permutations> {
  static constexpr const TypeSpec& kType = kPermutationsType;

  bool advance() {
    if (width == 0) return false;
    // Most steps only trade the last choice for the next of the rest. Those that cannot take time
    // in proportion to the rest, but come just as rarely.
    uint32_t* next = std::upper_bound(indices.begin() + width, indices.end(), indices[width - 1]);
    if (next != indices.end()) {
      std::swap(indices[width - 1], *next);
      return true;
    }
    std::reverse(indices.begin() + width, indices.end());
    return std::next_permutation(indices.begin(), indices.end());
  }
  bool has_sound_order() const { return std::is_sorted(indices.begin() + width, indices.end()); }
};

// Each index is at least kGap above the one before it.
template <const TypeSpec& kSpec, uint32_t kGap>
struct Combinations : SelectionFromOnePool<Combinations<kSpec, kGap>> {
  static constexpr const TypeSpec& kType = kSpec;

  bool advance() {
    Buffer<uint32_t>& chosen = this->indices;
    uint32_t highest = this->items->size - 1;
    for (uint32_t position = this->width; position-- > 0; highest -= kGap) {
      if (chosen[position] == highest) continue;
      ++chosen[position];
      while (++position < this->width) chosen[position] = chosen[position - 1] + kGap;
      return true;
    }
    return false;
  }
  bool has_sound_order() const {
    auto is_too_close = [](uint64_t first, uint64_t second) { return second < first + kGap; };
    return this->indices.size() == this->width &&
           std::ranges::adjacent_find(this->indices, is_too_close) == this->indices.end();
  }
};

using PlainCombinations = Combinations<kCombinationsType, 1>;
using CombinationsWithReplacement = Combinations<kCombinationsWithReplacementType, 0>;

Result<const Tuple*> make_pool(Vm& vm, Value drained) {
  if (const Tuple* tuple = drained.as<Tuple>()) return tuple;
  return Tuple::make(vm, items_of(drained));
}

// Whether drain() takes `iterable` with no guest code and without using it up.
Result<bool> is_plain_container(Vm& vm, Value iterable) {
  if (iterable.is<List>() || iterable.is<Tuple>()) return true;
  Value source = TRY(iterate(vm, iterable));
  return source != iterable && !iterable.is<Instance>() && is_native_iterator(source);
}

Result<Value> product_new(Vm& vm, const Tuple& iterables, int64_t repeat) {
  if (repeat < 0) return vm.raise(Exc::ValueError, "repeat argument cannot be negative");
  Product* made = TRY(vm.make<Product>());
  if (repeat == 0 || iterables.size == 0) return made;
  for (Value iterable : iterables.items()) {
    if (!TRY(is_plain_container(vm, iterable))) return vm.needs_guest();
  }
  size_t width = TRY(vm.meter().multiply(iterables.size, static_cast<uint64_t>(repeat)));
  TRY(made->start(vm, width, 0));
  TRY(made->pools.reserve(vm, width));
  made->width = static_cast<uint32_t>(width);
  for (size_t position = 0; position < width; ++position) {
    const Tuple* pool = position < iterables.size
                            ? TRY(make_pool(vm, TRY(drain(vm, iterables.at(position)))))
                            : made->pools[position - iterables.size];
    TRY(made->pools.push(vm, pool));
    made->ended |= pool->size == 0;
  }
  return made;
}

template <class Rule>
Result<Rule*> make_selection(Vm& vm, Items items, int64_t width, bool may_repeat) {
  if (width < 0) return vm.raise(Exc::ValueError, "r must be non-negative");
  Rule* made = TRY(vm.make<Rule>());
  made->items = TRY(make_pool(vm, items.owner));
  made->ended = width > int64_t{made->items->size} && (!may_repeat || items.empty());
  made->width = made->ended ? 0 : static_cast<uint32_t>(width);
  return made;
}

Result<Value> permutations_new(Vm& vm, Items items, Value width) {
  if (!width.is_none() && !width.is_bool() && !is_int(unwrap(width))) {
    return vm.raise(Exc::TypeError, "Expected int as r");
  }
  int64_t size = width.is_none() ? static_cast<int64_t>(items.size()) : TRY(to_int64(vm, width));
  Permutations* made = TRY(make_selection<Permutations>(vm, items, size, false));
  TRY(made->start(vm, items.size(), 1));
  return made;
}

template <class Rule, bool kMayRepeat>
Result<Value> combinations_new(Vm& vm, Items items, int64_t width) {
  Rule* made = TRY(make_selection<Rule>(vm, items, width, kMayRepeat));
  if (!made->ended) TRY(made->start(vm, static_cast<uint64_t>(width), kMayRepeat ? 0 : 1));
  return made;
}

constexpr Member kProductMembers[] = {
    constructor<product_new>("product(*iterables, repeat=1)")
        .or_else("_prelude.itertools.product_of_guests"_library),
};
constexpr Member kPermutationsMembers[] = {
    constructor<permutations_new>("permutations(iterable, r=None)"),
};
constexpr Member kCombinationsMembers[] = {
    constructor<combinations_new<PlainCombinations, false>>("combinations(iterable, r)"),
};
constexpr Member kCombinationsWithReplacementMembers[] = {
    constructor<combinations_new<CombinationsWithReplacement, true>>(
        "combinations_with_replacement(iterable, r)"),
};

template <class Rule>
constexpr TypeSpec selection_type(std::string_view name, Members members) {
  return {.name = name, .members = members, .layout = layout_of<Rule>(), .subclassable = true};
}

}  // namespace

constinit const TypeSpec kProductType =
    selection_type<Product>("itertools.product", kProductMembers);
constinit const TypeSpec kPermutationsType =
    selection_type<Permutations>("itertools.permutations", kPermutationsMembers);
constinit const TypeSpec kCombinationsType =
    selection_type<PlainCombinations>("itertools.combinations", kCombinationsMembers);
constinit const TypeSpec kCombinationsWithReplacementType =
    selection_type<CombinationsWithReplacement>("itertools.combinations_with_replacement",
                                                kCombinationsWithReplacementMembers);

}  // namespace cloche::itertools
