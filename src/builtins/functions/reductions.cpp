// The builtins that reduce an iterable to one value: sum, min, max, any and all. Each goes as far
// as it can natively, and leaves the rest to the prelude with what it has so far.
#include <cmath>

#include "builtins/functions/sources.h"

namespace cloche {
namespace {

// --- sum ---

// A total that is exact while it is an int of 64 bits, and compensated once it is a float.
struct Total {
  int64_t whole;
  double high;
  double low;  // what rounding has dropped from `high`
  bool is_real;

  // False, with no effect, when `item` needs Python's own `+`.
  [[gnu::always_inline]] Result<bool> absorb(Vm& vm, Value item) {
    if (item.is_small_int()) return absorb_int(item.as_small_int());
    if (is_float(item)) {
      absorb_float(float_of(item));
      return true;
    }
    if (item.is_bool()) return absorb_int(item.is_true() ? 1 : 0);
    if (is_real) {
      if (!is_int(unwrap(item))) return false;
      absorb_float(TRY(to_double(vm, unwrap(item))));
      return true;
    }
    const BigInt* big = item.as<BigInt>();
    if (big == nullptr || big->size != 2 || big->limbs()[1] > INT32_MAX) return false;
    return absorb_int(TRY(to_int64(vm, item)));
  }

  bool absorb_int(int64_t number) {
    if (is_real) {
      absorb_float(static_cast<double>(number));
      return true;
    }
    int64_t sum = 0;
    if (__builtin_add_overflow(whole, number, &sum)) return false;
    whole = sum;
    return true;
  }

  // Neumaier's improvement of Kahan summation.
  void absorb_float(double number) {
    if (!is_real) {
      is_real = true;
      high = static_cast<double>(whole) + number;
      return;
    }
    double sum = high + number;
    low += std::fabs(high) >= std::fabs(number) ? (high - sum) + number : (number - sum) + high;
    high = sum;
  }

  Result<Value> value(Vm& vm) const {
    if (!is_real) return make_int(vm, whole);
    // The correction must not turn an infinity into a NaN, or lose the sign of a zero.
    return make_float(vm, low != 0 && std::isfinite(low) ? high + low : high);
  }
  void fields(auto& visit) { visit(whole, high, low, is_real); }
};

// A Total that the prelude carries on with.
struct Summation : Native {
  static const TypeSpec kType;
  Total total;

