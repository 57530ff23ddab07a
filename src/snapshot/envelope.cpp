#include "snapshot/envelope.h"

#include <algorithm>
#include <array>

#include "support/check.h"
#include "support/crc32.h"
#include "support/digest.h"

namespace cloche::snapshot {
namespace {

// The first byte is not text, and the last shows a transfer that changed newlines.
constexpr std::string_view kMagic =
    "\x89"
    "cloche\n";

// A little-endian number in the header.
struct Field {
  size_t offset;
  size_t size;
};
constexpr Field kFormatField{8, 2};
constexpr Field kEditionField{10, 2};
constexpr Field kTagSizeField{12, 4};
constexpr Field kTotalSizeField{16, 8};
constexpr Field kAnnexSizeField{24, 8};
constexpr size_t kHeaderSize = 32;
constexpr size_t kTagSize = 32;
constexpr size_t kChecksumSize = 4;

void put(std::string& bytes, Field field, uint64_t number) {
  for (size_t i = 0; i < field.size; ++i)
    bytes[field.offset + i] = static_cast<char>(number >> 8 * i);
}

uint64_t get(std::string_view bytes, Field field) {
  uint64_t number = 0;
  for (size_t i = field.size; i-- > 0;)
    number = number << 8 | static_cast<uint8_t>(bytes[field.offset + i]);
  return number;
}

using Hash = std::array<char, kTagSize>;

template <size_t kSize>
std::string_view view_of(const std::array<char, kSize>& bytes) {
  return {bytes.data(), kSize};
}

Hash sha256(std::string_view first, std::string_view second = {}) {
  Meter unlimited;
  Digest digest = Digest::start(Digest::Algorithm::Sha256);
  Hash hash{};
  CLOCHE_CHECK(digest.update(unlimited, first).ok() && digest.update(unlimited, second).ok() &&
               digest.finish(unlimited, hash).ok());
  return hash;
}

// RFC 2104.
Hash hmac(std::string_view key, std::string_view message) {
  std::array<char, 64> pad{};
  if (key.size() > pad.size()) {
    std::ranges::copy(sha256(key), pad.begin());
  } else {
    std::ranges::copy(key, pad.begin());
  }
  for (char& byte : pad) byte ^= 0x36;
  Hash inner = sha256(view_of(pad), message);
  for (char& byte : pad) byte ^= 0x36 ^ 0x5C;
  return sha256(view_of(pad), view_of(inner));
}

// Takes the same time wherever they differ.
bool is_same_tag(const Hash& expected, std::string_view found) {
  volatile uint8_t difference = 0;
  for (size_t i = 0; i < kTagSize; ++i)
    difference = difference | static_cast<uint8_t>(expected[i] ^ found[i]);
  return difference == 0;
}

Refusal damaged(std::string message) { return {Refusal::Kind::Damaged, std::move(message)}; }

std::optional<Refusal> check_frame(std::string_view bytes) {
  if (bytes.empty() || !kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
    return damaged("this is not a cloche snapshot");
  }
  if (bytes.size() < kHeaderSize + kChecksumSize) {
    return damaged("the snapshot is truncated: it has only " + std::to_string(bytes.size()) +
                   " bytes");
  }
  if (uint64_t total = get(bytes, kTotalSizeField); total != bytes.size()) {
    return damaged(std::string("the snapshot ") +
                   (total > bytes.size() ? "is truncated" : "has been altered") + ": it has " +
                   std::to_string(bytes.size()) + " bytes, and should have " +
                   std::to_string(total));
  }
  size_t end = bytes.size() - kChecksumSize;
  if (get(bytes, {end, kChecksumSize}) != crc32_of(bytes.substr(0, end))) {
    return damaged("the snapshot has been altered: its checksum is wrong");
  }
  return {};
}

std::optional<Refusal> check_tag(std::string_view signed_part, std::string_view tag, Key key) {
  const char* complaint = nullptr;
  if (!key) {
    if (!tag.empty()) complaint = "the snapshot was saved with a key, and none was given";
  } else if (tag.empty()) {
    complaint = "the snapshot was saved without a key, so it cannot be authenticated";
  } else if (!is_same_tag(hmac(*key, signed_part), tag)) {
    complaint = "the snapshot cannot be authenticated: the key is wrong, or it has been altered";
  }
  if (complaint == nullptr) return {};
  return Refusal{Refusal::Kind::Key, complaint};
}

}  // namespace

std::string seal(const Contents& contents, Key key) {
  size_t tag_size = key ? kTagSize : 0;
  size_t total =
      kHeaderSize + contents.annex.size() + contents.graph.size() + tag_size + kChecksumSize;
  std::string bytes;
  bytes.reserve(total);
  bytes.append(kMagic).resize(kHeaderSize);
  put(bytes, kFormatField, contents.format);
  put(bytes, kEditionField, contents.edition);
  put(bytes, kTagSizeField, tag_size);
  put(bytes, kTotalSizeField, total);
  put(bytes, kAnnexSizeField, contents.annex.size());
  bytes.append(contents.annex).append(contents.graph);
  if (key) bytes.append(view_of(hmac(*key, bytes)));
  uint32_t checksum = crc32_of(bytes);
  bytes.resize(total);
  put(bytes, {total - kChecksumSize, kChecksumSize}, checksum);
  return bytes;
}

std::optional<Refusal> unseal(std::string_view bytes, Key key, Contents& contents) {
  if (auto refusal = check_frame(bytes)) return refusal;
  bytes.remove_suffix(kChecksumSize);
  contents.format = static_cast<uint16_t>(get(bytes, kFormatField));
  contents.edition = static_cast<uint16_t>(get(bytes, kEditionField));
  if (contents.format > kFormat || contents.edition > kEdition) {
    auto version = [](uint16_t format, uint16_t edition) {
      return "format " + std::to_string(format) + ", library edition " + std::to_string(edition);
    };
    return Refusal{Refusal::Kind::Newer, "the snapshot is from a newer release of cloche (" +
                                             version(contents.format, contents.edition) +
                                             "), and this one reads up to " +
                                             version(kFormat, kEdition)};
  }
  uint64_t tag_size = get(bytes, kTagSizeField);
  uint64_t annex_size = get(bytes, kAnnexSizeField);
  size_t room = bytes.size() - kHeaderSize;
  if (contents.format == 0 || contents.edition == 0 || (tag_size != 0 && tag_size != kTagSize) ||
      tag_size > room || annex_size > room - tag_size) {
    return damaged("the snapshot is damaged: its header is wrong");
  }
  std::string_view signed_part = bytes.substr(0, bytes.size() - static_cast<size_t>(tag_size));
  if (auto refusal = check_tag(signed_part, bytes.substr(signed_part.size()), key)) return refusal;
  contents.annex = signed_part.substr(kHeaderSize, static_cast<size_t>(annex_size));
  contents.graph = signed_part.substr(kHeaderSize + contents.annex.size());
  return {};
}

}  // namespace cloche::snapshot
