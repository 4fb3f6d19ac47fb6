spar_harness_library(verify USES spar_findings OpenMP::OpenMP_C)
