// Growable storage owned by a heap object.
#pragma once

#include <cstring>
#include <span>

#include "support/check.h"
#include "support/result.h"
#include "vm/value.h"

namespace cloche {

class Vm;

// Raw bytes on the heap. Its owner knows what they hold.
struct Blob : Object {
  static constexpr Kind kKind = Kind::Blob;

  static Result<Blob*> make(Vm& vm, uint64_t count, size_t item_size = 1);
  static Blob* holding(const void* data) { return static_cast<Blob*>(const_cast<void*>(data)) - 1; }
  template <class T>
  T* data() {
    return reinterpret_cast<T*>(this + 1);
  }
  void fields(auto&) {}
};

class BufferStorage {
 public:
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  Blob* blob() const { return data_ != nullptr ? Blob::holding(data_) : nullptr; }

  void truncate(size_t size) {
    CLOCHE_CHECK(size <= size_);
    size_ = static_cast<uint32_t>(size);
  }
  // Leaves the storage to the collector.
  void clear() { *this = {}; }
  // Gives a buffer that has no storage `count` items, all zero.
  Status fill_with_zeros(Vm& vm, uint64_t count, size_t item_size);

 protected:
  Status reallocate(Vm& vm, uint64_t capacity, size_t item_size);
  Status grow(Vm& vm, uint64_t extra, size_t item_size);

  void* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// T is a Value, a pointer to an object, a struct with fields(), or plain data.
// Growing frees the old storage at once, so it ends the life of every span and pointer into it.
template <class T>
class Buffer : public BufferStorage {
 public:
  T* data() const { return static_cast<T*>(data_); }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  std::span<T> span() const { return {data(), size_}; }
  T& operator[](size_t index) const {
    CLOCHE_CHECK(index < size_);
    return data()[index];
  }
  T& back() const { return (*this)[size() - 1]; }

  Status reserve(Vm& vm, uint64_t capacity) {
    return capacity <= capacity_ ? Status{} : reallocate(vm, capacity, sizeof(T));
  }
  Status push(Vm& vm, T item) {
    if (size_ == capacity_) [[unlikely]]
      TRY(grow(vm, 1, sizeof(T)));
    data()[size_++] = item;
    return {};
  }
  T pop() {
    T item = back();
    --size_;
    return item;
  }
  // Adds `count` items and gives the first. The caller must fill them before anything can fail.
  Result<T*> extend(Vm& vm, uint64_t count) {
    if (count > capacity_ - size_) TRY(grow(vm, count, sizeof(T)));
    size_ += static_cast<uint32_t>(count);
    return end() - count;
  }
  // `items` may be the whole of this buffer, but no other part of it.
  Status append(Vm& vm, std::span<const T> items) {
    if (items.empty()) return {};
    bool is_self = items.data() == data();
    T* to = TRY(extend(vm, items.size()));
    std::memcpy(to, is_self ? data() : items.data(), items.size_bytes());
    return {};
  }
};

}  // namespace cloche
