// Reads a builtin's signature. Signatures are our own constants, so a bad one is a bug.
#include <charconv>

#include "support/float_text.h"
#include "vm/internal.h"

namespace cloche {
namespace {

Outcome leave_to_prelude(Vm& vm, Value*, const Builtin&) { return vm.needs_guest(); }

Result<Value> read_quoted(Vm& vm, std::string_view text) {
  bool is_bytes = text.starts_with('b');
  text = text.substr(is_bytes ? 2 : 1);
  text.remove_suffix(1);
  Text plain(vm.meter());
  for (size_t i = 0; i < text.size(); ++i) {
    char byte = text[i];
    if (byte == '\\') {
      byte = text[++i];
      byte = byte == 'n' ? '\n' : byte == 'r' ? '\r' : byte == 't' ? '\t' : byte;
    }
    TRY(plain.add(byte));
  }
  if (is_bytes) return Bytes::make(vm, plain.view());
  return Str::make(vm, plain.view());
}

Result<Value> read_default(Vm& vm, std::string_view text) {
  if (text == "?") return Value::missing();
  if (text == "None") return Value::none();
  if (text == "True" || text == "False") return Value::boolean(text == "True");
  if (text == "()") return Tuple::empty();
  if (text.ends_with('\'')) return read_quoted(vm, text);
  const char* end = text.data() + text.size();
  int64_t integer = 0;
  if (std::from_chars(text.data(), end, integer).ptr == end) return make_int(vm, integer);
  double real = 0;
  CLOCHE_CHECK(float_text::parse(text, real));
  return make_float(vm, real);
}

// Takes the text up to the next comma outside quotes.
std::string_view take_parameter(std::string_view& list) {
  size_t end = 0;
  for (bool quoted = false; end < list.size() && (quoted || list[end] != ','); ++end) {
    if (list[end] == '\'') quoted = !quoted;
  }
  std::string_view parameter = list.substr(0, end);
  list.remove_prefix(end + 2 < list.size() ? end + 2 : list.size());
  return parameter;
}

Status read_parameters(Vm& vm, Builtin& builtin, std::string_view list) {
  bool past_star = false;
  while (!list.empty()) {
    std::string_view text = take_parameter(list);
    if (text == "/") {
      builtin.positional_only = builtin.positional;
      continue;
    }
    if (text.starts_with('*')) {
      past_star = true;
      if (text == "*") continue;
      (text.starts_with("**") ? builtin.has_star_keywords : builtin.has_star_args) = true;
    }
    size_t equals = text.find('=');
    Builtin::Parameter parameter{TRY(Str::make(vm, text.substr(0, equals))), {}};
    if (equals != text.npos) parameter.fallback = TRY(read_default(vm, text.substr(equals + 1)));
    if (text.starts_with('*')) {
      parameter.fallback = text.starts_with("**") ? Value::none() : Tuple::empty();
    }
    TRY(builtin.parameters.push(vm, parameter));
    if (past_star) continue;
    ++builtin.positional;
    if (parameter.fallback.is_empty()) builtin.required = builtin.positional;
  }
  return {};
}

}  // namespace

Result<Builtin*> make_builtin(Vm& vm, const Member& member) {
  Builtin* builtin = TRY(vm.make<Builtin>());
  builtin->leaf = member.leaf != nullptr ? member.leaf : leave_to_prelude;
  builtin->role = member.role;
  builtin->fallback = member.fallback;
  builtin->signature = member.signature;
  size_t open = member.signature.find('(');
  builtin->name = TRY(Str::make(vm, member.signature.substr(0, open)));
  std::string_view list = member.role == Member::Role::Setter ? "self, value, /" : "self, /";
  if (open != list.npos)
    list = member.signature.substr(open + 1, member.signature.size() - open - 2);
  TRY(builtin->parameters.reserve(vm, member.arity));
  TRY(read_parameters(vm, *builtin, list));
  CLOCHE_CHECK(builtin->parameters.size() <= Builtin::kMaxParameters);
  CLOCHE_CHECK(member.leaf == nullptr || builtin->parameters.size() == member.arity);
  return builtin;
}

}  // namespace cloche
