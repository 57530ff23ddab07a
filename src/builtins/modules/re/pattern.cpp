// re.Pattern, and the functions of `re`, each of which compiles a pattern and calls its method.
#include <algorithm>

#include "builtins/modules/re/objects.h"
#include "regex/template.h"
#include "support/escape.h"

namespace cloche::re {
namespace {

using regex::Mode;

// A Pattern's repr shows at most this much of the repr of its source.
constexpr size_t kShownCharacters = 200;
constexpr Clamped kStart = {0};
constexpr std::optional<Clamped> kEnd;

// A pattern and a subject of the same kind, ready to be searched.
struct Target {
  [[gnu::always_inline]] static Result<Target> make(Vm& vm, const Pattern& pattern, Value string,
                                                    Clamped pos = kStart,
                                                    std::optional<Clamped> endpos = kEnd) {
    const regex::Regex* regex = TRY(compiled(vm, pattern));
    Subject subject = TRY(Subject::of(vm, string));
    if (subject.alphabet() != regex->pattern.alphabet) {
      return vm.raise(Exc::TypeError, subject.str == nullptr
                                          ? "cannot use a string pattern on a bytes-like object"
                                          : "cannot use a bytes pattern on a string-like object");
    }
    auto length = static_cast<int64_t>(subject.length());
    auto first = static_cast<uint32_t>(std::clamp<int64_t>(pos.value, 0, length));
    auto last =
        static_cast<uint32_t>(endpos ? std::clamp<int64_t>(endpos->value, 0, length) : length);
    return Target{TRY(vm.extension<regex::Cache>()), regex,
                  {&pattern, string, first, last},   subject,
                  TRY(subject.offset_of(vm, first)), TRY(subject.offset_of(vm, last))};
  }

  static Result<Target> make(Vm& vm, const Window& window) {
    return make(vm, *window.pattern, window.string, {window.pos}, Clamped{window.endpos});
  }

  regex::Searcher searcher() const {
    return {*cache, *regex, subject.bytes.substr(0, end), subject.is_ascii_str()};
  }

  Result<bool> find(regex::Searcher& searcher, regex::Query query) const {
    return query.start <= end ? searcher.find(query) : false;
  }

  // A Match, or None.
  Result<Value> match(Vm& vm, regex::Query query) const {
    regex::Searcher search = searcher();
    if (!TRY(find(search, query))) return Value::none();
    return Match::make(vm, window, *regex, search.captures());
  }

  // Calls `visit` with the captures of each match, up to `limit` of them unless that is 0.
  template <class Visit>
  Result<int64_t> for_each_match(int64_t limit, Visit visit) const {
    regex::Searcher search = searcher();
    int64_t count = 0;
    for (regex::Query query = {Mode::Search, start}; limit == 0 || count < limit; ++count) {
      if (!TRY(find(search, query))) break;
      TRY(visit(search.captures()));
      query = search.following();
    }
    return count;
  }

  Result<Value> group(Vm& vm, const regex::Captures& captures, size_t number) const {
    if (!captures.has(number)) return subject.slice(vm, 0, 0);
    return subject.slice(vm, captures.start(number), captures.end(number));
  }

  regex::Cache* cache;
  const regex::Regex* regex;
  Window window;
  Subject subject;
  size_t start;  // in bytes
  size_t end;
};

// Where a series of matches has got to.
struct Series : Native {
  Window window;
  uint32_t offset;
  bool must_advance;
  bool ended;

  // A Match, or None.
  Result<Value> advance(Vm& vm, Mode mode) {
    if (ended) return Value::none();
    Value found = TRY(TRY(Target::make(vm, window)).match(vm, {mode, offset, must_advance}));
    ended = found.is_none();
    if (const Match* match = found.as<Match>()) {
      offset = match->spans[0].end;
      must_advance = match->spans[0].start == offset;
    }
    return found;
  }

