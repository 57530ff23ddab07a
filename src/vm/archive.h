// The visitor through which a heap type's fields() are saved and loaded.
//
// fields() lists all that an object holds. In a snapshot a pointer may not be null, nor a Value
// empty, unless it is listed as maybe(field). What is listed as cached(field) is traced and not
// saved, and is zero after a load. Where the type's code relies on more than that, it has
//   bool is_sound(Vm&) const
// which a loader asks once every object has its fields. It may look into other objects, but may not
// assume that they are sound. The list of fields is part of the format: see docs/snapshots.md.
#pragma once

#include <limits>
#include <type_traits>

#include "vm/buffer.h"

namespace cloche {

// A pointer that may be null, a Value that may be empty, or a Buffer or span of those.
template <class T>
struct Maybe {
  T& field;

  void fields(auto& visit) { visit(field); }
};
template <class T>
Maybe<std::remove_reference_t<T>> maybe(T&& field) {
  return {field};
}

template <class T>
struct Cached {
  T& field;

  void fields(auto& visit) { visit(field); }
};
template <class T>
Cached<T> cached(T& field) {
  return {field};
}

// One direction of the work. A loader that has failed goes on giving zeros.
class Archive {
 public:
  enum class Presence : bool { Required, Optional };
  using IsFit = bool (*)(const Object&);

  template <class... Fields>
  void operator()(Fields&&... fields) {
    (visit(fields, Presence::Required), ...);
  }

 protected:
  explicit Archive(bool is_loading) : is_loading_(is_loading) {}
  ~Archive() = default;

  // Each is passed what the field holds, and gives what it is to hold.
  virtual uint64_t number(uint64_t known, uint64_t most) = 0;
  virtual double real(double known) = 0;
  virtual Value value(Value known, Presence presence) = 0;
  virtual Object* object(const Object* known, IsFit is_fit, Presence presence) = 0;
  // The size of `buffer`. A loader gives it that many items, all zero.
  virtual void size(BufferStorage& buffer, size_t item_size) = 0;
  virtual void bytes(std::span<char> content) = 0;

 private:
  // What is being saved may be frozen, and so must not be written to.
  template <class T, class From>
  void store(T& field, From loaded) const {
    if (is_loading_) field = static_cast<T>(loaded);
  }

  void visit(Value& field, Presence presence) { store(field, value(field, presence)); }
  void visit(double& field, Presence) { store(field, real(field)); }
  template <class T>
  void visit(T*& field, Presence presence) {
    using Target = std::remove_const_t<T>;
    store(field, object(field, Target::template is_a<Target>, presence));
  }
  template <class T>
  void visit(Maybe<T>& wrapper, Presence) {
    visit(wrapper.field, Presence::Optional);
  }
  template <class T>
  void visit(Cached<T>&, Presence) {}
  template <class T>
  void visit(Buffer<T>& buffer, Presence presence) {
    size(buffer, sizeof(T));
    std::span<T> items = buffer.span();
    visit(items, presence);
  }
  void visit(std::span<char>& items, Presence) { bytes(items); }
  template <class T>
  void visit(std::span<T>& items, Presence presence) {
    for (T& item : items) visit(item, presence);
  }
  template <class T>
  void visit(T& field, Presence) {
    if constexpr (std::is_enum_v<T>) {
      static_assert(sizeof(T) == 1 && std::is_unsigned_v<std::underlying_type_t<T>>);
      store(field, number(static_cast<uint8_t>(field), UINT8_MAX));
    } else if constexpr (std::is_unsigned_v<T>) {
      store(field, number(field, std::numeric_limits<T>::max()));
    } else if constexpr (std::is_integral_v<T>) {
      static_assert(!std::is_same_v<T, char>, "its sign depends on the platform");
      store(field, unfold(number(fold(field), fold(std::numeric_limits<T>::min()))));
    } else {
      field.fields(*this);
    }
  }

 protected:
  // 0, -1, 1, -2 and so on become 0, 1, 2, 3.
  static constexpr uint64_t fold(int64_t number) {
    return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
  }
  static constexpr int64_t unfold(uint64_t folded) {
    return static_cast<int64_t>(folded >> 1 ^ (0 - (folded & 1)));
  }

 private:
  bool is_loading_;
};

}  // namespace cloche
