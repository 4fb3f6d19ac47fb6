#include "bench/suites/counting_room.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/words.h"
#include "bench/suites/preload_file.h"
#include "build/cache.h"
#include "process/process.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STRIP_SECONDS 300.0

static bool room_open(counting_room *room, failure *error) {
    room->folder = folder_make_temporary(error);
    room->module = room->folder ? preload_unpack(room->folder, error) : -1;
    return room->module >= 0;
}

/* The names have one length, since a program's environment holds them. */
char *room_new_folder(counting_room *room, failure *error) {
    if (!room->folder && !room_open(room, error)) {
        room_close(room);
        return NULL;
    }
    char *folder = heap_format("%s/%08zu", room->folder, room->runs++);
    if (!folder_make(folder, error)) {
        free(folder);
        return NULL;
    }
    return folder;
}

/* A revision's file is spar's own, and is stripped where it lies, so that whatever starts it finds
 * it so. The user's own tree is never touched. */
static char *stripped_path(const counting_room *room, size_t index) {
    const char *file = room->unreadable.items[index];
    const char *cache = cache_folder(&(failure){0});
    char *real_cache = cache ? realpath(cache, NULL) : NULL;
    bool is_ours = real_cache && path_is_under(file, real_cache);
    free(real_cache);
    return is_ours ? heap_copy(file)
                   : heap_format("%s/stripped-%zu/%s", room->folder, index, path_name(file));
}

static bool refuse_file(const char *file, failure *error) {
    return FAIL(error, STATUS_ENVIRONMENT,
                "Valgrind cannot read the debug information of %s; build it with -gdwarf-4",
                path_name(file));
}

bool room_strip(counting_room *room, const char *file, failure *error) {
    if (string_list_has(&room->unreadable, file)) {
        return refuse_file(file, error);
    }
    string_list_add(&room->unreadable, file);
    char *copy = stripped_path(room, room->unreadable.count - 1);
    char *draft = heap_format("%s.stripped", copy);
    spar_text said = {0};
    int code = 0;
    process_spec spec = {(char *[]){"objcopy", "--strip-debug", (char *)file, draft, NULL},
                         .output = &said, .errors = &said};
    bool ok = folder_make_above(copy, error) && process_run(&spec, STRIP_SECONDS, &code, error) &&
              code == 0 && rename(draft, copy) == 0;
    text_free(&said);
    free(draft);
    free(copy);
    return ok || refuse_file(file, error);
}

void room_substitute(const counting_room *room, const char *folder, string_list *argv) {
    for (size_t at = 0; room->unreadable.count > 0 && at < argv->count; at++) {
        char *path = path_from(folder, argv->items[at]);
        char *real = realpath(path, NULL);
        for (size_t i = 0; real && i < room->unreadable.count; i++) {
            char *copy = stripped_path(room, i);
            if (strcmp(real, room->unreadable.items[i]) == 0 && strcmp(real, copy) != 0) {
                heap_replace(&argv->items[at], copy);
            }
            free(copy);
        }
        free(real);
        free(path);
    }
}

/* A library's copy is loaded first, and then answers to the original's name. */
char *room_preload(const counting_room *room, bool under_valgrind) {
    const char *users = getenv("LD_PRELOAD");
    char *module = preload_name(room->module);
    spar_text setting = {0};
    spar_printf(&setting, "LD_PRELOAD=%s%s%s", module, users ? " " : "", users ? users : "");
    for (size_t i = 0; under_valgrind && i < room->unreadable.count; i++) {
        char *copy = stripped_path(room, i);
        if (strstr(path_name(copy), ".so") && strcmp(copy, room->unreadable.items[i]) != 0) {
            spar_printf(&setting, " %s", copy);
        }
        free(copy);
    }
    free(module);
    return text_release(&setting);
}

void room_close(counting_room *room) {
    if (room->folder) {
        if (room->module >= 0) {
            close(room->module);
        }
        folder_remove(room->folder);
    }
    free(room->folder);
    string_list_free(&room->unreadable);
    *room = (counting_room){0};
}
