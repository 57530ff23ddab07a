// Metered bump allocation for data that dies together, such as a syntax tree.
#pragma once

#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "support/meter.h"

namespace cloche {

class Arena {
 public:
  explicit Arena(Meter& meter) : meter_(meter) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  Meter& meter() const { return meter_; }

  // Uninitialised and aligned to 8 bytes.
  Result<void*> allocate(size_t bytes) {
    if (bytes > left_) [[unlikely]]
      TRY(grow(bytes));
    bytes = (bytes + 7) & ~size_t{7};
    left_ -= bytes;
    next_ += bytes;
    return static_cast<void*>(next_ - bytes);
  }

  template <class T, class... Fields>
  Result<T*> make(Fields&&... fields) {
    static_assert(std::is_trivially_destructible_v<T>);
    void* place = TRY(allocate(sizeof(T)));
    return new (place) T{std::forward<Fields>(fields)...};
  }

  template <class T>
  Result<std::span<std::remove_const_t<T>>> copy(std::span<T> items) {
    void* place = TRY(allocate(items.size_bytes()));
    if (!items.empty()) std::memcpy(place, items.data(), items.size_bytes());
    return std::span(static_cast<std::remove_const_t<T>*>(place), items.size());
  }

  Result<std::string_view> copy(std::string_view text) {
    std::span<char> bytes = TRY(copy(std::span(text.data(), text.size())));
    return std::string_view(bytes.data(), bytes.size());
  }

 private:
  struct alignas(8) Block {
    Block* previous;
    size_t bytes;
  };
  static constexpr size_t kInlineBytes = 2048;

  Status grow(size_t bytes);

  Meter& meter_;
  Block* last_ = nullptr;
  char* next_ = inline_;
  size_t left_ = kInlineBytes;
  alignas(8) char inline_[kInlineBytes];
};

}  // namespace cloche
