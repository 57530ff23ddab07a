// What surrounds the object graph: the header, the host's annex, the tag and the checksum.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "snapshot/format.h"

namespace cloche::snapshot {

using Key = std::optional<std::string_view>;

struct Contents {
  uint16_t format = kFormat;
  uint16_t edition = kEdition;
  std::string_view annex;
  std::string_view graph;
};

struct Refusal {
  enum class Kind : uint8_t { Damaged, Newer, Key };

  Kind kind;
  std::string message;
};

std::string seal(const Contents& contents, Key key);
// Sets `contents` to views of `bytes`, unless it gives a reason not to.
std::optional<Refusal> unseal(std::string_view bytes, Key key, Contents& contents);

}  // namespace cloche::snapshot
