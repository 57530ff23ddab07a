#include "regex/syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "regex/cursor.h"
#include "support/unicode.h"
#include "support/utf8.h"

namespace cloche::regex {
namespace {

using Kind = Node::Kind;

constexpr std::string_view kNothingToRepeat = "nothing to repeat";
constexpr Flags kAlphabetFlags = kAscii | kLocale | kUnicode;
constexpr ByteSet kHexBytes = kDigitBytes | ByteSet::between('A', 'F') | ByteSet::between('a', 'f');

Flags flag_of(std::string_view token) {
  constexpr Flags kValues[] = {kIgnoreCase, kLocale, kMultiline, kDotAll,
                               kVerbose,    kAscii,  kUnicode};
  size_t index = token.size() == 1 ? std::string_view("iLmsxau").find(token[0]) : SIZE_MAX;
  return index < std::size(kValues) ? kValues[index] : 0;
}

uint64_t capped_product(uint64_t width, uint32_t count) {
  uint64_t factor = count == kUnbounded ? Width::kHuge : count;
  return width != 0 && factor > Width::kHuge / width ? Width::kHuge : width * factor;
}

Width followed_by(Width left, Width right) {
  return {std::min(left.least + right.least, Width::kHuge),
          std::min(left.most + right.most, Width::kHuge)};
}

Width either(Width left, Width right) {
  return {std::min(left.least, right.least), std::max(left.most, right.most)};
}

uint32_t find_group(std::span<const GroupName> names, std::string_view name) {
  for (const GroupName& entry : names) {
    if (entry.name == name) return entry.group;
  }
  return 0;
}

class Parser {
 public:
  Parser(Arena& arena, Pattern pattern, Fault& fault)
      : arena_(arena),
        alphabet_(pattern.alphabet),
        cursor_(pattern.source, pattern.alphabet, fault),
        global_flags_(pattern.flags),
        groups_(arena.meter()),
        names_(arena.meter()),
        conditions_(arena.meter()) {
    adopt_global_flags();
  }

  Result<Syntax> run() {
    Node* root = TRY(alternation());
    TRY(cursor_.check_last_backslash());
    TRY(check_global_flags());
    if (!cursor_.at_end()) return cursor_.fail(cursor_.offset(), {"unbalanced parenthesis"});
    for (std::string_view digits : conditions_) {
      if (number(digits, 10) > groups_.size()) return cursor_.fail_group_number(digits);
    }
    if (!look_behind_fault_.empty()) return cursor_.fail(Cursor::kNowhere, {look_behind_fault_});
    return Syntax{root, alphabet_, flags_, group_count(), TRY(arena_.copy(names_.span()))};
  }

 private:
  // One item of a character class, or what an escape stands for.
  struct Member {
    char32_t point = 0;
    std::optional<Category> category;
  };
  // A sequence that is being read.
  struct Items {
    Node* sequence;
    Node** last = nullptr;
    std::string_view cannot_repeat = kNothingToRepeat;  // empty if `last` can be repeated
  };
  struct Counts {
    uint32_t min;
    uint32_t max;
  };

  uint32_t group_count() const { return static_cast<uint32_t>(groups_.size()); }
  bool has(Flags flag) const { return (flags_ & flag) != 0; }

  Result<Node*> make(Kind kind, Width width, Node* child = nullptr, uint32_t value = 0) {
    return arena_.make<Node>(
        Node{.kind = kind, .flags = flags_, .value = value, .width = width, .child = child});
  }

  // Structure

  Result<Node*> alternation() {
    Node* first = TRY(sequence());
    if (cursor_.peek() != "|") return first;
    Node* node = TRY(make(Kind::Alternation, first->width, first));
    for (Node* last = first; cursor_.accept('|'); last = last->next) {
      at_start_ = false;
      last->next = TRY(sequence());
      node->width = either(node->width, last->next->width);
    }
    return node;
  }

  // The functions that recurse hand all else to others, to keep their frames small.
  Result<Node*> sequence() {
    Items items = {TRY(make(Kind::Sequence, {}))};
    while (!at_branch_end()) {
      size_t start = cursor_.offset();
      TRY(cursor_.accept('(') ? append(items, parenthesis(start)) : add_token(items));
    }
    return finish(*items.sequence);
  }

