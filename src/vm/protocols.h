// Python's operations on any value.
//
// One that gives an Outcome does the whole job, and may defer to guest code: return it as it is.
// One that gives a Result is for use inside a builtin. It runs no guest code, and fails with
// Vm::needs_guest() or Vm::needs_conversion() where it would have to.
#pragma once

#include "vm/number.h"
#include "vm/set.h"
#include "vm/vm.h"

namespace cloche {

// --- Calls ---

// Calls a Builtin, or a Method over one, at once; defers to anything else. The last
// `names->size` arguments are keywords.
Outcome call(Vm& vm, Value callee, Values arguments, const Tuple* names = nullptr);
// Calls `method`, found on the type of `self`, as a method of `self`.
Outcome call_special(Vm& vm, Value method, Value self, std::initializer_list<Value> arguments = {});
bool is_callable(Vm& vm, Value value);

// --- Operators ---

Outcome binary(Vm& vm, BinaryOp op, Value left, Value right, bool in_place = false);
// `slot` is Negate, Positive or Invert.
Outcome unary(Vm& vm, Slot slot, Value operand);
Outcome compare(Vm& vm, Comparison op, Value left, Value right);
// Gives True or False.
Outcome to_bool(Vm& vm, Value value);

Result<bool> truth(Vm& vm, Value value);
// `left is right or left == right`, as containers compare their items.
Result<bool> equal(Vm& vm, Value left, Value right);
// The truth of compare().
Result<bool> holds(Vm& vm, Comparison op, Value left, Value right);
// As lists and tuples compare.
Result<bool> compare_items(Vm& vm, Comparison op, Values left, Values right);
// Whether `op` holds for operands whose three-way comparison gave `order`.
bool satisfies(Comparison op, int order);

// --- Hashing ---

Outcome to_hash(Vm& vm, Value value);
Result<int64_t> hash(Vm& vm, Value value);
// As a tuple hashes.
Result<int64_t> hash_items(Vm& vm, Values items);
// What id() gives, and what object.__hash__ does.
Result<Value> identity(Vm& vm, Value value);
int64_t hash_identity(Vm& vm, Value value);

// --- Text ---

// These give a str.
Outcome to_repr(Vm& vm, Value value);
Outcome to_str(Vm& vm, Value value);
Outcome to_formatted(Vm& vm, Value value, const Str& spec);

Status write_repr(Vm& vm, Text& out, Value value);
Status write_str(Vm& vm, Text& out, Value value);
// As object.__repr__ does: <module.Name object at 0x...>
Status write_default_repr(Vm& vm, Text& out, Value value);
// "0x...", from the serial number.
Status write_address(Vm& vm, Text& out, Value value);

// --- Numbers ---

// An exact int, through __index__. Asks for a conversion of `value` where that is guest code.
Result<Value> to_index(Vm& vm, Value value);
// The same, raising OverflowError past 64 bits, or clamping.
Result<int64_t> to_int64(Vm& vm, Value value);
Result<int64_t> to_clamped_int64(Vm& vm, Value value);
// A subscript or a count, which raises `overflow` beyond 64 bits.
Result<int64_t> to_position(Vm& vm, Value value, Exc overflow = Exc::IndexError);
// Raises OverflowError past 32 bits, where CPython takes a C int.
Status require_int32(Vm& vm, int64_t number);
bool has_index(Vm& vm, Value value);
// A real number, through __float__ or __index__. Asks for a conversion likewise.
Result<double> to_double(Vm& vm, Value value);
// The contents of a bytes, bytearray or the like, or of an instance of a subclass.
bool get_bytes(Value value, std::string_view& bytes);

// --- Containers ---

Outcome length(Vm& vm, Value value);
Outcome get_item(Vm& vm, Value object, Value key);
Outcome set_item(Vm& vm, Value object, Value key, Value value);
Outcome delete_item(Vm& vm, Value object, Value key);
// Gives True or False.
Outcome contains(Vm& vm, Value container, Value item);
// The position of `index` in a sequence of `size`, counted from the end when negative.
// Raises IndexError, "`what` out of range".
Result<size_t> wrap_index(Vm& vm, int64_t index, size_t size, std::string_view what);

// --- Iteration ---
//
// A *source* is an iterator that the dispatch loop can step: a native iterator or a Generator.

// iter(value)
Outcome get_iterator(Vm& vm, Value value);
// next(iterator, fallback); `fallback` may be MISSING.
Outcome next_item(Vm& vm, Value iterator, Value fallback);
// A source over `iterable`. Asks for a conversion of `iterable` where that needs guest code.
Result<Value> iterate(Vm& vm, Value iterable);
bool is_native_iterator(Value value);
// The next item of a native iterator, or an empty value at its end. Charges a step.
Result<Value> next_native(Vm& vm, Value iterator);
// `iterable` itself if it is exactly a list or tuple, or else a new list of its items. Asks for a
// conversion of `iterable`, with no item taken, where that needs guest code.
Result<Value> drain(Vm& vm, Value iterable);
// The items of what drain() gave.
Values items_of(Value sequence);

// Calls the generator function `function`, which has only positional parameters and no closure, for
// an iterator that passes as a `type`, as map objects do. StopIteration ends it. After any other
// exception it starts again from its first line with its variables as they were.
Result<Value> start_adapter(Vm& vm, const TypeSpec& type, const LibraryName& function,
                            std::initializer_list<Value> arguments);

// --- Attributes ---

Outcome get_attribute(Vm& vm, Value object, const Str& name);
// getattr(object, name, fallback)
Outcome get_attribute_or(Vm& vm, Value object, const Str& name, Value fallback);
// Deletes when `value` is MISSING.
Outcome set_attribute(Vm& vm, Value object, const Str& name, Value value);
// The same without the hooks of the object's class: __getattribute__, __setattr__ and __delattr__
// of object, type, module and super alike.
Outcome get_plain_attribute(Vm& vm, Value object, const Str& name);
Outcome set_plain_attribute(Vm& vm, Value object, const Str& name, Value value);
// descriptor.__get__(instance, owner), or `descriptor` if it is none. `instance` is empty for a
// look-up on the class.
Outcome bind_descriptor(Vm& vm, Value descriptor, Value instance, Type& owner);
// Writes a class's own dict, or deletes from it with MISSING, and keeps the caches true.
Status set_class_attribute(Vm& vm, Type& type, const Str& name, Value value);

// --- Modules ---

// Raises ModuleNotFoundError. What the running frame may import depends on whose code it is.
Result<Module*> import_module(Vm& vm, std::string_view name);

// --- The running script ---

struct FrameView {
  const Code* code = nullptr;  // null when there is no such frame
  Values locals;               // as Code::local_names; each may be empty, or a Cell
  uint32_t line = 0;
};
// The innermost frame that is not the library's, after skipping `skip` of them.
FrameView guest_frame(Vm& vm, size_t skip = 0);

}  // namespace cloche
