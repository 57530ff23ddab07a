// The callbacks that wasm/src/engine.ts gives the module, and the layouts that it relies on.
#include <cloche.h>

#define IMPORTED(name) __attribute__((import_module("cloche"), import_name(#name))) host_##name

extern "C" {

void IMPORTED(print)(int stream, const char* text, size_t size);
cloche_poll IMPORTED(poll)();
// Milliseconds, as JavaScript has them.
double IMPORTED(monotonic)();
double IMPORTED(now)();
void IMPORTED(entropy)(char* bytes, size_t size);
size_t IMPORTED(time_zone)(const char* name, size_t size, char* data, size_t room);

CLOCHE_API const cloche_host* cloche_imported_host() {
  static constexpr cloche_host kHost = {
      .context = nullptr,
      .print = [](void*, int stream, const char* text,
                  size_t size) { host_print(stream, text, size); },
      .poll = [](void*, int64_t) { return host_poll(); },
      .monotonic = [](void*) { return static_cast<int64_t>(host_monotonic() * 1e6); },
      .now = [](void*) { return static_cast<int64_t>(host_now()) * 1'000'000; },
      .entropy = [](void*, char* bytes, size_t size) { host_entropy(bytes, size); },
      .time_zone = [](void*, const char* name, size_t size, char* data,
                      size_t room) { return host_time_zone(name, size, data, room); },
  };
  return &kHost;
}
}

#ifdef __wasm32__
static_assert(CLOCHE_ABI == 1);
static_assert(sizeof(cloche_node) == 16 && offsetof(cloche_node, integer) == 8);
static_assert(sizeof(cloche_limits) == 56);
static_assert(sizeof(cloche_tool) == 12);
static_assert(sizeof(cloche_options) == 28);
static_assert(sizeof(cloche_report) == 80 && offsetof(cloche_report, line) == 48);
static_assert(sizeof(cloche_call) == 24 && offsetof(cloche_call, args) == 16);
#endif
