// array: sequences of numbers or characters of one fixed size.
#include <algorithm>

#include "builtins/modules/packing.h"
#include "builtins/types/containers.h"
#include "support/utf8.h"

namespace cloche {
namespace {

enum class Content : uint8_t { Signed, Unsigned, Real, Character };

struct ItemType {
  char code;
  uint8_t size;
  Content content;
  std::string_view too_low;
  std::string_view too_high;
};

constexpr std::string_view kNegative = "can't convert negative value to unsigned int";
constexpr std::string_view kPastLong = "Python int too large to convert to C long";
constexpr std::string_view kTooBig = "int too big to convert";

constexpr std::string_view kCodes = "bBuwhHiIlLqQfd";
constexpr ItemType kItemTypes[kCodes.size()] = {
    {'b', 1, Content::Signed, "signed char is less than minimum",
     "signed char is greater than maximum"},
    {'B', 1, Content::Unsigned, "unsigned byte integer is less than minimum",
     "unsigned byte integer is greater than maximum"},
    {'u', 4, Content::Character},
    {'w', 4, Content::Character},
    {'h', 2, Content::Signed, "signed short integer is less than minimum",
     "signed short integer is greater than maximum"},
    {'H', 2, Content::Unsigned, "unsigned short is less than minimum",
     "unsigned short is greater than maximum"},
    {'i', 4, Content::Signed, "signed integer is less than minimum",
     "signed integer is greater than maximum"},
    {'I', 4, Content::Unsigned, kNegative, "unsigned int is greater than maximum"},
    {'l', 8, Content::Signed, kPastLong, kPastLong},
    {'L', 8, Content::Unsigned, kNegative, "Python int too large to convert to C unsigned long"},
    {'q', 8, Content::Signed, kTooBig, kTooBig},
    {'Q', 8, Content::Unsigned, "can't convert negative int to unsigned", kTooBig},
    {'f', 4, Content::Real},
    {'d', 8, Content::Real},
};

struct Array : Native {
  static const TypeSpec kType;
  Buffer<char> data;
  uint8_t type_index;

  const ItemType& type() const { return kItemTypes[type_index % kCodes.size()]; }
  size_t size() const { return data.size() / type().size; }
  char* at(size_t index) const { return data.data() + index * type().size; }
  std::string_view bytes() const { return {data.data(), data.size()}; }
  void store(size_t index, uint64_t bits) {
    store_bits(at(index), type().size, ByteOrder::Little, bits);
  }
  Result<Value> item(Vm& vm, size_t index) const;
  void fields(auto& visit) { visit(data, type_index); }
  bool is_sound(Vm&) const { return type_index < kCodes.size() && data.size() % type().size == 0; }
};

struct ArrayIterator : Native {
  static const TypeSpec kType;
  const Array* array;
  size_t position;

