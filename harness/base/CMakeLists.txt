find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "xxhash.h is missing; on Debian, install libxxhash-dev")
endif()

# The files in this folder itself need only libc, and are part of every fuzz target.
spar_harness_library(base USES spar_header EXCLUDE "^(json|output)/")
target_include_directories(spar_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