  bool at_branch_end() const {
    return cursor_.at_end() || cursor_.peek() == "|" || cursor_.peek() == ")";
  }

  Status append(Items& items, Result<Node*> parsed) {
    Node* item = TRY(parsed);
    if (item == nullptr) return {};
    items.last = items.last == nullptr ? &items.sequence->child : &(*items.last)->next;
    *items.last = item;
    items.cannot_repeat = {};
    at_start_ = false;
    return {};
  }

  [[gnu::noinline]] Status add_token(Items& items) {
    TRY(arena_.meter().charge(16));
    size_t start = cursor_.offset();
    std::string_view token = cursor_.take();
    if (has(kVerbose) && skip_layout(token)) return {};
    if (std::optional<Counts> counts = TRY(quantifier(token))) {
      if (!items.cannot_repeat.empty()) return cursor_.fail(start, {items.cannot_repeat});
      *items.last = TRY(repeat(*items.last, *counts));
      items.cannot_repeat = "multiple repeat";
      return {};
    }
    TRY(append(items, atom(token, start)));
    if ((*items.last)->kind == Kind::Anchor) items.cannot_repeat = kNothingToRepeat;
    return {};
  }

  static Node* finish(Node& sequence) {
    if (sequence.child != nullptr && sequence.child->next == nullptr) return sequence.child;
    for (Node* item = sequence.child; item != nullptr; item = item->next) {
      sequence.width = followed_by(sequence.width, item->width);
    }
    return &sequence;
  }

  bool skip_layout(std::string_view token) {
    if (token != "#") return kSpaceBytes.has(token[0]);
    while (!token.empty() && token != "\n") token = cursor_.take();
    return true;
  }

  Result<std::optional<Counts>> quantifier(std::string_view token) {
    if (token == "*") return Counts{0, kUnbounded};
    if (token == "+") return Counts{1, kUnbounded};
    if (token == "?") return Counts{0, 1};
    if (token != "{" || cursor_.peek() == "}") return std::nullopt;
    size_t start = cursor_.offset();
    std::string_view low = cursor_.take_while(kDigitBytes);
    std::string_view high = cursor_.accept(',') ? cursor_.take_while(kDigitBytes) : low;
    if (!cursor_.accept('}')) {
      cursor_.rewind(start);
      return std::nullopt;
    }
    Counts counts = {number(low, 10), number(high, 10)};
    if (counts.min == kUnbounded || counts.max == kUnbounded) {
      return cursor_.fail(Cursor::kNowhere, {"the repetition number is too large"},
                          Fault::Kind::OverflowError);
    }
    if (high.empty()) counts.max = kUnbounded;
    if (counts.max < counts.min) return cursor_.fail(start, {"min repeat greater than max repeat"});
    return counts;
  }

  Result<Node*> repeat(Node* body, Counts counts) {
    if (body->kind == Kind::Character) body->members = TRY(class_of({body->value}, body->flags));
    Width width = {capped_product(body->width.least, counts.min),
                   capped_product(body->width.most, counts.max)};
    Node* node = TRY(make(Kind::Repeat, width, body));
    node->min = counts.min;
    node->max = counts.max;
    node->greed = cursor_.accept('?')   ? Greed::Lazy
                  : cursor_.accept('+') ? Greed::Possessive
                                        : Greed::Greedy;
    return node;
  }

  // Single characters and escapes

  Result<Node*> atom(std::string_view token, size_t start) {
    switch (token[0]) {
      case '^':
        return anchor(has(kMultiline) ? Anchor::LineStart : Anchor::TextStart);
      case '$':
        return anchor(has(kMultiline) ? Anchor::LineEnd : Anchor::LastLineEnd);
      case '.':
        return any_character();
      case '[':
        return bracket_class(start);
      case '\\':
        return escape(token, start);
      default:
        return single({cursor_.character(token)});
    }
  }

  Result<Node*> anchor(Anchor which) {
    Node* node = TRY(make(Kind::Anchor, {}));
    node->anchor = which;
    return node;
  }