  Result<Value> next(Vm& vm) {
    if (position < array->size()) return array->item(vm, position++);
    position = UINT32_MAX;
    return Value();
  }
  void fields(auto& visit) { visit(array, position); }
};

Result<Value> Array::item(Vm& vm, size_t index) const {
  uint64_t bits = load_bits(at(index), type().size, ByteOrder::Little);
  if (type().content == Content::Real) return make_float(vm, real_from_bits(bits, type().size));
  if (type().content != Content::Character) {
    return integer_from_bits(vm, bits, type().size, type().content == Content::Signed);
  }
  if (bits > utf8::kMaxCodePoint)
    return vm.raise(Exc::ValueError, "character is not in range [U+0000; U+10ffff]");
  return Str::from_code_point(vm, static_cast<char32_t>(bits));
}

Result<char32_t> character_of(Vm& vm, Value value, std::string_view what) {
  const Str* text = unwrap(value).as<Str>();
  if (text == nullptr) {
    return vm.raise(Exc::TypeError, "{} must be a unicode character, not {}", what,
                    vm.type_of(value));
  }
  if (text->length != 1) {
    return vm.raise(Exc::TypeError, "{} must be a unicode character, not a string of length {}",
                    what, text->length);
  }
  size_t offset = 0;
  return utf8::next(text->view(), offset);
}

Result<uint64_t> bits_of(Vm& vm, const ItemType& type, Value value) {
  if (type.content == Content::Real) return real_to_bits(TRY(to_double(vm, value)), type.size);
  if (type.content == Content::Character) return TRY(character_of(vm, value, "array item"));
  Value number = TRY(to_index(vm, value));
  uint64_t bits = 0;
  if (integer_to_bits(number, type.size, type.content == Content::Signed, bits)) return bits;
  return vm.raise(Exc::OverflowError,
                  TRY(to_clamped_int64(vm, number)) < 0 ? type.too_low : type.too_high);
}

// Turns the `removed` items at `start` into room for `added`, which the caller must fill.
Status resize_gap(Vm& vm, Array& self, size_t start, size_t removed, size_t added) {
  size_t width = self.type().size;
  size_t tail = (self.size() - start - removed) * width;
  size_t growth = TRY(vm.meter().multiply(added > removed ? added - removed : 0, width));
  TRY(vm.charge_bytes(uint64_t{added} * width + (added != removed ? tail : 0)));
  if (added == removed) return {};
  TRY(self.data.extend(vm, growth));
  std::memmove(self.at(start + added), self.at(start + removed), tail);
  self.data.truncate((start + added) * width + tail);
  return {};
}

Result<Array*> make_like(Vm& vm, const Array& model, size_t size) {
  Array* array = TRY(vm.make<Array>());
  array->type_index = model.type_index;
  TRY(resize_gap(vm, *array, 0, 0, size));
  return array;
}

size_t nth(const SliceRange& range, size_t n) {
  return static_cast<size_t>(range.start + static_cast<int64_t>(n) * range.step);
}

Status array_insert(Vm& vm, Array& self, Clamped index, Value value) {
  uint64_t bits = TRY(bits_of(vm, self.type(), value));
  size_t position = clamp_index(index.value, self.size());
  TRY(resize_gap(vm, self, position, 0, 1));
  self.store(position, bits);
  return {};
}

Status array_append(Vm& vm, Array& self, Value value) {
  return array_insert(vm, self, {INT64_MAX}, value);
}

Status array_from_bytes(Vm& vm, Array& self, BytesLike bytes) {
  if (bytes.size() % self.type().size != 0) {
    return vm.raise(Exc::ValueError, "bytes length not a multiple of item size");
  }
  TRY(vm.charge_bytes(bytes.size()));
  return self.data.append(vm, bytes);
}

Status check_text(Vm& vm, const Array& self, std::string_view method) {
  if (self.type().content == Content::Character) return {};
  return vm.raise(Exc::ValueError, "{}() may only be called on unicode type arrays ('u' or 'w')",
                  method);
}

// Gives `result`.
Outcome append_all(Vm& vm, Array& self, Value iterable, Value result) {
  if (iterable.is<List>() || iterable.is<Tuple>()) {
    size_t size_before = self.data.size();
    auto append = [&](Value item) { return vm.charge().ok() && array_append(vm, self, item).ok(); };
    if (std::ranges::all_of(items_of(iterable), append)) return result;
    if (!vm.wants_guest()) return Failure{};
    self.data.truncate(size_before);
  }
  return vm.defer("_prelude.sequences.extend"_library, {&self, iterable, result});
}

Outcome array_from_text(Vm& vm, Array& self, const Str& text) {
  TRY(check_text(vm, self, "fromunicode"));
  return append_all(vm, self, &text, Value::none());
}

Outcome array_new(Vm& vm, Value code, Value initial) {
  char32_t letter = TRY(character_of(vm, code, "array() argument 1"));
  size_t index = letter < 128 ? kCodes.find(static_cast<char>(letter)) : kCodes.npos;
  if (index == kCodes.npos) {
    return vm.raise(Exc::ValueError,
                    "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)");
  }
  Array* array = TRY(vm.make<Array>());
  array->type_index = static_cast<uint8_t>(index);
  const Array* other = unwrap(initial).as<Array>();
  bool is_text =
      other != nullptr ? other->type().content == Content::Character : unwrap(initial).is<Str>();
  if (is_text && array->type().content != Content::Character) {
    return vm.raise(Exc::TypeError, "cannot use a {} to initialize an array with typecode '{}'",
                    other != nullptr ? "unicode array" : "str", kCodes.substr(index, 1));
  }
  BytesLike bytes;
  if ((other != nullptr && other->type_index != index) || !get_bytes(initial, bytes)) {
    return append_all(vm, *array, initial, array);
  }
  TRY(array_from_bytes(vm, *array, bytes));
  return array;
}

Outcome array_extend(Vm& vm, Array& self, Value iterable) {
  const Array* other = unwrap(iterable).as<Array>();
  if (other == nullptr) return append_all(vm, self, iterable, Value::none());
  if (other->type_index != self.type_index) {
    return vm.raise(Exc::TypeError, "can only extend with array of same kind");
  }
  return array_from_bytes(vm, self, {other->bytes()});
}

// `value` as an array of the same type as `self`. `complaint` is for any other value.
Result<const Array*> like_array(Vm& vm, const Array& self, Value value,
                                std::string_view complaint) {
  const Array* other = unwrap(value).as<Array>();
  if (other == nullptr) return vm.raise(Exc::TypeError, complaint, vm.type_of(value));
  if (other->type_index == self.type_index) return other;
  return vm.raise(Exc::TypeError, "bad argument type for built-in operation");
}

Result<Array*> array_copy(Vm& vm, const Array& self) {
  Array* copy = TRY(make_like(vm, self, 0));
  TRY(array_from_bytes(vm, *copy, {self.bytes()}));
  return copy;
}

Result<Array*> array_deep_copy(Vm& vm, const Array& self, Value) { return array_copy(vm, self); }

Result<Array*> array_add(Vm& vm, const Array& self, Value value) {
  auto* other = TRY(like_array(vm, self, value, "can only append array (not \"{}\") to array"));
  Array* sum = TRY(array_copy(vm, self));
  TRY(array_from_bytes(vm, *sum, {other->bytes()}));
  return sum;
}

Result<Value> array_add_in_place(Vm& vm, Receiver<Array> self, Value other) {
  if (!unwrap(other).is<Array>()) {
    return vm.raise(Exc::TypeError, "can only extend array with array (not \"{}\")",
                    vm.type_of(other));
  }
  TRY(vm.immediate(array_extend(vm, *self.object, other)));
  return self.value;
}

Result<Array*> array_multiply(Vm& vm, const Array& self, Value count) {
  size_t size = TRY(vm.meter().multiply(self.size(), TRY(repeat_count(vm, count))));
  Array* product = TRY(make_like(vm, self, size));
  fill_repeating(product->data.span(), std::span<const char>(self.bytes()));
  return product;
}

Result<Value> array_multiply_in_place(Vm& vm, Receiver<Array> self, Value count) {
  std::swap(self.object->data, TRY(array_multiply(vm, *self.object, count))->data);
  return self.value;
}

Result<size_t> position_of(Vm& vm, const Array& self, Value key, std::string_view what) {
  if (!key.is_small_int() && !has_index(vm, key)) {
    return vm.raise(Exc::TypeError, "array indices must be integers");
  }
  return subscript_position(vm, key, self.size(), "array", what);
}

Result<Value> array_get(Vm& vm, const Array& self, Value key) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) return self.item(vm, TRY(position_of(vm, self, key, "array index")));
  SliceRange range = TRY(slice->resolve(vm, self.size()));
  Array* part = TRY(make_like(vm, self, range.count));
  for (size_t i = 0; i < range.count; ++i) {
    TRY(vm.charge());
    std::memcpy(part->at(i), self.at(nth(range, i)), self.type().size);
  }
  return part;
}

