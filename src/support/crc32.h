#pragma once

#include <cstdint>
#include <string_view>

namespace cloche {

// The CRC-32 of zlib and PNG. `earlier` is that of the bytes before these.
uint32_t crc32_of(std::string_view bytes, uint32_t earlier = 0);

}  // namespace cloche
