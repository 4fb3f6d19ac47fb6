# Never built here, but listed so that the linter knows its flags.
add_library(arm_digests OBJECT EXCLUDE_FROM_ALL project/digests.c)
target_link_libraries(arm_digests PRIVATE spar_problems spar_verify)

spar_program_test(test_arm.py release-only)
