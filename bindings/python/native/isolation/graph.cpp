#include "graph.h"

#include <bit>

#include "identity_map.h"

namespace cloche::python {

namespace {

using Kind = Value::Kind;
using Tag = Slot::Tag;

bool is_container(Kind kind) { return kind >= Kind::List && kind <= Kind::FrozenSet; }

// A breadth-first walk.
class GraphWriter {
 public:
  explicit GraphWriter(Writer& out) : out_(out) {}

  bool run(std::span<const Value> roots, uint64_t max_size) {
    size_t start = out_.size();
    for (Value root : roots) slot_for(root).write(out_);
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows meanwhile
    for (size_t next = 0; next < queue_.size(); ++next) {
      write_node(queue_[next]);
      if (out_.size() - start > max_size) {
        out_.truncate(start);
        return false;
      }
    }
    return true;
  }

 private:
  Slot slot_for(Value value) {
    if (!value) return {};
    Kind kind = value.kind();
    if (kind == Kind::None) return {Tag::None};
    if (kind == Kind::Bool) return {Tag::Bool, value.as_bool()};
    if (kind == Kind::Float) return {Tag::Float, std::bit_cast<uint64_t>(value.as_float())};
    if (std::optional<int64_t> number = kind == Kind::Int ? value.as_int() : std::nullopt) {
      return {Tag::Int, static_cast<uint64_t>(*number)};
    }
    if (const uint64_t* known = numbers_.find(value.identity())) return {Tag::Numbered, *known};
    numbers_.set(value.identity(), queue_.size());
    queue_.push_back(value);
    return {Tag::Numbered, queue_.size() - 1};
  }

  void write_node(Value value) {
    Kind kind = value.kind();
    out_.put(kind, value.type());
    if (!is_container(kind)) return out_.put(contents_of(value, kind));
    out_.put_count(value.size() * (kind == Kind::Dict ? 2 : 1) * Slot::kSize);
    for (auto entry = value.begin(); entry != value.end(); ++entry) {
      slot_for(*entry).write(out_);
      if (kind == Kind::Dict) slot_for(entry.mapped()).write(out_);
    }
  }

  std::string_view contents_of(Value value, Kind kind) {
    leaf_.clear();
    if (kind == Kind::Int) {
      auto [negative, magnitude] = value.as_big_int();
      leaf_.put(negative);
      leaf_.put_raw({reinterpret_cast<const char*>(magnitude.data()), magnitude.size_bytes()});
    } else if (kind == Kind::Complex) {
      leaf_.put(value.as_complex().real, value.as_complex().imag);
    } else if (kind == Kind::Date || kind == Kind::Time || kind == Kind::DateTime) {
      DateTime parts = value.as_date_time();
      put_moment(leaf_, parts);
      slot_for(parts.zone.value_or(Value())).write(leaf_);
    } else if (kind == Kind::TimeDelta) {
      auto [days, seconds, microseconds] = value.as_time_delta();
      leaf_.put(days, seconds, microseconds);
    } else if (kind == Kind::TimeZone) {
      put_zone(leaf_, value.as_time_zone());
    } else if (kind == Kind::Handle) {
      leaf_.put(value.as_handle());
    } else {
      return value.as_text();
    }
    return leaf_.view();
  }

  Writer& out_;
  Writer leaf_;
  std::vector<Value> queue_;
  IdentityMap<uint64_t> numbers_;
};

}  // namespace

bool write_graph(Writer& out, std::span<const Value> roots, uint64_t max_size) {
  return GraphWriter(out).run(roots, max_size);
}

std::optional<int64_t> View::as_int() const {
  if (slot_.tag != Tag::Int) return {};
  return static_cast<int64_t>(slot_.bits);
}

View::BigInt View::as_big_int() const {
  Reader in(contents_);
  return {in.flag(), in.rest()};
}

double View::as_float() const { return std::bit_cast<double>(slot_.bits); }

Complex View::as_complex() const {
  Reader in(contents_);
  return {in.get<double>(), in.get<double>()};
}

Moment<View> View::as_date_time() const {
  Reader in(contents_);
  Moment<View> parts{get_moment(in)};
  if (View zone = graph_->view_of(Slot::read(in))) {
    require(zone.kind() == Kind::TimeZone, "time zone");
    parts.zone = zone;
  }
  return parts;
}

TimeDelta View::as_time_delta() const {
  Reader in(contents_);
  return {in.get<int32_t>(), in.get<int32_t>(), in.get<int32_t>()};
}

TimeZone View::as_time_zone() const {
  Reader in(contents_);
  TimeZone zone = get_zone(in);
  require(zone.key.empty() || is_zone_name(zone.key), "time zone");
  return zone;
}

uint64_t View::as_handle() const { return Reader(contents_).get<uint64_t>(); }

View View::slot_at(size_t offset) const {
  if (offset >= contents_.size()) return {};
  Reader in(contents_.substr(offset));
  return graph_->view_of(Slot::read(in));
}

void View::verify() const {
  require(is_utf8(type_), "text");
  if (is_container(kind_)) {
    require(contents_.size() % stride() == 0, "container");
    for (Reader in(contents_); !in.empty();) {
      Slot slot = Slot::read(in);
      require(slot && (slot.tag != Tag::Numbered || slot.bits < graph_->nodes_.size()), "item");
    }
  } else if (kind_ == Kind::Int) {
    as_big_int();
  } else if (kind_ == Kind::Complex) {
    as_complex();
  } else if (kind_ == Kind::Date || kind_ == Kind::Time || kind_ == Kind::DateTime) {
    as_date_time();
  } else if (kind_ == Kind::TimeDelta) {
    as_time_delta();
  } else if (kind_ == Kind::TimeZone) {
    as_time_zone();
  } else if (kind_ == Kind::Handle) {
    as_handle();
  } else if (kind_ != Kind::Bytes) {
    require(kind_ >= Kind::Str && is_utf8(contents_), "text");
  }
}

void Graph::read(Reader& in, size_t root_count) {
  nodes_.clear();
  roots_ = in.raw(root_count * Slot::kSize);
  bytes_ = in.rest();
  while (!in.empty()) {
    nodes_.push_back(bytes_.size() - in.rest().size());
    in.choice(Kind::Opaque);
    in.bytes();
    in.bytes();
  }
  for (size_t number = 0; number < nodes_.size(); ++number) {
    view_of({Tag::Numbered, number}).verify();
  }
  for (size_t index = 0; index < root_count; ++index) root(index);
}

View Graph::root(size_t index) const {
  Reader in(roots_.substr(index * Slot::kSize));
  return view_of(Slot::read(in));
}

View Graph::view_of(Slot slot) const {
  constexpr Kind kKinds[] = {Kind::None, Kind::None, Kind::Bool, Kind::Int, Kind::Float};
  View view;
  view.graph_ = this;
  view.slot_ = slot;
  if (slot.tag != Tag::Numbered) {
    view.kind_ = kKinds[static_cast<size_t>(slot.tag)];
    return view;
  }
  require(slot.bits < nodes_.size(), "item");
  Reader in(bytes_.substr(nodes_[slot.bits]));
  view.kind_ = in.choice(Kind::Opaque);
  view.type_ = in.bytes();
  view.contents_ = in.bytes();
  return view;
}

}  // namespace cloche::python
