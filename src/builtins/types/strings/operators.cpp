// str, bytes and bytearray as sequences: comparison, arithmetic, subscripts and iteration.
#include <algorithm>

#include "builtins/types/containers.h"
#include "builtins/types/strings/formatting.h"
#include "builtins/types/strings/subject.h"

namespace cloche {
namespace {

template <Comparison kOp>
Result<Value> compare_with(Vm& vm, Subject self, Value other) {
  StringOperand operand{};
  bool wants_exact_bytes = self.object->kind == Kind::Bytes;
  if (!operand.take(other, self.is_text()) || (wants_exact_bytes && !unwrap(other).is<Bytes>()))
    return Value::not_implemented();
  TRY(vm.charge_bytes(self.length < operand.length ? self.bytes.size() : operand.bytes.size()));
  return Value::boolean(satisfies(kOp, self.bytes.compare(operand.bytes)));
}

size_t length_of(Vm&, Subject self) { return self.length; }

Result<Value> add(Vm& vm, Subject self, Value other) {
  StringOperand operand{};
  if (!operand.take(other, self.is_text())) {
    if (self.is_text()) return cannot_concatenate(vm, "str", other);
    return vm.raise(Exc::TypeError, "can't concat {} to {}", vm.type_of(other),
                    vm.type_of(self.object));
  }
  Value left = self.object;
  Value right = unwrap(other);
  if (self.is_text()) return Str::concat(vm, *left.as<Str>(), *right.as<Str>());
  if (left.is<Bytes>() && right.is<Bytes>())
    return Bytes::concat(vm, *left.as<Bytes>(), *right.as<Bytes>());
  uint64_t size = uint64_t{self.length} + operand.length;
  Blank result = TRY(self.allocate(vm, size, size));
  result.write(self.bytes);
  result.write(operand.bytes);
  return result.value;
}

Result<Value> multiply(Vm& vm, Subject self, Value times) {
  auto count = static_cast<int64_t>(TRY(repeat_count(vm, times)));
  if (count == 1) return self.unchanged(vm);
  if (count == 0 || self.length == 0) return self.make(vm, "");
  if (count > INT64_MAX / static_cast<int64_t>(self.length) && !self.is_mutable()) {
    return vm.raise(Exc::OverflowError,
                    self.is_text() ? "repeated string is too long" : "repeated bytes are too long");
  }
  size_t size = TRY(vm.meter().multiply(self.bytes.size(), count));
  Blank result = TRY(self.allocate(vm, size, self.length * count));
  result.repeat(self.bytes, count);
  return result.value;
}

Result<Value> extended_slice(Vm& vm, const Subject& self, SliceRange range) {
  if (!self.is_wide()) {
    TRY(vm.charge(range.count / 4));
    Blank result = TRY(self.allocate(vm, range.count, range.count));
    const char* first = self.bytes.data() + range.start;
    char* to = result.next;
    if (range.step == -1) {
      std::reverse_copy(first + 1 - range.count, first + 1, to);
    } else {
      for (size_t i = 0; i < range.count; ++i) to[i] = first[static_cast<int64_t>(i) * range.step];
    }
    return result.value;
  }
  Text out(vm.meter());
  size_t at = 0;
  for (size_t i = 0; i < range.count; ++i) {
    TRY(vm.charge());
    if (i > 0 && range.step == -1) {
      self.previous(at);
    } else {
      at = TRY(self.offset_of(vm, range.start + static_cast<int64_t>(i) * range.step));
    }
    TRY(out.add(self.bytes.substr(at, utf8::width(self.bytes[at]))));
  }
  return Str::make(vm, out.view(), range.count);
}

Result<Value> slice_of(Vm& vm, const Subject& self, const Slice& slice) {
  SliceRange range = TRY(slice.resolve(vm, self.length));
  if (range.count == 0) return self.make(vm, "");
  if (range.step != 1) return extended_slice(vm, self, range);
  size_t start = TRY(self.offset_of(vm, range.start));
  size_t end = TRY(self.offset_of(vm, range.start + range.count));
  return self.part(vm, self.bytes.substr(start, end - start));
}

Result<Value> subscript(Vm& vm, Subject self, Value key) {
  if (const Slice* slice = key.as<Slice>()) return slice_of(vm, self, *slice);
  if (!key.is_small_int() && !has_index(vm, key)) {
    if (self.is_text())
      return vm.raise(Exc::TypeError, "string indices must be integers, not '{}'", vm.type_of(key));
    return vm.raise(Exc::TypeError, "{} indices must be integers or slices, not {}",
                    self.is_mutable() ? "bytearray" : "byte", vm.type_of(key));
  }
  const char* what = self.is_text()      ? "string index"
                     : self.is_mutable() ? "bytearray index"
                                         : "index";
  size_t index = TRY(wrap_index(vm, TRY(to_position(vm, key)), self.length, what));
  if (self.is_text()) return static_cast<Str*>(self.object)->character(vm, index);
  return Value::small_int(static_cast<uint8_t>(self.bytes[index]));
}

// An iterator has ended once it has dropped its sequence.
struct StringIterator : Native {
  Value sequence;
  size_t offset;

