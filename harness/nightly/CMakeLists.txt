spar_room(nightly USES spar_history)
