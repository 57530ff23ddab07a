// str.format() and its relatives, and the formatting of a str by a spec.
#include "builtins/types/numbers.h"
#include "builtins/types/strings/formatting.h"
#include "support/escape.h"
#include "support/format_spec.h"

namespace cloche {
namespace {

// Literal text, and the replacement field that may follow it.
struct Segment {
  std::string_view literal;
  bool has_field = false;
  std::string_view name;
  std::string_view conversion;  // one character, or none
  std::string_view spec;
};

class SegmentReader {
 public:
  SegmentReader(Vm& vm, std::string_view text) : vm_(vm), text_(text) {}

  bool at_end() const { return at_ == text_.size(); }

  Result<Segment> next() {
    TRY(vm_.charge(4));
    Segment segment;
    size_t start = at_;
    while (!at_end() && text_[at_] != '{' && text_[at_] != '}') TRY(advance());
    segment.literal = since(start);
    if (at_end()) return segment;
    char brace = text_[at_++];
    if (!at_end() && text_[at_] == brace) {
      segment.literal = since(start);
      ++at_;
      return segment;
    }
    if (brace == '}') return refuse("Single '}' encountered in format string");
    if (at_end()) return refuse("Single '{' encountered in format string");
    segment.has_field = true;
    segment.name = TRY(read_name());
    char delimiter = text_[at_++];
    if (delimiter == '!') {
      if (at_end()) return refuse("end of string while looking for conversion specifier");
      start = at_;
      utf8::next(text_, at_);
      segment.conversion = since(start);
      delimiter = at_end() ? ':' : text_[at_++];
      if (delimiter != ':' && delimiter != '}')
        return refuse("expected ':' after conversion specifier");
    }
    if (delimiter == ':') segment.spec = TRY(read_spec());
    return segment;
  }

 private:
  Status advance() { return ++at_ % 4 == 0 ? vm_.charge() : Status(); }

  // Stops at one of "}:!" outside square brackets.
  Result<std::string_view> read_name() {
    bool in_brackets = false;
    for (size_t start = at_; !at_end(); TRY(advance())) {
      char letter = text_[at_];
      in_brackets = in_brackets ? letter != ']' : letter == '[';
      if (in_brackets) continue;
      if (letter == '{') return refuse("unexpected '{' in field name");
      if (letter == '}' || letter == ':' || letter == '!') return since(start);
    }
    return refuse("expected '}' before end of string");
  }

  Result<std::string_view> read_spec() {
    for (size_t start = at_, depth = 1; !at_end(); TRY(advance())) {
      if (text_[at_] == '{') ++depth;
      if (text_[at_] == '}' && --depth == 0) return text_.substr(start, at_++ - start);
    }
    return refuse("unmatched '{' in format spec");
  }

  std::string_view since(size_t start) const { return text_.substr(start, at_ - start); }
  Failure refuse(const char* message) { return vm_.raise(Exc::ValueError, "{}", message); }

  Vm& vm_;
  std::string_view text_;
  size_t at_ = 0;
};

// One `.name` or `[key]` of a field's name.
struct Accessor {
  bool is_attribute;
  Value key;
};

class NameReader {
 public:
  NameReader(Vm& vm, std::string_view name) : vm_(vm), rest_(name) {}

  bool at_end() const { return rest_.empty(); }

  // An int or a str, which is empty when the field is numbered automatically.
  Result<Value> first() {
    std::string_view name = take_name();
    return name.empty() ? ""_s : number_or_text(name);
  }

