#include "compiler/docstring.h"

#include "support/utf8.h"

namespace cloche::syntax {
namespace {

constexpr size_t kTabSize = 8;
constexpr size_t kNowhere = std::string_view::npos;

Status expand_tabs(Text& out, std::string_view text) {
  size_t column = 0;
  for (char byte : text) {
    size_t count = byte == '\t' ? kTabSize - column % kTabSize : 1;
    TRY(out.append(count, byte == '\t' ? ' ' : byte));
    if (!utf8::is_continuation(byte)) column += count;
    if (byte == '\n' || byte == '\r') column = 0;
  }
  return {};
}

// Removes and gives the first line, with its newline.
std::string_view take_line(std::string_view& text) {
  size_t end = text.find('\n');
  std::string_view line = text.substr(0, end == kNowhere ? end : end + 1);
  text.remove_prefix(line.size());
  return line;
}

size_t indentation(std::string_view line) {
  size_t spaces = line.find_first_not_of(' ');
  return spaces == kNowhere ? line.size() : spaces;
}

}  // namespace

Status append_dedented(Text& out, std::string_view docstring) {
  TRY(out.meter().charge(docstring.size() / 4));
  Text expanded(out.meter());
  if (docstring.find('\t') != kNowhere) {
    TRY(expand_tabs(expanded, docstring));
    docstring = expanded.view();
  }
  std::string_view first = take_line(docstring);
  TRY(out.add(first.substr(indentation(first))));

  size_t margin = kNowhere;
  for (std::string_view rest = docstring; !rest.empty();) {
    std::string_view line = take_line(rest);
    size_t spaces = indentation(line);
    if (line.substr(spaces) != "\n" && spaces < margin) margin = spaces;
  }
  if (margin == kNowhere) margin = 0;
  while (!docstring.empty()) {
    std::string_view line = take_line(docstring);
    size_t spaces = indentation(line);
    TRY(out.add(line.substr(spaces < margin ? spaces : margin)));
  }
  return {};
}

}  // namespace cloche::syntax
