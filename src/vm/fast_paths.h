// The common cases of instructions, for the dispatch loop to inline. Each function gives an empty
// value or false, having done nothing, where the general case is needed.
#pragma once

#include "vm/code_state.h"
#include "vm/protocols.h"

#define CLOCHE_INLINE [[gnu::always_inline]] inline

namespace cloche::fast {

// Value::as(), for an operand: none is ever empty.
template <class T>
CLOCHE_INLINE T* as(Value operand) {
  if (operand.is_empty()) __builtin_unreachable();
  return operand.as<T>();
}

CLOCHE_INLINE bool both_ints(Value left, Value right) {
  return __builtin_expect(static_cast<long>(left.bits() & right.bits() & 1), 1) != 0;
}

// A small int's bits are twice the number plus one.
CLOCHE_INLINE int64_t tagged(Value value) { return static_cast<int64_t>(value.bits()); }
CLOCHE_INLINE Value from_tagged(int64_t bits) {
  return Value::from_bits(static_cast<uint64_t>(bits));
}

// A small float, or an int that a double holds exactly.
CLOCHE_INLINE bool as_real(Value value, double& real) {
  constexpr int64_t kLargestExact = int64_t{1} << 53;
  if (value.is_small_float()) [[likely]] {
    real = value.as_small_float();
    return true;
  }
  real = static_cast<double>(value.as_small_int());
  return value.is_small_int() &&
         static_cast<uint64_t>(value.as_small_int() + kLargestExact) <= 2 * kLargestExact;
}

template <class Operation>
CLOCHE_INLINE Value on_reals(Value left, Value right, Operation operation) {
  double first = 0;
  double second = 0;
  if (!as_real(left, first) || !as_real(right, second)) return {};
  Value result = Value::try_small_float(operation(first, second));
  return result.is_small_float() ? result : Value();
}

CLOCHE_INLINE Value add(Value left, Value right) {
  if (!both_ints(left, right))
    return on_reals(left, right, [](double a, double b) { return a + b; });
  int64_t sum = 0;
  return __builtin_add_overflow(tagged(left), tagged(right) - 1, &sum) ? Value() : from_tagged(sum);
}

CLOCHE_INLINE Value subtract(Value left, Value right) {
  if (!both_ints(left, right))
    return on_reals(left, right, [](double a, double b) { return a - b; });
  int64_t rest = 0;
  return __builtin_sub_overflow(tagged(left), tagged(right) - 1, &rest) ? Value()
                                                                        : from_tagged(rest);
}

CLOCHE_INLINE Value multiply(Value left, Value right) {
  if (!both_ints(left, right))
    return on_reals(left, right, [](double a, double b) { return a * b; });
  int64_t twice = 0;
  if (__builtin_mul_overflow(left.as_small_int(), tagged(right) - 1, &twice)) return {};
  return from_tagged(twice | 1);
}

CLOCHE_INLINE Value divide(Value left, Value right) {
  double divisor = 0;
  if (!as_real(right, divisor) || divisor == 0) return {};
  return on_reals(left, right, [](double a, double b) { return a / b; });
}

CLOCHE_INLINE Value floor_divide(Value left, Value right) {
  if (!both_ints(left, right) || right.as_small_int() <= 0) return {};
  int64_t dividend = left.as_small_int();
  int64_t divisor = right.as_small_int();
  return Value::small_int(dividend / divisor - (dividend % divisor < 0 ? 1 : 0));
}

CLOCHE_INLINE Value modulo(Value left, Value right) {
  if (!both_ints(left, right) || right.as_small_int() <= 0) return {};
  int64_t rest = left.as_small_int() % right.as_small_int();
  return Value::small_int(rest < 0 ? rest + right.as_small_int() : rest);
}

CLOCHE_INLINE Value power(Value left, Value right) {
  return right == Value::small_int(2) && left.is_small_int() ? multiply(left, left) : Value();
}

CLOCHE_INLINE Value shift_left(Value left, Value right) {
  if (!both_ints(left, right) || static_cast<uint64_t>(right.as_small_int()) > 61) return {};
  return multiply(left, Value::small_int(int64_t{1} << right.as_small_int()));
}

CLOCHE_INLINE Value shift_right(Value left, Value right) {
  if (!both_ints(left, right) || static_cast<uint64_t>(right.as_small_int()) > 63) return {};
  return Value::small_int(left.as_small_int() >> right.as_small_int());
}

CLOCHE_INLINE Value bit_and(Value left, Value right) {
  return both_ints(left, right) ? from_tagged(tagged(left) & tagged(right)) : Value();
}

CLOCHE_INLINE Value bit_xor(Value left, Value right) {
  return both_ints(left, right) ? from_tagged((tagged(left) ^ tagged(right)) | 1) : Value();
}

CLOCHE_INLINE Value bit_or(Value left, Value right) {
  return both_ints(left, right) ? from_tagged(tagged(left) | tagged(right)) : Value();
}

CLOCHE_INLINE Value negate(Value operand) {
  if (operand.is_small_float()) return Value::try_small_float(-operand.as_small_float());
  return operand.is_small_int() ? subtract(Value::small_int(0), operand) : Value();
}

template <class Test>
CLOCHE_INLINE bool compare_numbers(Value left, Value right, bool& answer, Test test) {
  if (both_ints(left, right)) {
    answer = test(tagged(left), tagged(right));
    return true;
  }
  double first = 0;
  double second = 0;
  if (!as_real(left, first) || !as_real(right, second)) return false;
  answer = test(first, second);
  return true;
}

CLOCHE_INLINE bool equal_texts(Value left, Value right, bool& answer) {
  constexpr size_t kLongestUnmetered = 256;
  const Str* first = as<Str>(left);
  const Str* second = as<Str>(right);
  if (first == nullptr || second == nullptr || first->size > kLongestUnmetered) return false;
  answer = first == second ||
           (first->size == second->size &&
            (first->size == 0 || first->data[0] == second->data[0]) && first->same_text(*second));
  return true;
}

CLOCHE_INLINE bool truth(Value value, bool& answer) {
  if (value.is_bool()) [[likely]] {
    answer = value.is_true();
  } else if (value.is_small_int() || value.is_none()) {
    answer = value != Value::small_int(0) && !value.is_none();
  } else if (const List* list = as<List>(value)) {
    answer = !list->items.empty();
  } else if (const Str* text = as<Str>(value)) {
    answer = text->size != 0;
  } else if (const Tuple* tuple = as<Tuple>(value)) {
    answer = tuple->size != 0;
  } else {
    return false;
  }
  return true;
}

// Null when out of range.
CLOCHE_INLINE Value* item_at(std::span<Value> items, Value index) {
  auto position = static_cast<uint64_t>(index.as_small_int());
  if (index.as_small_int() < 0) position += items.size();
  return position < items.size() ? items.data() + position : nullptr;
}

CLOCHE_INLINE Value item(Value object, Value key) {
  if (const Dict* dict = as<Dict>(object)) {
    const Dict::Entry* entry = dict->find_identical(key);
    return entry != nullptr ? entry->value : Value();
  }
  if (!key.is_small_int()) return {};
  const Value* found = nullptr;
  if (const List* list = as<List>(object)) {
    found = item_at(list->items.span(), key);
  } else if (const Tuple* tuple = as<Tuple>(object)) {
    found = item_at(tuple->items(), key);
  } else if (const Str* text = as<Str>(object)) {
    auto index = static_cast<uint64_t>(key.as_small_int());
    if (index < text->size && text->is_ascii()) return Str::ascii(text->data[index]);
  }
  return found != nullptr ? *found : Value();
}

CLOCHE_INLINE bool set_item(Value object, Value key, Value value) {
  Value* place = nullptr;
  if (List* list = as<List>(object); list != nullptr && key.is_small_int()) {
    place = item_at(list->items.span(), key);
  } else if (Dict* dict = as<Dict>(object)) {
    if (Dict::Entry* entry = dict->find_identical(key)) place = &entry->value;
  }
  if (place == nullptr || object.object()->frozen()) return false;
  *place = value;
  return true;
}

CLOCHE_INLINE Value attribute(const Site::Way* way, Value object) {
  if (way == nullptr) return {};
  if (way->kind == Site::Kind::OwnSlot) [[likely]]
    return static_cast<Instance*>(object.object())->slots[way->index];
  if (way->kind == Site::Kind::TupleItem) {
    const Tuple* tuple = unwrap(object).as<Tuple>();
    return tuple != nullptr && way->index < tuple->size ? tuple->items()[way->index] : Value();
  }
  return way->kind == Site::Kind::Shared ? *static_cast<Value*>(way->target) : Value();
}

CLOCHE_INLINE bool set_attribute(const Site& site, Value object, Value value) {
  Instance* instance = as<Instance>(object);
  if (instance == nullptr || instance->frozen()) return false;
  const Site::Way* way = site.find(instance->shape);
  if (way == nullptr) return false;
  if (way->kind == Site::Kind::NewSlot) {
    if (way->index >= instance->capacity()) return false;
    instance->shape = static_cast<Shape*>(way->target);
  }
  instance->slots[way->index] = value;
  return true;
}

}  // namespace cloche::fast
