add_executable(fuzz-planted planted.c)
target_link_libraries(fuzz-planted PRIVATE spar_cli)
set_target_properties(fuzz-planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
spar_add_fuzz_target(fuzz-planted)
