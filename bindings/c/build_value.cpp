#include <algorithm>
#include <array>

#include "nodes.h"

namespace cloche::c {

namespace {

using api::Value;

std::string_view text_of(const cloche_node& node) { return {node.text, node.size}; }

class ValueBuilder {
 public:
  ValueBuilder(api::Builder build, std::span<const cloche_node> nodes)
      : build_(build), nodes_(nodes) {}

  Value run() {
    while (true) {
      size_t depth = stack_.size();
      Value done = enter();
      if (!done) return {};
      if (stack_.size() > depth) continue;
      // A part joins its container only when it is whole, since it may have to be hashed.
      for (; !stack_.empty(); stack_.pop()) {
        Frame& frame = stack_.back();
        if (!attach(frame, done)) return {};
        if (++frame.filled < frame.node->size) break;
        done = frame.container;
      }
      if (stack_.empty()) return next_ == nodes_.size() ? done : Value();
    }
  }

 private:
  struct Frame {
    const cloche_node* node;
    Value container;
    Value key;
    size_t filled;
  };
  struct Compound {
    size_t node;
    Value value;
  };

  // Null at the end, and for a node whose text is missing.
  const cloche_node* take() {
    if (next_ == nodes_.size()) return nullptr;
    const cloche_node& node = nodes_[next_++];
    bool has_text = node.kind >= CLOCHE_STR && node.kind < CLOCHE_LIST;
    return has_text && node.text == nullptr && node.size > 0 ? nullptr : &node;
  }

  const cloche_node* take(cloche_kind kind) {
    const cloche_node* node = take();
    return node != nullptr && node->kind == kind ? node : nullptr;
  }

  bool take_ints(std::initializer_list<int*> targets) {
    return std::ranges::all_of(targets, [&](int* target) {
      const cloche_node* node = take(CLOCHE_INT);
      if (node == nullptr || !std::in_range<int>(node->integer)) return false;
      *target = static_cast<int>(node->integer);
      return true;
    });
  }

  bool skip_none() {
    bool is_none = next_ < nodes_.size() && nodes_[next_].kind == CLOCHE_NONE;
    next_ += is_none ? 1 : 0;
    return is_none;
  }

  // Makes the next value. A container is left empty, and is opened if it has parts.
  Value enter() {
    size_t at = next_;
    const cloche_node* node = take();
    if (node == nullptr) return {};
    if (node->kind == CLOCHE_SAME) return earlier(at, node->integer);
    if (node->kind < CLOCHE_LIST) return leaf(*node);
    size_t place = compounds_.size();
    if (node->size > nodes_.size() - next_ || !compounds_.append({at, {}})) return {};
    Value made = compound(*node);
    compounds_[place].value = made;
    bool has_parts = made && node->kind <= CLOCHE_FROZENSET && node->size > 0;
    return !has_parts || stack_.append({node, made, {}, 0}) ? made : Value();
  }

  Value earlier(size_t at, int64_t distance) const {
    if (distance <= 0 || static_cast<uint64_t>(distance) > at) return {};
    size_t target = at - static_cast<size_t>(distance);
    auto found = std::ranges::lower_bound(compounds_.span(), target, {}, &Compound::node);
    return found != compounds_.span().end() && found->node == target ? found->value : Value();
  }

  Value leaf(const cloche_node& node) const {
    switch (node.kind) {
      case CLOCHE_NONE:
        return build_.none();
      case CLOCHE_BOOL:
        return build_.boolean(node.integer != 0);
      case CLOCHE_INT:
        return build_.integer(node.integer);
      case CLOCHE_FLOAT:
        return build_.real(node.real);
      case CLOCHE_STR:
        return build_.str(text_of(node));
      case CLOCHE_BYTES:
        return build_.bytes(text_of(node));
      case CLOCHE_BIG_INT:
        return big_int(text_of(node));
      case CLOCHE_DECIMAL:
        return build_.decimal(text_of(node));
      case CLOCHE_FRACTION:
        return build_.fraction(text_of(node));
      case CLOCHE_UUID:
        return build_.uuid(text_of(node));
      case CLOCHE_ZONE_INFO:
        return node.size > 0 ? build_.time_zone({.key = text_of(node)}) : Value();
      default:
        return {};
    }
  }

