find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The extension needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

# What both sides of the channel to a worker need. It has nothing of Python's.
file(GLOB isolation_sources CONFIGURE_DEPENDS native/isolation/*.cpp)
add_library(cloche_isolation STATIC ${isolation_sources})
target_compile_definitions(cloche_isolation PUBLIC CLOCHE_VERSION="${PROJECT_VERSION}")
target_compile_options(cloche_isolation PUBLIC -Wall -Wextra)
target_link_libraries(cloche_isolation PUBLIC cloche::cloche)

file(GLOB worker_sources CONFIGURE_DEPENDS native/worker/*.cpp)
add_executable(cloche-worker ${worker_sources})
target_link_libraries(cloche-worker PRIVATE cloche_isolation)
cloche_link_statically(cloche-worker)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(cloche-worker PRIVATE CLOCHE_WRAPS_MALLOC)
  target_link_options(cloche-worker PRIVATE
    LINKER:--wrap=malloc,--wrap=realloc,--wrap=free,-z,now $<$<CONFIG:Release>:-s>)
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_native PRIVATE cloche_isolation cloche_cli)
add_dependencies(_native cloche-worker)

if(SKBUILD)
  install(TARGETS _native cloche-worker LIBRARY DESTINATION cloche RUNTIME DESTINATION cloche)
else()
  # With PYTHONPATH=BUILD/python, the package can be imported without installing it.
  set(package ${PROJECT_BINARY_DIR}/python/cloche)
  set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  set_target_properties(cloche-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cloche cloche/*)
  list(REMOVE_ITEM modules __pycache__)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cloche/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
