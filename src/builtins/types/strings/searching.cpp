// The methods of str, bytes and bytearray that look for a substring.
#include "builtins/types/strings/subject.h"
#include "support/search.h"

namespace cloche {
namespace {

// The `start` or `end` of a search.
using Bound = std::optional<Clamped>;
struct SearchBound : Bound {};

// An StringOperand, for which bytes also accept one int.
struct Needle : std::string_view {};

std::string_view single_byte(char byte) {
  static constexpr auto kEveryByte = [] {
    std::array<char, 256> bytes{};
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i);
    return bytes;
  }();
  return {&kEveryByte[static_cast<uint8_t>(byte)], 1};
}

}  // namespace

template <>
struct binder::Parameter<SearchBound> {
  [[gnu::always_inline]] static Result<SearchBound> from(const Argument& in) {
    if (in.value.is_none()) return SearchBound{};
    if (!in.value.is_small_int() && !has_index(in.vm, in.value)) {
      return in.vm.raise(Exc::TypeError,
                         "slice indices must be integers or None or have an __index__ method");
    }
    return SearchBound{TRY(Parameter<Clamped>::from(in))};
  }
};

template <>
struct binder::Parameter<Needle> {
  [[gnu::always_inline]] static Result<Needle> from(const Argument& in) {
    if (in.value.is<Str>() && is_owned_by_str(in.builtin))
      return Needle{in.value.as<Str>()->view()};
    return convert(in);
  }

  static Result<Needle> convert(const Argument& in) {
    if (is_owned_by_str(in.builtin)) return Needle{TRY(Parameter<StringOperand>::from(in)).bytes};
    Needle needle;
    if (get_bytes(in.value, needle)) return needle;
    if (!has_index(in.vm, in.value)) {
      return in.vm.raise(Exc::TypeError,
                         "argument should be integer or bytes-like object, not '{}'",
                         in.vm.type_of(in.value));
    }
    return Needle{single_byte(TRY(blaming(in, to_byte(in.vm, in.value))))};
  }
};

