// Message digests: MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4), SHA-3 and SHAKE (FIPS 202), and
// BLAKE2 (RFC 7693).
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "support/meter.h"

namespace cloche {

// A digest under way. It is plain data: a copy goes on independently, and no content of its fields
// makes an operation unsafe.
struct Digest {
  enum class Algorithm : uint8_t {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    Sha512_224,
    Sha512_256,
    Sha3_224,
    Sha3_256,
    Sha3_384,
    Sha3_512,
    Shake128,
    Shake256,
    Blake2b,
    Blake2s,
  };
  static constexpr size_t kMaxSize = 64;
  static constexpr size_t kMaxBlockSize = 168;

  // `name` is spelled as name() spells it.
  static std::optional<Algorithm> find(std::string_view name);
  static Digest start(Algorithm algorithm);
  // `parameters` is BLAKE2's parameter block. A key goes through update(), padded to a block.
  static Digest start_blake2(Algorithm algorithm, std::string_view parameters, bool is_last_node);

  std::string_view name() const;
  size_t block_size() const;
  // At most kMaxSize. It is 0 for SHAKE, whose output has any length.
  size_t size() const;

  Status update(Meter& meter, std::string_view bytes);
  // Fills `out` with the digest of the bytes so far. Unless size() is 0, `out` is no larger than
  // it.
  Status finish(Meter& meter, std::span<char> out) const;

  void fields(auto& visit) {
    visit(std::span<uint64_t>(words), std::span<uint8_t>(block), length, algorithm, output_size,
          is_last_node);
  }

  uint64_t words[25];            // an algorithm with 32-bit words uses the low halves
  uint8_t block[kMaxBlockSize];  // the latest block, which waits even when it is full
  uint64_t length;
  Algorithm algorithm;
  uint8_t output_size;
  bool is_last_node;
};

}  // namespace cloche
