#include "builtins/types/containers.h"

namespace cloche {
namespace {

Result<bool> matches(Vm& vm, Value item, Value value) {
  TRY(vm.charge());
  if (item == value) return true;
  if (item.is_small_int() && value.is_small_int()) return false;
  if (item.is<Str>() && value.is<Str>()) {
    const Str& text = *item.as<Str>();
    const Str& wanted = *value.as<Str>();
    if (text.size != wanted.size) return false;
    // Strings that share a prefix, such as numbered names, tend to differ at the end.
    if (text.size > 0 && text.view().back() != wanted.view().back()) return false;
  }
  return equal(vm, item, value);
}

Result<size_t> search_bound(Vm& vm, Value bound, size_t size) {
  if (!bound.is_small_int() && !has_index(vm, bound)) {
    return vm.raise(Exc::TypeError, "slice indices must be integers or have an __index__ method");
  }
  return clamp_index(TRY(to_clamped_int64(vm, bound)), size);
}

}  // namespace

Outcome compared(Vm& vm, Result<bool> answer, const LibraryName& slow, Value left, Value right,
                 Comparison op) {
  if (answer.ok()) return Value::boolean(answer.take());
  if (!vm.wants_guest()) return Failure{};
  return vm.defer(slow, {left, right, Value::small_int(static_cast<int64_t>(op))});
}

Result<bool> Printing::enter(Value container) {
  TRY(vm_.charge(depth_ / 4));
  for (Value outer : vm_.being_printed) {
    if (outer == container) return false;
  }
  TRY(vm_.being_printed.push(vm_, container));
  return true;
}

Status write_nested(Vm& vm, Text& out, Value value) {
  const Dict* dict = value.as<Dict>();
  if (dict == nullptr && !value.is<List>() && !value.is<Tuple>()) return write_repr(vm, out, value);
  auto level = TRY(vm.descend(" while getting the repr of an object"));
  std::string_view brackets = dict != nullptr ? "{}" : value.is<List>() ? "[]" : "()";
  TRY(out.add(brackets[0]));
  Printing printing(vm);
  if (!TRY(printing.enter(value))) {
    TRY(out.add("..."));
  } else if (dict != nullptr) {
    for (const Dict::Entry& entry : *dict) {
      if (&entry != &dict->front()) TRY(out.add(", "));
      TRY(write_nested(vm, out, entry.key));
      TRY(out.add(": "));
      TRY(write_nested(vm, out, entry.value));
    }
  } else {
    TRY(write_items(vm, out, row_of(value)));
    if (value.is<Tuple>() && row_of(value).size() == 1) TRY(out.add(','));
  }
  return out.add(brackets[1]);
}

Result<Str*> repr_nested(Vm& vm, Value value) {
  Text out(vm.meter());
  TRY(write_nested(vm, out, value));
  return Str::make(vm, out.view());
}

Status write_items(Vm& vm, Text& out, Values items) {
  for (size_t i = 0; i < items.size(); ++i) {
    TRY(vm.charge());
    if (i > 0) TRY(out.add(", "));
    TRY(write_nested(vm, out, items[i]));
  }
  return {};
}

Result<size_t> find_item(Vm& vm, Values items, Value value, size_t start) {
  for (size_t i = start; i < items.size(); ++i) {
    if (TRY(matches(vm, items[i], value))) return i;
  }
  return kNotFound;
}

Result<size_t> find_item_between(Vm& vm, Values items, Value value, Value start, Value stop) {
  size_t first = TRY(search_bound(vm, start, items.size()));
  size_t end = stop.is_missing() ? items.size() : TRY(search_bound(vm, stop, items.size()));
  return find_item(vm, items.first(end), value, first);
}

Result<size_t> count_item(Vm& vm, Values items, Value value) {
  size_t count = 0;
  for (Value item : items) count += TRY(matches(vm, item, value)) ? 1 : 0;
  return count;
}

size_t clamp_index(int64_t index, size_t size) {
  auto limit = static_cast<int64_t>(size);
  if (index < 0) index += limit;
  return static_cast<size_t>(index < 0 ? 0 : index < limit ? index : limit);
}

Result<size_t> subscript_position(Vm& vm, Value key, size_t size, std::string_view type,
                                  std::string_view what) {
  if (!key.is_small_int() && !has_index(vm, key)) {
    return vm.raise(Exc::TypeError, "{} indices must be integers or slices, not {}", type,
                    vm.type_of(key));
  }
  return wrap_index(vm, TRY(to_position(vm, key)), size, what);
}

Failure cannot_concatenate(Vm& vm, std::string_view type, Value other) {
  return vm.raise(Exc::TypeError, "can only concatenate {} (not \"{}\") to {}", type,
                  vm.type_of(other), type);
}

Result<uint64_t> repeat_count(Vm& vm, Value count) {
  int64_t times = TRY(to_position(vm, count, Exc::OverflowError));
  return static_cast<uint64_t>(times < 0 ? 0 : times);
}

void fill_repeating(std::span<char> to, std::span<const char> items) {
  if (to.empty()) return;
  std::memmove(to.data(), items.data(), items.size_bytes());
  for (size_t done = items.size(); done < to.size(); done *= 2) {
    size_t left = to.size() - done;
    std::memcpy(to.data() + done, to.data(), done < left ? done : left);
  }
}

size_t close_up(std::span<char> items, size_t width, const SliceRange& range) {
  if (range.count == 0) return items.size();
  int64_t last = range.start + static_cast<int64_t>(range.count - 1) * range.step;
  size_t kept = static_cast<size_t>(range.step > 0 ? range.start : last) * width;
  size_t tail = static_cast<size_t>((range.step > 0 ? last : range.start) + 1) * width;
  size_t between = range.count > 1 ? (tail - kept - width) / (range.count - 1) - width : 0;
  for (size_t from = kept + width; between > 0 && from < tail; from += between + width) {
    std::memmove(items.data() + kept, items.data() + from, between);
    kept += between;
  }
  std::memmove(items.data() + kept, items.data() + tail, items.size() - tail);
  return kept + items.size() - tail;
}

void copy_slice(Value* to, Values items, const SliceRange& range) {
  for (size_t i = 0; i < range.count; ++i) {
    to[i] = items[static_cast<size_t>(range.start + static_cast<int64_t>(i) * range.step)];
  }
}

void reverse_items(std::span<Value> items) {
  for (size_t i = 0; i < items.size() / 2; ++i) std::swap(items[i], items[items.size() - 1 - i]);
}

}  // namespace cloche