namespace {

// The part of the subject between two bounds. Where they cross, not even "" is found.
struct Window {
  bool exists;
  size_t offset;
  size_t length;
  std::string_view bytes;
};

[[gnu::always_inline]] inline Result<Window> window_of(Vm& vm, const Subject& self, Bound start,
                                                       Bound end) {
  if (!start && !end) return Window{true, 0, self.length, self.bytes};
  auto length = static_cast<int64_t>(self.length);
  auto wrap = [length](int64_t at) { return at >= 0 ? at : at > -length ? at + length : 0; };
  int64_t first = start ? wrap(start->value) : 0;
  int64_t last = end && end->value < length ? wrap(end->value) : length;
  if (first > last) return Window{};
  size_t offset = TRY(self.offset_of(vm, first));
  size_t size = TRY(self.offset_of(vm, last)) - offset;
  return Window{true, offset, static_cast<size_t>(last - first), self.bytes.substr(offset, size)};
}

template <auto kSearch>
Result<int64_t> find(Vm& vm, Subject self, Needle needle, SearchBound start, SearchBound end) {
  Window window = TRY(window_of(vm, self, start, end));
  size_t found = window.exists ? TRY(kSearch(vm.meter(), window.bytes, needle)) : kNotFound;
  if (found == kNotFound) return int64_t{-1};
  return static_cast<int64_t>(TRY(self.index_at(vm, window.offset + found)));
}

template <auto kSearch>
Result<int64_t> index(Vm& vm, Subject self, Needle needle, SearchBound start, SearchBound end) {
  int64_t found = TRY(find<kSearch>(vm, self, needle, start, end));
  if (found >= 0) return found;
  return vm.raise(Exc::ValueError, self.is_text() ? "substring not found" : "subsection not found");
}

Result<size_t> count(Vm& vm, Subject self, Needle needle, SearchBound start, SearchBound end) {
  Window window = TRY(window_of(vm, self, start, end));
  if (needle.empty()) return window.exists ? window.length + 1 : 0;
  return count_matches(vm.meter(), window.bytes, needle);
}

Result<bool> has_part(Vm& vm, Subject self, Value part) {
  std::string_view needle =
      !self.is_text() && has_index(vm, part)
          ? single_byte(TRY(to_byte(vm, part)))
          : TRY(operand_for(vm, self, part,
                            "'in <string>' requires string as left operand, not {}"))
                .bytes;
  return TRY(find_first(vm.meter(), self.bytes, needle)) != kNotFound;
}

Result<bool> has_at(Vm& vm, Sides side, std::string_view text, std::string_view affix) {
  TRY(vm.charge(1 + affix.size() / Meter::kBytesPerStep));
  return side == kLeft ? text.starts_with(affix) : text.ends_with(affix);
}

template <Sides kSide>
Result<bool> has_affix(Vm& vm, Subject self, Value affixes, SearchBound start, SearchBound end) {
  constexpr const char* kName = kSide == kLeft ? "startswith" : "endswith";
  Window window = TRY(window_of(vm, self, start, end));
  StringOperand affix{};
  if (affix.take(affixes, self.is_text()))
    return window.exists && TRY(has_at(vm, kSide, window.bytes, affix.bytes));
  const Tuple* choices = unwrap(affixes).as<Tuple>();
  if (choices == nullptr) {
    const char* wanted = self.is_text() ? "str" : "bytes";
    return vm.raise(Exc::TypeError, "{} first arg must be {} or a tuple of {}, not {}", kName,
                    wanted, wanted, vm.type_of(affixes));
  }
  for (Value choice : choices->items()) {
    affix = TRY(operand_for(vm, self, choice,
                            kSide == kLeft ? "tuple for startswith must only contain str, not {}"
                                           : "tuple for endswith must only contain str, not {}"));
    if (TRY(has_at(vm, kSide, window.bytes, affix.bytes)) && window.exists) return true;
  }
  return false;
}

template <Sides kSide>
Result<Value> remove_affix(Vm& vm, Subject self, StringOperand affix) {
  size_t size = TRY(has_at(vm, kSide, self.bytes, affix.bytes)) ? affix.bytes.size() : 0;
  return self.part(vm, self.bytes.substr(kSide == kLeft ? size : 0, self.bytes.size() - size));
}

constexpr Member kMembers[] = {
    method<find<find_first>>("find(self, sub, start=None, end=None, /)"),
    method<find<find_last>>("rfind(self, sub, start=None, end=None, /)"),
    method<index<find_first>>("index(self, sub, start=None, end=None, /)"),
    method<index<find_last>>("rindex(self, sub, start=None, end=None, /)"),
    method<count>("count(self, sub, start=None, end=None, /)"),
    method<has_part>("__contains__(self, key, /)"),
    method<has_affix<kLeft>>("startswith(self, prefix, start=None, end=None, /)"),
    method<has_affix<kRight>>("endswith(self, suffix, start=None, end=None, /)"),
    method<remove_affix<kLeft>>("removeprefix(self, prefix, /)"),
    method<remove_affix<kRight>>("removesuffix(self, suffix, /)"),
};

}  // namespace

Result<Value> replace_matches(Vm& vm, Subject self, StringOperand old, StringOperand fresh,
                              int64_t most) {
  size_t limit = self.length + 1;
  if (most >= 0 && static_cast<uint64_t>(most) < limit) limit = static_cast<size_t>(most);
  size_t matches =
      old.length == 0 ? limit : TRY(count_matches(vm.meter(), self.bytes, old.bytes, limit));
  if (matches == 0) return self.unchanged(vm);
  auto total = [matches](uint64_t whole, uint64_t removed, uint64_t added) {
    return whole - matches * removed + matches * added;
  };
  Blank result =
      TRY(self.allocate(vm, total(self.bytes.size(), old.bytes.size(), fresh.bytes.size()),
                        total(self.length, old.length, fresh.length)));
  if (old.bytes.size() == 1 && fresh.bytes.size() == 1 && matches < limit) {
    char from = old.bytes[0];
    char to = fresh.bytes[0];
    char* next = result.next;
    for (char byte : std::string_view(self.bytes)) *next++ = byte == from ? to : byte;
    return result.value;
  }
  size_t at = 0;
  for (size_t i = 0; i < matches; ++i) {
    size_t match = at;
    if (old.length > 0) {
      match += TRY(find_first(vm.meter(), self.bytes.substr(at), old.bytes));
    } else if (i > 0) {
      TRY(vm.charge());
      self.next(match);
    }
    result.write(self.bytes.substr(at, match - at));
    result.write(fresh.bytes);
    at = match + old.bytes.size();
  }
  result.write(self.bytes.substr(at));
  return result.value;
}

constinit const Members kStringSearching = kMembers;

}  // namespace cloche
