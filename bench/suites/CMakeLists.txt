spar_embed_module(preload_file.c spar_preload)
spar_harness_library(suites USES spar_target spar_profile m)

target_compile_definitions(spar_suites PRIVATE CAN_COUNT=$<BOOL:${SPAR_VALGRIND_INCLUDE_DIR}>)
