# Beside Clang's C++ compiler, only its own C compiler takes the same flags and sanitizers.
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC} AND CMAKE_CXX_COMPILER MATCHES "^(.*clang)\\+\\+([^/]*)$")
  set(CMAKE_C_COMPILER ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
endif()
enable_language(C)

add_executable(c_tests main.c)
target_compile_definitions(c_tests PRIVATE CLOCHE_VERSION="${PROJECT_VERSION}")
add_executable(c_example ${PROJECT_SOURCE_DIR}/examples/c/main.c)

# The manual's examples, one after another, are a program too.
set(manual ${PROJECT_SOURCE_DIR}/docs/c.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX REPLACE "```c\n([^`]*)```" "*/\n\\1/*" text "${text}")
file(CONFIGURE OUTPUT manual.c @ONLY CONTENT [[
#undef NDEBUG
#include <assert.h>
#include <cloche.h>
#include <string.h>
int main(void) {
/*@text@*/
}
]])
add_executable(c_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.c)

foreach(name tests example manual)
  set_target_properties(c_${name} PROPERTIES C_STANDARD 11 COMPILE_OPTIONS "-Wall;-Wextra;-Wpedantic")
  target_link_libraries(c_${name} PRIVATE cloche::c)
  add_test(NAME c_${name} COMMAND c_${name})
endforeach()
set_tests_properties(c_example PROPERTIES PASS_REGULAR_EXPRESSION "^2 orders\ntotal: 155\n$")
