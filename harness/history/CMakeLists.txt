spar_find_library(sqlite3 HEADER sqlite3.h PACKAGE libsqlite3-dev)
spar_room(history USES spar_output spar_lib_sqlite3 m)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
spar_embed(spar_history history_schema schema.sql)