Status array_set(Vm& vm, Array& self, Value key, Value value) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) {
    size_t position = TRY(position_of(vm, self, key, "array assignment index"));
    self.store(position, TRY(bits_of(vm, self.type(), value)));
    return {};
  }
  SliceRange range = TRY(slice->resolve(vm, self.size()));
  auto* items =
      TRY(like_array(vm, self, value, "can only assign array (not \"{}\") to array slice"));
  if (items == &self) items = TRY(array_copy(vm, self));
  if (range.step == 1) {
    TRY(resize_gap(vm, self, static_cast<size_t>(range.start), range.count, items->size()));
    std::ranges::copy(items->bytes(), self.at(static_cast<size_t>(range.start)));
    return {};
  }
  if (items->size() != range.count) {
    return vm.raise(Exc::ValueError,
                    "attempt to assign array of size {} to extended slice of size {}",
                    items->size(), range.count);
  }
  for (size_t i = 0; i < items->size(); ++i) {
    TRY(vm.charge());
    std::memcpy(self.at(nth(range, i)), items->at(i), self.type().size);
  }
  return {};
}

Status array_delete(Vm& vm, Array& self, Value key) {
  const Slice* slice = key.as<Slice>();
  if (slice == nullptr) {
    return resize_gap(vm, self, TRY(position_of(vm, self, key, "array assignment index")), 1, 0);
  }
  size_t size = self.size();
  SliceRange range = TRY(slice->resolve(vm, size));
  TRY(vm.charge(size));
  self.data.truncate(close_up(self.data.span(), self.type().size, range));
  return {};
}

