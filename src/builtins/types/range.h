// range.
#pragma once

#include "vm/protocols.h"

namespace cloche {

extern const TypeSpec kRangeType;

// Every field is exactly an int, of any size.
struct Range : Native {
  static constexpr const TypeSpec& kType = kRangeType;
  Value start;
  Value stop;
  Value step;
  Value length;

  void fields(auto& visit) { visit(start, stop, step, length); }
  bool is_sound(Vm& vm) const;
};

// The start, stop and step that `slice` has in a sequence whose size is the int `length`.
Result<Tuple*> slice_indices(Vm& vm, const Slice& slice, Value length);

}  // namespace cloche
