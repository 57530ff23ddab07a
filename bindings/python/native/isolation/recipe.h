// Values on their way from a host to its worker: the calls that a Builder is to get.
#pragma once

#include "wire.h"

namespace cloche::python {

// Has the methods of a Builder, and writes down what they are given. They fail once that is more
// than a session could hold, and following the recipe is then a memory stop.
class Recipe {
 public:
  Recipe(Host& host, uint64_t memory) : host_(host), max_size_(wire_size_for(memory)) {}

  Slot none() const { return {Slot::Tag::None}; }
  Slot boolean(bool truth) const { return {Slot::Tag::Bool, truth}; }
  Slot integer(int64_t number) const { return {Slot::Tag::Int, static_cast<uint64_t>(number)}; }
  Slot integer(BigInt number);
  Slot real(double number) const;
  Slot complex(Complex number) { return make(Step::Complex, number.real, number.imag); }
  Slot str(std::string_view text) { return make_text(Step::Str, text); }
  Slot bytes(std::string_view bytes) { return make_text(Step::Bytes, bytes); }
  Slot date(const DateTime& parts) { return make_moment(Step::Date, {parts}); }
  Slot time(const Moment<Slot>& parts) { return make_moment(Step::Time, parts); }
  Slot date_time(const Moment<Slot>& parts) { return make_moment(Step::DateTime, parts); }
  Slot time_delta(TimeDelta delta);
  Slot time_zone(const TimeZone& zone);
  Slot decimal(std::string_view text) { return make_text(Step::Decimal, text); }
  Slot fraction(std::string_view text) { return make_text(Step::Fraction, text); }
  Slot uuid(std::string_view text) { return make_text(Step::Uuid, text); }
  Slot handle(uint64_t number, std::string_view type) { return make(Step::Handle, number, type); }
  Slot list() { return make(Step::List); }
  Slot tuple(uint64_t size) { return make(Step::Tuple, size); }
  Slot dict() { return make(Step::Dict); }
  Slot record() { return make(Step::Record); }
  Slot set() { return make(Step::Set); }
  Slot frozenset() { return make(Step::FrozenSet); }
  bool add(Slot container, Slot item);
  bool put(Slot sequence, size_t index, Slot item);
  bool put(Slot dict, Slot key, Slot item);

  // Writes the recipe whose result is `root`.
  void write(Writer& out, Slot root) const;
  // Reads what write() wrote. No value where the Builder gave none.
  static Value follow(Reader& in, Builder build);

 private:
  enum class Step : uint8_t {
    BigInt,
    Complex,
    Str,
    Bytes,
    Date,
    Time,
    DateTime,
    TimeDelta,
    TimeZone,
    Decimal,
    Fraction,
    Uuid,
    Handle,
    List,
    Tuple,
    Dict,
    Record,
    Set,
    FrozenSet,
    // These make nothing.
    Add,
    PutItem,
    PutEntry,
  };
  class Follower;

  template <class... Parts>
  Slot make(Step step, const Parts&... parts) {
    steps_.put(step, parts...);
    return has_room() ? Slot{Slot::Tag::Numbered, made_++} : Slot();
  }
  Slot make_text(Step step, std::string_view text) {
    return has_room(text.size()) ? make(step, text) : Slot();
  }
  Slot make_moment(Step step, const Moment<Slot>& parts);
  bool has_room(size_t more = 0) {
    is_too_large_ = is_too_large_ || steps_.size() + more > max_size_;
    return !is_too_large_;
  }

  Host& host_;
  uint64_t max_size_;
  Writer steps_;
  uint64_t made_ = 0;
  bool is_too_large_ = false;
  std::unique_ptr<Session> zone_finder_;
};

// Stops the cell under way as a request for too much memory does.
void exhaust_memory(Builder build);

}  // namespace cloche::python
