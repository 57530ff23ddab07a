// Library objects that compiled code loads with LoadIntrinsic, out of a guest's reach. Syntax that
// is rare or mostly logic compiles to a call of one of them, which keeps the opcodes few.
#pragma once

#include <cstdint>

namespace cloche {

// X(name, "module.attribute")
#define CLOCHE_INTRINSICS(X)                                           \
  X(AssertionError, "builtins.AssertionError")                         \
  X(Repr, "builtins.repr")                                             \
  X(ImportModule, "_core.import_module")                               \
  X(ImportFrom, "_core.import_from")                                   \
  X(BuildClass, "_prelude.classes.build_class")                        \
  X(Str, "builtins.str")                                               \
  X(Ascii, "builtins.ascii")                                           \
  X(List, "builtins.list")                                             \
  X(Tuple, "builtins.tuple")                                           \
  X(Globals, "builtins.globals")                                       \
  X(StopAsyncIteration, "builtins.StopAsyncIteration")                 \
  X(PublicNames, "_core.public_names")                                 \
  X(CopyNames, "_prelude.syntax.copy_names")                           \
  X(DeleteName, "_prelude.syntax.delete_name")                         \
  X(ExtendList, "_syntax.extend_list")                                 \
  X(UpdateSet, "_prelude.syntax.update_set")                           \
  X(UpdateDict, "_syntax.update_dict")                                 \
  X(MergeKeywords, "_syntax.merge_keywords")                           \
  X(UnpackStarred, "_syntax.unpack_starred")                           \
  X(Set, "builtins.set")                                               \
  X(ContextMethods, "_syntax.context_methods")                         \
  X(ExitWithException, "_prelude.syntax.exit_with_exception")          \
  X(AsyncIterator, "_prelude.syntax.async_iterator")                   \
  X(AsyncNext, "_prelude.syntax.async_next")                           \
  X(MatchSequence, "_syntax.match_sequence")                           \
  X(MatchMapping, "_syntax.match_mapping")                             \
  X(MatchClass, "_syntax.match_class")                                 \
  X(SplitBegin, "_prelude.except_star.Splitter")                       \
  X(SplitMatch, "_prelude.except_star.split_match")                    \
  X(SplitCollect, "_prelude.except_star.split_collect")                \
  X(SplitEnd, "_prelude.except_star.split_end")                        \
  X(NewTypeParameter, "_prelude.type_parameters.new_type_parameter")   \
  X(NewTypeAlias, "_prelude.type_parameters.new_type_alias")           \
  X(BuildGenericClass, "_prelude.type_parameters.build_generic_class") \
  X(BuildTemplate, "_prelude.templates.build_template")                \
  X(RecordAnnotation, "_prelude.syntax.record_annotation")

enum class Intrinsic : uint8_t {
#define X(name, path) name,
  CLOCHE_INTRINSICS(X)
#undef X
};

}  // namespace cloche
