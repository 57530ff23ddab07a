#include "vm/heap.h"

#include <algorithm>
#include <cstdlib>

#include "vm/testing.h"

namespace cloche {

// Cells of one size follow the header.
struct alignas(std::max_align_t) Heap::Chunk {
  Chunk* next;
  Chunk* next_with_room;
  FreeCell* free;  // null while the allocator has the list
  uint32_t free_count;
  uint32_t cell_count;
  uint8_t size_class;

  size_t cell_bytes() const { return cell_count * size_of(size_class); }

  // Lists the unmarked cells in address order, and clears the marks.
  template <class IsFree>
  void gather(IsFree is_free) {
    size_t size = size_of(size_class);
    char* start = reinterpret_cast<char*>(this + 1);
    FreeCell* list = nullptr;
    uint32_t count = 0;
    for (char* at = start + cell_bytes(); at != start;) {
      at -= size;
      auto* cell = reinterpret_cast<FreeCell*>(at);
      if (is_free(*cell)) {
        cell->kind = Kind::Free;
        cell->mark = Mark::None;
        cell->next = std::exchange(list, cell);
        ASAN_POISON_MEMORY_REGION(cell + 1, size - sizeof(FreeCell));
        ++count;
      } else if (cell->mark == Mark::Reached) {
        cell->mark = Mark::None;
      }
    }
    free = list;
    free_count = count;
  }
};

struct alignas(std::max_align_t) Heap::LargeBlock {
  LargeBlock* next;
  LargeBlock* previous;
  size_t bytes;
  Meter* meter;

