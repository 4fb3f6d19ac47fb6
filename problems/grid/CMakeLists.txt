spar_library(grid USES spar_header spar_solvers)
target_link_libraries(spar_grid PRIVATE spar_runtime)
