/* The output of `cargo bench`, and of Criterion's --output-format bencher:
 * test NAME ... bench:  1,234.50 ns/iter (+/- 56) = 78 MB/s */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

static string_list words_without_commas(const char *text) {
    spar_text plain = {0};
    for (; *text; text++) {
        spar_write(&plain, text, *text != ',');
    }
    string_list words = split_words(text_string(&plain));
    text_free(&plain);
    return words;
}

/* The "+/-" is a range in one tool and a deviation in the other, so it is not used. */
static void read_figures(reading *from, const char *name, const char *text) {
    string_list words = words_without_commas(text);
    double scale = 1;
    if (words.count < 2) {
        leave_out(from, name, "it has no figures");
    } else {
        metric measured = metric_as_cost(metric_of_unit(words.items[1], &scale));
        if (add_figure(from, name, measured, number_at(&words, 0) * scale) &&
            strcmp(words.items[words.count - 1], "MB/s") == 0) {
            add_figure(from, name, METRIC_RATE, number_at(&words, words.count - 2) * 1e6);
        }
    }
    string_list_free(&words);
}

/* A panic under Criterion, or a signal, leaves no line for the benchmark. Only cargo tells of it.
 */
static void read_death(reading *from, const string_list *lines) {
    for (size_t i = 0; i < lines->count && !from->sweep->failures; i++) {
        if (starts_with(lines->items[i], "error: bench failed")) {
            add_failure(from, "cargo bench", lines->items[i] + strlen("error: "));
        }
    }
}

/* The line ends with a path such as target/release/deps/NAME-HASH, which may be in brackets. */
void note_cargo_executable(const char *line, char **executable) {
    const char *deps =
        starts_with(line + strspn(line, " "), "Running ") ? strstr(line, "deps") : NULL;
    const char *dash = deps ? strrchr(deps, '-') : NULL;
    if (dash && dash > deps + strlen("deps/")) {
        const char *name = deps + strlen("deps/");
        free(*executable);
        *executable = heap_format("%.*s", (int)(dash - name), name);
    }
}

typedef struct cargo_run {
    char *executable;
    double number;
    char *name; /* of a benchmark whose outcome is still to come, after what it prints */
} cargo_run;

static void give_up_waiting(reading *from, cargo_run *run) {
    if (run->name) {
        leave_out(from, run->name, "it has no figures");
    }
    heap_replace(&run->name, NULL);
}

/* Returns what follows the "test NAME ... " with which the line starts, or else the whole line. */
static const char *read_start(reading *from, cargo_run *run, const char *line) {
    const char *start = line + (starts_with(line, "test ") ? strlen("test ") : 0);
    const char *dots = start > line ? strstr(start, " ...") : NULL;
    if (!dots) {
        return line;
    }
    const char *end = dots;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    give_up_waiting(from, run);
    char *written = heap_format("%.*s", (int)(end - start), start);
    run->name = scoped_name(from, written, run->number, (scope){run->executable});
    free(written);
    dots += strlen(" ...");
    return dots + strspn(dots, " ");
}

static void read_outcome(reading *from, cargo_run *run, const char *text) {
    const char *figures = strstr(text, "bench: ");
    if (figures) {
        read_figures(from, run->name, figures + strlen("bench: "));
    } else if (starts_with(text, "FAILED")) {
        add_failure(from, run->name, "it failed");
    } else if (strcmp(text, "ok") != 0 && !starts_with(text, "ok ") &&
               !starts_with(text, "ignored")) {
        return;
    }
    heap_replace(&run->name, NULL);
}

void read_cargo(reading *from, const string_list *lines) {
    cargo_run run = {0};
    for (size_t i = 0; i < lines->count; i++) {
        note_cargo_executable(lines->items[i], &run.executable);
        run.number += starts_with(lines->items[i], "running ");
        const char *rest = read_start(from, &run, lines->items[i]);
        if (run.name) {
            read_outcome(from, &run, rest);
        }
    }
    give_up_waiting(from, &run);
    free(run.executable);
    read_death(from, lines);
}
