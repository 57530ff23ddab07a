# Fails if ARCHIVES import a symbol that could lead out of the process. NM is the tool to ask.
cmake_minimum_required(VERSION 3.22)

# Every C function must be one of these.
set(harmless_c
  "malloc|calloc|realloc|free|abort|bcmp|mem(chr|rchr|cmp|cpy|move|set|mem)|str(len|cmp|chr)"
  "a?(sin|cos|tan)h?|sincos|atan2|hypot|cbrt|sqrt|exp(2|m1)?|log(2|10|1p|b)?|ilogb|pow|erfc?"
  "lgamma_r|tgamma|floor|ceil|trunc|l?l?(rint|round)|nearbyint|fabs|copysign|fma|fmax|fmin|fmod"
  "c(a?(sin|cos|tan)h?|exp|log|sqrt)|__(mul|div)dc3|__assert_fail"
  "remainder|modf|frexp|ldexp|scalbl?n|nextafter|pthread_mutex_(un)?lock"
  # What compilers and their instrumentation add.
  "_GLOBAL_OFFSET_TABLE_|_Unwind_Resume|__dso_handle|__errno_location|__libc_single_threaded"
  "__(cxa|gxx|stack_chk|[atm]san|ubsan|sanitizer|sancov|llvm|gcov|start|stop|aarch64)_.*"
  "__(u?(div|mod|divmod)ti[34]|mulo?ti[34]|popcountdi2|float(un)?tidf|fix(uns)?dfti|mem.*_chk)")
# C++ names are many and vary with the compiler, so here the list is of those that are refused.
set(harmful_cpp
  "stream|filebuf|St4c(out|err|log)|St3cin|ios_base|filesystem|chrono|random_device|locale|St6thread")

# fmt's headers bring these in for format specs that the engine does not use, and for assertions.
set(from_fmt " U (_ZNSt6locale[CD]|_ZSt9use_facet[^\n]*numpunct|fprintf|snprintf|stderr)[^\n]*")

execute_process(COMMAND ${NM} ${ARCHIVES}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n\n" ";" objects "${listing}")
foreach(object IN LISTS objects)
  if(object MATCHES "N3fmt")
    string(REGEX REPLACE "${from_fmt}" "" object "${object}")
  endif()
  string(REGEX MATCHALL " U [^\n]+" imports "${object}")
  list(APPEND symbols ${imports})
endforeach()
list(TRANSFORM symbols REPLACE "^ U " "")
list(REMOVE_DUPLICATES symbols)
if(NOT "pthread_mutex_lock" IN_LIST symbols)
  message(FATAL_ERROR "${NM} does not list the imports of these archives")
endif()

list(FILTER symbols EXCLUDE REGEX "^_Z[A-Z]*6cloche")
set(refused ${symbols})
list(FILTER refused INCLUDE REGEX "^_Z.*(${harmful_cpp})")
foreach(pattern "_Z.*" ${harmless_c})
  list(FILTER symbols EXCLUDE REGEX "^(${pattern})$")
endforeach()
list(APPEND refused ${symbols})
if(refused)
  message(FATAL_ERROR "The engine imports ${refused}")
endif()
