// Values at the boundary. A host reads and builds them in place, so that a binding converts
// straight to and from its own objects.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

namespace cloche {
class Sandbox;
}

namespace cloche::api {

// An int of any size.
struct BigInt {
  bool negative = false;
  std::span<const uint32_t> magnitude;  // least significant first
};

struct Complex {
  double real = 0;
  double imag = 0;
};

struct TimeDelta {
  int32_t days = 0;
  int32_t seconds = 0;
  int32_t microseconds = 0;
};

// A ZoneInfo if it has a key, and otherwise a datetime.timezone.
struct TimeZone {
  int64_t offset = 0;  // microseconds east of UTC
  std::optional<std::string_view> name = {};
  std::string_view key = {};  // "Europe/Paris"
};

struct DateTime;

// A handle to a value in a session, good until that session's next start() or advance(), as is
// every view that it gives. Asking for what a value is not gives zero, or something empty.
//
// Containers may be shared, hold themselves, and be nested to any depth: walk them with a work
// list, and remember each identity(). Such a walk of a result or of a call's arguments has been
// charged to the cell's limits already.
class Value {
 public:
  // An instance of a subclass has the kind of its builtin base, and a dataclass is a Dict.
  enum class Kind : uint8_t {
    None,
    Bool,
    Int,
    Float,
    Complex,
    Str,
    Bytes,  // also a bytearray
    List,
    Tuple,
    Dict,
    Set,
    FrozenSet,
    Date,
    Time,
    DateTime,
    TimeDelta,
    TimeZone,
    Fraction,  // these three are read as text
    Decimal,
    Uuid,
    Handle,  // from Builder::handle()
    Opaque,  // a guest object with no host form
  };

  // Over the items of a list, tuple or set, or the keys of a dict.
  class Iterator;

  // No value at all: what a failed look-up or a failed Builder gives.
  Value() = default;
  explicit operator bool() const { return bits_ != 0; }

  Kind kind() const;
  // The name of its class.
  std::string_view type() const;
  // The same for two handles exactly when the script's `is` holds. Never 0 for a value.
  uint64_t identity() const { return bits_; }

  bool as_bool() const;
  // Nothing when it needs more than 64 bits.
  std::optional<int64_t> as_int() const;
  // Only where as_int() gives nothing.
  BigInt as_big_int() const;
  double as_float() const;
  Complex as_complex() const;
  // The contents of a Str or Bytes, the str() of a Fraction, Decimal or Uuid, or the repr of an
  // Opaque. A Str is UTF-8, in which a lone surrogate takes three bytes.
  std::string_view as_text() const;
  // Of a Date, Time or DateTime. A tzinfo of the script's own has become a fixed offset.
  DateTime as_date_time() const;
  TimeDelta as_time_delta() const;
  TimeZone as_time_zone() const;
  uint64_t as_handle() const;

  size_t size() const;
  Iterator begin() const;
  Iterator end() const;
  // Of a list or tuple.
  Value operator[](size_t index) const;
  // Of a dict.
  Value operator[](std::string_view key) const;

 private:
  friend class cloche::Sandbox;

  Value(Sandbox* sandbox, uint64_t bits) : sandbox_(sandbox), bits_(bits) {}

  Sandbox* sandbox_ = nullptr;
  uint64_t bits_ = 0;
};

class Value::Iterator {
 public:
  Value operator*() const { return item_; }
  // What a dict holds under this key.
  Value mapped() const { return mapped_; }
  Iterator& operator++();
  bool operator==(const Iterator& other) const {
    return item_ ? other.item_ && next_ == other.next_ : !other.item_;
  }

 private:
  friend class Value;

  Value container_;
  Value item_;
  Value mapped_;
  size_t next_ = 0;
};

// A date and a time each use their own part of this.
struct DateTime {
  int year = 1;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int microsecond = 0;
  bool fold = false;
  std::optional<Value> zone = {};  // a TimeZone
};

// Makes values in a session, under its limits. A method that fails, or is given no value, gives no
// value or false. Where a limit was the reason, the cell under way stops at its next advance().
class Builder {
 public:
  Value none() const;
  Value boolean(bool truth) const;
  Value integer(int64_t number) const;
  Value integer(BigInt number) const;
  Value real(double number) const;
  Value complex(Complex number) const;
  // Fails unless `text` is UTF-8. Lone surrogates are allowed.
  Value str(std::string_view text) const;
  Value bytes(std::string_view bytes) const;
  Value date(const DateTime& parts) const;
  Value time(const DateTime& parts) const;
  Value date_time(const DateTime& parts) const;
  Value time_delta(TimeDelta delta) const;
  // Fails for a key that Host::time_zone() does not know.
  Value time_zone(const TimeZone& zone) const;
  Value decimal(std::string_view text) const;
  // As Fraction(text) and UUID(text). A fault in the text is raised where the script receives it.
  Value fraction(std::string_view text) const;
  Value uuid(std::string_view text) const;
  // Stands for an object of the host. A script can only hold it and pass it back.
  Value handle(uint64_t number, std::string_view type) const;

  // Containers are made first and filled afterwards, so that they can hold themselves. Fill a
  // tuple or frozenset before it becomes a key, and before the next advance().
  Value list(std::initializer_list<Value> items = {}) const;
  Value tuple(size_t size) const;
  Value dict() const;
  // A dict whose keys are its attributes too.
  Value record() const;
  Value set() const;
  Value frozenset() const;

  // To a list, set or frozenset.
  bool add(Value container, Value item) const;
  // In a tuple or list.
  bool put(Value sequence, size_t index, Value item) const;
  // In a dict or record.
  bool put(Value dict, Value key, Value item) const;

 private:
  friend class Session;

  explicit Builder(Sandbox& sandbox) : sandbox_(&sandbox) {}

  Sandbox* sandbox_;
};

}  // namespace cloche::api
