#pragma once

#include "vm/library.h"

namespace cloche {

struct ByteArray : Native {
  static const TypeSpec kType;

  Buffer<char> content;

  static Result<ByteArray*> make(Vm& vm, std::string_view bytes = {});

  // Good until the array changes size.
  std::string_view bytes() const { return {content.empty() ? "" : content.data(), content.size()}; }
  void fields(auto& visit) { visit(content); }
};

// A str, bytes or bytearray, as against other objects that hold bytes.
inline bool is_string(Value value) {
  value = unwrap(value);
  return value.is<Str>() || value.is<Bytes>() || value.is<ByteArray>();
}

// Replaces `count` bytes from `start` on. `bytes` may be the whole of `content`.
Status splice_bytes(Vm& vm, Buffer<char>& content, size_t start, size_t count,
                    std::string_view bytes);

}  // namespace cloche
