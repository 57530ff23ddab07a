// The block functions behind Digest. Each mixes one block into the words of a state.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace cloche::digest_rounds {

// The fractional parts of the square roots of the first 16 primes.
inline constexpr uint64_t kSquareRoots[16] = {
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
    0xCBBB9D5DC1059ED8, 0x629A292A367CD507, 0x9159015A3070DD17, 0x152FECD8F70E5939,
    0x67332667FFC00B31, 0x8EB44A8768581511, 0xDB0C2E0D64F98FA7, 0x47B5481DBEFA4FA4,
};

// The fractional parts of the cube roots of the first 80 primes.
inline constexpr uint64_t kCubeRoots[80] = {
    0x428A2F98D728AE22, 0x7137449123EF65CD, 0xB5C0FBCFEC4D3B2F, 0xE9B5DBA58189DBBC,
    0x3956C25BF348B538, 0x59F111F1B605D019, 0x923F82A4AF194F9B, 0xAB1C5ED5DA6D8118,
    0xD807AA98A3030242, 0x12835B0145706FBE, 0x243185BE4EE4B28C, 0x550C7DC3D5FFB4E2,
    0x72BE5D74F27B896F, 0x80DEB1FE3B1696B1, 0x9BDC06A725C71235, 0xC19BF174CF692694,
    0xE49B69C19EF14AD2, 0xEFBE4786384F25E3, 0x0FC19DC68B8CD5B5, 0x240CA1CC77AC9C65,
    0x2DE92C6F592B0275, 0x4A7484AA6EA6E483, 0x5CB0A9DCBD41FBD4, 0x76F988DA831153B5,
    0x983E5152EE66DFAB, 0xA831C66D2DB43210, 0xB00327C898FB213F, 0xBF597FC7BEEF0EE4,
    0xC6E00BF33DA88FC2, 0xD5A79147930AA725, 0x06CA6351E003826F, 0x142929670A0E6E70,
    0x27B70A8546D22FFC, 0x2E1B21385C26C926, 0x4D2C6DFC5AC42AED, 0x53380D139D95B3DF,
    0x650A73548BAF63DE, 0x766A0ABB3C77B2A8, 0x81C2C92E47EDAEE6, 0x92722C851482353B,
    0xA2BFE8A14CF10364, 0xA81A664BBC423001, 0xC24B8B70D0F89791, 0xC76C51A30654BE30,
    0xD192E819D6EF5218, 0xD69906245565A910, 0xF40E35855771202A, 0x106AA07032BBD1B8,
    0x19A4C116B8D2D0C8, 0x1E376C085141AB53, 0x2748774CDF8EEB99, 0x34B0BCB5E19B48A8,
    0x391C0CB3C5C95A63, 0x4ED8AA4AE3418ACB, 0x5B9CCA4F7763E373, 0x682E6FF3D6B2B8A3,
    0x748F82EE5DEFB2FC, 0x78A5636F43172F60, 0x84C87814A1F0AB72, 0x8CC702081A6439EC,
    0x90BEFFFA23631E28, 0xA4506CEBDE82BDE9, 0xBEF9A3F7B2C67915, 0xC67178F2E372532B,
    0xCA273ECEEA26619C, 0xD186B8C721C0C207, 0xEADA7DD6CDE0EB1E, 0xF57D4F7FEE6ED178,
    0x06F067AA72176FBA, 0x0A637DC5A2C898A6, 0x113F9804BEF90DAE, 0x1B710B35131C471B,
    0x28DB77F523047D84, 0x32CAAB7B40C72493, 0x3C9EBE0A15C9BEBC, 0x431D67C49C100D4C,
    0x4CC5D4BECB3E42B6, 0x597F299CFC657E2A, 0x5FCB6FAB3AD6FAEC, 0x6C44198C4A475817,
};

// The fractional parts of |sin 1| to |sin 64|.
inline constexpr uint32_t kSines[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391,
};

// The leading bits of a fraction, as many as a Word holds.
template <class Word>
constexpr Word leading(uint64_t fraction) {
  return static_cast<Word>(fraction >> (64 - 8 * sizeof(Word)));
}

