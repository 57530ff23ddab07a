# -O3 makes the engine larger and slower to build. The code that matters is inlined by hand.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Link-time optimisation for Release builds.
if(NOT CLOCHE_LTO OR CLOCHE_SANITIZE OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  return()
endif()
include(CheckCXXCompilerFlag)
include(CheckIPOSupported)

check_ipo_supported(RESULT has_lto LANGUAGES CXX)
if(has_lto)
  # Objects that hold machine code too can be installed for any linker, and link quickly into tests.
  check_cxx_compiler_flag("-Werror -flto -ffat-lto-objects" CLOCHE_HAS_FAT_LTO)
  if(CLOCHE_HAS_FAT_LTO)
    list(APPEND CMAKE_CXX_COMPILE_OPTIONS_IPO -ffat-lto-objects)
  elseif(CLOCHE_INSTALL)
    set(has_lto OFF)
  endif()
endif()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${has_lto})
