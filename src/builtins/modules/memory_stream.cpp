// _io.MemoryStream: the content and position of an io.StringIO or io.BytesIO.
#include <algorithm>

#include "builtins/types/strings/subject.h"
#include "support/search.h"

namespace cloche {
namespace {

// A place in the content, counted in both ways.
struct Place {
  size_t index;   // in characters
  size_t offset;  // in bytes
};

struct MemoryStream : Native {
  static const TypeSpec kType;

  Buffer<char> content;
  size_t length;     // in characters
  int64_t position;  // may lie past the end
  Place known;       // the last place found, since streams are mostly read in order
  // Where lines end, and what "\n" is written as. Empty: they end at any of "\n", "\r" and "\r\n".
  // Null: those are all written as "\n".
  const Str* newline;
  bool is_text;
  bool is_closed;

  Characters characters() const {
    std::string_view bytes(content.empty() ? "" : content.data(), content.size());
    return {bytes, !is_text                 ? Alphabet::Bytes
                   : length == bytes.size() ? Alphabet::Ascii
                                            : Alphabet::Unicode};
  }

  // The place of character `index`, or the end.
  Result<Place> locate(Vm& vm, uint64_t index) {
    Characters text = characters();
    if (index >= length) return Place{length, text.bytes.size()};
    if (!text.is_wide()) return Place{static_cast<size_t>(index), static_cast<size_t>(index)};
    if (index < known.index / 2) known = {};
    for (; known.index < index; ++known.index) {
      TRY(vm.charge());
      text.next(known.offset);
    }
    for (; known.index > index; --known.index) {
      TRY(vm.charge());
      text.previous(known.offset);
    }
    return known;
  }

  void fields(auto& visit) {
    visit(content, length, position, cached(known), maybe(newline), is_text, is_closed);
  }
  bool is_sound(Vm&) const {
    std::string_view bytes(content.data(), content.size());
    if (is_text && !utf8::is_valid(bytes)) return false;
    return position >= 0 && length == (is_text ? utf8::length(bytes) : bytes.size());
  }
};

// A MemoryStream that has not been closed.
struct OpenStream {
  MemoryStream* stream;

