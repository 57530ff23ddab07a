// Size-class chunks under a precise, non-moving mark and sweep.
#pragma once

#include <cstddef>
#include <span>

#include "support/meter.h"
#include "vm/value.h"

#if defined(__SANITIZE_ADDRESS__)
#define CLOCHE_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CLOCHE_ADDRESS_SANITIZER
#endif
#endif

#ifdef CLOCHE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

namespace cloche {

class Heap {
 public:
  // Sets `attention` when a collection is due.
  Heap(Meter& meter, bool& attention) : meter_(meter), attention_(attention) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // An object with only its header set. Never collects. Null is a memory stop.
  [[gnu::always_inline]] Object* allocate(Kind kind, size_t bytes) {
    if (bytes > kLargestCell) return allocate_large(kind, bytes);
    uint8_t size_class = class_of(bytes);
    FreeCell* cell = free_[size_class];
    if (cell == nullptr) [[unlikely]] {
      cell = refill(size_class);
      if (cell == nullptr) return nullptr;
    }
    free_[size_class] = cell->next;
    ASAN_UNPOISON_MEMORY_REGION(cell, bytes);
    Object* object = cell;
    *object = {kind, Mark::None, size_class, 0, 0};
    return object;
  }
  // For an object that nothing refers to. A large one is freed now, any other by the next sweep.
  void discard(Object* object);
  // Changes the size of a large object, which may move. Null is a memory stop.
  Object* resize_large(Object* object, size_t bytes);
  static bool is_large(const Object& object) { return object.size_class == 0; }

  // Counts a walk through `object` by code that has no meter at hand. A walk through an object that
  // is not large is too short to matter.
  [[gnu::cold]] static void spend_on(const Object& object, uint64_t steps);

  bool wants_collection() const { return allocated_ >= allowance_; }
  // Frees what is unmarked and clears the marks. With `keep_all`, only clears the marks.
  void sweep(bool keep_all);
  // Bytes that the last sweep kept.
  size_t live() const { return live_; }
  // Bytes taken from the meter.
  size_t footprint() const { return footprint_; }
  // Sets how much may be allocated before the next collection, from the meter's limit.
  void pace();
  // For a heap that is never swept or destroyed: memory to use before asking for any.
  void use_region(std::span<std::byte> region) { region_ = region; }

 private:
  struct FreeCell : Object {
    FreeCell* next;
  };
  struct Chunk;
  struct LargeBlock;

  static constexpr size_t kLargestCell = 1024;
  static constexpr size_t kClassCount = 23;

  // Steps of 16 bytes up to 256, then steps of 128.
  static constexpr uint8_t class_of(size_t bytes) {
    return static_cast<uint8_t>(bytes <= 256 ? (bytes + 15) / 16 : 14 + (bytes + 127) / 128);
  }
  static constexpr size_t size_of(size_t size_class) {
    return size_class <= 16 ? size_class * 16 : (size_class - 14) * 128;
  }

  FreeCell* refill(uint8_t size_class);
  Chunk* new_chunk(uint8_t size_class);
  Object* allocate_large(Kind kind, size_t bytes);
  void link(LargeBlock* block);
  void unlink(LargeBlock* block);
  void* take(size_t bytes);
  void give_back(void* block, size_t bytes);
  void count(size_t bytes);
  void sweep_chunks(bool keep_all);

  FreeCell* free_[kClassCount] = {};
  Chunk* with_room_[kClassCount] = {};
  uint8_t chunks_made_[kClassCount] = {};
  Chunk* chunks_ = nullptr;
  LargeBlock* large_ = nullptr;
  std::span<std::byte> region_;
  size_t footprint_ = 0;
  size_t live_ = 0;
  size_t allocated_ = 0;
  size_t allowance_ = SIZE_MAX;
  Meter& meter_;
  bool& attention_;
};

}  // namespace cloche
