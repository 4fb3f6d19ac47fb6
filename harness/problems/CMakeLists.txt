add_executable(spar main.c)
target_link_libraries(spar PRIVATE spar_cli)