  void fields(auto& visit) { visit(total); }
};

constinit const TypeSpec Summation::kType{.name = "summation", .layout = layout_of<Summation>()};

Result<Summation*> make_summation(Vm& vm, const Total& total) {
  Summation* made = TRY(vm.make<Summation>());
  made->total = total;
  return made;
}

Result<Summation*> start_real_sum(Vm& vm, double start) {
  return make_summation(vm, {.high = start, .is_real = true});
}
Result<bool> summation_absorb(Vm& vm, Summation& self, Value item) {
  return self.total.absorb(vm, item);
}
Result<Value> summation_total(Vm& vm, const Summation& self) { return self.total.value(vm); }

Status check_summable(Vm& vm, Value start) {
  std::string_view bytes;
  if (unwrap(start).is<Str>()) {
    return vm.raise(Exc::TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
  }
  if (unwrap(start).is<Bytes>()) {
    return vm.raise(Exc::TypeError, "sum() can't sum bytes [use b''.join(seq) instead]");
  }
  if (get_bytes(start, bytes) && vm.type_of(unwrap(start)).name->view() == "bytearray") {
    return vm.raise(Exc::TypeError, "sum() can't sum bytearray [use b''.join(seq) instead]");
  }
  return {};
}

Outcome builtin_sum(Vm& vm, Source source, Value start) {
  Total total{};
  if (is_float(start)) {
    total = {.high = float_of(start), .is_real = true};
  } else if (!is_int(start) || !TRY(total.absorb(vm, start))) {
    TRY(check_summable(vm, start));
    return vm.defer("_prelude.reductions.add_all"_library, {source.iterator, start});
  }
  while (can_step(vm, source.iterator)) {
    Value item = TRY(step(vm, source.iterator));
    if (item.is_empty()) return total.value(vm);
    if (!TRY(total.absorb(vm, item))) {
      return vm.defer("_prelude.reductions.add_other"_library,
                      {source.iterator, TRY(total.value(vm)), item});
    }
  }
  return vm.defer("_prelude.reductions.add_numbers"_library,
                  {source.iterator, TRY(make_summation(vm, total))});
}

// --- min and max ---

// What tells min from max.
struct Extreme {
  const char* name;
  Comparison better;
  const LibraryName& search;     // (source, default)
  const LibraryName& search_by;  // (source, default, key)
  const LibraryName& resume;     // (source, best, item)
  const LibraryName& restart;    // (iterable, default, key)
};

constexpr Extreme kMin{"min",
                       Comparison::Less,
                       "_prelude.reductions.least"_library,
                       "_prelude.reductions.least_by"_library,
                       "_prelude.reductions.least_after"_library,
                       "_prelude.reductions.least_of_guest"_library};
constexpr Extreme kMax{"max",
                       Comparison::Greater,
                       "_prelude.reductions.greatest"_library,
                       "_prelude.reductions.greatest_by"_library,
                       "_prelude.reductions.greatest_after"_library,
                       "_prelude.reductions.greatest_of_guest"_library};

template <const Extreme& kExtreme>
[[gnu::always_inline]] inline Result<bool> beats(Vm& vm, Value item, Value best) {
  Value smaller = kExtreme.better == Comparison::Less ? item : best;
  Value larger = kExtreme.better == Comparison::Less ? best : item;
  if (item.is_small_int() && best.is_small_int()) {
    return smaller.as_small_int() < larger.as_small_int();
  }
  if (item.is_small_float() && best.is_small_float()) {
    return smaller.as_small_float() < larger.as_small_float();
  }
  return holds(vm, kExtreme.better, item, best);
}

template <const Extreme& kExtreme>
Outcome extreme_of(Vm& vm, Value iterable, Value fallback, Value key) {
  Result<Value> made = iterate(vm, iterable);
  if (!made.ok()) {
    return vm.wants_guest() ? vm.defer(kExtreme.restart, {iterable, fallback, key}) : Failure{};
  }
  Value source = made.take();
  if (!key.is_none()) return vm.defer(kExtreme.search_by, {source, fallback, key});
  if (source.is<Generator>()) return vm.defer(kExtreme.search, {source, fallback});

  Value best = TRY(step(vm, source));
  if (best.is_empty()) {
    if (!fallback.is_missing()) return fallback;
    return vm.raise(Exc::ValueError, "{}() iterable argument is empty", kExtreme.name);
  }
  while (true) {
    Value item = TRY(step(vm, source));
    if (item.is_empty()) return best;
    Result<bool> wins = can_step(vm, source) ? beats<kExtreme>(vm, item, best) : vm.needs_guest();
    if (!wins.ok()) {
      return vm.wants_guest() ? vm.defer(kExtreme.resume, {source, best, item}) : Failure{};
    }
    if (wins.take()) best = item;
  }
}

// Two parameters stand before `rest` so that the commonest call allocates nothing.
template <const Extreme& kExtreme>
Outcome builtin_extreme(Vm& vm, Value first, Value second, const Tuple& rest, Value fallback,
                        Value key) {
  if (first.is_missing()) {
    return vm.raise(Exc::TypeError, "{} expected at least 1 argument, got 0", kExtreme.name);
  }
  if (second.is_missing()) return extreme_of<kExtreme>(vm, first, fallback, key);
  if (!fallback.is_missing()) {
    return vm.raise(Exc::TypeError,
                    "Cannot specify a default for {}() with multiple positional arguments",
                    kExtreme.name);
  }
  if (key.is_none()) {
    Value best = first;
    for (size_t taken = 0;; ++taken) {
      Value item = taken == 0 ? second : rest.items()[taken - 1];
      Result<bool> wins = beats<kExtreme>(vm, item, best);
      if (!wins.ok()) break;
      if (wins.take()) best = item;
      if (taken == rest.size) return best;
    }
    if (!vm.wants_guest()) return Failure{};
  }
  List* candidates = TRY(List::make(vm, std::initializer_list<Value>{first, second}));
  TRY(candidates->items.append(vm, rest.items()));
  return extreme_of<kExtreme>(vm, candidates, fallback, key);
}

// --- any and all ---

// Gives kWanted as soon as an item has that truth.
template <bool kWanted>
Outcome find_truth(Vm& vm, Source source) {
  while (can_step(vm, source.iterator)) {
    Value item = TRY(step(vm, source.iterator));
    if (item.is_empty()) return Value::boolean(!kWanted);
    Result<bool> found = item.is_bool() ? item.is_true() : truth(vm, item);
    if (!found.ok()) {
      if (!vm.wants_guest()) return Failure{};
      return vm.defer(kWanted ? "_prelude.reductions.any_after"_library
                              : "_prelude.reductions.all_after"_library,
                      {source.iterator, item});
    }
    if (found.take() == kWanted) return Value::boolean(kWanted);
  }
  return vm.defer(
      kWanted ? "_prelude.reductions.any_true"_library : "_prelude.reductions.all_true"_library,
      {source.iterator});
}

constexpr Member kFunctions[] = {
    function<builtin_sum>("sum(iterable, /, start=0)"),
    function<builtin_extreme<kMin>>("min(first=?, second=?, /, *rest, default=?, key=None)"),
    function<builtin_extreme<kMax>>("max(first=?, second=?, /, *rest, default=?, key=None)"),
    function<find_truth<true>>("any(iterable, /)"),
    function<find_truth<false>>("all(iterable, /)"),
};

constexpr Member kPrimitives[] = {
    function<start_real_sum>("start_real_sum(start, /)"),
    function<summation_absorb>("absorb(summation, item, /)"),
    function<summation_total>("total_of(summation, /)"),
    unexported(Summation::kType),
};

}  // namespace

extern constinit const Members kReductionFunctions = kFunctions;
extern constinit const ModuleSpec kReductionsModule{.name = "_reductions", .members = kPrimitives};

}  // namespace cloche
