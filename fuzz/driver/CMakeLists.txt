spar_room(fuzz USES spar_core spar_output)
target_include_directories(spar_fuzz PRIVATE ../target)