  static Status add(CharClassBuilder& builder, Member member) {
    if (!member.category) return builder.add(Range{member.point, member.point});
    builder.add(*member.category);
    return {};
  }

  Result<const CharClass*> class_of(Member member, Flags flags) {
    CharClassBuilder builder(arena_, flags, alphabet_);
    TRY(add(builder, member));
    return builder.finish();
  }

  Result<Node*> class_node(const CharClass* members) {
    Node* node = TRY(make(Kind::Class, {1, 1}));
    node->members = members;
    return node;
  }

  Result<Node*> single(Member member) {
    if (member.category || (has(kIgnoreCase) && is_cased(member.point, flags_))) {
      return class_node(TRY(class_of(member, flags_)));
    }
    return make(Kind::Character, {1, 1}, nullptr, member.point);
  }

  Result<Node*> any_character() {
    CharClassBuilder builder(arena_, 0, alphabet_);
    builder.negate();
    if (!has(kDotAll)) TRY(add(builder, {'\n'}));
    return class_node(TRY(builder.finish()));
  }

  Result<Node*> bracket_class(size_t start) {
    CharClassBuilder builder(arena_, flags_, alphabet_);
    if (cursor_.accept('^')) builder.negate();
    do {
      TRY(arena_.meter().charge(16));
      if (cursor_.at_end()) return cursor_.fail(start, {"unterminated character set"});
      TRY(add_class_item(builder));
    } while (!cursor_.accept(']'));
    return class_node(TRY(builder.finish()));
  }

  Status add_class_item(CharClassBuilder& builder) {
    std::string_view from = cursor_.take();
    Member low = TRY(class_member(from));
    if (!cursor_.accept('-')) return add(builder, low);
    if (cursor_.at_end() || cursor_.peek() == "]") {
      TRY(add(builder, low));
      return add(builder, {'-'});
    }
    std::string_view to = cursor_.take();
    Member high = TRY(class_member(to));
    if (low.category || high.category || high.point < low.point) {
      return cursor_.fail(cursor_.back_by({from, "-", to}),
                          {"bad character range ", from, "-", to});
    }
    return builder.add(Range{low.point, high.point});
  }

  // `token` has just been taken. Outside a class, escape() gives some tokens another meaning.
  Result<Member> class_member(std::string_view token) {
    if (token[0] != '\\') return Member{cursor_.character(token)};
    TRY(cursor_.check_last_backslash());
    size_t start = cursor_.offset_of(token);
    char letter = token[1];
    if (std::optional<char32_t> point = control_escape(letter)) return Member{*point};
    if (size_t index = kCategoryLetters.find(letter); index != std::string_view::npos) {
      return Member{0, static_cast<Category>(index)};
    }
    if (kOctalBytes.has(letter)) return Member{TRY(cursor_.finish_octal(start))};
    if (letter == 'x') return hex_escape(start, 2);
    if (alphabet_ == Alphabet::Str) {
      if (letter == 'u') return hex_escape(start, 4);
      if (letter == 'U') return hex_escape(start, 8);
      if (letter == 'N') return named_escape(start);
    }
    if (letter != '_' && kWordBytes.has(letter)) return cursor_.fail(start, {"bad escape ", token});
    return Member{cursor_.character(token)};
  }

  Result<Member> hex_escape(size_t start, size_t size) {
    std::string_view digits = cursor_.take_while(kHexBytes, size);
    if (digits.size() < size) {
      return cursor_.fail(start, {"incomplete escape ", cursor_.since(start)});
    }
    char32_t point = number(digits, 16);
    if (point <= utf8::kMaxCodePoint) return Member{point};
    return cursor_.fail(start, {"bad escape ", cursor_.since(start)});
  }

  Result<Member> named_escape(size_t start) {
    if (!cursor_.accept('{')) return cursor_.fail(cursor_.offset(), {"missing {"});
    std::string_view name = TRY(cursor_.take_name("}", "character name"));
    TRY(arena_.meter().charge(unicode::kStepsPerLookup));
    char32_t point = unicode::lookup(name);
    if (point != unicode::kNoCharacter) return Member{point};
    if (utf8::valid_prefix(name, utf8::Surrogates::Refused) != name.size()) {
      return cursor_.fail(cursor_.back_by({"\\N"}), {"bad escape \\N"});
    }
    return cursor_.fail_naming(start, "undefined character name ", name);
  }

