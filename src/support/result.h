// Failure as a value. A Result says only that something failed. The reason lives with whoever can
// act on it: a stop in the Meter, a guest exception in the Vm, a syntax error in a Diagnostic.
#pragma once

#include <type_traits>
#include <utility>

namespace cloche {

struct [[nodiscard]] Failure {};

template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result(Failure) : value_(), ok_(false) {}
  constexpr Result(T value) : value_(std::move(value)), ok_(true) {}

  // Only conversions that lose nothing: a pointer must never turn into a bool by accident.
  template <class U>
    requires(std::is_class_v<T> && std::is_convertible_v<U, T>)
  constexpr Result(U value) : value_(std::move(value)), ok_(true) {}

  template <class U>
    requires(!std::is_arithmetic_v<T> && std::is_convertible_v<U, T>)
  constexpr Result(Result<U> other) : value_(), ok_(other.ok()) {
    if (ok_) value_ = other.take();
  }

  constexpr bool ok() const { return ok_; }
  constexpr T take() { return std::move(value_); }

 private:
  T value_;
  bool ok_;
};

// `return {};` is success.
template <>
class [[nodiscard]] Result<void> {
 public:
  constexpr Result() = default;
  constexpr Result(Failure) : ok_(false) {}

  constexpr bool ok() const { return ok_; }
  constexpr void take() const {}

 private:
  bool ok_ = true;
};

using Status = Result<void>;

}  // namespace cloche

// The value of a Result, or an early return of its failure.
#define TRY(...)                       \
  __extension__({                      \
    auto try_result = (__VA_ARGS__);   \
    if (!try_result.ok()) [[unlikely]] \
      return ::cloche::Failure{};      \
    try_result.take();                 \
  })
