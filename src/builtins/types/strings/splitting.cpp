// The methods of str, bytes and bytearray that take a string apart or join pieces.
#include <algorithm>

#include "builtins/types/strings/subject.h"
#include "support/search.h"

namespace cloche {
namespace {

struct Joinable : Values {};

}  // namespace

template <>
struct binder::Parameter<Joinable> {
  static Result<Joinable> from(const Argument& in) {
    if (const List* list = in.value.as<List>()) return Joinable{list->items.span()};
    if (!looks_iterable(in.vm, in.value))
      return in.vm.raise(Exc::TypeError, "can only join an iterable");
    return Joinable{TRY(Parameter<Items>::from(in))};
  }
};

namespace {

// What is left of the subject, while pieces are cut from one of its sides.
template <Sides kSide>
struct Remainder : Characters {
  // Removes `size` bytes and gives them.
  std::string_view cut(size_t size) {
    size_t left = bytes.size() - size;
    std::string_view piece(bytes.data() + (kSide == kLeft ? 0 : left), size);
    bytes = {bytes.data() + (kSide == kLeft ? size : 0), left};
    return piece;
  }

  // The size of the nearest run of spaces, or of other characters.
  [[gnu::always_inline]] Result<size_t> run(Meter& meter, bool of_spaces) const {
    if (kSide == kLeft) return skip_forwards(meter, *this, 0, unicode::kSpace, of_spaces);
    return bytes.size() -
           TRY(skip_backwards(meter, *this, bytes.size(), unicode::kSpace, of_spaces));
  }

