// re.Match.
#include "builtins/modules/re/objects.h"
#include "regex/template.h"

namespace cloche::re {
namespace {

// A Match's repr shows at most this much of the repr of its text.
constexpr size_t kShownCharacters = 50;

Result<size_t> group_number(Vm& vm, const Match& self, Value key) {
  int64_t number = -1;
  if (key.is_small_int()) {
    number = key.as_small_int();
  } else if (const Str* name = unwrap(key).as<Str>()) {
    const regex::Syntax& syntax = TRY(compiled(vm, *self.window.pattern))->syntax;
    TRY(vm.charge(syntax.names.size()));
    if (uint32_t group = syntax.group_named(name->view())) number = group;
  } else if (has_index(vm, key)) {
    number = TRY(to_clamped_int64(vm, key));
  }
  if (static_cast<uint64_t>(number) < self.spans.size()) return static_cast<size_t>(number);
  return vm.raise(Exc::IndexError, "no such group");
}

Result<Value> group_text(Vm& vm, const Match& self, size_t group, Value fallback = Value::none()) {
  Match::Span span = self.spans[group];
  if (!span.matched()) return fallback;
  return TRY(Subject::of(vm, self.window.string)).slice(vm, span.start, span.end);
}

// In characters, or -1.
Result<Value> group_edge(Vm& vm, const Match& self, size_t group, uint32_t Match::Span::* edge) {
  Match::Span span = self.spans[group];
  if (!span.matched()) return Value::small_int(-1);
  size_t index = TRY(TRY(Subject::of(vm, self.window.string)).index_at(vm, span.*edge));
  return Value::small_int(static_cast<int64_t>(index));
}

Result<Tuple*> group_span(Vm& vm, const Match& self, size_t group) {
  return Tuple::of(vm, {TRY(group_edge(vm, self, group, &Match::Span::start)),
                        TRY(group_edge(vm, self, group, &Match::Span::end))});
}

Result<Value> match_getitem(Vm& vm, const Match& self, Value group) {
  return group_text(vm, self, TRY(group_number(vm, self, group)));
}

Result<Value> match_group(Vm& vm, const Match& self, Value group, const Tuple& more) {
  Value first = TRY(match_getitem(vm, self, group));
  if (more.size == 0) return first;
  Tuple* texts = TRY(Tuple::allocate(vm, uint64_t{more.size} + 1));
  texts->items()[0] = first;
  for (size_t i = 0; i < more.size; ++i) {
    TRY(vm.charge());
    texts->items()[i + 1] = TRY(match_getitem(vm, self, more.at(i)));
  }
  return Value(texts);
}

Result<Tuple*> match_groups(Vm& vm, const Match& self, Value fallback) {
  TRY(vm.charge(self.spans.size()));
  Tuple* texts = TRY(Tuple::allocate(vm, self.spans.size() - 1));
  for (size_t group = 1; group < self.spans.size(); ++group) {
    texts->items()[group - 1] = TRY(group_text(vm, self, group, fallback));
  }
  return texts;
}

Result<Dict*> match_groupdict(Vm& vm, const Match& self, Value fallback) {
  std::span<const regex::GroupName> names = TRY(compiled(vm, *self.window.pattern))->syntax.names;
  TRY(vm.charge(names.size()));
  Dict* texts = TRY(Dict::make(vm, names.size()));
  for (auto [name, group] : names) {
    Value key = TRY(Str::make(vm, name));
    TRY(texts->set(vm, key, TRY(group_text(vm, self, group, fallback))));
  }
  return texts;
}

template <uint32_t Match::Span::* kEdge>
Result<Value> match_edge(Vm& vm, const Match& self, Value group) {
  return group_edge(vm, self, TRY(group_number(vm, self, group)), kEdge);
}

Result<Tuple*> match_span(Vm& vm, const Match& self, Value group) {
  return group_span(vm, self, TRY(group_number(vm, self, group)));
}

Result<Tuple*> match_regs(Vm& vm, const Match& self) {
  TRY(vm.charge(self.spans.size()));
  Tuple* spans = TRY(Tuple::allocate(vm, self.spans.size()));
  for (size_t group = 0; group < self.spans.size(); ++group) {
    spans->items()[group] = TRY(group_span(vm, self, group));
  }
  return spans;
}

Result<Value> match_expand(Vm& vm, const Match& self, Value source) {
  Subject text = TRY(Subject::of_source(vm, source));
  Subject subject = TRY(Subject::of(vm, self.window.string));
  const regex::Regex* regex = TRY(compiled(vm, *self.window.pattern));
  regex::Template replacement(vm.meter());
  regex::Fault fault(vm.meter());
  if (!replacement.parse(text.bytes, text.alphabet(), regex->syntax, fault).ok()) {
    return refuse(vm, fault, source);
  }
  if (replacement.refers_to_groups()) TRY(subject.check_piece(vm, text, 0));
  regex::Captures captures(vm.meter());
  TRY(vm.charge(self.spans.size()));
  for (Match::Span span : self.spans) {
    TRY(captures.offsets.push(span.start));
    TRY(captures.offsets.push(span.end < subject.bytes.size() ? span.end : subject.bytes.size()));
  }
  Text out(vm.meter());
  TRY(replacement.expand(subject.bytes, captures, out));
  return text.make_alike(vm, out.view());
}

Value match_lastindex(Vm&, const Match& self) {
  return self.last_group == 0 ? Value::none() : Value::small_int(self.last_group);
}

Result<Value> match_lastgroup(Vm& vm, const Match& self) {
  std::span<const regex::GroupName> names = TRY(compiled(vm, *self.window.pattern))->syntax.names;
  TRY(vm.charge(names.size()));
  for (auto [name, group] : names) {
    if (group == self.last_group) return Str::make(vm, name);
  }
  return Value::none();
}

Result<Str*> match_repr(Vm& vm, const Match& self) {
  Text text(vm.meter());
  TRY(write_shortened_repr(vm, text, TRY(group_text(vm, self, 0)), kShownCharacters));
  return vm.format_message("<re.Match object; span={}, match={}>",
                           {Value(TRY(group_span(vm, self, 0))), text.view()});
}

template <auto kField>
auto window_field(Vm&, const Match& self) {
  return self.window.*kField;
}

constexpr Member kMembers[] = {
    method<match_group>("group(self, group=0, /, *groups)").or_else("_prelude.regex.group"_library),
    method<match_getitem>("__getitem__(self, group, /)"),
    method<match_groups>("groups(self, /, default=None)"),
    method<match_groupdict>("groupdict(self, /, default=None)"),
    method<match_edge<&Match::Span::start>>("start(self, group=0, /)"),
    method<match_edge<&Match::Span::end>>("end(self, group=0, /)"),
    method<match_span>("span(self, group=0, /)"),
    method<match_expand>("expand(self, /, template)"),
    method<match_repr>("__repr__(self, /)"),
    {Member::Role::Constant, "__iter__"},  // None, so that iter() does not use __getitem__
    include(kCopiedAsItself),
    getter<window_field<&Window::pattern>>("re"),
    getter<window_field<&Window::string>>("string"),
    getter<window_field<&Window::pos>>("pos"),
    getter<window_field<&Window::endpos>>("endpos"),
    getter<match_regs>("regs"),
    getter<match_lastindex>("lastindex"),
    getter<match_lastgroup>("lastgroup"),
};

}  // namespace

bool Match::is_sound(Vm& vm) const {
  Result<const regex::Regex*> regex = compiled(vm, *window.pattern);
  if (!regex.ok() || spans.size() != regex.take()->syntax.group_count + size_t{1}) return false;
  for (Span span : spans) {
    if (span.matched() && !(window.is_boundary(span.start) && window.is_boundary(span.end)))
      return false;
  }
  return true;
}

constinit const TypeSpec Match::kType{
    .name = "re.Match", .members = kMembers, .layout = layout_of<Match>(), .is_generic = true};

Result<Match*> Match::make(Vm& vm, const Window& window, const regex::Regex& regex,
                           const regex::Captures& captures) {
  size_t count = regex.syntax.group_count + 1;
  Match* match = TRY(vm.make<Match>());
  match->window = window;
  match->last_group = captures.last_group;
  TRY(match->spans.reserve(vm, count));
  Span* spans = TRY(match->spans.extend(vm, count));
  for (size_t group = 0; group < count; ++group) {
    spans[group] = captures.has(group) ? Span{static_cast<uint32_t>(captures.start(group)),
                                              static_cast<uint32_t>(captures.end(group))}
                                       : Span{1, 0};
  }
  return match;
}

}  // namespace cloche::re
