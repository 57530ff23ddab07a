// Asking a time zone about a moment, whoever wrote the zone.
//
// The library's zones answer at once. For a guest's tzinfo the builtin gives up and asks for a
// conversion: the prelude puts the question, and calls the builtin again with a Consulted in place
// of the moment. So no method needs a slow path of its own.
#pragma once

#include "builtins/modules/datetime/values.h"
#include "vm/binder.h"

namespace cloche::dates {

extern const TypeSpec kTzInfoType;

// In the order of _prelude.dates.consult.
enum class Question : uint8_t { UtcOffset, OtherFoldOffset, Dst, Name };

// A time or datetime, with what its zone has said so far.
struct Consulted : Native {
  static const TypeSpec kType;

  Value moment;
  Value answers[4];  // by Question; empty until asked

  void fields(auto& visit) { visit(moment, maybe(std::span<Value>(answers))); }
  bool is_sound(Vm&) const {
    for (Value answer : answers) {
      if (answer.is_small_int() &&
          (answer.as_small_int() <= -kDay || answer.as_small_int() >= kDay))
        return false;
    }
    return true;
  }
};

// An argument that is a Date, Time or DateTime, an instance of a subclass, or a Consulted.
struct Subject {
  Value argument;
  Value value;                     // as the guest knows it
  const Moment* moment = nullptr;  // null when the argument is of another type

  template <class T>
  static Subject of(Value argument) {
    if (const T* exact = argument.as<T>()) return {argument, argument, exact};
    const Consulted* consulted = argument.as<Consulted>();
    Value value = consulted != nullptr ? consulted->moment : argument;
    return {argument, value, unwrap(value).as<T>()};
  }
  const Moment* operator->() const { return moment; }

  // For any question but Name.
  Result<Offset> ask(Vm& vm, Question question = Question::UtcOffset) const;
  // What tzname() gives, or null.
  Result<const Str*> zone_name(Vm& vm) const;
};

// A parameter that must be a T.
template <class T>
struct Self : Subject {};

// Raises TypeError unless `zone` is a tzinfo or None.
Status check_zone(Vm& vm, Value zone);
// Gives `offset` as a timedelta or None.
Result<Value> offset_value(Vm& vm, Offset offset);

// An instance of `type`, which is datetime or a subclass, for the moment `utc` as `zone` shows it.
// `utc` counts as Reading::local() does.
Outcome from_utc(Vm& vm, const Type& type, int64_t utc, Value zone);

// For _datetime.with_answer.
Result<Value> with_answer(Vm& vm, Value argument, int64_t question, Value answer);

}  // namespace cloche::dates

template <class T>
struct cloche::binder::Parameter<cloche::dates::Self<T>> {
  static Result<dates::Self<T>> from(const Argument& in) {
    dates::Subject subject = dates::Subject::of<T>(in.value);
    if (subject.moment != nullptr) return dates::Self<T>{subject};
    return wrong_type(in.vm, in.value, in.builtin, in.position, T::kType.name);
  }
};