  Result<Node*> escape(std::string_view token, size_t start) {
    if (token == "\\A") return anchor(Anchor::TextStart);
    if (token == "\\Z" || token == "\\z") return anchor(Anchor::TextEnd);
    if (token == "\\b") return anchor(Anchor::Boundary);
    if (token == "\\B") return anchor(Anchor::NotBoundary);
    if (!kDigitBytes.has(token.back())) return single(TRY(class_member(token)));
    auto [is_group, value] = TRY(cursor_.finish_numbered(start));
    if (!is_group) return single({value});
    if (value > group_count()) return cursor_.fail_group_number(cursor_.since(start + 1));
    return back_reference(value, start);
  }

  // References to groups

  bool is_closed(uint32_t group) const {
    return group <= group_count() && groups_[group - 1] != nullptr;
  }

  // A look-behind can only use groups that were closed before it began.
  Status check_look_behind(uint32_t group) {
    if (!groups_before_look_behind_) return {};
    if (!is_closed(group)) return cursor_.fail(cursor_.offset(), {"cannot refer to an open group"});
    if (group <= *groups_before_look_behind_) return {};
    return cursor_.fail(cursor_.offset(),
                        {"cannot refer to group defined in the same lookbehind subpattern"});
  }

  Result<Node*> back_reference(uint32_t group, size_t start) {
    if (!is_closed(group)) return cursor_.fail(start, {"cannot refer to an open group"});
    TRY(check_look_behind(group));
    return make(Kind::BackReference, groups_[group - 1]->width, nullptr, group);
  }

  // 0 when no group has the name yet.
  Result<uint32_t> look_up(std::string_view name) {
    TRY(cursor_.check_group_name(name));
    TRY(arena_.meter().charge(names_.size() * (1 + name.size() / Meter::kBytesPerStep)));
    return find_group(names_.span(), name);
  }

  Result<uint32_t> known_group(std::string_view name) {
    if (uint32_t group = TRY(look_up(name))) return group;
    return cursor_.fail_naming(cursor_.offset_of(name), "unknown group name ", name);
  }

  // Parentheses. `start` is always the offset of the opening one.

  // Null for a comment and for global flags.
  Result<Node*> parenthesis(size_t start) {
    TRY(arena_.meter().charge(16));
    if (depth_ == kMaxNesting) return cursor_.fail(start, {"too many nested groups"});
    ++depth_;
    Node* node = TRY(cursor_.accept('?') ? extension(start) : capture(start));
    --depth_;
    return node;
  }

  Status close(size_t start) {
    if (cursor_.accept(')')) return {};
    return cursor_.fail(start, {"missing ), unterminated subpattern"});
  }

  Result<Node*> enclosed(size_t start) {
    Node* body = TRY(alternation());
    TRY(close(start));
    return body;
  }

  Result<Node*> capture(size_t start) {
    if (group_count() == kMaxGroups) return cursor_.fail(start, {"too many groups"});
    TRY(groups_.push(nullptr));
    uint32_t group = group_count();
    Node* body = TRY(enclosed(start));
    groups_[group - 1] = body;
    return make(Kind::Group, body->width, body, group);
  }

  Result<Node*> extension(size_t start) {
    if (cursor_.accept(':')) return enclosed(start);
    if (cursor_.accept("P<")) return named_capture(start);
    if (cursor_.accept("P=")) return named_reference();
    if (cursor_.accept('=') || cursor_.accept('!')) return look(Kind::LookAhead, start);
    if (cursor_.accept("<=") || cursor_.accept("<!")) return look_behind(start);
    if (cursor_.accept('>')) return atomic(start);
    if (cursor_.accept('(')) return conditional(start);
    if (cursor_.accept('#')) return comment(start);
    return flagged(start);
  }

  Failure unknown_extension(std::string_view token, size_t start) {
    if (token == "P" || token == "<") token = cursor_.take();
    if (token.empty()) return cursor_.fail(cursor_.offset(), {"unexpected end of pattern"});
    return cursor_.fail(start + 1, {"unknown extension ", cursor_.since(start + 1)});
  }

