#include "vm/sequence.h"

#include <algorithm>

#include "vm/protocols.h"

namespace cloche {
namespace {

constinit Tuple empty_tuple{{Kind::Tuple, Mark::Frozen, 0, 0, UINT32_MAX}, 0};

[[gnu::always_inline]] inline Result<Tuple*> uninitialized_tuple(Vm& vm, uint64_t size) {
  if (size == 0) return &empty_tuple;
  if (size > INT32_MAX / sizeof(Value)) return vm.meter().stop(Stop::Memory);
  Tuple* tuple = TRY(vm.make<Tuple>(static_cast<size_t>(size) * sizeof(Value)));
  tuple->size = static_cast<uint32_t>(size);
  return tuple;
}

Result<int64_t> slice_bound(Vm& vm, const Slice& slice, Value bound, int64_t if_none) {
  if (bound.is_small_int()) return bound.as_small_int();
  if (bound.is_none()) return if_none;
  if (!has_index(vm, bound)) {
    return vm.raise(Exc::TypeError,
                    "slice indices must be integers or None or have an __index__ method");
  }
  Result<int64_t> number = to_clamped_int64(vm, bound);
  if (number.ok() || !vm.wants_guest()) return number;
  return vm.needs_conversion(&slice, &"_prelude.arguments.integer_slice"_library);
}

}  // namespace

Tuple* Tuple::empty() { return &empty_tuple; }

Result<Tuple*> Tuple::make(Vm& vm, Values items) {
  Tuple* tuple = TRY(uninitialized_tuple(vm, items.size()));
  // For the few items that most tuples have, a loop would become a call of memmove.
  Value* to = tuple->items().data();
  switch (items.size()) {
    case 3:
      to[2] = items[2];
      [[fallthrough]];
    case 2:
      to[1] = items[1];
      [[fallthrough]];
    case 1:
      to[0] = items[0];
      break;
    default:
      std::ranges::copy(items, to);
  }
  return tuple;
}

Result<Tuple*> Tuple::allocate(Vm& vm, uint64_t size) {
  Tuple* tuple = TRY(uninitialized_tuple(vm, size));
  std::ranges::fill(tuple->items(), Value::none());
  return tuple;
}

Result<List*> List::make(Vm& vm, Values items) {
  List* list = TRY(vm.make<List>());
  TRY(list->items.reserve(vm, items.size()));
  TRY(list->items.append(vm, items));
  return list;
}

Result<Slice*> Slice::make(Vm& vm, Value start, Value stop, Value step) {
  Slice* slice = TRY(vm.make<Slice>());
  slice->start = start;
  slice->stop = stop;
  slice->step = step;
  return slice;
}

Result<SliceRange> Slice::resolve(Vm& vm, size_t size) const {
  // Any step past this one selects the same items, and this one cannot overflow a position.
  constexpr int64_t kLargestStep = int64_t{1} << 62;
  int64_t stride = std::clamp(TRY(slice_bound(vm, *this, step, 1)), -kLargestStep, kLargestStep);
  if (stride == 0) return vm.raise(Exc::ValueError, "slice step cannot be zero");
  auto length = static_cast<int64_t>(size);
  bool backwards = stride < 0;
  auto place = [&](int64_t bound) {
    if (bound < 0) bound += length;
    return backwards ? std::clamp<int64_t>(bound, -1, length - 1)
                     : std::clamp<int64_t>(bound, 0, length);
  };
  int64_t from = place(TRY(slice_bound(vm, *this, start, backwards ? INT64_MAX : 0)));
  int64_t to = place(TRY(slice_bound(vm, *this, stop, backwards ? INT64_MIN : INT64_MAX)));
  int64_t distance = backwards ? from - to : to - from;
  int64_t count = distance <= 0 ? 0
                  : stride == 1 ? distance
                                : (distance - 1) / std::abs(stride) + 1;
  return SliceRange{from, to, stride, static_cast<size_t>(count)};
}

}  // namespace cloche
