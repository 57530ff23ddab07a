// The str type: its constructor, and the methods that it does not share with bytes.
#include "builtins/types/strings/encoding.h"
#include "builtins/types/strings/formatting.h"
#include "builtins/types/strings/reshaping.h"
#include "support/escape.h"

namespace cloche {
namespace {

Outcome str_new(Vm& vm, Value object, OptionalStr encoding, OptionalStr errors) {
  if (object.is_missing()) return ""_s;
  if (encoding.text == nullptr && errors.text == nullptr) return to_str(vm, object);
  std::string_view bytes;
  if (get_bytes(object, bytes)) return decode_with_registry(vm, bytes, encoding.text, errors.text);
  TRY(check_codec_names(vm, encoding.text, errors.text));
  if (unwrap(object).is<Str>()) return vm.raise(Exc::TypeError, "decoding str is not supported");
  return vm.raise(Exc::TypeError, "decoding to str: need a bytes-like object, {} found",
                  vm.type_of(object));
}

Value str_str(Vm&, const Str& self) { return &self; }

Result<Tuple*> str_getnewargs(Vm& vm, const Str& self) { return Tuple::of(vm, {&self}); }

Result<Str*> str_repr(Vm& vm, const Str& self) {
  Text out(vm.meter());
  TRY(append_quoted(out, self.view()));
  return Str::make(vm, out.view());
}

Result<int64_t> str_hash(Vm& vm, const Str& self) { return hash(vm, &self); }

// With no spec, an instance of a subclass is formatted by its own __str__.
Outcome str_format_self(Vm& vm, Value self, const Str& spec) {
  if (!unwrap(self).is<Str>()) {
    return raise_misapplied(vm, *"__format__"_s, "str", self);
  }
  if (spec.size == 0) return to_str(vm, self);
  Text out(vm.meter());
  TRY(write_formatted_str(vm, out, self, spec.view()));
  return Str::make(vm, out.view());
}

Outcome str_encode(Vm& vm, const Str& self, OptionalStr encoding, OptionalStr errors) {
  return encode_with_registry(vm, self, encoding.text, errors.text);
}

Result<bool> str_isprintable(Vm& vm, Subject self) {
  return self.length == 0 || TRY(consists_of<unicode::kPrintable>(vm, self));
}

Result<bool> str_isidentifier(Vm& vm, Subject self) {
  size_t at = 0;
  return TRY(consists_of<unicode::kIdentifierContinue>(vm, self)) &&
         self.has_any(self.next(at), unicode::kIdentifierStart);
}

Value first_code_point(const Str& text) {
  size_t at = 0;
  return Value::small_int(utf8::next(text.view(), at));
}

Result<Dict*> table_from_dict(Vm& vm, Value source) {
  const Dict* mapping = source.as<Dict>();
  if (mapping == nullptr)
    return vm.raise(Exc::TypeError, "if you give only one argument to maketrans it must be a dict");
  Dict* table = TRY(Dict::make(vm, mapping->size()));
  for (const Dict::Entry& entry : *mapping) {
    TRY(vm.charge());
    Value key = unwrap(entry.key);
    if (const Str* text = key.as<Str>()) {
      if (text->length != 1)
        return vm.raise(Exc::ValueError, "string keys in translatetable must be of length 1");
      key = first_code_point(*text);
    } else if (!is_int(key) && !key.is_bool()) {
      return vm.raise(Exc::TypeError, "keys in translate table mustbe strings or integers");
    }
    TRY(table->set(vm, key, entry.value));
  }
  return table;
}

Result<Dict*> str_maketrans(Vm& vm, Value first, OptionalStr second, OptionalStr third) {
  if (second.text == nullptr) return table_from_dict(vm, first);
  const Str* from = unwrap(first).as<Str>();
  if (from == nullptr) {
    return vm.raise(Exc::TypeError,
                    "first maketrans argument must be a string if there is a second argument");
  }
  if (from->length != second.text->length)
    return vm.raise(Exc::ValueError, "the first two maketrans arguments must have equal length");
  Dict* table = TRY(Dict::make(vm));
  for (size_t at = 0, other = 0; at < from->size;) {
    TRY(vm.charge());
    TRY(table->set(vm, Value::small_int(utf8::next(from->view(), at)),
                   Value::small_int(utf8::next(second.text->view(), other))));
  }
  for (size_t at = 0; third.text != nullptr && at < third.text->size;) {
    TRY(vm.charge());
    TRY(table->set(vm, Value::small_int(utf8::next(third.text->view(), at)), Value::none()));
  }
  return table;
}

Status write_translation(Vm& vm, Text& out, Value translation) {
  if (translation.is_none()) return {};
  if (const Str* text = translation.as<Str>()) {
    TRY(vm.charge_bytes(text->size));
    return out.add(text->view());
  }
  if (!is_int(translation) && !translation.is_bool())
    return vm.raise(Exc::TypeError, "character mapping must return integer, None or str");
  int64_t point = translation.is_small_int() ? translation.as_small_int()
                                             : TRY(to_clamped_int64(vm, translation));
  if (point < 0 || point > utf8::kMaxCodePoint)
    return vm.raise(Exc::ValueError, "character mapping must be in range(0x110000)");
  return point < 0x80 ? out.add(static_cast<char>(point))
                      : utf8::append(out, static_cast<char32_t>(point));
}

Result<Str*> str_translate(Vm& vm, const Str& self, Value mapping) {
  const Dict* table = mapping.as<Dict>();
  if (table == nullptr) return vm.needs_guest();
  Value ascii_translations[128];
  // Reading a small table whole is cheaper than probing it for each distinct character.
  bool knows_ascii = table->entries().size() <= size_t{self.size} * 4;
  if (knows_ascii) {
    for (const Dict::Entry& entry : *table) {
      TRY(vm.charge());
      knows_ascii &= entry.key.is_small_int();
      auto point = static_cast<uint64_t>(entry.key.as_small_int());
      if (knows_ascii && point < 0x80) ascii_translations[point] = unwrap(entry.value);
    }
  }
  Text out(vm.meter());
  for (size_t at = 0; at < self.size;) {
    TRY(vm.charge());
    char32_t point = utf8::next(self.view(), at);
    Value translation = point < 0x80 ? ascii_translations[point] : Value();
    if (translation.is_empty() && knows_ascii && point < 0x80) {
      TRY(out.add(static_cast<char>(point)));
      continue;
    }
    if (translation.is_empty()) {
      Dict::Entry* entry = TRY(table->find(vm, Value::small_int(point)));
      translation = entry != nullptr ? unwrap(entry->value) : Value::small_int(point);
      if (point < 0x80) ascii_translations[point] = translation;
    }
    TRY(write_translation(vm, out, translation));
  }
  return Str::make(vm, out.view());
}

constexpr Member kMembers[] = {
    constructor<str_new>("str(object=?, encoding=?, errors=?)"),
    include(kStringOperators),
    include(kStringSearching),
    include(kStringSplitting),
    include(kStringReshaping),
    method<str_str>("__str__(self, /)"),
    method<str_repr>("__repr__(self, /)"),
    method<str_getnewargs>("__getnewargs__(self, /)"),
    method<str_hash>("__hash__(self, /)"),
    method<str_format_self>("__format__(self, format_spec, /)"),
    method<brace_format>("format(self, /, *args, **kwargs)")
        .or_else("_prelude.text.format_arguments"_library),
    method<brace_format_map>("format_map(self, mapping, /)")
        .or_else("_prelude.text.format_mapping"_library),
    method<replace_matches>("replace(self, old, new, /, count=-1)"),
    method<str_encode>("encode(self, /, encoding=?, errors=?)"),
    method<recased<Recasing::Fold>>("casefold(self, /)"),
    method<consists_of<unicode::kDecimal>>("isdecimal(self, /)"),
    method<consists_of<unicode::kNumeric>>("isnumeric(self, /)"),
    method<str_isprintable>("isprintable(self, /)"),
    method<str_isidentifier>("isidentifier(self, /)"),
    function<str_maketrans>("maketrans(x, y=?, z=?, /)"),
    method<str_translate>("translate(self, table, /)").or_else("_prelude.text.translate"_library),
};

}  // namespace

constinit const TypeSpec kStrType{
    .name = "str",
    .members = kMembers,
    .subclassable = true,
    .doc = "str(object) or str(bytes, encoding, errors): immutable Unicode text."};

}  // namespace cloche
