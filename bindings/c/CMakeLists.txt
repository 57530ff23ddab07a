# libcloche, which exports the functions of cloche.h and nothing else.
if(EMSCRIPTEN)
  add_library(cloche_c OBJECT)
else()
  add_library(cloche_c SHARED)
endif()
add_library(cloche::c ALIAS cloche_c)
target_sources(cloche_c PRIVATE build_value.cpp session.cpp write_nodes.cpp)
target_include_directories(cloche_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(cloche_c PRIVATE CLOCHE_VERSION="${PROJECT_VERSION}")
target_compile_options(cloche_c PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra)
target_link_libraries(cloche_c PRIVATE cloche::cloche)
# The soname never changes, since every release serves the programs compiled for an earlier one.
set_target_properties(cloche_c PROPERTIES
  OUTPUT_NAME cloche EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility leaves the instances of the standard library's templates exported.
  target_link_options(cloche_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(CLOCHE_INSTALL AND NOT EMSCRIPTEN)
  install(TARGETS cloche_c EXPORT cloche INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES include/cloche.h TYPE INCLUDE)
endif()
