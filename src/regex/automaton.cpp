#include "regex/automaton.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <new>

#include "support/utf8.h"

namespace cloche::regex {
namespace {

using Kind = Node::Kind;

// RE2's own limit covers neither its parser nor its captures, so these bound the rest.
constexpr size_t kProgramBytes = size_t{1} << 20;
constexpr size_t kReservedBytes = 2 * kProgramBytes;
constexpr size_t kMaxTranslationBytes = size_t{1} << 16;
constexpr uint32_t kMaxCapturedGroups = 16;
// RE2 writes out every round of a counted repeat before it checks its limit.
constexpr uint64_t kMaxTotalCount = 4000;

constexpr uint64_t kLongestWaitNanoseconds = 250'000'000;
constexpr uint64_t kNanosecondsPerStep = 4;

// Writes a tree in RE2's syntax. Every character is spelled out, so none of RE2's own classes or
// case rules come into play.
class Translator {
 public:
  Translator(Text& out, const Syntax& syntax, bool is_narrow, bool ends_in_newline)
      : out_(out),
        last_point_(!is_narrow                           ? utf8::kMaxCodePoint
                    : syntax.alphabet == Alphabet::Bytes ? 0xFF
                                                         : 0x7F),
        ends_in_newline_(ends_in_newline),
        keeps_groups_(syntax.group_count <= kMaxCapturedGroups),
        exact_(keeps_groups_) {}

  // False when the translation may match more than the pattern, or may match it differently.
  bool exact() const { return exact_; }
  bool fits() const {
    return out_.size() <= kMaxTranslationBytes && total_count_ <= kMaxTotalCount;
  }

  // The empty group keeps RE2 from factoring out prefixes and merging branches into classes, both
  // of which give wrong answers for Latin-1 and for pairs such as [Aa] in releases before 2024.
  Status write_branch(const Node& node) {
    TRY(out_.add("(?:)"));
    return write(node);
  }

 private:
  Status write(const Node& node) {
    TRY(out_.meter().charge(4));
    if (!fits()) return {};
    switch (node.kind) {
      case Kind::Character:
        return node.value <= last_point_ ? write_point(node.value) : write_nothing();
      case Kind::Class:
        return write_class(*node.members);
      case Kind::Anchor:
        return out_.add(anchor_text(node.anchor));
      case Kind::Sequence:
        for (const Node* item = node.child; item != nullptr; item = item->next) TRY(write(*item));
        return {};
      case Kind::Conditional:
      case Kind::Atomic:
        exact_ = false;
        [[fallthrough]];
      case Kind::Alternation:
        return write_children("(?:", node);
      case Kind::Group:
        // Which group closed last could not be told from where each ends.
        if (in_loop_ && node.width.least == 0) exact_ = false;
        return write_children(keeps_groups_ ? "(" : "(?:", node);
      case Kind::Repeat:
        return write_repeat(node);
      case Kind::LookAhead:
      case Kind::LookBehind:
        return out_.add(loosened(""));
      case Kind::BackReference:
        return out_.add(loosened("(?s:.*)"));
    }
    return {};
  }

  std::string_view loosened(std::string_view text) {
    exact_ = false;
    return text;
  }

  std::string_view anchor_text(Anchor anchor) {
    bool is_narrow = last_point_ <= 0xFF;
    switch (anchor) {
      case Anchor::TextStart:
        return "\\A";
      case Anchor::TextEnd:
        return "\\z";
      case Anchor::LastLineEnd:
        return ends_in_newline_ ? loosened("(?m:$)") : "\\z";
      case Anchor::LineStart:
        return "(?m:^)";
      case Anchor::LineEnd:
        return "(?m:$)";
      case Anchor::Boundary:
        return is_narrow ? "\\b" : loosened("");
      case Anchor::NotBoundary:
        return is_narrow ? "\\B" : loosened("");
    }
    return "";
  }

  Status write_children(std::string_view opening, const Node& node) {
    TRY(out_.add(opening));
    for (const Node* child = node.child; child != nullptr && fits(); child = child->next) {
      TRY(write_branch(*child));
      TRY(out_.add(child->next != nullptr ? '|' : ')'));
    }
    return {};
  }

  Status write_repeat(const Node& node) {
    // The engines disagree on what a round that matches nothing does.
    bool loops = node.max > 1;
    if (node.greed == Greed::Possessive || (loops && node.child->width.least == 0)) exact_ = false;
    bool outer = std::exchange(in_loop_, in_loop_ || loops);
    TRY(write_children("(?:", node));
    in_loop_ = outer;
    TRY(write_number("{", node.min, 10, ","));
    if (node.max != kUnbounded) TRY(write_number("", node.max, 10, ""));
    total_count_ += node.max == kUnbounded ? node.min : node.max;
    return out_.add(node.greed == Greed::Lazy ? "}?" : "}");
  }

