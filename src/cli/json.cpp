#include "cli/json.h"

#include <cinttypes>
#include <cstdio>

namespace cloche::cli {

JsonWriter::JsonWriter() { std::putchar('{'); }

JsonWriter::~JsonWriter() { std::puts("}"); }

void JsonWriter::write_key(const char* key) {
  std::printf("%s\"%s\": ", separator_, key);
  separator_ = ", ";
}

void JsonWriter::open(const char* key) {
  write_key(key);
  std::putchar('{');
  separator_ = "";
}

void JsonWriter::close() {
  std::putchar('}');
  separator_ = ", ";
}

void JsonWriter::null(const char* key) {
  write_key(key);
  std::fputs("null", stdout);
}

void JsonWriter::number(const char* key, uint64_t number) {
  write_key(key);
  std::printf("%" PRIu64, number);
}

void JsonWriter::number(const char* key, double number) {
  write_key(key);
  std::printf("%.6f", number);
}

void JsonWriter::text(const char* key, std::string_view text) {
  auto byte = [&](size_t at) { return static_cast<unsigned char>(text[at]); };
  write_key(key);
  std::putchar('"');
  for (size_t at = 0; at < text.size(); ++at) {
    bool is_surrogate = byte(at) == 0xED && at + 2 < text.size() && byte(at + 1) >= 0xA0;
    if (is_surrogate) {
      std::printf("\\u%04x", 0xD000 | (byte(at + 1) & 0x3F) << 6 | (byte(at + 2) & 0x3F));
      at += 2;
    } else if (byte(at) == '"' || byte(at) == '\\' || byte(at) == '\n') {
      putchar_unlocked('\\');
      putchar_unlocked(byte(at) == '\n' ? 'n' : byte(at));
    } else if (byte(at) < ' ') {
      for (char letter : {'\\', 'u', '0', '0'}) putchar_unlocked(letter);
      for (int digit : {byte(at) >> 4, byte(at) & 15}) putchar_unlocked("0123456789abcdef"[digit]);
    } else {
      putchar_unlocked(byte(at));
    }
  }
  std::putchar('"');
}

}  // namespace cloche::cli
