// Values on their way from a worker to its host.
//
// A graph is a slot for each root, and then to the end of the frame each numbered value in turn:
// its kind, the name of its class and its contents. A container's contents are slots.
#pragma once

#include "wire.h"

namespace cloche::python {

// Gives false, having written nothing, if that would take more than `max_size` bytes.
bool write_graph(Writer& out, std::span<const Value> roots, uint64_t max_size);

class Graph;

// Reads as a Value does, and is good as long as its graph.
class View {
 public:
  using Kind = Value::Kind;
  class Iterator;
  struct BigInt {
    bool negative;
    std::span<const char> magnitude;
  };

  View() = default;
  explicit operator bool() const { return static_cast<bool>(slot_); }

  Kind kind() const { return kind_; }
  std::string_view type() const { return type_; }
  uint64_t identity() const { return slot_.bits + 1; }

  bool as_bool() const { return slot_.bits != 0; }
  std::optional<int64_t> as_int() const;
  BigInt as_big_int() const;
  double as_float() const;
  Complex as_complex() const;
  std::string_view as_text() const { return contents_; }
  Moment<View> as_date_time() const;
  TimeDelta as_time_delta() const;
  TimeZone as_time_zone() const;
  uint64_t as_handle() const;

  // These are for containers alone.
  size_t size() const { return contents_.size() / stride(); }
  Iterator begin() const;
  View operator[](size_t index) const { return slot_at(index * Slot::kSize); }

 private:
  friend class Graph;

  size_t stride() const { return (kind_ == Kind::Dict ? 2 : 1) * Slot::kSize; }
  View slot_at(size_t offset) const;
  // Reads all that any method would, so that none can throw later.
  void verify() const;

  const Graph* graph_ = nullptr;
  Slot slot_;
  Kind kind_ = Kind::None;
  std::string_view type_;
  std::string_view contents_;
};

class View::Iterator {
 public:
  explicit Iterator(const View& container) : container_(container) {}

  View operator*() const { return container_.slot_at(offset_); }
  View mapped() const { return container_.slot_at(offset_ + Slot::kSize); }
  void operator++() { offset_ += container_.stride(); }

 private:
  View container_;
  size_t offset_ = 0;
};

inline View::Iterator View::begin() const { return Iterator(*this); }

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Takes the rest of `in`, whose bytes must outlive the views. Throws a Fault if it is unsound.
  void read(Reader& in, size_t root_count);
  void clear() { nodes_ = {}; }
  View root(size_t index) const;

 private:
  friend class View;

  View view_of(Slot slot) const;

  std::string_view roots_;
  std::string_view bytes_;
  std::vector<size_t> nodes_;  // where each numbered value starts
};

}  // namespace cloche::python
