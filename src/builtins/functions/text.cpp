// The builtin functions that make or print text.
#include "builtins/types/strings/encoding.h"
#include "builtins/types/strings/formatting.h"

namespace cloche {
namespace {

Result<Str*> builtin_chr(Vm& vm, Clamped point) {
  if (point.value < 0 || point.value > utf8::kMaxCodePoint)
    return vm.raise(Exc::ValueError, "chr() arg not in range(0x110000)");
  return Str::from_code_point(vm, static_cast<char32_t>(point.value));
}

Result<uint32_t> builtin_ord(Vm& vm, Value value) {
  StringOperand text{};
  if (!is_string(value) || (!text.take(value, true) && !text.take(value, false))) {
    return vm.raise(Exc::TypeError, "ord() expected string of length 1, but {} found",
                    vm.type_of(value));
  }
  if (text.length != 1) {
    return vm.raise(Exc::TypeError, "ord() expected a character, but string of length {} found",
                    text.length);
  }
  size_t at = 0;
  return uint32_t{text.next(at)};
}

Result<Str*> builtin_ascii(Vm& vm, Value value) {
  Text out(vm.meter());
  TRY(write_ascii(vm, out, value));
  return Str::make(vm, out.view(), out.size());
}

Outcome builtin_format(Vm& vm, Value value, const Str& spec) {
  return to_formatted(vm, value, spec);
}

// What the script has assigned to sys.stdout, or an empty value.
Value replaced_stdout(Vm& vm) {
  const ModuleSpec* spec = vm.library().find_module("sys");
  const Module* sys = spec != nullptr ? __atomic_load_n(&spec->built, __ATOMIC_ACQUIRE) : nullptr;
  const Dict* assigned = sys != nullptr ? vm.find_overlay(*sys) : nullptr;
  return assigned != nullptr ? assigned->get(*"stdout"_s) : Value();
}

Result<Value> print_option(Vm& vm, Value given, const char* name, const Str* fallback) {
  if (given.is_none()) return Value(fallback);
  if (unwrap(given).is<Str>()) return unwrap(given);
  return vm.raise(Exc::TypeError, "{} must be None or a string, not {}", name, vm.type_of(given));
}

// Gathers the pieces of one print() into few writes to the host.
class Printer {
 public:
  explicit Printer(Vm& vm) : vm_(vm), pending_(vm.meter()) {}

  // Adds str(value), or on failure, nothing.
  Status add(Value value) {
    constexpr size_t kFlushSize = size_t{1} << 16;
    if (pending_.size() > kFlushSize) TRY(flush());
    size_t start = pending_.size();
    if (write_str(vm_, pending_, value).ok() && check_encodable(pending_.view().substr(start)).ok())
      return vm_.charge();
    pending_.truncate(start);
    return Failure{};
  }

  Status flush() {
    if (!pending_.empty()) TRY(vm_.write(Stream::Stdout, pending_.view()));
    pending_.clear();
    return {};
  }

 private:
  // Standard output is UTF-8, which has no surrogates. Each of them starts with the byte ED.
  Status check_encodable(std::string_view text) {
    if (text.find('\xED') != std::string_view::npos)
      TRY(encode_text(vm_, *TRY(Str::make(vm_, text))));
    return {};
  }

  Vm& vm_;
  Text pending_;
};

Outcome builtin_print(Vm& vm, const Tuple& values, Value separator, Value end, Value file,
                      bool flush) {
  separator = TRY(print_option(vm, separator, "sep", " "_s));
  end = TRY(print_option(vm, end, "end", "\n"_s));
  if (file.is_none()) file = replaced_stdout(vm);
  if (file.is_none()) return Value::none();
  if (!file.is_empty()) {
    return vm.defer("_prelude.text.print_to"_library,
                    {file, &values, separator, end, Value::boolean(flush)});
  }

  Printer printer(vm);
  size_t done = 0;
  while (done < values.size && (done == 0 || printer.add(separator).ok()) &&
         printer.add(values.at(done)).ok())
    ++done;
  bool finished = done == values.size && printer.add(end).ok();
  if (vm.meter().stopped() != Stop::None) return Failure{};
  TRY(printer.flush());
  if (finished) return Value::none();
  if (!vm.wants_guest()) return Failure{};
  Tuple* rest = TRY(Tuple::make(vm, values.items().subspan(done)));
  return vm.defer("_prelude.text.print_objects"_library, {rest, separator, end});
}

constexpr Member kMembers[] = {
    exported(ByteArray::kType),
    function<builtin_chr>("chr(i, /)"),
    function<builtin_ord>("ord(character, /)"),
    function<builtin_ascii>("ascii(obj, /)").or_else("_prelude.text.ascii_repr"_library),
    function<builtin_format>("format(value, format_spec='', /)"),
    function<builtin_print>("print(*args, sep=None, end=None, file=None, flush=False)"),
};

}  // namespace

extern constinit const Members kTextFunctions = kMembers;

}  // namespace cloche
