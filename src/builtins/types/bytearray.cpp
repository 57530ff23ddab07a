// The bytearray type: the methods of bytes, and those of a mutable sequence.
#include <algorithm>

#include "builtins/types/containers.h"
#include "builtins/types/strings/subject.h"
#include "support/escape.h"
#include "support/search.h"

namespace cloche {
namespace {

Result<ByteArray*> bytearray_new(Vm& vm, ByteSource source, OptionalStr encoding,
                                 OptionalStr errors) {
  return ByteArray::make(
      vm, TRY(initial_bytes(vm, source, encoding.text, errors.text, ByteArray::kType)));
}

Status bytearray_init(Vm& vm, ByteArray& self, ByteSource source, OptionalStr encoding,
                      OptionalStr errors) {
  std::string_view bytes =
      TRY(initial_bytes(vm, source, encoding.text, errors.text, ByteArray::kType));
  return splice_bytes(vm, self.content, 0, self.content.size(), bytes);
}

// The bytearray inside `self`, for the methods that need an instance of a subclass as it is.
Result<ByteArray*> array_in(Vm& vm, Value self) {
  if (auto* array = unwrap(self).as<ByteArray>()) return array;
  return vm.raise(Exc::TypeError, "descriptor requires a 'bytearray' object but received a '{}'",
                  vm.type_of(self));
}

Result<Str*> bytearray_repr(Vm& vm, Value self) {
  const ByteArray* array = TRY(array_in(vm, self));
  Text out(vm.meter());
  TRY(out.add(vm.type_of(self).name->view()));
  TRY(out.add("(b"));
  TRY(append_quoted(out, array->bytes(), Quoted::ByteArray));
  TRY(out.add(')'));
  return Str::make(vm, out.view());
}

Status delete_slice(Vm& vm, ByteArray& self, SliceRange range) {
  if (range.count == 0) return {};
  if (range.step == 1 || range.count == 1)
    return splice_bytes(vm, self.content, range.start, range.count, {});
  auto stride = static_cast<size_t>(range.step < 0 ? -range.step : range.step);
  size_t first = range.start - (range.step < 0 ? (range.count - 1) * stride : 0);
  size_t last = first + (range.count - 1) * stride;
  Text kept(vm.meter());
  for (size_t at = first; at < last; at += stride) {
    TRY(vm.charge(1 + stride / Meter::kBytesPerStep));
    TRY(kept.add(self.bytes().substr(at + 1, stride - 1)));
  }
  return splice_bytes(vm, self.content, first, last + 1 - first, kept.view());
}

Status assign_slice(Vm& vm, ByteArray& self, const Slice& slice, ByteSource source) {
  Value value = unwrap(source.value());
  if (value.is<Str>() || is_float(value) || has_index(vm, value)) {
    return vm.raise(Exc::TypeError,
                    "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
  }
  SliceRange range = TRY(slice.resolve(vm, self.content.size()));
  std::string_view bytes = TRY(source.read(vm));
  // Reading a native iterator can run builtins, such as this array's pop().
  range = TRY(slice.resolve(vm, self.content.size()));
  if (range.step == 1) return splice_bytes(vm, self.content, range.start, range.count, bytes);
  if (bytes.empty()) return delete_slice(vm, self, range);
  if (bytes.size() != range.count) {
    return vm.raise(Exc::ValueError,
                    "attempt to assign bytes of size {} to extended slice of size {}", bytes.size(),
                    range.count);
  }
  if (bytes.data() == self.content.data()) bytes = TRY(Bytes::make(vm, bytes))->view();
  TRY(vm.charge(range.count));
  for (size_t i = 0; i < range.count; ++i)
    self.content[range.start + static_cast<int64_t>(i) * range.step] = bytes[i];
  return {};
}

Result<int64_t> index_of(Vm& vm, Value key) {
  if (!key.is_small_int() && !has_index(vm, key)) {
    return vm.raise(Exc::TypeError, "bytearray indices must be integers or slices, not {}",
                    vm.type_of(key));
  }
  return to_position(vm, key);
}

Result<size_t> place_in(Vm& vm, const ByteArray& self, int64_t index) {
  return wrap_index(vm, index, self.content.size(), "bytearray index");
}

Status bytearray_setitem(Vm& vm, ByteArray& self, Value key, ByteSource source) {
  if (const Slice* slice = key.as<Slice>()) return assign_slice(vm, self, *slice, source);
  int64_t index = TRY(index_of(vm, key));
  char byte = TRY(to_byte(vm, source.value()));
  self.content[TRY(place_in(vm, self, index))] = byte;
  return {};
}

Status bytearray_delitem(Vm& vm, ByteArray& self, Value key) {
  if (const Slice* slice = key.as<Slice>())
    return delete_slice(vm, self, TRY(slice->resolve(vm, self.content.size())));
  return splice_bytes(vm, self.content, TRY(place_in(vm, self, TRY(index_of(vm, key)))), 1, {});
}

Result<Value> bytearray_iadd(Vm& vm, Value self, Value other) {
  ByteArray* array = TRY(array_in(vm, self));
  TRY(vm.check_writable(*array));
  std::string_view bytes;
  if (!get_bytes(other, bytes))
    return vm.raise(Exc::TypeError, "can't concat {} to {}", vm.type_of(other), vm.type_of(self));
  if (unwrap(other) == Value(array) && !bytes.empty())
    return vm.raise(Exc::BufferError, "Existing exports of data: object cannot be re-sized");
  TRY(splice_bytes(vm, array->content, array->content.size(), 0, bytes));
  return self;
}

Status bytearray_resize(Vm& vm, ByteArray& self, int64_t size) {
  if (size < 0) return vm.raise(Exc::ValueError, "Can only resize to positive sizes, got {}", size);
  int64_t extra = size - static_cast<int64_t>(self.content.size());
  if (extra <= 0) {
    self.content.truncate(size);
    return {};
  }
  std::memset(TRY(self.content.extend(vm, extra)), 0, extra);
  return vm.charge_bytes(extra);
}

Result<Value> bytearray_imul(Vm& vm, Value self, Value times) {
  ByteArray* array = TRY(array_in(vm, self));
  TRY(vm.check_writable(*array));
  uint64_t count = TRY(repeat_count(vm, times));
  size_t size = array->content.size();
  uint64_t total = TRY(vm.meter().multiply(size, count));
  TRY(bytearray_resize(vm, *array, std::min<uint64_t>(total, INT64_MAX)));
  if (count > 1 && size > 0)
    Blank{self, array->content.data() + size}.repeat(array->bytes().substr(0, size), count - 1);
  return self;
}

Status bytearray_append(Vm& vm, ByteArray& self, Value item) {
  return self.content.push(vm, TRY(to_byte(vm, item)));
}

Status bytearray_extend(Vm& vm, ByteArray& self, ByteSource source) {
  Value value = source.value();
  if (const Str* text = value.as<Str>(); text != nullptr && text->size > 0)
    return vm.raise(Exc::TypeError, "expected iterable of integers; got: 'str'");
  if (!looks_iterable(vm, value))
    return vm.raise(Exc::TypeError, "can't extend bytearray with {}", vm.type_of(value));
  std::string_view bytes = TRY(source.read(vm));
  return splice_bytes(vm, self.content, self.content.size(), 0, bytes);
}

Status bytearray_insert(Vm& vm, ByteArray& self, int64_t index, Value item) {
  char byte = TRY(to_byte(vm, item));
  auto size = static_cast<int64_t>(self.content.size());
  return splice_bytes(vm, self.content,
                      std::clamp<int64_t>(index < 0 ? index + size : index, 0, size), 0,
                      {&byte, 1});
}

Result<int> bytearray_pop(Vm& vm, ByteArray& self, int64_t index) {
  if (self.content.empty()) return vm.raise(Exc::IndexError, "pop from empty bytearray");
  size_t at = TRY(wrap_index(vm, index, self.content.size(), "pop index"));
  int byte = static_cast<uint8_t>(self.content[at]);
  TRY(splice_bytes(vm, self.content, at, 1, {}));
  return byte;
}

Status bytearray_remove(Vm& vm, ByteArray& self, Value item) {
  char byte = TRY(to_byte(vm, item));
  size_t at = TRY(find_first(vm.meter(), self.bytes(), {&byte, 1}));
  if (at == kNotFound) return vm.raise(Exc::ValueError, "value not found in bytearray");
  return splice_bytes(vm, self.content, at, 1, {});
}

Status bytearray_reverse(Vm& vm, ByteArray& self) {
  TRY(vm.charge(self.content.size() / 4));
  std::reverse(self.content.begin(), self.content.end());
  return {};
}

void bytearray_clear(Vm&, ByteArray& self) { self.content.clear(); }

Result<Value> bytearray_copy(Vm& vm, Subject self) { return self.unchanged(vm); }

Result<Tuple*> bytearray_reduce(Vm& vm, Value self) {
  Value content = TRY(Bytes::make(vm, TRY(array_in(vm, self))->bytes()));
  Instance* instance = self.as<Instance>();
  Value state = instance != nullptr && instance->type().instances_have_dict
                    ? TRY(instance->dict(vm))
                    : Value::none();
  return Tuple::of(vm, {&vm.type_of(self), TRY(Tuple::of(vm, {content})), state});
}

constexpr Member kMembers[] = {
    constructor<bytearray_new>("bytearray(source=?, encoding=?, errors=?)"),
    include(kBinaryMethods),
    unhashable(),
    method<bytearray_init>("__init__(self, /, source=?, encoding=?, errors=?)"),
    method<bytearray_repr>("__repr__(self, /)"),
    in_prelude(Member::Role::Method, "__reduce__(self, /)",
               "_prelude.reduction.reduce_bytearray"_library),
    method<bytearray_repr>("__str__(self, /)"),
    method<bytearray_setitem>("__setitem__(self, key, value, /)"),
    method<bytearray_delitem>("__delitem__(self, key, /)"),
    method<bytearray_reduce>("__reduce__(self, /)"),
    method<bytearray_iadd>("__iadd__(self, value, /)"),
    method<bytearray_imul>("__imul__(self, value, /)"),
    method<bytearray_append>("append(self, item, /)"),
    method<bytearray_extend>("extend(self, iterable_of_ints, /)"),
    method<bytearray_insert>("insert(self, index, item, /)"),
    method<bytearray_pop>("pop(self, index=-1, /)"),
    method<bytearray_remove>("remove(self, value, /)"),
    method<bytearray_resize>("resize(self, size, /)"),
    method<bytearray_reverse>("reverse(self, /)"),
    method<bytearray_clear>("clear(self, /)"),
    method<bytearray_copy>("copy(self, /)"),
};

}  // namespace

Status splice_bytes(Vm& vm, Buffer<char>& content, size_t start, size_t count,
                    std::string_view bytes) {
  if (bytes.data() == content.data()) bytes = TRY(Bytes::make(vm, bytes))->view();
  size_t tail = count == bytes.size() ? 0 : content.size() - start - count;
  TRY(vm.charge_bytes(uint64_t{tail} + bytes.size()));
  if (bytes.size() > count) TRY(content.extend(vm, bytes.size() - count));
  char* place = content.data() + start;
  if (tail > 0) std::memmove(place + bytes.size(), place + count, tail);
  if (!bytes.empty()) std::memcpy(place, bytes.data(), bytes.size());
  if (bytes.size() < count) content.truncate(content.size() - (count - bytes.size()));
  return {};
}

Result<ByteArray*> ByteArray::make(Vm& vm, std::string_view bytes) {
  ByteArray* array = TRY(vm.make<ByteArray>());
  TRY(vm.charge_bytes(bytes.size()));
  TRY(array->content.append(vm, bytes));
  return array;
}

constinit const TypeSpec ByteArray::kType{.name = "bytearray",
                                          .members = kMembers,
                                          .layout = layout_of<ByteArray>(),
                                          .subclassable = true,
                                          .doc = "A mutable sequence of bytes."};

}  // namespace cloche