  // The distance to the nearest `separator`, or kNotFound.
  Result<size_t> distance_to(Meter& meter, std::string_view separator) const {
    if (kSide == kLeft) return find_first(meter, bytes, separator);
    size_t found = TRY(find_last(meter, bytes, separator));
    return found == kNotFound ? found : bytes.size() - found - separator.size();
  }
};

[[gnu::always_inline]] inline Status add_piece(Vm& vm, List& pieces, const Subject& self,
                                               std::string_view piece) {
  TRY(vm.charge(4));
  return pieces.items.push(vm, TRY(self.part(vm, piece)));
}

Result<std::string_view> separator_for(Vm& vm, const Subject& self, Value value,
                                       std::string_view complaint) {
  StringOperand separator = TRY(operand_for(vm, self, value, complaint));
  if (separator.length == 0) return vm.raise(Exc::ValueError, "empty separator");
  return separator.bytes;
}

template <Sides kSide>
Result<List*> split(Vm& vm, Subject self, Value by, int64_t most) {
  List* pieces = TRY(List::make(vm));
  Remainder<kSide> rest{self};
  auto may_cut = [&] { return pieces->items.size() < static_cast<uint64_t>(most); };
  if (by.is_none()) {
    while (true) {
      rest.cut(TRY(rest.run(vm.meter(), true)));
      if (rest.bytes.empty()) break;
      size_t size = may_cut() ? TRY(rest.run(vm.meter(), false)) : rest.bytes.size();
      TRY(add_piece(vm, *pieces, self, rest.cut(size)));
    }
  } else {
    std::string_view separator = TRY(separator_for(vm, self, by, "must be str or None, not {}"));
    while (may_cut()) {
      size_t size = TRY(rest.distance_to(vm.meter(), separator));
      if (size == kNotFound) break;
      TRY(add_piece(vm, *pieces, self, rest.cut(size)));
      rest.cut(separator.size());
    }
    TRY(add_piece(vm, *pieces, self, rest.bytes));
  }
  if (kSide == kRight) std::reverse(pieces->items.begin(), pieces->items.end());
  return pieces;
}

template <Sides kSide>
Result<Tuple*> partition(Vm& vm, Subject self, Value by) {
  std::string_view separator = TRY(separator_for(vm, self, by, "must be str, not {}"));
  Remainder<kSide> rest{self};
  size_t size = TRY(rest.distance_to(vm.meter(), separator));
  bool found = size != kNotFound;
  Value near = TRY(self.part(vm, rest.cut(found ? size : rest.bytes.size())));
  Value middle = TRY(self.part(vm, rest.cut(found ? separator.size() : 0)));
  // A bytearray's parts are all its own. The others give back the separator that they were given.
  if (found && !self.is_mutable()) middle = by;
  Value far = TRY(self.part(vm, rest.bytes));
  return kSide == kLeft ? Tuple::of(vm, {near, middle, far}) : Tuple::of(vm, {far, middle, near});
}

Result<List*> splitlines(Vm& vm, Subject self, bool keep_ends) {
  List* lines = TRY(List::make(vm));
  for (size_t start = 0, next = 0; start < self.bytes.size(); start = next) {
    size_t end = next = TRY(skip_forwards(vm.meter(), self, start, unicode::kLineBreak, false));
    if (self.bytes.substr(end).starts_with("\r\n")) ++next;
    if (next < self.bytes.size()) self.next(next);
    TRY(add_piece(vm, *lines, self, self.bytes.substr(start, (keep_ends ? next : end) - start)));
  }
  return lines;
}

template <Sides kSides>
Result<Value> strip(Vm& vm, Subject self, Value characters) {
  if (characters.is_none()) {
    Remainder<kLeft> front{self};
    if ((kSides & kLeft) != 0) front.cut(TRY(front.run(vm.meter(), true)));
    Remainder<kRight> back{{front.bytes, self.alphabet}};
    if ((kSides & kRight) != 0) back.cut(TRY(back.run(vm.meter(), true)));
    return self.part(vm, back.bytes);
  }
  StringOperand set = TRY(operand_for(vm, self, characters,
                                      kSides == kLeft    ? "lstrip arg must be None or str"
                                      : kSides == kRight ? "rstrip arg must be None or str"
                                                         : "strip arg must be None or str"));
  return self.part(vm, TRY(strip_any_of(vm.meter(), self, set, kSides)));
}

Result<Value> join(Vm& vm, Subject self, Joinable items) {
  // Draining a native iterator can run builtins, such as this array's own append().
  if (const auto* array = Value(self.object).as<ByteArray>())
    self = Subject::of(*array, array->bytes());
  if (items.empty()) return self.make(vm, "");
  if (items.size() == 1 && self.is_text() && items[0].is<Str>()) return items[0];
  uint64_t size = uint64_t{self.bytes.size()} * (items.size() - 1);
  uint64_t length = uint64_t{self.length} * (items.size() - 1);
  StringOperand piece{};
  for (size_t i = 0; i < items.size(); ++i) {
    TRY(vm.charge());
    if (!piece.take(items[i], self.is_text())) {
      return vm.raise(Exc::TypeError, "sequence item {}: expected {}, {} found", i,
                      self.is_text() ? "str instance" : "a bytes-like object",
                      vm.type_of(items[i]));
    }
    size += piece.bytes.size();
    length += piece.length;
  }
  Blank result = TRY(self.allocate(vm, size, length));
  for (size_t i = 0; i < items.size(); ++i) {
    TRY(vm.charge());
    if (i > 0) result.write(self.bytes);
    piece.take(items[i], self.is_text());
    result.write(piece.bytes);
  }
  return result.value;
}

constexpr Member kMembers[] = {
    method<split<kLeft>>("split(self, /, sep=None, maxsplit=-1)"),
    method<split<kRight>>("rsplit(self, /, sep=None, maxsplit=-1)"),
    method<partition<kLeft>>("partition(self, sep, /)"),
    method<partition<kRight>>("rpartition(self, sep, /)"),
    method<splitlines>("splitlines(self, /, keepends=False)"),
    method<strip<kBothSides>>("strip(self, chars=None, /)"),
    method<strip<kLeft>>("lstrip(self, chars=None, /)"),
    method<strip<kRight>>("rstrip(self, chars=None, /)"),
    method<join>("join(self, iterable, /)"),
};

}  // namespace

constinit const Members kStringSplitting = kMembers;

}  // namespace cloche
