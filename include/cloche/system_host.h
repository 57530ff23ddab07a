// A Host over a POSIX system. It is all in this header so that the library makes no system call.
#pragma once

#include <sys/random.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "cloche/host.h"

namespace cloche::api {

// Prints to the process's own streams.
class SystemHost : public Host {
 public:
  void print(Stream stream, std::string_view text) override {
    if (stream == Stream::Stderr) std::fflush(stdout);
    std::fwrite(text.data(), 1, text.size(), stream == Stream::Stdout ? stdout : stderr);
  }

  int64_t monotonic() override { return read_clock(CLOCK_MONOTONIC); }
  int64_t now() override { return read_clock(CLOCK_REALTIME); }

  void entropy(std::span<char> bytes) override {
    constexpr size_t kLargestRequest = 256;
    while (!bytes.empty()) {
      size_t size = bytes.size() < kLargestRequest ? bytes.size() : kLargestRequest;
      // Going on would hand out predictable bytes as random ones.
      if (getentropy(bytes.data(), size) != 0) std::abort();
      bytes = bytes.subspan(size);
    }
  }

  std::string time_zone(std::string_view name) override {
    std::string data;
    std::FILE* file = std::fopen(std::string("/usr/share/zoneinfo/").append(name).c_str(), "rb");
    if (file == nullptr) return data;
    char piece[4096];
    while (size_t size = std::fread(piece, 1, sizeof piece, file)) data.append(piece, size);
    std::fclose(file);
    return data.starts_with("TZif") ? data : std::string();
  }

 private:
  static int64_t read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
  }
};

}  // namespace cloche::api
