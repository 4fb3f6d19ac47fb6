find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "xxhash.h is missing; on Debian, install libxxhash-dev")
endif()

spar_harness_library(base USES spar_header)
target_include_directories(spar_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
