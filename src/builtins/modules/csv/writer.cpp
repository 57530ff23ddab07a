// Records to lines.
#include "builtins/modules/csv/csv.h"
#include "support/scan.h"
#include "support/utf8.h"

namespace cloche::csv {
namespace {

bool is_number(Vm& vm, Value value) {
  if (is_int(value) || is_float(value)) return true;
  if (value.is<Str>()) return false;
  const Type& type = vm.type_of(value);
  for (const Str* method : {"__index__"_s, "__float__"_s, "__int__"_s, "__complex__"_s}) {
    if (!type.lookup(*method).is_empty()) return true;
  }
  return false;
}

bool always_quotes(Vm& vm, Quoting quoting, Value value) {
  switch (quoting) {
    case Quoting::All:
      return true;
    case Quoting::NonNumeric:
      return !is_number(vm, value);
    case Quoting::Strings:
      return unwrap(value).is<Str>();
    case Quoting::NotNull:
      return !value.is_none();
    default:
      return false;
  }
}

class LineWriter {
 public:
  LineWriter(Vm& vm, const Dialect& dialect)
      : vm_(vm), dialect_(dialect), line_(vm.meter()), text_(vm.meter()), field_(vm.meter()) {
    std::string_view terminator = dialect.line_terminator->view();
    usual_terminator_ = terminator == "\r\n" || terminator == "\n";
  }

  // `printed` has what to take str() of in place of each value.
  Result<Str*> write(Values values, Values printed) {
    for (size_t i = 0; i < values.size(); ++i) {
      TRY(vm_.charge(4));
      if (i > 0) TRY(utf8::append(line_, dialect_.delimiter));
      std::string_view text = TRY(text_of(printed[i]));
      bool quoted = always_quotes(vm_, dialect_.quoting, values[i]);
      field_.clear();
      quoted |=
          TRY(text.empty() ? empty_needs_quotes(values[i], values.size() == 1) : escape(text));
      if (quoted) TRY(utf8::append(line_, dialect_.quote));
      TRY(line_.add(field_.view()));
      if (quoted) TRY(utf8::append(line_, dialect_.quote));
    }
    TRY(line_.add(dialect_.line_terminator->view()));
    return Str::make(vm_, line_.view());
  }

 private:
  Result<std::string_view> text_of(Value value) {
    if (const Str* text = unwrap(value).as<Str>()) return text->view();
    text_.clear();
    if (!value.is_none()) TRY(write_str(vm_, text_, value));
    return text_.view();
  }

  // An empty field needs quotes where a reader would not otherwise see it.
  Result<bool> empty_needs_quotes(Value value, bool is_alone) {
    bool is_skipped = dialect_.delimiter == ' ' && dialect_.skip_initial_space;
    if (!is_skipped && !is_alone) return false;
    if (dialect_.quoting != Quoting::None && !(value.is_none() && dialect_.marks_none()))
      return true;
    return vm_.raise(kError, is_skipped ? "empty field must be quoted if delimiter is a space and "
                                          "skipinitialspace is true"
                                        : "single empty field record must be quoted");
  }

  Result<bool> is_special(char32_t point) {
    if (point == dialect_.delimiter || point == dialect_.quote || point == dialect_.escape)
      return true;
    if (is_newline(point)) return true;
    return !usual_terminator_ && TRY(dialect_.terminator_has(vm_, point));
  }

  // Puts `text` in field_, and gives whether it needs quotes.
  Result<bool> escape(std::string_view text) {
    auto is_ordinary = [this](char byte) {
      return usual_terminator_ && dialect_.is_ordinary(byte);
    };
    bool needs_quotes = false;
    for (size_t at = 0;;) {
      size_t start = std::exchange(at, TRY(skip_while(vm_.meter(), text, at, is_ordinary)));
      TRY(field_.add(text.substr(start, at - start)));
      if (at == text.size()) return needs_quotes;
      TRY(vm_.charge(2));
      char32_t point = utf8::next(text, at);
      if (TRY(is_special(point))) needs_quotes |= TRY(protect(point));
      TRY(utf8::append(field_, point));
    }
  }

  // Writes what must come before a special character, and gives whether it relies on quotes.
  Result<bool> protect(char32_t point) {
    bool is_quote = point == dialect_.quote;
    if (dialect_.quoting != Quoting::None && point != dialect_.escape &&
        (!is_quote || dialect_.double_quote)) {
      if (is_quote) TRY(utf8::append(field_, point));
      return true;
    }
    if (dialect_.escape == kNoCharacter) {
      return vm_.raise(kError, "need to escape, but no escapechar set");
    }
    TRY(utf8::append(field_, dialect_.escape));
    return false;
  }

  Vm& vm_;
  const Dialect& dialect_;
  bool usual_terminator_;
  Text line_;
  Text text_;   // str() of the current value
  Text field_;  // the same, escaped
};

// `texts`, when given, has str() of each value.
Result<Str*> format_record(Vm& vm, const Dialect& dialect, Items values, const Tuple* texts) {
  if (texts == nullptr) return LineWriter(vm, dialect).write(values, values);
  if (texts->size != values.size()) return vm.raise(Exc::RuntimeError, "row changed size");
  return LineWriter(vm, dialect).write(values, texts->items());
}

// The values of DictWriter's usual row, a dict whose keys are the `names` in order. Otherwise None.
Result<Value> record_of_row(Vm& vm, Value names, Value row) {
  const Dict* dict = row.as<Dict>();
  if (dict == nullptr || (!names.is<List>() && !names.is<Tuple>())) return Value::none();
  Values keys = items_of(names);
  if (keys.size() != dict->size()) return Value::none();
  List* record = TRY(List::make(vm));
  TRY(record->items.reserve(vm, keys.size()));
  for (const Dict::Entry& entry : *dict) {
    TRY(vm.charge());
    Value name = keys[record->items.size()];
    if (!name.is<Str>() || !entry.key.is<Str>() || !TRY(equal(vm, name, entry.key))) {
      return Value::none();
    }
    TRY(record->items.push(vm, entry.value));
  }
  return record;
}

constexpr Member kExported[] = {
    function<record_of_row>("record_of_row(names, row, /)"),
    function<format_record>("format_record(dialect, values, texts=None, /)")
        .or_else("_prelude.csv.format_any_record"_library),
};

}  // namespace

constinit const Members kWriterMembers = kExported;

}  // namespace cloche::csv
