/* The temporary folder in which counting takes place, and what all its processes share. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Start from {0}. */
typedef struct counting_room {
    char *folder;
    int module;             /* bench/preload's, once there is a folder */
    size_t runs;            /* each has a folder within */
    string_list unreadable; /* programs and libraries whose debug information stops Valgrind */
} counting_room;

/* A new folder for one run, for the caller to free; or NULL. */
char *room_new_folder(counting_room *room, failure *error);

/* Has later runs use the file without its debug information, which counting does not need. False,
 * with the reason, if that cannot be done or has not helped. */
bool room_strip(counting_room *room, const char *file, failure *error);

/* Puts stripped copies in place of those words of a command in `folder` that name such a file. */
void room_substitute(const counting_room *room, const char *folder, string_list *argv);

/* The setting of LD_PRELOAD for a run, for the caller to free. */
char *room_preload(const counting_room *room, bool under_valgrind);

void room_close(counting_room *room);
