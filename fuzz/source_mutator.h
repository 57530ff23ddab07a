// Changes Python source by tokens and lines, so that most results still compile.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cloche::fuzz {

// Has the signature of LLVMFuzzerCustomMutator, and leaves some changes to libFuzzer's own.
size_t mutate_source(uint8_t* data, size_t size, size_t capacity, unsigned seed);

}  // namespace cloche::fuzz
