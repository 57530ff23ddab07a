file(GLOB sweep_sources CONFIGURE_DEPENDS *.cpp)
add_executable(sweep_tests ${sweep_sources}
  ${PROJECT_SOURCE_DIR}/bindings/python/native/worker/confinement.cpp)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests_folder)
target_compile_definitions(sweep_tests PRIVATE CLOCHE_TESTS_FOLDER="${tests_folder}")
target_link_options(sweep_tests PRIVATE LINKER:--wrap=malloc,--wrap=realloc)
target_link_libraries(sweep_tests PRIVATE cloche::cloche doctest::doctest)

foreach(suite builtins confinement isolation limits seccomp stops)
  add_test(NAME sweep_${suite} COMMAND sweep_tests --test-suite=${suite})
  # Work that the meter misses shows as a run that never ends.
  set_tests_properties(sweep_${suite} PROPERTIES TIMEOUT 1800)
endforeach()

list(TRANSFORM CLOCHE_LAYERS REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_test(NAME sweep_imports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DARCHIVES=${archives}"
  -P ${CMAKE_CURRENT_SOURCE_DIR}/check_imports.cmake)
