// Encoding and decoding for builtins. A null name means UTF-8, or strict errors.
#pragma once

#include "vm/protocols.h"

namespace cloche {

// With the encodings and error handlers that are built in. Others raise LookupError.
Result<Bytes*> encode_text(Vm& vm, const Str& text, const Str* encoding = nullptr,
                           const Str* errors = nullptr);
Result<Str*> decode_bytes(Vm& vm, std::string_view bytes, const Str* encoding = nullptr,
                          const Str* errors = nullptr);

// Refuses a name with a surrogate or a NUL. Either may be null.
Status check_codec_names(Vm& vm, const Str* encoding, const Str* errors);

// As str.encode() and bytes.decode(), which also use what the script registered with `codecs`.
Outcome encode_with_registry(Vm& vm, const Str& text, const Str* encoding, const Str* errors);
Outcome decode_with_registry(Vm& vm, std::string_view bytes, const Str* encoding,
                             const Str* errors);

}  // namespace cloche
