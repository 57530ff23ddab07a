// Lines to records. The lines are pushed in, since they may come from guest code.
#include "builtins/modules/csv/csv.h"
#include "builtins/types/numbers.h"
#include "support/scan.h"
#include "support/utf8.h"

namespace cloche::csv {
namespace {

// Follows the last character of every line, whether or not that is a newline.
constexpr char32_t kEndOfLine = kNoCharacter - 1;

struct Parser : Native {
  static const TypeSpec kType;

  enum class State : uint8_t {
    BeforeRecord,
    BeforeField,
    Bare,
    BareAfterEscape,
    BareAfterNewline,  // it has an escaped newline, so the end of a line does not end it
    Quoted,
    QuotedAfterEscape,
    QuotedAfterQuote,  // which either ends the quoting or is the first of a pair
    AfterRecord,
  };

  const Dialect* dialect;
  List* record;  // null until it has a field
  Buffer<char> field;
  uint32_t field_length;  // in characters
  uint32_t last_width;    // the next record probably has as many fields
  uint64_t line_count;
  State state;
  bool was_quoted;

  void drop_record() {
    state = State::BeforeRecord;
    record = nullptr;
    field.truncate(0);
    field_length = 0;
  }
  void fields(auto& visit) {
    visit(dialect, maybe(record), field, field_length, last_width, line_count, state, was_quoted);
  }
  bool is_sound(Vm&) const {
    std::string_view text(field.data(), field.size());
    return (record == nullptr || !record->frozen()) && utf8::is_valid(text) &&
           utf8::length(text) == field_length && state <= State::AfterRecord &&
           (state != State::QuotedAfterQuote || dialect->quote != kNoCharacter);
  }
};

class LineReader {
 public:
  using State = Parser::State;

  LineReader(Vm& vm, Parser& parser, int64_t field_limit)
      : vm_(vm), parser_(parser), dialect_(*parser.dialect), field_limit_(field_limit) {}

  // The record, or None if it goes on in the next line.
  Result<Value> read(std::string_view line) {
    auto is_ordinary = [this](char byte) { return dialect_.is_ordinary(byte); };
    for (size_t at = 0; at < line.size();) {
      TRY(vm_.charge(2));
      TRY(accept(utf8::next(line, at)));
      if (parser_.state != State::Bare && parser_.state != State::Quoted) continue;
      size_t start = std::exchange(at, TRY(skip_while(vm_.meter(), line, at, is_ordinary)));
      TRY(add(line.substr(start, at - start), at - start));
    }
    TRY(accept(kEndOfLine));
    if (parser_.state != State::BeforeRecord) return Value::none();
    return take_record();
  }

  // What there is of a record when the lines run out, or None.
  Result<Value> finish() {
    if (parser_.field.empty() && parser_.state != State::Quoted) return Value::none();
    if (dialect_.strict) return vm_.raise(kError, "unexpected end of data");
    TRY(end_field(kEndOfLine));
    return take_record();
  }

 private:
  static bool ends_record(char32_t point) { return is_newline(point) || point == kEndOfLine; }
  bool ends_field(char32_t point) const {
    return point == dialect_.delimiter || ends_record(point);
  }
  bool is_quote(char32_t point) const {
    return point == dialect_.quote && dialect_.quoting != Quoting::None;
  }

  Status enter(State state) {
    parser_.state = state;
    return {};
  }

  Status add(std::string_view text, size_t length) {
    if (static_cast<int64_t>(parser_.field_length + length) > field_limit_) {
      return vm_.raise(kError, "field larger than field limit ({})", field_limit_);
    }
    TRY(parser_.field.append(vm_, text));
    parser_.field_length += length;
    return {};
  }

  Status add(char32_t point, State next) {
    char bytes[4];
    TRY(add({bytes, utf8::encode(point == kEndOfLine ? '\n' : point, bytes)}, 1));
    return enter(next);
  }

  Status accept(char32_t point) {
    switch (parser_.state) {
      case State::BeforeRecord:
        if (!ends_record(point)) return begin_field(point);
        [[fallthrough]];
      case State::AfterRecord:
        if (ends_record(point)) return end_record(point);
        return vm_.raise(kError,
                         "new-line character seen in unquoted field - do you need to open the file "
                         "with newline=''?");
      case State::BeforeField:
        return begin_field(point);
      case State::BareAfterNewline:
        return point == kEndOfLine ? Status{} : accept_bare(point);
      case State::Bare:
        return accept_bare(point);
      case State::BareAfterEscape:
        return add(point, is_newline(point) ? State::BareAfterNewline : State::Bare);
      case State::Quoted:
        if (point == dialect_.escape) return enter(State::QuotedAfterEscape);
        if (is_quote(point)) {
          return enter(dialect_.double_quote ? State::QuotedAfterQuote : State::Bare);
        }
        return point == kEndOfLine ? Status{} : add(point, State::Quoted);
      case State::QuotedAfterEscape:
        return add(point, State::Quoted);
      case State::QuotedAfterQuote:
        if (is_quote(point)) return add(point, State::Quoted);
        if (ends_field(point)) return end_field(point);
        if (!dialect_.strict) return add(point, State::Bare);
        return vm_.raise(kError, "'{}' expected after '{}'",
                         TRY(Str::from_code_point(vm_, dialect_.delimiter)),
                         TRY(Str::from_code_point(vm_, dialect_.quote)));
    }
    return {};
  }

