# Run by CPack. dpkg-shlibdeps cannot see that the shim inside the programs needs Google Benchmark.
if(CPACK_GENERATOR STREQUAL "DEB" AND CPACK_SPAR_BENCHMARK_LIBRARY)
  execute_process(COMMAND dpkg-query --search ${CPACK_SPAR_BENCHMARK_LIBRARY}
                  OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "${owner}")
endif()
