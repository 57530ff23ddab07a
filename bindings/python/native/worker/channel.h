// The worker's end of the channel. When the host has gone, these end the process.
#pragma once

#include "../isolation/wire.h"

namespace cloche::python {

// Sends `out` as a frame, and empties it.
void send_frame(Writer& out);
Frame receive_frame();
bool has_frame_waiting();

}  // namespace cloche::python
