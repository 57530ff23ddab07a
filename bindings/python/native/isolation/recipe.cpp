#include "recipe.h"

#include <bit>

namespace cloche::python {

void exhaust_memory(Builder build) { build.tuple(SIZE_MAX / 16); }

Slot Recipe::integer(BigInt number) {
  const auto* data = reinterpret_cast<const char*>(number.magnitude.data());
  return make(Step::BigInt, number.negative, std::string_view(data, number.magnitude.size_bytes()));
}

Slot Recipe::real(double number) const {
  return {Slot::Tag::Float, std::bit_cast<uint64_t>(number)};
}

Slot Recipe::time_delta(TimeDelta delta) {
  return make(Step::TimeDelta, delta.days, delta.seconds, delta.microseconds);
}

Slot Recipe::time_zone(const TimeZone& zone) {
  if (!zone.key.empty()) {
    // The caller must learn at once whether the worker will find it, and any session finds the
    // same.
    if (!zone_finder_) zone_finder_ = std::make_unique<Session>(host_);
    if (!zone_finder_->builder().time_zone(zone)) return {};
  }
  Slot made = make(Step::TimeZone);
  put_zone(steps_, zone);
  return made;
}

Slot Recipe::make_moment(Step step, const Moment<Slot>& parts) {
  Slot made = make(step);
  put_moment(steps_, parts);
  parts.zone.value_or(Slot()).write(steps_);
  return made;
}

bool Recipe::add(Slot container, Slot item) {
  steps_.put(Step::Add);
  steps_.put_count(container.bits);
  item.write(steps_);
  return has_room();
}

bool Recipe::put(Slot sequence, size_t index, Slot item) {
  steps_.put(Step::PutItem);
  steps_.put_count(sequence.bits);
  steps_.put_count(index);
  item.write(steps_);
  return has_room();
}

bool Recipe::put(Slot dict, Slot key, Slot item) {
  steps_.put(Step::PutEntry);
  steps_.put_count(dict.bits);
  key.write(steps_);
  item.write(steps_);
  return has_room();
}

void Recipe::write(Writer& out, Slot root) const {
  out.put(is_too_large_);
  if (is_too_large_) return;
  out.put(steps_.view());
  root.write(out);
}

class Recipe::Follower {
 public:
  Follower(std::string_view steps, Builder build) : in_(steps), build_(build) {}

  Value run(Slot root) {
    while (!in_.empty()) {
      Step step = in_.choice(Step::PutEntry);
      if (!(step >= Step::Add ? fill(step) : static_cast<bool>(made_.emplace_back(make(step))))) {
        return {};
      }
    }
    return value_of(root);
  }

 private:
  Value value_of(Slot slot) const {
    switch (slot.tag) {
      case Slot::Tag::None:
        return build_.none();
      case Slot::Tag::Bool:
        return build_.boolean(slot.bits != 0);
      case Slot::Tag::Int:
        return build_.integer(static_cast<int64_t>(slot.bits));
      case Slot::Tag::Float:
        return build_.real(std::bit_cast<double>(slot.bits));
      case Slot::Tag::Numbered:
        return made_.at(slot.bits);
      default:
        return {};
    }
  }

  Value next_value() { return value_of(Slot::read(in_)); }

  bool fill(Step step) {
    Value container = made_.at(in_.count());
    if (step == Step::Add) return build_.add(container, next_value());
    if (step == Step::PutItem) {
      size_t index = in_.count();
      return build_.put(container, index, next_value());
    }
    Value key = next_value();
    return build_.put(container, key, next_value());
  }

  DateTime next_moment() {
    DateTime parts = get_moment(in_);
    if (Value zone = next_value()) parts.zone = zone;
    return parts;
  }

  Value next_big_int() {
    bool negative = in_.flag();
    std::string_view bytes = in_.bytes();
    std::vector<uint32_t> magnitude(bytes.size() / sizeof(uint32_t));
    std::memcpy(magnitude.data(), bytes.data(), magnitude.size() * sizeof(uint32_t));
    return build_.integer(BigInt{negative, magnitude});
  }

  Value make(Step step) {
    switch (step) {
      case Step::BigInt:
        return next_big_int();
      case Step::Complex:
        return build_.complex({in_.get<double>(), in_.get<double>()});
      case Step::Str:
        return build_.str(in_.bytes());
      case Step::Bytes:
        return build_.bytes(in_.bytes());
      case Step::Date:
        return build_.date(next_moment());
      case Step::Time:
        return build_.time(next_moment());
      case Step::DateTime:
        return build_.date_time(next_moment());
      case Step::TimeDelta:
        return build_.time_delta({in_.get<int32_t>(), in_.get<int32_t>(), in_.get<int32_t>()});
      case Step::TimeZone:
        return build_.time_zone(get_zone(in_));
      case Step::Decimal:
        return build_.decimal(in_.bytes());
      case Step::Fraction:
        return build_.fraction(in_.bytes());
      case Step::Uuid:
        return build_.uuid(in_.bytes());
      case Step::Handle: {
        auto number = in_.get<uint64_t>();
        return build_.handle(number, in_.bytes());
      }
      case Step::List:
        return build_.list();
      case Step::Tuple:
        return build_.tuple(in_.get<uint64_t>());
      case Step::Dict:
        return build_.dict();
      case Step::Record:
        return build_.record();
      case Step::Set:
        return build_.set();
      default:
        return build_.frozenset();
    }
  }

  Reader in_;
  Builder build_;
  std::vector<Value> made_;
};

Value Recipe::follow(Reader& in, Builder build) {
  if (in.flag()) {
    exhaust_memory(build);
    return {};
  }
  std::string_view steps = in.bytes();
  return Follower(steps, build).run(Slot::read(in));
}

}  // namespace cloche::python
