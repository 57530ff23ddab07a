// Classes, their instances, and the descriptors that attribute look-up knows.
#pragma once

#include "vm/dict.h"
#include "vm/sequence.h"
#include "vm/slots.h"

namespace cloche {

struct Builtin;
struct Shape;
struct TypeSpec;

struct Type : Object {
  static constexpr Kind kKind = Kind::Type;

  // In `flags`: object.__new__ must be asked, since it may refuse.
  static constexpr uint8_t kIsAbstract = 1;

  Type* metatype;
  Str* name;
  Str* qualified_name;
  Tuple* bases;
  Tuple* mro;  // of Types, this one first
  Dict* dict;  // change it through set_class_attribute()
  // The builtin type that says how instances are stored: `object` for plain ones, `type` for a
  // metaclass, BaseException, or a type such as `list`, whose value an instance holds as its
  // payload.
  Type* layout;
  const TypeSpec* spec;        // null for a class made by a class statement
  const Builtin* constructor;  // of a builtin type that has one
  Shape* root_shape;
  Shape* dictionary_shape;
  bool instances_have_dict;
  uint8_t usual_attribute_count;

  // A class whose mro is itself and then `ancestors`. Its instances have a dict.
  static Result<Type*> make(Vm& vm, Type& metatype, Str& name, Tuple& bases, Values ancestors,
                            Dict& dict, Type& layout);

  // The part of make() that a loader needs too.
  Status make_shapes(Vm& vm);

  // The mro's classes, for a walk through them, which is metered if it may be long.
  Values search_order() const;
  bool inherits(const Type& other) const;
  // The first of that name along the mro, not bound. Empty when there is none.
  Value lookup(const Str& name) const;
  // The same for a special method, cached.
  inline Value slot(Vm& vm, Slot which) const;
  void fill_slots(Vm& vm) const;

  void fields(auto& visit) {
    visit(flags, metatype, name, qualified_name, bases, mro, dict, layout, instances_have_dict,
          cached(root_shape), cached(dictionary_shape));
  }

 private:
  Value find_slot(Vm& vm, Slot which) const;

  // Stale, and not traced, unless the type is frozen or `epoch_` is the Vm's.
  mutable uint64_t epoch_;
  mutable Value slots_[static_cast<size_t>(Slot::Count)];
};

Str* name_of(Slot slot);

// The attribute names of an instance, in the order they were set: `parent`'s and then `name`.
struct Shape : Object {
  static constexpr Kind kKind = Kind::Shape;

  // An instance that has more keeps them in dicts.
  static constexpr size_t kMostAttributes = 48;

  Type* type;
  Shape* parent;
  const Str* name;
  Shape* first_child;
  Shape* next_sibling;
  uint32_t count;

  // An instance with this shape keeps its attributes in two Dicts: __dict__, then __slots__.
  bool is_dictionary() const { return this == type->dictionary_shape; }
  // The slot that holds `wanted`, or -1.
  int slot_of(const Str& wanted) const;

  void fields(auto& visit) { visit(type, parent, name, first_child, next_sibling, count); }
};

// An instance of a class statement's class, of `object`, or of an exception class.
struct Instance : Object {
  static constexpr Kind kKind = Kind::Instance;

  Shape* shape;
  Value payload;  // the builtin value inside an instance of a subclass of a builtin; or empty
  Value* slots;

  static Result<Instance*> make(Vm& vm, Type& type, Value payload = {});

  Type& type() const { return *shape->type; }
  size_t capacity() const { return flags; }

  // The instance's own attributes, with no descriptors or hooks. get() is empty when absent.
  Value get(const Str& name) const;
  Status set(Vm& vm, const Str& name, Value value);
  Result<bool> remove(Vm& vm, const Str& name);
  // The live __dict__; the instance is slower from then on. A frozen one gives a copy.
  Result<Dict*> dict(Vm& vm);
  // Sets __dict__, or __class__ to a class of the same layout.
  Status replace_dict(Vm& vm, Dict& dict);
  Status replace_type(Vm& vm, Type& type);

  void fields(auto& visit) {
    visit(shape, payload, std::span(slots, shape->count));
    if (slots != reinterpret_cast<Value*>(this + 1)) visit(Blob::holding(slots));
  }

 private:
  Dict& table_for(const Str& name) const;
  Status make_room(Vm& vm, size_t count);
  Status become_dictionary(Vm& vm);
};

// The builtin value inside an instance of a subclass, or else `value` itself.
inline Value unwrap(Value value) {
  const Instance* instance = value.as<Instance>();
  return instance != nullptr && !instance->payload.is_empty() ? instance->payload : value;
}

struct Property : Object {
  static constexpr Kind kKind = Kind::Property;

  Value getter;  // each of these is None when absent
  Value setter;
  Value deleter;
  Value doc;
  Value name;

  void fields(auto& visit) { visit(getter, setter, deleter, doc, name); }
};

struct ClassMethod : Object {
  static constexpr Kind kKind = Kind::ClassMethod;

  Value function;

  void fields(auto& visit) { visit(function); }
};

struct StaticMethod : Object {
  static constexpr Kind kKind = Kind::StaticMethod;

  Value function;

  void fields(auto& visit) { visit(function); }
};

// One name of __slots__. Its value is an own attribute called `key`: the name after a '.'.
// Such attributes stay out of __dict__.
struct SlotMember : Object {
  static constexpr Kind kKind = Kind::SlotMember;

  Type* owner;
  Str* name;
  Str* key;

  void fields(auto& visit) { visit(owner, name, key); }
};

struct Super : Object {
  static constexpr Kind kKind = Kind::Super;

  Type* after;
  Value self;
  Type* self_type;  // whose mro is searched: `self` itself in a class method

  void fields(auto& visit) { visit(after, self, self_type); }
};

// A library module is frozen, and what a script assigns to it goes to a per-sandbox overlay.
struct Module : Object {
  static constexpr Kind kKind = Kind::Module;

  Str* name;
  Dict* dict;     // what scripts see
  Dict* globals;  // what the library sees: also the private names

  void fields(auto& visit) { visit(name, dict, globals); }
};

}  // namespace cloche