  Result<Accessor> next() {
    bool is_attribute = rest_[0] == '.';
    if (!is_attribute && rest_[0] != '[')
      return vm_.raise(Exc::ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    rest_.remove_prefix(1);
    std::string_view name = is_attribute ? take_name() : rest_.substr(0, rest_.find(']'));
    if (!is_attribute) {
      if (name.size() == rest_.size())
        return vm_.raise(Exc::ValueError, "Missing ']' in format string");
      rest_.remove_prefix(name.size() + 1);
    }
    if (name.empty()) return vm_.raise(Exc::ValueError, "Empty attribute in format string");
    TRY(vm_.charge(4));
    return Accessor{is_attribute,
                    is_attribute ? TRY(Str::make(vm_, name)) : TRY(number_or_text(name))};
  }

 private:
  std::string_view take_name() {
    std::string_view name = rest_.substr(0, rest_.find_first_of(".["));
    rest_.remove_prefix(name.size());
    return name;
  }

  Result<Value> number_or_text(std::string_view text) {
    int64_t number = 0;
    for (size_t at = 0; at < text.size();) {
      TRY(vm_.charge());
      int digit = unicode::decimal_value(utf8::next(text, at));
      if (digit < 0) return Str::make(vm_, text);
      if (number > (Value::kMaxInt - digit) / 10)
        return vm_.raise(Exc::ValueError, "Too many decimal digits in format string");
      number = number * 10 + digit;
    }
    return Value::small_int(number);
  }

  Vm& vm_;
  std::string_view rest_;
};

class BraceFormatter {
 public:
  // `arguments` is null for format_map(), and `mapping` is None when there are no keywords.
  BraceFormatter(Vm& vm, const Tuple* arguments, Value mapping)
      : vm_(vm), arguments_(arguments), mapping_(mapping) {}

  Result<Str*> format(const Str& pattern) {
    Text out(vm_.meter());
    TRY(expand(out, pattern.view(), false));
    return Str::make(vm_, out.view());
  }

 private:
  Status expand(Text& out, std::string_view pattern, bool is_nested) {
    for (SegmentReader reader(vm_, pattern); !reader.at_end();) {
      Segment segment = TRY(reader.next());
      TRY(out.add(segment.literal));
      if (!segment.has_field) continue;
      Value value = TRY(resolve(segment.name));
      if (!segment.conversion.empty()) value = TRY(convert(value, segment.conversion));
      Text expanded(vm_.meter());
      if (segment.spec.find('{') != std::string_view::npos) {
        if (is_nested) return vm_.raise(Exc::ValueError, "Max string recursion exceeded");
        TRY(expand(expanded, segment.spec, true));
        segment.spec = expanded.view();
      }
      TRY(write(out, value, segment.spec));
    }
    return {};
  }

  Result<Value> resolve(std::string_view name) {
    NameReader reader(vm_, name);
    Value first = TRY(reader.first());
    Value value = TRY(first.is_small_int() || first == ""_s ? positional(first) : named(first));
    while (!reader.at_end()) {
      auto [is_attribute, key] = TRY(reader.next());
      value = TRY(vm_.immediate(is_attribute ? get_attribute(vm_, value, *key.as<Str>())
                                             : get_item(vm_, value, key)));
    }
    return value;
  }

  Result<Value> positional(Value number) {
    bool is_manual = number.is_small_int();
    if (is_manual ? next_index_ > 0 : any_manual_) {
      const char* kinds[] = {"automatic field numbering", "manual field specification"};
      return vm_.raise(Exc::ValueError, "cannot switch from {} to {}", kinds[is_manual ? 0 : 1],
                       kinds[is_manual ? 1 : 0]);
    }
    any_manual_ = is_manual;
    int64_t index = is_manual ? number.as_small_int() : next_index_++;
    if (arguments_ == nullptr)
      return vm_.raise(Exc::ValueError, "Format string contains positional fields");
    if (index < arguments_->size) return arguments_->at(static_cast<size_t>(index));
    return vm_.raise(Exc::IndexError, "Replacement index {} out of range for positional args tuple",
                     index);
  }

  Result<Value> named(Value name) {
    if (arguments_ != nullptr && mapping_.is_none()) return vm_.raise_key_error(name);
    return vm_.immediate(get_item(vm_, mapping_, name));
  }

  Result<Value> convert(Value value, std::string_view conversion) {
    if (conversion == "s") return vm_.immediate(to_str(vm_, value));
    if (conversion == "r") return vm_.immediate(to_repr(vm_, value));
    Text text(vm_.meter());
    if (conversion == "a") {
      TRY(write_ascii(vm_, text, value));
      return Str::make(vm_, text.view());
    }
    return vm_.needs_guest();  // the prelude words the error
  }

