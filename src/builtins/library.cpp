#include "builtins/library.h"

#include "vm/binder.h"

namespace cloche {

#define X(spec) extern const ModuleSpec spec;
#include "builtins/modules/modules.def"
#undef X

#define X(members) extern const Members members;
#include "builtins/functions/builtins.def"
#undef X

// The Python files, embedded by cmake/embed_sources.cmake.
extern const std::span<const ModuleSpec> kSourceModules;

namespace {

constexpr Member kBuiltins[] = {
    exported(kObjectType),       exported(kTypeType),     exported(kBoolType),
    exported(kIntType),          exported(kFloatType),    exported(kStrType),
    exported(kBytesType),        exported(kTupleType),    exported(kListType),
    exported(kDictType),         exported(kSetType),      exported(kFrozenSetType),
    exported(kSliceType),        exported(kPropertyType), exported(kClassMethodType),
    exported(kStaticMethodType), exported(kSuperType),
#define X(members) include(members),
#include "builtins/functions/builtins.def"
#undef X
};

constexpr const ModuleSpec* kNativeModules[] = {
#define X(spec) &(spec),
#include "builtins/modules/modules.def"
#undef X
};

constexpr const TypeSpec* kCoreTypes[] = {
#define X(name) &k##name##Type,
    CLOCHE_CORE_TYPES(X)
#undef X
};

constexpr Library kLibrary{kCoreTypes, kExceptionTypes, kNativeModules, &kSourceModules};

}  // namespace

constinit const ModuleSpec kBuiltinsModule{.name = "builtins", .members = kBuiltins};

const Library& builtin_library() { return kLibrary; }

}  // namespace cloche
