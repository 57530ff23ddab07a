// The general case of each instruction. The dispatch loop comes here when no fast path applies.
#include <algorithm>

#include "compiler/intrinsics.h"
#include "vm/internal.h"
#include "vm/iteration.h"
#include "vm/machine.h"

namespace cloche {
namespace {

// The compiler's mistakes, or a damaged snapshot's.
Failure malformed(Vm& vm) { return vm.raise(Exc::SystemError, "malformed bytecode"); }

Failure raise_unbound(Vm& vm, const Code& code, uint32_t slot) {
  std::string_view name = code.local_names[slot]->view();
  if (name.starts_with('.')) name.remove_prefix(1);
  if (slot < code.local_names.size() - code.captures.size()) {
    return vm.raise(Exc::UnboundLocalError,
                    "cannot access local variable '{}' where it is not associated with a value",
                    name);
  }
  return vm.raise(Exc::NameError,
                  "cannot access free variable '{}' where it is not associated with a value in "
                  "enclosing scope",
                  name);
}

Result<Value> build_string(Vm& vm, Values parts) {
  uint64_t size = 0;
  uint64_t length = 0;
  for (Value part : parts) {
    const Str* text = part.as<Str>();
    if (text == nullptr) return malformed(vm);
    size += text->size;
    length += text->length;
  }
  Str* joined = TRY(Str::allocate(vm, size, length));
  char* to = joined->writable();
  for (Value part : parts) to = std::ranges::copy(part.as<Str>()->view(), to).out;
  return joined;
}

Result<Value> fill_dict(Vm& vm, Values pairs) {
  Dict* dict = TRY(Dict::make(vm, pairs.size() / 2));
  for (size_t i = 0; i < pairs.size(); i += 2) TRY(dict->set(vm, pairs[i], pairs[i + 1]));
  return dict;
}

Result<Value> fill_set(Vm& vm, Values items) {
  Set* set = TRY(vm.make<Set>());
  for (Value item : items) TRY(set->add(vm, item));
  return set;
}

// `table`, or if its keys need guest code, a call of `builder` with the same values.
Outcome table_or(Vm& vm, Result<Value> table, const LibraryName& builder, Values values) {
  if (table.ok() || !vm.wants_guest()) return table;
  return vm.defer(TRY(vm.resolve(builder)), {}, values);
}

Outcome find_name(Vm& vm, Value names, const Str& name) {
  const Dict* dict = names.as<Dict>();
  if (dict == nullptr) return vm.defer("_prelude.operations.find_name"_library, {names, &name});
  Value found = dict->get(name);
  return or_missing(found);
}

Result<Value> set_function_part(Vm& vm, Value target, FunctionPart part, Value value) {
  Function* function = target.as<Function>();
  if (function == nullptr || function->frozen()) return malformed(vm);
  switch (part) {
    case FunctionPart::Defaults:
      function->defaults = value.as<Tuple>();
      break;
    case FunctionPart::KeywordDefaults:
      function->keyword_defaults = value.as<Dict>();
      break;
    case FunctionPart::Annotations:
      function->annotations = value;
      break;
    case FunctionPart::TypeParameters:
      if (function->details == nullptr) function->details = TRY(Dict::make(vm));
      TRY(function->details->set(vm, "__type_params__"_s, value));
  }
  return target;
}

Result<Value> matches_exception(Vm& vm, Value exception, Value classes) {
  const Type& raised = vm.type_of(exception);
  Values candidates = unwrap(classes).is<Tuple>() ? items_of(unwrap(classes)) : Values(&classes, 1);
  bool matched = false;
  for (Value candidate : candidates) {
    TRY(vm.charge());
    const Type* type = candidate.as<Type>();
    if (type == nullptr || !type->inherits(vm.type(Exc::BaseException))) {
      return vm.raise(Exc::TypeError,
                      "catching classes that do not inherit from BaseException is not allowed");
    }
    matched = matched || raised.inherits(*type);
  }
  return Value::boolean(matched);
}

Failure raise_unpack_count(Vm& vm, size_t wanted, size_t found, bool is_exact) {
  if (found < wanted) {
    return vm.raise(Exc::ValueError, "not enough values to unpack (expected {}, got {})", wanted,
                    found);
  }
  return vm.raise(Exc::ValueError,
                  is_exact ? "too many values to unpack (expected {}, got {})"
                           : "too many values to unpack (expected {})",
                  wanted, found);
}

template <class Enum>
Enum counted_from(Op first, Op op) {
  return static_cast<Enum>(static_cast<int>(op) - static_cast<int>(first));
}

}  // namespace

#define X(name, path) {path},
constinit const LibraryName kIntrinsics[] = {CLOCHE_INTRINSICS(X)};
#undef X

Status Machine::push(Result<Value> value, size_t replacing) {
  Value made = TRY(value);
  sp_ -= replacing;
  *sp_++ = made;
  return {};
}

Status Machine::access_variable(Op op, uint32_t slot) {
  Value* place = frame_->locals + slot;
  if (op == Op::MakeCell) {
    Cell* cell = TRY(make<Cell>());
    cell->value = std::exchange(*place, cell);
    return {};
  }
  if (op != Op::LoadLocal && op != Op::DeleteLocal) {
    Cell* cell = place->is_empty() ? nullptr : place->as<Cell>();
    if (cell == nullptr) return malformed(*this);
    if (op != Op::LoadCell) TRY(check_writable(*cell));
    place = &cell->value;
  }
  if (op == Op::StoreCell) {
    *place = *--sp_;
    return {};
  }
  if (place->is_empty()) return raise_unbound(*this, *frame_->state->code, slot);
  if (op == Op::LoadLocal || op == Op::LoadCell) return push(*place);
  *place = Value();
  return {};
}

Status Machine::make_function(uint32_t child) {
  Code* code = frame_->state->code->children[child];
  Function* function = TRY(make<Function>(code->captures.size() * sizeof(Value)));
  function->code = code;
  Value* cell = function->cells().data();
  for (uint32_t slot : code->captures) {
    if (frame_->locals[slot].is_empty()) return malformed(*this);
    *cell++ = frame_->locals[slot];
  }
  return push(function);
}

Status Machine::resume_in_loop() {
  Value* base = sp_ - 1;
  Generator* generator = base->as<Generator>();
  if (generator == nullptr) return malformed(*this);
  Outcome outcome =
      resume_generator(*generator, base, Value::none(), Resumer::ForIter, Delivery::Discard);
  return settle(outcome, base, Delivery::Discard);
}

Status Machine::unpack(uint32_t count) {
  Value* base = sp_ - 1;
  Value iterable = *base;
  if (iterable.is<List>() || iterable.is<Tuple>()) {
    Values items = items_of(iterable);
    if (items.size() != count) return raise_unpack_count(*this, count, items.size(), true);
    TRY(charge(count / CodeState::kInstructionsPerStep));
    sp_ = std::reverse_copy(items.begin(), items.end(), base);
    return {};
  }
  if (!is_iterable(*this, iterable)) {
    return raise(Exc::TypeError, "cannot unpack non-iterable {} object", type_of(iterable));
  }
  Outcome source = get_iterator(*this, iterable);
  if (source.failed()) return Failure{};
  if (!source.done() || !is_native_iterator(source.value())) {
    return settle(defer("_prelude.operations.take"_library, {iterable, Value::small_int(count)}),
                  base, Delivery::Retry);
  }
  for (size_t taken = 0;; ++taken) {
    Value item = TRY(next_native(*this, source.value()));
    if (item.is_empty() != (taken == count)) {
      const Dict* dict = iterable.as<Dict>();
      return raise_unpack_count(*this, count, dict != nullptr ? dict->size() : taken,
                                dict != nullptr);
    }
    if (item.is_empty()) break;
    base[count - 1 - taken] = item;
  }
  sp_ = base + count;
  return {};
}

Status Machine::add_to_table(Op op, uint32_t depth) {
  Value* base = sp_ - (op == Op::DictAdd ? 2 : 1);
  Value table = *(base - depth);
  sp_ = base;
  if (op == Op::ListAppend) {
    List* list = table.as<List>();
    return list != nullptr && !list->frozen() ? list->items.push(*this, base[0]) : malformed(*this);
  }
  if (op == Op::DictAdd) {
    if (!table.is<Dict>()) return malformed(*this);
    Status added = table.as<Dict>()->set(*this, base[0], base[1]);
    if (added.ok() || !wants_guest()) return added;
    return settle(set_item(*this, table, base[0], base[1]), base, Delivery::Discard);
  }
  if (!table.is<Set>()) return malformed(*this);
  Status added = table.as<Set>()->add(*this, base[0]);
  if (added.ok() || !wants_guest()) return added;
  return settle(call_special(*this, type(CoreType::Set).lookup(*"add"_s), table, {base[0]}), base,
                Delivery::Discard);
}

Status Machine::call_spread() {
  Value* base = sp_ - 3;
  if (!base[1].is<List>() && !base[1].is<Tuple>() && !is_iterable(*this, base[1])) {
    return settle(defer("_prelude.syntax.refuse_spread"_library, {base[0], base[1]}), base,
                  Delivery::Push);
  }
  Result<Value> arguments = drain(*this, base[1]);
  if (!arguments.ok() && !wants_guest()) return Failure{};
  Outcome outcome =
      arguments.ok()
          ? defer(base[0], {}, items_of(arguments.take()), base[2].as<Dict>())
          : defer("_prelude.operations.call_spread"_library, {base[0], base[1], base[2]});
  return settle(outcome, base, Delivery::Push);
}

Status Machine::execute(Instruction word) {
  Op op = op_of(word);
  uint32_t n = argument_of(word);
  Value* top = sp_;
  auto replace =
      [&](size_t operands, Outcome outcome, Delivery delivery = Delivery::Push)
          __attribute__((always_inline)) { return settle(outcome, top - operands, delivery); };
  auto site_name = [&]() -> const Str& { return *frame_->state->code->site_names[n]; };
  switch (op) {
    case Op::LoadIntrinsic:
      return push(resolve(kIntrinsics[n]));
    case Op::LoadLocal:
    case Op::DeleteLocal:
    case Op::MakeCell:
    case Op::LoadCell:
    case Op::StoreCell:
    case Op::DeleteCell:
      return access_variable(op, n);
    case Op::LoadGlobal:
      return push(load_global(n));
    case Op::StoreGlobal:
      return store_global(n, *--sp_);
    case Op::DeleteGlobal:
      return store_global(n, Value());
    case Op::FindName:
      return replace(1, find_name(*this, top[-1], site_name()));

    case Op::LoadAttr:
    case Op::LoadMethod:
      return load_attribute(n, op == Op::LoadMethod);
    case Op::StoreAttr:
      return store_attribute(n);
    case Op::DeleteAttr:
      return replace(1, set_attribute(*this, top[-1], site_name(), Value::missing()),
                     Delivery::Discard);
    case Op::DeleteItem:
      return replace(2, delete_item(*this, top[-2], top[-1]), Delivery::Discard);

    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::MatrixMultiply:
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Modulo:
    case Op::Power:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::BitAnd:
    case Op::BitXor:
    case Op::BitOr:
      return replace(2,
                     binary(*this, counted_from<BinaryOp>(Op::Add, op), top[-2], top[-1], n != 0));
    case Op::Negate:
      return replace(1, unary(*this, Slot::Negate, top[-1]));
    case Op::Positive:
      return replace(1, unary(*this, Slot::Positive, top[-1]));
    case Op::Invert:
      return replace(1, unary(*this, Slot::Invert, top[-1]));
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      return replace(2, compare(*this, counted_from<Comparison>(Op::Less, op), top[-2], top[-1]));

    case Op::Not:
    case Op::JumpIfFalse:
    case Op::JumpIfTrue:
      return replace(1, to_bool(*this, top[-1]), Delivery::Retry);

    case Op::ForIter:
      return resume_in_loop();

    case Op::BuildTuple:
      return push(Tuple::make(*this, {top - n, n}), n);
    case Op::BuildList:
      return push(List::make(*this, {top - n, n}), n);
    case Op::BuildSet: {
      Values items(top - n, n);
      return replace(n, table_or(*this, fill_set(*this, items),
                                 "_prelude.operations.build_set"_library, items));
    }
    case Op::BuildDict: {
      Values pairs(top - size_t{2} * n, top);
      return replace(pairs.size(), table_or(*this, fill_dict(*this, pairs),
                                            "_prelude.operations.build_dict"_library, pairs));
    }
    case Op::BuildSlice:
      return push(Slice::make(*this, top[-3], top[-2], top[-1]), 3);
    case Op::BuildString:
      return push(build_string(*this, {top - n, n}), n);
    case Op::ListAppend:
    case Op::SetAdd:
    case Op::DictAdd:
      return add_to_table(op, n);
    case Op::Unpack:
      return unpack(n);
    case Op::Format:
      return replace(1, to_formatted(*this, top[-1], *""_s));
    case Op::FormatWithSpec:
      if (!top[-1].is<Str>()) break;
      return replace(2, to_formatted(*this, top[-2], *top[-1].as<Str>()));

    case Op::MakeFunction:
      return make_function(n);
    case Op::SetFunctionPart:
      return push(set_function_part(*this, top[-1], static_cast<FunctionPart>(n), top[-2]), 2);
    case Op::Call:
      return call_at(top - n - 1, n, nullptr);
    case Op::CallNamed:
    case Op::CallMethodNamed: {
      const Tuple* names = top[-1].as<Tuple>();
      if (names == nullptr || names->size > n) break;
      Value* base = top - n - (op == Op::CallNamed ? 2 : 3);
      if (op == Op::CallNamed) return call_at(base, n, names);
      if (!base->is_missing()) return call_at(base, n + 1, names);
      std::copy(base + 1, top - 1, base);
      return call_at(base, n, names);
    }
    case Op::CallSpread:
      return call_spread();
    case Op::Return:
      return return_from_frame(top[-1]);

    case Op::MakeGenerator: {
      Function* function = frame_->locals[-1].as<Function>();
      if (function == nullptr || top != frame_->locals + frame_->state->local_count) break;
      Generator* generator =
          TRY(make_generator(*this, *function, {frame_->locals, top}, frame_->position()));
      generator->code_state = frame_->state;
      return return_from_frame(generator);
    }
    case Op::Yield:
      return yield(*--sp_);
    case Op::GetDelegate: {
      // Only a coroutine, or a generator that stands in for one, may delegate to a coroutine.
      const Generator* inner = top[-1].as<Generator>();
      if (inner == nullptr || inner->code_kind() != CodeKind::Coroutine) {
        return replace(1, delegate_for(*this, top[-1]));
      }
      if (in_library() || (frame_->generator != nullptr && frame_->generator->flags != 0))
        return {};
      return raise(Exc::TypeError,
                   "cannot 'yield from' a coroutine object in a non-coroutine generator");
    }
    case Op::GetAwaitable:
      return replace(1, awaitable_for(*this, top[-1]));
    case Op::Delegate: {
      Value* base = top - 2;
      if (!base->is<Generator>()) break;
      Outcome outcome = resume_generator(*base->as<Generator>(), base, top[-1], Resumer::Delegate,
                                         Delivery::Push);
      return settle(outcome, base, Delivery::Push);
    }

    case Op::Raise:
      return raise_value(n);
    case Op::Reraise:
    case Op::BeginHandling:
      if (!is_exception(top[-1])) break;
      if (op == Op::BeginHandling) {
        std::swap(top[-1], handled_);
        return push(handled_);
      }
      raised_ = top[-1].as<Instance>();
      reraising_ = true;
      return Failure{};
    case Op::EndHandling:
      if (!top[-1].is_none() && !is_exception(top[-1])) break;
      handled_ = *--sp_;
      return {};
    case Op::MatchException:
      return push(matches_exception(*this, top[-2], top[-1]), 1);
    default:
      break;
  }
  return malformed(*this);
}

}  // namespace cloche
