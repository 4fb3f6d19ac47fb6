find_package(Threads REQUIRED)
spar_harness_library(check USES spar_format spar_judge spar_output spar_problem Threads::Threads)
