# Only the grid reader sees the harness. The problems are written against the public header, as a
# user's own are.
add_subdirectory(grid)
spar_library(problems USES spar_header spar_grid spar_solvers spar_reference
             EXCLUDE "^(grid/|main\\.c$)")

add_executable(spar main.c)
target_link_libraries(spar PRIVATE spar_problems spar_cli)
spar_share(corpora ${PROJECT_SOURCE_DIR}/corpora)
