#include "builtins/types/strings/subject.h"

namespace cloche {

void Blank::repeat(std::string_view bytes, size_t count) {
  size_t total = bytes.size() * count;
  if (total == 0) return;
  if (bytes.size() == 1) {
    std::memset(std::exchange(next, next + total), bytes[0], total);
    return;
  }
  char* start = next;
  write(bytes);
  for (size_t done = bytes.size(); done < total; done = next - start)
    write({start, done < total - done ? done : total - done});
}

Result<Value> Subject::make(Vm& vm, std::string_view content) const {
  if (is_text()) return Str::make(vm, content);
  if (is_mutable()) return ByteArray::make(vm, content);
  return Bytes::make(vm, content);
}

Result<Blank> Subject::allocate(Vm& vm, uint64_t size, uint64_t character_count) const {
  if (is_mutable()) {
    ByteArray* array = TRY(ByteArray::make(vm));
    TRY(vm.charge_bytes(size));
    return Blank{array, TRY(array->content.extend(vm, size))};
  }
  Chars* made = is_text() ? static_cast<Chars*>(TRY(Str::allocate(vm, size, character_count)))
                          : TRY(Bytes::allocate(vm, size));
  return Blank{made, made->writable()};
}

Failure wrong_operand(Vm& vm, Value value, bool is_text, std::string_view complaint) {
  if (!is_text) complaint = "a bytes-like object is required, not '{}'";
  return vm.raise(Exc::TypeError, complaint, vm.type_of(value));
}

Result<char> to_byte(Vm& vm, Value value, std::string_view noun) {
  int64_t number = value.is_small_int() ? value.as_small_int() : TRY(to_clamped_int64(vm, value));
  if (number < 0 || number > 255)
    return vm.raise(Exc::ValueError, "{} must be in range(0, 256)", noun);
  return static_cast<char>(number);
}

bool looks_iterable(Vm& vm, Value value) {
  const Type& type = vm.type_of(value);
  return !type.slot(vm, Slot::Iter).is_empty() || !type.slot(vm, Slot::GetItem).is_empty();
}

Result<std::string_view> ByteSource::read(Vm& vm, std::string_view noun) const {
  std::string_view bytes;
  if (get_bytes(value(), bytes)) return bytes;
  Result<Value> drained = drain(vm, value());
  if (!drained.ok()) return blame_argument(vm, position);
  *argument = drained.take();
  Values items = items_of(value());
  Bytes* made = TRY(Bytes::allocate(vm, items.size()));
  for (size_t i = 0; i < items.size(); ++i) {
    TRY(vm.charge());
    Result<char> byte = to_byte(vm, items[i], noun);
    if (!byte.ok()) {
      if (vm.wants_guest()) (void)vm.needs_conversion(value(), &"_prelude.text.indices"_library);
      return blame_argument(vm, position);
    }
    made->writable()[i] = byte.take();
  }
  return made->view();
}

Result<Subject> binder::unusual_subject(Vm& vm, Value value, const Builtin& builtin) {
  const TypeSpec* owner = builtin.owner->spec;
  Value plain = unwrap(value);
  if (const Str* text = plain.as<Str>(); text != nullptr && owner == &kStrType)
    return Subject::of(*text);
  if (const Bytes* bytes = plain.as<Bytes>(); bytes != nullptr && owner == &kBytesType)
    return Subject::of(*bytes, bytes->view());
  if (const auto* array = plain.as<ByteArray>(); array != nullptr && owner == &ByteArray::kType)
    return Subject::of(*array, array->bytes());
  return wrong_type(vm, value, builtin, 0, owner->name);
}

}  // namespace cloche
