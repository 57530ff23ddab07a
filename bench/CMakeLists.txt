find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "The benchmarks need Google Benchmark: install libbenchmark-dev.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
target_link_libraries(benchmarks PRIVATE cloche::cloche benchmark::benchmark_main)

foreach(name stop_latency large_arguments)
  add_executable(${name} limits/${name}.cpp)
  target_link_libraries(${name} PRIVATE cloche::cloche)
endforeach()
