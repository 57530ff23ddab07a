# Two modules, with no JavaScript of Emscripten's around them: the C API, and Unicode tables.
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
add_compile_options(-fno-exceptions -fno-rtti -Wall -Wextra)
add_link_options(--no-entry -Wno-version-check -sSTANDALONE_WASM -sFILESYSTEM=0)

add_executable(cloche_unicode ${PROJECT_SOURCE_DIR}/src/split_unicode/answers.cpp)
set_target_properties(cloche_unicode PROPERTIES OUTPUT_NAME unicode)
target_link_libraries(cloche_unicode PRIVATE cloche_support)
target_link_options(cloche_unicode PRIVATE -sINITIAL_HEAP=0)

add_executable(cloche_wasm host.cpp no_unicode_groups.cpp
  ${PROJECT_SOURCE_DIR}/src/split_unicode/questions.cpp)
add_dependencies(cloche_wasm cloche_unicode)
set_target_properties(cloche_wasm PROPERTIES OUTPUT_NAME cloche)
target_compile_definitions(cloche_c PUBLIC "CLOCHE_API=__attribute__((used,visibility(\"default\")))")
target_link_libraries(cloche_wasm PRIVATE cloche::c cloche_support cloche_re2)
target_link_options(cloche_wasm PRIVATE -sEXPORTED_FUNCTIONS=_malloc,_free
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_HEAP=4MB -sSTACK_SIZE=1MB
  # With the stack below the data, overflowing it traps.
  LINKER:--stack-first
  # In order of name, functions lie beside their likes, and compress better. Asking for the map
  # keeps the names until then.
  --emit-symbol-map -sBINARYEN_EXTRA_PASSES=reorder-functions-by-name)

# Leaves out the parts of the libraries that the engine does not use and the linker cannot drop.
target_precompile_headers(cloche_re2 PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/quiet_logging.h)
target_compile_definitions(cloche_fmt INTERFACE FMT_STATIC_THOUSANDS_SEPARATOR=44
  FMT_USE_FLOAT=0 FMT_USE_LONG_DOUBLE=0 FMT_USE_FLOAT128=0 FMT_USE_INT128=0)

# Reading these headers is most of the time that a file takes to compile.
foreach(layer IN LISTS CLOCHE_LAYERS ITEMS cloche_re2)
  target_precompile_headers(${layer} PRIVATE <algorithm> <cmath> <span> <string> <vector>)
endforeach()
target_precompile_headers(cloche_re2 PRIVATE <map> <mutex> <unordered_map> <unordered_set>)
target_precompile_headers(cloche_builtins PRIVATE <vm/binder.h> <vm/protocols.h>)
