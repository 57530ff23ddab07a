// The heap types of `re`, and what their methods share.
#pragma once

#include "regex/regex.h"
#include "support/utf8.h"
#include "vm/binder.h"

namespace cloche::re {

// Only the key of a compiled pattern, which lives in the sandbox's regex::Cache.
struct Pattern : Native {
  static const TypeSpec kType;

  Value source;
  regex::Flags flags;  // as given

  void fields(auto& visit) { visit(source, flags); }
};

// The part of a str or bytes-like object that a pattern is applied to.
struct Window {
  const Pattern* pattern;
  Value string;
  uint32_t pos;  // these two count characters
  uint32_t endpos;

  // Whether the string can be cut at byte `offset`. A bytearray may have shrunk, so any will do.
  bool is_boundary(uint32_t offset) const {
    const Str* text = unwrap(string).as<Str>();
    return text == nullptr || utf8::is_boundary(text->view(), offset);
  }
  void fields(auto& visit) { visit(pattern, string, pos, endpos); }
};

struct Match : Native {
  static const TypeSpec kType;

  // In bytes. A group that has not matched starts after its end.
  struct Span {
    uint32_t start;
    uint32_t end;

    bool matched() const { return start <= end; }
    void fields(auto& visit) { visit(start, end); }
  };

  static Result<Match*> make(Vm& vm, const Window& window, const regex::Regex& regex,
                             const regex::Captures& captures);

  Window window;
  Buffer<Span> spans;
  uint32_t last_group;

  void fields(auto& visit) { visit(window, spans, last_group); }
  bool is_sound(Vm& vm) const;
};

// The contents of a str or a bytes-like object, good until guest code runs.
struct Subject {
  // False for anything else.
  static bool read(Value value, Subject& subject);
  // Raises TypeError for anything else.
  static Result<Subject> of(Vm& vm, Value string) {
    if (const Str* str = string.as<Str>()) [[likely]]
      return Subject{str, str->view()};
    return of_other(vm, string);
  }
  static Result<Subject> of_other(Vm& vm, Value string);
  // For a pattern or a template, whose TypeError is worded differently.
  static Result<Subject> of_source(Vm& vm, Value source);

  regex::Alphabet alphabet() const {
    return str != nullptr ? regex::Alphabet::Str : regex::Alphabet::Bytes;
  }
  size_t length() const { return str != nullptr ? str->length : bytes.size(); }
  bool is_ascii_str() const { return str != nullptr && str->is_ascii(); }
  Result<size_t> offset_of(Vm& vm, size_t index) const;
  Result<size_t> index_at(Vm& vm, size_t offset) const;
  // The offsets may lie past the end of a bytearray that has shrunk.
  Result<Value> slice(Vm& vm, size_t start, size_t end) const;
  // A str for a str, and otherwise bytes.
  Result<Value> make_alike(Vm& vm, std::string_view text) const;
  // Raises TypeError unless `piece`, the `index`th of a result, can be joined to this text.
  Status check_piece(Vm& vm, const Subject& piece, size_t index) const {
    if (piece.alphabet() == alphabet()) return {};
    return refuse_piece(vm, piece.str != nullptr ? "str" : "bytes", index);
  }
  Failure refuse_piece(Vm& vm, MessagePart type_name, size_t index) const;

  const Str* str = nullptr;
  std::string_view bytes;
};

// The result is good until another pattern is compiled.
Result<const regex::Regex*> compiled(Vm& vm, const Pattern& pattern);
// Raises what `fault` describes. `source` must be an argument of the running builtin.
Failure refuse(Vm& vm, const regex::Fault& fault, Value source);

// At most the first `most` characters of repr(value).
Status write_shortened_repr(Vm& vm, Text& out, Value value, size_t most);

// __copy__ and __deepcopy__.
extern const Members kCopiedAsItself;

}  // namespace cloche::re
