// The engine's Host, over a caller's callbacks.
#pragma once

#include <cloche.h>

#include <string>
#include <vector>

#include "cloche/system_host.h"

namespace cloche::c {

#ifdef __wasm__
// WebAssembly has no system to fall back on, so its host gives every callback.
class FallbackHost : public api::Host {
 public:
  void print(api::Stream /*stream*/, std::string_view /*text*/) override { __builtin_trap(); }
  int64_t monotonic() override { __builtin_trap(); }
  int64_t now() override { __builtin_trap(); }
  void entropy(std::span<char> /*bytes*/) override { __builtin_trap(); }
};
#else
using FallbackHost = api::SystemHost;
#endif

class CallbackHost final : public FallbackHost {
 public:
  void print(api::Stream stream, std::string_view text) override {
    if (callbacks.print == nullptr) return FallbackHost::print(stream, text);
    callbacks.print(callbacks.context, stream == api::Stream::Stdout ? 1 : 2, text.data(),
                    text.size());
  }

  int64_t monotonic() override {
    return callbacks.monotonic != nullptr ? callbacks.monotonic(callbacks.context)
                                          : FallbackHost::monotonic();
  }

  int64_t now() override {
    return callbacks.now != nullptr ? callbacks.now(callbacks.context) : FallbackHost::now();
  }

  void entropy(std::span<char> bytes) override {
    if (callbacks.entropy == nullptr) return FallbackHost::entropy(bytes);
    callbacks.entropy(callbacks.context, bytes.data(), bytes.size());
  }

  std::string time_zone(std::string_view name) override {
    if (callbacks.time_zone == nullptr) return FallbackHost::time_zone(name);
    constexpr size_t kUsualRoom = 8192;
    std::string data;
    size_t size = kUsualRoom;
    while (size > data.size()) {
      data.resize(size);
      size = callbacks.time_zone(callbacks.context, name.data(), name.size(), data.data(), size);
    }
    data.resize(size);
    return data;
  }

  std::string describe_tool(size_t tool) override { return tool < help.size() ? help[tool] : ""; }

  Poll poll(int64_t monotonic) override {
    if (callbacks.poll == nullptr) return Poll::Continue;
    cloche_poll wish = callbacks.poll(callbacks.context, monotonic);
    if (wish == CLOCHE_CONTINUE) return Poll::Continue;
    return wish == CLOCHE_YIELD ? Poll::Yield : Poll::Interrupt;
  }

  cloche_host callbacks = {};
  std::vector<std::string> help;  // by tool
};

}  // namespace cloche::c
