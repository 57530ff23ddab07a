# The engine's classes have no type information, which UBSan would take for corruption.
add_compile_options(-fno-rtti -Wall -Wextra -Wno-missing-field-initializers)

file(GLOB harness_sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_harness OBJECT ${harness_sources})
target_include_directories(fuzz_harness PUBLIC .)
target_link_libraries(fuzz_harness PUBLIC cloche::cloche)
target_link_options(fuzz_harness PUBLIC -fsanitize=fuzzer)
# Only the engine's own edges should make an input interesting.
target_compile_options(fuzz_harness PUBLIC -fno-sanitize-coverage=inline-8bit-counters,pc-table)

add_custom_target(fuzzers)
file(GLOB target_sources CONFIGURE_DEPENDS targets/*.cpp)
foreach(source IN LISTS target_sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
