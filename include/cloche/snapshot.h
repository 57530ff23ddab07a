// What Session::dump() and Session::load() take and give. docs/snapshots.md has the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cloche::api {

// Why a session could not be saved or loaded.
struct SnapshotError {
  enum class Kind : uint8_t {
    Damaged,      // not a snapshot, truncated, altered or unsound
    Newer,        // written by a later release
    Key,          // the key is wrong, missing or not expected
    MissingTool,  // a call is open whose tool was not given
    Limit,        // a limit, an interrupt or the process's memory ended the work
  };

  Kind kind = Kind::Damaged;
  std::string message;
};

struct DumpOptions {
  // Authenticates the snapshot with HMAC-SHA-256. It is not encrypted.
  std::optional<std::string_view> key = {};
  // The host's own bytes, which are checked with the rest and handed back by load().
  std::string_view annex = {};
};

struct Dumped {
  std::string bytes;
  // The variables that held handles, at any depth. In a loaded session, passing such a handle to
  // the host raises an error.
  std::vector<std::string> dropped;
  std::optional<SnapshotError> error;  // if so, there are no bytes
};

}  // namespace cloche::api
