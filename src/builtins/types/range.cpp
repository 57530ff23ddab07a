#include "builtins/types/range.h"

#include "builtins/types/containers.h"

namespace cloche {
namespace {

constexpr Value kZero = Value::small_int(0);
constexpr Value kOne = Value::small_int(1);
constexpr Value kMinusOne = Value::small_int(-1);

// Arithmetic on exact ints, which runs no guest code.
template <BinaryOp kOp>
Result<Value> calculate(Vm& vm, Value left, Value right) {
  return vm.immediate(binary(vm, kOp, left, right));
}
constexpr auto add = calculate<BinaryOp::Add>;
constexpr auto subtract = calculate<BinaryOp::Subtract>;
constexpr auto multiply = calculate<BinaryOp::Multiply>;
constexpr auto divide = calculate<BinaryOp::FloorDivide>;
constexpr auto modulo = calculate<BinaryOp::Modulo>;

Result<bool> less(Vm& vm, Value left, Value right) {
  return holds(vm, Comparison::Less, left, right);
}

bool is_negative(Value number) {
  return number.is_small_int() ? number.as_small_int() < 0 : number.as<BigInt>()->negative;
}

struct LongRangeIterator : Native {
  static const TypeSpec kType;
  Value upcoming;
  Value step;
  Value remaining;