  MemoryStream* operator->() const { return stream; }
};

// How much to read or keep.
struct Size : std::optional<int64_t> {};

}  // namespace

template <>
struct binder::Parameter<Size> {
  static Result<Size> from(const Argument& in) {
    if (in.value.is_none()) return Size{};
    if (in.value.is_small_int() || has_index(in.vm, in.value))
      return Size{TRY(Parameter<int64_t>::from(in))};
    return in.vm.raise(Exc::TypeError, "argument should be integer or None, not '{}'",
                       in.vm.type_of(in.value));
  }
};

template <>
struct binder::Parameter<OpenStream> {
  static Result<OpenStream> from(const Argument& in) {
    MemoryStream* stream = TRY(object<MemoryStream>(in));
    if (!stream->is_closed) return OpenStream{stream};
    return in.vm.raise(Exc::ValueError, "I/O operation on closed file{}",
                       stream->is_text ? "" : ".");
  }
};

namespace {

Result<MemoryStream*> stream_new(Vm& vm) { return vm.make<MemoryStream>(); }

void stream_init(Vm&, MemoryStream& self, bool is_text, const Str* newline) {
  self.content.clear();
  self.length = 0;
  self.position = 0;
  self.known = {};
  self.newline = newline;
  self.is_text = is_text;
  self.is_closed = false;
}

Result<Value> make_content(Vm& vm, const MemoryStream& self, Place start, Place end) {
  std::string_view bytes = self.characters().bytes.substr(start.offset, end.offset - start.offset);
  if (self.is_text) return Str::make(vm, bytes, end.index - start.index);
  return Bytes::make(vm, bytes);
}

Result<Value> stream_getvalue(Vm& vm, OpenStream self) {
  return make_content(vm, *self.stream, {}, {self->length, self->content.size()});
}

// Where a read of at most `size` characters from `start` ends.
Result<Place> end_of_read(Vm& vm, OpenStream self, Place start, Size size) {
  return self->locate(vm,
                      size && *size >= 0 ? start.index + static_cast<uint64_t>(*size) : UINT64_MAX);
}

Result<Value> consume(Vm& vm, OpenStream self, Place start, Place end) {
  Value taken = TRY(make_content(vm, *self.stream, start, end));
  self->position += static_cast<int64_t>(end.index - start.index);
  self->known = end;
  return taken;
}

Result<Value> stream_read(Vm& vm, OpenStream self, Size size) {
  Place start = TRY(self->locate(vm, self->position));
  return consume(vm, self, start, TRY(end_of_read(vm, self, start, size)));
}

// The size of the first line of `text`, with its end.
Result<size_t> line_size(Vm& vm, std::string_view text, const Str* newline) {
  std::string_view ending = newline != nullptr ? newline->view() : "\n";
  if (!ending.empty()) {
    size_t found = TRY(find_first(vm.meter(), text, ending));
    return found == kNotFound ? text.size() : found + ending.size();
  }
  size_t found =
      TRY(skip_forwards(vm.meter(), {text, Alphabet::Bytes}, 0, unicode::kLineBreak, false));
  return std::min(text.size(), found + (text.substr(found).starts_with("\r\n") ? 2 : 1));
}

Result<Value> stream_readline(Vm& vm, OpenStream self, Size size) {
  Place start = TRY(self->locate(vm, self->position));
  Place limit = TRY(end_of_read(vm, self, start, size));
  Characters text = self->characters();
  std::string_view line = text.bytes.substr(start.offset, limit.offset - start.offset);
  line = line.substr(0, TRY(line_size(vm, line, self->newline)));
  size_t length = text.is_wide() ? utf8::length(line) : line.size();
  return consume(vm, self, start, {start.index + length, start.offset + line.size()});
}

Status translate_newlines(std::string_view text, const Str* newline, Text& out) {
  for (size_t at = 0; at < text.size(); ++at) {
    TRY(out.meter().charge());
    if (newline != nullptr) {
      TRY(text[at] == '\n' ? out.add(newline->view()) : out.add(text[at]));
    } else if (!text.substr(at).starts_with("\r\n")) {
      TRY(out.add(text[at] == '\r' ? '\n' : text[at]));
    }
  }
  return {};
}

// Writes over what is at the position, after filling any gap before it with zeros.
Status overwrite(Vm& vm, OpenStream self, std::string_view bytes, size_t length) {
  if (self->position > static_cast<int64_t>(self->length)) {
    uint64_t gap = static_cast<uint64_t>(self->position) - self->length;
    std::memset(TRY(self->content.extend(vm, gap)), 0, gap);
    self->length += gap;
    TRY(vm.charge_bytes(gap));
  }
  Place start = TRY(self->locate(vm, self->position));
  Place end = TRY(self->locate(vm, uint64_t{start.index} + length));
  TRY(splice_bytes(vm, self->content, start.offset, end.offset - start.offset, bytes));
  self->length += length - (end.index - start.index);
  self->known = {start.index + length, start.offset + bytes.size()};
  self->position = static_cast<int64_t>(self->known.index);
  return {};
}

Result<size_t> stream_write(Vm& vm, OpenStream self, Value value) {
  StringOperand data{};
  if (!data.take(value, self->is_text))
    return wrong_operand(vm, value, self->is_text, "string argument expected, got '{}'");
  if (data.length == 0) return size_t{0};
  if (!self->is_text || (self->newline != nullptr && !self->newline->view().starts_with('\r'))) {
    TRY(overwrite(vm, self, data.bytes, data.length));
  } else {
    Text translated(vm.meter());
    TRY(translate_newlines(data.bytes, self->newline, translated));
    TRY(overwrite(vm, self, translated.view(), utf8::length(translated.view())));
  }
  return data.length;
}

int64_t stream_tell(Vm&, OpenStream self) { return self->position; }

Result<int64_t> stream_seek(Vm& vm, OpenStream self, int64_t offset, int64_t whence) {
  if (whence < 0 || whence > 2) {
    return vm.raise(Exc::ValueError, "{} whence ({}, should be 0, 1 or 2)",
                    self->is_text ? "Invalid" : "invalid", whence);
  }
  if (whence == 0 && offset < 0) {
    return vm.raise(Exc::ValueError,
                    self->is_text ? "Negative seek position {}" : "negative seek value {}", offset);
  }
  if (whence != 0 && offset != 0 && self->is_text)
    return vm.raise(Exc::OSError, "Can't do nonzero cur-relative seeks");
  int64_t origin = whence == 0   ? 0
                   : whence == 1 ? self->position
                                 : static_cast<int64_t>(self->length);
  if (offset > INT64_MAX - origin) return vm.raise(Exc::OverflowError, "new position too large");
  return self->position = std::max<int64_t>(origin + offset, 0);
}

Result<int64_t> stream_truncate(Vm& vm, OpenStream self, Size given) {
  int64_t size = given.value_or(self->position);
  if (size < 0)
    return vm.raise(Exc::ValueError, "{} size value {}", self->is_text ? "Negative" : "negative",
                    size);
  self->known = TRY(self->locate(vm, size));
  self->content.truncate(self->known.offset);
  self->length = self->known.index;
  return size;
}

void stream_close(Vm& vm, MemoryStream& self) {
  stream_init(vm, self, self.is_text, self.newline);
  self.is_closed = true;
}

bool stream_closed(Vm&, const MemoryStream& self) { return self.is_closed; }
bool is_usable(Vm&, OpenStream) { return true; }

constexpr Member kStreamMembers[] = {
    constructor<stream_new>("MemoryStream()"),
    method<stream_init>("__init__(self, is_text, newline=None, /)"),
    method<stream_getvalue>("getvalue(self, /)"),
    method<stream_read>("read(self, size=-1, /)"),
    method<stream_readline>("readline(self, size=-1, /)"),
    method<stream_write>("write(self, s, /)"),
    method<stream_tell>("tell(self, /)"),
    method<stream_seek>("seek(self, pos, whence=0, /)"),
    method<stream_truncate>("truncate(self, pos=None, /)"),
    method<stream_close>("close(self, /)"),
    method<is_usable>("readable(self, /)"),
    method<is_usable>("writable(self, /)"),
    method<is_usable>("seekable(self, /)"),
    getter<stream_closed>("closed"),
};

constinit const TypeSpec MemoryStream::kType{.name = "_io.MemoryStream",
                                             .members = kStreamMembers,
                                             .layout = layout_of<MemoryStream>(),
                                             .subclassable = true};

// For content that was written without translation.
void end_lines_with(Vm&, MemoryStream& stream, const Str* newline) { stream.newline = newline; }

Status copy_stream(Vm& vm, OpenStream source, MemoryStream& target) {
  if (source.stream == &target) return {};
  stream_init(vm, target, source->is_text, source->newline);
  TRY(splice_bytes(vm, target.content, 0, 0, source->characters().bytes));
  target.length = source->length;
  target.position = source->position;
  return {};
}

constexpr Member kMembers[] = {
    exported(MemoryStream::kType),
    function<copy_stream>("copy_stream(source, target, /)"),
    function<end_lines_with>("end_lines_with(stream, newline, /)"),
};

}  // namespace

extern constinit const ModuleSpec kMemoryStreamModule{.name = "_io", .members = kMembers};

}  // namespace cloche
