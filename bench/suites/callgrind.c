#include "bench/suites/callgrind.h"

#include "base/text.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>

#define LOOP_STARTS "--dump-after=benchmark::State::StartKeepRunning()"
#define CLOCK_STARTS "--dump-after=benchmark::State::ResumeTiming()"
#define CLOCK_STOPS "--dump-before=benchmark::State::PauseTiming()"
#define LOOP_ENDS "--dump-before=benchmark::State::FinishKeepRunning()"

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
                                         "--separate-recs=1"};
    static const char *const for_loop[] = {LOOP_STARTS, CLOCK_STARTS, CLOCK_STOPS, LOOP_ENDS};
    for (size_t i = 0; i < COUNT_OF(always); i++) {
        string_list_add(argv, always[i]);
    }
    for (size_t i = 0; has_timed_loop && i < COUNT_OF(for_loop); i++) {
        string_list_add(argv, for_loop[i]);
    }
    if (!has_timed_loop) {
        string_list_add(argv, "--dump-before=fork"); /* or the child has the parent's counts too */
    }
    string_list_take(argv, file_option("--callgrind-out-file", folder, "dump.%p"));
    string_list_take(argv, file_option("--log-file", folder, "log.%p"));
}

/* A compiler splits and copies functions, as in parse.part.0 and `parse(int) [clone .cold]`, and
 * not alike in every build. Code without symbols has addresses for names, which differ too. */
static char *function_name(const char *written, const char *object) {
    if (starts_with(written, "0x")) {
        return heap_format("(unnamed code in %s)", path_name(object));
    }
    const char *clone = strstr(written, " [clone ");
    size_t length = clone ? (size_t)(clone - written) : strlen(written);
    bool is_c_name = !strpbrk(written, "(:/") && written[0] != '.';
    return heap_format("%.*s", (int)(is_c_name ? strcspn(written, ".@") : length), written);
}

/* Where a dump's lines have got to. */
typedef struct dump_place {
    char *object, *function;
    bool follows_call; /* so the next cost is that of the function called */
} dump_place;

/* A cost line is a position and a count. */
static void read_line(dump_place *place, const char *line, profile *counts) {
    if (starts_with(line, "ob=")) {
        heap_replace(&place->object, line + strlen("ob="));
    } else if (starts_with(line, "fn=")) {
        free(place->function);
        place->function = function_name(line + strlen("fn="), place->object ? place->object : "?");
    } else if (starts_with(line, "calls=")) {
        place->follows_call = true;
    } else if (isdigit((unsigned char)line[0])) {
        const char *space = strchr(line, ' ');
        if (space && place->function && !place->follows_call) {
            profile_add(counts, place->function, (double)strtoull(space, NULL, 10));
        }
        place->follows_call = false;
    }
}

static void read_costs(const char *dump, profile *counts) {
    dump_place place = {0};
    string_list lines = {0};
    split_into_lines(dump, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        read_line(&place, lines.items[i], counts);
    }
    string_list_free(&lines);
    free(place.object);
    free(place.function);
}

static void follow_clock(callgrind_reader *reader, const char *trigger, const profile *counts) {
    bool ends_loop = starts_with(trigger, LOOP_ENDS);
    if (starts_with(trigger, LOOP_STARTS)) {
        profile_free(&reader->open_loop);
    }
    if (reader->is_timing && (ends_loop || starts_with(trigger, CLOCK_STOPS))) {
        profile_add_all(&reader->open_loop, counts);
    }
    if (ends_loop) {
        profile_free(&reader->last_loop);
        reader->last_loop = reader->open_loop;
        reader->open_loop = (profile){0};
    }
    reader->is_timing = starts_with(trigger, LOOP_STARTS) || starts_with(trigger, CLOCK_STARTS);
}

void callgrind_read(callgrind_reader *reader, const char *dump) {
    static const char heading[] = "\ndesc: Trigger: ";
    const char *trigger = strstr(dump, heading);
    profile counts = {0};
    read_costs(dump, &counts);
    profile_add_all(&reader->whole, &counts);
    follow_clock(reader, trigger ? trigger + strlen(heading) : "", &counts);
    profile_free(&counts);
}

void callgrind_reader_free(callgrind_reader *reader) {
    profile_free(&reader->whole);
    profile_free(&reader->last_loop);
    profile_free(&reader->open_loop);
}
