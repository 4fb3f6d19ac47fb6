add_executable(fuzz-planted planted.c)
target_link_libraries(fuzz-planted PRIVATE spar_cli)
set_target_properties(fuzz-planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
spar_add_fuzz_target(fuzz-planted)
spar_program_test(test_fuzz.py)

spar_unit_test(test_seeds.c spar_problems spar_problem)
target_sources(test_seeds PRIVATE ${PROJECT_SOURCE_DIR}/fuzz/target/execution.c)
target_compile_definitions(test_seeds PRIVATE CORPORA="${PROJECT_SOURCE_DIR}/corpora")
