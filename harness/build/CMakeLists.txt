find_package(Threads REQUIRED)
spar_harness_library(build USES spar_process spar_output Threads::Threads)
