enable_language(CXX)
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Google Benchmark is missing; on Debian, install libbenchmark-dev")
endif()
get_target_property(type benchmark::benchmark TYPE)
get_target_property(imported benchmark::benchmark IMPORTED)
if(imported AND type STREQUAL "SHARED_LIBRARY")
  get_target_property(location benchmark::benchmark LOCATION)
  set(SPAR_BENCHMARK_LIBRARY ${location} PARENT_SCOPE) # for the package's dependencies
endif()

# shim_load.c takes in this module's bytes. It is never sanitized: it is loaded into programs that
# may have another compiler's runtime.
add_library(spar_shim MODULE shim.cc)
set_target_properties(spar_shim PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
target_compile_options(spar_shim PRIVATE -fno-sanitize=all)
target_link_options(spar_shim PRIVATE -fno-sanitize=all -s)
target_include_directories(spar_shim PRIVATE ${SPAR_ROOT})
target_link_libraries(spar_shim PRIVATE spar_header benchmark::benchmark)
spar_embed_module(shim_load.c spar_shim)

spar_harness_library(bench USES spar_faults m ${CMAKE_DL_LIBS})
spar_stamp(spar_bench)
