#include "cli/command.h"

#include <cerrno>
#include <cstring>

#include "cli/repl.h"

namespace cloche::cli {

namespace {

int complain(const std::string& problem) {
  std::fprintf(stderr, "cloche: %s\n", problem.c_str());
  return kUsage;
}

// Reads at most a little past `limit`, which is enough for the session to refuse it.
bool read_file(const std::string& path, uint64_t limit, std::string& text) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file == nullptr) return false;
  char piece[1 << 14];
  for (size_t size = 1; size != 0 && text.size() <= limit; text.append(piece, size)) {
    size = std::fread(piece, 1, sizeof piece, file);
  }
  bool is_read = std::ferror(file) == 0;
  if (file != stdin) std::fclose(file);
  return is_read;
}

int run(const Options& options) {
  bool interactive = !options.file && !options.code && isatty(STDIN_FILENO) != 0;
  std::string path(options.file.value_or("-"));
  std::string source(options.code.value_or(""));
  if (!interactive && !options.code && !read_file(path, options.session.limits.memory, source)) {
    return complain("can't open file '" + path + "': " + std::strerror(errno));
  }
  if (options.disassemble) {
    if (interactive) return complain("--dis needs a script");
    // A script that does not compile goes on to the runner, which shows why.
    if (Program program = Program::compile(source, options.session.limits); program.ok()) {
      std::fputs(program.disassemble().c_str(), stdout);
      return kSuccess;
    }
  }

  // Never destroyed: the process is about to end, and freeing a large heap takes time.
  static Runner* const runner = new Runner(options);
  for (const Input& input : options.inputs) {
    if (!runner->set_input(input)) return kUsage;
  }
  if (interactive) return run_repl(*runner);
  CellOptions cell{.filename = options.code ? "<string>" : path == "-" ? "<stdin>" : *options.file};
  cell.last_value = options.code || options.json ? LastValue::Repr : LastValue::Drop;
  return runner->run(source, cell);
}

}  // namespace

int run_command(std::span<char*> arguments) {
  Options options;
  std::string problem = parse_options(arguments, options);
  if (!problem.empty()) return complain(problem + "\nTry 'cloche --help'.");
  if (options.help || options.version) {
    std::fputs(options.help ? kHelp : "cloche " CLOCHE_VERSION "\n", stdout);
    return kSuccess;
  }
  int exit_code = run(options);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit_code;
  complain("some of the output could not be written");
  return exit_code != kSuccess ? exit_code : kException;
}

}  // namespace cloche::cli
