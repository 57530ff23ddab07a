#include "builtins/modules/decimal/construction.h"
#include "builtins/types/number_methods.h"
#include "embed/sandbox.h"

namespace cloche::api {

namespace {

using Made = Result<cloche::Value>;

// Converting a host object costs several steps' time.
constexpr uint64_t kStepsPerItem = 8;

Made make_handle(Sandbox& sandbox, uint64_t number, std::string_view type) {
  Handle* handle = TRY(sandbox.machine().make<Handle>());
  handle->number = number;
  handle->type_name = TRY(sandbox.make_str(type));
  return handle;
}

Made make_from_text(Sandbox& sandbox, const LibraryName& type, std::string_view text) {
  return sandbox.arrivals().add_blank(sandbox.machine(), type, *TRY(sandbox.make_str(text)));
}

Made make_decimal(Sandbox& sandbox, std::string_view text) {
  Str* spelled = TRY(sandbox.make_str(text));
  return decimals::construct_exact(sandbox.machine(), spelled, cloche::Value::none());
}

Made make_record(Vm& vm) {
  Type* type = TRY(vm.resolve("_prelude.tools.Record"_library)).as<Type>();
  return Instance::make(vm, *type, TRY(Dict::make(vm)));
}

// The container that may take `item`.
Made writable(Sandbox& sandbox, Value container, Value item) {
  cloche::Value value = sandbox.value_of(container);
  if (value.is_empty() || sandbox.value_of(item).is_empty()) return Failure{};
  if (!value.is_object() || value.object()->frozen()) return Failure{};
  TRY(sandbox.machine().charge(kStepsPerItem));
  return unwrap(value);
}

Status add_item(Sandbox& sandbox, Value container, Value item) {
  cloche::Value target = TRY(writable(sandbox, container, item));
  Vm& vm = sandbox.machine();
  if (List* list = target.as<List>()) return list->items.push(vm, sandbox.value_of(item));
  if (!target.is<AnySet>()) return Failure{};
  return sandbox.arrivals().insert(vm, target, sandbox.value_of(item), cloche::Value::none());
}

Status put_item(Sandbox& sandbox, Value sequence, size_t index, Value item) {
  cloche::Value target = TRY(writable(sandbox, sequence, item));
  std::span<cloche::Value> items;
  if (const List* list = target.as<List>()) items = list->items.span();
  if (const Tuple* tuple = target.as<Tuple>()) items = tuple->items();
  if (index >= items.size()) return Failure{};
  items[index] = sandbox.value_of(item);
  return {};
}

Status put_entry(Sandbox& sandbox, Value dict, Value key, Value item) {
  Dict* target = TRY(writable(sandbox, dict, item)).as<Dict>();
  if (target == nullptr || sandbox.value_of(key).is_empty()) return Failure{};
  return sandbox.arrivals().insert(sandbox.machine(), target, sandbox.value_of(key),
                                   sandbox.value_of(item));
}

}  // namespace

Value Builder::none() const { return sandbox_->handle(cloche::Value::none()); }

Value Builder::boolean(bool truth) const { return sandbox_->handle(cloche::Value::boolean(truth)); }

Value Builder::integer(int64_t number) const {
  return sandbox_->handle(make_int(sandbox_->machine(), number));
}

Value Builder::integer(BigInt number) const {
  return sandbox_->handle(make_int(sandbox_->machine(), number.negative, number.magnitude));
}

Value Builder::real(double number) const {
  return sandbox_->handle(make_float(sandbox_->machine(), number));
}

Value Builder::complex(Complex number) const {
  return sandbox_->handle(cloche::Complex::make(sandbox_->machine(), {number.real, number.imag}));
}

Value Builder::str(std::string_view text) const {
  return sandbox_->handle(sandbox_->make_str(text));
}

Value Builder::bytes(std::string_view bytes) const {
  return sandbox_->handle(Bytes::make(sandbox_->machine(), bytes));
}

Value Builder::fraction(std::string_view text) const {
  return sandbox_->handle(make_from_text(*sandbox_, "fractions.Fraction"_library, text));
}

Value Builder::decimal(std::string_view text) const {
  return sandbox_->handle(make_decimal(*sandbox_, text));
}

Value Builder::uuid(std::string_view text) const {
  return sandbox_->handle(make_from_text(*sandbox_, "uuid.UUID"_library, text));
}

Value Builder::handle(uint64_t number, std::string_view type) const {
  return sandbox_->handle(make_handle(*sandbox_, number, type));
}

Value Builder::list(std::initializer_list<Value> items) const {
  Value list = sandbox_->handle(List::make(sandbox_->machine()));
  for (Value item : items) {
    if (!add(list, item)) return {};
  }
  return list;
}

Value Builder::tuple(size_t size) const {
  return sandbox_->handle(Tuple::allocate(sandbox_->machine(), size));
}

Value Builder::dict() const { return sandbox_->handle(Dict::make(sandbox_->machine())); }

Value Builder::record() const { return sandbox_->handle(make_record(sandbox_->machine())); }

Value Builder::set() const { return sandbox_->handle(sandbox_->machine().make<Set>()); }

Value Builder::frozenset() const { return sandbox_->handle(sandbox_->machine().make<FrozenSet>()); }

bool Builder::add(Value container, Value item) const {
  return add_item(*sandbox_, container, item).ok();
}

bool Builder::put(Value sequence, size_t index, Value item) const {
  return put_item(*sandbox_, sequence, index, item).ok();
}

bool Builder::put(Value dict, Value key, Value item) const {
  return put_entry(*sandbox_, dict, key, item).ok();
}

}  // namespace cloche::api