  Result<Node*> named_capture(size_t start) {
    TRY(name_next_group());
    return capture(start);
  }

  [[gnu::noinline]] Status name_next_group() {
    std::string_view name = TRY(cursor_.take_name(">", "group name"));
    uint32_t group = group_count() + 1;
    uint32_t earlier = TRY(look_up(name));
    if (earlier == 0) return names_.push({name, group});
    return cursor_.fail_naming(cursor_.offset_of(name), "redefinition of group name ", name,
                               {" as group ", fmt::format_int(group).c_str(), "; was group ",
                                fmt::format_int(earlier).c_str()});
  }

  Result<Node*> named_reference() {
    std::string_view name = TRY(cursor_.take_name(")", "group name"));
    return back_reference(TRY(known_group(name)), cursor_.offset_of(name));
  }

  Result<Node*> look(Kind kind, size_t start) {
    bool negated = cursor_.since(start).back() == '!';
    Node* node = TRY(make(kind, {}, TRY(enclosed(start))));
    node->negated = negated;
    return node;
  }

  Result<Node*> look_behind(size_t start) {
    std::optional<uint32_t> outer = groups_before_look_behind_;
    groups_before_look_behind_ = outer.value_or(group_count());
    bool is_after_fault = !look_behind_fault_.empty();
    Node* node = TRY(look(Kind::LookBehind, start));
    groups_before_look_behind_ = outer;
    if (is_after_fault) return node;
    Width width = node->child->width;
    if (width.least > UINT32_MAX) {
      look_behind_fault_ = "looks too much behind";
    } else if (width.least != width.most) {
      look_behind_fault_ = "look-behind requires fixed-width pattern";
    }
    return node;
  }

  Result<Node*> atomic(size_t start) {
    Node* body = TRY(enclosed(start));
    return make(Kind::Atomic, body->width, body);
  }

  Result<uint32_t> condition() {
    std::string_view name = TRY(cursor_.take_name(")", "group name"));
    if (!is_number(name)) return known_group(name);
    uint32_t group = number(name, 10);
    if (group == 0) return cursor_.fail(cursor_.offset_of(name), {"bad group number"});
    if (group > kMaxGroups) return cursor_.fail_group_number(name);
    TRY(conditions_.push(name));
    return group;
  }

  Result<Node*> conditional(size_t start) {
    uint32_t group = TRY(condition());
    TRY(check_look_behind(group));
    Node* yes = TRY(sequence());
    yes->next = TRY(cursor_.accept('|') ? sequence() : make(Kind::Sequence, {}));
    if (cursor_.peek() == "|") {
      return cursor_.fail(cursor_.offset(), {"conditional backref with more than two branches"});
    }
    TRY(close(start));
    return make(Kind::Conditional, either(yes->width, yes->next->width), yes, group);
  }

  Result<Node*> comment(size_t start) {
    while (!cursor_.at_end()) {
      TRY(arena_.meter().charge(2));
      if (cursor_.take() == ")") return static_cast<Node*>(nullptr);
    }
    return cursor_.fail(start, {"missing ), unterminated comment"});
  }

  // Flags

  void adopt_global_flags() {
    bool implies_unicode = alphabet_ == Alphabet::Str && (global_flags_ & kAscii) == 0;
    flags_ = global_flags_ | (implies_unicode ? kUnicode : 0);
  }

  Status check_global_flags() {
    std::string_view problem;
    if (alphabet_ == Alphabet::Str) {
      if (has(kAscii) && has(kUnicode)) problem = "ASCII and UNICODE flags are incompatible";
      if (has(kLocale)) problem = "cannot use LOCALE flag with a str pattern";
    } else {
      if (has(kAscii) && has(kLocale)) problem = "ASCII and LOCALE flags are incompatible";
      if (has(kUnicode)) problem = "cannot use UNICODE flag with a bytes pattern";
    }
    if (problem.empty()) return {};
    return cursor_.fail(Cursor::kNowhere, {problem}, Fault::Kind::ValueError);
  }