  Status begin_field(char32_t point) {
    if (point == ' ' && dialect_.skip_initial_space) return enter(State::BeforeField);
    parser_.was_quoted = is_quote(point);
    TRY(enter(parser_.was_quoted ? State::Quoted : State::Bare));
    return parser_.was_quoted ? Status{} : accept_bare(point);
  }

  Status accept_bare(char32_t point) {
    if (ends_field(point)) return end_field(point);
    if (point == dialect_.escape) return enter(State::BareAfterEscape);
    return add(point, parser_.state);
  }

  Status end_record(char32_t point) {
    return enter(point == kEndOfLine ? State::BeforeRecord : State::AfterRecord);
  }

  Result<Value> field_value() {
    std::string_view text(parser_.field.data(), parser_.field.size());
    if (text.empty()) return !parser_.was_quoted && dialect_.marks_none() ? Value::none() : ""_s;
    Value field = TRY(Str::make(vm_, text, parser_.field_length));
    bool marks_text =
        dialect_.quoting == Quoting::NonNumeric || dialect_.quoting == Quoting::Strings;
    if (parser_.was_quoted || !marks_text) return field;
    double number = 0;
    if (TRY(parse_float(vm_, text, number))) return make_float(vm_, number);
    return vm_.raise(Exc::ValueError, "could not convert string to float: {}", field);
  }

  Status end_field(char32_t point) {
    if (parser_.record == nullptr) {
      parser_.record = TRY(List::make(vm_));
      TRY(parser_.record->items.reserve(vm_, parser_.last_width));
    }
    TRY(parser_.record->items.push(vm_, TRY(field_value())));
    parser_.field.truncate(0);
    parser_.field_length = 0;
    return point == dialect_.delimiter ? enter(State::BeforeField) : end_record(point);
  }

  Result<Value> take_record() {
    if (parser_.record == nullptr) return List::make(vm_);
    parser_.last_width = static_cast<uint32_t>(parser_.record->items.size());
    return Value(std::exchange(parser_.record, nullptr));
  }

  Vm& vm_;
  Parser& parser_;
  const Dialect& dialect_;
  int64_t field_limit_;
};

Result<Parser*> parser_new(Vm& vm, const Dialect& dialect) {
  Parser* parser = TRY(vm.make<Parser>());
  parser->dialect = &dialect;
  return parser;
}

Result<Value> read_line(Vm& vm, Parser& self, Value line, int64_t field_limit) {
  const Str* text = unwrap(line).as<Str>();
  if (text == nullptr) {
    return vm.raise(
        kError, "iterator should return strings, not {} (the file should be opened in text mode)",
        vm.type_of(line));
  }
  ++self.line_count;
  return LineReader(vm, self, field_limit).read(text->view());
}

Result<Value> parser_feed(Vm& vm, Parser& self, Value line, int64_t field_limit) {
  Result<Value> record = read_line(vm, self, line, field_limit);
  if (!record.ok()) self.drop_record();
  return record;
}

Result<Value> parser_finish(Vm& vm, Parser& self) {
  Result<Value> record = LineReader(vm, self, INT64_MAX).finish();
  self.drop_record();
  return record;
}

uint64_t parser_line_count(Vm&, const Parser& self) { return self.line_count; }

constexpr Member kMembers[] = {
    constructor<parser_new>("Parser(dialect, /)"),
    method<parser_feed>("feed(self, line, field_limit, /)"),
    method<parser_finish>("finish(self, /)"),
    getter<parser_line_count>("line_count"),
};

constinit const TypeSpec Parser::kType{
    .name = "_csv.Parser", .members = kMembers, .layout = layout_of<Parser>()};

// DictReader's usual row, which has a str for a name and a field for each name. Otherwise None.
Result<Value> row_of_record(Vm& vm, Value names, Value record) {
  if ((!names.is<List>() && !names.is<Tuple>()) || !record.is<List>()) return Value::none();
  Values keys = items_of(names);
  Values values = items_of(record);
  if (keys.size() != values.size()) return Value::none();
  Dict* row = TRY(Dict::make(vm, keys.size()));
  for (size_t i = 0; i < keys.size(); ++i) {
    TRY(vm.charge());
    if (!keys[i].is<Str>()) return Value::none();
    TRY(row->set(vm, keys[i], values[i]));
  }
  return row;
}

constexpr Member kExported[] = {
    exported(Parser::kType),
    function<row_of_record>("row_of_record(names, record, /)"),
};

}  // namespace

constinit const Members kReaderMembers = kExported;

}  // namespace cloche::csv