  Status write(Text& out, Value value, std::string_view spec) {
    if (value.is<Str>()) return write_formatted_str(vm_, out, value, spec);
    if (spec.empty() && (is_int(value) || is_float(value))) return write_str(vm_, out, value);
    if (is_int(value))
      return write_formatted_int(vm_, out, value, TRY(parse_number_spec(vm_, spec, "int", 'd')));
    if (is_float(value))
      return write_formatted_float(vm_, out, float_of(value),
                                   TRY(parse_number_spec(vm_, spec, "float")));
    Value text = TRY(vm_.immediate(to_formatted(vm_, value, *TRY(Str::make(vm_, spec)))));
    return write_str(vm_, out, unwrap(text));
  }

  Vm& vm_;
  const Tuple* arguments_;
  Value mapping_;
  int64_t next_index_ = 0;
  bool any_manual_ = false;
};

const char* unsuitable_for_str(const FormatSpec& spec) {
  if (spec.sign != 0) return spec.sign == ' ' ? "Space" : "Sign";
  if (spec.no_negative_zero) return "Negative zero coercion (z)";
  if (spec.alternate) return "Alternate form (#)";
  return spec.align == '=' ? "'=' alignment" : nullptr;
}

}  // namespace

Status write_formatted_str(Vm& vm, Text& out, Value value, std::string_view spec_text) {
  const Str& text = *unwrap(value).as<Str>();
  TRY(vm.charge_bytes(text.size));
  if (spec_text.empty()) return out.add(text.view());
  std::string_view type_name = value.is<Str>() ? "str" : vm.type_of(value).name->view();
  FormatSpec spec;
  Text error(vm.meter());
  if (TRY(parse_format_spec(spec_text, {type_name, '<', 's'}, spec, error)) && spec.type != 's')
    TRY(describe_unknown_format_code(error, spec.type, type_name));
  if (!error.empty()) return vm.raise(Exc::ValueError, "{}", error.view());
  if (const char* option = unsuitable_for_str(spec))
    return vm.raise(Exc::ValueError, "{} not allowed in string format specifier", option);
  if (spec.precision == FormatSpec::kNoPrecision || spec.precision >= text.length)
    return append_padded(out, text.view(), text.length, spec);
  auto length = static_cast<size_t>(spec.precision);
  return append_padded(out, text.view().substr(0, TRY(text.offset_of(vm, length))), length, spec);
}

Status write_ascii(Vm& vm, Text& out, Value value) {
  Text repr(vm.meter());
  TRY(write_repr(vm, repr, value));
  return append_as_ascii(out, repr.view());
}

Result<Str*> brace_format(Vm& vm, const Str& self, const Tuple& arguments, const Dict* keywords) {
  return BraceFormatter(vm, &arguments, keywords != nullptr ? keywords : Value::none())
      .format(self);
}

Result<Str*> brace_format_map(Vm& vm, const Str& self, Value mapping) {
  return BraceFormatter(vm, nullptr, mapping).format(self);
}

Result<List*> parse_braces(Vm& vm, const Str& pattern) {
  auto text_if = [&vm](bool present, std::string_view text) -> Result<Value> {
    if (!present) return Value::none();
    return Str::make(vm, text);
  };
  List* segments = TRY(List::make(vm));
  for (SegmentReader reader(vm, pattern.view()); !reader.at_end();) {
    Segment segment = TRY(reader.next());
    Value fields[] = {
        TRY(Str::make(vm, segment.literal)),
        TRY(text_if(segment.has_field, segment.name)),
        TRY(text_if(segment.has_field, segment.spec)),
        TRY(text_if(!segment.conversion.empty(), segment.conversion)),
    };
    TRY(segments->items.push(vm, TRY(Tuple::make(vm, fields))));
  }
  return segments;
}

Result<Tuple*> parse_field_name(Vm& vm, const Str& name) {
  TRY(vm.charge_bytes(name.size));
  NameReader reader(vm, name.view());
  Value first = TRY(reader.first());
  List* accessors = TRY(List::make(vm));
  while (!reader.at_end()) {
    auto [is_attribute, key] = TRY(reader.next());
    TRY(accessors->items.push(vm, TRY(Tuple::of(vm, {Value::boolean(is_attribute), key}))));
  }
  return Tuple::of(vm, {first, accessors});
}

}  // namespace cloche
