#pragma once

#include <cstdint>
#include <string_view>

namespace cloche::cli {

// Writes one object, on one line, to the standard output.
class JsonWriter {
 public:
  JsonWriter();
  JsonWriter(const JsonWriter&) = delete;
  ~JsonWriter();

  // Begins and ends an object inside it.
  void open(const char* key);
  void close();
  void null(const char* key);
  void number(const char* key, uint64_t number);
  void number(const char* key, double number);
  void text(const char* key, std::string_view text);
  void text_or_null(const char* key, std::string_view text) {
    text.empty() ? null(key) : this->text(key, text);
  }

 private:
  void write_key(const char* key);

  const char* separator_ = "";
};

}  // namespace cloche::cli
