# One library for each folder of src/, linked to the layers that it may include.
function(cloche_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(cloche_${name} STATIC ${sources})
  target_include_directories(cloche_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  # Fused multiply-add would round differently from CPython.
  target_compile_options(cloche_${name} PRIVATE
    -fno-exceptions -fno-rtti -fno-strict-aliasing -ffp-contract=off
    -Wall -Wextra -Wno-missing-field-initializers)
  target_link_libraries(cloche_${name} PUBLIC ${ARGN})
  set(CLOCHE_LAYERS ${CLOCHE_LAYERS} cloche_${name} PARENT_SCOPE)
endfunction()

cloche_layer(support cloche_fmt)
cloche_layer(lexer cloche_support)
cloche_layer(parser cloche_lexer)
cloche_layer(compiler cloche_parser)
cloche_layer(regex cloche_support cloche_re2)
cloche_layer(vm cloche_compiler)
cloche_layer(builtins cloche_vm cloche_regex)

file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/builtins/*.py)
set(embedded_sources ${PROJECT_BINARY_DIR}/generated/source_modules.cpp)
set(library_root ${PROJECT_SOURCE_DIR}/src/builtins)
if(EMSCRIPTEN)
  # No earlier Python can read the library. Without one, the module is a little larger.
  find_package(Python 3.14 QUIET)
endif()
if(EMSCRIPTEN AND Python_FOUND)
  set(script ${PROJECT_SOURCE_DIR}/scripts/shrink_library.py)
  set(shrink COMMAND Python::Interpreter ${script} ${library_root} ${PROJECT_BINARY_DIR}/library)
  set(library_root ${PROJECT_BINARY_DIR}/library)
  list(APPEND python_sources ${script})
endif()
add_custom_command(OUTPUT ${embedded_sources} ${shrink}
  COMMAND ${CMAKE_COMMAND} -DROOT=${library_root} -DOUTPUT=${embedded_sources}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_sources.cmake
  DEPENDS ${python_sources} ${PROJECT_SOURCE_DIR}/cmake/embed_sources.cmake
  VERBATIM)
target_sources(cloche_builtins PRIVATE ${embedded_sources})

cloche_layer(snapshot cloche_builtins)
cloche_layer(embed cloche_snapshot)
target_include_directories(cloche_embed PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(cloche_embed INTERFACE cxx_std_20)
add_library(cloche::cloche ALIAS cloche_embed)

# Left to themselves, both compilers merge the loop's indirect jumps into one, which predicts badly,
# and vectorise copies that are a few values long.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(loop_options -fno-gcse -fno-crossjumping -fno-tree-vectorize -fno-tree-loop-distribute-patterns
    --param=max-goto-duplication-insns=32)
else()
  set(loop_options -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^(19|20)\\.")
    list(APPEND loop_options -mllvm=-tail-dup-pred-size=1000 -mllvm=-tail-dup-succ-size=1000)
  endif()
endif()
set_source_files_properties(src/vm/dispatch.cpp PROPERTIES COMPILE_OPTIONS "${loop_options};-fno-jump-tables;-fno-lto")
