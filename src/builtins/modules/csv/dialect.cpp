#include "builtins/modules/csv/csv.h"
#include "support/search.h"
#include "support/utf8.h"

namespace cloche::csv {
namespace {

enum class Optional : bool { No, Yes };

Result<char32_t> to_character(Vm& vm, std::string_view name, Value value, Optional optional) {
  if (optional == Optional::Yes && value.is_none()) return kNoCharacter;
  std::string_view or_none = optional == Optional::Yes ? " or None" : "";
  const Str* text = unwrap(value).as<Str>();
  if (text == nullptr) {
    return vm.raise(Exc::TypeError, "\"{}\" must be a unicode character{}, not {}", name, or_none,
                    vm.type_of(value));
  }
  if (text->length != 1) {
    return vm.raise(Exc::TypeError,
                    "\"{}\" must be a unicode character{}, not a string of length {}", name,
                    or_none, text->length);
  }
  size_t at = 0;
  return utf8::next(text->view(), at);
}

// Without a quote character, the usual quoting is none.
Result<Quoting> to_quoting(Vm& vm, Value value, char32_t quote) {
  if (value.is_missing()) return quote == kNoCharacter ? Quoting::None : Quoting::Minimal;
  if (!is_int(value)) {
    return vm.raise(Exc::TypeError, "\"quoting\" must be an integer, not {}", vm.type_of(value));
  }
  int64_t number = TRY(to_int64(vm, value));
  if (number < 0 || number > static_cast<int64_t>(Quoting::NotNull)) {
    return vm.raise(Exc::TypeError, "bad \"quoting\" value");
  }
  auto quoting = static_cast<Quoting>(number);
  if (quote != kNoCharacter || quoting == Quoting::None) return quoting;
  return vm.raise(Exc::TypeError, "quotechar must be set if quoting enabled");
}

// No character may have two meanings.
Status check_characters(Vm& vm, const Dialect& dialect) {
  const std::pair<std::string_view, char32_t> roles[] = {{"delimiter", dialect.delimiter},
                                                         {"escapechar", dialect.escape},
                                                         {"quotechar", dialect.quote}};
  for (auto [name, point] : roles) {
    if (point == kNoCharacter) continue;
    if (is_newline(point) || (point == ' ' && dialect.skip_initial_space && name != "delimiter")) {
      return vm.raise(Exc::ValueError, "bad {} value", name);
    }
    if (TRY(dialect.terminator_has(vm, point))) {
      return vm.raise(Exc::ValueError, "bad {} or lineterminator value", name);
    }
  }
  for (size_t i = 0; i < std::size(roles); ++i) {
    for (size_t j = i + 1; j < std::size(roles); ++j) {
      if (roles[i].second == kNoCharacter || roles[i].second != roles[j].second) continue;
      return vm.raise(Exc::ValueError, "bad {} or {} value", roles[i].first, roles[j].first);
    }
  }
  return {};
}

Result<Dialect*> dialect_new(Vm& vm, Value delimiter, Value quote, Value escape, Value terminator,
                             Value quoting, bool double_quote, bool skip_initial_space,
                             bool strict) {
  Dialect* dialect = TRY(vm.make<Dialect>());
  dialect->delimiter = TRY(to_character(vm, "delimiter", delimiter, Optional::No));
  dialect->escape = TRY(to_character(vm, "escapechar", escape, Optional::Yes));
  dialect->line_terminator = terminator.is_missing() ? "\r\n"_s : unwrap(terminator).as<Str>();
  if (dialect->line_terminator == nullptr) {
    return vm.raise(Exc::TypeError, "\"lineterminator\" must be a string, not {}",
                    vm.type_of(terminator));
  }
  dialect->quote = TRY(to_character(vm, "quotechar", quote, Optional::Yes));
  dialect->quoting = TRY(to_quoting(vm, quoting, dialect->quote));
  dialect->double_quote = double_quote;
  dialect->skip_initial_space = skip_initial_space;
  dialect->strict = strict;
  TRY(check_characters(vm, *dialect));
  return dialect;
}

template <char32_t Dialect::* kField>
Result<Value> character_field(Vm& vm, const Dialect& self) {
  if (self.*kField == kNoCharacter) return Value::none();
  return Str::from_code_point(vm, self.*kField);
}

template <auto kField>
auto plain_field(Vm&, const Dialect& self) {
  return self.*kField;
}

int dialect_quoting(Vm&, const Dialect& self) { return static_cast<int>(self.quoting); }

constexpr Member kDialectMembers[] = {
    constructor<dialect_new>(
        "Dialect(*, delimiter=',', quotechar='\"', escapechar=None, lineterminator=?, quoting=?, "
        "doublequote=True, skipinitialspace=False, strict=False)"),
    getter<character_field<&Dialect::delimiter>>("delimiter"),
    getter<character_field<&Dialect::quote>>("quotechar"),
    getter<character_field<&Dialect::escape>>("escapechar"),
    getter<plain_field<&Dialect::line_terminator>>("lineterminator"),
    getter<dialect_quoting>("quoting"),
    getter<plain_field<&Dialect::double_quote>>("doublequote"),
    getter<plain_field<&Dialect::skip_initial_space>>("skipinitialspace"),
    getter<plain_field<&Dialect::strict>>("strict"),
};

constexpr Member kModuleMembers[] = {
    exported(Dialect::kType),
    include(kReaderMembers),
    include(kWriterMembers),
};

}  // namespace

constinit const TypeSpec Dialect::kType{
    .name = "_csv.Dialect", .members = kDialectMembers, .layout = layout_of<Dialect>()};

Result<bool> Dialect::terminator_has(Vm& vm, char32_t point) const {
  char bytes[4];
  std::string_view character(bytes, utf8::encode(point, bytes));
  return TRY(find_first(vm.meter(), line_terminator->view(), character)) != kNotFound;
}

}  // namespace cloche::csv

namespace cloche {

extern constinit const ModuleSpec kCsvModule{.name = "_csv", .members = csv::kModuleMembers};

}  // namespace cloche
