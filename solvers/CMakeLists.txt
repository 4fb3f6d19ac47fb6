spar_library(solvers)
if(TARGET OpenMP::OpenMP_C)
  target_link_libraries(spar_solvers PRIVATE OpenMP::OpenMP_C)
endif()
