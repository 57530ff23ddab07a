#include "cli/options.h"

#include <strings.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace cloche::cli {

const char kHelp[] = R"(usage: cloche [flags] FILE | -c CODE | -

Runs Python in a sandbox. With no script, on a terminal, starts a REPL.

  -c CODE              run CODE, and print its last value unless that is None
  --timeout SECONDS    the limits on running time (10) and wall time (300)
  --max-memory SIZE    the limit on live data (256MB)
  --max-output SIZE    the limit on printing (10MB)
  --max-steps COUNT    a reproducible limit on work (none)
  --input NAME=JSON    set a variable
  --seed NUMBER        pin randomness
  --now TIME           pin the clock: 2030-01-31T12:00:00Z, or seconds since 1970
  --json               print one JSON object in place of the script's output
  --dis                print the bytecode
  -h, --help, --version

"none" lifts a limit. Exit codes: 0 success, 1 exception, 2 usage, 124 stopped by a limit.
)";

namespace {

// Reads a number that is not negative, and moves `text` past it.
std::optional<double> take_number(const char*& text) {
  if ((*text < '0' || *text > '9') && *text != '.') return {};
  char* end = nullptr;
  double number = std::strtod(text, &end);
  if (end == text || !std::isfinite(number)) return {};
  text = end;
  return number;
}

template <class T>
bool parse_integer(std::string_view text, T& number) {
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool is_none(const char* text) { return strcasecmp(text, "none") == 0; }

bool parse_timeout(const char* text, Limits& limits) {
  std::optional<double> seconds = is_none(text) ? Limits::kForever : take_number(text);
  if (!seconds || (*text != '\0' && !is_none(text))) return false;
  limits.time = limits.wall = *seconds;
  return true;
}

bool parse_count(const char* text, uint64_t& count) {
  count = Limits::kUnlimited;
  return is_none(text) || parse_integer(text, count);
}

bool parse_size(const char* text, uint64_t& bytes) {
  constexpr const char* kUnits[] = {"B", "KB", "MB", "GB"};
  if (parse_count(text, bytes)) return true;
  std::optional<double> size = take_number(text);
  if (!size) return false;
  text += std::strspn(text, " ");
  for (const char* unit : kUnits) {
    if (strcasecmp(text, unit) == 0) {
      bytes = *size < 0x1p63 ? static_cast<uint64_t>(*size) : Limits::kUnlimited;
      return true;
    }
    *size *= 1024;
  }
  return false;
}

// A date, then perhaps a time, then perhaps "Z" or an offset.
std::optional<double> parse_iso_time(const char* text) {
  std::tm parts{};
  text = strptime(text, "%Y-%m-%d", &parts);
  double seconds = 0;
  if (text != nullptr && (*text == 'T' || *text == ' ')) {
    text = strptime(text + 1, "%H:%M", &parts);
    if (text != nullptr && *text == ':') seconds = take_number(++text).value_or(60);
  }
  if (text == nullptr || seconds >= 60) return {};
  if (*text == '+' || *text == '-') {
    std::tm offset{};
    int sign = *text == '+' ? 1 : -1;
    text = strptime(text + 1, "%H:%M", &offset);
    seconds -= sign * (offset.tm_hour * 3600 + offset.tm_min * 60);
  } else if (*text == 'Z') {
    ++text;
  }
  int day = parts.tm_mday;
  seconds += static_cast<double>(timegm(&parts));
  if (text == nullptr || *text != '\0' || parts.tm_mday != day) return {};
  return seconds;
}

bool parse_now(const char* text, std::optional<int64_t>& now) {
  const char* rest = text;
  std::optional<double> seconds = take_number(rest);
  if (*rest != '\0') seconds = parse_iso_time(text);
  if (!seconds || std::abs(*seconds) > 9e9) return false;
  now = std::llround(*seconds * 1e6) * 1000;
  return true;
}

bool parse_seed(std::string_view text, std::optional<uint64_t>& seed) {
  int64_t negative = 0;
  if (parse_integer(text, seed.emplace())) return true;
  if (!parse_integer(text, negative)) return false;
  seed = static_cast<uint64_t>(negative);
  return true;
}

bool parse_input(std::string_view text, std::vector<Input>& inputs) {
  size_t equals = text.find('=');
  if (equals == text.npos || equals == 0 || (text[0] >= '0' && text[0] <= '9')) return false;
  for (unsigned char letter : text.substr(0, equals)) {
    if (letter < 0x80 && letter != '_' && std::isalnum(letter) == 0) return false;
  }
  inputs.push_back({text.substr(0, equals), text.substr(equals + 1)});
  return true;
}

struct Flag {
  std::string_view name;
  const char* expected;
  bool (*parse)(const char* text, Options& options);
};

constexpr Flag kFlags[] = {
    {"-c", "code", [](const char* text, Options& to) { return (to.code = text).has_value(); }},
    {"--timeout", "a number of seconds",
     [](const char* text, Options& to) { return parse_timeout(text, to.session.limits); }},
    {"--max-memory", "a size such as 64MB",
     [](const char* text, Options& to) { return parse_size(text, to.session.limits.memory); }},
    {"--max-output", "a size such as 1MB",
     [](const char* text, Options& to) { return parse_size(text, to.session.limits.output); }},
    {"--max-steps", "a whole number",
     [](const char* text, Options& to) { return parse_count(text, to.session.limits.steps); }},
    {"--input", "NAME=JSON",
     [](const char* text, Options& to) { return parse_input(text, to.inputs); }},
    {"--seed", "a whole number",
     [](const char* text, Options& to) { return parse_seed(text, to.session.seed); }},
    {"--now", "a time such as 2030-01-31T12:00:00Z",
     [](const char* text, Options& to) { return parse_now(text, to.session.now); }},
};

bool* find_switch(std::string_view name, Options& options) {
  if (name == "--json") return &options.json;
  if (name == "--dis") return &options.disassemble;
  if (name == "--version") return &options.version;
  return name == "--help" || name == "-h" ? &options.help : nullptr;
}

const Flag* find_flag(std::string_view name) {
  for (const Flag& flag : kFlags) {
    if (flag.name == name) return &flag;
  }
  return nullptr;
}

}  // namespace

std::string parse_options(std::span<char*> arguments, Options& options) {
  for (size_t at = 0; at < arguments.size(); ++at) {
    std::string_view argument = arguments[at];
    std::string name(argument.substr(0, argument.find('=')));
    if (argument == "-" || !argument.starts_with('-')) {
      if (options.file) return "unexpected argument '" + std::string(argument) + "'";
      options.file = argument;
    } else if (bool* on = find_switch(argument, options)) {
      *on = true;
    } else if (const Flag* flag = find_flag(name)) {
      bool is_joined = name.size() < argument.size();
      if (!is_joined && ++at == arguments.size()) return name + " needs " + flag->expected;
      const char* value = arguments[at] + (is_joined ? name.size() + 1 : 0);
      if (!flag->parse(value, options)) {
        return name + " needs " + flag->expected + ", not '" + value + "'";
      }
    } else {
      return "unknown flag '" + std::string(argument) + "'";
    }
  }
  return options.file && options.code ? "give a file or -c, not both" : "";
}

}  // namespace cloche::cli
