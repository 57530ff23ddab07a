#include "vm/str.h"

#include <algorithm>
#include <array>

#include "support/utf8.h"
#include "vm/vm.h"

namespace cloche {
namespace {

// A long string that is not ASCII records the offset of every kStride-th code point.
constexpr size_t kStride = 16;
constexpr size_t kLongestUnindexed = 48;
// From this size on, a concatenation lives in a blob that later ones may append to.
constexpr size_t kSmallestAppendable = 192;
constexpr size_t kHeaderBytes = sizeof(Object) + sizeof(char*) + 3 * sizeof(uint32_t);

constexpr auto kAsciiBytes = [] {
  std::array<char, 128> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i);
  return bytes;
}();

template <size_t... kCode>
constexpr std::array<Str, 128> ascii_strs(std::index_sequence<kCode...>) {
  return {constant_str({&kAsciiBytes[kCode], 1})...};
}
constinit std::array<Str, 128> ascii_characters = ascii_strs(std::make_index_sequence<128>());

// The start of a blob that concatenations share.
struct Appendable {
  uint32_t used;
  uint32_t capacity;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};

// memcpy, without its call for short texts.
[[gnu::always_inline]] inline void copy_text(char* to, std::string_view text) {
  auto copy_ends = [&](auto width) {
    constexpr size_t kWidth = sizeof width;
    std::memcpy(to, text.data(), kWidth);
    std::memcpy(to + text.size() - kWidth, text.data() + text.size() - kWidth, kWidth);
  };
  if (text.size() > 16) {
    std::memcpy(to, text.data(), text.size());
  } else if (text.size() >= 8) {
    copy_ends(uint64_t{});
  } else if (text.size() >= 4) {
    copy_ends(uint32_t{});
  } else if (!text.empty()) {
    copy_ends(uint8_t{});
    to[text.size() / 2] = text[text.size() / 2];
  }
}

template <class T>
[[gnu::always_inline]] inline Result<T*> allocate_chars(Vm& vm, uint64_t size, uint64_t length) {
  if (size > Chars::kMaxSize) return vm.meter().stop(Stop::Memory);
  bool has_links = size != length && length > kLongestUnindexed;
  size_t header = has_links ? sizeof(Chars) + sizeof(Chars::Links) : kHeaderBytes;
  auto* made =
      static_cast<T*>(vm.heap().allocate(T::kKind, std::max<size_t>(sizeof(T), header + size)));
  if (made == nullptr) return Failure{};
  made->data = reinterpret_cast<char*>(made) + header;
  made->size = static_cast<uint32_t>(size);
  made->length = static_cast<uint32_t>(length);
  made->known_hash = 0;
  if (has_links) {
    made->flags = Chars::kHasLinks;
    *made->links() = {};
  }
  // A large block has been counted by the heap.
  TRY(vm.charge(Heap::is_large(*made) ? 1 : size / Meter::kBytesPerStep));
  return made;
}

template <class T>
Result<T*> concatenate(Vm& vm, const T& left, const T& right) {
  if (right.size == 0) return const_cast<T*>(&left);
  if (left.size == 0) return const_cast<T*>(&right);
  uint64_t size = uint64_t{left.size} + right.size;
  uint32_t length = left.length + right.length;
  if (size < kSmallestAppendable || size > Chars::kMaxSize) {
    T* joined = TRY(allocate_chars<T>(vm, size, length));
    copy_text(joined->writable(), left.view());
    copy_text(joined->writable() + left.size, right.view());
    return joined;
  }
  T* joined = TRY(vm.make<T>(sizeof(Chars::Links)));
  Blob* owner = left.links() != nullptr ? left.links()->owner : nullptr;
  Appendable* shared = owner != nullptr ? owner->data<Appendable>() : nullptr;
  bool at_end = shared != nullptr && !owner->frozen() && shared->used == left.size;
  if (!at_end || size > shared->capacity) {
    // Room to spare only for a string that is evidently growing, and only within the limit.
    uint64_t roomy = std::min(size + size / 2, std::max(size, vm.meter().memory_limit() / 4 * 3));
    uint64_t capacity = at_end ? roomy : size;
    owner = TRY(Blob::make(vm, sizeof(Appendable) + capacity));
    shared = owner->data<Appendable>();
    shared->capacity = static_cast<uint32_t>(capacity);
    std::memcpy(shared->bytes(), left.data, left.size);
  }
  std::memcpy(shared->bytes() + left.size, right.data, right.size);
  shared->used = static_cast<uint32_t>(size);
  joined->flags = Chars::kHasLinks;
  *joined->links() = {owner, nullptr};
  joined->data = shared->bytes();
  joined->size = static_cast<uint32_t>(size);
  joined->length = length;
  TRY(vm.charge_bytes(right.size));
  return joined;
}

Result<Chars*> view_of(Vm& vm, Kind kind, Blob& storage, size_t size) {
  Chars* made = TRY(vm.make<Bytes>(sizeof(Chars::Links)));
  made->kind = kind;
  made->flags = Chars::kHasLinks;
  *made->links() = {&storage, nullptr};
  made->data = storage.data<Appendable>()->bytes();
  made->size = made->length = static_cast<uint32_t>(size);
  if (kind != Kind::Str) return made;
  TRY(vm.charge_bytes(size));
  made->length = static_cast<uint32_t>(utf8::length(made->view()));
  return made;
}

size_t skip(const Str& text, size_t offset, size_t count) {
  for (; count > 0; --count) offset += utf8::width(text.data[offset]);
  return offset;
}

// Empty for a string that cannot keep a table.
Result<std::span<const uint32_t>> offset_table(Vm& vm, const Str& text) {
  Chars::Links* links = text.links();
  if (links == nullptr || (links->offsets == nullptr && text.frozen())) {
    return std::span<const uint32_t>();
  }
  size_t count = (text.length + kStride - 1) / kStride;
  if (links->offsets == nullptr) {
    Blob* table = TRY(Blob::make(vm, count, sizeof(uint32_t)));
    size_t offset = 0;
    for (size_t i = 0; i < count; ++i) {
      if (i > 0) offset = skip(text, offset, kStride);
      table->data<uint32_t>()[i] = static_cast<uint32_t>(offset);
      TRY(vm.charge(4));
    }
    links->offsets = table;
  }
  return std::span<const uint32_t>(links->offsets->data<uint32_t>(), count);
}

}  // namespace

