// Metering for loops that spend a nanosecond or so on each byte.
#pragma once

#include <string_view>

#include "support/meter.h"

namespace cloche {

// Calls `work(piece)`, which gives a Status, on successive pieces of `bytes`, and charges for each
// beforehand. The size of every piece but the last is a multiple of 3.
template <class Work>
Status in_pieces(Meter& meter, std::string_view bytes, Work work) {
  constexpr size_t kPieceSize = 3072;
  while (!bytes.empty()) {
    std::string_view piece = bytes.substr(0, kPieceSize);
    bytes.remove_prefix(piece.size());
    TRY(meter.charge(piece.size() / 2 + 1));
    TRY(work(piece));
  }
  return {};
}

}  // namespace cloche
