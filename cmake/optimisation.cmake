# Link-time optimisation for Release builds.
if(NOT CLOCHE_LTO OR CLOCHE_SANITIZE OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  return()
endif()
include(CheckCXXCompilerFlag)
include(CheckIPOSupported)

check_ipo_supported(RESULT has_lto LANGUAGES CXX)
if(has_lto AND CLOCHE_INSTALL)
  # An installed archive must hold machine code too, for linkers that cannot read the other kind.
  check_cxx_compiler_flag("-Werror -flto -ffat-lto-objects" CLOCHE_HAS_FAT_LTO)
  set(has_lto ${CLOCHE_HAS_FAT_LTO})
  if(has_lto)
    list(APPEND CMAKE_CXX_COMPILE_OPTIONS_IPO -ffat-lto-objects)
  endif()
endif()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${has_lto})
