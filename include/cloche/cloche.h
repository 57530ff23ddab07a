// cloche, a sandboxed Python interpreter. This is the one header to include; docs/cpp.md is the
// manual. Nothing here throws.
#pragma once

#include "cloche/program.h"
#include "cloche/session.h"
#include "cloche/system_host.h"

namespace cloche {

// The public names have a namespace of their own, since the engine has a Value and a Program too.
using namespace api;

}  // namespace cloche