  static LargeBlock* holding(Object* object) { return reinterpret_cast<LargeBlock*>(object) - 1; }
  Object* object() { return reinterpret_cast<Object*>(this + 1); }
};

namespace {

// A size class starts with small chunks, so that a sandbox that does little holds little.
constexpr size_t kFirstChunkBytes = 256;
constexpr uint8_t kChunkDoublings = 7;
constexpr uint64_t kSmallestAllowance = 2 << 20;

}  // namespace

Heap::~Heap() {
  while (chunks_ != nullptr) std::free(std::exchange(chunks_, chunks_->next));
  while (large_ != nullptr) std::free(std::exchange(large_, large_->next));
}

void* Heap::take(size_t bytes) {
  Result<void*> block = meter_.allocate(bytes);
  if (!block.ok()) return nullptr;
  footprint_ += bytes;
  return block.take();
}

void Heap::give_back(void* block, size_t bytes) {
  footprint_ -= bytes;
  meter_.free(block, bytes);
}

void Heap::count(size_t bytes) {
  allocated_ += bytes;
  if (wants_collection()) attention_ = true;
}

Heap::Chunk* Heap::new_chunk(uint8_t size_class) {
  uint8_t& made = chunks_made_[size_class];
  size_t size = size_of(size_class);
  size_t wanted = testing::one_cell_per_chunk ? size : std::max(size, kFirstChunkBytes << made);
  // A script must not find spare cells in the memory that is reserved for loading it.
  auto cell_count = static_cast<size_t>(std::clamp<uint64_t>(meter_.room(), size, wanted) / size);
  size_t bytes = sizeof(Chunk) + cell_count * size;
  void* block = region_.data();
  if (bytes <= region_.size()) {
    region_ = region_.subspan(bytes);
  } else if (block = take(bytes); block == nullptr) {
    return nullptr;
  }
  if (made < kChunkDoublings) ++made;
  auto* chunk = static_cast<Chunk*>(block);
  chunk->next = std::exchange(chunks_, chunk);
  chunk->cell_count = static_cast<uint32_t>(cell_count);
  chunk->size_class = size_class;
  chunk->gather([](const Object&) { return true; });
  return chunk;
}

Heap::FreeCell* Heap::refill(uint8_t size_class) {
  Chunk* chunk = with_room_[size_class];
  if (chunk != nullptr) {
    with_room_[size_class] = chunk->next_with_room;
  } else if (chunk = new_chunk(size_class); chunk == nullptr) {
    return nullptr;
  }
  count(std::exchange(chunk->free_count, 0) * size_of(size_class));
  return std::exchange(chunk->free, nullptr);
}

void Heap::link(LargeBlock* block) {
  block->previous = nullptr;
  block->next = std::exchange(large_, block);
  if (block->next != nullptr) block->next->previous = block;
}

void Heap::unlink(LargeBlock* block) {
  (block->previous != nullptr ? block->previous->next : large_) = block->next;
  if (block->next != nullptr) block->next->previous = block->previous;
}

Object* Heap::allocate_large(Kind kind, size_t bytes) {
  Result<size_t> total = meter_.add(bytes, sizeof(LargeBlock));
  if (!total.ok()) return nullptr;
  auto* block = static_cast<LargeBlock*>(take(total.take()));
  if (block == nullptr) return nullptr;
  block->bytes = bytes + sizeof(LargeBlock);
  block->meter = &meter_;
  link(block);
  count(bytes);
  meter_.spend(bytes / Meter::kBytesPerStep);
  *block->object() = {kind, Mark::None, 0, 0, 0};
  return block->object();
}

Object* Heap::resize_large(Object* object, size_t bytes) {
  LargeBlock* block = LargeBlock::holding(object);
  size_t before = block->bytes;
  size_t after = bytes + sizeof(LargeBlock);
  unlink(block);
  Result<void*> moved = meter_.reallocate(block, before, after);
  if (!moved.ok()) {
    link(block);
    return nullptr;
  }
  block = static_cast<LargeBlock*>(moved.take());
  block->bytes = after;
  link(block);
  footprint_ += after - before;
  if (after > before) count(after - before);
  meter_.spend(bytes / Meter::kBytesPerStep);
  return block->object();
}

void Heap::spend_on(const Object& object, uint64_t steps) {
  if (object.frozen() || !is_large(object)) return;
  LargeBlock::holding(const_cast<Object*>(&object))->meter->spend(steps);
}

void Heap::discard(Object* object) {
  if (!is_large(*object)) return;
  LargeBlock* block = LargeBlock::holding(object);
  unlink(block);
  allocated_ -= std::min(allocated_, block->bytes);
  give_back(block, block->bytes);
}

void Heap::sweep_chunks(bool keep_all) {
  std::ranges::fill(free_, nullptr);
  std::ranges::fill(with_room_, nullptr);
  // Empty chunks that were in use lately will soon be wanted again.
  uint64_t may_keep = std::min<uint64_t>({allowance_, meter_.memory_limit() / 8, meter_.room()});
  for (Chunk** link = &chunks_; *link != nullptr;) {
    Chunk* chunk = *link;
    bool was_idle = chunk->free_count == chunk->cell_count;
    if (keep_all) {
      chunk->gather([](const Object& cell) { return cell.kind == Kind::Free; });
    } else if (!was_idle) {
      chunk->gather([](const Object& cell) { return cell.mark == Mark::None; });
    }
    if (chunk->free_count == chunk->cell_count) {
      if (was_idle || chunk->cell_bytes() > may_keep) {
        *link = chunk->next;
        give_back(chunk, sizeof(Chunk) + chunk->cell_bytes());
        continue;
      }
      may_keep -= chunk->cell_bytes();
    }
    live_ += (chunk->cell_count - chunk->free_count) * size_of(chunk->size_class);
    if (chunk->free != nullptr) {
      chunk->next_with_room = std::exchange(with_room_[chunk->size_class], chunk);
    }
    link = &chunk->next;
  }
}

void Heap::sweep(bool keep_all) {
  live_ = 0;
  sweep_chunks(keep_all);
  for (LargeBlock* next = large_; next != nullptr;) {
    LargeBlock* block = std::exchange(next, next->next);
    Object* object = block->object();
    if (object->mark == Mark::None && !keep_all) {
      discard(object);
      continue;
    }
    if (object->mark == Mark::Reached) object->mark = Mark::None;
    live_ += block->bytes;
  }
  allocated_ = 0;
  pace();
}

void Heap::pace() {
  uint64_t limit = meter_.memory_limit();
  // Garbage takes at most half of what is free, since one instruction may need the rest.
  uint64_t room = std::max((limit - std::min<uint64_t>(limit, live_)) / 2, limit / 8);
  allowance_ = static_cast<size_t>(std::min(std::max<uint64_t>(kSmallestAllowance, live_), room));
  count(0);
}

}  // namespace cloche
