#include "cli/repl.h"

#include <cerrno>

namespace cloche::cli {

namespace {

enum class Read : uint8_t { Line, Interrupted, End };

Read read_line(const char* prompt, std::string& line) {
  std::fputs(prompt, stdout);
  std::fflush(stdout);
  line.clear();
  for (int letter = 0; (letter = std::getchar()) != '\n'; line += static_cast<char>(letter)) {
    if (letter != EOF) continue;
    bool interrupted = std::ferror(stdin) != 0 && errno == EINTR;
    std::clearerr(stdin);
    std::putchar('\n');
    return interrupted ? Read::Interrupted : Read::End;
  }
  return Read::Line;
}

// Whether a bracket or a string is open, or the last line is continued.
bool is_unfinished(const SyntaxError& error) {
  for (std::string_view sign :
       {"was never closed", "unterminated triple-quoted", "unexpected EOF"}) {
    if (error.message.find(sign) != sign.npos) return true;
  }
  return false;
}

// A block goes on until a blank line.
bool wants_more(std::string_view cell, std::string_view last_line, bool& in_block) {
  Program program = Program::compile(cell);
  const SyntaxError* error = program.error();
  if (error != nullptr && is_unfinished(*error)) return true;
  if (cell.starts_with('@') ||
      (error != nullptr && error->message.starts_with("expected an indented"))) {
    in_block = true;
  }
  return in_block && last_line.find_first_not_of(" \t") != last_line.npos;
}

Read read_cell(std::string& cell) {
  cell.clear();
  bool in_block = false;
  std::string line;
  do {
    Read read = read_line(cell.empty() ? ">>> " : "... ", line);
    if (read != Read::Line) return read;
    cell += line + '\n';
  } while (wants_more(cell, line, in_block));
  return Read::Line;
}

}  // namespace

int run_repl(Runner& runner) {
  std::puts("cloche " CLOCHE_VERSION ", a sandbox for Python 3.14. Ctrl-D leaves it.");
  for (std::string cell;;) {
    Read read = read_cell(cell);
    if (read == Read::End) return kSuccess;
    if (read == Read::Interrupted) continue;
    int code = runner.run(cell, {.filename = "<stdin>", .last_value = LastValue::Repr});
    if (runner.exited()) return code;
  }
}

}  // namespace cloche::cli
