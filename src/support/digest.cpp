#include "support/digest.h"

#include <algorithm>
#include <cstring>

#include "support/digest_rounds.h"
#include "support/pieces.h"

namespace cloche {
namespace {

using namespace digest_rounds;
using Algorithm = Digest::Algorithm;

enum class Family : uint8_t { Md5, Sha1, Sha2, Keccak, Blake2 };

struct Traits {
  std::string_view name;
  Family family;
  uint8_t word_size;
  uint8_t block_size;
  uint8_t size;
};

// In the order of Algorithm.
constexpr Traits kTraits[] = {
    {"md5", Family::Md5, 4, 64, 16},          {"sha1", Family::Sha1, 4, 64, 20},
    {"sha224", Family::Sha2, 4, 64, 28},      {"sha256", Family::Sha2, 4, 64, 32},
    {"sha384", Family::Sha2, 8, 128, 48},     {"sha512", Family::Sha2, 8, 128, 64},
    {"sha512_224", Family::Sha2, 8, 128, 28}, {"sha512_256", Family::Sha2, 8, 128, 32},
    {"sha3_224", Family::Keccak, 8, 144, 28}, {"sha3_256", Family::Keccak, 8, 136, 32},
    {"sha3_384", Family::Keccak, 8, 104, 48}, {"sha3_512", Family::Keccak, 8, 72, 64},
    {"shake_128", Family::Keccak, 8, 168, 0}, {"shake_256", Family::Keccak, 8, 136, 0},
    {"blake2b", Family::Blake2, 8, 128, 64},  {"blake2s", Family::Blake2, 4, 64, 32},
};

const Traits& traits_of(Algorithm algorithm) {
  return kTraits[static_cast<size_t>(algorithm) % std::size(kTraits)];
}

// How much of `block` is in use.
size_t waiting(const Digest& digest) {
  return digest.length == 0 ? 0
                            : static_cast<size_t>((digest.length - 1) % digest.block_size() + 1);
}

void compress(Digest& digest, bool is_last = false) {
  const Traits& traits = traits_of(digest.algorithm);
  bool is_wide = traits.word_size == 8;
  switch (traits.family) {
    case Family::Md5:
      return md5(digest.words, digest.block);
    case Family::Sha1:
      return sha1(digest.words, digest.block);
    case Family::Sha2:
      return (is_wide ? sha2<uint64_t> : sha2<uint32_t>)(digest.words, digest.block);
    case Family::Keccak:
      return keccak(digest.words, digest.block, traits.block_size);
    case Family::Blake2:
      return (is_wide ? blake2<uint64_t> : blake2<uint32_t>)(digest.words, digest.block,
                                                             digest.length, is_last,
                                                             digest.is_last_node);
  }
}

void absorb(Digest& digest, std::string_view bytes) {
  size_t block_size = digest.block_size();
  for (size_t used = waiting(digest); !bytes.empty(); used = block_size) {
    if (used == block_size) {
      compress(digest);
      used = 0;
    }
    size_t taken = std::min(block_size - used, bytes.size());
    std::memcpy(digest.block + used, bytes.data(), taken);
    digest.length += taken;
    bytes.remove_prefix(taken);
  }
}

// Pads the message and compresses what is left of it.
void close(Digest& digest) {
  const Traits& traits = traits_of(digest.algorithm);
  size_t used = waiting(digest);
  std::memset(digest.block + used, 0, traits.block_size - used);
  auto make_room = [&](size_t wanted) {
    if (used + wanted <= traits.block_size) return;
    compress(digest);
    std::memset(digest.block, 0, traits.block_size);
    used = 0;
  };
  uint8_t* end = digest.block + traits.block_size;
  if (traits.family == Family::Keccak) {
    make_room(1);
    digest.block[used] = traits.size == 0 ? 0x1F : 0x06;
    end[-1] |= 0x80;
  } else if (traits.family != Family::Blake2) {
    make_room(1);
    digest.block[used++] = 0x80;
    make_room(2 * size_t{traits.word_size});
    for (int i = 0; i < 8; ++i) {
      end[traits.family == Family::Md5 ? i - 8 : -1 - i] =
          static_cast<uint8_t>(digest.length * 8 >> 8 * i);
    }
  }
  compress(digest, true);
}

Digest blank(Algorithm algorithm) {
  Digest digest{};
  digest.algorithm = algorithm;
  digest.output_size = traits_of(algorithm).size;
  return digest;
}

void start_from_square_roots(Digest& digest) {
  bool is_wide = traits_of(digest.algorithm).word_size == 8;
  for (size_t i = 0; i < 8; ++i) digest.words[i] = kSquareRoots[i] >> (is_wide ? 0 : 32);
}

// SHA-512/t starts from a digest of its own title.
void start_from_title(Digest& digest, std::string_view title) {
  for (size_t i = 0; i < 8; ++i) digest.words[i] = kSquareRoots[i] ^ 0xA5A5A5A5A5A5A5A5;
  absorb(digest, title);
  close(digest);
  digest.length = 0;
}

}  // namespace

std::optional<Algorithm> Digest::find(std::string_view name) {
  for (const Traits& traits : kTraits) {
    if (traits.name == name) return static_cast<Algorithm>(&traits - kTraits);
  }
  return std::nullopt;
}

Digest Digest::start(Algorithm algorithm) {
  static constexpr uint32_t kCounting[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476,
                                           0xC3D2E1F0};
  Digest digest = blank(algorithm);
  switch (algorithm) {
    case Algorithm::Md5:
    case Algorithm::Sha1:
      std::copy_n(kCounting, 5, digest.words);
      break;
    case Algorithm::Sha256:
    case Algorithm::Sha512:
      start_from_square_roots(digest);
      break;
    case Algorithm::Sha224:
    case Algorithm::Sha384:
      std::copy_n(kSquareRoots + 8, 8, digest.words);
      break;
    case Algorithm::Sha512_224:
      start_from_title(digest, "SHA-512/224");
      break;
    case Algorithm::Sha512_256:
      start_from_title(digest, "SHA-512/256");
      break;
    case Algorithm::Blake2b:
    case Algorithm::Blake2s: {
      const char sequential[] = {static_cast<char>(digest.output_size), 0, 1, 1};
      return start_blake2(algorithm, {sequential, sizeof(sequential)}, false);
    }
    default:
      break;
  }
  return digest;
}

Digest Digest::start_blake2(Algorithm algorithm, std::string_view parameters, bool is_last_node) {
  Digest digest = blank(algorithm);
  start_from_square_roots(digest);
  size_t word_size = traits_of(algorithm).word_size;
  for (size_t i = 0; i < std::min(parameters.size(), 8 * word_size); ++i) {
    digest.words[i / word_size] ^= uint64_t{static_cast<uint8_t>(parameters[i])}
                                   << i % word_size * 8;
  }
  if (!parameters.empty()) digest.output_size = static_cast<uint8_t>(parameters[0]);
  digest.is_last_node = is_last_node;
  return digest;
}

std::string_view Digest::name() const { return traits_of(algorithm).name; }
size_t Digest::block_size() const { return traits_of(algorithm).block_size; }
size_t Digest::size() const { return std::min(output_size, traits_of(algorithm).size); }

Status Digest::update(Meter& meter, std::string_view bytes) {
  return in_pieces(meter, bytes, [&](std::string_view piece) {
    absorb(*this, piece);
    return Status{};
  });
}

Status Digest::finish(Meter& meter, std::span<char> out) const {
  const Traits& traits = traits_of(algorithm);
  bool is_big_endian = traits.family == Family::Sha1 || traits.family == Family::Sha2;
  size_t word_size = traits.word_size;
  Digest closed = *this;
  close(closed);
  while (true) {
    TRY(meter.charge(traits.block_size / 2));
    size_t count = std::min<size_t>(out.size(), traits.block_size);
    for (size_t i = 0, word = 0; i < count; ++word) {
      for (size_t byte = 0; byte < word_size && i < count; ++byte) {
        out[i++] = static_cast<char>(closed.words[word] >>
                                     8 * (is_big_endian ? word_size - 1 - byte : byte));
      }
    }
    out = out.subspan(count);
    if (out.empty()) return {};
    keccak(closed.words, nullptr, 0);
  }
}

}  // namespace cloche