  Result<Value> next(Vm& vm) {
    if (remaining == kZero) return Value();
    Value after = TRY(add(vm, upcoming, step));
    remaining = TRY(subtract(vm, remaining, kOne));
    return std::exchange(upcoming, after);
  }
  void fields(auto& visit) { visit(upcoming, step, remaining); }
  bool is_sound(Vm&) const { return is_int(upcoming) && is_int(step) && is_int(remaining); }
};

Result<Value> count_steps(Vm& vm, Value start, Value stop, Value step) {
  if (start.is_small_int() && stop.is_small_int() && step.is_small_int()) {
    int64_t distance = stop.as_small_int() - start.as_small_int();
    int64_t stride = step.as_small_int();
    if (stride < 0) {
      distance = -distance;
      stride = -stride;
    }
    if (distance <= 0) return kZero;
    return make_int(vm, stride == 1 ? distance : (distance - 1) / stride + 1);
  }
  // Rounding the negated quotient down rounds the quotient up.
  Value negated = TRY(divide(vm, TRY(subtract(vm, start, stop)), step));
  return is_negative(negated) ? subtract(vm, kZero, negated) : kZero;
}

Result<Range*> make_range(Vm& vm, Value start, Value stop, Value step) {
  Value length = TRY(count_steps(vm, start, stop, step));
  Range* range = TRY(vm.make<Range>());
  range->start = start;
  range->stop = stop;
  range->step = step;
  range->length = length;
  return range;
}

// Whether `range` counts up by ones, and needs no big integers.
bool is_simple(const Range& range) {
  return range.step == kOne && range.start.is_small_int() && range.stop.is_small_int();
}

Result<Value> item_at(Vm& vm, const Range& range, Value index) {
  if (is_simple(range) && index.is_small_int()) {
    return make_int(vm, range.start.as_small_int() + index.as_small_int());
  }
  return add(vm, range.start, TRY(multiply(vm, index, range.step)));
}

Result<Value> make_iterator(Vm& vm, const Range& range, Value first, Value step) {
  if (range.start.is_small_int() && range.stop.is_small_int() && step.is_small_int() &&
      first.is_small_int() && range.length.is_small_int()) {
    RangeIterator* iterator = TRY(vm.make<RangeIterator>());
    iterator->next = first.as_small_int();
    iterator->step = step.as_small_int();
    iterator->remaining = static_cast<uint64_t>(range.length.as_small_int());
    return iterator;
  }
  LongRangeIterator* iterator = TRY(vm.make<LongRangeIterator>());
  iterator->upcoming = first;
  iterator->step = step;
  iterator->remaining = range.length;
  return iterator;
}

// The index of `value` in `range`, or None. Only ints are found by arithmetic.
Result<Value> find(Vm& vm, const Range& range, Value value) {
  if (is_simple(range) && value.is_small_int()) {
    int64_t number = value.as_small_int();
    int64_t start = range.start.as_small_int();
    if (number < start || number >= range.stop.as_small_int()) return Value::none();
    return make_int(vm, number - start);
  }
  if (!is_int(value) && !value.is_bool()) return vm.needs_guest();
  Value offset = TRY(subtract(vm, value, range.start));
  if (TRY(modulo(vm, offset, range.step)) != kZero) return Value::none();
  Value index = TRY(divide(vm, offset, range.step));
  return !is_negative(index) && TRY(less(vm, index, range.length)) ? index : Value::none();
}

Result<Value> exact_int(Vm& vm, Value value) {
  return value.is_small_int() ? value : to_index(vm, value);
}

Result<Range*> range_new(Vm& vm, Value first, Value second, Value third) {
  first = TRY(exact_int(vm, first));
  if (second.is_missing()) return make_range(vm, kZero, first, kOne);
  second = TRY(exact_int(vm, second));
  third = TRY(exact_int(vm, third));
  if (third == kZero) return vm.raise(Exc::ValueError, "range() arg 3 must not be zero");
  return make_range(vm, first, second, third);
}

template <Value Range::* kField>
Value range_field(Vm&, const Range& self) {
  return self.*kField;
}

Result<int64_t> range_length(Vm& vm, const Range& self) { return to_int64(vm, self.length); }

bool range_bool(Vm&, const Range& self) { return self.length != kZero; }

Result<Value> range_iterate(Vm& vm, const Range& self) {
  return make_iterator(vm, self, self.start, self.step);
}

Result<Value> range_reversed(Vm& vm, const Range& self) {
  Value last = TRY(item_at(vm, self, TRY(subtract(vm, self.length, kOne))));
  return make_iterator(vm, self, last, TRY(subtract(vm, kZero, self.step)));
}

Result<Value> range_get(Vm& vm, const Range& self, Value key) {
  if (const Slice* slice = key.as<Slice>()) {
    const Tuple* indices = TRY(slice_indices(vm, *slice, self.length));
    Value start = TRY(item_at(vm, self, indices->at(0)));
    Value stop = TRY(item_at(vm, self, indices->at(1)));
    return make_range(vm, start, stop, TRY(multiply(vm, self.step, indices->at(2))));
  }
  if (!has_index(vm, key)) {
    return vm.raise(Exc::TypeError, "range indices must be integers or slices, not {}",
                    vm.type_of(key));
  }
  Value index = TRY(to_index(vm, key));
  if (is_negative(index)) index = TRY(add(vm, index, self.length));
  if (is_negative(index) || !TRY(less(vm, index, self.length))) {
    return vm.raise(Exc::IndexError, "range object index out of range");
  }
  return item_at(vm, self, index);
}

Result<bool> range_contains(Vm& vm, const Range& self, Value value) {
  return !TRY(find(vm, self, value)).is_none();
}

Result<int> range_count(Vm& vm, const Range& self, Value value) {
  return TRY(range_contains(vm, self, value)) ? 1 : 0;
}

Result<Value> range_index(Vm& vm, const Range& self, Value value) {
  Value index = TRY(find(vm, self, value));
  if (index.is_none()) return vm.raise(Exc::ValueError, "range.index(x): x not in range");
  return index;
}

// What two ranges share exactly when they have the same items.
struct Essence {
  Value parts[3];

