// _text: the parsers and codecs under the library's Python code for text.
#include "builtins/types/strings/encoding.h"
#include "builtins/types/strings/formatting.h"
#include "support/codec.h"

namespace cloche {
namespace {

Result<Value> encoding_name(Vm& vm, const Str& name) {
  const codec::Encoding* encoding = codec::find_encoding(name.view());
  if (encoding == nullptr) return Value::none();
  return Str::make(vm, encoding->name);
}

bool is_builtin_handler(Vm&, const Str& name) {
  return codec::find_handler(name.view()) != codec::Handler::Unknown;
}

Result<Str*> decode(Vm& vm, BytesLike bytes, const Str& encoding, const Str& errors) {
  return decode_bytes(vm, bytes, &encoding, &errors);
}

constexpr Member kMembers[] = {
    function<percent_requests>("percent_requests(pattern, values, /)"),
    function<percent_finish>("percent_finish(pattern, answers, /)"),
    function<parse_braces>("parse_braces(pattern, /)"),
    function<parse_field_name>("parse_field_name(name, /)"),
    function<encoding_name>("encoding_name(name, /)"),
    function<is_builtin_handler>("is_builtin_handler(name, /)"),
    function<encode_text>("encode(text, encoding, errors, /)"),
    function<decode>("decode(data, encoding, errors, /)"),
};

}  // namespace

extern constinit const ModuleSpec kTextPrimitivesModule{.name = "_text", .members = kMembers};

}  // namespace cloche
