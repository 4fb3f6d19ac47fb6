# bench/suites takes in this module's bytes, and puts it into the programs that it counts. So it is
# never sanitized, and its loops must not be turned back into calls of the routines that it replaces.
add_library(spar_preload MODULE sampler.c)
target_include_directories(spar_preload PRIVATE ${SPAR_ROOT})
target_compile_options(spar_preload PRIVATE -fno-sanitize=all -fno-lto -O2 -g0 -fno-builtin
                                            -fno-optimize-sibling-calls)
target_link_options(spar_preload PRIVATE -fno-sanitize=all -Wl,-z,now)
target_link_libraries(spar_preload PRIVATE ${CMAKE_DL_LIBS} rt)

find_path(SPAR_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(SPAR_VALGRIND_INCLUDE_DIR)
  target_sources(spar_preload PRIVATE batch.c loops.c strings.c)
  target_compile_options(spar_preload PRIVATE -idirafter ${SPAR_VALGRIND_INCLUDE_DIR})
else()
  message(STATUS "Valgrind's headers are missing, so this spar will not count instructions")
endif()
