cmake_minimum_required(VERSION 3.22)
project(cloche VERSION 0.1.0 LANGUAGES CXX)

option(CLOCHE_BUILD_TESTS "Build the C++ tests" OFF)
set(CLOCHE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CLOCHE_SANITIZE)
  add_compile_options(-fsanitize=${CLOCHE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CLOCHE_SANITIZE})
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

if(CLOCHE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
