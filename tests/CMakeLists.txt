find_package(doctest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE cloche::cloche doctest::doctest)
add_test(NAME unit COMMAND unit_tests)

if(CLOCHE_BUILD_COMMAND)
  add_executable(cloche_collecting collect_always.cpp)
  target_compile_options(cloche_collecting PRIVATE -fno-rtti)
  target_link_libraries(cloche_collecting PRIVATE cloche_cli)
endif()

add_executable(language_tests runner/main.cpp)
target_link_libraries(language_tests PRIVATE cloche::cloche)
add_test(NAME language COMMAND language_tests ${CMAKE_CURRENT_SOURCE_DIR}/language)
add_test(NAME language_collecting_always
  COMMAND language_tests --collect-always ${CMAKE_CURRENT_SOURCE_DIR}/language)

add_executable(comparison_server comparison/server.cpp)
target_link_libraries(comparison_server PRIVATE cloche::cloche)
