#include "scrubbing.h"

#ifdef CLOCHE_WRAPS_MALLOC

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

// Zeroing such a block would touch pages that were never used, and growing it would copy them.
constexpr size_t kLarge = 2 << 20;
bool has_had_large_block = false;

}  // namespace

// The linker sends malloc, realloc and free here.
extern "C" {

void* __real_malloc(size_t size);
void* __real_realloc(void* block, size_t size);
void __real_free(void* block);

[[gnu::used]] void* __wrap_malloc(size_t size) {
  // A block may be somewhat larger than was asked for.
  has_had_large_block = has_had_large_block || size >= kLarge / 2;
  return __real_malloc(size);
}

[[gnu::used]] void __wrap_free(void* block) {
  if (block == nullptr) return;
  if (size_t size = malloc_usable_size(block); size < kLarge) explicit_bzero(block, size);
  __real_free(block);
}

[[gnu::used]] void* __wrap_realloc(void* block, size_t size) {
  if (block == nullptr) return __wrap_malloc(size);
  if (has_had_large_block) return __real_realloc(block, size);
  void* moved = __wrap_malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, malloc_usable_size(block)));
  __wrap_free(block);
  return moved;
}
}

// Those of a shared C++ library would go around the wrappers.
void* operator new(size_t size) {
  void* block = __wrap_malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { __wrap_free(block); }

namespace cloche::python {

bool is_heap_scrubbed() { return !has_had_large_block; }

[[gnu::noinline]] void scrub_stack() {
  // The pages in everyday use are zeroed in place, and any deeper ones handed back.
  constexpr uintptr_t kBoundary = 1 << 16;  // the largest page
  constexpr size_t kInUse = 1 << 15;
  constexpr size_t kDeepest = 8 << 20;
  auto top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uintptr_t boundary = (top - kInUse) & ~(kBoundary - 1);
  madvise(reinterpret_cast<void*>(boundary - kDeepest), kDeepest, MADV_DONTNEED);
  explicit_bzero(__builtin_alloca(top - boundary), top - boundary);
}

}  // namespace cloche::python

#else

namespace cloche::python {

bool is_heap_scrubbed() { return false; }
void scrub_stack() {}

}  // namespace cloche::python

#endif