  void fields(auto& visit) { visit(window, offset, must_advance, ended); }
  bool is_sound(Vm&) const { return window.is_boundary(offset); }
};

struct MatchIterator : Series {
  static const TypeSpec kType;

  Result<Value> next(Vm& vm) {
    Value found = TRY(advance(vm, Mode::Search));
    return found.is_none() ? Value() : found;
  }
};

struct Scanner : Series {
  static const TypeSpec kType;
};

template <Mode kMode>
Result<Value> scanner_advance(Vm& vm, Scanner& self) {
  return self.advance(vm, kMode);
}

const Pattern* scanner_pattern(Vm&, const Scanner& self) { return self.window.pattern; }

constexpr Member kScannerMembers[] = {
    method<scanner_advance<Mode::Prefix>>("match(self, /)"),
    method<scanner_advance<Mode::Search>>("search(self, /)"),
    getter<scanner_pattern>("pattern"),
};

constinit const TypeSpec MatchIterator::kType{.name = "callable_iterator",
                                              .layout = layout_of<MatchIterator>()};
constinit const TypeSpec Scanner::kType{
    .name = "_sre.SRE_Scanner", .members = kScannerMembers, .layout = layout_of<Scanner>()};

// Searching

template <Mode kMode>
Result<Value> pattern_find(Vm& vm, const Pattern& self, Value string, Clamped pos,
                           std::optional<Clamped> endpos) {
  Target target = TRY(Target::make(vm, self, string, pos, endpos));
  return target.match(vm, {kMode, target.start});
}

template <class T>
Result<Value> pattern_series(Vm& vm, const Pattern& self, Value string, Clamped pos,
                             std::optional<Clamped> endpos) {
  Target target = TRY(Target::make(vm, self, string, pos, endpos));
  T* series = TRY(vm.make<T>());
  series->window = target.window;
  series->offset = static_cast<uint32_t>(target.start);
  return Value(series);
}

Result<Value> pattern_findall(Vm& vm, const Pattern& self, Value string, Clamped pos,
                              std::optional<Clamped> endpos) {
  Target target = TRY(Target::make(vm, self, string, pos, endpos));
  size_t groups = target.regex->syntax.group_count;
  List* found = TRY(List::make(vm));
  TRY(target.for_each_match(0, [&](const regex::Captures& captures) -> Status {
    if (groups <= 1) return found->items.push(vm, TRY(target.group(vm, captures, groups)));
    Tuple* texts = TRY(Tuple::allocate(vm, groups));
    for (size_t i = 0; i < groups; ++i) texts->items()[i] = TRY(target.group(vm, captures, i + 1));
    return found->items.push(vm, texts);
  }));
  return Value(found);
}

Result<List*> pattern_split(Vm& vm, const Pattern& self, Value string, int64_t most) {
  Target target = TRY(Target::make(vm, self, string));
  List* pieces = TRY(List::make(vm));
  size_t done = 0;
  TRY(target.for_each_match(most, [&](const regex::Captures& captures) -> Status {
    TRY(pieces->items.push(vm, TRY(target.subject.slice(vm, done, captures.start(0)))));
    done = captures.end(0);
    for (size_t group = 1; group <= target.regex->syntax.group_count; ++group) {
      Value text = captures.has(group) ? TRY(target.group(vm, captures, group)) : Value::none();
      TRY(pieces->items.push(vm, text));
    }
    return {};
  }));
  TRY(pieces->items.push(vm, TRY(target.subject.slice(vm, done, target.end))));
  return pieces;
}

// Substitution

enum class Counted : uint8_t { No, Yes };

Result<Value> with_count(Vm& vm, Value result, int64_t count, Counted counted) {
  if (counted == Counted::No) return result;
  return Tuple::of(vm, {result, Value::small_int(count)});
}

Result<Value> substitute_template(Vm& vm, const Pattern& self, Value source, Value string,
                                  int64_t most, Counted counted) {
  Subject text = TRY(Subject::of_source(vm, source));
  Target target = TRY(Target::make(vm, self, string));
  regex::Template replacement(vm.meter());
  regex::Fault fault(vm.meter());
  if (!replacement.parse(text.bytes, text.alphabet(), target.regex->syntax, fault).ok()) {
    return refuse(vm, fault, source);
  }
  std::string_view bytes = target.subject.bytes;
  Text out(vm.meter());
  size_t done = 0;
  int64_t count = TRY(target.for_each_match(most, [&](const regex::Captures& captures) -> Status {
    TRY(target.subject.check_piece(vm, text, captures.start(0) > 0 ? 1 : 0));
    TRY(out.add(bytes.substr(done, captures.start(0) - done)));
    done = captures.end(0);
    return replacement.expand(bytes, captures, out);
  }));
  if (count > 0) TRY(out.add(bytes.substr(done)));
  Value result = TRY(count > 0 ? target.subject.make_alike(vm, out.view())
                               : target.subject.slice(vm, 0, target.end));
  return with_count(vm, result, count, counted);
}

// A substitution whose replacements come from guest code, one match at a time.
struct Substitution : Series {
  static const TypeSpec kType;

