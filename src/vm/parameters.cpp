// Binds the arguments of a call to a guest function's parameters.
#include <algorithm>

#include "vm/internal.h"

namespace cloche {
namespace {

class ParameterBinder {
 public:
  ParameterBinder(Vm& vm, const Function& function, Value* slots)
      : vm_(vm), function_(function), code_(*function.code), shape_(code_.shape), slots_(slots) {}

  Status bind(size_t count, const Tuple* names) {
    size_t keyword_count = names != nullptr ? names->size : 0;
    size_t given = count - keyword_count;
    Vec<Value, 8> keywords(vm_.meter());
    for (size_t i = given; i < count; ++i) TRY(keywords.push(slots_[i]));

    size_t taken = std::min<size_t>(given, shape_.positional);
    Tuple* surplus = nullptr;
    if (shape_.has_star_args) surplus = TRY(Tuple::make(vm_, {slots_ + taken, given - taken}));
    size_t next = named_count();
    for (size_t i = taken; i < code_.local_names.size(); ++i) slots_[i] = Value();
    if (surplus != nullptr) slots_[next++] = surplus;
    if (shape_.has_star_keywords) slots_[next] = rest_ = TRY(Dict::make(vm_));

    for (size_t i = 0; i < keyword_count; ++i) TRY(bind_keyword(*names, i, keywords[i]));
    if (given > taken && surplus == nullptr) return too_many(given);
    return fill_defaults(taken);
  }

 private:
  size_t named_count() const { return shape_.positional + shape_.keyword_only; }
  size_t default_count() const {
    return function_.defaults != nullptr
               ? std::min<size_t>(function_.defaults->size, shape_.positional)
               : 0;
  }
  const Str& name() const {
    Value assigned =
        function_.details != nullptr ? function_.details->get(*"__qualname__"_s) : Value();
    return !assigned.is_empty() && assigned.is<Str>() ? *assigned.as<Str>() : *code_.qualified_name;
  }

  // The slot in [from, to) of that name, or `to`.
  size_t find(const Str& keyword, size_t from, size_t to) const {
    Str* const* names = code_.local_names.data();
    size_t same = static_cast<size_t>(std::find(names + from, names + to, &keyword) - names);
    if (same != to) return same;
    while (from < to && !names[from]->same_text(keyword)) ++from;
    return from;
  }

  Status bind_keyword(const Tuple& names, size_t index, Value value) {
    const Str* keyword = unwrap(names.at(index)).as<Str>();
    if (keyword == nullptr) return vm_.raise(Exc::TypeError, "keywords must be strings");
    TRY(vm_.charge(1 + named_count() / 4));
    size_t slot = find(*keyword, shape_.positional_only, named_count());
    if (slot == named_count()) {
      return rest_ != nullptr ? rest_->set(vm_, keyword, value) : unexpected(names, *keyword);
    }
    if (!slots_[slot].is_empty()) {
      return vm_.raise(Exc::TypeError, "{}() got multiple values for argument '{}'", name(),
                       keyword);
    }
    slots_[slot] = value;
    return {};
  }

  Status fill_defaults(size_t taken) {
    bool complete = true;
    for (size_t i = taken; i < shape_.positional; ++i) {
      size_t from_end = shape_.positional - i;
      if (slots_[i].is_empty() && from_end <= default_count()) {
        slots_[i] = function_.defaults->at(function_.defaults->size - from_end);
      }
      complete = complete && !slots_[i].is_empty();
    }
    if (!complete) return missing(0, shape_.positional, "positional");
    for (size_t i = shape_.positional; i < named_count(); ++i) {
      if (slots_[i].is_empty() && function_.keyword_defaults != nullptr) {
        slots_[i] = function_.keyword_defaults->get(*code_.local_names[i]);
      }
      complete = complete && !slots_[i].is_empty();
    }
    if (!complete) return missing(shape_.positional, named_count(), "keyword-only");
    return {};
  }

  [[gnu::cold]] Failure unexpected(const Tuple& names, const Str& keyword) {
    Text misplaced(vm_.meter());
    for (size_t i = 0; i < shape_.positional_only; ++i) {
      const Str& parameter = *code_.local_names[i];
      TRY(vm_.charge(names.size));
      auto is_it = [&](Value given) {
        return given.is<Str>() && given.as<Str>()->same_text(parameter);
      };
      if (std::ranges::none_of(names.items(), is_it)) continue;
      TRY(misplaced.add(misplaced.empty() ? "" : ", "));
      TRY(misplaced.add(parameter.view()));
    }
    if (!misplaced.empty()) {
      return vm_.raise(Exc::TypeError,
                       "{}() got some positional-only arguments passed as keyword arguments: '{}'",
                       name(), misplaced.view());
    }
    std::span<Str* const> known = code_.local_names.span().first(named_count());
    const Str* near = TRY(nearest_name(vm_, keyword, known.subspan(shape_.positional_only)));
    if (near == nullptr) {
      return vm_.raise(Exc::TypeError, "{}() got an unexpected keyword argument '{}'", name(),
                       keyword);
    }
    return vm_.raise(Exc::TypeError,
                     "{}() got an unexpected keyword argument '{}'. Did you mean '{}'?", name(),
                     keyword, near);
  }

  [[gnu::cold]] Failure too_many(size_t given) {
    size_t most = shape_.positional;
    Str* takes = TRY(default_count() != 0
                         ? vm_.format_message("from {} to {} positional arguments",
                                              {most - default_count(), most})
                         : vm_.format_message("{} positional argument{}", {most, plural(most)}));
    auto by_name = static_cast<size_t>(std::count_if(
        slots_ + most, slots_ + named_count(), [](Value value) { return !value.is_empty(); }));
    if (by_name == 0) {
      return vm_.raise(Exc::TypeError, "{}() takes {} but {} {} given", name(), takes, given,
                       given == 1 ? "was" : "were");
    }
    return vm_.raise(
        Exc::TypeError,
        "{}() takes {} but {} positional argument{} (and {} keyword-only argument{}) were given",
        name(), takes, given, plural(given), by_name, plural(by_name));
  }

  [[gnu::cold]] Failure missing(size_t from, size_t to, const char* kind) {
    auto count = static_cast<size_t>(std::count(slots_ + from, slots_ + to, Value()));
    Text names(vm_.meter());
    size_t listed = 0;
    for (size_t i = from; i < to; ++i) {
      if (!slots_[i].is_empty()) continue;
      if (++listed > 1) TRY(names.add(listed < count ? ", " : count == 2 ? " and " : ", and "));
      TRY(write_repr(vm_, names, code_.local_names[i]));
    }
    return vm_.raise(Exc::TypeError, "{}() missing {} required {} argument{}: {}", name(), count,
                     kind, plural(count), names.view());
  }

  Vm& vm_;
  const Function& function_;
  const Code& code_;
  const CodeShape& shape_;
  Value* slots_;
  Dict* rest_ = nullptr;
};

}  // namespace

Status bind_parameters(Vm& vm, const Function& function, Value* slots, size_t count,
                       const Tuple* names) {
  return ParameterBinder(vm, function, slots).bind(count, names);
}

}  // namespace cloche