  Failure bad_flags(std::string_view problem) {
    return cursor_.fail(cursor_.offset(), {"bad inline flags: ", problem});
  }

  Failure not_a_flag(std::string_view token, std::string_view otherwise) {
    bool letter = !token.empty() && token[0] != '\\' && unicode::is_alpha(cursor_.character(token));
    return cursor_.fail(cursor_.offset_of(token), {letter ? "unknown flag" : otherwise});
  }

  // Reads flags from `token` on, and leaves in it the token that ends them.
  Result<Flags> added_flags(std::string_view& token) {
    Flags added = 0;
    for (; Flags flag = flag_of(token); token = cursor_.take()) {
      if (flag == kLocale && alphabet_ == Alphabet::Str) {
        return bad_flags("cannot use 'L' flag with a str pattern");
      }
      if (flag == kUnicode && alphabet_ == Alphabet::Bytes) {
        return bad_flags("cannot use 'u' flag with a bytes pattern");
      }
      if ((flag & kAlphabetFlags) != 0 && (added & kAlphabetFlags & ~flag) != 0) {
        return bad_flags("flags 'a', 'u' and 'L' are incompatible");
      }
      added |= flag;
    }
    if (token == ")" || token == "-" || token == ":") return added;
    return not_a_flag(token, "missing -, : or )");
  }

  // Reads the flags after a minus, and the colon that ends them.
  Result<Flags> removed_flags() {
    Flags removed = 0;
    std::string_view token = cursor_.take();
    for (; Flags flag = flag_of(token); token = cursor_.take()) {
      if ((flag & kAlphabetFlags) != 0) return bad_flags("cannot turn off flags 'a', 'u' and 'L'");
      removed |= flag;
    }
    if (removed != 0 && token == ":") return removed;
    return not_a_flag(token, removed == 0 ? "missing flag" : "missing :");
  }

  // Puts the flags in force, and gives whether they are only for the rest of the parenthesis.
  [[gnu::noinline]] Result<bool> read_flags(size_t start) {
    std::string_view token = cursor_.take();
    if (token != "-" && flag_of(token) == 0) return unknown_extension(token, start);
    Flags added = TRY(added_flags(token));
    if (token == ")") {
      if (!at_start_ || depth_ > 1) {
        return cursor_.fail(start, {"global flags not at the start of the expression"});
      }
      global_flags_ |= added;
      adopt_global_flags();
      return false;
    }
    Flags removed = token == "-" ? TRY(removed_flags()) : 0;
    if ((added & removed) != 0) {
      return cursor_.fail(cursor_.offset() - 1, {"bad inline flags: flag turned on and off"});
    }
    if ((added & kAlphabetFlags) != 0) removed |= kAlphabetFlags;
    flags_ = (flags_ & ~removed) | added;
    return true;
  }

  Result<Node*> flagged(size_t start) {
    Flags outer = flags_;
    if (!TRY(read_flags(start))) return static_cast<Node*>(nullptr);
    Result<Node*> body = enclosed(start);
    flags_ = outer;
    return body;
  }

  Arena& arena_;
  Alphabet alphabet_;
  Cursor cursor_;
  Flags global_flags_;
  Flags flags_ = 0;
  uint32_t depth_ = 0;
  bool at_start_ = true;
  Vec<const Node*, 16> groups_;  // the body of each group, or null while it is open
  Vec<GroupName, 8> names_;
  Vec<std::string_view> conditions_;  // numbers of groups that may not have been opened yet
  std::optional<uint32_t> groups_before_look_behind_;
  std::string_view look_behind_fault_;  // reported only if the syntax is otherwise sound
};

}  // namespace

uint32_t Syntax::group_named(std::string_view name) const { return find_group(names, name); }

Result<Syntax> parse(Arena& arena, Pattern pattern, Fault& fault) {
  if (pattern.source.size() > kMaxPatternBytes) {
    return Cursor({}, pattern.alphabet, fault).fail(Cursor::kNowhere, {"pattern is too long"});
  }
  TRY(arena.meter().charge(pattern.source.size()));
  return Parser(arena, pattern, fault).run();
}

}  // namespace cloche::regex
