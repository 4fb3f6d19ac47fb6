spar_room(report USES spar_history)
