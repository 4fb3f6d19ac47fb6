spar_harness_library(verify USES spar_faults OpenMP::OpenMP_C EXCLUDE "^mpi/")