constinit Str* const kAsciiCharacters = ascii_characters.data();

Result<Str*> Str::allocate(Vm& vm, uint64_t size, uint64_t length) {
  return allocate_chars<Str>(vm, size, length);
}

Result<Str*> Str::make(Vm& vm, std::string_view text) { return make(vm, text, utf8::length(text)); }

Result<Str*> Str::make(Vm& vm, std::string_view text, size_t length) {
  if (text.empty()) return ""_s;
  if (text.size() == 1) return ascii(text[0]);
  Str* made = TRY(allocate_chars<Str>(vm, text.size(), length));
  copy_text(made->writable(), text);
  return made;
}

Result<Str*> Str::from_code_point(Vm& vm, char32_t point) {
  char bytes[4];
  return make(vm, {bytes, utf8::encode(point, bytes)}, 1);
}

Result<Str*> Str::concat(Vm& vm, const Str& left, const Str& right) {
  return concatenate(vm, left, right);
}

Result<size_t> Str::offset_of(Vm& vm, size_t index) const {
  CLOCHE_CHECK(index <= length);
  if (is_ascii()) return index;
  // Near either end no table is needed, which keeps `s += piece; s[-1]` linear.
  if (length - index <= kStride) {
    size_t offset = size;
    for (; index < length; ++index) utf8::previous(view(), offset);
    return offset;
  }
  if (index <= kStride) return skip(*this, 0, index);
  std::span<const uint32_t> table = TRY(offset_table(vm, *this));
  if (!table.empty()) return skip(*this, table[index / kStride], index % kStride);
  TRY(vm.charge(index / 4));
  return skip(*this, 0, index);
}

Result<size_t> Str::index_at(Vm& vm, size_t offset) const {
  CLOCHE_CHECK(offset <= size);
  if (is_ascii()) return offset;
  size_t index = 0;
  size_t from = 0;
  if (offset > kLongestUnindexed) {
    std::span<const uint32_t> table = TRY(offset_table(vm, *this));
    if (!table.empty()) {
      auto row = static_cast<size_t>(std::ranges::upper_bound(table, offset) - table.begin()) - 1;
      index = row * kStride;
      from = table[row];
    }
  }
  TRY(vm.charge_bytes(offset - from));
  return index + utf8::length(view().substr(from, offset - from));
}

Result<Str*> Str::substring(Vm& vm, size_t start, size_t end) const {
  CLOCHE_CHECK(start <= end && end <= size);
  if (end - start == size) return const_cast<Str*>(this);
  std::string_view part(data + start, end - start);
  return make(vm, part, is_ascii() ? part.size() : utf8::length(part));
}

Result<Str*> Str::character(Vm& vm, size_t index) const {
  CLOCHE_CHECK(index < length);
  if (is_ascii()) return ascii(data[index]);
  size_t offset = TRY(offset_of(vm, index));
  return make(vm, {data + offset, utf8::width(data[offset])}, 1);
}

Result<Chars*> shared_prefix(Vm& vm, const Chars& whole, size_t size) {
  CLOCHE_CHECK(whole.shared_storage() != nullptr && size <= whole.size);
  return view_of(vm, whole.kind, *whole.links()->owner, size);
}

Result<Chars*> make_shared_text(Vm& vm, Kind kind, std::string_view text) {
  if (text.size() > Chars::kMaxSize) return vm.meter().stop(Stop::Memory);
  Blob* storage = TRY(Blob::make(vm, sizeof(Appendable) + text.size()));
  auto size = static_cast<uint32_t>(text.size());
  *storage->data<Appendable>() = {size, size};
  copy_text(storage->data<Appendable>()->bytes(), text);
  return view_of(vm, kind, *storage, size);
}

Result<Bytes*> Bytes::allocate(Vm& vm, uint64_t size) {
  return allocate_chars<Bytes>(vm, size, size);
}

Result<Bytes*> Bytes::make(Vm& vm, std::string_view bytes) {
  Bytes* made = TRY(allocate(vm, bytes.size()));
  copy_text(made->writable(), bytes);
  return made;
}

Result<Bytes*> Bytes::concat(Vm& vm, const Bytes& left, const Bytes& right) {
  return concatenate(vm, left, right);
}

}  // namespace cloche
