#include "support/arena.h"

#include <algorithm>

namespace cloche {

Arena::~Arena() {
  while (last_ != nullptr) {
    Block* block = std::exchange(last_, last_->previous);
    meter_.free(block, block->bytes);
  }
}

Status Arena::grow(size_t bytes) {
  constexpr size_t kSmallestBlock = 8 << 10;
  constexpr size_t kLargestBlock = 256 << 10;
  size_t usual = last_ != nullptr ? std::min(last_->bytes, kLargestBlock / 2) * 2 : kSmallestBlock;
  size_t needed = TRY(meter_.add(bytes, sizeof(Block) + 7)) & ~size_t{7};
  size_t size = std::max(usual, needed);
  void* place = TRY(meter_.allocate(size));
  last_ = new (place) Block{last_, size};
  next_ = reinterpret_cast<char*>(last_ + 1);
  left_ = size - sizeof(Block);
  return {};
}

}  // namespace cloche
