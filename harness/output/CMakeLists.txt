spar_find_library(jansson HEADER jansson.h PACKAGE libjansson-dev)
spar_room(output USES spar_core spar_lib_jansson)
