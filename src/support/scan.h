// Metered skipping of a run of bytes, for readers and writers of text formats.
#pragma once

#include <string_view>

#include "support/meter.h"

namespace cloche {

// A set of bytes that answers with one load.
class ByteTable {
 public:
  template <class Predicate>
  explicit constexpr ByteTable(Predicate is_member) {
    for (unsigned byte = 0; byte < 256; ++byte) members_[byte] = is_member(byte);
  }

  constexpr bool operator()(char byte) const { return members_[static_cast<uint8_t>(byte)]; }

 private:
  bool members_[256] = {};
};

// The offset of the first byte from `at` on that is not `wanted`, or the size of `text`.
template <class Predicate>
[[gnu::always_inline]] inline Result<size_t> skip_while(Meter& meter, std::string_view text,
                                                        size_t at, const Predicate& wanted) {
  constexpr size_t kPiece = 1 << 14;
  constexpr size_t kBytesPerStep = 4;
  for (;;) {
    size_t start = at;
    size_t limit = text.size() - at > kPiece ? at + kPiece : text.size();
    while (at < limit && wanted(text[at])) ++at;
    meter.spend((at - start) / kBytesPerStep);
    if (at - start < kPiece) [[likely]]
      return at;
    TRY(meter.charge());
  }
}

}  // namespace cloche
