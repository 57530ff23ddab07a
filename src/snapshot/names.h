// The names by which a snapshot refers to the library, and which every later release must know.
//
// A name is a module's, or a colon and a builtin type's, and then a colon before each attribute on
// the way: "json:loads", "asyncio._tasks:Task:cancel", ":list:append". A step that is no attribute
// is in angle brackets: "json:<globals>".
#pragma once

#include <functional>
#include <string_view>

#include "vm/vm.h"

namespace cloche::snapshot {

// Empty for a type that no table lists.
std::string_view type_name(const TypeSpec& spec);
const TypeSpec* find_type(std::string_view name);

// Learns the names of all that this process has built so far.
void index_library();
// The name of a frozen object that has been indexed. It is empty for one that is no attribute of
// anything, and for bytes, patterns, big ints and code: those are saved as copies.
std::string_view name_of(const Object& frozen);
// Builds the module if need be. Null when the library has no such object.
Result<Object*> find_named(Vm& vm, std::string_view name);

// Calls `visit` with every name that find_named() must know in later releases, those of all
// modules' and classes' attributes included. Builds the whole library.
Status for_each_name(Vm& vm, const std::function<void(std::string_view, Value)>& visit);

}  // namespace cloche::snapshot