Result<Value> array_pop(Vm& vm, Array& self, int64_t index) {
  if (self.data.empty()) return vm.raise(Exc::IndexError, "pop from empty array");
  size_t position = TRY(wrap_index(vm, index, self.size(), "pop index"));
  Value item = TRY(self.item(vm, position));
  TRY(resize_gap(vm, self, position, 1, 0));
  return item;
}

Status array_swap_bytes(Vm& vm, Array& self) {
  for (size_t i = 0, size = self.size(); i < size; ++i) {
    TRY(vm.charge());
    std::reverse(self.at(i), self.at(i + 1));
  }
  return {};
}

Status array_reverse(Vm& vm, Array& self) {
  for (size_t i = 0, size = self.size(); i < size / 2; ++i) {
    TRY(vm.charge());
    std::swap_ranges(self.at(i), self.at(i + 1), self.at(size - 1 - i));
  }
  return {};
}

Result<List*> array_to_list(Vm& vm, const Array& self) {
  List* list = TRY(List::make(vm));
  TRY(list->items.reserve(vm, self.size()));
  for (size_t i = 0; i < self.size(); ++i) {
    TRY(vm.charge());
    TRY(list->items.push(vm, TRY(self.item(vm, i))));
  }
  return list;
}

Result<Str*> array_to_text(Vm& vm, const Array& self) {
  TRY(check_text(vm, self, "tounicode"));
  Text text(vm.meter());
  for (size_t i = 0; i < self.size(); ++i) {
    TRY(vm.charge());
    TRY(text.add(TRY(self.item(vm, i)).as<Str>()->view()));
  }
  return Str::make(vm, text.view());
}

Outcome array_compare(Vm& vm, Comparison op, const Array& self, Value value) {
  const Array* other = unwrap(value).as<Array>();
  if (other == nullptr) return Value::not_implemented();
  if (is_equality(op) && self.type_index == other->type_index &&
      self.type().content != Content::Real) {
    TRY(vm.charge_bytes(self.data.size()));
    return Value::boolean((self.bytes() == other->bytes()) == (op == Comparison::Equal));
  }
  return compared(vm, vm.needs_guest(), "_prelude.sequences.compare"_library, &self, other, op);
}

Result<Str*> array_code(Vm& vm, const Array& self) { return Str::make(vm, {&self.type().code, 1}); }

Result<Str*> array_repr(Vm& vm, Receiver<const Array> self) {
  const Array& array = *self.object;
  const Str* name = vm.type_of(self.value).name;
  Value code = TRY(array_code(vm, array));
  if (array.data.empty()) return vm.format_message("{}({})", {name, code});
  bool is_text = array.type().content == Content::Character;
  Value items = is_text ? Value(TRY(array_to_text(vm, array))) : TRY(array_to_list(vm, array));
  return vm.format_message("{}({}, {})", {name, code, items});
}

