#include "vm/vm.h"

#include "vm/code_state.h"
#include "vm/internal.h"

namespace cloche {

struct alignas(std::max_align_t) Vm::Extension {
  Extension* next;
  const ExtensionType* type;
};

Vm::~Vm() {
  while (extensions_ != nullptr) {
    Extension* extension = std::exchange(extensions_, extensions_->next);
    extension->type->destroy(extension + 1);
    meter_.free(extension, sizeof(Extension) + extension->type->size);
  }
}

Result<void*> Vm::find_extension(const ExtensionType& type) {
  Extension* extension = extensions_;
  while (extension != nullptr && extension->type != &type) extension = extension->next;
  if (extension == nullptr) {
    extension =
        new (TRY(meter_.allocate(sizeof(Extension) + type.size))) Extension{extensions_, &type};
    type.construct(extension + 1, meter_);
    extensions_ = extension;
  }
  return static_cast<void*>(extension + 1);
}

Type& Vm::type_of(Value value) const {
  if (!value.is_object()) {
    if (value.is_small_int()) return type(CoreType::Int);
    if (value.is_small_float()) return type(CoreType::Float);
    if (value.is_bool()) return type(CoreType::Bool);
    if (value.is_none()) return type(CoreType::None);
    if (value.is_not_implemented()) return type(CoreType::NotImplemented);
    return type(value.is_missing() ? CoreType::Object : CoreType::Ellipsis);
  }
  switch (value.object()->kind) {
#define SAME_NAME(name) \
  case Kind::name:      \
    return type(CoreType::name);
    SAME_NAME(Float)
    SAME_NAME(Str)
    SAME_NAME(Bytes)
    SAME_NAME(Tuple)
    SAME_NAME(List)
    SAME_NAME(Dict)
    SAME_NAME(Set)
    SAME_NAME(FrozenSet)
    SAME_NAME(Slice)
    SAME_NAME(Cell)
    SAME_NAME(Function)
    SAME_NAME(Module)
    SAME_NAME(Property)
    SAME_NAME(ClassMethod)
    SAME_NAME(StaticMethod)
    SAME_NAME(SlotMember)
    SAME_NAME(Super)
    SAME_NAME(Traceback)
    SAME_NAME(ListIterator)
    SAME_NAME(TupleIterator)
    SAME_NAME(RangeIterator)
#undef SAME_NAME
    case Kind::BigInt:
      return type(CoreType::Int);
    case Kind::Instance:
      return value.as<Instance>()->type();
    case Kind::Type:
      return *value.as<Type>()->metatype;
    case Kind::Native:
      return type(*value.as<Native>()->spec);
    case Kind::Method:
      return type(value.as<Method>()->function.is<Builtin>() ? CoreType::BuiltinFunction
                                                             : CoreType::Method);
    case Kind::Builtin: {
      Member::Role role = value.as<Builtin>()->role;
      if (role == Member::Role::Getter) return type(CoreType::Getter);
      bool binds = role == Member::Role::Method || role == Member::Role::ClassMethod;
      return type(binds ? CoreType::BuiltinMethod : CoreType::BuiltinFunction);
    }
    case Kind::Generator: {
      const Generator& generator = *value.as<Generator>();
      if (generator.disguise != nullptr) return *generator.disguise;
      if (generator.code_kind() == CodeKind::Coroutine) return type(CoreType::Coroutine);
      return type(generator.code_kind() == CodeKind::AsyncGenerator ? CoreType::AsyncGenerator
                                                                    : CoreType::Generator);
    }
    default:
      return type(CoreType::Object);
  }
}

namespace {

// Frozen objects have the numbers with this bit set.
constexpr uint32_t kTopBit = 1U << 31;

HashedKey by_identity(const Object& frozen) { return {&frozen, frozen.serial, true}; }

// The library's classes and functions are keys in its own frozen tables and in saved ones, so their
// numbers must be the same in every release. 0 for an object that has no name to make one from.
uint32_t serial_from_name(Value object) {
  auto combine = [](Value module, const Str& name, uint32_t depth) {
    uint32_t scope = module.is<Str>() ? module.as<Str>()->hash() : 0;
    return ((scope * 31 + name.hash()) * 31 + depth) | kTopBit;
  };
  // As constant_str() does. A snapshot then need not save the number of each string that it copies.
  if (const Str* text = object.as<Str>()) return text->hash() | kTopBit;
  // A class may have the name of its base.
  if (const Type* type = object.as<Type>()) {
    return combine(type->dict->get(*"__module__"_s), *type->qualified_name, type->mro->size);
  }
  const Code* code = object.is<Function>() ? object.as<Function>()->code : nullptr;
  if (code == nullptr || code->qualified_name->view().find('<') != std::string_view::npos) return 0;
  return combine(code->globals->get(*"__name__"_s), *code->qualified_name, 0);
}

}  // namespace

uint32_t Vm::serial_of(Object& object) {
  if (former_serials_ != nullptr && object.frozen()) [[unlikely]]
    return former_serial(object);
  if (object.serial == 0 && host_ == nullptr) object.serial = serial_from_name(&object);
  if (object.serial == 0) {
    object.serial = next_serial_;
    bool is_last = (next_serial_ | kTopBit) == UINT32_MAX;
    next_serial_ = is_last ? (next_serial_ & kTopBit) + 1 : next_serial_ + 1;
  }
  return object.serial;
}

void number_from(Vm& vm, std::string_view name) { vm.next_serial_ = hash_text(name) | 1U << 31; }

Status Vm::keep_serial(const Object& frozen, uint32_t serial) {
  if (serial == frozen.serial) return {};
  if (former_serials_ == nullptr) former_serials_ = TRY(Dict::make(*this));
  TRY(former_serials_->set(*this, by_identity(frozen), Value::small_int(serial)));
  return former_serials_->set(*this, Value::small_int(serial), Value::none());
}

uint32_t Vm::former_serial(const Object& frozen) {
  if (Dict::Entry* kept = former_serials_->find(*this, by_identity(frozen)).take()) {
    return static_cast<uint32_t>(kept->value.as_small_int());
  }
  // Another object may have kept the number that this one has now.
  uint32_t serial = frozen.serial;
  while (former_serials_->find(*this, Value::small_int(serial)).take() != nullptr) {
    serial = (serial * 0x2C9277B5 + 0x2C564B05) | kTopBit;
  }
  return serial;
}

Dict* Vm::find_overlay(const Object& frozen) {
  if (overlays_ == nullptr) return nullptr;
  Dict::Entry* entry = overlays_->find(*this, by_identity(frozen)).take();
  return entry != nullptr ? entry->value.as<Dict>() : nullptr;
}

Result<Dict*> Vm::overlay(const Object& frozen) {
  serial_of(const_cast<Object&>(frozen));
  if (Dict* known = find_overlay(frozen)) return known;
  if (overlays_ == nullptr) overlays_ = TRY(Dict::make(*this));
  Dict* made = TRY(Dict::make(*this));
  TRY(overlays_->add(*this, by_identity(frozen), made));
  return made;
}

void Vm::forget_caches() {
  ++epoch_;
  while (warm_states_ != nullptr) {
    CodeState* state = std::exchange(warm_states_, warm_states_->next_warm);
    meter_.spend(state->cool() / Meter::kBytesPerStep);
  }
}

Failure Vm::needs_conversion(Value argument, const LibraryName* converter, Value context) {
  raised_ = nullptr;
  conversion_ = {argument, converter, context};
  return {};
}

Outcome Vm::defer(Value callee, std::initializer_list<Value> first, Values rest,
                  const Dict* keywords) {
  request_.values.clear();
  request_.sequels.clear();
  request_.keywords = keywords;
  Value* to = TRY(request_.values.extend(1 + first.size()));
  *to++ = callee;
  for (Value argument : first) *to++ = argument;
  TRY(request_.values.append(rest));
  return Outcome(Outcome::State::Deferred);
}

Outcome Vm::defer(Value callee, std::initializer_list<Value> arguments) {
  return defer(callee, arguments, {});
}

Outcome Vm::defer(const LibraryName& callee, std::initializer_list<Value> arguments) {
  return defer(TRY(resolve(callee)), arguments, {});
}

Outcome Vm::resume(Generator& generator, Resumption how, Value value) {
  if (defer(&generator, {value}).failed()) return Failure{};
  request_.how = how;
  return Outcome(Outcome::State::Resuming);
}

Outcome Vm::then(Outcome outcome, const Sequel& sequel) {
  if (outcome.done()) return run_sequel(*this, sequel, outcome.value());
  if (!outcome.failed()) TRY(request_.sequels.push(sequel));
  return outcome;
}

}  // namespace cloche
