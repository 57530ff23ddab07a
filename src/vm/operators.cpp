// Binary operators and comparisons, which try each operand's method in turn.
#include <algorithm>

#include "vm/fieldwise.h"
#include "vm/internal.h"

namespace cloche {
namespace {

#define X(name, symbol, stem) symbol,
constexpr std::string_view kOperatorSymbols[] = {CLOCHE_BINARY_OPERATORS(X)};
constexpr std::string_view kComparisonSymbols[] = {CLOCHE_COMPARISONS(X)};
#undef X

// An operation, and how many of its methods have answered NotImplemented.
struct Progress {
  bool is_comparison;
  bool in_place;
  uint8_t op;
  uint8_t tried;

  Value pack() const { return Value::small_int(std::bit_cast<uint32_t>(*this)); }
  static Progress unpack(Value value) {
    auto bits = static_cast<uint32_t>(value.as_small_int());
    bool is_comparison = (bits & 0xFF) != 0;
    size_t count = is_comparison ? std::size(kComparisonSymbols) : std::size(kOperatorSymbols);
    return {is_comparison, (bits & 0xFF00) != 0, static_cast<uint8_t>((bits >> 16 & 0xFF) % count),
            static_cast<uint8_t>(bits >> 24)};
  }
};

Slot offset(Slot first, size_t by) { return static_cast<Slot>(static_cast<size_t>(first) + by); }

// The reflected and in-place methods follow it.
Slot forward_slot(BinaryOp op) { return offset(Slot::Add, 3 * static_cast<size_t>(op)); }

Comparison mirrored(Comparison op) {
  constexpr Comparison kMirrors[] = {Comparison::Greater, Comparison::GreaterEqual,
                                     Comparison::Equal,   Comparison::NotEqual,
                                     Comparison::Less,    Comparison::LessEqual};
  return kMirrors[static_cast<size_t>(op)];
}

// A builtin sequence's methods for `+` and `*` raise where others decline, so they are tried last.
bool is_sequence_operation(Vm& vm, BinaryOp op, const Type& type) {
  return (op == BinaryOp::Add || op == BinaryOp::Multiply) &&
         !type.layout->slot(vm, Slot::Len).is_empty();
}

// The forward method, if it is one of those and no subclass overrides it or its reflection.
Value waiting_method(Vm& vm, BinaryOp op, const Type& type) {
  if (!is_sequence_operation(vm, op, type)) return {};
  Value forward = type.slot(vm, forward_slot(op));
  Value reflected = type.slot(vm, offset(forward_slot(op), 1));
  return forward.is<Builtin>() && (reflected.is_empty() || reflected.is<Builtin>()) ? forward
                                                                                    : Value();
}

// The in-place method, if it is one of those. In a subclass, `+=` does not wait.
Value waiting_in_place_method(Vm& vm, BinaryOp op, const Type& type) {
  if (!is_sequence_operation(vm, op, type) || (op == BinaryOp::Add && &type != type.layout))
    return {};
  Value method = type.slot(vm, offset(forward_slot(op), 2));
  return method.is<Builtin>() ? method : Value();
}

Outcome join_or_repeat(Vm& vm, BinaryOp op, Value method, Value sequence, Value other) {
  if (op == BinaryOp::Multiply && !has_index(vm, other)) {
    return vm.raise(Exc::TypeError, "can't multiply sequence by non-int of type '{}'",
                    vm.type_of(other));
  }
  return call_special(vm, method, sequence, {other});
}

Outcome last_resort(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  const Type& left_type = vm.type_of(left);
  const Type& right_type = vm.type_of(right);
  Value method = in_place ? waiting_in_place_method(vm, op, left_type) : Value();
  if (method.is_empty()) method = waiting_method(vm, op, left_type);
  if (!method.is_empty()) return join_or_repeat(vm, op, method, left, right);
  if (op == BinaryOp::Multiply && !(in_place && left.is<Instance>())) {
    method = waiting_method(vm, op, right_type);
    if (!method.is_empty()) return join_or_repeat(vm, op, method, right, left);
  }
  const char* suffix = in_place ? "=" : op == BinaryOp::Power ? " or pow()" : "";
  return vm.raise(Exc::TypeError, "unsupported operand type(s) for {}{}: '{}' and '{}'",
                  kOperatorSymbols[static_cast<size_t>(op)], suffix, left_type, right_type);
}

Outcome give_up(Vm& vm, Progress progress, Value left, Value right) {
  if (!progress.is_comparison) {
    return last_resort(vm, static_cast<BinaryOp>(progress.op), progress.in_place, left, right);
  }
  auto op = static_cast<Comparison>(progress.op);
  if (op == Comparison::Equal) return Value::boolean(left == right);
  if (op == Comparison::NotEqual) return Value::boolean(left != right);
  return vm.raise(Exc::TypeError, "'{}' not supported between instances of '{}' and '{}'",
                  kComparisonSymbols[progress.op], vm.type_of(left), vm.type_of(right));
}

Outcome try_methods(Vm& vm, Progress progress, Value left, Value right) {
  struct Attempt {
    Value method;
    Value self;
    Value other;
  };
  const Type& left_type = vm.type_of(left);
  const Type& right_type = vm.type_of(right);
  bool differ = &left_type != &right_type;
  Attempt attempts[] = {{{}, left, right}, {{}, left, right}, {{}, right, left}};
  bool right_goes_first = differ && right_type.inherits(left_type);
  if (progress.is_comparison) {
    auto mirror = static_cast<size_t>(mirrored(static_cast<Comparison>(progress.op)));
    attempts[1].method = left_type.slot(vm, offset(Slot::Less, progress.op));
    attempts[2].method = right_type.slot(vm, offset(Slot::Less, mirror));
  } else {
    auto op = static_cast<BinaryOp>(progress.op);
    Slot forward = forward_slot(op);
    Slot reflected = offset(forward, 1);
    if (progress.in_place && waiting_in_place_method(vm, op, left_type).is_empty()) {
      attempts[0].method = left_type.slot(vm, offset(forward, 2));
    }
    if (waiting_method(vm, op, left_type).is_empty())
      attempts[1].method = left_type.slot(vm, forward);
    if (differ && waiting_method(vm, op, right_type).is_empty())
      attempts[2].method = right_type.slot(vm, reflected);
    right_goes_first = right_goes_first && attempts[2].method != left_type.slot(vm, reflected);
  }
  if (right_goes_first) std::swap(attempts[1], attempts[2]);
  while (progress.tried < std::size(attempts)) {
    const Attempt& attempt = attempts[progress.tried++];
    if (attempt.method.is_empty()) continue;
    Outcome outcome = call_special(vm, attempt.method, attempt.self, {attempt.other});
    if (!outcome.done()) {
      return vm.then(outcome, {Sequel::Kind::TryNextMethod, progress.pack(), left, right});
    }
    if (!outcome.value().is_not_implemented()) return outcome;
  }
  return give_up(vm, progress, left, right);
}

template <class T>
int order_of(T left, T right) {
  return left < right ? -1 : left > right ? 1 : 0;
}

bool is_equality(Comparison op) { return op == Comparison::Equal || op == Comparison::NotEqual; }

// Compares two values of one core type. Gives false for any other pair.
Result<bool> compare_directly(Vm& vm, Comparison op, Value left, Value right, bool& answer) {
  if (left.is_small_int() && right.is_small_int()) {
    answer = satisfies(op, order_of(left.as_small_int(), right.as_small_int()));
  } else if (left.is<Str>() && right.is<Str>()) {
    std::string_view first = left.as<Str>()->view();
    std::string_view second = right.as<Str>()->view();
    TRY(vm.charge_bytes(std::min(first.size(), second.size())));
    answer =
        satisfies(op, is_equality(op) ? static_cast<int>(first != second) : first.compare(second));
  } else if (left.is<Tuple>() && right.is<Tuple>()) {
    answer = TRY(compare_items(vm, op, left.as<Tuple>()->items(), right.as<Tuple>()->items()));
  } else if (is_float(left) && is_float(right)) {
    double first = float_of(left);
    double second = float_of(right);
    answer = __builtin_isunordered(first, second) ? op == Comparison::NotEqual
                                                  : satisfies(op, order_of(first, second));
  } else {
    return false;
  }
  return true;
}

Result<bool> same_entries(Vm& vm, const Dict& left, const Dict& right) {
  if (left.size() != right.size()) return false;
  auto level = TRY(vm.descend(" in comparison"));
  for (const Dict::Entry& entry : left) {
    TRY(vm.charge());
    const Dict::Entry* other = TRY(right.find(vm, HashedKey{entry.key, entry.hash}));
    if (other == nullptr || !TRY(equal(vm, entry.value, other->value))) return false;
  }
  return true;
}

// Whether `value` can only be equal to a value of its own type, among such values.
bool is_simple(Value value) { return value.is_small_int() || value.is_none() || value.is<Str>(); }

// `left` is a plain int or float, whose own method is sure to answer if `right` is no wider.
[[gnu::noinline]] Outcome arithmetic(Vm& vm, BinaryOp op, Value left, Value right, bool in_place) {
  bool is_real = is_float(left);
  if (is_int(right) || right.is_bool() || (is_real && is_float(right))) {
    const Type& type = vm.type(is_real ? CoreType::Float : CoreType::Int);
    Value method = type.slot(vm, forward_slot(op));
    Value arguments[] = {left, right, Value::none()};  // the last is the modulus of __pow__
    if (method.is<Builtin>()) return call_bound(vm, *method.as<Builtin>(), arguments);
  }
  return try_methods(vm, {false, in_place, static_cast<uint8_t>(op), 0}, left, right);
}

// Whether `left` is a plain sequence and `right` is just what it joins or repeats with.
bool is_plain_sequence_operation(BinaryOp op, Value left, Value right) {
  if (op == BinaryOp::Add) {
    return (left.is<List>() && right.is<List>()) || (left.is<Tuple>() && right.is<Tuple>());
  }
  return op == BinaryOp::Multiply && right.is_small_int() &&
         (left.is<List>() || left.is<Str>() || left.is<Tuple>());
}

[[gnu::noinline]] Outcome plain_sequence_operation(Vm& vm, BinaryOp op, Value left, Value right,
                                                   bool in_place) {
  Slot slot = offset(forward_slot(op), in_place && left.is<List>() ? 2 : 0);
  Value arguments[] = {left, right};
  return call_bound(vm, *vm.type_of(left).slot(vm, slot).as<Builtin>(), arguments);
}

}  // namespace

Outcome try_next_method(Vm& vm, const Sequel& sequel, Value result) {
  if (!result.is_not_implemented()) return result;
  return try_methods(vm, Progress::unpack(sequel.first), sequel.second, sequel.third);
}

Outcome binary(Vm& vm, BinaryOp op, Value left, Value right, bool in_place) {
  if (op == BinaryOp::Add && left.is<Str>() && right.is<Str>()) {
    return Str::concat(vm, *left.as<Str>(), *right.as<Str>());
  }
  if (is_int(left) || is_float(left)) return arithmetic(vm, op, left, right, in_place);
  if (is_plain_sequence_operation(op, left, right))
    return plain_sequence_operation(vm, op, left, right, in_place);
  return try_methods(vm, {false, in_place, static_cast<uint8_t>(op), 0}, left, right);
}

Outcome unary(Vm& vm, Slot slot, Value operand) {
  const Type& type = vm.type_of(operand);
  Value method = type.slot(vm, slot);
  if (!method.is_empty()) return call_special(vm, method, operand);
  const char* symbol = slot == Slot::Negate ? "-" : slot == Slot::Positive ? "+" : "~";
  return vm.raise(Exc::TypeError, "bad operand type for unary {}: '{}'", symbol, type);
}

bool satisfies(Comparison op, int order) {
  // For each comparison, a bit for less, equal and greater.
  constexpr uint8_t kAccepted[] = {0b001, 0b011, 0b010, 0b101, 0b100, 0b110};
  return (kAccepted[static_cast<size_t>(op)] >> (order_of(order, 0) + 1) & 1) != 0;
}

Outcome compare(Vm& vm, Comparison op, Value left, Value right) {
  if (left.is<Instance>())
    return try_methods(vm, {true, false, static_cast<uint8_t>(op), 0}, left, right);
  bool answer = false;
  Result<bool> answered = compare_directly(vm, op, left, right, answer);
  if (!answered.ok() && !vm.wants_guest()) return Failure{};
  if (answered.ok() && answered.take()) return Value::boolean(answer);
  if (is_equality(op) && is_simple(left) && is_simple(right)) {
    return Value::boolean((left == right) == (op == Comparison::Equal));
  }
  return try_methods(vm, {true, false, static_cast<uint8_t>(op), 0}, left, right);
}

Result<bool> holds(Vm& vm, Comparison op, Value left, Value right) {
  bool answer = false;
  if (TRY(compare_directly(vm, op, left, right, answer))) return answer;
  auto level = TRY(vm.descend(" in comparison"));
  Outcome outcome = try_methods(vm, {true, false, static_cast<uint8_t>(op), 0}, left, right);
  return truth(vm, TRY(vm.immediate(outcome)));
}

Result<bool> equal(Vm& vm, Value left, Value right) {
  if (left == right) return true;
  if (left.is<Instance>() && right.is<Instance>()) {
    const Instance& first = *left.as<Instance>();
    const Instance& second = *right.as<Instance>();
    const Function* method = first.type().slot(vm, Slot::Equal).as<Function>();
    if (method != nullptr) return equal_fieldwise(vm, *method, first, second);
  }
  if (is_simple(left) && is_simple(right)) {
    const Str* first = left.as<Str>();
    const Str* second = right.as<Str>();
    if (first == nullptr || second == nullptr || first->size != second->size) return false;
    TRY(vm.charge_bytes(first->size));
    return first->same_text(*second);
  }
  // Going through their methods would take several times the stack for each level.
  if (left.is<Dict>() && right.is<Dict>())
    return same_entries(vm, *left.as<Dict>(), *right.as<Dict>());
  if ((left.is<List>() && right.is<List>()) || (left.is<Tuple>() && right.is<Tuple>())) {
    Values first = items_of(left);
    Values second = items_of(right);
    if (left.is<List>() && first.size() != second.size()) return false;
    return compare_items(vm, Comparison::Equal, first, second);
  }
  return holds(vm, Comparison::Equal, left, right);
}

Result<bool> compare_items(Vm& vm, Comparison op, Values left, Values right) {
  auto level = TRY(vm.descend(" in comparison"));
  size_t shared = std::min(left.size(), right.size());
  for (size_t i = 0; i < shared; ++i) {
    TRY(vm.charge());
    if (left[i] == right[i] || TRY(equal(vm, left[i], right[i]))) continue;
    return is_equality(op) ? op == Comparison::NotEqual : holds(vm, op, left[i], right[i]);
  }
  return satisfies(op, order_of(left.size(), right.size()));
}

}  // namespace cloche