  Status write_class(const CharClass& members) {
    size_t start = out_.size();
    TRY(out_.add('['));
    for (char32_t low = 0; low <= last_point_ && fits();) {
      bool inside = members.contains(low);
      char32_t after = low;
      do {
        TRY(out_.meter().charge(2));
        after = members.next_change(after);
      } while (after <= last_point_ && members.contains(after) == inside);
      if (inside) {
        TRY(write_point(low));
        TRY(out_.add('-'));
        TRY(write_point(std::min<char32_t>(after - 1, last_point_)));
      }
      low = after;
    }
    if (out_.size() > start + 1) return out_.add(']');
    out_.truncate(start);
    return write_nothing();
  }

  Status write_nothing() { return out_.add("[^\\s\\S]"); }
  Status write_point(char32_t point) { return write_number("\\x{", point, 16, "}"); }

  Status write_number(std::string_view before, uint32_t number, int base, std::string_view after) {
    char digits[10];
    TRY(out_.add(before));
    TRY(out_.add({digits, std::to_chars(digits, std::end(digits), number, base).ptr}));
    return out_.add(after);
  }

  Text& out_;
  char32_t last_point_;  // no subject has a later character
  bool ends_in_newline_;
  bool keeps_groups_;
  bool exact_;
  bool in_loop_ = false;
  uint64_t total_count_ = 0;
};

// Of groups that end together, the one whose parenthesis closes later was the last to close.
void find_last_group(const Node& node, Captures& captures) {
  for (const Node* child = node.child; child != nullptr; child = child->next) {
    find_last_group(*child, captures);
  }
  if (node.kind != Kind::Group || !captures.has(node.value)) return;
  if (captures.last_group == 0 || captures.end(node.value) >= captures.end(captures.last_group)) {
    captures.last_group = node.value;
  }
}

}  // namespace

void Automaton::clear() {
  if (compiled_ != nullptr) meter_.release(kReservedBytes);
  delete std::exchange(compiled_, nullptr);
  key_ = {};
}

Status Automaton::build(Key key) {
  clear();
  if (meter_.held() + 2 * kReservedBytes > meter_.memory_limit()) return {};
  Text text(meter_);
  Translator translator(text, *key.syntax, key.is_narrow, key.ends_in_newline);
  TRY(translator.write_branch(*key.syntax->root));
  if (!translator.fits()) {
    key_ = key;
    return {};
  }
  TRY(meter_.charge(Meter::kStepsPerPoll + 16 * text.size()));
  TRY(meter_.admit(kReservedBytes));
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(kProgramBytes);
  options.set_encoding(key.is_narrow ? RE2::Options::EncodingLatin1 : RE2::Options::EncodingUTF8);
  compiled_ = new (std::nothrow) RE2(re2::StringPiece(text.data(), text.size()), options);
  if (compiled_ == nullptr || !compiled_->ok()) {
    delete std::exchange(compiled_, nullptr);
    meter_.release(kReservedBytes);
  }
  key_ = key;
  exact_ = translator.exact();
  return {};
}

Result<Automaton::Verdict> Automaton::run(const Syntax& syntax, std::string_view subject,
                                          bool is_narrow, Query& query, Captures& captures) {
  // RE2 marks a group that has not matched with a null address.
  if (subject.empty()) subject = "";
  Key key = {&syntax, is_narrow, subject.ends_with('\n')};
  if (key != key_) TRY(build(key));
  if (compiled_ == nullptr) return Verdict::Undecided;

  uint32_t groups = exact_ ? syntax.group_count + 1 : 1;
  uint64_t bytes = subject.size() - query.start + 1;
  uint64_t worst = bytes * compiled_->ProgramSize() * (6 + groups / 2);
  if (worst > kLongestWaitNanoseconds || worst / kNanosecondsPerStep > meter_.steps_left()) {
    return Verdict::Undecided;
  }
  re2::StringPiece found[kMaxCapturedGroups + 1];
  RE2::Anchor anchor = query.mode == Mode::Search   ? RE2::UNANCHORED
                       : query.mode == Mode::Prefix ? RE2::ANCHOR_START
                                                    : RE2::ANCHOR_BOTH;
  bool matched = compiled_->Match({subject.data(), subject.size()}, query.start, subject.size(),
                                  anchor, found, static_cast<int>(groups));
  // The clock is read at once, since the call may have taken far longer than it usually does.
  meter_.spend(bytes + compiled_->ProgramSize());
  TRY(meter_.refuel());
  if (!matched) return Verdict::NoMatch;

  size_t start = found[0].data() - subject.data();
  if (start != query.start) query = {query.mode, start, false};
  if (!exact_ || (query.must_advance && found[0].empty())) return Verdict::Undecided;
  for (uint32_t group = 0; group < groups; ++group) {
    const char* text = found[group].data();
    size_t offset = text == nullptr ? Captures::kUnset : text - subject.data();
    captures.offsets[2 * group] = offset;
    captures.offsets[2 * group + 1] = offset + found[group].size();
  }
  captures.last_group = 0;
  find_last_group(*syntax.root, captures);
  return Verdict::Match;
}

}  // namespace cloche::regex