  std::string_view rest() const {
    std::string_view content;
    if (const Str* text = sequence.as<Str>()) {
      content = text->view();
    } else {
      get_bytes(sequence, content);
    }
    return offset < content.size() ? content.substr(offset) : std::string_view();
  }

  Result<Value> next(Vm& vm) {
    if (const Str* text = sequence.as<Str>();
        text != nullptr && text->is_ascii() && offset < text->size)
      return text->character(vm, offset++);
    std::string_view content = rest();
    if (content.empty()) {
      sequence = Value::none();
      return Value();
    }
    size_t size = 1;
    Value item = Value::small_int(static_cast<uint8_t>(content[0]));
    if (sequence.is<Str>()) item = TRY(Str::from_code_point(vm, utf8::next(content, size = 0)));
    offset += size;
    return item;
  }

  void fields(auto& visit) { visit(sequence, offset); }
  bool is_sound(Vm&) const {
    return !sequence.is<Str>() || utf8::is_boundary(sequence.as<Str>()->view(), offset);
  }
};

template <Literal kName>
struct NamedIterator : StringIterator {
  static const TypeSpec kType;

  static Result<size_t> length_hint(Vm& vm, const NamedIterator& self) {
    TRY(vm.charge_bytes(self.rest().size()));
    return self.sequence.template is<Str>() ? utf8::length(self.rest()) : self.rest().size();
  }
  static Result<Value> over(Vm& vm, Value sequence) {
    NamedIterator* iterator = TRY(vm.make<NamedIterator>());
    iterator->sequence = sequence;
    return iterator;
  }
};

template <Literal kName>
constexpr Member kIteratorMembers[] = {
    method<NamedIterator<kName>::length_hint>("__length_hint__(self, /)"),
};

template <Literal kName>
constinit const TypeSpec NamedIterator<kName>::kType{
    .name = kName.view(), .members = kIteratorMembers<kName>, .layout = layout_of<NamedIterator>()};

Result<Value> iterate_over(Vm& vm, Subject self) {
  if (self.is_wide()) return NamedIterator<"str_iterator">::over(vm, self.object);
  if (self.is_text()) return NamedIterator<"str_ascii_iterator">::over(vm, self.object);
  if (self.is_mutable()) return NamedIterator<"bytearray_iterator">::over(vm, self.object);
  return NamedIterator<"bytes_iterator">::over(vm, self.object);
}

Outcome reflected_modulo(Vm& vm, Subject self, Value left) {
  if (&vm.type_of(unwrap(left)) != &vm.type_of(self.object)) return Value::not_implemented();
  return vm.defer("_prelude.text.percent"_library, {unwrap(left), self.object});
}

constexpr Member kMembers[] = {
    method<compare_with<Comparison::Equal>>("__eq__(self, value, /)"),
    method<compare_with<Comparison::NotEqual>>("__ne__(self, value, /)"),
    method<compare_with<Comparison::Less>>("__lt__(self, value, /)"),
    method<compare_with<Comparison::LessEqual>>("__le__(self, value, /)"),
    method<compare_with<Comparison::Greater>>("__gt__(self, value, /)"),
    method<compare_with<Comparison::GreaterEqual>>("__ge__(self, value, /)"),
    method<length_of>("__len__(self, /)"),
    method<add>("__add__(self, value, /)"),
    method<multiply>("__mul__(self, value, /)"),
    method<multiply>("__rmul__(self, value, /)"),
    method<percent_format>("__mod__(self, value, /)").or_else("_prelude.text.percent"_library),
    method<reflected_modulo>("__rmod__(self, value, /)"),
    method<subscript>("__getitem__(self, key, /)"),
    method<iterate_over>("__iter__(self, /)"),
    unexported(NamedIterator<"str_iterator">::kType),
    unexported(NamedIterator<"str_ascii_iterator">::kType),
    unexported(NamedIterator<"bytes_iterator">::kType),
    unexported(NamedIterator<"bytearray_iterator">::kType),
};

}  // namespace

constinit const Members kStringOperators = kMembers;

}  // namespace cloche