template <class Word, std::endian kOrder>
Word load(const uint8_t* block, size_t index) {
  Word word;
  __builtin_memcpy(&word, block + index * sizeof(Word), sizeof(Word));
  if constexpr (kOrder == std::endian::native) return word;
  return leading<Word>(__builtin_bswap64(word));
}

template <class Word, size_t kCount>
std::array<Word, kCount> narrowed(const uint64_t* state) {
  std::array<Word, kCount> words;
  for (size_t i = 0; i < kCount; ++i) words[i] = static_cast<Word>(state[i]);
  return words;
}

template <class Word, size_t kCount>
void add_to(uint64_t* state, const Word (&words)[kCount]) {
  for (size_t i = 0; i < kCount; ++i) state[i] = static_cast<Word>(state[i] + words[i]);
}

inline void md5(uint64_t* state, const uint8_t* block) {
  static constexpr int kTurns[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  static constexpr size_t kFirstWord[4] = {0, 1, 5, 0};
  static constexpr size_t kStride[4] = {1, 5, 3, 7};
  auto [a, b, c, d] = narrowed<uint32_t, 4>(state);
#pragma GCC unroll 64
  for (size_t step = 0; step < 64; ++step) {
    size_t round = step / 16;
    uint32_t mixed = round == 0   ? d ^ (b & (c ^ d))
                     : round == 1 ? c ^ (d & (b ^ c))
                     : round == 2 ? b ^ c ^ d
                                  : c ^ (b | ~d);
    size_t index = (kFirstWord[round] + kStride[round] * step) % 16;
    mixed += a + kSines[step] + load<uint32_t, std::endian::little>(block, index);
    a = d, d = c, c = b;
    b += std::rotl(mixed, kTurns[round][step % 4]);
  }
  add_to(state, {a, b, c, d});
}

inline void sha1(uint64_t* state, const uint8_t* block) {
  static constexpr uint32_t kAddends[4] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
  uint32_t recent[16];
  auto [a, b, c, d, e] = narrowed<uint32_t, 5>(state);
#pragma GCC unroll 80
  for (size_t step = 0; step < 80; ++step) {
    auto back = [&](size_t distance) { return recent[(step - distance) % 16]; };
    uint32_t word = step < 16 ? load<uint32_t, std::endian::big>(block, step)
                              : std::rotl(back(3) ^ back(8) ^ back(14) ^ back(16), 1);
    recent[step % 16] = word;
    size_t round = step / 20;
    uint32_t mixed = round == 0   ? d ^ (b & (c ^ d))
                     : round == 2 ? (b & c) | (d & (b | c))
                                  : b ^ c ^ d;
    mixed += std::rotl(a, 5) + e + kAddends[round] + word;
    e = d, d = c, c = std::rotl(b, 30), b = a, a = mixed;
  }
  add_to(state, {a, b, c, d, e});
}

// SHA-256 for 32-bit words, and SHA-512 for 64-bit ones.
template <class Word>
void sha2(uint64_t* state, const uint8_t* block) {
  constexpr bool kIsWide = sizeof(Word) == 8;
  constexpr size_t kSteps = kIsWide ? 80 : 64;
  static constexpr int kAllTurns[2][4][3] = {{{7, 18, 3}, {17, 19, 10}, {2, 13, 22}, {6, 11, 25}},
                                             {{1, 8, 7}, {19, 61, 6}, {28, 34, 39}, {14, 18, 41}}};
  auto sigma = [](size_t which, Word word) -> Word {
    const int* turns = kAllTurns[kIsWide][which];
    Word third = which < 2 ? word >> turns[2] : std::rotr(word, turns[2]);
    return std::rotr(word, turns[0]) ^ std::rotr(word, turns[1]) ^ third;
  };
  Word schedule[kSteps];
  for (size_t i = 0; i < 16; ++i) schedule[i] = load<Word, std::endian::big>(block, i);
  for (size_t i = 16; i < kSteps; ++i) {
    schedule[i] =
        schedule[i - 16] + sigma(0, schedule[i - 15]) + schedule[i - 7] + sigma(1, schedule[i - 2]);
  }
  auto [a, b, c, d, e, f, g, h] = narrowed<Word, 8>(state);
#pragma GCC unroll 8
  for (size_t i = 0; i < kSteps; ++i) {
    Word first = h + sigma(3, e) + (g ^ (e & (f ^ g))) + leading<Word>(kCubeRoots[i]) + schedule[i];
    Word second = sigma(2, a) + ((a & b) | (c & (a | b)));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  add_to(state, {a, b, c, d, e, f, g, h});
}

struct KeccakTables {
  uint64_t addends[24];
  int turns[25];
};

inline constexpr KeccakTables kKeccak = [] {
  KeccakTables tables{};
  unsigned shifter = 1;
  size_t x = 1, y = 0;
  for (int step = 0; step < 24; ++step) {
    for (int bit = 0; bit < 7; ++bit) {
      tables.addends[step] |= uint64_t{shifter & 1} << ((1 << bit) - 1);
      shifter = shifter << 1 ^ (shifter >> 7) * 0x171;
    }
    tables.turns[x + 5 * y] = (step + 1) * (step + 2) / 2 % 64;
    x = std::exchange(y, (2 * x + 3 * y) % 5);
  }
  return tables;
}();

// Absorbs `size` bytes, a multiple of 8, and permutes the 25 lanes.
inline void keccak(uint64_t* lanes, const uint8_t* block, size_t size) {
  for (size_t i = 0; i < size / 8; ++i) lanes[i] ^= load<uint64_t, std::endian::little>(block, i);
  for (uint64_t addend : kKeccak.addends) {
    uint64_t parity[5];
    uint64_t moved[25];
    for (size_t x = 0; x < 5; ++x) {
      parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    }
#pragma GCC unroll 25
    for (size_t i = 0; i < 25; ++i) {
      size_t x = i % 5, y = i / 5;
      uint64_t lane = lanes[i] ^ parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
      moved[y + (2 * x + 3 * y) % 5 * 5] = std::rotl(lane, kKeccak.turns[i]);
    }
#pragma GCC unroll 25
    for (size_t i = 0; i < 25; ++i) {
      size_t row = i - i % 5;
      lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
    lanes[0] ^= addend;
  }
}

// The order in which each round of BLAKE2 reads the block: a word for each digit, from the left.
inline constexpr uint64_t kBlake2Orders[10] = {
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};

// BLAKE2s for 32-bit words, and BLAKE2b for 64-bit ones. `length` includes this block's bytes.
template <class Word>
void blake2(uint64_t* state, const uint8_t* block, uint64_t length, bool is_last_block,
            bool is_last_node) {
  constexpr bool kIsWide = sizeof(Word) == 8;
  static constexpr int kTurns[2][4] = {{16, 12, 8, 7}, {32, 24, 16, 63}};
  Word grid[16];
  for (size_t i = 0; i < 8; ++i) {
    grid[i] = static_cast<Word>(state[i]);
    grid[i + 8] = leading<Word>(kSquareRoots[i]);
  }
  grid[12] ^= static_cast<Word>(length);
  if (!kIsWide) grid[13] ^= static_cast<Word>(length >> 32);
  if (is_last_block) grid[14] = ~grid[14];
  if (is_last_block && is_last_node) grid[15] = ~grid[15];
  for (size_t round = 0; round < (kIsWide ? 12 : 10); ++round) {
    uint64_t order = kBlake2Orders[round % 10];
    // Two steps for each column of the grid, and then two for each diagonal.
#pragma GCC unroll 16
    for (size_t step = 0; step < 16; ++step, order <<= 4) {
      auto cell = [&](size_t row) -> Word& {
        return grid[4 * row + (step / 2 + step / 8 * row) % 4];
      };
      const int* turns = kTurns[kIsWide] + step % 2 * 2;
      cell(0) += cell(1) + load<Word, std::endian::little>(block, static_cast<size_t>(order >> 60));
      cell(3) = std::rotr(cell(3) ^ cell(0), turns[0]);
      cell(2) += cell(3);
      cell(1) = std::rotr(cell(1) ^ cell(2), turns[1]);
    }
  }
  for (size_t i = 0; i < 8; ++i) state[i] ^= grid[i] ^ grid[i + 8];
}

}  // namespace cloche::digest_rounds
