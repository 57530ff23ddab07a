#pragma once

#include "builtins/modules/host/exchange.h"

namespace cloche {

// Gives an open call its own copy of the containers among its arguments, as the host has read them.
// The script may go on to change those, and a loaded session must still show the same call.
Status keep_arguments(Vm& vm, ToolCall& call);

}  // namespace cloche
