# Defines cloche_fmt and cloche_re2, from the system's packages where they exist, or else from source.

option(CLOCHE_BUNDLE_DEPS "Never use the system's RE2 and fmt" ${EMSCRIPTEN})

# Where sources are looked for first. scripts/setup puts RE2's there.
if(DEFINED ENV{CLOCHE_DEPS_DIR})
  set(local_sources "$ENV{CLOCHE_DEPS_DIR}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(local_sources "$ENV{XDG_CACHE_HOME}/cloche")
else()
  set(local_sources "$ENV{HOME}/.cache/cloche")
endif()

# Sets NAME_source to the local folder NAME, or to a download.
function(cloche_fetch name version url sha256 packages)
  if(EXISTS "${local_sources}/${name}")
    set(${name}_source "${local_sources}/${name}" PARENT_SCOPE)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/dependencies)
  set(archive ${folder}/${name}.tar.gz)
  set(${name}_source ${folder}/${name}-${version} PARENT_SCOPE)
  if(EXISTS ${folder}/${name}-${version})
    return()
  endif()
  file(DOWNLOAD ${url}/archive/refs/tags/${version}.tar.gz ${archive} TIMEOUT 60 STATUS status)
  file(SHA256 ${archive} found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "cloche needs ${name}, which was not found and could not be downloaded "
      "(${status}). Install ${packages}, or put its source in ${local_sources}/${name}.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder})
endfunction()

find_package(Threads)
if(NOT CLOCHE_BUNDLE_DEPS)
  find_package(fmt 9 CONFIG QUIET)
  find_package(PkgConfig QUIET)
  # A wheel that has RE2 inside needs no library of the system's.
  if(PkgConfig_FOUND AND NOT (SKBUILD AND EXISTS "${local_sources}/re2"))
    pkg_check_modules(RE2 QUIET IMPORTED_TARGET re2)
  endif()
endif()

# Optimised builds use fmt as headers alone, so that nothing has to load or link it.
add_library(cloche_fmt INTERFACE)
if(EMSCRIPTEN AND NOT EXISTS "${local_sources}/fmt" AND EXISTS /usr/include/fmt/format.h)
  # Copied, as fast_float is below.
  file(COPY /usr/include/fmt DESTINATION ${PROJECT_BINARY_DIR}/dependencies/include)
  target_include_directories(cloche_fmt SYSTEM INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/dependencies/include>)
  target_compile_definitions(cloche_fmt INTERFACE $<BUILD_INTERFACE:FMT_HEADER_ONLY>)
elseif(NOT TARGET fmt::fmt)
  cloche_fetch(fmt 9.1.0 https://github.com/fmtlib/fmt
    5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2
    "libfmt-dev (Debian, Ubuntu), fmt-devel (Fedora) or fmt (Homebrew)")
  target_include_directories(cloche_fmt SYSTEM INTERFACE $<BUILD_INTERFACE:${fmt_source}/include>)
  target_compile_definitions(cloche_fmt INTERFACE $<BUILD_INTERFACE:FMT_HEADER_ONLY>)
elseif(CMAKE_BUILD_TYPE STREQUAL "Debug")
  target_link_libraries(cloche_fmt INTERFACE fmt::fmt)
  string(APPEND CLOCHE_FIND_DEPENDENCIES "find_dependency(fmt)\n")
else()
  target_link_libraries(cloche_fmt INTERFACE $<BUILD_INTERFACE:fmt::fmt-header-only>)
endif()

if(TARGET PkgConfig::RE2)
  add_library(cloche_re2 INTERFACE)
  string(APPEND CLOCHE_FIND_DEPENDENCIES
    "find_dependency(PkgConfig)\npkg_check_modules(RE2 REQUIRED QUIET IMPORTED_TARGET re2)\n")
  # The archive saves a program's start-up the loading of a library. It may not be position-
  # independent, and is of no use alone in a release that needs Abseil.
  find_library(CLOCHE_RE2_ARCHIVE libre2.a HINTS ${RE2_LIBRARY_DIRS})
  if(CLOCHE_RE2_ARCHIVE AND NOT RE2_STATIC_LIBRARIES MATCHES "absl")
    set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
    target_link_libraries(cloche_re2 INTERFACE $<INSTALL_INTERFACE:PkgConfig::RE2>
      "$<BUILD_INTERFACE:$<IF:${is_program},${CLOCHE_RE2_ARCHIVE},PkgConfig::RE2>>")
    target_compile_options(cloche_re2 INTERFACE "$<BUILD_INTERFACE:${RE2_CFLAGS_OTHER}>")
    target_include_directories(cloche_re2 SYSTEM INTERFACE "$<BUILD_INTERFACE:${RE2_INCLUDE_DIRS}>")
    set(CLOCHE_RE2_IS_STATIC ON)
  else()
    target_link_libraries(cloche_re2 INTERFACE PkgConfig::RE2)
  endif()
else()
  cloche_fetch(re2 2022-06-01 https://github.com/google/re2
    f89c61410a072e5cbcf8c27e3a778da7d6fd2f2b5b1445cd4f4508bee946ab0f
    "pkg-config and libre2-dev (Debian, Ubuntu), re2-devel (Fedora) or re2 (Homebrew)")
  file(GLOB re2_files ${re2_source}/re2/*.cc)
  add_library(cloche_re2 STATIC ${re2_files} ${re2_source}/util/rune.cc ${re2_source}/util/strutil.cc)
  target_include_directories(cloche_re2 SYSTEM PUBLIC $<BUILD_INTERFACE:${re2_source}>)
  # Without NDEBUG, some patterns that RE2 refuses abort the process.
  target_compile_definitions(cloche_re2 PRIVATE NDEBUG)
  set_target_properties(cloche_re2 PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(cloche_re2 PRIVATE -ffunction-sections -fdata-sections)
  set(CLOCHE_RE2_IS_STATIC ON)
endif()
if(Threads_FOUND AND NOT EMSCRIPTEN)
  target_link_libraries(cloche_re2 INTERFACE Threads::Threads)
  string(APPEND CLOCHE_FIND_DEPENDENCIES "find_dependency(Threads)\n")
endif()

# Header-only. It is copied because a cross build must never be given the system's include folder.
find_path(CLOCHE_FAST_FLOAT fast_float/fast_float.h
  HINTS ${local_sources}/fast_float/include PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT CLOCHE_FAST_FLOAT)
  message(FATAL_ERROR "cloche needs fast_float. Install libfast-float-dev (Debian, Ubuntu), "
    "fast_float-devel (Fedora) or fast_float (Homebrew), or put its source in "
    "${local_sources}/fast_float.")
endif()
file(COPY ${CLOCHE_FAST_FLOAT}/fast_float DESTINATION ${PROJECT_BINARY_DIR}/dependencies/include)
set_source_files_properties(src/support/float_text.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${PROJECT_BINARY_DIR}/dependencies/include")
