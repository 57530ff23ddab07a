find_package(doctest REQUIRED)

if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CLOCHE_HAS_FAT_LTO)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  add_link_options(-fno-lto)
endif()

# The engine's classes have no type information, which UBSan would take for corruption.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE cloche::cloche doctest::doctest)
add_test(NAME unit COMMAND unit_tests)

add_executable(language_tests runner/main.cpp)
target_link_libraries(language_tests PRIVATE cloche::cloche)
add_test(NAME language COMMAND language_tests ${CMAKE_CURRENT_SOURCE_DIR}/language)
add_test(NAME language_collecting_always
  COMMAND language_tests --collect-always ${CMAKE_CURRENT_SOURCE_DIR}/language)
foreach(mode dumping forking)
  add_test(NAME language_${mode} COMMAND language_tests --${mode} ${CMAKE_CURRENT_SOURCE_DIR}/language)
endforeach()
add_test(NAME language_in_parallel
  COMMAND language_tests --in-parallel ${CMAKE_CURRENT_SOURCE_DIR}/language)

add_executable(snapshot_tests snapshots/main.cpp)
target_link_libraries(snapshot_tests PRIVATE cloche::cloche)
add_test(NAME stored_snapshots COMMAND snapshot_tests finish ${CMAKE_CURRENT_SOURCE_DIR}/snapshots)
add_test(NAME damaged_snapshots
  COMMAND snapshot_tests damage ${CMAKE_CURRENT_SOURCE_DIR}/snapshots 41)

add_executable(comparison_server comparison/server.cpp)
target_link_libraries(comparison_server PRIVATE cloche::cloche)

if(CLOCHE_BUILD_C)
  add_subdirectory(c)
endif()

# An instrumented library needs flags that a user's program does not have.
if(CLOCHE_INSTALL AND CLOCHE_BUILD_C AND NOT CLOCHE_SANITIZE AND NOT CLOCHE_BUILD_FUZZERS)
  add_test(NAME installed COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/installed -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/installed.cmake)
endif()

# They need seccomp and a linker that can wrap malloc.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(sweeps)
endif()