  Buffer<char> text;
  int64_t most;
  uint32_t count;
  uint32_t pieces;  // in `text`, for an error message
  Counted counted;

  // The offsets may lie past the end of a bytearray that has shrunk.
  Status copy(Vm& vm, const Subject& subject, size_t start, size_t end) {
    end = std::min(end, subject.bytes.size());
    return start < end ? add(vm, subject.bytes.substr(start, end - start)) : Status{};
  }
  Status add(Vm& vm, std::string_view piece) {
    ++pieces;
    TRY(vm.charge_bytes(piece.size()));
    return text.append(vm, piece);
  }

  void fields(auto& visit) {
    Series::fields(visit);
    visit(text, most, count, pieces, counted);
  }
  bool is_sound(Vm& vm) const {
    return Series::is_sound(vm) && counted <= Counted::Yes &&
           (!unwrap(window.string).is<Str>() || utf8::is_valid({text.data(), text.size()}));
  }
};

// Takes the replacement for the last match, or None, and gives the next match, or None.
Result<Value> substitution_advance(Vm& vm, Substitution& self, Value replacement) {
  Subject subject = TRY(Subject::of(vm, self.window.string));
  if (!replacement.is_none()) {
    Subject piece;
    if (!Subject::read(replacement, piece) || piece.alphabet() != subject.alphabet()) {
      return subject.refuse_piece(vm, vm.type_of(replacement), self.pieces);
    }
    TRY(self.add(vm, piece.bytes));
  }
  if (self.most != 0 && self.count >= self.most) return Value::none();
  size_t done = self.offset;
  Value found = TRY(self.advance(vm, Mode::Search));
  if (const Match* match = found.as<Match>()) {
    TRY(self.copy(vm, subject, done, match->spans[0].start));
    ++self.count;
  }
  return found;
}

Result<Value> substitution_finish(Vm& vm, Substitution& self) {
  Subject subject = TRY(Subject::of(vm, self.window.string));
  TRY(self.copy(vm, subject, self.offset, SIZE_MAX));
  Value result = TRY(subject.make_alike(vm, {self.text.data(), self.text.size()}));
  return with_count(vm, result, self.count, self.counted);
}

constexpr Member kSubstitutionMembers[] = {
    method<substitution_advance>("advance(self, replacement, /)"),
    method<substitution_finish>("finish(self, /)"),
};

constinit const TypeSpec Substitution::kType{.name = "_re.Substitution",
                                             .members = kSubstitutionMembers,
                                             .layout = layout_of<Substitution>()};

template <Counted kCounted>
Outcome pattern_sub(Vm& vm, const Pattern& self, Value replacement, Value string, int64_t most) {
  if (replacement.is<Str>() || !is_callable(vm, replacement)) {
    return substitute_template(vm, self, replacement, string, most, kCounted);
  }
  auto* substitution =
      TRY(pattern_series<Substitution>(vm, self, string, kStart, kEnd)).template as<Substitution>();
  substitution->most = most;
  substitution->counted = kCounted;
  return vm.defer("_prelude.regex.substitute"_library, {substitution, replacement});
}

// Attributes

Value pattern_source(Vm&, const Pattern& self) { return self.source; }

template <auto kField>
Result<uint32_t> syntax_field(Vm& vm, const Pattern& self) {
  return TRY(compiled(vm, self))->syntax.*kField;
}

constexpr auto pattern_flags = syntax_field<&regex::Syntax::flags>;

Outcome pattern_groupindex(Vm& vm, const Pattern& self) {
  Dict* numbers = TRY(Dict::make(vm));
  for (auto [name, group] : TRY(compiled(vm, self))->syntax.names) {
    TRY(vm.charge());
    TRY(numbers->set(vm, TRY(Str::make(vm, name)), Value::small_int(group)));
  }
  if (numbers->empty()) return numbers;
  return vm.defer("types.MappingProxyType"_library, {numbers});
}

Result<Value> pattern_equal(Vm& vm, const Pattern& self, Value other) {
  const Pattern* right = other.as<Pattern>();
  if (right == nullptr) return Value::not_implemented();
  return Value::boolean(TRY(pattern_flags(vm, self)) == TRY(pattern_flags(vm, *right)) &&
                        TRY(equal(vm, unwrap(self.source), unwrap(right->source))));
}

Result<int64_t> pattern_hash(Vm& vm, const Pattern& self) {
  const Value parts[] = {unwrap(self.source), Value::small_int(TRY(pattern_flags(vm, self)))};
  return hash_items(vm, parts);
}

Result<Str*> pattern_repr(Vm& vm, const Pattern& self) {
  // By bit, from the second.
  constexpr std::string_view kNames[] = {"IGNORECASE", "LOCALE",  "MULTILINE", "DOTALL",
                                         "UNICODE",    "VERBOSE", "DEBUG",     "ASCII"};
  Text out(vm.meter());
  TRY(out.add("re.compile("));
  TRY(write_shortened_repr(vm, out, self.source, kShownCharacters));
  regex::Flags flags = TRY(pattern_flags(vm, self)) & ~regex::kUnicode;
  std::string_view separator = ", ";
  for (size_t index = 0; index < std::size(kNames); ++index) {
    if ((flags & 2U << index) == 0) continue;
    flags &= ~(2U << index);
    TRY(out.add(std::exchange(separator, "|")));
    TRY(out.add("re."));
    TRY(out.add(kNames[index]));
  }
  if (flags != 0) {
    TRY(out.add(separator));
    TRY(out.add("0x"));
    TRY(append_hex(out, flags, (std::bit_width(flags) + 3) / 4));
  }
  TRY(out.add(')'));
  return Str::make(vm, out.view());
}

constexpr Member kPatternMembers[] = {
    method<pattern_find<Mode::Prefix>>("match(self, /, string, pos=0, endpos=?)"),
    method<pattern_find<Mode::Whole>>("fullmatch(self, /, string, pos=0, endpos=?)"),
    method<pattern_find<Mode::Search>>("search(self, /, string, pos=0, endpos=?)"),
    method<pattern_findall>("findall(self, /, string, pos=0, endpos=?)"),
    method<pattern_series<MatchIterator>>("finditer(self, /, string, pos=0, endpos=?)"),
    method<pattern_series<Scanner>>("scanner(self, /, string, pos=0, endpos=?)"),
    method<pattern_split>("split(self, /, string, maxsplit=0)"),
    method<pattern_sub<Counted::No>>("sub(self, /, repl, string, count=0)"),
    method<pattern_sub<Counted::Yes>>("subn(self, /, repl, string, count=0)"),
    method<pattern_equal>("__eq__(self, other, /)"),
    method<pattern_hash>("__hash__(self, /)"),
    method<pattern_repr>("__repr__(self, /)"),
    include(kCopiedAsItself),
    getter<pattern_source>("pattern"),
    getter<pattern_flags>("flags"),
    getter<syntax_field<&regex::Syntax::group_count>>("groups"),
    getter<pattern_groupindex>("groupindex"),
};

// The module

// Any fault in the pattern shows when it is first compiled.
Result<const Pattern*> as_pattern(Vm& vm, Value source, int64_t flags) {
  if (const Pattern* pattern = source.as<Pattern>()) {
    if (flags == 0) return pattern;
    return vm.raise(Exc::ValueError, "cannot process flags argument with a compiled pattern");
  }
  Pattern* pattern = TRY(vm.make<Pattern>());
  pattern->source = source;
  pattern->flags = static_cast<regex::Flags>(flags);
  return pattern;
}

Result<const Pattern*> module_compile(Vm& vm, Value source, int64_t flags) {
  const Pattern* pattern = TRY(as_pattern(vm, source, flags));
  TRY(compiled(vm, *pattern));
  return pattern;
}

template <auto kMethod>
Result<Value> module_search(Vm& vm, Value source, Value string, int64_t flags) {
  return kMethod(vm, *TRY(as_pattern(vm, source, flags)), string, kStart, kEnd);
}

Result<List*> module_split(Vm& vm, Value source, Value string, int64_t most, int64_t flags) {
  return pattern_split(vm, *TRY(as_pattern(vm, source, flags)), string, most);
}

template <Counted kCounted>
Outcome module_sub(Vm& vm, Value source, Value replacement, Value string, int64_t most,
                   int64_t flags) {
  return pattern_sub<kCounted>(vm, *TRY(as_pattern(vm, source, flags)), replacement, string, most);
}

Result<Value> module_escape(Vm& vm, Value source) {
  constexpr regex::ByteSet kSpecial = [] {
    regex::ByteSet special = regex::kSpaceBytes;
    for (char byte : std::string_view("#$&()*+-.?[\\]^{|}~")) special.add(byte);
    return special;
  }();
  Subject text = TRY(Subject::of_source(vm, source));
  Text out(vm.meter());
  for (char byte : text.bytes) {
    TRY(vm.charge());
    if (kSpecial.has(byte)) TRY(out.add('\\'));
    TRY(out.add(byte));
  }
  return text.make_alike(vm, out.view());
}

Status module_purge(Vm& vm) {
  TRY(vm.extension<regex::Cache>())->clear();
  return {};
}

constexpr Member kModuleMembers[] = {
    exported(Pattern::kType),
    exported(Match::kType),
    function<module_compile>("compile(pattern, flags=0)"),
    function<module_search<pattern_find<Mode::Prefix>>>("match(pattern, string, flags=0)"),
    function<module_search<pattern_find<Mode::Whole>>>("fullmatch(pattern, string, flags=0)"),
    function<module_search<pattern_find<Mode::Search>>>("search(pattern, string, flags=0)"),
    function<module_search<pattern_findall>>("findall(pattern, string, flags=0)"),
    function<module_search<pattern_series<MatchIterator>>>("finditer(pattern, string, flags=0)"),
    function<module_split>("split(pattern, string, maxsplit=0, flags=0)"),
    function<module_sub<Counted::No>>("sub(pattern, repl, string, count=0, flags=0)"),
    function<module_sub<Counted::Yes>>("subn(pattern, repl, string, count=0, flags=0)"),
    function<module_escape>("escape(pattern)"),
    function<module_purge>("purge()"),
    unexported(MatchIterator::kType, "_re.MatchIterator"),
    unexported(Scanner::kType),
    unexported(Substitution::kType),
};

}  // namespace

constinit const TypeSpec Pattern::kType{.name = "re.Pattern",
                                        .members = kPatternMembers,
                                        .layout = layout_of<Pattern>(),
                                        .is_generic = true};

}  // namespace cloche::re

namespace cloche {

extern constinit const ModuleSpec kReModule{.name = "_re", .members = re::kModuleMembers};

}  // namespace cloche
