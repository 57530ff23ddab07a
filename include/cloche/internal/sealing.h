// For the Python package, which holds the key while a worker that it distrusts dumps and loads.
// This folder is not installed, and is no part of the API.
#pragma once

#include "cloche/snapshot.h"

namespace cloche::internal {

struct Opened {
  std::string_view annex;  // part of the bytes
  std::optional<api::SnapshotError> error;
};

// These two make every check that Session::load() makes before it reads the session itself, which
// they leave unread.
Opened open_snapshot(std::string_view bytes, std::optional<std::string_view> key = {});
// The same session under the key and annex of `options`.
api::Dumped reseal_snapshot(std::string_view bytes, std::optional<std::string_view> old_key,
                            const api::DumpOptions& options);

}  // namespace cloche::internal
