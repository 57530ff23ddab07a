#include "channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace cloche::python {

namespace {

size_t moved(ssize_t size) {
  if (size > 0) return static_cast<size_t>(size);
  if (size == 0 || (errno != EINTR && errno != EAGAIN)) _exit(0);
  return 0;
}

void fill(char* into, size_t size) {
  for (size_t filled = 0; filled < size;) {
    filled += moved(recv(kChannel, into + filled, size - filled, 0));
  }
}

}  // namespace

void send_frame(Writer& out) {
  for (std::string_view rest = out.frame(); !rest.empty();) {
    rest.remove_prefix(moved(send(kChannel, rest.data(), rest.size(), MSG_NOSIGNAL)));
  }
  out.clear();
}

Frame receive_frame() {
  uint64_t size = 0;
  fill(reinterpret_cast<char*>(&size), sizeof size);
  Frame frame{std::unique_ptr<char[]>(new char[size]), size};
  fill(frame.data.get(), size);
  return frame;
}

bool has_frame_waiting() {
  char byte = 0;
  return moved(recv(kChannel, &byte, 1, MSG_PEEK | MSG_DONTWAIT)) > 0;
}

}  // namespace cloche::python
