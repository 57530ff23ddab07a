#include "builtins/modules/re/objects.h"

#include <algorithm>

#include "support/utf8.h"

namespace cloche::re {
namespace {

// As repr() quotes a str, or as ascii() quotes Latin-1 text.
Status write_name(Vm& vm, Text& out, std::string_view name, bool is_str) {
  if (is_str) return write_repr(vm, out, TRY(Str::make(vm, name)));
  Text literal(vm.meter());
  TRY(write_repr(vm, literal, TRY(Bytes::make(vm, name))));
  return out.add(literal.view().substr(1));
}

Value itself_deeply(Vm&, Value self, Value /*memo*/) { return self; }

constexpr Member kCopyMembers[] = {
    method<itself>("__copy__(self, /)"),
    method<itself_deeply>("__deepcopy__(self, memo, /)"),
};

}  // namespace

constinit const Members kCopiedAsItself = kCopyMembers;

bool Subject::read(Value value, Subject& subject) {
  subject.str = unwrap(value).as<Str>();
  if (subject.str == nullptr) return get_bytes(value, subject.bytes);
  subject.bytes = subject.str->view();
  return true;
}

Result<Subject> Subject::of_other(Vm& vm, Value string) {
  Subject subject;
  if (!read(string, subject)) {
    return vm.raise(Exc::TypeError, "expected string or bytes-like object, got '{}'",
                    vm.type_of(string));
  }
  if (subject.bytes.size() > Chars::kMaxSize) return vm.meter().stop(Stop::Memory);
  return subject;
}

Result<Subject> Subject::of_source(Vm& vm, Value source) {
  Subject subject;
  if (read(source, subject)) return subject;
  return vm.raise(Exc::TypeError, "decoding to str: need a bytes-like object, {} found",
                  vm.type_of(source));
}

Result<size_t> Subject::offset_of(Vm& vm, size_t index) const {
  if (index >= length()) return bytes.size();
  return index == 0 || length() == bytes.size() ? index : str->offset_of(vm, index);
}

Result<size_t> Subject::index_at(Vm& vm, size_t offset) const {
  return length() == bytes.size() ? offset : str->index_at(vm, std::min(offset, bytes.size()));
}

Result<Value> Subject::slice(Vm& vm, size_t start, size_t end) const {
  end = std::min(end, bytes.size());
  start = std::min(start, end);
  if (str != nullptr) return str->substring(vm, start, end);
  return Bytes::make(vm, bytes.substr(start, end - start));
}

Result<Value> Subject::make_alike(Vm& vm, std::string_view text) const {
  if (str != nullptr) return Str::make(vm, text);
  return Bytes::make(vm, text);
}

Failure Subject::refuse_piece(Vm& vm, MessagePart type_name, size_t index) const {
  return vm.raise(Exc::TypeError, "sequence item {}: expected {}, {} found", index,
                  str != nullptr ? "str instance" : "a bytes-like object", type_name);
}

Status write_shortened_repr(Vm& vm, Text& out, Value value, size_t most) {
  size_t end = out.size();
  TRY(write_repr(vm, out, unwrap(value)));
  for (; most > 0 && end < out.size(); --most) utf8::next(out.view(), end);
  out.truncate(end);
  return {};
}

Result<const regex::Regex*> compiled(Vm& vm, const Pattern& pattern) {
  Value source = unwrap(pattern.source);
  const Chars* chars = source.as<Str>();
  regex::Alphabet alphabet = chars != nullptr ? regex::Alphabet::Str : regex::Alphabet::Bytes;
  if (chars == nullptr) chars = source.as<Bytes>();
  if (chars == nullptr) {
    return vm.raise(Exc::TypeError, "first argument must be string or compiled pattern");
  }
  if (chars->known_hash == 0) TRY(vm.charge_bytes(chars->size));
  regex::Cache* cache = TRY(vm.extension<regex::Cache>());
  regex::Fault fault(vm.meter());
  Result<const regex::Regex*> regex =
      cache->get({chars->view(), pattern.flags, alphabet}, chars->hash(), fault);
  return regex.ok() ? regex : refuse(vm, fault, pattern.source);
}

Failure refuse(Vm& vm, const regex::Fault& fault, Value source) {
  using Kind = regex::Fault::Kind;
  if (fault.kind == Kind::None) return {};
  Text message(vm.meter());
  TRY(message.add(fault.message.view().substr(0, fault.name_at)));
  if (!fault.name.empty()) TRY(write_name(vm, message, fault.name, unwrap(source).is<Str>()));
  TRY(message.add(fault.message.view().substr(fault.name_at)));
  if (fault.kind != Kind::PatternError) {
    Exc type = fault.kind == Kind::OverflowError ? Exc::OverflowError
               : fault.kind == Kind::IndexError  ? Exc::IndexError
                                                 : Exc::ValueError;
    return vm.raise(type, "{}", message.view());
  }
  // PatternError has an __init__, so only guest code can make one.
  Value position =
      fault.position ? Value::small_int(static_cast<int64_t>(*fault.position)) : Value::none();
  Tuple* details = TRY(Tuple::of(vm, {TRY(Str::make(vm, message.view())), position}));
  return vm.needs_conversion(source, &"_prelude.regex.refuse"_library, details);
}

}  // namespace cloche::re
