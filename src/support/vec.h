// Growable scratch space whose size a guest may choose: metered, fallible, freed on scope exit.
#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "support/check.h"
#include "support/meter.h"

namespace cloche {

// The first `kInline` items need no allocation.
template <class T, size_t kInline = 0>
class Vec {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Vec(Meter& meter) : meter_(&meter) {}
  Vec(const Vec&) = delete;
  Vec& operator=(const Vec&) = delete;
  ~Vec() {
    if (spilled()) meter_->free(data_, capacity_ * sizeof(T));
  }

  Meter& meter() const { return *meter_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  std::span<T> span() { return {data_, size_}; }
  std::span<const T> span() const { return {data_, size_}; }

  T& operator[](size_t index) {
    CLOCHE_CHECK(index < size_);
    return data_[index];
  }
  const T& operator[](size_t index) const {
    CLOCHE_CHECK(index < size_);
    return data_[index];
  }
  T& back() { return (*this)[size_ - 1]; }

  Status push(T item) {
    if (size_ == capacity_) [[unlikely]]
      TRY(grow(1));
    data_[size_++] = item;
    return {};
  }
  T pop() {
    T item = back();
    --size_;
    return item;
  }
  // Adds `count` uninitialised items and gives the first.
  Result<T*> extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]]
      TRY(grow(count));
    size_ += count;
    return data_ + size_ - count;
  }
  // `items` must not lie in this Vec.
  Status append(std::span<const T> items) {
    T* to = TRY(extend(items.size()));
    if (!items.empty()) std::memcpy(to, items.data(), items.size_bytes());
    return {};
  }
  Status append(size_t count, T item) {
    T* to = TRY(extend(count));
    for (size_t i = 0; i < count; ++i) to[i] = item;
    return {};
  }
  void truncate(size_t size) {
    CLOCHE_CHECK(size <= size_);
    size_ = size;
  }
  void clear() { size_ = 0; }

 private:
  bool spilled() const { return capacity_ > kInline; }

  [[gnu::noinline]] Status grow(size_t extra) {
    size_t capacity = TRY(meter_->add(size_, extra));
    size_t roomy = capacity_ + capacity_ / 2 + 8;
    if (capacity < roomy) capacity = roomy;
    size_t bytes = TRY(meter_->multiply(capacity, sizeof(T)));
    void* block = TRY(spilled() ? meter_->reallocate(data_, capacity_ * sizeof(T), bytes)
                                : meter_->allocate(bytes));
    if (!spilled()) std::memcpy(block, data_, size_ * sizeof(T));
    data_ = static_cast<T*>(block);
    capacity_ = capacity;
    meter_->spend(bytes / Meter::kBytesPerStep);
    return {};
  }

  Meter* meter_;
  T* data_ = reinterpret_cast<T*>(inline_);
  size_t size_ = 0;
  size_t capacity_ = kInline;
  alignas(T) char inline_[kInline == 0 ? 1 : kInline * sizeof(T)];
};

// Text or bytes under construction.
class Text : public Vec<char, 104> {
 public:
  using Vec::Vec;

  Status add(std::string_view text) { return append({text.data(), text.size()}); }
  Status add(char byte) { return push(byte); }
  std::string_view view() const { return {data(), size()}; }
};

}  // namespace cloche
