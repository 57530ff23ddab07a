// What lets str, bytes and bytearray share their methods: parameter types that take any of the
// three, as the method's owner requires, and results of the receiver's own type.
#pragma once

#include "builtins/library.h"
#include "builtins/types/bytearray.h"
#include "builtins/types/strings/characters.h"
#include "vm/binder.h"

namespace cloche {

// The methods that all three types have, by file, and those that bytes and bytearray add.
extern const Members kStringOperators;
extern const Members kStringSearching;
extern const Members kStringSplitting;
extern const Members kStringReshaping;
extern const Members kBinaryMethods;

inline Characters characters_of(const Str& text) {
  return {text.view(), text.is_ascii() ? Alphabet::Ascii : Alphabet::Unicode};
}

// A new string whose content is yet to be written.
struct Blank {
  Value value;
  char* next;

  void write(std::string_view bytes) {
    if (bytes.size() == 1) {
      *next = bytes[0];
    } else if (!bytes.empty()) {
      std::memcpy(next, bytes.data(), bytes.size());
    }
    next += bytes.size();
  }
  void repeat(std::string_view bytes, size_t count);
};

// A str, bytes or bytearray. As a parameter, it is of the type that owns the method.
struct Subject : Characters {
  Object* object;  // exactly of the builtin type
  size_t length;   // in characters

  static Subject of(const Str& text) {
    return {characters_of(text), const_cast<Str*>(&text), text.length};
  }
  static Subject of(const Object& owner, std::string_view bytes) {
    return {{bytes, Alphabet::Bytes}, const_cast<Object*>(&owner), bytes.size()};
  }

  bool is_text() const { return alphabet != Alphabet::Bytes; }
  bool is_mutable() const { return object->kind == Kind::Native; }
  std::string_view type_name() const {
    return is_text() ? "str" : is_mutable() ? "bytearray" : "bytes";
  }

  // Between character positions and byte offsets.
  Result<size_t> offset_of(Vm& vm, size_t index) const {
    return is_wide() ? static_cast<Str*>(object)->offset_of(vm, index) : index;
  }
  Result<size_t> index_at(Vm& vm, size_t offset) const {
    return is_wide() ? static_cast<Str*>(object)->index_at(vm, offset) : offset;
  }

  // These make a value of the subject's type. `piece` is a part of the subject.
  Result<Value> make(Vm& vm, std::string_view content) const;
  Result<Blank> allocate(Vm& vm, uint64_t size, uint64_t character_count) const;
  Result<Value> part(Vm& vm, std::string_view piece) const {
    if (piece.size() == bytes.size() && !is_mutable()) return Value(object);
    if (alphabet == Alphabet::Ascii) return Str::make(vm, piece, piece.size());
    return make(vm, piece);
  }
  Result<Value> unchanged(Vm& vm) const { return part(vm, bytes); }
};

// An argument that goes with the subject: a str for a str, and anything bytes-like otherwise.
struct StringOperand : Characters {
  size_t length;

  // False when `value` is of the wrong type.
  bool take(Value value, bool is_text) {
    if (!is_text) {
      alphabet = Alphabet::Bytes;
      bool found = get_bytes(value, bytes);
      length = bytes.size();
      return found;
    }
    const Str* text = value.is<Str>() ? value.as<Str>() : unwrap(value).as<Str>();
    if (text != nullptr) *this = {characters_of(*text), text->length};
    return text != nullptr;
  }
};

// Raises TypeError with `complaint`, which may name the type with {}, if a str was wanted.
Failure wrong_operand(Vm& vm, Value value, bool is_text, std::string_view complaint);

inline Result<StringOperand> operand_for(Vm& vm, const Subject& self, Value value,
                                         std::string_view complaint) {
  StringOperand operand{};
  if (operand.take(value, self.is_text())) return operand;
  return wrong_operand(vm, value, self.is_text(), complaint);
}

// replace(), whose signature differs between the types.
Result<Value> replace_matches(Vm& vm, Subject self, StringOperand old, StringOperand fresh,
                              int64_t most);

// An int in range(256).
Result<char> to_byte(Vm& vm, Value value, std::string_view noun = "byte");
bool looks_iterable(Vm& vm, Value value);

// An argument that is bytes-like or an iterable of ints, and that is read once the builtin has
// ruled out other forms.
struct ByteSource {
  Value* argument;
  size_t position;

  Value value() const { return *argument; }
  Result<std::string_view> read(Vm& vm, std::string_view noun = "byte") const;
};

// The content that bytes(source, encoding, errors) or bytearray(...) starts with.
Result<std::string_view> initial_bytes(Vm& vm, ByteSource source, const Str* encoding,
                                       const Str* errors, const TypeSpec& type);

// A str that may be left out, but may not be None.
struct OptionalStr {
  const Str* text;
};

namespace binder {

Result<Subject> unusual_subject(Vm& vm, Value value, const Builtin& builtin);
inline bool is_owned_by_str(const Builtin& builtin) { return builtin.owner->spec == &kStrType; }

template <>
struct Parameter<Subject> {
  [[gnu::always_inline]] static Result<Subject> from(const Argument& in) {
    if (in.value.is<Str>() && is_owned_by_str(in.builtin)) return Subject::of(*in.value.as<Str>());
    return unusual_subject(in.vm, in.value, in.builtin);
  }
};
template <>
struct Parameter<StringOperand> {
  [[gnu::always_inline]] static Result<StringOperand> from(const Argument& in) {
    StringOperand operand{};
    bool is_text = is_owned_by_str(in.builtin);
    if (operand.take(in.value, is_text)) return operand;
    return wrong_type(in.vm, in.value, in.builtin, in.position, is_text ? "str" : "");
  }
};
template <>
struct Parameter<ByteSource> {
  static Result<ByteSource> from(const Argument& in) { return ByteSource{&in.value, in.position}; }
};
template <>
struct Parameter<OptionalStr> {
  static Result<OptionalStr> from(const Argument& in) {
    return OptionalStr{in.value.is_missing() ? nullptr : TRY(object<const Str>(in))};
  }
};

}  // namespace binder
}  // namespace cloche
