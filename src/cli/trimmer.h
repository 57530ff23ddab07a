// A block that the engine frees between two that live on stays resident, and a larger block cannot
// use the hole. The command owns its process, so it can have the C library hand such pages back.
#pragma once

#include <cstdint>

namespace cloche::cli {

class Trimmer {
 public:
  // Leaves alone a process that holds no more than `memory` bytes.
  explicit Trimmer(uint64_t memory) : memory_(memory) {}

  // Trims if the process has grown by a quarter of `memory` since it was last at its smallest.
  void poll(int64_t monotonic);

 private:
  uint64_t memory_;
  uint64_t smallest_ = 0;  // resident bytes, since the last trim
  int64_t looked_at_ = 0;
};

}  // namespace cloche::cli
