// What the builtin containers share.
#pragma once

#include "builtins/functions/sources.h"
#include "builtins/library.h"
#include "support/search.h"
#include "vm/binder.h"

namespace cloche {

// A parameter that takes what `T&` does, and also keeps the argument, which may be an instance of a
// subclass.
template <class T>
struct Receiver {
  Value value;
  T* object;
};

template <class T>
struct binder::Parameter<Receiver<T>> {
  static Result<Receiver<T>> from(const Argument& in) {
    return Receiver<T>{in.value, TRY(object<T>(in))};
  }
};

// --- Operators ---

template <class Self, auto kCompare, Comparison kOp>
Outcome compare_with(Vm& vm, Self self, Value other) {
  return kCompare(vm, kOp, self, other);
}

template <class Self, auto kCompare>
inline constexpr Member kComparisonMembers[] = {
    method<compare_with<Self, kCompare, Comparison::Less>>("__lt__(self, value, /)"),
    method<compare_with<Self, kCompare, Comparison::LessEqual>>("__le__(self, value, /)"),
    method<compare_with<Self, kCompare, Comparison::Equal>>("__eq__(self, value, /)"),
    method<compare_with<Self, kCompare, Comparison::NotEqual>>("__ne__(self, value, /)"),
    method<compare_with<Self, kCompare, Comparison::Greater>>("__gt__(self, value, /)"),
    method<compare_with<Self, kCompare, Comparison::GreaterEqual>>("__ge__(self, value, /)"),
};

// The six comparison methods, over kCompare(vm, op, self, other).
template <class Self, auto kCompare>
inline constexpr Members kComparisons = kComparisonMembers<Self, kCompare>;

// `answer`; or, if that failed for want of guest code, what slow(left, right, op) gives.
Outcome compared(Vm& vm, Result<bool> answer, const LibraryName& slow, Value left, Value right,
                 Comparison op);

inline bool is_equality(Comparison op) {
  return op == Comparison::Equal || op == Comparison::NotEqual;
}

// items_of(), in line.
inline Values row_of(Value sequence) {
  const List* list = sequence.as<List>();
  return list != nullptr ? list->items.span() : sequence.as<Tuple>()->items();
}

// `left < right`, with a short cut for numbers and for sequences that start with different ones.
inline Result<bool> is_less(Vm& vm, Value left, Value right) {
  TRY(vm.charge());
  Value first = left;
  Value second = right;
  if ((left.is<Tuple>() && right.is<Tuple>()) || (left.is<List>() && right.is<List>())) {
    Values lefts = row_of(left);
    Values rights = row_of(right);
    if (!lefts.empty() && !rights.empty()) {
      first = lefts[0];
      second = rights[0];
    }
  }
  if (first.is_small_int() && second.is_small_int() && first != second) {
    return first.as_small_int() < second.as_small_int();
  }
  if (first.is_small_float() && second.is_small_float() &&
      first.as_small_float() != second.as_small_float()) {
    return first.as_small_float() < second.as_small_float();
  }
  return holds(vm, Comparison::Less, left, right);
}

// --- repr() ---

// Keeps a container in Vm::being_printed for as long as it lives.
class Printing {
 public:
  explicit Printing(Vm& vm) : vm_(vm), depth_(vm.being_printed.size()) {}
  Printing(const Printing&) = delete;
  ~Printing() { vm_.being_printed.truncate(depth_); }

  // False if `container` is being printed already.
  Result<bool> enter(Value container);

 private:
  Vm& vm_;
  size_t depth_;
};

// write_repr(), which writes plain lists, tuples and dicts in place. So their depth costs little
// stack, and no copying.
Status write_nested(Vm& vm, Text& out, Value value);
Result<Str*> repr_nested(Vm& vm, Value value);
// The reprs of `items`, with commas between.
Status write_items(Vm& vm, Text& out, Values items);

// --- Sequences ---

// can_step(), for a consumer that leaves no garbage of its own.
inline bool can_take(Vm& vm, Value source) {
  return source.is<ListIterator>() || source.is<RangeIterator>() || source.is<TupleIterator>() ||
         can_step(vm, source);
}

// Where the first item from `start` on that equals `value` is, or kNotFound.
Result<size_t> find_item(Vm& vm, Values items, Value value, size_t start = 0);
// The same between bounds that may count from the end.
Result<size_t> find_item_between(Vm& vm, Values items, Value value, Value start, Value stop);
Result<size_t> count_item(Vm& vm, Values items, Value value);

// `index` within 0 to `size`, counted from the end when negative.
size_t clamp_index(int64_t index, size_t size);
// The position that `key`, which is no slice, names in a `type` of `size` items.
Result<size_t> subscript_position(Vm& vm, Value key, size_t size, std::string_view type,
                                  std::string_view what);
// The right operand of `*`. A negative one is 0.
Result<uint64_t> repeat_count(Vm& vm, Value count);
Failure cannot_concatenate(Vm& vm, std::string_view type, Value other);
// Fills `to`, which holds a whole number of copies of `items`. They may be its first copy.
void fill_repeating(std::span<char> to, std::span<const char> items);
// Drops what `range` selects from items of `width` bytes, and gives how many bytes are left.
size_t close_up(std::span<char> items, size_t width, const SliceRange& range);
inline std::span<char> bytes_of(std::span<Value> items) {
  return {reinterpret_cast<char*>(items.data()), items.size_bytes()};
}
void copy_slice(Value* to, Values items, const SliceRange& range);
void reverse_items(std::span<Value> items);

// --- Hash tables ---

// Calls visit(HashedKey) on each item of `iterable`, hashed for `table`, until it gives false.
// Needs guest code for an iterable that cannot be walked a second time, so the caller may start
// again in the prelude. `visit` must not change the layout of `iterable`.
template <class Visit>
Status each_key(Vm& vm, const Object& table, Value iterable, Visit visit) {
  if (const AnySet* set = unwrap(iterable).as<AnySet>()) {
    for (const AnySet::Entry& entry : set->table) {
      TRY(vm.charge());
      if (entry.live() && !TRY(visit(HashedKey{entry.key, entry.hash}))) break;
    }
    return {};
  }
  if (const Dict* dict = iterable.as<Dict>()) {
    for (const Dict::Entry& entry : dict->entries()) {
      TRY(vm.charge());
      if (entry.live() && !TRY(visit(HashedKey{entry.key, entry.hash}))) break;
    }
    return {};
  }
  if (iterable.is<List>() || iterable.is<Tuple>()) {
    for (Value item : row_of(iterable)) {
      TRY(vm.charge());
      if (!TRY(visit(TRY(hash_key(vm, table, item))))) break;
    }
    return {};
  }
  if (iterable.is<Instance>()) return vm.needs_guest();
  Value source = TRY(iterate(vm, iterable));
  if (source == iterable || !is_native_iterator(source)) return vm.needs_guest();
  while (true) {
    Value item = TRY(step(vm, source));
    if (item.is_empty() || !TRY(visit(TRY(hash_key(vm, table, item))))) return {};
    // Only a long range makes garbage out of proportion to its own size.
    if (item.is<BigInt>() && vm.heap().wants_collection()) return vm.needs_guest();
  }
}

}  // namespace cloche
