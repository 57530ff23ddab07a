#include "cli/trimmer.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace cloche::cli {

#ifdef __GLIBC__

namespace {

uint64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
}

// Zero if the system does not say.
uint64_t resident_bytes() {
  std::FILE* file = std::fopen("/proc/self/statm", "re");
  if (file == nullptr) return 0;
  char line[64] = {};
  bool has_line = std::fgets(line, sizeof line, file) != nullptr;
  std::fclose(file);
  if (!has_line) return 0;
  char* second_field = nullptr;
  std::strtoull(line, &second_field, 10);
  return std::strtoull(second_field, nullptr, 10) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void Trimmer::poll(int64_t monotonic) {
  constexpr int64_t kInterval = 2'000'000;
  if (monotonic - looked_at_ < kInterval) return;
  looked_at_ = monotonic;
  // The peak is the cheaper one to ask for.
  if (peak_resident_bytes() <= memory_) return;
  uint64_t resident = resident_bytes();
  smallest_ = std::min(smallest_, resident);
  if (resident <= memory_ || resident - smallest_ < memory_ / 4) return;
  malloc_trim(0);
  smallest_ = resident_bytes();
}

#else

void Trimmer::poll(int64_t) {}

#endif

}  // namespace cloche::cli
