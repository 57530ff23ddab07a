// Decides whether loaded objects are safe to run. Each native type answers for itself, through
// is_sound(), and the VM's own kinds are judged here.
#pragma once

#include "compiler/verifier.h"
#include "snapshot/address_map.h"
#include "snapshot/reader.h"

namespace cloche::snapshot {

// Its failures are the Reader's.
class Checker {
 public:
  Checker(Vm& vm, Reader& reader) : vm_(vm), reader_(reader) {}

  // Comes after Reader::finish().
  Status check_objects();
  // The depth of the operand stack before an instruction of code that has passed, or kUnreachable.
  uint32_t depth_at(const Code& code, uint64_t position);

 private:
  Status check_code(const Code& code);
  Status check_nesting();
  bool is_sound(const Shell& shell);
  bool is_sound(const Type& type);
  bool is_sound(Generator& generator);
  bool has_end(const Traceback& first);

  Vm& vm_;
  Reader& reader_;
  StackDepths depths_{reader_.scratch()};  // of all the code
  // For code, where its depths start. For a traceback, which walk came to it first.
  AddressMap notes_{reader_.scratch()};
  uint32_t walks_ = 0;
};

}  // namespace cloche::snapshot
