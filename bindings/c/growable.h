// An array whose size a script chooses, so that growing it must be able to fail.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <type_traits>
#include <utility>

namespace cloche::c {

template <class T>
class Growable {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Growable() = default;
  Growable(const Growable&) = delete;
  Growable& operator=(const Growable&) = delete;
  ~Growable() { std::free(data_); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  std::span<T> span() const { return {data_, size_}; }
  T& operator[](size_t index) const { return data_[index]; }
  T& back() const { return data_[size_ - 1]; }

  [[nodiscard]] bool append(const T& item, size_t count = 1) {
    if (count > capacity_ - size_ && !grow(count)) return false;
    for (; count > 0; --count) data_[size_++] = item;
    return true;
  }
  void pop() { --size_; }
  void swap(Growable& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  // Also gives the memory back.
  void clear() { Growable().swap(*this); }

 private:
  bool grow(size_t extra) {
    uint64_t capacity = uint64_t{size_} + size_ / 2 + extra + 8;
    if (capacity > PTRDIFF_MAX / sizeof(T)) return false;
    void* block = std::realloc(data_, static_cast<size_t>(capacity) * sizeof(T));
    if (block == nullptr) return false;
    data_ = static_cast<T*>(block);
    capacity_ = static_cast<size_t>(capacity);
    return true;
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace cloche::c
