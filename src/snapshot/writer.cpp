#include "snapshot/writer.h"

#include <algorithm>

#include "snapshot/names.h"
#include "vm/number.h"

namespace cloche::snapshot {
namespace {

bool is_chars(const Object& object) {
  return object.kind == Kind::Str || object.kind == Kind::Bytes;
}

bool has_body(const Object& object) {
  return !is_chars(object) && object.kind != Kind::Float && object.kind != Kind::BigInt;
}

}  // namespace

Writer::~Writer() {
  for (const Saved& saved : saved_) {
    if (saved.object->frozen()) continue;
    saved.object->mark = Mark::None;
    saved.object->serial = saved.serial;
  }
}

void Writer::text(std::string_view bytes) {
  count(bytes.size());
  (void)out_.add(bytes);
}

Status Writer::finish() {
  for (current_ = 0; current_ < saved_.size() && meter_.stopped() == Stop::None; ++current_) {
    if (saved_[current_].has_body) write_body(*saved_[current_].object);
  }
  if (meter_.stopped() != Stop::None) return Failure{};
  return {};
}

bool Writer::has_met(const TypeSpec& spec) const { return std::ranges::count(types_, &spec) != 0; }

// --- Fields ---

uint64_t Writer::number(uint64_t known, uint64_t) {
  count(known);
  return known;
}

double Writer::real(double known) {
  static_assert(std::endian::native == std::endian::little);
  (void)out_.add({reinterpret_cast<const char*>(&known), sizeof known});
  return known;
}

Value Writer::value(Value known, Presence) {
  write(known);
  return known;
}

// Only a frame has a field of the type Function, and its position is in that very code.
Object* Writer::object(const Object* known, IsFit, Presence) {
  auto* found = const_cast<Object*>(known);
  if (Value(known).is<Function>() && known->frozen()) {
    (void)write_frozen(*found, true);
  } else {
    write(known);
  }
  return found;
}

void Writer::size(BufferStorage& buffer, size_t) { count(buffer.size()); }

void Writer::bytes(std::span<char> content) { (void)out_.append(content); }

// --- Values and heads ---

void Writer::refer_to(uint32_t position) {
  if (notes_references_) [[unlikely]]
    (void)references_.push({position, current_});
  token(Token::Reference, position);
}

Result<uint32_t> Writer::enlist(Object& object, bool has_body) {
  if (saved_.size() == kRoots) return meter_.stop(Stop::Memory);
  auto position = static_cast<uint32_t>(saved_.size());
  if (notes_references_) [[unlikely]]
    TRY(references_.push({position, current_}));
  TRY(saved_.push({&object, object.serial, has_body, false}));
  return position;
}

void Writer::write(Value value) {
  if (!value.is_object()) return write_immediate(value);
  Object& object = *value.object();
  if (object.mark == Mark::Reached) return refer_to(object.serial);
  if (object.frozen()) return (void)write_frozen(object, false);
  Result<uint32_t> position = enlist(object, has_body(object));
  if (!position.ok()) return;
  object.mark = Mark::Reached;
  write_head(object, std::exchange(object.serial, position.take()));
}

void Writer::write_immediate(Value value) {
  if (value.is_small_int()) {
    uint64_t folded = fold(value.as_small_int());
    if (folded >> (64 - kTokenBits) == 0) return token(Token::Integer, folded);
    tag(Tag::WideInteger);
    count(folded);
  } else if (value.is_small_float()) {
    tag(Tag::Real);
    real(value.as_small_float());
  } else {
    tag(static_cast<Tag>(std::ranges::find(kSingletons, value) - kSingletons));
  }
}

Status Writer::write_frozen(Object& object, bool needs_code) {
  if (purpose_ == Purpose::Fork) {
    tag(Tag::Address);
    count(reinterpret_cast<uintptr_t>(&object));
    return {};
  }
  if (&object == Tuple::empty()) {
    tag(Tag::EmptyTuple);
    return {};
  }
  // One function may be there twice: by name, and as a copy for its frames.
  uint32_t* position = TRY(frozen_.at(reinterpret_cast<char*>(&object) + (needs_code ? 1 : 0)));
  if (*position != AddressMap::kAbsent) {
    refer_to(*position);
    return {};
  }
  if (!std::exchange(has_indexed_, true)) index_library();
  std::string_view name = needs_code ? std::string_view() : name_of(object);
  *position = TRY(enlist(object, name.empty() && has_body(object)));
  if (name.empty()) {
    // The shortest strings are loaded as the constants that they are.
    bool is_constant = object.kind == Kind::Str && static_cast<Str&>(object).size <= 1;
    bool has_id = !needs_code && !is_constant && object.kind != Kind::Code;
    write_head(object, has_id ? vm_.serial_of(object) : 0);
  } else if (const Str* constant = Value(&object).as<Str>()) {
    write_library_str(name, *constant);
  } else {
    tag(Tag::Named);
    text(name);
    count(vm_.serial_of(object));
  }
  return {};
}

void Writer::write_library_str(std::string_view name, const Str& constant) {
  tag(Tag::NamedStr);
  text(name);
  text(constant.view());
}

// A head says enough to allocate the object.
void Writer::write_head(Object& object, uint32_t serial) {
  if (serial != 0) {
    const Str* copy = Value(&object).as<Str>();
    if (copy != nullptr && copy->shared_storage() == nullptr &&
        serial == serial_of_text(copy->known_hash)) {
      return write_library_str({}, *copy);
    }
    tag(Tag::Numbered);
    count(serial);
  }
  switch (object.kind) {
    case Kind::Str:
    case Kind::Bytes:
      return (void)write_chars(static_cast<Chars&>(object));
    case Kind::Float:
      tag(Tag::Float);
      return (void)real(static_cast<Float&>(object).value);
    case Kind::BigInt: {
      const auto& big = static_cast<BigInt&>(object);
      tag(Tag::BigInt);
      count(big.negative ? 1 : 0);
      return text({reinterpret_cast<const char*>(big.limbs().data()), big.limbs().size_bytes()});
    }
    case Kind::Tuple:
      tag(Tag::Tuple);
      return count(static_cast<Tuple&>(object).size);
    case Kind::Instance: {
      const Shape& shape = *static_cast<Instance&>(object).shape;
      tag(Tag::Instance);
      return count(shape.is_dictionary() ? kInDicts : shape.count);
    }
    case Kind::Function:
      tag(Tag::Function);
      return count(static_cast<Function&>(object).cells().size());
    case Kind::Generator:
      tag(Tag::Generator);
      return count(static_cast<Generator&>(object).function->code->frame_size());
    case Kind::Native:
      return write_native_head(static_cast<Native&>(object));
    case Kind::Type:
      // A builtin type has a name, unless it lacks its unexported() row.
      CLOCHE_CHECK(static_cast<Type&>(object).spec == nullptr);
      return tag(Tag::Type);
#define X(name)    \
  case Kind::name: \
    return tag(Tag::name);
      CLOCHE_PLAIN_KINDS(X)
      X(List)
      X(Dict)
      X(Set)
      X(FrozenSet)
#undef X
    case Kind::Free:
    case Kind::Blob:
    case Kind::CodeState:
    case Kind::Builtin:
    case Kind::Shape:
      CLOCHE_CHECK(false);
  }
}

// The strings that `s += piece` leaves behind share their bytes, and must do so here too, or else
// a snapshot could be far larger than the memory limit.
Status Writer::write_chars(const Chars& chars) {
  bool is_str = chars.kind == Kind::Str;
  const Blob* storage = chars.shared_storage();
  if (storage == nullptr && is_str) {
    token(Token::Text, chars.size);
    return out_.add(chars.view());
  }
  if (storage == nullptr) {
    tag(Tag::Bytes);
    text(chars.view());
    return {};
  }
  uint32_t& longest = *TRY(longest_.at(storage));
  bool is_first = longest == AddressMap::kAbsent;
  uint32_t known = is_first ? 0 : static_cast<Chars*>(saved_[longest].object)->size;
  tag(is_str ? Tag::SharedStr : Tag::SharedBytes);
  count(is_first ? 0 : longest + uint64_t{1});
  count(chars.size);
  if (chars.size <= known) return {};
  longest = static_cast<uint32_t>(saved_.size() - 1);
  return out_.add(chars.view().substr(known));
}

void Writer::write_native_head(const Native& native) {
  auto position = static_cast<size_t>(std::ranges::find(types_, native.spec) - types_.begin());
  tag(Tag::Native);
  count(position);
  if (position < types_.size()) return;
  (void)types_.push(native.spec);
  std::string_view name = type_name(*native.spec);
  CLOCHE_CHECK(!name.empty());
  text(name);
}

// --- Bodies ---

void Writer::write_body(Object& object) {
  switch (object.kind) {
    case Kind::Tuple:
      for (Value item : static_cast<Tuple&>(object).items()) write(item);
      return;
    case Kind::List:
      count(static_cast<List&>(object).items.size());
      for (Value item : static_cast<List&>(object).items) write(item);
      return;
    case Kind::Dict:
      return write_dict(static_cast<Dict&>(object));
    case Kind::Set:
    case Kind::FrozenSet:
      return write_set(static_cast<AnySet&>(object));
    case Kind::Instance:
      return write_instance(static_cast<Instance&>(object));
    case Kind::Native:
      return static_cast<Native&>(object).spec->layout.archive(static_cast<Native&>(object), *this);
#define X(name)    \
  case Kind::name: \
    return static_cast<name&>(object).fields(*this);
      CLOCHE_PLAIN_KINDS(X)
      X(Type)
      X(Function)
      X(Generator)
#undef X
    default:
      CLOCHE_CHECK(false);
  }
}

// Hashing any other key might take guest code.
void Writer::write_key(Value key, int64_t hash) {
  write(key);
  if (!key.is_small_int() && !key.is<Str>()) count(fold(hash));
}

// Removed entries keep their places, since iterators count them.
void Writer::write_dict(const Dict& dict) {
  count(dict.entries().size());
  count(dict.room());
  for (const Dict::Entry& entry : dict.entries()) {
    if (!entry.live()) {
      tag(Tag::Empty);
      continue;
    }
    write_key(entry.key, entry.hash);
    write(entry.value);
  }
}

// The whole table, since the order of a set's items, now and later, follows from it.
void Writer::write_set(const AnySet& set) {
  count(set.table.size());
  count(set.finger);
  for (const AnySet::Entry& entry : set.table) {
    if (entry.live()) {
      write_key(entry.key, entry.hash);
    } else {
      tag(Tag::Empty);
      count(entry.hash == 0 ? 0 : 1);
    }
  }
}

void Writer::write_instance(const Instance& instance) {
  const Shape& shape = *instance.shape;
  write(shape.type);
  write(instance.payload);
  const Str* names[Shape::kMostAttributes];
  for (const Shape* at = &shape; at->name != nullptr; at = at->parent)
    names[at->count - 1] = at->name;
  for (uint32_t slot = 0; slot < shape.count; ++slot) {
    if (!shape.is_dictionary()) write(names[slot]);
    write(instance.slots[slot]);
  }
}

// --- Who holds what ---

Status Writer::find_holders(IsFit is_sought, const Object* barrier) {
  std::ranges::sort(references_, {}, &Reference::to);
  Vec<uint32_t> pending(meter_);
  auto reach = [&](uint32_t position) {
    bool is_new = position != kRoots && saved_[position].object != barrier &&
                  !std::exchange(saved_[position].is_holder, true);
    return is_new ? pending.push(position) : Status{};
  };
  for (uint32_t position = 0; position < saved_.size(); ++position) {
    if (is_sought(*saved_[position].object)) TRY(reach(position));
  }
  while (!pending.empty()) {
    for (Reference reference :
         std::ranges::equal_range(references_, pending.pop(), {}, &Reference::to)) {
      TRY(reach(reference.from));
    }
  }
  return {};
}

bool Writer::is_holder(Value value) const {
  return value.is_object() && value.object()->mark == Mark::Reached &&
         saved_[value.object()->serial].is_holder;
}

}  // namespace cloche::snapshot
