// Methods that str also applies to properties and cases that bytes do not have.
#pragma once

#include "builtins/types/strings/subject.h"

namespace cloche {

// Whether there is a character, and each has one of `kProperties`.
template <unsigned kProperties>
Result<bool> consists_of(Vm& vm, Subject self) {
  return self.length > 0 &&
         TRY(skip_forwards(vm.meter(), self, 0, kProperties)) == self.bytes.size();
}

Result<Value> make_recased(Vm& vm, const Subject& self, Recasing recasing);

template <Recasing kRecasing>
Result<Value> recased(Vm& vm, Subject self) {
  return make_recased(vm, self, kRecasing);
}

}  // namespace cloche
