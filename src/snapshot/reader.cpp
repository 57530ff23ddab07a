#include "snapshot/reader.h"

#include <algorithm>

#include "snapshot/names.h"
#include "support/utf8.h"
#include "vm/number.h"

namespace cloche::snapshot {
namespace {

constexpr std::string_view kEndsEarly = "its objects end too soon";
constexpr std::string_view kMisplaced = "an object is of the wrong kind for its place";
constexpr std::string_view kBadText = "a string is not UTF-8";

bool is_held_by_scripts(Value value) {
  if (!value.is_object()) return true;
  return value.object()->kind != Kind::Code && value.object()->kind != Kind::ExceptionState;
}

}  // namespace

Failure Reader::fail(std::string_view complaint) {
  if (scratch_.stopped() != Stop::None) (void)vm_.meter().stop(Stop::Memory);
  if (!has_failed()) fault_ = complaint;
  at_ = end_;
  return {};
}

Failure Reader::fail_to_find(std::string_view name) {
  if (!has_failed()) unknown_name_ = name;
  return fail("it names something that the library lacks");
}

Status Reader::finish() {
  constexpr uint64_t kStepsPerObject = 8;
  while (filled_ < shells_.size() && !has_failed()) {
    Shell shell = shells_[filled_++];
    TRY(vm_.charge(kStepsPerObject));
    if (!read_body(shell).ok()) return fail(kMisplaced);
    // The queue is as long as the graph is wide, not as long as it is large.
    if (filled_ > shells_.size() / 2 + 256) {
      shells_.truncate(static_cast<size_t>(
          std::copy(shells_.begin() + filled_, shells_.end(), shells_.begin()) - shells_.begin()));
      filled_ = 0;
    }
  }
  if (at_ != end_) return fail("bytes follow its last object");
  if (has_failed()) return Failure{};
  return {};
}

// --- Bytes and numbers ---

uint64_t Reader::next_long_number() {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && at_ != end_; shift += 7) {
    auto byte = static_cast<uint8_t>(*at_++);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  (void)fail(kEndsEarly);
  return 0;
}

std::string_view Reader::take(uint64_t size) {
  if (size > static_cast<size_t>(end_ - at_)) {
    (void)fail(kEndsEarly);
    return {};
  }
  return {std::exchange(at_, at_ + size), static_cast<size_t>(size)};
}

uint32_t Reader::count() {
  uint64_t found = next_number();
  if (found <= static_cast<size_t>(end_ - at_) && found <= UINT32_MAX)
    return static_cast<uint32_t>(found);
  (void)fail(kEndsEarly);
  return 0;
}

std::string_view Reader::text() { return take(next_number()); }

// --- Fields ---

uint64_t Reader::number(uint64_t, uint64_t most) {
  uint64_t found = next_number();
  if (found <= most && vm_.charge().ok()) return found;
  (void)fail("a number is out of range");
  return 0;
}

double Reader::real(double) {
  double found = 0;
  bytes({reinterpret_cast<char*>(&found), sizeof found});
  return found;
}

Value Reader::value(Value, Presence presence) {
  return (presence == Presence::Required ? read_value() : read_maybe()).take();
}

Object* Reader::object(const Object*, IsFit is_fit, Presence presence) {
  Value found = read_any().take();
  if (found.is_object() && is_fit(*found.object())) return found.object();
  if (!found.is_empty() || presence == Presence::Required) (void)fail(kMisplaced);
  return nullptr;
}

void Reader::size(BufferStorage& buffer, size_t item_size) {
  (void)buffer.fill_with_zeros(vm_, count(), item_size);
}

void Reader::bytes(std::span<char> content) {
  std::ranges::copy(take(content.size()), content.begin());
}

// --- Values and heads ---

inline Result<Value> Reader::read_any() {
  if (!vm_.charge(2).ok()) [[unlikely]]
    return fail({});
  uint64_t token = next_number();
  uint64_t rest = token >> kTokenBits;
  switch (static_cast<Token>(token & ((1U << kTokenBits) - 1))) {
    case Token::Reference:
      if (rest >= objects_.size()) return fail("a reference leads nowhere");
      return objects_.data()[rest];
    case Token::Integer:
      return Value::small_int(unfold(rest));
    case Token::Text:
      return enlist(read_str(rest));
    default:
      return read_tagged(rest);
  }
}

inline Result<Value> Reader::read_maybe() {
  Value found = TRY(read_any());
  return is_held_by_scripts(found) ? Result<Value>(found) : fail(kMisplaced);
}

inline Result<Value> Reader::read_value() {
  Value found = TRY(read_maybe());
  return found.is_empty() ? fail("a value is missing") : Result<Value>(found);
}

Result<Value> Reader::read_tagged(uint64_t tag) {
  if (tag < std::size(kSingletons)) return kSingletons[tag];
  switch (tag <= UINT8_MAX ? static_cast<Tag>(tag) : Tag::Empty) {
    case Tag::WideInteger:
      return make_int(vm_, unfold(next_number()));
    case Tag::Real: {
      Value small = Value::try_small_float(real(0));
      return small.is_small_float() ? Result<Value>(small) : fail("a float is out of range");
    }
    case Tag::EmptyTuple:
      return Tuple::empty();
    case Tag::Address:
      if (purpose_ == Purpose::Fork) return Value::from_bits(next_number());
      [[fallthrough]];
    case Tag::Empty:
      return fail("a tag is unknown");
    case Tag::Numbered:
      return enlist(read_numbered());
    default:
      return enlist(read_head(static_cast<Tag>(tag)));
  }
}

Result<Object*> Reader::read_numbered() {
  auto serial = static_cast<uint32_t>(number(0, UINT32_MAX));
  uint64_t token = next_number();
  uint64_t rest = token >> kTokenBits;
  auto kind = static_cast<Token>(token & ((1U << kTokenBits) - 1));
  if (kind != Token::Text && (kind != Token::Tag || rest > UINT8_MAX)) return fail(kMisplaced);
  Object* made = TRY(kind == Token::Text ? Result<Object*>(read_str(rest))
                                         : read_head(static_cast<Tag>(rest)));
  if (Str* shared = Value(made).as<Str>(); shared != nullptr && shared->frozen()) {
    Str* own = TRY(Str::allocate(vm_, shared->size, shared->length));
    std::ranges::copy(shared->view(), own->writable());
    made = own;
  }
  if (!made->frozen()) made->serial = serial;
  return made;
}

inline Result<Object*> Reader::enlist(Result<Object*> object) {
  if (!object.ok() || !objects_.push(object.take()).ok()) return fail(kMisplaced);
  return object;
}

Result<Object*> Reader::add_shell(Object* object, uint32_t count) {
  TRY(shells_.push({object, count, object->kind}));
  return object;
}

template <class T>
Result<Object*> Reader::make_shell(uint32_t count, size_t extra_bytes) {
  return add_shell(TRY(vm_.make<T>(extra_bytes)), count);
}

Result<Object*> Reader::read_head(Tag tag) {
  switch (tag) {
    case Tag::Named:
      return read_named();
    case Tag::NamedStr:
      return read_named_str();
    case Tag::Float: {
      Float* made = TRY(vm_.make<Float>());
      made->value = real(0);
      return made;
    }
    case Tag::BigInt:
      return read_big_int();
    case Tag::Bytes:
      return Bytes::make(vm_, text());
    case Tag::SharedStr:
    case Tag::SharedBytes:
      return read_shared_text(tag == Tag::SharedStr ? Kind::Str : Kind::Bytes);
    case Tag::Tuple:
      return add_shell(TRY(Tuple::allocate(vm_, count())), 0);
    case Tag::Instance: {
      auto slots = static_cast<uint32_t>(number(0, kInDicts));
      if (slots != kInDicts && slots > Shape::kMostAttributes)
        return fail("an instance is too large");
      size_t capacity = slots == kInDicts ? 2 : (slots + 1U) & ~1U;
      Object* made = TRY(make_shell<Instance>(slots, capacity * sizeof(Value)));
      made->flags = static_cast<uint8_t>(capacity);
      return made;
    }
    case Tag::Type: {
      auto* made = static_cast<Type*>(TRY(make_shell<Type>()));
      TRY(made->make_shapes(vm_));
      return made;
    }
    case Tag::Function:
    case Tag::Generator: {
      auto slots = static_cast<uint32_t>(number(0, 2 * kMaxArgument));
      size_t extra = slots * sizeof(Value);
      return tag == Tag::Function ? make_shell<Function>(slots, extra)
                                  : make_shell<Generator>(slots, extra);
    }
    case Tag::Native:
      return read_native_head();
#define X(name)   \
  case Tag::name: \
    return make_shell<name>();
      CLOCHE_PLAIN_KINDS(X)
      X(List)
      X(Dict)
      X(Set)
      X(FrozenSet)
#undef X
    default:
      return fail("a tag is unknown");
  }
}

Result<Str*> Reader::read_str(uint64_t size) {
  std::string_view content = take(size);
  if (utf8::is_ascii(content)) return Str::make(vm_, content, content.size());
  return utf8::is_valid(content) ? Str::make(vm_, content) : fail(kBadText);
}

Result<Object*> Reader::read_big_int() {
  bool negative = number(0, 1) != 0;
  std::string_view magnitude = text();
  Vec<uint32_t, 8> limbs(vm_.meter());
  TRY(limbs.append(magnitude.size() / sizeof(uint32_t) + 1, 0));
  std::ranges::copy(magnitude, reinterpret_cast<char*>(limbs.data()));
  Value made = TRY(make_int(vm_, negative, limbs.span()));
  return made.is_object() ? Result<Object*>(made.object()) : fail("a big int is small");
}

// Another's prefix, or what that grew into, or the first of its storage.
Result<Object*> Reader::read_shared_text(Kind kind) {
  auto after = static_cast<size_t>(number(0, objects_.size()));
  auto size = static_cast<size_t>(number(0, Chars::kMaxSize));
  const Chars* longest = nullptr;
  if (after != 0) {
    if (objects_[after - 1]->kind != kind) return fail(kMisplaced);
    longest = static_cast<Chars*>(objects_[after - 1]);
    if (longest->shared_storage() == nullptr) return fail(kMisplaced);
  }
  if (longest != nullptr && size <= longest->size) {
    if (kind == Kind::Str && !utf8::is_boundary(longest->view(), size)) return fail(kBadText);
    return shared_prefix(vm_, *longest, size);
  }
  std::string_view rest = take(size - (longest != nullptr ? longest->size : 0));
  if (kind == Kind::Str && !utf8::is_valid(rest)) return fail(kBadText);
  if (longest == nullptr) return make_shared_text(vm_, kind, rest);
  if (kind == Kind::Bytes)
    return Bytes::concat(vm_, *static_cast<const Bytes*>(longest), *TRY(Bytes::make(vm_, rest)));
  return Str::concat(vm_, *static_cast<const Str*>(longest), *TRY(Str::make(vm_, rest)));
}

Result<Object*> Reader::read_named() {
  std::string_view name = text();
  Object* found = TRY(find_named(vm_, name));
  if (found == nullptr) return fail_to_find(name);
  TRY(vm_.keep_serial(*found, static_cast<uint32_t>(number(0, UINT32_MAX))));
  return found;
}

// The library tells its constants apart with `is`. One whose text has changed is no longer that
// one.
Result<Object*> Reader::read_named_str() {
  std::string_view name = text();
  Str* constant = name.empty() ? nullptr : Value(TRY(find_named(vm_, name))).as<Str>();
  Str* saved = TRY(read_str(next_number()));
  if (constant != nullptr && constant->same_text(*saved)) return constant;
  TRY(vm_.charge_bytes(saved->size));
  if (!saved->frozen()) saved->serial = serial_of_text(saved->hash());
  return saved;
}

Result<Object*> Reader::read_native_head() {
  auto position = static_cast<size_t>(number(0, types_.size()));
  if (position == types_.size()) {
    std::string_view name = text();
    const TypeSpec* found = find_type(name);
    if (found == nullptr || found->layout.archive == nullptr) return fail_to_find(name);
    TRY(types_.push(found));
  }
  const TypeSpec& spec = *types_[position];
  Object* made = vm_.heap().allocate(Kind::Native, spec.layout.size);
  if (made == nullptr) return Failure{};
  std::memset(static_cast<void*>(made + 1), 0, spec.layout.size - sizeof(Object));
  static_cast<Native*>(made)->spec = &spec;
  return add_shell(made, 0);
}

// --- Bodies ---

Status Reader::read_body(const Shell& shell) {
  Object& object = *shell.object;
  switch (shell.kind) {
    case Kind::Tuple:
      return read_values(static_cast<Tuple&>(object).items());
    case Kind::List: {
      Buffer<Value>& items = static_cast<List&>(object).items;
      TRY(items.fill_with_zeros(vm_, count(), sizeof(Value)));
      return read_values(items.span());
    }
    case Kind::Dict:
      return read_dict(static_cast<Dict&>(object));
    case Kind::Set:
    case Kind::FrozenSet:
      return read_set(static_cast<AnySet&>(object));
    case Kind::Instance:
      return read_instance(static_cast<Instance&>(object), shell.count);
    case Kind::Function:
      static_cast<Function&>(object).fixed_fields(*this);
      TRY(read_values(
          {reinterpret_cast<Value*>(static_cast<Function*>(&object) + 1), shell.count}));
      break;
    case Kind::Generator: {
      auto& generator = static_cast<Generator&>(object);
      generator.fixed_fields(*this);
      if (generator.saved > shell.count) return fail("a generator is too large");
      (*this)(maybe(std::span(generator.slots(), generator.saved)));
      break;
    }
    case Kind::Native:
      static_cast<Native&>(object).spec->layout.archive(static_cast<Native&>(object), *this);
      break;
#define X(name)                               \
  case Kind::name:                            \
    static_cast<name&>(object).fields(*this); \
    break;
      CLOCHE_PLAIN_KINDS(X)
      X(Type)
#undef X
    default:
      CLOCHE_CHECK(false);
  }
  return to_check_.push(shell);
}

Status Reader::read_values(std::span<Value> values) {
  for (Value& value : values) value = TRY(read_value());
  return {};
}

inline Result<int64_t> Reader::read_hash(Value key) {
  if (key.is_small_int()) return hash_int(key.as_small_int());
  const Str* name = key.as<Str>();
  if (name == nullptr) return unfold(next_number());
  if (name->known_hash == 0) TRY(vm_.charge_bytes(name->size));
  return name->hash();
}

Status Reader::read_dict(Dict& dict) {
  uint32_t used = count();
  TRY(dict.prepare(vm_, used + number(0, UINT32_MAX)));
  for (uint32_t left = used; left > 0; --left) {
    Dict::Entry entry{TRY(read_maybe()), {}, 0};
    if (entry.live()) {
      entry.hash = TRY(read_hash(entry.key));
      entry.value = TRY(read_value());
    } else if (left == 1) {
      return fail("a dict ends in a removed entry");
    }
    TRY(dict.restore(vm_, entry));
  }
  return {};
}

Status Reader::read_set(AnySet& set) {
  TRY(set.table.fill_with_zeros(vm_, count(), sizeof(AnySet::Entry)));
  (*this)(set.finger);
  for (AnySet::Entry& entry : set.table) {
    entry.key = TRY(read_maybe());
    entry.hash = entry.live() ? TRY(read_hash(entry.key)) : -static_cast<int64_t>(number(0, 1));
    if (entry.live()) ++set.used;
    if (entry.live() || entry.hash != 0) ++set.filled;
  }
  // Every probe relies on meeting an unused entry.
  size_t size = set.table.size();
  if (size == 0 || (size >= 8 && std::has_single_bit(size) && set.filled < size - size / 4))
    return {};
  return fail("a set's table is unsound");
}

Status Reader::read_instance(Instance& instance, uint32_t count) {
  Type& type = *TRY(read_object<Type>());
  instance.shape = type.root_shape;
  instance.slots = reinterpret_cast<Value*>(&instance + 1);
  instance.payload = TRY(read_any());
  if (instance.payload.is<Code>()) return fail(kMisplaced);
  if (count == kInDicts) {
    for (Value& table : std::span(instance.slots, 2)) table = TRY(read_object<Dict>());
    instance.shape = type.dictionary_shape;
    return {};
  }
  for (; count > 0; --count) {
    const Str& name = *TRY(read_object<Str>());
    TRY(vm_.charge(instance.shape->count + name.size / Meter::kBytesPerStep));
    TRY(instance.set(vm_, name, TRY(read_value())));
  }
  return {};
}

}  // namespace cloche::snapshot
