// slice.
#include "builtins/types/containers.h"
#include "builtins/types/range.h"

namespace cloche {
namespace {

Result<Tuple*> bounds_of(Vm& vm, const Slice& slice) {
  return Tuple::of(vm, {slice.start, slice.stop, slice.step});
}

Result<Slice*> slice_new(Vm& vm, Value first, Value second, Value step) {
  if (second.is_missing()) return Slice::make(vm, Value::none(), first, step);
  return Slice::make(vm, first, second, step);
}

template <Value Slice::* kField>
Value slice_field(Vm&, const Slice& self) {
  return self.*kField;
}

Outcome slice_compare(Vm& vm, Comparison op, const Slice& self, Value value) {
  const Slice* other = value.as<Slice>();
  if (other == nullptr) return Value::not_implemented();
  Tuple* left = TRY(bounds_of(vm, self));
  return compare(vm, op, left, TRY(bounds_of(vm, *other)));
}

Outcome slice_hash(Vm& vm, const Slice& self) { return to_hash(vm, TRY(bounds_of(vm, self))); }

Result<Str*> slice_repr(Vm& vm, const Slice& self) {
  Text out(vm.meter());
  TRY(out.add("slice"));
  TRY(write_repr(vm, out, TRY(bounds_of(vm, self))));
  return Str::make(vm, out.view());
}

Result<Tuple*> slice_reduce(Vm& vm, const Slice& self) {
  return Tuple::of(vm, {&vm.type(CoreType::Slice), TRY(bounds_of(vm, self))});
}

Result<Tuple*> indices(Vm& vm, const Slice& self, Integer length) {
  if (TRY(to_clamped_int64(vm, length.value)) < 0) {
    return vm.raise(Exc::ValueError, "length should not be negative");
  }
  return slice_indices(vm, self, length.value);
}

constexpr Member kMembers[] = {
    constructor<slice_new>("slice(start, stop=?, step=None, /)"),
    include(kComparisons<const Slice&, slice_compare>),
    getter<slice_field<&Slice::start>>("start"),
    getter<slice_field<&Slice::stop>>("stop"),
    getter<slice_field<&Slice::step>>("step"),
    method<slice_hash>("__hash__(self, /)"),
    method<slice_repr>("__repr__(self, /)").or_else("_prelude.sequences.represent_slice"_library),
    method<slice_reduce>("__reduce__(self, /)"),
    method<indices>("indices(self, length, /)"),
};

}  // namespace

constinit const TypeSpec kSliceType{
    .name = "slice", .members = kMembers, .doc = "The start, stop and step of a subscript."};

}  // namespace cloche
