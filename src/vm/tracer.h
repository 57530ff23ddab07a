// Finds every object that is reachable, for the collector and for freezing.
//
// Each heap type lists all its fields once, plain data included:
//   void fields(auto& visit) { visit(items, position); }
// Snapshots use the same list: see archive.h.
#pragma once

#include <type_traits>

#include "support/vec.h"
#include "vm/archive.h"

namespace cloche {

class Tracer {
 public:
  // Gives each unmarked object that it reaches the mark `mark`.
  // It polls `watched`, if there is one, without counting steps.
  explicit Tracer(Mark mark, Meter* watched = nullptr) : mark_(mark), watched_(watched) {}

  template <class... Fields>
  void operator()(const Fields&... fields) {
    (visit(fields), ...);
  }
  // Follows the fields of all that was reached, and calls `on_reached` once for each object.
  // Fails, with the work undone in part, when the process has no memory for the work list or the
  // watched meter stops the run.
  Status finish(void (*on_reached)(Object&, void*) = nullptr, void* context = nullptr);

 private:
  void visit(Value value) {
    if (value.is_object()) reach(value.object());
  }
  template <class T>
  void visit(const Buffer<T>& buffer) {
    if (Blob* blob = buffer.blob(); blob != nullptr && blob->mark == Mark::None) blob->mark = mark_;
    visit(buffer.span());
  }
  template <class T>
  void visit(const std::span<T>& items) {
    if constexpr (!std::is_arithmetic_v<T>) {
      for (const T& item : items) visit(item);
    }
  }
  template <class T>
  void visit(const T& field) {
    if constexpr (std::is_pointer_v<T>) {
      reach(const_cast<std::remove_const_t<std::remove_pointer_t<T>>*>(field));
    } else if constexpr (requires(T& item) { item.fields(*this); }) {
      const_cast<T&>(field).fields(*this);
    }
  }
  void reach(Object* object) {
    if (object == nullptr || object->mark != Mark::None) return;
    object->mark = mark_;
    bool is_leaf = object->kind == Kind::Str && object->flags == 0;
    if (is_leaf && mark_ == Mark::Reached) return;
    (void)pending_.push(object);  // finish() sees a failure in the meter
  }

  Mark mark_;
  Meter* watched_;
  Meter meter_;
  Vec<Object*, 64> pending_{meter_};
};

}  // namespace cloche
