#include "builtins/modules/datetime/values.h"
#include "builtins/modules/host/survey.h"
#include "builtins/types/bytearray.h"
#include "builtins/types/number_methods.h"
#include "embed/sandbox.h"

namespace cloche {

Value Sandbox::open(api::Value handle) {
  auto value = Value::from_bits(handle.bits_);
  if (value.is_small_int() || value.is<Tuple>() || value.is<Str>()) return value;
  if (!value.is_empty())
    value = plain_form(handle.sandbox_->machine_, value, handle.sandbox_->forms_);
  return value.is_empty() ? Value::missing() : value;
}

}  // namespace cloche

namespace cloche::api {

namespace {

struct TextForm {
  std::string_view name;
  std::string_view text;
};

TextForm text_form(Sandbox& sandbox, Value handle) {
  cloche::Value form = find_form(sandbox.machine(), sandbox.value_of(handle), sandbox.forms());
  auto part = [&](size_t index) {
    const Str* text = unwrap(form.as<Tuple>()->at(index)).as<Str>();
    return text != nullptr ? text->view() : "";
  };
  if (form.is<Tuple>() && form.as<Tuple>()->size == 2) return {part(0), part(1)};
  return {.text = sandbox.value_of(handle).is<Handle>() ? "<dropped handle>" : ""};
}

bool is_sequence(cloche::Value value) { return value.is<List>() || value.is<Tuple>(); }

}  // namespace

Value::Kind Value::kind() const {
  cloche::Value value = Sandbox::open(*this);
  if (is_int(value)) return Kind::Int;
  if (value.is<Str>()) return Kind::Str;
  if (is_float(value)) return Kind::Float;
  if (value.is_none() || bits_ == 0) return Kind::None;
  if (value.is_bool()) return Kind::Bool;
  if (value.is<List>()) return Kind::List;
  if (value.is<Dict>()) return Kind::Dict;
  if (value.is<Tuple>()) return Kind::Tuple;
  if (value.is<Bytes>() || value.is<ByteArray>()) return Kind::Bytes;
  if (value.is<Set>()) return Kind::Set;
  if (value.is<FrozenSet>()) return Kind::FrozenSet;
  if (value.is<cloche::Complex>()) return Kind::Complex;
  if (value.is<Handle>()) return Kind::Handle;
  if (value.is<dates::DateTime>()) return Kind::DateTime;
  if (value.is<dates::Date>()) return Kind::Date;
  if (value.is<dates::Time>()) return Kind::Time;
  if (value.is<dates::TimeDelta>()) return Kind::TimeDelta;
  if (value.is<dates::FixedZone>() || dates::zone_key(value) != nullptr) return Kind::TimeZone;
  std::string_view name = text_form(*sandbox_, *this).name;
  if (name == "Fraction") return Kind::Fraction;
  if (name == "Decimal") return Kind::Decimal;
  return name == "UUID" ? Kind::Uuid : Kind::Opaque;
}

std::string_view Value::type() const {
  return bits_ != 0 ? sandbox_->machine().type_of(sandbox_->value_of(*this)).name->view() : "";
}

bool Value::as_bool() const { return cloche::Value::from_bits(bits_).is_true(); }

std::optional<int64_t> Value::as_int() const {
  cloche::Value value = Sandbox::open(*this);
  if (value.is_small_int()) return value.as_small_int();
  BigInt number = as_big_int();
  if (number.magnitude.size() != 2) return {};
  uint64_t magnitude = number.magnitude[0] | uint64_t{number.magnitude[1]} << 32;
  if (magnitude > uint64_t{INT64_MAX} + (number.negative ? 1 : 0)) return {};
  return static_cast<int64_t>(number.negative ? 0 - magnitude : magnitude);
}

BigInt Value::as_big_int() const {
  const auto* number = Sandbox::open(*this).as<cloche::BigInt>();
  return number != nullptr ? BigInt{number->negative, number->limbs()} : BigInt{};
}

double Value::as_float() const {
  cloche::Value value = Sandbox::open(*this);
  return is_float(value) ? float_of(value) : 0;
}

Complex Value::as_complex() const {
  const auto* number = Sandbox::open(*this).as<cloche::Complex>();
  return number != nullptr ? Complex{number->value.real, number->value.imag} : Complex{};
}

std::string_view Value::as_text() const {
  cloche::Value value = Sandbox::open(*this);
  if (value.is_missing() && bits_ != 0) return text_form(*sandbox_, *this).text;
  if (const Str* text = value.as<Str>()) return text->view();
  std::string_view bytes;
  return get_bytes(value, bytes) ? bytes : "";
}

uint64_t Value::as_handle() const {
  const Handle* handle = Sandbox::open(*this).as<Handle>();
  return handle != nullptr ? handle->number : 0;
}

size_t Value::size() const {
  cloche::Value value = Sandbox::open(*this);
  if (is_sequence(value)) return items_of(value).size();
  if (const Dict* dict = value.as<Dict>()) return dict->size();
  return value.is<AnySet>() ? value.as<AnySet>()->size() : 0;
}

Value Value::operator[](size_t index) const {
  cloche::Value value = Sandbox::open(*this);
  Values items = is_sequence(value) ? items_of(value) : Values();
  return index < items.size() ? sandbox_->handle(items[index]) : Value();
}

Value Value::operator[](std::string_view key) const {
  const Dict* dict = Sandbox::open(*this).as<Dict>();
  return dict != nullptr ? sandbox_->handle(dict->get(constant_str(key))) : Value();
}

Value::Iterator Value::begin() const {
  Iterator first;
  first.container_ = {sandbox_, Sandbox::open(*this).bits()};
  return ++first;
}

Value::Iterator Value::end() const { return {}; }

Value::Iterator& Value::Iterator::operator++() {
  Sandbox* sandbox = container_.sandbox_;
  auto container = cloche::Value::from_bits(container_.bits_);
  item_ = mapped_ = {};
  if (!container_) return *this;
  if (const Dict* dict = container.as<Dict>()) {
    while (!item_ && next_ < dict->entries().size()) {
      const Dict::Entry& entry = dict->entries()[next_++];
      item_ = sandbox->handle(entry.key);
      mapped_ = sandbox->handle(entry.value);
    }
  } else if (const AnySet* set = container.as<AnySet>()) {
    while (!item_ && next_ < set->table.size()) item_ = sandbox->handle(set->table[next_++].key);
  } else if (is_sequence(container) && next_ < items_of(container).size()) {
    item_ = sandbox->handle(items_of(container)[next_++]);
  }
  return *this;
}

}  // namespace cloche::api