  explicit Essence(const Range& range)
      : parts{range.length, range.length == kZero ? Value::none() : range.start,
              range.length == kZero || range.length == kOne ? Value::none() : range.step} {}
};

Outcome range_compare(Vm& vm, Comparison op, const Range& self, Value value) {
  const Range* other = value.as<Range>();
  if (other == nullptr || !is_equality(op)) return Value::not_implemented();
  return Value::boolean(TRY(compare_items(vm, op, Essence(self).parts, Essence(*other).parts)));
}

Result<int64_t> range_hash(Vm& vm, const Range& self) {
  return hash_items(vm, Essence(self).parts);
}

Result<Str*> range_repr(Vm& vm, const Range& self) {
  if (self.step == kOne) return vm.format_message("range({}, {})", {self.start, self.stop});
  return vm.format_message("range({}, {}, {})", {self.start, self.stop, self.step});
}

Result<Tuple*> range_reduce(Vm& vm, const Range& self) {
  Tuple* arguments = TRY(Tuple::of(vm, {self.start, self.stop, self.step}));
  return Tuple::of(vm, {&vm.type(kRangeType), arguments});
}

uint64_t iterator_length_hint(Vm&, const RangeIterator& self) { return self.remaining; }

Value long_iterator_length_hint(Vm&, const LongRangeIterator& self) { return self.remaining; }

constexpr Member kMembers[] = {
    constructor<range_new>("range(start, stop=?, step=1, /)"),
    include(kComparisons<const Range&, range_compare>),
    getter<range_field<&Range::start>>("start"),
    getter<range_field<&Range::stop>>("stop"),
    getter<range_field<&Range::step>>("step"),
    method<range_length>("__len__(self, /)"),
    method<range_bool>("__bool__(self, /)"),
    method<range_iterate>("__iter__(self, /)"),
    method<range_reversed>("__reversed__(self, /)"),
    method<range_get>("__getitem__(self, key, /)"),
    method<range_hash>("__hash__(self, /)"),
    method<range_repr>("__repr__(self, /)"),
    method<range_reduce>("__reduce__(self, /)"),
    method<range_contains>("__contains__(self, key, /)")
        .or_else("_prelude.sequences.contains"_library),
    method<range_count>("count(self, value, /)").or_else("_prelude.sequences.count"_library),
    method<range_index>("index(self, value, /)").or_else("_prelude.sequences.index"_library),
    unexported(LongRangeIterator::kType),
};

constexpr Member kIteratorMembers[] = {method<iterator_length_hint>("__length_hint__(self, /)")};
constexpr Member kLongIteratorMembers[] = {
    method<long_iterator_length_hint>("__length_hint__(self, /)")};

constinit const TypeSpec LongRangeIterator::kType{.name = "longrange_iterator",
                                                  .members = kLongIteratorMembers,
                                                  .layout = layout_of<LongRangeIterator>()};

}  // namespace

bool Range::is_sound(Vm& vm) const {
  if (!is_int(start) || !is_int(stop) || !is_int(step) || !is_int(length) || step == kZero)
    return false;
  Result<Value> counted = count_steps(vm, start, stop, step);
  return counted.ok() && equal(vm, counted.take(), length).take();
}

constinit const TypeSpec kRangeType{.name = "range",
                                    .members = kMembers,
                                    .layout = layout_of<Range>(),
                                    .doc = "An immutable sequence of evenly spaced integers."};
constinit const TypeSpec kRangeIteratorType{
    .name = "range_iterator", .members = kIteratorMembers, .is_iterator = true};

Result<Tuple*> slice_indices(Vm& vm, const Slice& slice, Value length) {
  // This checks the bounds, and has guest code turn them into ints.
  bool is_backward = TRY(slice.resolve(vm, 0)).step < 0;
  Value lowest = is_backward ? kMinusOne : kZero;
  Value highest = TRY(add(vm, length, lowest));
  auto clamp = [&](Value bound, Value fallback) -> Result<Value> {
    if (bound.is_none()) return fallback;
    Value index = TRY(to_index(vm, bound));
    if (!is_negative(index)) return TRY(less(vm, highest, index)) ? highest : index;
    index = TRY(add(vm, index, length));
    return is_negative(index) ? lowest : index;
  };
  Value start = TRY(clamp(slice.start, is_backward ? highest : lowest));
  Value stop = TRY(clamp(slice.stop, is_backward ? lowest : highest));
  Value step = slice.step.is_none() ? kOne : TRY(to_index(vm, slice.step));
  return Tuple::of(vm, {start, stop, step});
}

}  // namespace cloche
