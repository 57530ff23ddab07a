#include "builtins/types/strings/encoding.h"

#include "support/codec.h"
#include "support/utf8.h"

namespace cloche {
namespace {

// Converts `input`, which is the content of `text` when encoding.
Status convert(Vm& vm, const Str* text, std::string_view input, const Str* encoding_name,
               const Str* errors, Text& out) {
  const codec::Encoding* encoding = encoding_name != nullptr
                                        ? codec::find_encoding(encoding_name->view())
                                        : &codec::default_encoding();
  if (encoding == nullptr) return vm.raise(Exc::LookupError, "unknown encoding: {}", encoding_name);
  codec::Handler handler =
      errors != nullptr ? codec::find_handler(errors->view()) : codec::Handler::Strict;
  bool encodes = text != nullptr;
  codec::Fault fault;
  if ((encodes ? codec::encode : codec::decode)(*encoding, input, handler, out, fault).ok())
    return {};
  if (fault.reason.empty()) return Failure{};

  if (handler == codec::Handler::Unknown)
    return vm.raise(Exc::LookupError, "unknown error handler name '{}'", errors);
  if (!encodes &&
      (handler == codec::Handler::XmlCharRefReplace || handler == codec::Handler::NameReplace))
    return vm.raise(Exc::TypeError,
                    "don't know how to handle UnicodeDecodeError in error callback");
  Value name = TRY(Str::make(vm, fault.encoding));
  Value object = encodes ? Value(text) : TRY(Bytes::make(vm, fault.object));
  Value reason = TRY(Str::make(vm, fault.reason));
  return vm.raise_with(encodes ? Exc::UnicodeEncodeError : Exc::UnicodeDecodeError,
                       {name, object, Value::small_int(static_cast<int64_t>(fault.start)),
                        Value::small_int(static_cast<int64_t>(fault.end)), reason});
}

Outcome ask_registry(Vm& vm, const LibraryName& function, Value input, const Str* encoding,
                     const Str* errors) {
  return vm.defer(function, {input, encoding != nullptr ? encoding : "utf-8"_s,
                             errors != nullptr ? errors : "strict"_s});
}

}  // namespace

Result<Bytes*> encode_text(Vm& vm, const Str& text, const Str* encoding, const Str* errors) {
  if (encoding == nullptr && text.is_ascii()) return Bytes::make(vm, text.view());
  Text out(vm.meter());
  TRY(convert(vm, &text, text.view(), encoding, errors, out));
  return Bytes::make(vm, out.view());
}

Result<Str*> decode_bytes(Vm& vm, std::string_view bytes, const Str* encoding, const Str* errors) {
  if (encoding == nullptr && utf8::is_ascii(bytes)) return Str::make(vm, bytes, bytes.size());
  Text out(vm.meter());
  TRY(convert(vm, nullptr, bytes, encoding, errors, out));
  return Str::make(vm, out.view());
}

Status check_codec_names(Vm& vm, const Str* encoding, const Str* errors) {
  for (const Str* name : {encoding, errors}) {
    if (name == nullptr) continue;
    if (TRY(encode_text(vm, *name))->view().find('\0') != std::string_view::npos) {
      return vm.raise(Exc::ValueError, "embedded null character");
    }
  }
  return {};
}

Outcome encode_with_registry(Vm& vm, const Str& text, const Str* encoding, const Str* errors) {
  Result<Bytes*> bytes = encode_text(vm, text, encoding, errors);
  if (bytes.ok() || !vm.catch_exception(Exc::LookupError)) return bytes;
  TRY(check_codec_names(vm, encoding, errors));
  return ask_registry(vm, "_codec_registry.encode_text"_library, &text, encoding, errors);
}

Outcome decode_with_registry(Vm& vm, std::string_view bytes, const Str* encoding,
                             const Str* errors) {
  Result<Str*> text = decode_bytes(vm, bytes, encoding, errors);
  if (text.ok() || !vm.catch_exception(Exc::LookupError)) return text;
  TRY(check_codec_names(vm, encoding, errors));
  if (bytes.empty()) return ""_s;
  return ask_registry(vm, "_codec_registry.decode_text"_library, TRY(Bytes::make(vm, bytes)),
                      encoding, errors);
}

}  // namespace cloche
