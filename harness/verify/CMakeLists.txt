spar_room(verify USES spar_core OpenMP::OpenMP_C)
