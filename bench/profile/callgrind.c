#include "bench/profile/callgrind.h"

#include "base/files.h"
#include "base/words.h"
#include "bench/preload/preload.h"
#include "bench/profile/function_name.h"

#include <inttypes.h>
#include <string.h>

#define AGAIN "'2"

/* In a file's name, Valgrind takes % as the start of a placeholder. */
static char *file_option(const char *option, const char *folder, const char *name) {
    spar_text word = {0};
    spar_printf(&word, "%s=", option);
    for (const char *at = folder; *at; at++) {
        spar_printf(&word, "%s%c", *at == '%' ? "%" : "", *at);
    }
    spar_printf(&word, "/%s", name);
    return text_release(&word);
}

/* --toggle-collect would have counting start as off, so --collect-atstart comes after it. */
void callgrind_add_words(string_list *argv, const char *folder, bool has_timed_loop) {
    static const char *const always[] = {"valgrind",
                                         "--tool=callgrind",
                                         "--command-line-only=yes",
                                         "--quiet",
                                         "--sigill-diagnostics=yes",
                                         "--vgdb=no",
                                         "--trace-children=yes",
                                         "--compress-strings=no",
                                         "--compress-pos=no",
                                         "--dump-instr=yes",
                                         "--separate-recs=2"};
    for (size_t i = 0; i < COUNT_OF(always); i++) {
        string_list_add(argv, always[i]);
    }
    string_list_add(argv, "--toggle-collect=" UNCOUNTED_PREFIX "*");
    string_list_add(argv, "--collect-atstart=yes");
    /* Without a dump before it, a fork would have its parent's counts too. */
    string_list_add(argv, has_timed_loop ? "--instr-atstart=no" : "--dump-before=fork");
    string_list_take(argv, file_option("--callgrind-out-file", folder, DUMP_FILE ".%p"));
    string_list_take(argv, file_option("--log-file", folder, CALLGRIND_LOG ".%p"));
}

/* What follows the heading; "" if it is not there. */
static const char *after(const char *text, const char *heading) {
    const char *found = strstr(text, heading);
    return found ? found + strlen(heading) : "";
}

dump_summary callgrind_summarize(const char *dump) {
    const char *loop = after(dump, "\ndesc: Trigger: Client Request: " LOOP_TRIGGER " ");
    dump_summary summary = {strtod(after(dump, "\ntotals: "), NULL)};
    if (loop[0] >= FIRST_JOB) {
        summary.job = (size_t)(loop[0] - FIRST_JOB);
        summary.iterations = strtod(loop + 1, NULL);
    }
    return summary;
}

/* Where a dump's lines have got to. The strings lie in those lines. */
typedef struct dump_place {
    const char *object, *function;
    const char *called_object, *called; /* the first is NULL for the same object */
    bool follows_call;                  /* so the next cost is that of the function called */
} dump_place;

/* `line` is an address, a line of the source and a count. */
typedef void cost_reader(void *into, const dump_place *place, const char *line);

static void read_line(dump_place *place, const char *line, cost_reader *read, void *into) {
    if (starts_with(line, "0x")) {
        read(into, place, line);
        place->follows_call = false;
        place->called_object = NULL;
    } else if (starts_with(line, "ob=")) {
        place->object = line + strlen("ob=");
    } else if (starts_with(line, "fn=")) {
        place->function = line + strlen("fn=");
    } else if (starts_with(line, "cob=")) {
        place->called_object = line + strlen("cob=");
    } else if (starts_with(line, "cfn=")) {
        place->called = line + strlen("cfn=");
    } else if (starts_with(line, "calls=")) {
        place->follows_call = true;
    }
}

static void read_costs(const char *dump, cost_reader *read, void *into) {
    dump_place place = {"?", "?", NULL, "?"};
    string_list lines = {0};
    split_into_lines(dump, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        read_line(&place, lines.items[i], read, into);
    }
    string_list_free(&lines);
}

/* Code without symbols has addresses for names, which differ between builds. */
static size_t enter_function(profile *counts, const char *written, const char *object) {
    const char *again = ends_with(written, AGAIN) ? AGAIN : "";
    char *whole = heap_format("%.*s", (int)(strlen(written) - strlen(again)), written);
    /* Valgrind has one name for all that leads to main, which would then seem to call itself. */
    bool starts_up = strcmp(whole, "(below main)") == 0;
    char *name = starts_up ? heap_format("(start-up code in %s)", path_name(object))
                 : starts_with(whole, "0x") ? heap_format("(unnamed code in %s)", path_name(object))
                                            : short_function_name(whole);
    char *marked = heap_format("%s%s", name, again);
    bool is_own = !starts_up && !is_system_file(object) && !ends_with(object, PRELOAD_NAME) &&
                  !is_library_name(name);
    size_t place = profile_enter(counts, marked, is_own);
    free(marked);
    free(name);
    free(whole);
    return place;
}

/* A function has a line for each instruction, so its name is looked up only when it changes. */
typedef struct profile_reader {
    profile *counts;
    const char *function;
    size_t place;
} profile_reader;

static void add_cost(void *into, const dump_place *place, const char *line) {
    profile_reader *reader = into;
    double instructions = (double)strtoull(after(after(line, " "), " "), NULL, 10);
    if (reader->function != place->function) {
        reader->function = place->function;
        reader->place = enter_function(reader->counts, place->function, place->object);
    }
    if (place->follows_call) {
        const char *object = place->called_object ? place->called_object : place->object;
        profile_add_call(reader->counts, reader->place,
                         enter_function(reader->counts, place->called, object), instructions);
    } else {
        profile_add_cost(reader->counts, reader->place, instructions);
    }
}

void callgrind_read(profile *counts, const char *dump) {
    read_costs(dump, add_cost, &(profile_reader){counts});
}

/* By the file's name alone, since Valgrind may have been given a copy. */
char *code_key(const char *object, uint64_t address) {
    return heap_format("%" PRIx64 " %s", address, path_name(object));
}

static void add_address(void *reached, const dump_place *place, const char *line) {
    if (!is_system_file(place->object)) {
        char *key = code_key(place->object, strtoull(line, NULL, 16));
        json_object_set_new_nocheck(reached, key, json_true());
        free(key);
    }
}

void callgrind_read_code(json_t *reached, const char *dump) {
    read_costs(dump, add_address, reached);
}

char *callgrind_unreadable_file(const char *log) {
    const char *path = after(after(after(log, "debuginfo reader"), "for image:"), "\"");
    return path[0] ? heap_format("%.*s", (int)strcspn(path, "\"\n"), path) : NULL;
}
