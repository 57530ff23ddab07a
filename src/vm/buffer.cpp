#include "vm/buffer.h"

#include <algorithm>

#include "vm/vm.h"

namespace cloche {
namespace {

// The size of a blob's contents, which leaves room for any header within a size_t.
Result<size_t> contents_size(Vm& vm, uint64_t count, size_t item_size) {
  size_t bytes = TRY(vm.meter().multiply(count, item_size));
  if (bytes > PTRDIFF_MAX) return vm.meter().stop(Stop::Memory);
  return bytes;
}

}  // namespace

Result<Blob*> Blob::make(Vm& vm, uint64_t count, size_t item_size) {
  return vm.make<Blob>(TRY(contents_size(vm, count, item_size)));
}

Status BufferStorage::reallocate(Vm& vm, uint64_t capacity, size_t item_size) {
  if (capacity > UINT32_MAX) return vm.meter().stop(Stop::Memory);
  size_t bytes = TRY(contents_size(vm, capacity, item_size));
  Blob* moved = nullptr;
  if (data_ != nullptr && Heap::is_large(*blob())) {
    moved = static_cast<Blob*>(vm.heap().resize_large(blob(), sizeof(Blob) + bytes));
    if (moved == nullptr) return Failure{};
  } else {
    moved = TRY(vm.make<Blob>(bytes));
    if (size_ != 0) std::memcpy(moved->data<char>(), data_, size_ * item_size);
  }
  data_ = moved->data<char>();
  capacity_ = static_cast<uint32_t>(capacity);
  return {};
}

Status BufferStorage::fill_with_zeros(Vm& vm, uint64_t count, size_t item_size) {
  if (count == 0) return {};
  TRY(reallocate(vm, count, item_size));
  size_ = capacity_;
  std::memset(data_, 0, size_ * item_size);
  return {};
}

Status BufferStorage::grow(Vm& vm, uint64_t extra, size_t item_size) {
  uint64_t needed = TRY(vm.meter().add(size_, extra));
  uint64_t roomy = uint64_t{capacity_} + (capacity_ < 128 ? capacity_ + 3 : capacity_ / 4 + 128);
  return reallocate(vm, std::max(needed, roomy), item_size);
}

}  // namespace cloche