Result<ArrayIterator*> array_iterate(Vm& vm, const Array& self) {
  ArrayIterator* iterator = TRY(vm.make<ArrayIterator>());
  iterator->array = &self;
  return iterator;
}

// There are no addresses to give, so the first number is the array's id.
Result<Tuple*> array_buffer_info(Vm& vm, const Array& self) {
  Value address = TRY(identity(vm, &self));
  return Tuple::of(vm, {address, TRY(make_unsigned(vm, self.size()))});
}

Result<Bytes*> array_to_bytes(Vm& vm, const Array& self) { return Bytes::make(vm, self.bytes()); }

size_t array_length(Vm&, const Array& self) { return self.size(); }

size_t array_item_size(Vm&, const Array& self) { return self.type().size; }

void array_clear(Vm&, Array& self) { self.data.clear(); }

constexpr Member kArrayMembers[] = {
    constructor<array_new>("array(typecode, initializer=(), /)"),
    unhashable(),
    include(kComparisons<const Array&, array_compare>),
    getter<array_code>("typecode"),
    getter<array_item_size>("itemsize"),
    method<array_length>("__len__(self, /)"),
    method<array_get>("__getitem__(self, key, /)"),
    method<array_set>("__setitem__(self, key, value, /)"),
    method<array_delete>("__delitem__(self, key, /)"),
    method<array_iterate>("__iter__(self, /)"),
    method<array_repr>("__repr__(self, /)"),
    method<array_add>("__add__(self, value, /)"),
    method<array_add_in_place>("__iadd__(self, value, /)"),
    method<array_multiply>("__mul__(self, value, /)"),
    method<array_multiply>("__rmul__(self, value, /)"),
    method<array_multiply_in_place>("__imul__(self, value, /)"),
    method<array_copy>("__copy__(self, /)"),
    method<array_deep_copy>("__deepcopy__(self, memo, /)"),
    method<array_append>("append(self, v, /)"),
    method<array_insert>("insert(self, i, v, /)"),
    method<array_extend>("extend(self, bb, /)"),
    method<array_pop>("pop(self, i=-1, /)"),
    method<array_clear>("clear(self, /)"),
    method<array_reverse>("reverse(self, /)"),
    method<array_swap_bytes>("byteswap(self, /)"),
    method<array_buffer_info>("buffer_info(self, /)"),
    method<array_from_bytes>("frombytes(self, buffer, /)"),
    method<array_from_text>("fromunicode(self, ustr, /)"),
    method<array_to_bytes>("tobytes(self, /)"),
    method<array_to_text>("tounicode(self, /)"),
    method<array_to_list>("tolist(self, /)"),
    prelude_method("fromlist(self, list, /)", "_prelude.packing.extend_from_list"_library),
    prelude_method("__reduce__(self, /)", "_prelude.packing.reduce_array"_library),
    prelude_method("__contains__(self, key, /)", "_prelude.sequences.contains"_library),
    prelude_method("index(self, v, start=0, stop=?, /)", "_prelude.sequences.index"_library),
    prelude_method("count(self, v, /)", "_prelude.sequences.count"_library),
    prelude_method("remove(self, v, /)", "_prelude.sequences.remove"_library),
};

constinit const TypeSpec Array::kType{.name = "array.array",
                                      .members = kArrayMembers,
                                      .layout = layout_of<Array>(),
                                      .subclassable = true,
                                      .is_generic = true};
constinit const TypeSpec ArrayIterator::kType{.name = "array.arrayiterator",
                                              .layout = layout_of<ArrayIterator>()};

Result<Str*> type_codes(Vm& vm) { return Str::make(vm, kCodes); }

constexpr Member kMembers[] = {
    exported(Array::kType),
    exported(Array::kType, "ArrayType"),
    constant<type_codes>("typecodes"),
    unexported(ArrayIterator::kType),
};

}  // namespace

extern constinit const ModuleSpec kArrayModule{.name = "array", .members = kMembers};

}  // namespace cloche
