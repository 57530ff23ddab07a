#include "support/meter.h"

#include <algorithm>
#include <cstdlib>

namespace cloche {

void Meter::start(uint64_t step_limit, uint64_t memory_limit) {
  step_limit_ = step_limit;
  memory_limit_ = memory_limit;
  ceiling_ = script_ceiling_ = kUnlimited;
  if (memory_limit < kUnlimited / 2) {
    // The last sixteenth is only for a run that starts with memory full, so that it can free some.
    uint64_t reserve = memory_limit / 16;
    ceiling_ = 2 * memory_limit - (held_ + 2 * reserve > 2 * memory_limit ? 0 : reserve);
    script_ceiling_ = 2 * memory_limit - reserve / 2;
  }
  steps_before_ = 0;
  peak_ = held_;
  stopped_ = Stop::None;
  grant();
}

void Meter::grant() {
  fuel_ = granted_ =
      static_cast<int64_t>(std::min<uint64_t>(kStepsPerPoll, step_limit_ - steps_before_));
}

Status Meter::refuel() {
  if (stopped_ != Stop::None) return Failure{};
  if (steps() > step_limit_) return stop(Stop::Steps);
  if (poll_ != nullptr) {
    if (Stop reason = poll_(poll_context_); reason != Stop::None) return stop(reason);
  }
  steps_before_ = steps();
  grant();
  return {};
}

uint64_t Meter::steps_left() const {
  if (step_limit_ == kUnlimited) return kUnlimited;
  return step_limit_ - std::min(step_limit_, steps());
}

Failure Meter::stop(Stop reason) {
  if (stopped_ == Stop::None) stopped_ = reason;
  poll_soon();
  return {};
}

void Meter::poll_soon() {
  steps_before_ = steps();
  fuel_ = granted_ = -1;
}

Status Meter::admit(uint64_t bytes) {
  if (bytes > memory_limit_ || held_ > ceiling_ || bytes > ceiling_ - held_) {
    return stop(Stop::Memory);
  }
  held_ += bytes;
  peak_ = std::max(peak_, held_);
  return {};
}

Result<void*> Meter::allocate(size_t bytes) { return reallocate(nullptr, 0, bytes); }

Result<void*> Meter::reallocate(void* block, size_t bytes, size_t new_bytes) {
  if (new_bytes > PTRDIFF_MAX) return stop(Stop::Memory);
  // Both blocks count, since both may exist while the data moves.
  TRY(admit(new_bytes));
  void* moved = block != nullptr ? std::realloc(block, new_bytes) : std::malloc(new_bytes);
  if (moved == nullptr) {
    release(new_bytes);
    return stop(Stop::Memory);
  }
  release(bytes);
  if (new_bytes < bytes + kLargestUntouched) return moved;
  // A block that has moved must be handed over even so. The next charge reports the stop.
  if (touch(static_cast<char*>(moved) + bytes, new_bytes - bytes).ok() || block != nullptr)
    return moved;
  free(moved, new_bytes);
  return Failure{};
}

// The system takes far longer to supply fresh pages than a builtin does to fill them.
Status Meter::touch(volatile char* start, size_t bytes) {
  constexpr size_t kPage = 4096;
  constexpr size_t kBytesPerPoll = 1 << 20;
  for (size_t at = 0; at < bytes; at += kPage) {
    if (at % kBytesPerPoll == 0) TRY(refuel());
    start[at] = 0;
  }
  return {};
}

void Meter::free(void* block, size_t bytes) {
  std::free(block);
  release(bytes);
}

Result<size_t> Meter::multiply(uint64_t left, uint64_t right) {
  size_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) return stop(Stop::Memory);
  return product;
}

Result<size_t> Meter::add(uint64_t left, uint64_t right) {
  size_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) return stop(Stop::Memory);
  return sum;
}

}  // namespace cloche
