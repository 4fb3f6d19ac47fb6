spar_find_library(yaml HEADER yaml.h PACKAGE libyaml-dev)
spar_room(judge USES spar_core spar_lib_yaml)
