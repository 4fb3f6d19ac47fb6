find_package(Threads REQUIRED)
spar_room(check USES spar_core spar_judge spar_output Threads::Threads)
