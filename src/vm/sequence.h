// tuple, list and slice, and the iterators that the dispatch loop steps in line.
#pragma once

#include <initializer_list>

#include "vm/archive.h"

namespace cloche {

using Values = std::span<const Value>;

struct Tuple : Object {
  static constexpr Kind kKind = Kind::Tuple;

  uint32_t size;

  static Tuple* empty();
  static Result<Tuple*> make(Vm& vm, Values items);
  static Result<Tuple*> of(Vm& vm, std::initializer_list<Value> items) {
    return make(vm, {items.begin(), items.size()});
  }
  // Its items are None.
  static Result<Tuple*> allocate(Vm& vm, uint64_t size);

  std::span<Value> items() const {
    return {reinterpret_cast<Value*>(const_cast<Tuple*>(this) + 1), size};
  }
  Value at(size_t index) const {
    CLOCHE_CHECK(index < size);
    return items()[index];
  }
  void fields(auto& visit) { visit(items()); }
};

struct List : Object {
  static constexpr Kind kKind = Kind::List;

  Buffer<Value> items;

  static Result<List*> make(Vm& vm, Values items = {});

  void fields(auto& visit) { visit(items); }
};

// The positions start, start + step, ..., `count` of them, all within the sequence.
struct SliceRange {
  int64_t start;
  int64_t stop;
  int64_t step;
  size_t count;
};

struct Slice : Object {
  static constexpr Kind kKind = Kind::Slice;

  Value start;
  Value stop;
  Value step;

  static Result<Slice*> make(Vm& vm, Value start, Value stop, Value step);
  // Asks for a conversion of this slice when a bound needs a guest's __index__.
  Result<SliceRange> resolve(Vm& vm, size_t size) const;

  void fields(auto& visit) { visit(start, stop, step); }
};

struct ListIterator : Object {
  static constexpr Kind kKind = Kind::ListIterator;

  const List* list;
  size_t position;  // UINT32_MAX once it has ended

  void fields(auto& visit) { visit(list, position); }
};

struct TupleIterator : Object {
  static constexpr Kind kKind = Kind::TupleIterator;

  const Tuple* tuple;
  size_t position;

  void fields(auto& visit) { visit(tuple, position); }
};

// Over a range whose start, stop and step are small ints.
struct RangeIterator : Object {
  static constexpr Kind kKind = Kind::RangeIterator;

  int64_t next;
  int64_t step;
  uint64_t remaining;

  void fields(auto& visit) { visit(next, step, remaining); }
};

}  // namespace cloche
