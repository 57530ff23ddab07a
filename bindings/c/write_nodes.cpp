#include <algorithm>

#include "nodes.h"

namespace cloche::c {

using Kind = api::Value::Kind;

void NodeWriter::begin() {
  nodes_.clear();
  digits_.clear();
  failed_ = false;
}

const cloche_node* NodeWriter::end() {
  stack_.clear();
  seen_.clear();
  seen_count_ = 0;
  if (failed_) {
    begin();
    return nullptr;
  }
  if (digits_.empty()) return nodes_.data();
  for (cloche_node& node : nodes_.span()) {
    if (node.kind == CLOCHE_BIG_INT) node.text = digits_.data() + node.integer;
  }
  return nodes_.data();
}

size_t NodeWriter::open(cloche_kind kind, size_t size) {
  add({.kind = kind, .size = size, .integer = 0});
  return nodes_.size() - 1;
}

void NodeWriter::close(size_t compound) {
  if (!failed_) nodes_[compound].integer = static_cast<int64_t>(nodes_.size() - compound - 1);
}

void NodeWriter::value(api::Value root) {
  enter(root);
  while (!stack_.empty() && !failed_) {
    Frame& frame = stack_.back();
    api::Value part = frame.is_at_mapped ? frame.next.mapped() : *frame.next;
    if (!part) {
      close(frame.node);
      stack_.pop();
      continue;
    }
    frame.is_at_mapped = !frame.is_at_mapped && nodes_[frame.node].kind == CLOCHE_DICT;
    if (!frame.is_at_mapped) ++frame.next;
    enter(part);
  }
}

NodeWriter::Seen& NodeWriter::slot_of(uint64_t identity) const {
  auto at = static_cast<size_t>(identity * 0x9e3779b97f4a7c15 >> 32);
  while (true) {
    Seen& slot = seen_[at++ & (seen_.size() - 1)];
    if (slot.identity == identity || slot.identity == 0) return slot;
  }
}

// Writes `value` if it has come before, and otherwise notes that it comes next.
bool NodeWriter::repeats(api::Value value) {
  if (2 * seen_count_ == seen_.size()) {
    Growable<Seen> old;
    old.swap(seen_);
    failed_ = failed_ || !seen_.append({}, std::max<size_t>(8, 2 * old.size()));
    if (failed_) return true;
    for (const Seen& each : old.span()) {
      if (each.identity != 0) slot_of(each.identity) = each;
    }
  }
  Seen& slot = slot_of(value.identity());
  if (slot.identity == 0) {
    slot = {value.identity(), nodes_.size()};
    ++seen_count_;
    return false;
  }
  if (failed_) return true;
  cloche_node first = nodes_[slot.node];
  auto distance = static_cast<int64_t>(nodes_.size() - slot.node);
  add(first.kind < CLOCHE_LIST ? first
                               : cloche_node{.kind = CLOCHE_SAME, .size = 0, .integer = distance});
  return true;
}

void NodeWriter::enter(api::Value value) {
  auto real = [&](double number) { add({.kind = CLOCHE_FLOAT, .size = 0, .real = number}); };
  Kind kind = value.kind();
  switch (kind) {
    case Kind::None:
      return add({.kind = CLOCHE_NONE, .size = 0, .integer = 0});
    case Kind::Bool:
      return add({.kind = CLOCHE_BOOL, .size = 0, .integer = value.as_bool() ? 1 : 0});
    case Kind::Int:
      if (std::optional<int64_t> number = value.as_int()) return integer(*number);
      break;
    case Kind::Float:
      return real(value.as_float());
    case Kind::Str:
      return text(CLOCHE_STR, value.as_text());
    case Kind::Bytes:
      return text(CLOCHE_BYTES, value.as_text());
    case Kind::Decimal:
      return text(CLOCHE_DECIMAL, value.as_text());
    case Kind::Fraction:
      return text(CLOCHE_FRACTION, value.as_text());
    case Kind::Uuid:
      return text(CLOCHE_UUID, value.as_text());
    default:
      break;
  }
  if (repeats(value)) return;

  auto container = [&](cloche_kind as, size_t size) {
    failed_ = !stack_.append({open(as, size), value.begin(), false}) || failed_;
  };
  size_t node = 0;
  switch (kind) {
    case Kind::Int:
      return big_int(value.as_big_int());
    case Kind::List:
      return container(CLOCHE_LIST, value.size());
    case Kind::Tuple:
      return container(CLOCHE_TUPLE, value.size());
    case Kind::Dict:
      return container(CLOCHE_DICT, 2 * value.size());
    case Kind::Set:
      return container(CLOCHE_SET, value.size());
    case Kind::FrozenSet:
      return container(CLOCHE_FROZENSET, value.size());
    case Kind::Date:
      return moment(CLOCHE_DATE, value.as_date_time());
    case Kind::Time:
      return moment(CLOCHE_TIME, value.as_date_time());
    case Kind::DateTime:
      return moment(CLOCHE_DATETIME, value.as_date_time());
    case Kind::TimeZone:
      return zone(value.as_time_zone());
    case Kind::Complex:
      node = open(CLOCHE_COMPLEX, 2);
      real(value.as_complex().real);
      real(value.as_complex().imag);
      break;
    case Kind::TimeDelta: {
      node = open(CLOCHE_TIMEDELTA, 3);
      auto [days, seconds, microseconds] = value.as_time_delta();
      for (int32_t part : {days, seconds, microseconds}) integer(part);
      break;
    }
    case Kind::Handle:
      node = open(CLOCHE_HANDLE, 2);
      integer(static_cast<int64_t>(value.as_handle()));
      text(CLOCHE_STR, value.type());
      break;
    default:
      node = open(CLOCHE_OPAQUE, 2);
      text(CLOCHE_STR, value.type());
      text(CLOCHE_STR, value.as_text());
  }
  close(node);
}

void NodeWriter::big_int(api::BigInt number) {
  size_t start = digits_.size();
  auto put = [&](char digit) { failed_ = failed_ || !digits_.append(digit); };
  if (number.negative) put('-');
  bool has_begun = false;
  for (size_t limb = number.magnitude.size(); limb-- > 0;) {
    for (int shift = 28; shift >= 0; shift -= 4) {
      uint32_t digit = number.magnitude[limb] >> shift & 15;
      has_begun = has_begun || digit != 0;
      if (has_begun) put("0123456789abcdef"[digit]);
    }
  }
  add({.kind = CLOCHE_BIG_INT,
       .size = digits_.size() - start,
       .integer = static_cast<int64_t>(start)});
}

void NodeWriter::zone(const api::TimeZone& zone) {
  if (!zone.key.empty()) return text(CLOCHE_ZONE_INFO, zone.key);
  size_t node = open(CLOCHE_TIMEZONE, 2);
  integer(zone.offset);
  text(zone.name ? CLOCHE_STR : CLOCHE_NONE, zone.name.value_or(std::string_view()));
  close(node);
}

void NodeWriter::moment(cloche_kind kind, const api::DateTime& parts) {
  size_t node = open(kind, (kind != CLOCHE_TIME ? 3 : 0) + (kind != CLOCHE_DATE ? 6 : 0));
  if (kind != CLOCHE_TIME) {
    for (int part : {parts.year, parts.month, parts.day}) integer(part);
  }
  if (kind != CLOCHE_DATE) {
    for (int part : {parts.hour, parts.minute, parts.second, parts.microsecond}) integer(part);
    integer(parts.fold ? 1 : 0);
    parts.zone ? zone(parts.zone->as_time_zone()) : enter({});
  }
  close(node);
}

}  // namespace cloche::c