  Value big_int(std::string_view digits) const {
    bool negative = digits.starts_with('-');
    digits.remove_prefix(negative ? 1 : 0);
    Growable<uint32_t> limbs;
    if (digits.empty() || !limbs.append(0, (digits.size() + 7) / 8)) return {};
    for (size_t place = 0; place < digits.size(); ++place) {
      constexpr std::string_view kDigits = "0123456789abcdef0123456789ABCDEF";
      size_t digit = kDigits.find(digits[digits.size() - 1 - place]);
      if (digit == kDigits.npos) return {};
      limbs[place / 8] |= static_cast<uint32_t>(digit % 16) << place % 8 * 4;
    }
    while (!limbs.empty() && limbs.back() == 0) limbs.pop();
    return build_.integer(api::BigInt{negative && !limbs.empty(), limbs.span()});
  }

  Value compound(const cloche_node& node) {
    switch (node.kind) {
      case CLOCHE_LIST:
        return build_.list();
      case CLOCHE_TUPLE:
        return build_.tuple(node.size);
      case CLOCHE_DICT:
        return node.size % 2 == 0 ? build_.dict() : Value();
      case CLOCHE_SET:
        return build_.set();
      case CLOCHE_FROZENSET:
        return build_.frozenset();
      case CLOCHE_DATE:
      case CLOCHE_TIME:
      case CLOCHE_DATETIME:
        return moment(node);
      case CLOCHE_TIMEDELTA: {
        api::TimeDelta delta;
        bool fits = node.size == 3 && take_ints({&delta.days, &delta.seconds, &delta.microseconds});
        return fits ? build_.time_delta(delta) : Value();
      }
      default:
        return node.size == 2 ? pair(node.kind) : Value();
    }
  }

  Value pair(cloche_kind kind) {
    const cloche_node* first = take(kind == CLOCHE_COMPLEX ? CLOCHE_FLOAT : CLOCHE_INT);
    if (first == nullptr) return {};
    if (kind == CLOCHE_TIMEZONE && skip_none()) return build_.time_zone({first->integer});
    const cloche_node* second = take(kind == CLOCHE_COMPLEX ? CLOCHE_FLOAT : CLOCHE_STR);
    if (second == nullptr) return {};
    if (kind == CLOCHE_COMPLEX) return build_.complex({first->real, second->real});
    if (kind == CLOCHE_TIMEZONE) return build_.time_zone({first->integer, text_of(*second)});
    if (kind != CLOCHE_HANDLE) return {};
    return build_.handle(static_cast<uint64_t>(first->integer), text_of(*second));
  }

  Value moment(const cloche_node& node) {
    bool has_date = node.kind != CLOCHE_TIME;
    bool has_time = node.kind != CLOCHE_DATE;
    if (node.size != (has_date ? 3U : 0U) + (has_time ? 6U : 0U)) return {};
    api::DateTime parts;
    if (has_date && !take_ints({&parts.year, &parts.month, &parts.day})) return {};
    if (!has_time) return build_.date(parts);
    int fold = 0;
    if (!take_ints({&parts.hour, &parts.minute, &parts.second, &parts.microsecond, &fold})) {
      return {};
    }
    parts.fold = fold != 0;
    if (!skip_none()) {
      constexpr std::array kZones = {CLOCHE_TIMEZONE, CLOCHE_ZONE_INFO, CLOCHE_SAME};
      if (next_ == nodes_.size() || std::ranges::count(kZones, nodes_[next_].kind) == 0) return {};
      parts.zone = enter();
    }
    return has_date ? build_.date_time(parts) : build_.time(parts);
  }

  bool attach(Frame& frame, Value part) const {
    if (frame.node->kind == CLOCHE_TUPLE) return build_.put(frame.container, frame.filled, part);
    if (frame.node->kind != CLOCHE_DICT) return build_.add(frame.container, part);
    if (frame.filled % 2 == 1) return build_.put(frame.container, frame.key, part);
    frame.key = part;
    return true;
  }

  api::Builder build_;
  std::span<const cloche_node> nodes_;
  size_t next_ = 0;
  Growable<Frame> stack_;
  Growable<Compound> compounds_;  // in order of node
};

}  // namespace

Value build_value(api::Builder build, std::span<const cloche_node> nodes) {
  return ValueBuilder(build, nodes).run();
}

}  // namespace cloche::c
